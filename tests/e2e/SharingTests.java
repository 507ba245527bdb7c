import java.nio.file.Files;
import java.util.List;

/** Class-data sharing and the AOT cache, which make the JVM start quickly, still work beside the agent. */
final class SharingTests implements Suite {
    private static final String LOG = "classes.txt";

    @Override
    public void define(Plan plan) {
        for (String device : List.of("auto", Settings.DEVICE)) {
            plan.onEveryJdk("defaultArchive." + device, trial -> {
                Command.Result plain = trial.plain("-Xshare:on", "-version").run();
                if (plain.status() != 0) throw new Trial.Skipped("this JDK has no default archive");
                expectShared(trial, device, "java.lang.String", "-Xshare:on");
            });
            plan.onEveryJdk("appArchive." + device, trial -> {
                trial.plain("-Xshare:off", "-XX:DumpLoadedClassList=app.list", SampleProgram.ARGUMENTS).run().succeeded();
                trial.plain("-Xshare:dump", "-XX:SharedClassListFile=app.list", "-XX:SharedArchiveFile=app.jsa",
                        "-cp", Build.jar("programs")).run().succeeded();
                expectShared(trial, device, "Sample", "-Xshare:on", "-XX:SharedArchiveFile=app.jsa");
            });
            plan.fromJdk(25, "aotCache." + device, trial -> {
                trial.plain("-XX:AOTCacheOutput=app.aot", SampleProgram.ARGUMENTS).run().succeeded();
                expectShared(trial, device, "Sample", "-XX:AOTMode=on", "-XX:AOTCache=app.aot");
            });
        }
    }

    /** Not the strict JVM, for -Xverify:all can turn sharing off. */
    private static void expectShared(Trial trial, String device, String sharedClass, String... flags) throws Exception {
        boolean isAuto = device.equals("auto");
        Command.Result shared = trial.plain(Build.agentFlag(isAuto ? "" : Trial.FORCED), List.of(flags),
                "-Xlog:class+load:file=" + LOG, SampleProgram.ARGUMENTS).run();
        Expect.sameOutcome(trial.plain(SampleProgram.ARGUMENTS).run(), shared);
        Expect.that(Files.readString(trial.folder().resolve(LOG)).contains(" " + sharedClass + " source: shared objects file"),
                sharedClass + " to come from the archive, in " + LOG, shared);
        if (!isAuto) SampleProgram.expectOffloaded(trial.report(), true, true);
    }
}
