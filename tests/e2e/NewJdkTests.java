import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** Holds the cases that need a newer Java than the jars are built for against the plain JVM, as SemanticsTests does. */
final class NewJdkTests implements Suite {
    private static final int FIRST_JDK = 22;
    private static final String CLASS = "NewJdk", SOURCE = CLASS + ".java";
    // The oldest JDK runs this code and cannot load the class, so the cases are read from its source.
    private static final Pattern CASE = Pattern.compile("(@Check\\.Offloads )?public static Object (\\w+)\\(\\)");

    @Override
    public void define(Plan plan) throws Exception {
        String source = Build.resource(SOURCE);
        CASE.matcher(source).results().forEach(found -> plan.fromJdk(FIRST_JDK, found.group(2), trial -> {
            List<String> check = List.of("-cp", compile(trial, source), "Check", CLASS, found.group(2));
            Command.Result plain = trial.plain(check).run().succeeded();
            Expect.that(!plain.out().isEmpty(), "an outcome", plain);
            Expect.sameOutcome(plain, trial.withAgent(Trial.FORCED, check).run());
            if (found.group(1) != null) Expect.fullyOffloaded(trial.report());
        }));
    }

    /** Returns the class path. */
    private static String compile(Trial trial, String source) throws Exception {
        Path compiler = trial.jdk().home().resolve("bin/javac"), jar = Build.jar("semantics");
        if (!Files.isExecutable(compiler)) throw new Trial.Skipped("this JDK has no compiler");
        Files.writeString(trial.folder().resolve(SOURCE), source);
        trial.command(compiler, "-Xlint:all", "-Werror", "-cp", jar, "-d", "classes", SOURCE).run().succeeded();
        return "classes:" + jar;
    }
}
