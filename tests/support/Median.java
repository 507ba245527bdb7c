import java.util.Arrays;

/** The middle of some measurements. */
final class Median {
    private Median() {}

    static double of(double[] values) {
        return Arrays.stream(values).sorted().toArray()[values.length / 2];
    }
}
