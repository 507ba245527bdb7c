import java.util.Objects;

/** The tests' assertions. `evidence` is shown on failure; a command's result and a report print well. */
final class Expect {
    private static final int SKIP_STATUS = 77;

    private Expect() {}

    static void that(boolean holds, String expectation, Object evidence) {
        if (!holds) throw new AssertionError("expected " + expectation + "\n" + evidence);
    }

    static void equal(Object expected, Object actual, Object evidence) {
        that(Objects.equals(expected, actual), "<" + expected + "> but got <" + actual + ">", evidence);
    }

    static void contains(String text, String... parts) {
        for (String part : parts) that(text.contains(part), "to find <" + part + "> in:", text);
    }

    /** The exit status and both streams are equal. */
    static void sameOutcome(Command.Result plain, Command.Result actual) {
        that(plain.status() == actual.status() && plain.out().equals(actual.out()) && plain.err().equals(actual.err()),
                "the plain JVM's outcome", plain + "\n" + actual);
    }

    static void fullyOffloaded(Report report) {
        that(report.isFullyOffloaded(), "every call to go to the device", report);
    }

    /** Otherwise the JVM does the work, and the outcome does not show it. */
    static void kernelsCompiled(Report report) {
        for (Report.Site site : report.sites()) that(!site.reason().contains("cannot compile the kernel"), "a kernel that compiles", site);
    }

    /** A failure that says why in one line of standard error, which has all these parts. */
    static void oneLineError(Command.Result result, String... parts) {
        that(result.status() != 0, "a failure", result);
        that(result.err().lines().count() == 1 && result.err().startsWith("jwarp: "), "one line from jwarp on stderr", result);
        contains(result.err(), parts);
    }

    /** For test programs in C, which exit with 77 to say that they cannot run here. */
    static void successOrSkip(Command.Result result) {
        if (result.status() == SKIP_STATUS) throw new Trial.Skipped((result.out() + result.err()).strip());
        that(result.status() == 0, "success", result);
    }
}
