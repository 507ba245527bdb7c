import java.nio.file.Files;

/** Runs the programs built from tests/unit. Each counts as one test. */
final class UnitTests implements Suite {
    @Override
    public void define(Plan plan) throws Exception {
        for (String name : Files.readAllLines(Settings.UNIT_TESTS.resolve("tests.txt"))) {
            plan.once(name, trial -> Expect.successOrSkip(trial.command(Settings.UNIT_TESTS.resolve(name)).run()));
        }
    }
}
