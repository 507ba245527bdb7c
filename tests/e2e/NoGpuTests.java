import java.util.List;
import java.util.regex.Pattern;

/** With no device to use, a program runs as before, and jwarp says why if it is asked. */
final class NoGpuTests implements Suite {
    private static final List<Object> PROGRAM = List.of("-Dstatus=3", SampleProgram.ARGUMENTS);
    private static final Pattern CAUSE = Pattern.compile("driver|CUDA|NVRTC|no .*GPU");

    @Override
    public void define(Plan plan) {
        for (String options : List.of("", "force")) {
            plan.onEveryJdk("outcomeIsUnchanged" + (options.isEmpty() ? "" : ".forced"), trial -> expectUnchanged(trial, options));
        }
        plan.onEveryJdk("reportHasTheCause", trial -> {
            expectUnchanged(trial, "report=" + Trial.REPORT);
            expectAllOnTheJvm(trial.report(), CAUSE);
        });
        plan.once("verboseHasTheCause", trial -> {
            Command.Result result = Trial.withoutGpu(trial.withAgent("verbose", PROGRAM)).run();
            Expect.equal(trial.plain(PROGRAM).run().out(), result.out(), result);
            Expect.that(CAUSE.matcher(result.err()).find(), "the cause on stderr", result);
        });
        plan.once("deviceOff", trial -> {
            Expect.sameOutcome(trial.plain(PROGRAM).run(), trial.withAgent("device=off,force,report=" + Trial.REPORT, PROGRAM).run());
            expectAllOnTheJvm(trial.report(), Pattern.compile("\\boff\\b"));
        });
    }

    private static void expectUnchanged(Trial trial, String options) throws Exception {
        Command.Result withAgent = Trial.withoutGpu(trial.withAgent(options, PROGRAM)).run();
        Expect.sameOutcome(trial.plain(PROGRAM).run(), withAgent);
    }

    private static void expectAllOnTheJvm(Report report, Pattern cause) {
        Expect.equal(Report.NO_DEVICE, report.device(), report);
        SampleProgram.expectOffloaded(report, false, false);
        Expect.that(report.sites().stream().allMatch(site -> cause.matcher(site.reason()).find()), "the cause in each reason", report);
    }
}
