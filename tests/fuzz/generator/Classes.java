package generator;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The program's enum, records, nodes, mutable cells and static tables, and the choice among all types. */
final class Classes {
    /** A field that is not `owned` may refer to what other elements read. */
    record Field(String name, Type type, boolean nullable, boolean owned) {}

    static final List<String> CELL_CLASSES = List.of("Cell", "CellB", "CellC");

    final List<Type> records = new ArrayList<>();
    /** The results of the virtual methods. Each is null until its bodies are written, so that none calls itself. */
    Type shapeMeasure, cellMeasure;
    boolean cellsUpdate;

    private final Generator g;
    private final List<List<Field>> components = new ArrayList<>();
    private final List<Field> cellFields = new ArrayList<>(), nodeFields = new ArrayList<>();
    private final List<Type> references = new ArrayList<>();

    Classes(Generator g) {
        this.g = g;
    }

    void declare() {
        if (g.has(Feature.STATICS)) declareTables();
        if (g.has(Feature.STRINGS)) references.add(Type.STRING);
        if (g.has(Feature.BOXES)) references.addAll(List.of(primitive().boxed(), g.dice.oneOf(Type.STREAMED).boxed()));
        if (g.has(Feature.ENUMS)) declareEnum();
        if (g.has(Feature.RECORDS)) declareRecords();
        if (g.has(Feature.NODES)) declareNode();
        if (g.has(Feature.OBJECTS)) declareCells();
    }

    Type number() {
        return g.dice.oneOf(Type.NUMBERS);
    }

    Type primitive() {
        return g.dice.percent(8) ? Type.BOOLEAN : number();
    }

    /** Neither an array nor a list. */
    Type single() {
        return references.isEmpty() || g.dice.percent(45) ? primitive() : g.dice.oneOf(references);
    }

    Type any() {
        return g.dice.<Type>menu()
                .add(10, this::single)
                .add(4, () -> single().array())
                .add(g.has(Feature.NESTED_ARRAYS), 3, () -> single().array().array())
                .add(g.has(Feature.NESTED_ARRAYS), 1, () -> primitive().array().array().array())
                .add(g.has(Feature.LISTS), 3, () -> single().boxed().list())
                .pick();
    }

    /** Whether an array of this type may hold null. */
    boolean mayBeMissing(Type item) {
        return g.has(Feature.NULLS) && (item.is(Type.Kind.ARRAY) || item.is(Type.Kind.CELL) || item.is(Type.Kind.NODE));
    }

    /** In the order of the constructor's parameters. A cell's follow its id. */
    List<Field> fields(Type type) {
        return switch (type.kind()) {
            case RECORD -> components.get(records.indexOf(type));
            case NODE -> nodeFields;
            case CELL -> cellFields;
            default -> List.of();
        };
    }

    private void declareTables() {
        for (int count = g.dice.between(1, 2); count > 0; count--) {
            Type item = primitive();
            String name = g.name("TABLE"), holder = g.name("Lazy");
            String values = Generator.commas(g.dice.between(1, Type.MAX_LENGTH), () -> g.literals.of(item));
            String field = "static final " + item.name() + "[] " + name + " = {" + values + "};\n";
            // A holder is first initialised inside the stream, if at all.
            boolean isLazy = g.dice.percent(40);
            g.declare(isLazy ? "static final class " + holder + " {\n" + field + "}\n" : field);
            g.constants.add(new Place(isLazy ? holder + "." + name : name, item.array()));
        }
    }

    private void declareEnum() {
        String constants = Literals.COLORS.stream().map(name -> name + "(" + g.literals.of(Type.INT) + ")").collect(Collectors.joining(", "));
        g.declare("enum Color {\n" + constants + ";\nfinal int weight;\nColor(int weight) { this.weight = weight; }\n}\n");
        references.add(Type.ENUM);
    }

    private List<Field> someFields(int count) {
        List<Field> fields = new ArrayList<>(List.of(new Field(g.name("f"), number(), false, false)));
        while (fields.size() < count) fields.add(new Field(g.name("f"), single(), false, false));
        return fields;
    }

    private void declareRecords() {
        Type measure = number();
        g.declare("interface Shape {\n" + measure.name() + " measure(int key);\n}\n");
        for (int count = g.dice.between(1, 3); count > 0; count--) {
            List<Field> fields = someFields(g.dice.between(1, 3));
            Type type = Type.named(Type.Kind.RECORD, g.name("Rec"));
            records.add(type);
            components.add(fields);
            references.add(type);
            g.declare("record " + type.name() + "(" + parameters(fields) + ") implements Shape {\n" + method(type, measure, "measure", "") + "}\n");
        }
        shapeMeasure = measure;
        references.add(Type.SHAPE);
    }

    private void declareNode() {
        nodeFields.addAll(someFields(g.dice.between(1, 2)));
        nodeFields.addAll(List.of(new Field("next", Type.NODE, true, false), new Field("branch", Type.NODE, true, false)));
        g.declare("static final class Node {\n" + each(nodeFields, "", field -> "final " + declaration(field) + ";\n")
                + "Node(" + parameters(nodeFields) + ") {\n" + assignments(nodeFields) + "}\n}\n");
        references.addAll(List.of(Type.NODE, Type.NODE));
    }

    private void declareCells() {
        cellFields.addAll(someFields(g.dice.between(2, 4)));
        if (g.dice.percent(40)) cellFields.add(new Field("data", number().array(), false, true));
        if (g.dice.percent(40)) cellFields.add(new Field("peer", Type.CELL, true, false));
        references.addAll(List.of(Type.CELL, Type.CELL, Type.CELL));
        Type measure = number();
        String signature = "(int id, " + parameters(cellFields) + ") {\n";
        g.declare("static class Cell {\nfinal int id;\n" + each(cellFields, "", field -> declaration(field) + ";\n")
                + "Cell" + signature + "this.id = id;\n" + assignments(cellFields) + "}\n"
                + method(Type.CELL, measure, "measure", "") + method(Type.CELL, Type.VOID, "update", "") + "}\n");
        for (int i = 1; i < CELL_CLASSES.size(); i++) {
            String name = CELL_CLASSES.get(i), extra = g.name("extra");
            String update = (g.dice.percent(50) ? "super.update(key);\n" : "") + extra + " += key;\n";
            g.declare("static class " + name + " extends " + g.dice.oneOf(CELL_CLASSES.subList(0, i)) + " {\n"
                    + number().name() + " " + extra + ";\n" + name + signature + "super(id, " + each(cellFields, ", ", Field::name) + ");\n}\n"
                    + (g.dice.percent(70) ? method(Type.CELL, measure, "measure", "") : "")
                    + (g.dice.percent(70) ? method(Type.CELL, Type.VOID, "update", update) : "") + "}\n");
        }
        cellMeasure = measure;
        cellsUpdate = true;
    }

    private String method(Type owner, Type result, String name, String start) {
        Scope scope = new Scope("key").add("key", Type.INT).add("this", owner.writable(result.equals(Type.VOID)));
        scope.result = result;
        // Callers do not count its cost, so it gets no room for loops.
        scope.repeats = 60;
        scope.nesting = 2;
        return "public " + result.name() + " " + name + "(int key) {\n" + start + g.statements.body(scope, g.dice.between(0, 1)) + "}\n";
    }

    private static String declaration(Field field) {
        return field.type.name() + " " + field.name;
    }

    private static String parameters(List<Field> fields) {
        return each(fields, ", ", Classes::declaration);
    }

    private static String assignments(List<Field> fields) {
        return each(fields, "", field -> "this." + field.name + " = " + field.name + ";\n");
    }

    private static String each(List<Field> fields, String separator, Function<Field, String> text) {
        return fields.stream().map(text).collect(Collectors.joining(separator));
    }
}
