package generator;

import java.util.ArrayList;
import java.util.List;

/** A variable, or a way from one to a value. Its text has no effect, so it may be repeated. */
final class Place {
    final String text;
    final Type type;
    /** What must hold before the text is evaluated. */
    final List<String> guards = new ArrayList<>();
    boolean assignable, nullable, capturable = true;
    /** Only its items are used, so that no loop or copy is long. */
    boolean large;
    /** The start of a call that lacks only the value, where assignment will not do. */
    String setter;

    Place(String text, Type type) {
        this.text = text;
        this.type = type;
    }

    Place assignable(boolean is) {
        assignable = is;
        return this;
    }

    Place nullable(boolean is) {
        nullable = is;
        return this;
    }

    Place large(boolean is) {
        large = is;
        return this;
    }

    /** A local variable that is not effectively final. */
    Place changing() {
        capturable = false;
        return this;
    }

    Place setBy(String start) {
        setter = start;
        return this;
    }

    Place readOnly() {
        Place view = new Place(text, type.writable(false)).nullable(nullable).large(large);
        view.guards.addAll(guards);
        return view;
    }

    /** The guards, and that the value is there. */
    List<String> guardsOfValue() {
        List<String> all = new ArrayList<>(guards);
        if (nullable) all.add(text + " != null");
        if (nullable && type.is(Type.Kind.ARRAY)) all.add(text + ".length > 0");
        return all;
    }

    String store(String value) {
        return setter == null ? text + " = " + value + ";\n" : setter + value + ");\n";
    }
}
