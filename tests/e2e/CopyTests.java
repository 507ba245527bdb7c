import java.util.List;

/** Large copies. Most other tests run with -Xcheck:jni, under which no array is pinned, and with few copiers. */
final class CopyTests implements Suite {
    private static final long DENSE_BYTES = 1_200_001L * Long.BYTES;

    @Override
    public void define(Plan plan) {
        for (String collector : List.of("Serial", "Parallel", "G1", "Z", "Shenandoah")) {
            plan.onNewestJdk(25, "pinned." + collector, trial -> {
                List<String> flags = List.of("-XX:+Use" + collector + "GC", "-Xmx256m");
                if (trial.plain(flags, "-version").run().status() != 0) throw new Trial.Skipped("this JDK lacks " + flags);
                expectPlainOutcome(trial, "types", trial.plain(flags, Build.agentFlag(Trial.FORCED)));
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
    }

    private static void expectPlainOutcome(Trial trial, String work, Command jvm) throws Exception {
        List<Object> program = List.of(Build.program("programs", "LargeCopies"), work);
        Command.Result plain = trial.plain(program).run().succeeded();
        Expect.contains(plain.out(), "lost 0");
        Expect.sameOutcome(plain, jvm.add(program).run());
        Expect.fullyOffloaded(trial.report());
    }
}
