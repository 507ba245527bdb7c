import java.nio.file.Files;
import java.util.List;

/** Command lines written for IBM's JVM. */
final class IbmFlagTests implements Suite {
    private static final String GPU = "-Dcom.ibm.gpu.";

    @Override
    public void define(Plan plan) {
        for (String value : List.of("", "=all", "=sort")) {
            plan.onEveryJdk("enforce" + value, trial -> expectQuietRun(trial, true, false, GPU + "enforce" + value));
            plan.once("enable" + value, trial -> expectQuietRun(trial, false, false, GPU + "enable" + value));
            plan.once("disable" + value, trial -> expectQuietRun(trial, false, false, GPU + "disable" + value, GPU + "enforce"));
        }
        plan.once("otherValuesAreIgnored", trial -> expectQuietRun(trial, false, false, GPU + "enforce=fft"));
        plan.once("disableLeavesLoopsAlone", trial -> expectQuietRun(trial, false, true, GPU + "disable", "-Xjit:enableGPU={enforce}"));
        plan.once("verbose", trial -> SampleProgram.expectLog(trial.withAgent("", GPU + "verbose", SampleProgram.ARGUMENTS).run().succeeded().err()));

        plan.onEveryJdk("jit.bare", trial -> expectQuietRun(trial, false, false, "-Xjit:enableGPU"));
        plan.once("jit.enforce", trial -> expectQuietRun(trial, true, true, "-Xjit:enableGPU={enforce}"));
        plan.once("jit.verbose", trial -> {
            SampleProgram.expectLog(launch(trial, "-Xjit:enableGPU={verbose}").run().succeeded().err());
            SampleProgram.expectOffloaded(trial.report(), false, false);
        });
        plan.once("jit.log", trial -> {
            expectQuietRun(trial, true, true, "-Xjit:enableGPU={verbose|enforce},vlog=the log.txt");
            SampleProgram.expectLog(Files.readString(trial.folder().resolve("the log.txt")));
        });
        plan.once("jit.unknownWord", trial -> Expect.oneLineError(launch(trial, "-Xjit:enableGPU={fast}").run(), "'fast'", "verbose", "enforce"));
        plan.once("jit.onlyAmongTheJvmsOptions", IbmFlagTests::onlyAmongTheJvmsOptions);
    }

    private static Command launch(Trial trial, String... flags) {
        return trial.launcher("--device=" + Settings.DEVICE, "--report=" + Trial.REPORT, "java", List.of(flags), SampleProgram.ARGUMENTS);
    }

    /** The sample is too small for anything to move unless a flag insists. */
    private static void expectQuietRun(Trial trial, boolean sortMoves, boolean loopMoves, String... flags) throws Exception {
        Expect.sameOutcome(trial.plain(SampleProgram.ARGUMENTS).run(), launch(trial, flags).run());
        SampleProgram.expectOffloaded(trial.report(), sortMoves, loopMoves);
    }

    /** echo stands in for java, to show what it would be given. */
    private static void onlyAmongTheJvmsOptions(Trial trial) throws Exception {
        Files.writeString(trial.folder().resolve("options"), "# Main\n-cp 'a b' \"-Dx=\\\" y\"\n");
        Files.writeString(trial.folder().resolve("whole"), "-cp lib\nMain\n");
        String[][] givenAndPassed = {
            {"JIT Main JIT", "Main JIT"},
            {"-cp lib JIT Main", "-cp lib Main"},
            {"--add-opens a/b=c JIT -jar app.jar JIT", "--add-opens a/b=c -jar app.jar JIT"},
            {"-p mods -m app/Main JIT", "-p mods -m app/Main JIT"},
            {"--module=app/Main JIT", "--module=app/Main JIT"},
            {"@options JIT Main", "@options Main"},
            {"@whole JIT", "@whole JIT"},
            {"-Xjit:count=0,enableGPU,verbose Main", "-Xjit:count=0,verbose Main"},
            {"-Xjit:vlog=x Main", "-Xjit:vlog=x Main"},
        };
        for (String[] row : givenAndPassed) {
            String given = row[0].replace("JIT", "-Xjit:enableGPU"), passed = row[1].replace("JIT", "-Xjit:enableGPU");
            Command.Result result = trial.launcher("/bin/echo", List.of(given.split(" "))).run().succeeded();
            Expect.that(result.out().matches("-agent.*jwarp(\\.so)? \\Q" + passed + "\\E\n"), "the agent's flag, then " + passed, result);
        }
    }
}
