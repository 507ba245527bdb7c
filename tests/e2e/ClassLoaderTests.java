import java.nio.file.Files;
import java.util.List;

/** Applications that are deployed again, side by side or redefined get their own kernels, and leave nothing behind. */
final class ClassLoaderTests implements Suite {
    /** More than the programs that one site may have at a time. */
    private static final int ROUNDS = 70;
    private static final int STREAMS = 5, CALLS = 10; // of one run of the application

    @Override
    public void define(Plan plan) {
        plan.onMiddleJdk("redeployments", trial -> {
            expectOffloaded(trial, ROUNDS, deployer("redeploy", ROUNDS));
            Expect.that(trial.report().resident() >= ROUNDS, "a resident loop in each deployment", trial.report());
            expectFewModules(trial, ROUNDS);
        });
        // Without a report, sites are freed too.
        plan.onOldestAndNewestJdk("redeploymentsUnderLoad", trial -> {
            Command.Result plain = trial.plain(deployer("redeploy", 12)).run().succeeded();
            Expect.sameOutcome(plain, trial.withAgent("force,log=log.txt,device=" + Settings.DEVICE, deployer("redeployUnderLoad", 12))
                    .variable("MALLOC_PERTURB_", 165).run());
            Expect.contains(Files.readString(trial.folder().resolve("log.txt")), "its class has been unloaded");
        });
        plan.once("twoClassesOfOneName", trial -> expectOffloaded(trial, 4, deployer("sideBySide")));
        plan.onMiddleJdk("redefinitions",
                trial -> expectOffloaded(trial, ROUNDS, List.of(trial.javaAgentFlag("Deployer"), deployer("redefine", ROUNDS))));
        plan.onEveryJdk("aTransformerSorts", trial -> {
            String jwarp = Build.agentFlag(Trial.FORCED), other = trial.javaAgentFlag("SortingAgent");
            for (List<String> agents : List.of(List.of(jwarp, other), List.of(other, jwarp))) {
                Command.Result result = trial.plain(agents, Build.program("programs", "SortingAgent")).run().succeeded();
                Expect.equal("65536\n", result.out(), result);
                Expect.equal(2L, trial.report().offloaded(), trial.report());
            }
        });
    }

    static List<Object> deployer(Object... arguments) {
        return List.of(Build.program("programs", "Deployer"), List.of(arguments));
    }

    private static void expectOffloaded(Trial trial, int runs, List<Object> program) throws Exception {
        Command.Result plain = trial.plain(program).run().succeeded();
        Expect.equal(2L, plain.out().lines().distinct().count(), plain);
        Expect.sameOutcome(plain, trial.withAgent("force,report=" + Trial.REPORT + ",device=" + Settings.DEVICE, program).run());
        Expect.equal((long) runs * CALLS, trial.report().offloaded(), trial.report());
    }

    /** Freeing may lag behind by some deployments, so this looks at the best of the later ones. */
    private static void expectFewModules(Trial trial, int rounds) throws Exception {
        if (!Settings.DEVICE.equals("emulator")) return;
        List<Integer> modules = Files.readAllLines(trial.folder().resolve("modules.txt")).stream().map(Integer::valueOf).toList();
        Expect.that(modules.get(0) >= STREAMS, "a module for each stream", modules);
        Expect.that(modules.subList(rounds / 2, rounds).stream().anyMatch(count -> count <= 3 * modules.get(0)),
                "the modules of unloaded classes to go", modules);
    }
}
