import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.DoubleBinaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Usage: Preparing CASE. What a program may do while jwarp gets ready. The test's compiler makes the file `held` when it
 * holds up a kernel, and goes on once there is a file `go`.
 */
final class Preparing {
    private static final int SIZE = 1 << 20, STEPS = 400;
    private static final Path HELD = Path.of("held"), GO = Path.of("go");
    private static final DoubleBinaryOperator MEAN = (a, b) -> (a + b) / 2, DIFFERENCE = (a, b) -> a - b;

    private Preparing() {}

    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "endsAtOnce" -> IntStream.range(0, 40).parallel().forEach(i -> spin());
            case "twoArrangements" -> twoArrangements();
            case "twoSites" -> twoSites();
            default -> throw new IllegalArgumentException(args[0]);
        }
    }

    private static synchronized void spin() {
        for (long end = System.nanoTime() + 1_000_000; System.nanoTime() < end; ) Thread.onSpinWait();
    }

    private static void blend(double[] to, double[] from, DoubleBinaryOperator mix) {
        IntStream.range(0, SIZE).parallel().forEach(i -> to[i] = mix.applyAsDouble(to[i], from[i]));
    }

    /** Ends once both kernels are built, though it runs no stream after the first. */
    private static void twoArrangements() throws Exception {
        double[] one = new double[SIZE], other = new double[SIZE];
        whileHeld(() -> {
            blend(one, other, MEAN);
            blend(other, one, DIFFERENCE);
        });
        Files.createFile(GO);
        while (countKernels() < 2) Thread.sleep(20);
    }

    private static long countKernels() throws IOException {
        try (Stream<Path> files = Files.walk(Path.of("kernels"))) {
            return files.filter(file -> file.toString().endsWith(".cu")).count();
        }
    }

    private static void twoSites() throws Exception {
        double[] one = new double[SIZE], other = new double[SIZE];
        whileHeld(() -> {
            blend(one, other, MEAN);
            IntStream.range(0, SIZE).parallel().forEach(i -> other[i] = one[i] * 2 + 1);
        });
        Files.createFile(GO);
    }

    /** The loop looks at no file, which would end its chains. */
    private static void whileHeld(Runnable step) {
        for (boolean wasHeld = false; !wasHeld; ) {
            wasHeld = Files.exists(HELD);
            for (int count = 0; count < STEPS; count++) step.run();
        }
    }
}
