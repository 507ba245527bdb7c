package generator;

import java.util.List;

/** One stream, from its source to its terminal operation. It covers the elements from `from` to `to`. */
final class Pipeline {
    private enum Ending { FOR_EACH, WHOLE, LAZY }

    private final Generator g;
    private final Inputs inputs;
    private final List<Place> captured;
    private final Layouts layouts;
    private final Accumulators accumulators;
    /** A lazy ending may skip elements, so its lambdas neither write nor throw. */
    private final Ending ending;
    private final boolean throwing;

    private Type item = Type.INT;
    /** Whether the items are still the elements' numbers. */
    private boolean isIndex;
    private boolean hasLambda, hasRowLoops;

    Pipeline(Generator g, Inputs inputs, List<Place> captured) {
        this.g = g;
        this.inputs = inputs;
        this.captured = captured;
        layouts = new Layouts(g, inputs);
        accumulators = new Accumulators(g, inputs);
        throwing = g.has(Feature.FAULTS);
        ending = !g.has(Feature.PIPELINES) || g.dice.percent(20) ? Ending.FOR_EACH : throwing || g.dice.percent(70) ? Ending.WHOLE : Ending.LAZY;
    }

    static boolean canStream(Type type) {
        return !type.isPrimitive() || Type.STREAMED.contains(type);
    }

    /** The name of the stage that maps one type to another. */
    static String mapping(Type from, Type to) {
        if (to.isPrimitive()) return to.equals(from) ? ".map" : ".mapTo" + to.title();
        return ".<" + to.name() + ">" + (from.isPrimitive() ? "mapToObj" : "map");
    }

    /** An int from an item. It cannot throw, and no write changes it. */
    static String key(String name, Type type, Generator g) {
        return switch (type.kind()) {
            case PRIMITIVE -> Expressions.convert(name, type, Type.INT);
            case BOX, STRING -> name + ".hashCode()";
            case ENUM -> name + ".ordinal()";
            case CELL -> name + ".id";
            case ARRAY -> name + ".length";
            case LIST -> name + ".size()";
            case SHAPE -> Type.INT.cast(name + ".measure(0)");
            default -> Type.INT.cast(name + "." + g.classes.fields(type).get(0).name() + (type.is(Type.Kind.RECORD) ? "()" : ""));
        };
    }

    /** The statements of the site's method. */
    String statements() {
        if (g.has(Feature.PIPELINES) && !throwing) {
            String special = g.dice.<String>menu()
                    .add(ending == Ending.WHOLE, 1, this::prefix)
                    .add(ending == Ending.WHOLE, 1, this::setAll)
                    .add(ending == Ending.LAZY, 3, this::hugeRange)
                    .add(20, () -> "")
                    .pick();
            if (!special.isEmpty()) return special;
        }
        StringBuilder stream = new StringBuilder(source());
        int stages = !g.has(Feature.PIPELINES) ? 0 : ending == Ending.FOR_EACH ? g.dice.between(0, 2) : g.dice.between(1, 4);
        for (int i = 0; i < stages; i++) stream.append('\n').append(stage());
        if (ending == Ending.FOR_EACH) return stream + "\n.forEach(" + lambda(Type.VOID) + ");\nreturn null;\n";
        if (!hasLambda) stream.append('\n').append(map());
        return "return " + stream + "\n" + (ending == Ending.LAZY ? lazyTerminal() : terminal()) + ";\n";
    }

    private String source() {
        if (!g.has(Feature.PIPELINES) || g.dice.percent(45)) return inParallel(range());
        Type chosen = g.classes.any();
        item = (chosen.is(Type.Kind.LIST) || !canStream(chosen) ? g.dice.oneOf(Type.STREAMED) : chosen).writable(ending != Ending.LAZY && g.dice.percent(75));
        boolean isList = g.has(Feature.LISTS) && !item.is(Type.Kind.ARRAY) && g.dice.percent(70);
        if (isList) item = item.boxed();
        Type type = (isList ? item.list() : item.array()).writable(item.writable());
        String name = inputs.add(type.name(), "source", null, () -> inputs.container(type, "n", true));
        // The probe runs the elements of a throwing stream one by one.
        boolean isPart = throwing || g.dice.percent(30);
        if (isList) {
            String list = isPart ? name + ".subList(from, to)" : name;
            return throwing ? inParallel(list + ".stream()") : list + ".parallelStream()";
        }
        if (isPart) return inParallel("Arrays.stream(" + name + ", from, to)");
        return inParallel((item.isPrimitive() && g.dice.percent(30) ? item.title() + "Stream.of(" : "Arrays.stream(") + name + ")");
    }

    private String inParallel(String stream) {
        return throwing ? "(parallel ? " + stream + ".parallel() : " + stream + ")" : stream + ".parallel()";
    }

    private String range() {
        item = g.dice.percent(85) ? Type.INT : Type.LONG;
        isIndex = true;
        if (ending == Ending.FOR_EACH) layouts.add(true);
        for (int count = g.dice.between(1, 3); count > 0; count--) layouts.add(ending != Ending.LAZY && g.dice.percent(ending == Ending.FOR_EACH ? 60 : 20));
        return item.title() + "Stream" + (g.dice.percent(80) ? ".range(from, to)" : ".rangeClosed(from, to - 1)");
    }

    private String stage() {
        boolean isPrimitive = item.isPrimitive();
        return g.dice.<String>menu()
                .add(ending == Ending.FOR_EACH ? 2 : 10, this::map)
                .add(4, () -> ".filter(" + lambda(Type.BOOLEAN) + ")")
                .add(2, this::expansion)
                .add(isPrimitive, 1, () -> retype(".boxed()", item.boxed()))
                .add(item.equals(Type.INT), 1, () -> retype(".asLongStream()", Type.LONG))
                .add(item.isIntegral(), 1, () -> retype(".asDoubleStream()", Type.DOUBLE))
                // A fault before the sort would leave the other elements half done.
                .add(isPrimitive && !isIndex && !throwing, 2, () -> ".sorted()")
                .pick();
    }

    /** Up to three of each item, of which numbers differ. */
    private String expansion() {
        String name = g.name("x"), copy = g.name("k"), next = g.name("next");
        String count = "(" + key(name, item, g) + " + 1) & 3", value = item.isPrimitive() ? name + " + " + copy : name;
        String generic = item.isPrimitive() ? "." : ".<" + item.name() + ">";
        isIndex = false;
        if (g.dice.percent(60)) {
            return "%sflatMap(%s -> IntStream.range(0, %s)%s(%s -> %s))".formatted(generic, name, count, mapping(Type.INT, item), copy, value);
        }
        return "%1$smapMulti((%2$s, %3$s) -> {\nfor (int %4$s = 0; %4$s < (%5$s); %4$s++) %3$s.accept(%6$s);\n})"
                .formatted(generic, name, next, copy, count, value);
    }

    private String retype(String stage, Type type) {
        item = type;
        return stage;
    }

    private String map() {
        Type chosen = g.dice.percent(50) ? g.classes.any() : Type.INT;
        Type type = chosen.isPrimitive() ? g.dice.oneOf(Type.STREAMED) : chosen.writable(ending != Ending.LAZY && g.dice.percent(50));
        String stage = mapping(item, type) + "(" + lambda(type) + ")";
        isIndex = false;
        return retype(stage, type);
    }

    private String lambda(Type result) {
        String name = g.name(isIndex ? "i" : "x");
        String index = item.is(Type.Kind.BOX) ? name + ".intValue()" : key(name, item, g);
        Scope scope = new Scope(isIndex ? index : key(name, item, g));
        captured.forEach(scope::add);
        if (isIndex) layouts.enter(scope, index);
        scope.add(name, item);
        scope.result = result;
        scope.mayThrow = throwing;
        if (ending != Ending.LAZY && (g.has(Feature.ACCUMULATORS) || g.has(Feature.RARE_EFFECTS))) scope.accumulators = accumulators;
        boolean isAction = result.equals(Type.VOID), needsFault = throwing && !hasLambda, needsRows = isIndex && layouts.hasRows() && !hasRowLoops;
        hasLambda = true;
        // A result depends on the item, and on a place that an index leads to, or the stages before it would be dead code.
        int firstUsed = scope.places.size() - (isAction ? 0 : isIndex ? 2 : 1);
        if (!isAction && !needsFault && !needsRows && g.dice.percent(40)) {
            return name + " -> " + g.statements.mix(result, List.copyOf(scope.places.subList(firstUsed, scope.places.size())), scope);
        }
        hasRowLoops |= needsRows;
        String start = g.statements.sequence(scope, g.dice.between(0, 2)) + (needsRows ? layouts.rowLoops(scope, index) : "");
        if (needsFault) start += g.faults.statement(scope);
        if (isAction && !isIndex && !item.writable()) start += accumulators.atomicUpdate(scope);
        return name + " -> {\n" + start + g.statements.body(scope, isAction ? g.dice.between(2, 6) : g.dice.between(0, 3), firstUsed) + "}";
    }

    private String terminal() {
        boolean isPrimitive = item.isPrimitive(), isOrdered = item.is(Type.Kind.BOX) || item.is(Type.Kind.STRING) || item.is(Type.Kind.ENUM);
        // Sums of these are exact, in any order.
        String exact = item.isFloating() ? ".map(term -> (short) Double.hashCode(term) / 8.0)" : "";
        return g.dice.<String>menu()
                .add(isPrimitive, 6, () -> exact + g.dice.oneOf(".sum()", ".sum()", ".average()", ".summaryStatistics()"))
                .add(isPrimitive, 2, () -> g.dice.oneOf(".min()", ".max()"))
                .add(isOrdered, 2, () -> g.dice.oneOf(".min", ".max") + "(Comparator.naturalOrder())")
                .add(4, this::reduce)
                .add(4, () -> isPrimitive || item.is(Type.Kind.LIST) || g.dice.percent(30) ? ".toArray()" : ".toArray(" + item.name() + "[]::new)")
                .add(isPrimitive ? 1 : 6, () -> (isPrimitive ? ".boxed()" : "") + g.dice.oneOf(".toList()", ".collect(Collectors.toList())"))
                .pick();
    }

    private String reduce() {
        Reductions.Operator operator = g.reductions.operator(item);
        return ".reduce(" + (operator.identity() != null && g.dice.percent(60) ? operator.identity() + ", " : "") + operator.lambda() + ")";
    }

    private String lazyTerminal() {
        return g.dice.<String>menu()
                .add(3, () -> g.dice.oneOf(".anyMatch(", ".allMatch(", ".noneMatch(") + lambda(Type.BOOLEAN) + ")")
                .add(4, () -> ".filter(" + lambda(Type.BOOLEAN) + ")" + g.dice.oneOf(".findFirst()", ".findFirst()", ".findAny().isPresent()", ".count()", ".count()"))
                .add(1, () -> g.dice.oneOf(".findFirst()", ".count()"))
                .pick();
    }

    /** It ends only if it stops early. Every part of the range has a match near its start. */
    private String hugeRange() {
        item = g.dice.oneOf(List.of(Type.INT, Type.LONG));
        String range = item.equals(Type.INT) ? "IntStream.range(from, Integer.MAX_VALUE)" : "LongStream.range(from, 1L << 50)";
        String name = g.name("x");
        Scope scope = new Scope(key(name, item, g));
        captured.forEach(scope::add);
        scope.add(name, item).repeats = 20;
        String match = "(%1$s %% 509 == %2$d || %1$s %% 31 == 30 && %3$s)".formatted(name, g.dice.between(0, 508), g.expressions.condition(scope));
        return "return " + range + ".parallel()" + g.dice.oneOf(".anyMatch(%s -> %s)", ".noneMatch(%s -> %s)", ".allMatch(%s -> !%s)",
                ".filter(%s -> %s).findFirst()", ".filter(%s -> %s).findAny().isPresent()").formatted(name, match) + ";\n";
    }

    private String ownArray(Type type) {
        return inputs.add(type.array().name(), "a", null, () -> inputs.container(type.array(), "n", true));
    }

    private Type streamable() {
        Type type = g.classes.single();
        return canStream(type) ? type : g.dice.oneOf(Type.STREAMED);
    }

    private String prefix() {
        Type type = streamable();
        return "Arrays.parallelPrefix(" + ownArray(type) + g.dice.oneOf(", ", ", from, to, ") + g.reductions.operator(type).lambda() + ");\nreturn null;\n";
    }

    private String setAll() {
        Type type = streamable();
        isIndex = true;
        layouts.add(false);
        return "Arrays.parallelSetAll(" + ownArray(type) + ", " + lambda(type) + ");\nreturn null;\n";
    }
}
