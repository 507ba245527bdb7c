import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** What jwarp says about its decisions: the report, the log and the dump. */
final class ReportTests implements Suite {
    private static final String DEVICE = "device=" + Settings.DEVICE;

    @Override
    public void define(Plan plan) {
        plan.onEveryJdk("fields", ReportTests::fields);
        plan.onEveryJdk("refusalNamesMethodLineAndConstruct", ReportTests::refusal);
        plan.once("smallWorkStaysOnTheJvm", trial -> expectOffloaded(trial, DEVICE, false, false));
        plan.once("sortAlways", trial -> expectOffloaded(trial, DEVICE + ",sort=always", true, false));
        plan.once("sortNever", trial -> expectOffloaded(trial, DEVICE + ",force,sort=never", false, true));
        plan.once("escapesAndProcessIdInPaths", ReportTests::paths);
        plan.once("verboseGoesToStandardError", trial -> {
            Command.Result verbose = trial.withAgent(Trial.FORCED + ",verbose", SampleProgram.ARGUMENTS).run().succeeded();
            Expect.equal(trial.plain(SampleProgram.ARGUMENTS).run().out(), verbose.out(), verbose);
            SampleProgram.expectLog(verbose.err());
        });
    }

    private static void expectOffloaded(Trial trial, String options, boolean sort, boolean loop) throws Exception {
        trial.withAgent(options + ",report=" + Trial.REPORT, SampleProgram.ARGUMENTS).run().succeeded();
        SampleProgram.expectOffloaded(trial.report(), sort, loop);
    }

    private static void fields(Trial trial) throws Exception {
        String printed = trial.withAgent(Trial.FORCED, SampleProgram.ARGUMENTS).run().succeeded().out();
        Report report = trial.report();
        Expect.that(!report.device().isEmpty() && !report.device().equals(Report.NO_DEVICE), "a device's name", report);
        Report.Site sort = SampleProgram.site(report, "sort"), loop = SampleProgram.site(report, "stream");
        Expect.equal(List.of("sort", "scramble"), List.of(sort.method(), loop.method()), report);
        Expect.contains(printed, "sort " + sort.line() + " loop " + loop.line() + " ");
        long arrayBytes = SampleProgram.CALLS * SampleProgram.SIZE * Integer.BYTES;
        for (Report.Site site : List.of(sort, loop)) {
            Expect.equal(List.of(SampleProgram.CALLS, SampleProgram.CALLS, 0L), List.of(site.calls(), site.offloaded(), site.faulted()), report);
            Expect.that(!site.reason().isEmpty(), "a reason", report);
            // The loop reads one array and writes another: neither travels both ways.
            for (long bytes : List.of(site.bytesUp(), site.bytesDown())) {
                Expect.that(bytes >= arrayBytes && bytes < 2 * arrayBytes, "about " + arrayBytes + " bytes each way, not " + bytes, site);
            }
        }
    }

    private static void refusal(Trial trial) throws Exception {
        List<String> locking = Build.program("programs", "Locking");
        Command.Result plain = trial.plain(locking).run().succeeded();
        Expect.sameOutcome(plain, trial.withAgent(Trial.FORCED, locking).run());
        Report report = trial.report().within("Locking");
        Expect.equal(List.of(1L, 0L), List.of(report.calls(), report.offloaded()), report);
        String reason = report.sites().get(0).reason();
        Expect.contains(reason, "addUp", plain.out().split(" ")[0]);
        Expect.that(reason.matches(".*(synchroni[sz]ed|\\block|monitor).*"), "the construct to be named", reason);
    }

    private static void paths(Trial trial) throws Exception {
        Path folder = Files.createDirectory(trial.folder().resolve("a, b=größe"));
        String escaped = "a\\, b=größe/";
        Command.Result result = trial.withAgent(DEVICE + ",force,report=" + escaped + "%p-100%%.json,log=" + escaped + "log,dump=" + escaped + "dump",
                SampleProgram.ARGUMENTS).run().succeeded();
        Expect.equal("", result.err(), result);
        Expect.fullyOffloaded(Report.read(folder.resolve(result.pid() + "-100%.json")));
        SampleProgram.expectLog(Files.readString(folder.resolve("log")));
        Expect.that(!Folders.find(folder.resolve("dump"), ".cu").isEmpty(), "a kernel's source in " + folder, result);
    }
}
