import java.nio.file.Files;
import java.util.List;

/** The example that `make demo` shows offloads, and draws the same picture. */
final class DemoTests implements Suite {
    @Override
    public void define(Plan plan) {
        plan.once("samePicture", trial -> {
            List<Object> smallFrames = List.of(Build.program("examples", "Mandelbulb"), 96, 64, 2);
            trial.plain(smallFrames, "plain.png").run().succeeded();
            trial.withAgent(Trial.FORCED, smallFrames, "forced.png").run().succeeded();
            Expect.equal(-1L, Files.mismatch(trial.folder().resolve("plain.png"), trial.folder().resolve("forced.png")), trial.folder());
            Expect.fullyOffloaded(trial.report().within("Mandelbulb"));
        });
    }
}
