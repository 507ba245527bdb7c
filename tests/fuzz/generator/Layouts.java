package generator;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** The ways in which element number `i`, of `n`, has places of its own in what the site is given. */
final class Layouts {
    /** Its text says INDEX for the element's number. */
    private record Row(String item, Type type, String length) {}

    private static final String INDEX = "@";

    private final Generator g;
    private final Inputs inputs;
    private final List<Function<String, Place>> places = new ArrayList<>();
    private final List<Row> rows = new ArrayList<>();
    /** Often used again, so that inputs can be aliases. */
    private final Type usual;

    Layouts(Generator g, Inputs inputs) {
        this.g = g;
        this.inputs = inputs;
        usual = g.classes.number();
    }

    void add(boolean writable) {
        Type number = g.dice.percent(60) ? usual : g.classes.primitive();
        g.dice.<Runnable>menu()
                .add(8, () -> () -> flat(number, writable))
                .add(writable, 3, () -> () -> scattered(number))
                .add(6, () -> () -> objects(writable))
                .add(g.has(Feature.NESTED_ARRAYS), 3, () -> () -> columns(number, writable))
                .add(g.has(Feature.NESTED_ARRAYS) && writable, 2, () -> () -> grid(number))
                .add(writable, 3, () -> () -> row(number))
                .add(g.has(Feature.BUFFERS), 8, () -> () -> buffer(writable))
                .add(g.has(Feature.BUFFERS), 2, () -> () -> image(writable))
                .pick().run();
    }

    boolean hasRows() {
        return !rows.isEmpty();
    }

    void enter(Scope scope, String index) {
        places.forEach(place -> scope.add(place.apply(index)));
    }

    String rowLoops(Scope scope, String index) {
        StringBuilder text = new StringBuilder();
        for (Row row : rows) text.append(g.loops.overRow(row.item.replace(INDEX, index), row.type, row.length.replace(INDEX, index), scope));
        return text.toString();
    }

    private void own(String text, Type type, boolean assignable) {
        places.add(index -> new Place(text.replace(INDEX, index), type).assignable(assignable));
    }

    private String array(Type item, String group, String length) {
        return inputs.add(item.array().name(), "a", group, () -> inputs.container(item.array(), length, true));
    }

    private void flat(Type item, boolean writable) {
        own(array(item, "at i", "n + data.between(0, 2)") + "[@]", item, writable);
    }

    private void scattered(Type item) {
        switch (g.dice.between(0, 3)) {
            case 0 -> own(array(item, "reversed", "n") + "[n - 1 - @]", item, true);
            case 1 -> own(array(item, "shifted", "n + 5") + "[@ + 3]", item, true);
            case 2 -> own(array(item, null, "n") + "[" + inputs.add("int[]", "order", null, () -> "data.permutation(n)") + "[@]]", item, true);
            default -> {
                String name = array(item, "strided", "3 * n");
                own(name + "[3 * @]", item, true);
                own(name + "[3 * @ + " + g.dice.between(1, 2) + "]", item, true);
            }
        }
    }

    private void objects(boolean writable) {
        Type item = g.classes.any().writable(writable && g.dice.percent(85));
        if (item.isPrimitive() || item.is(Type.Kind.LIST)) {
            flat(usual, writable);
            return;
        }
        boolean isList = g.has(Feature.LISTS) && item.is(Type.Kind.CELL) && g.dice.percent(50);
        Type type = (isList ? item.list() : item.array()).writable(item.writable());
        String name = inputs.add(type.name(), "own", item.writable() ? "owners" : "readers", () -> inputs.container(type, "n", false));
        places.add(index -> isList ? new Place(name + ".get(" + index + ")", item)
                : new Place(name + "[" + index + "]", item).assignable(writable).nullable(g.classes.mayBeMissing(item)));
    }

    /** Each element has a column. Rows may be the same array, or one of the flat inputs. */
    private void columns(Type item, boolean writable) {
        String name = inputs.add(item.name() + "[][]", "table", "columns", () -> {
            String alias = inputs.earlier(item.array().name(), "at i"), row = inputs.container(item.array(), "n + data.between(0, 2)", true);
            return "data.withRepeats(data.array(%s[][].class, data.between(1, 5), () -> %s))"
                    .formatted(item.name(), alias == null ? row : "data.percent(40) ? " + alias + " : " + row);
        });
        own(name + "[@ % " + name + ".length][@]", item, writable);
        own(name + "[0][@]", item, writable);
    }

    private void grid(Type item) {
        int width = g.dice.between(1, 40);
        String name = inputs.add(item.name() + "[][]", "grid", null, () -> "data.array(%s[][].class, n / %d + 1, () -> %s)"
                .formatted(item.name(), width, inputs.container(item.array(), "" + width, true)));
        own(name + "[@ / " + width + "][@ % " + width + "]", item, true);
    }

    private void row(Type item) {
        String widest = "Math.min(300, 6000 / n)";
        if (g.has(Feature.NESTED_ARRAYS)) {
            String name = inputs.add(item.name() + "[][]", "rows", "rows", () -> "data.array(%s[][].class, n, () -> %s)"
                    .formatted(item.name(), inputs.container(item.array(), g.dice.percent(50) ? widest : "data.between(0, " + widest + ")", true)));
            rows.add(new Row(name + "[@][%s]", item, name + "[@].length"));
        } else {
            String width = inputs.add("int", "width", null, () -> "data.between(1, " + widest + ")");
            rows.add(new Row(array(item, null, "n * " + width) + g.dice.oneOf("[@ * " + width + " + %s]", "[(%s) * n + @]"), item, width));
        }
    }

    private void buffer(boolean writable) {
        // Floating values are never seen as bytes, which would tell NaNs apart.
        boolean asBytes = g.dice.percent(35);
        Type item = g.dice.oneOf(asBytes ? List.of(Type.SHORT, Type.CHAR, Type.INT, Type.LONG) : Type.NUMBERS);
        String type = asBytes ? "ByteBuffer" : item.title() + "Buffer", suffix = asBytes ? item.title() : "";
        String name = inputs.add(type, "buffer", asBytes ? "bytes" : "items", () -> {
            if (asBytes || item.equals(Type.BYTE)) return "data.bytes(9 * n)";
            return g.dice.percent(50) ? "data.bytes(8 * n).as" + type + "()"
                    : type + ".wrap(" + inputs.container(item.array(), "n + 2", true) + ")" + g.dice.oneOf("", ".position(2).slice()");
        });
        String at = asBytes ? "9 * @ + " + g.dice.between(0, 1) : "@";
        accessor(name + ".get" + suffix + "(" + at + ")", name + ".put" + suffix + "(" + at + ", ", item, writable);
    }

    private void image(boolean writable) {
        int width = g.dice.between(1, 40);
        String name = inputs.add("BufferedImage", "image", null, () -> "data.image(" + width + ", n / " + width + " + 1)");
        String at = "@ % " + width + ", @ / " + width;
        accessor(name + ".getRGB(" + at + ")", name + ".setRGB(" + at + ", ", Type.INT, writable);
    }

    private void accessor(String getter, String setter, Type type, boolean writable) {
        places.add(index -> new Place(getter.replace(INDEX, index), type).assignable(writable).setBy(setter.replace(INDEX, index)));
    }
}
