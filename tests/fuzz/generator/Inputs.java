package generator;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** What a site is given, and the code that builds it anew for each call, with other values, classes and aliasing. */
final class Inputs {
    /** Inputs of one type and group may be one object without a race. A null group has no aliases. */
    private record Input(String type, String name, String group, Supplier<String> value, boolean isStatic, boolean accumulates) {}

    /** The group of what no element writes. */
    static final String SHARED = "shared";

    private final Generator g;
    private final List<Input> inputs = new ArrayList<>(), built = new ArrayList<>();

    Inputs(Generator g) {
        this.g = g;
    }

    /** Returns its name. The value may use `n`, the number of elements, and `data`, a probe.Data. */
    String add(String type, String stem, String group, Supplier<String> value) {
        Input input = new Input(type, g.name(stem), group, value, g.has(Feature.STATICS) && g.dice.percent(40), false);
        if (input.isStatic) g.declare("static " + type + " " + input.name + ";\n");
        inputs.add(input);
        return input.name;
    }

    String accumulator(String type, String value) {
        inputs.add(new Input(type, g.name("total"), null, () -> value, false, true));
        return inputs.get(inputs.size() - 1).name;
    }

    String parameters() {
        return inputs.stream().filter(input -> !input.isStatic).map(input -> ", " + input.type + " " + input.name).collect(Collectors.joining());
    }

    String arguments() {
        return inputs.stream().filter(input -> !input.isStatic).map(input -> ", " + input.name).collect(Collectors.joining());
    }

    /** Statements that build every input and show it to `call`. */
    String build() {
        built.clear();
        StringBuilder text = new StringBuilder();
        for (Input input : inputs) {
            String alias = g.dice.percent(35) ? earlier(input.type, input.group) : null;
            text.append("%s%s = call.%s(\"%2$s\", %s);\n".formatted(input.isStatic ? "" : input.type + " ", input.name,
                    input.accumulates ? "accumulator" : "watch", alias != null ? alias : input.value.get()));
            built.add(input);
        }
        return text.toString();
    }

    /** An input that this call has already built, or null. */
    String earlier(String type, String group) {
        List<Input> same = built.stream().filter(input -> input.type.equals(type) && group != null && group.equals(input.group)).toList();
        return same.isEmpty() ? null : g.dice.oneOf(same).name;
    }

    /** A random value, not null. A writable one shares no mutable part with any other. */
    String value(Type type) {
        String alias = type.isMutable() && !type.writable() ? earlier(type.name(), SHARED) : null;
        return alias == null ? fresh(type) : "(data.percent(30) ? " + alias + " : " + fresh(type) + ")";
    }

    /** An array or a list. It is `full` if no item may be null. */
    String container(Type type, String length, boolean full) {
        Type item = type.item();
        String items = "data.array(%s[].class, %s, () -> %s)".formatted(item.name(), length, value(item));
        if (!item.isPrimitive() && !item.writable() && g.dice.percent(50)) items = "data.withRepeats(" + items + ")";
        if (type.is(Type.Kind.LIST)) return "data.list(" + items + ")";
        return !full && g.classes.mayBeMissing(item) ? "data.withGaps(" + items + ")" : items;
    }

    private String fresh(Type type) {
        return switch (type.kind()) {
            case PRIMITIVE -> "data.next" + type.title() + "()";
            case BOX -> type.name() + ".valueOf(" + fresh(type.element()) + ")";
            case STRING -> "data.oneOf(new String[] {" + String.join(", ", Literals.STRINGS) + "})";
            case ENUM -> "data.oneOf(Color.values())";
            case RECORD -> "new " + type.name() + "(" + fields(type, "null") + ")";
            case SHAPE -> either(type, () -> fresh(g.dice.oneOf(g.classes.records)));
            case NODE -> "data.<Node>tree((next, branch) -> new Node(" + fields(type, null) + "))";
            case CELL -> either(type, () -> cell(type, true));
            default -> container(type, "data.between(1, " + (type.element().isPrimitive() ? Type.MAX_LENGTH : 4) + ")", false);
        };
    }

    /** Mixes up to three classes, so that calls differ in which they have. */
    private String either(Type type, Supplier<String> instance) {
        String text = instance.get();
        for (int more = g.dice.between(0, 2); more > 0; more--) text = "data.percent(35) ? " + instance.get() + " : " + text;
        return type.cast("(" + text + ")");
    }

    private String cell(Type type, boolean mayHavePeer) {
        String peer = "null";
        if (mayHavePeer) {
            String shared = earlier(type.name(), SHARED);
            peer = "data.percent(40) ? null : " + (shared != null ? shared : cell(Type.CELL, false));
        }
        return "new " + g.dice.oneOf(Classes.CELL_CLASSES) + "(data.nextId(), " + fields(type, peer) + ")";
    }

    /** A field that may be null gets `link`, or without one the variable of its name. */
    private String fields(Type type, String link) {
        return g.classes.fields(type).stream()
                .map(field -> !field.nullable() ? value(field.type().writable(field.owned() && type.writable())) : link != null ? link : field.name())
                .collect(Collectors.joining(", "));
    }
}
