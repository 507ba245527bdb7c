import java.util.Map;

/** The arrays of a host loop cross the link a few times, not in each step. */
final class ResidencyTests implements Suite {
    private static final long ARRAY_BYTES = 4096 * 8;
    /** By case, in arrays. Without residency there would be over 120. */
    private static final Map<String, Integer> MOST_COPIES = Map.of(
            "buffersAreSwapped", 8, "sumsSteerTheLoop", 6, "rowsAreUpdatedInTurn", 6, "progressIsReadNowAndThen", 14);

    @Override
    public void define(Plan plan) {
        MOST_COPIES.forEach((name, copies) -> plan.onEveryJdk(name, trial -> {
            trial.withAgent(Trial.FORCED, Build.program("semantics", "Check"), "HostLoops", name).run().succeeded();
            Report report = trial.report().within("HostLoops");
            Expect.that(report.resident() > report.calls() * 0.9, "most calls to be resident", report);
            Expect.that(report.bytes() <= copies * ARRAY_BYTES, "at most " + copies + " copies", report.bytes() / ARRAY_BYTES);
        }));
    }
}
