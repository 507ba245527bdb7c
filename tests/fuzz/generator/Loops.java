package generator;

import java.util.List;

/** Loops. Their bodies cannot assign their counters. */
record Loops(Generator g) {
    String any(Scope scope) {
        String label = g.name("loop");
        Scope body = scope.loop(label, Type.MAX_LENGTH);
        return g.dice.<String>menu()
                .add(5, () -> counted(label, scope, body))
                .add(2, () -> conditional(label, scope, body))
                .add(6, () -> overItems(label, scope, body))
                .add(5, () -> alongNodes(label, scope, body))
                .pick();
    }

    /** A long loop over the element's own row, of the kind that a GPU may spread over threads. `%s` in `item` is the index. */
    String overRow(String item, Type type, String length, Scope scope) {
        String label = g.name("loop"), j = g.name("j");
        Scope body = scope.loop(label, Type.MAX_LENGTH).add(counter(j));
        boolean readsNeighbour = g.dice.percent(25), isIndependent = g.dice.percent(60);
        if (isIndependent) body.places.replaceAll(place -> place.capturable ? place.readOnly() : place.readOnly().changing());
        if (readsNeighbour) body.add(new Place(item.formatted(j + " - 1"), type).changing());
        Place own = new Place(item.formatted(j), type).assignable(true).changing();
        body.add(own);
        String first = readsNeighbour ? "1" : g.dice.oneOf("0", "0", "0", "2"), step = g.dice.percent(85) ? "++" : " += 2";
        return label + ": for (int " + j + " = " + first + "; " + j + " < " + length + "; " + j + step + ") {\n"
                + (g.dice.percent(50) ? g.statements.block(body, g.dice.between(1, 2)) : "") + own.store(g.expressions.of(type, body)) + "}\n";
    }

    private static Place counter(String name) {
        return new Place(name, Type.INT).changing();
    }

    private String counted(String label, Scope scope, Scope body) {
        String j = g.name("j"), length = g.allocations.length(scope);
        Type type = g.dice.oneOf(List.of(Type.INT, Type.INT, Type.INT, Type.LONG));
        // The bound is read once, for the body may change what it depends on.
        String form = g.dice.oneOf("%1$s = 0, %1$sEnd = %2$s; %1$s < %1$sEnd; %1$s++", "%1$s = 2, %1$sEnd = %2$s; %1$s <= %1$sEnd; %1$s++",
                "%1$s = %2$s; --%1$s >= 0; ", "%1$s = %2$s; %1$s > -8; %1$s -= 3", "%1$s = %2$s; %1$s < 100; %1$s *= 2",
                "%1$s = 0; %1$s < " + g.dice.between(1, Type.MAX_LENGTH) + "; %1$s++",
                "%1$s = " + type.boxed().name() + ".MAX_VALUE - (%2$s); %1$s > 0; %1$s += 2");
        body.add(new Place(j, type).changing());
        return label + ": for (" + type.name() + " " + form.formatted(j, length) + ") " + g.statements.nested(body) + "\n";
    }

    private String conditional(String label, Scope scope, Scope body) {
        String fuel = g.name("fuel"), start = "int " + fuel + " = " + g.allocations.length(scope) + ";\n" + label + ": ";
        String test = fuel + "-- > 0 && (" + g.expressions.condition(scope) + " || " + fuel + " > 3)";
        String block = g.statements.nested(body.add(counter(fuel)));
        return start + (g.dice.percent(60) ? "while (" + test + ") " + block + "\n" : "do " + block + " while (" + test + ");\n");
    }

    private String overItems(String label, Scope scope, Scope body) {
        Place source = g.places.find(scope, place -> place.type.is(Type.Kind.ARRAY) || place.type.is(Type.Kind.LIST));
        if (source == null) return null;
        boolean isArray = source.type.is(Type.Kind.ARRAY), nullable = isArray && g.classes.mayBeMissing(source.type.element());
        Type type = source.type.item();
        String all = g.name("all"), j = g.name("j"), head;
        if (g.dice.percent(35)) {
            head = type.name() + " " + j + " : " + all;
            body.add(new Place(j, type).nullable(nullable));
        } else {
            String form = g.dice.percent(75) ? "int %1$s = 0; %1$s < %2$s; %1$s++" : "int %1$s = %2$s - 1; %1$s >= 0; %1$s--";
            head = form.formatted(j, all + (isArray ? ".length" : ".size()"));
            body.add(counter(j)).add(new Place(all + (isArray ? "[" + j + "]" : ".get(" + j + ")"), type)
                    .assignable(isArray && source.type.writable()).nullable(nullable).changing());
        }
        return Places.onlyIf(source.guardsOfValue(),
                source.type.name() + " " + all + " = " + source.text + ";\n" + label + ": for (" + head + ") " + g.statements.nested(body) + "\n");
    }

    /** A node refers only to older ones, so the walk ends. */
    private String alongNodes(String label, Scope scope, Scope body) {
        Place first = g.places.ofKind(scope, Type.Kind.NODE);
        if (first == null) return null;
        String node = g.name("node");
        body.add(new Place(node, Type.NODE).changing());
        String next = g.dice.percent(60) ? node + ".next" : g.expressions.condition(body) + " ? " + node + ".next : " + node + ".branch";
        return Places.onlyIf(first.guards,
                "%1$s: for (Node %2$s = %3$s; %2$s != null; %2$s = %4$s) %5$s\n".formatted(label, node, first.text, next, g.statements.nested(body)));
    }
}
