package generator;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Calls, with what they call: helper methods, recursion, and lambdas and streams inside an element. */
final class Functions {
    /** It was written for a caller that repeats it so often, and that may or may not throw. */
    private record Helper(String name, Type result, List<Type> parameters, int repeats, boolean mayThrow) {}

    private final Generator g;
    private final List<Helper> helpers = new ArrayList<>();
    private int methodsLeft = 5, lambdasLeft = 4;

    Functions(Generator g) {
        this.g = g;
    }

    /** Null if no call fits here. A void one may write what it is given. */
    String call(Type type, Scope scope, int depth) {
        boolean isValue = !type.equals(Type.VOID), mayDeclare = scope.nesting < 4 && methodsLeft > 0;
        boolean mayNest = isValue && scope.nesting < 4 && lambdasLeft > 0;
        return g.dice.<String>menu()
                .add(3, () -> callAgain(type, scope, depth))
                .add(g.has(Feature.HELPERS) && mayDeclare, 2, () -> invoke(declareHelper(type, scope), scope, depth))
                .add(g.has(Feature.RECURSION) && mayDeclare && isValue && scope.affords(15), 4, () -> recursion(type, scope))
                .add(g.has(Feature.LAMBDAS) && mayNest, 3, () -> lambda(type, scope))
                .add(g.has(Feature.INNER_STREAMS) && mayNest && type.isPrimitive() && scope.affords(Type.MAX_LENGTH), 4, () -> innerStream(type, scope))
                .pick();
    }

    private String callAgain(Type type, Scope scope, int depth) {
        List<Helper> fitting = helpers.stream()
                .filter(helper -> type.accepts(helper.result) && helper.repeats >= scope.repeats && (scope.mayThrow || !helper.mayThrow)).toList();
        return fitting.isEmpty() ? null : invoke(g.dice.oneOf(fitting), scope, depth);
    }

    private String invoke(Helper helper, Scope scope, int depth) {
        return helper.name + "(" + scope.key
                + helper.parameters.stream().map(type -> ", " + g.expressions.of(type, scope, Math.min(depth, 1))).collect(Collectors.joining()) + ")";
    }

    /** The type of something at hand, so that the argument need not be allocated. */
    private Type parameterType(Scope caller, boolean writable) {
        Place place = g.places.find(caller, candidate -> !writable || candidate.type.writable());
        return place == null ? g.classes.number() : place.type.writable(writable);
    }

    private Helper declareHelper(Type result, Scope caller) {
        methodsLeft--;
        Scope scope = caller.method("key", result, 1).add("key", Type.INT);
        List<Type> parameters = new ArrayList<>();
        StringBuilder signature = new StringBuilder("int key");
        for (int count = g.dice.between(1, 3); count > 0; count--) {
            Type type = parameterType(caller, result.equals(Type.VOID) && parameters.isEmpty());
            String name = g.name("p");
            parameters.add(type);
            scope.add(g.dice.percent(30) ? new Place(name, type).assignable(true).changing() : new Place(name, type));
            signature.append(", ").append(type.name()).append(' ').append(name);
        }
        Helper helper = new Helper(g.name("helper"), result, parameters, scope.repeats, scope.mayThrow);
        g.declare("static " + result.name() + " " + helper.name + "(" + signature + ") {\n" + g.statements.body(scope, g.dice.between(0, 3)) + "}\n");
        helpers.add(helper);
        return helper;
    }

    /** One method, or two that call each other, each once or twice. `depth` ends it. */
    private String recursion(Type result, Scope caller) {
        List<String> names = g.dice.percent(30) ? List.of(g.name("ping"), g.name("pong")) : List.of(g.name("recurse"));
        methodsLeft -= names.size();
        Place node = g.dice.percent(70) ? g.places.ofKind(caller, Type.Kind.NODE) : null;
        Type carried = node != null ? Type.NODE : parameterType(caller, false);
        int branches = g.dice.between(1, 2);
        for (int i = 0; i < names.size(); i++) {
            Scope scope = caller.method("key", result, 15).add("key", Type.INT).add("depth", Type.INT).add("sofar", result);
            String end = "if (depth <= 0" + (carried.equals(Type.NODE) ? " || carried == null" : "") + ") return " + g.expressions.of(result, scope, 1) + ";\n";
            scope.add("carried", carried);
            g.declare("static %s %s(int key, int depth, %s carried, %s sofar) {\n".formatted(result.name(), names.get(i), carried.name(), result.name())
                    + end + descent(names.get((i + 1) % names.size()), branches, carried, scope) + "}\n");
        }
        String depth = g.dice.percent(25) ? "3" : g.places.simpleInt(caller) + (branches == 1 ? " & 15" : " & 3");
        return names.get(0) + "(" + caller.key + ", " + depth + ", " + g.expressions.of(carried, caller, 0) + ", " + g.expressions.of(result, caller, 0) + ")";
    }

    private String descent(String callee, int branches, Type carried, Scope scope) {
        StringBuilder text = new StringBuilder();
        List<Place> results = new ArrayList<>();
        for (int i = 0; i < branches; i++) {
            String next = carried.equals(Type.NODE) ? (i == 0 ? "carried.next" : "carried.branch") : g.expressions.of(carried, scope, 1);
            String call = callee + "(key, depth - " + (i == 0 ? 1 : g.dice.between(1, 2)) + ", " + next + ", " + g.expressions.of(scope.result, scope, 1) + ")";
            if (i == branches - 1 && g.dice.percent(35)) return text + "return " + call + ";\n";
            Place result = new Place(g.name("below"), scope.result);
            text.append(scope.result.name()).append(' ').append(result.store(call));
            results.add(result);
            scope.add(result);
        }
        return text + "return " + g.statements.mix(scope.result, results, scope) + ";\n";
    }

    /** One or two lambdas of an interface of their own. */
    private String lambda(Type result, Scope scope) {
        lambdasLeft--;
        Type argument = parameterType(scope, false);
        String face = g.name("Function");
        g.declare("interface " + face + " {\n" + result.name() + " apply(" + argument.name() + " x);\n}\n");
        String function = "(" + face + ") " + innerLambda(argument, result, scope, 1);
        if (g.dice.percent(40)) function = g.expressions.condition(scope) + " ? " + function + " : (" + face + ") " + innerLambda(argument, result, scope, 1);
        return "(" + function + ").apply(" + g.expressions.of(argument, scope, 1) + ")";
    }

    private String innerLambda(Type argument, Type result, Scope scope, int trips) {
        Place parameter = new Place(g.name("x"), argument);
        Scope inner = scope.lambda(result, trips).add(parameter);
        return parameter.text + " -> " + (g.dice.percent(80) ? g.statements.mix(result, List.of(parameter), inner)
                : "{\n" + g.statements.body(inner, 1, inner.places.size() - 1) + "}");
    }

    private String innerStream(Type result, Scope scope) {
        lambdasLeft--;
        Place source = g.dice.percent(40) ? null : g.places.find(scope, place -> place.type.is(Type.Kind.LIST) || place.type.is(Type.Kind.ARRAY)
                && Pipeline.canStream(place.type.element()) && !g.classes.mayBeMissing(place.type.element()));
        Type item = source == null ? Type.INT : source.type.element(), mapped = g.dice.oneOf(Type.STREAMED);
        String stream = source == null ? "IntStream.range(" + g.dice.between(0, 1) + ", " + g.allocations.length(scope) + ")"
                : source.type.is(Type.Kind.LIST) ? source.text + ".stream()" : "Arrays.stream(" + source.text + ")";
        if (g.dice.percent(12)) stream += ".parallel()";
        if (g.dice.percent(30)) stream += ".filter(" + innerLambda(item, Type.BOOLEAN, scope, Type.MAX_LENGTH) + ")";
        stream += Pipeline.mapping(item, mapped) + "(" + innerLambda(item, mapped, scope, Type.MAX_LENGTH) + ")";
        String whole = stream, otherwise = ".orElse(" + g.literals.of(mapped) + ")";
        String value = g.dice.<String>menu()
                .add(!mapped.isFloating(), 5, () -> Expressions.convert(whole + ".sum()", mapped, result))
                .add(3, () -> Expressions.convert(whole + g.dice.oneOf(".min()", ".max()", ".findFirst()") + otherwise, mapped, result))
                .add(2, () -> Expressions.convert(whole + ".reduce(" + g.reductions.operator(mapped).lambda() + ")" + otherwise, mapped, result))
                .add(1, () -> Expressions.convert(whole + ".count()", Type.LONG, result))
                .add(1, () -> Expressions.convert("Arrays.hashCode(" + whole + ".toArray())", Type.INT, result))
                .add(2, () -> Expressions.convert(whole + g.dice.oneOf(".anyMatch(", ".allMatch(", ".noneMatch(")
                        + innerLambda(mapped, Type.BOOLEAN, scope, Type.MAX_LENGTH) + ")", Type.BOOLEAN, result))
                .pick();
        return source == null ? value : g.places.guarded(source, value, () -> g.literals.of(result));
    }
}
