package generator;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** What all elements of a site update. The updates of each commute, so their order does not show. */
final class Accumulators {
    private final Generator g;
    private final Inputs inputs;
    private final List<Function<Scope, String>> updates = new ArrayList<>();

    Accumulators(Generator g, Inputs inputs) {
        this.g = g;
        this.inputs = inputs;
    }

    String update(Scope scope) {
        if (updates.isEmpty() || updates.size() < 3 && g.dice.percent(40)) {
            boolean isRare = g.has(Feature.RARE_EFFECTS) && (!g.has(Feature.ACCUMULATORS) || g.dice.percent(50));
            updates.add(isRare ? rareEffect() : atomic());
        }
        return g.dice.oneOf(updates).apply(scope);
    }

    /** An update that every element makes. */
    String atomicUpdate(Scope scope) {
        return atomic().apply(scope);
    }

    private Function<Scope, String> atomic() {
        Type type = g.dice.oneOf(List.of(Type.INT, Type.LONG));
        String atomic = "Atomic" + type.boxed().name();
        return g.dice.<Function<Scope, String>>menu()
                .add(3, () -> {
                    String name = inputs.accumulator(atomic, "new " + atomic + "(" + g.literals.of(type) + ")");
                    return scope -> name + g.dice.oneOf(".addAndGet(%s);\n", ".getAndAdd(%s);\n", ".incrementAndGet();\n", ".getAndDecrement();\n")
                            .formatted(g.expressions.of(type, scope));
                })
                .add(1, () -> {
                    String name = inputs.accumulator(atomic, "new " + atomic + "()"), operator = g.dice.oneOf("Math::max", "Math::min");
                    return scope -> name + ".accumulateAndGet(" + g.expressions.of(type, scope) + ", " + operator + ");\n";
                })
                .add(3, () -> {
                    String name = inputs.accumulator(atomic + "Array", "new " + atomic + "Array(data.between(1, 40))");
                    return scope -> name + g.dice.oneOf(".addAndGet(%s, %s);\n", ".incrementAndGet(%s);\n")
                            .formatted(g.places.index(scope, name + ".length()"), g.expressions.of(type, scope));
                })
                .add(2, () -> {
                    String name = inputs.accumulator("LongAdder", "new LongAdder()");
                    return scope -> name + g.dice.oneOf(".add(%s);\n", ".add(%s);\n", ".increment();\n").formatted(g.expressions.of(type, scope));
                })
                .add(2, () -> {
                    // Sums of these are exact.
                    String name = inputs.accumulator("DoubleAdder", "new DoubleAdder()");
                    return scope -> name + ".add(" + g.expressions.of(Type.SHORT, scope) + " / 8.0);\n";
                })
                .pick();
    }

    private Function<Scope, String> rareEffect() {
        String form = g.dice.<String>menu()
                .add(2, () -> "synchronized (%1$s) {\n%1$s[0] += %%s;\n}\n".formatted(inputs.accumulator("long[]", "new long[1]")))
                .add(2, () -> inputs.accumulator("Queue<Integer>", "new ConcurrentLinkedQueue<>()") + ".add(%s);\n")
                .add(1, () -> "System.out.println(\"at \" + %s);\n")
                .pick();
        return scope -> "if " + g.faults.rare(scope) + " {\n" + form.formatted(g.expressions.of(Type.INT, scope, 1)) + "}\n";
    }
}
