import java.util.List;

/** A mistake in the options stops start-up with one line that names it and the valid choices. */
final class BadInputTests implements Suite {
    private static final List<String> HELLO = Build.program("programs", "Hello");

    private interface Start {
        Command with(Trial trial, String option);
    }

    @Override
    public void define(Plan plan) {
        define(plan, "launcher.", (trial, option) -> trial.launcher("--" + option, "java", HELLO));
        define(plan, "agent.", (trial, option) -> trial.plain(Build.agentFlag(option), HELLO));
    }

    private static void define(Plan plan, String way, Start start) {
        plan.once(way + "unknownOption", trial -> expectRefusal(start.with(trial, "turbo"), "'turbo'", "device=", "force", "report="));
        plan.once(way + "unknownDevice", trial -> expectRefusal(start.with(trial, "device=gpu"), "'gpu'", "auto|cuda|cuda:N|emulator|off"));
        plan.once(way + "unknownSortMode", trial -> expectRefusal(start.with(trial, "sort=maybe"), "'maybe'", "auto|always|never"));
        plan.once(way + "valueForASwitch", trial -> expectRefusal(start.with(trial, "force=yes"), "force", "'yes'"));
        plan.once(way + "emptyValue", trial -> expectRefusal(start.with(trial, "report="), "report=FILE"));
        plan.once(way + "unwritableLog", trial -> expectRefusal(start.with(trial, "log=absent/log.txt"), "absent/log.txt"));
        plan.onEveryJdk(way + "absentGpuNumber", trial -> expectRefusal(start.with(trial, "device=cuda:99"), "cuda:99", "auto", "off"));
        plan.once(way + "noGpu", trial -> expectRefusal(Trial.withoutGpu(start.with(trial, "device=cuda")), "cuda", "auto", "emulator", "off"));
        plan.once(way + "emulatorWithNoCompiler", trial -> expectRefusal(
                start.with(trial, "device=emulator").variable("PATH", trial.folder()).variable("CXX", "absent-c++"), "emulator", "auto", "off"));
    }

    private static void expectRefusal(Command command, String... parts) throws Exception {
        Command.Result result = command.run();
        Expect.oneLineError(result, parts);
        Expect.that(!result.out().contains("Hello"), "the program not to start", result);
    }
}
