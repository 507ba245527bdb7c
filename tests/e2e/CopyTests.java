import java.util.List;

/** Large copies. Most other tests have small ones, and few copiers. */
final class CopyTests implements Suite {
    private static final long DENSE_BYTES = 1_200_001L * Long.BYTES;

    @Override
    public void define(Plan plan) {
        for (String collector : List.of("Serial", "Parallel", "G1", "Z", "Shenandoah")) {
            plan.onNewestJdk(17, "collected." + collector, trial -> expectPlainOutcome(trial, "types",
                    trial.plain(smallHeap(trial, collector), Build.agentFlag(Trial.FORCED))));
        }
        // Older ones leave large arrays where they are.
        for (String collector : List.of("G1", "Shenandoah")) {
            plan.onNewestJdk(21, "compacted." + collector, trial -> {
                Command jvm = trial.plain(smallHeap(trial, collector), Build.agentFlag(Trial.FORCED));
                Expect.contains(jvm.add(Build.program("programs", "CompactedHeap")).run().succeeded().out(), "refused 0");
                Expect.fullyOffloaded(trial.report());
            });
        }
        plan.onOldestAndNewestJdk("checked", trial -> expectPlainOutcome(trial, "types", trial.withAgent(Trial.FORCED)));
        for (int cores : new int[] {1, 7, 16}) {
            plan.onOldestAndNewestJdk("copiers." + cores, trial -> expectPlainOutcome(trial, "types",
                    trial.plain("-XX:ActiveProcessorCount=" + cores, Build.agentFlag(Trial.FORCED))));
        }
        // With marks, whole words of them would come back.
        plan.once("denseWritesNeedNoMarks", trial -> {
            expectPlainOutcome(trial, "dense", trial.withAgent(Trial.FORCED));
            Expect.equal(DENSE_BYTES, trial.report().sites().get(0).bytesDown(), trial.report());
        });
        plan.onOldestAndNewestJdk("droppedObjectsStayBehind", trial -> {
            trial.withAgent(Trial.FORCED, Build.program("programs", "FewSurvivors")).run().succeeded();
            Expect.fullyOffloaded(trial.report());
            Expect.that(trial.report().bytes() < 1_000_000, "under a byte for each object", trial.report());
        });
    }

    private static List<String> smallHeap(Trial trial, String collector) throws Exception {
        List<String> flags = List.of("-XX:+Use" + collector + "GC", "-Xms256m", "-Xmx256m");
        trial.needFlags(flags);
        return flags;
    }

    private static void expectPlainOutcome(Trial trial, String work, Command jvm) throws Exception {
        List<Object> program = List.of(Build.program("programs", "LargeCopies"), work);
        Command.Result plain = trial.plain(program).run().succeeded();
        Expect.contains(plain.out(), "lost 0");
        Expect.sameOutcome(plain, jvm.add(program).run());
        Expect.fullyOffloaded(trial.report());
    }
}
