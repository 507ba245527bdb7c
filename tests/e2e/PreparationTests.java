import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Getting ready under the default policy holds nothing up, and is not cut short. */
final class PreparationTests implements Suite {
    private static final List<String> PROGRAM = Build.program("programs", "Preparing");
    private static final String REPORTED = "device=" + Settings.DEVICE + ",report=" + Trial.REPORT;

    @Override
    public void define(Plan plan) {
        plan.once("aShortProgramIsExplained", trial -> {
            trial.withAgent(REPORTED, PROGRAM, "endsAtOnce").run().succeeded();
            Expect.contains(trial.report().within("Preparing").sites().get(0).reason(), "synchronized");
        });
        plan.once("eachArrangementOfALoopGetsItsKernel", trial -> runWithHeldKernels(trial, "twoArrangements", 0));
        plan.once("aLoopWaitsForAllItsKernels", trial -> {
            Report report = runWithHeldKernels(trial, "twoSites", 1);
            Expect.equal(0L, report.offloaded(), report);
        });
    }

    /** The emulator's compiler lets `free` kernels through, and holds up the next. */
    private static Report runWithHeldKernels(Trial trial, String name, int free) throws Exception {
        Path compiler = Files.writeString(trial.folder().resolve("holding"), """
                #!/bin/sh
                case "$*" in *-shared*) echo >>builds ;; *) exec c++ "$@" ;; esac
                while [ "$(wc -l <builds)" -gt %d ] && [ ! -e go ]; do touch held; sleep 0.1; done
                exec c++ "$@"
                """.formatted(free));
        Expect.that(compiler.toFile().setExecutable(true), "a program", compiler);
        Trial.withoutGpu(trial.withAgent(REPORTED + ",pretend-gpu,dump=" + Trial.KERNELS, "-XX:ActiveProcessorCount=2", PROGRAM, name))
                .variable("CXX", compiler).variable("XDG_CACHE_HOME", trial.folder().resolve("cache")).run().succeeded();
        return trial.report().within("Preparing");
    }
}
