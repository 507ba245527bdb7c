package generator;

import java.util.ArrayList;
import java.util.List;

/** A method with one parallel stream, and the methods that build its inputs for each of its calls. */
record Site(Generator g) {
    /** Returns the statements that hand the calls to the probe. */
    String declare() {
        Inputs inputs = new Inputs(g);
        String name = g.name("site"), body = new Pipeline(g, inputs, captured(inputs)).statements();
        g.declare("static Object " + name + "(int from, int to, boolean parallel, int n" + inputs.parameters() + ") {\n" + body + "}\n");
        StringBuilder checks = new StringBuilder();
        for (int calls = g.dice.between(1, 3); calls > 0; calls--) {
            String call = declareCall(name, inputs);
            checks.append("probe.check(\"%1$s\", call -> %1$s(call));\n".formatted(call));
        }
        return checks.toString();
    }

    /** What every element may read. */
    private List<Place> captured(Inputs inputs) {
        List<Place> places = new ArrayList<>();
        for (int count = g.dice.between(1, 4); count > 0; count--) {
            Type type = anyOrRelated(places);
            boolean isLarge = (type.is(Type.Kind.ARRAY) || type.is(Type.Kind.LIST)) && g.dice.percent(40);
            String name = isLarge ? inputs.add(type.name(), "big", "large", () -> inputs.container(type, "data.between(1, n)", false))
                    : inputs.add(type.name(), "in", Inputs.SHARED, () -> inputs.value(type));
            places.add(new Place(name, type).large(isLarge));
        }
        return places;
    }

    /** A type like an earlier one lets a call pass one object twice, or put it into a table. */
    private Type anyOrRelated(List<Place> earlier) {
        Type model = earlier.isEmpty() ? Type.INT : g.dice.oneOf(earlier).type;
        boolean canBeItem = model.is(Type.Kind.CELL) || g.has(Feature.NESTED_ARRAYS) && model.is(Type.Kind.ARRAY) && model.element().isPrimitive();
        return g.dice.<Type>menu().add(4, g.classes::any).add(model.isMutable(), 2, () -> model).add(canBeItem, 3, model::array).pick();
    }

    private String declareCall(String site, Inputs inputs) {
        String name = g.name("call"), run = site + "(from, to, parallel, n" + inputs.arguments() + ");\n";
        int count = elementCount(), from = g.dice.percent(75) ? 0 : g.dice.between(0, count / 2), to = g.dice.percent(85) ? count : g.dice.between(from, count);
        // A second run sees what the first one wrote. After a fault that is not fixed.
        boolean runsTwice = !g.has(Feature.FAULTS) && g.dice.percent(15);
        g.declare("static void " + name + "(Call call) {\nData data = new Data(" + g.dice.bits() + "L);\nint n = " + count + ";\n" + inputs.build()
                + (g.dice.percent(8) ? "call.inOwnPool(" + g.dice.between(1, 4) + ");\n" : "")
                + (g.has(Feature.FAULTS) ? "call.mayThrow();\n" : "")
                + "call.of(" + from + ", " + to + ", (from, to, parallel) -> {\n" + (runsTwice ? run : "") + "return " + run + "});\n}\n");
        return name;
    }

    private int elementCount() {
        return g.dice.<Integer>menu()
                .add(2, () -> g.dice.between(1, 8))
                .add(3, () -> (32 << g.dice.between(0, 6)) + g.dice.between(-1, 1))
                .add(8, () -> g.dice.between(9, 400))
                .add(4, () -> g.dice.between(401, 3000))
                .pick();
    }
}
