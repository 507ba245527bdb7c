package generator;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Writes the random program of a seed. This class holds what the parts share. They keep three rules: expressions have
 * no effect, every loop has a bound, and only what is {@link Type#writable} is written.
 */
public final class Generator {
    private static final String IMPORTS = """
            import java.awt.image.BufferedImage;
            import java.nio.*;
            import java.util.*;
            import java.util.concurrent.*;
            import java.util.concurrent.atomic.*;
            import java.util.function.*;
            import java.util.stream.*;
            import probe.*;
            """;

    final Dice dice;
    final Literals literals;
    final Classes classes = new Classes(this);
    final Places places = new Places(this);
    final Expressions expressions = new Expressions(this);
    final Arithmetic arithmetic = new Arithmetic(this);
    final Allocations allocations = new Allocations(this);
    final Functions functions = new Functions(this);
    final Statements statements = new Statements(this);
    final Loops loops = new Loops(this);
    final Faults faults = new Faults(this);
    final Reductions reductions = new Reductions(this);
    /** Static places that any code may read. */
    final List<Place> constants = new ArrayList<>();

    private final Set<Feature> features;
    private final StringBuilder members = new StringBuilder();
    private int names;

    private Generator(long seed) {
        dice = new Dice(seed);
        literals = new Literals(dice);
        features = Feature.choose(dice);
    }

    public static String className(long seed) {
        return "P" + seed;
    }

    public static String source(long seed) {
        return new Generator(seed).program(className(seed));
    }

    private String program(String name) {
        classes.declare();
        StringBuilder checks = new StringBuilder();
        for (int sites = dice.percent(25) ? 2 : 1; sites > 0; sites--) checks.append(new Site(this).declare());
        declare("public static void run(Probe probe) {\n" + checks + "}\n");
        return indented(IMPORTS + "\n// " + features + "\npublic final class " + name + " {" + members + "}\n");
    }

    boolean has(Feature feature) {
        return features.contains(feature);
    }

    String name(String stem) {
        return stem + names++;
    }

    void declare(String member) {
        members.append('\n').append(member);
    }

    static String commas(int count, Supplier<String> item) {
        return Stream.generate(item).limit(count).collect(Collectors.joining(", "));
    }

    private static String indented(String source) {
        StringBuilder text = new StringBuilder();
        int level = 0;
        for (String line : source.split("\n")) {
            if (line.startsWith("}")) level--;
            text.append(line.isEmpty() ? "" : "    ".repeat(level)).append(line).append('\n');
            if (line.endsWith("{")) level++;
        }
        return text.toString();
    }
}
