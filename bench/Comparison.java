import java.util.Objects;
import java.util.stream.Stream;

/** One workload on the plain JVM, with jwarp and by hand. What was not run is null, and its numbers are NaN. */
record Comparison(String name, WorkloadResult plain, WorkloadResult jwarp, Report report, BesideHand.Hand hand) {
    WorkloadResult handRun() {
        return hand == null ? null : hand.run();
    }

    double jwarpOverJvm() {
        return later(plain) / later(jwarp);
    }

    double handOverJvm() {
        return later(plain) / later(handRun());
    }

    double jwarpOverHand() {
        return later(handRun()) / later(jwarp);
    }

    double jwarpOverPageable() {
        return hand == null ? Double.NaN : later(hand.pageable()) / later(jwarp);
    }

    double limitOverHand() {
        return hand == null ? Double.NaN : hand.run().laterMillis() / hand.limitMillis();
    }

    static double first(WorkloadResult run) {
        return run == null ? Double.NaN : run.firstMillis();
    }

    static double later(WorkloadResult run) {
        return run == null ? Double.NaN : run.laterMillis();
    }

    boolean isRight() {
        return runs().allMatch(run -> run.agreesWith(reference()));
    }

    String verdict() {
        if (runs().findAny().isEmpty()) return "-";
        String expected = reference().value();
        if (runs().count() == 1) return "unchecked " + expected;
        if (isRight()) return runs().allMatch(run -> run.value().equals(expected)) ? "equal" : "close";
        boolean isJwarpWrong = jwarp != null && !jwarp.agreesWith(reference());
        return "WRONG: %s for %s".formatted(isJwarpWrong ? jwarp.value() : "by hand " + handRun().value(), expected);
    }

    /** The JVM's result if there is one; otherwise jwarp is held against the hand-written version. */
    private WorkloadResult reference() {
        return runs().findFirst().orElseThrow();
    }

    private Stream<WorkloadResult> runs() {
        return Stream.of(plain, handRun(), jwarp).filter(Objects::nonNull);
    }
}
