import java.util.List;
import java.util.Map;

/** Holds each workload of the benchmark, at a small scale and under force, against the plain JVM. */
final class WorkloadTests implements Suite {
    private static final double SCALE = 0.001;
    /** The second run meets a site that is already compiled. */
    private static final int REPEATS = 2;
    /** It is native code before JDK 21. */
    private static final List<String> NEED_STRICT_MATH = List.of("RetirementPlan");
    /** Each has one light stream that stays on the JVM, for this reason. */
    private static final Map<String, String> STAYING = Map.of("HoughLines", "or it follows limit");

    @Override
    public void define(Plan plan) throws Exception {
        for (String name : WorkloadResult.names()) {
            plan.onOldestOrNewestJdk(name, trial -> {
                List<Object> run = WorkloadResult.arguments(name, SCALE, REPEATS);
                WorkloadResult plain = WorkloadResult.parse(trial.plain(run).run().succeeded().out());
                Command.Result forced = trial.withAgent(Trial.FORCED, run).run().succeeded();
                Expect.that(WorkloadResult.parse(forced.out()).agreesWith(plain), plain.value(), forced);
                Expect.equal("", forced.err(), forced);
                if (trial.jdk().feature() < 21 && NEED_STRICT_MATH.contains(name)) return;
                Report report = trial.report().within(name);
                Expect.fullyOffloaded(new Report(report.device(), report.gpus(), report.sites().stream()
                        .filter(site -> !STAYING.containsKey(name) || !site.reason().contains(STAYING.get(name))).toList()));
            });
        }
    }
}
