import java.util.List;
import java.util.Map;

/** With the option memory, arrays that do not fit go through in pieces, with the plain JVM's results. */
final class MemoryTests implements Suite {
    /** The scales at which each has over 16 MiB of arrays. */
    private static final Map<String, Double> SCALES = Map.of(
            "SortInts", 0.08, "SortDoubles", 0.08, "BlackScholes", 0.04, "Heat", 0.07, "KMeans", 0.14);

    @Override
    public void define(Plan plan) {
        SCALES.forEach((name, scale) -> {
            plan.once(name, trial -> {
                List<Object> run = WorkloadResult.arguments(name, scale, 2);
                WorkloadResult plain = WorkloadResult.parse(trial.plain(run).run().succeeded().out());
                Command.Result capped = trial.withAgent(Trial.FORCED + ",memory=16m", run).run().succeeded();
                Expect.that(WorkloadResult.parse(capped.out()).agreesWith(plain), plain.value(), capped);
                Expect.fullyOffloaded(trial.report());
            });
        });
    }
}
