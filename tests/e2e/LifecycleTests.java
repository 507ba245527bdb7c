import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Interrupts, shutdown hooks, exits and child processes behave as without the agent. */
final class LifecycleTests implements Suite {
    private static final List<String> PROGRAM = Build.program("programs", "Lifecycle");
    private static final Map<String, Integer> STATUSES = Map.of("exit", 7, "halt", 7, "sigterm", 143, "return", 0);

    @Override
    public void define(Plan plan) {
        plan.once("interrupts.platform", trial -> interrupts(trial, "platform"));
        plan.onNewestJdk(21, "interrupts.virtual", trial -> interrupts(trial, "virtual"));
        plan.upToJdk(19, "threadStop", trial -> {
            Command.Result result = trial.withAgent(Trial.FORCED, Build.program("programs", "Stopped")).run().succeeded();
            Expect.equal("0 went on", result.out().strip(), result);
        });
        plan.once("children", trial -> {
            // With an empty cache, jwarp has children and files of its own meanwhile.
            Path cache = trial.folder().resolve("cache");
            Command.Result plain = trial.plain(PROGRAM, "children").variable("XDG_CACHE_HOME", cache).run().succeeded();
            Expect.contains(plain.out(), "SigBlk", "\n42]");
            Expect.sameOutcome(plain, trial.withAgent(Trial.FORCED, PROGRAM, "children").variable("XDG_CACHE_HOME", cache).run());
            Expect.fullyOffloaded(trial.report());
        });
        (Settings.ALL_REPORTED ? STATUSES.keySet() : List.of("exit")).forEach(way -> {
            plan.once(way + ".duringAKernel", trial -> {
                Expect.sameOutcome(plain(trial, "kernel", way), trial.withAgent(Trial.FORCED, PROGRAM, "kernel", way).run());
                Expect.that(trial.report().calls() == 2 && trial.report().offloaded() == 1, "the second call to be under way", trial.report());
            });
            plan.once(way + ".duringACompilation", trial -> duringACompilation(trial, way));
            plan.once(way + ".duringALoop", trial -> {
                Command.Result plain = plain(trial, "loop", way);
                Expect.equal(!way.equals("halt"), plain.out().contains("is current: true"), plain);
                Expect.sameOutcome(plain, trial.withAgent(Trial.FORCED, PROGRAM, "loop", way).run());
                Report report = trial.report();
                Expect.that(report.resident() > 100 && report.sites().stream().allMatch(site -> site.offloaded() > 0),
                        "the loop and the hook to use the device", report);
            });
        });
    }

    private static Command.Result plain(Trial trial, String during, String way) throws Exception {
        Command.Result plain = trial.plain(PROGRAM, during, way).run();
        Expect.equal(STATUSES.get(way), plain.status(), plain);
        return plain;
    }

    /** With `interleave` the JVM has turns too. */
    private static void interrupts(Trial trial, String threads) throws Exception {
        Command.Result plain = trial.plain(PROGRAM, "interrupts", threads).run().succeeded();
        Expect.contains(plain.out(), " true\nnever: ", " false\nduring: ");
        for (String options : List.of(Trial.FORCED, Trial.FORCED + ",interleave")) {
            Expect.sameOutcome(plain, trial.withAgent(options, PROGRAM, "interrupts", threads).run());
            Expect.fullyOffloaded(trial.report());
        }
    }

    /** The emulator gets a compiler that lasts as long as the JVM. A GPU's is the real one, with an empty cache. */
    private static void duringACompilation(Trial trial, String way) throws Exception {
        Path compiler = Files.writeString(trial.folder().resolve("endless"), "#!/bin/sh\nwhile kill -0 $PPID; do sleep 0.2; done\n");
        Expect.that(compiler.toFile().setExecutable(true), "a program", compiler);
        Command command = trial.withAgent(Trial.FORCED, PROGRAM, "compilation", way, Trial.KERNELS).variable("CXX", compiler)
                .variable("TMPDIR", trial.folder()).variable("XDG_CACHE_HOME", trial.folder().resolve("cache"));
        Expect.sameOutcome(plain(trial, "compilation", way), command.run());
        Expect.equal(1L, trial.report().calls(), trial.report());
    }
}
