import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Loops in which all elements work out the same things, which a first kernel puts in a table. */
public final class RoundTables {
    private static final String FILLS = "jw_fill_rounds";

    record Point(double x, double y) {}

    interface Source {
        double fieldAt(double x);
    }

    record Charge(Point at, double size) implements Source {
        public double fieldAt(double x) {
            return size * size / (1 + (x - at.x) * (x - at.x) + at.y * at.y);
        }
    }

    record Wall(Point at) implements Source {
        public double fieldAt(double x) {
            return x < at.x ? -1 : Math.sqrt(at.y) / 3;
        }
    }

    private static List<Source> sources(int count) {
        List<Source> sources = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            Point at = new Point(i * 7 % 300, i % 11);
            sources.add(i % 5 == 0 ? new Wall(at) : new Charge(at, i % 13));
        }
        return sources;
    }

    private static double[] strongestAgain(List<Source> sources) {
        return Cases.range(Cases.N).mapToDouble(i -> {
            Source strongest = null;
            double most = 0;
            for (Source source : sources) {
                double field = source.fieldAt(i * 0.1);
                if (field > most) {
                    most = field;
                    strongest = source;
                }
            }
            return strongest == null ? -1 : most + strongest.fieldAt(i);
        }).toArray();
    }

    @Tuned(FILLS) @Check.Offloads public static Object listsOfTwoClassesAndSeveralLengths() {
        return new Object[] {strongestAgain(sources(200)), strongestAgain(sources(731)), strongestAgain(sources(3)), strongestAgain(sources(200))};
    }

    @Tuned(FILLS) public static Object aNullThrowsWhereItIs() {
        List<Source> sources = sources(200);
        double[] before = strongestAgain(sources);
        sources.set(150, null);
        return new Object[] {before, Cases.originOf(() -> strongestAgain(sources))};
    }

    /** No element follows the bad links, but their rows are filled all the same. */
    @Tuned(FILLS) @Check.Offloads public static Object linksThatAreNeverFollowed() {
        int[] links = Cases.randomInts(300, 50), limits = Cases.randomInts(Cases.N, 300);
        double[] weights = Cases.matrix(1, 50)[0];
        for (int j = 0; j < links.length; j += 4) links[j] = j % 8 == 0 ? Integer.MIN_VALUE + j : 1_000_000_000;
        return Cases.range(Cases.N).mapToDouble(i -> {
            double sum = 0;
            for (int j = 0; j < links.length; j++) {
                if ((j + 4 * limits[i]) % 4 != 0) sum += Math.sqrt(weights[links[j]]) / 7 * limits[i];
            }
            return sum;
        }).toArray();
    }

    /** Only a part of the array is on the device, and the later steps of a call reach further into it. */
    @Tuned(FILLS) @Check.Offloads public static Object roundsThatDependOnTheElement() {
        double[] values = Cases.matrix(1, 3000)[0], sums = new double[2000];
        IntStream.range(1000, 2000).parallel().forEach(i -> {
            double sum = 0;
            for (int j = 2999; j >= 0; j -= 3) {
                if (j <= i && j > 700) sum += Math.sqrt(values[j]) / 3 * i;
            }
            for (int j = 900; j < i; j++) sum += Math.sqrt(values[j] + j) / 7 * i;
            sums[i] = sum;
        });
        return sums;
    }

    @Tuned(FILLS) @Check.Offloads public static Object aDivisorThatIsOnlySometimesUsed() {
        int[] divisors = Cases.randomInts(200, 4);
        return Cases.range(Cases.N).mapToDouble(i -> {
            double sum = 0;
            for (int j = 0; j < divisors.length; j++) {
                sum += Math.sqrt(divisors[j] + 0.5) / 3 * i;
                if (divisors[j] != 0) sum += 1000 / divisors[j] + j % 7;
            }
            return sum;
        }).toArray();
    }

    /** The first loop makes a bundle pay. In the second, its elements are in different rows. */
    @Tuned(FILLS) @Check.Offloads public static Object aBundleWhoseRoundsStartApart() {
        double[] weights = Cases.matrix(1, 1500)[0], sums = new double[Cases.N];
        Cases.range(Cases.N).forEach(i -> {
            double sum = 0;
            for (double weight : weights) sum += weight * i;
            for (int j = i & 7; j < 200; j += 5) sum += Math.sqrt(weights[j]) * i;
            sums[i] = sum;
        });
        return sums;
    }

    /** The row holds the byte, and not the word that it came from. */
    @Tuned(FILLS) @Check.Offloads public static Object aByteThatIsConvertedAfterTheLoop() {
        int[] pixels = Cases.randomInts(300, 1 << 24);
        return Cases.range(Cases.N).mapToDouble(i -> {
            for (int pixel : pixels) {
                int green = pixel >> 8 & 255, shifted = pixel >> 16;
                if (Math.sqrt(green) / 3 > i % 6) return green * 0.5f + (shifted & 255);
            }
            return -1;
        }).toArray();
    }

    /** The row holds the reference, and not its index. */
    @Tuned(FILLS) @Check.Offloads public static Object anObjectThatIsReadAfterTheLoop() {
        Point[] palette = IntStream.range(0, 256).mapToObj(i -> new Point(i, 3 * i)).toArray(Point[]::new);
        int[] codes = Cases.randomInts(300, 1 << 24);
        double[] weights = Cases.matrix(1, 300)[0];
        return Cases.range(Cases.N).mapToDouble(i -> {
            for (int j = 0; j < codes.length; j++) {
                Point point = palette[codes[j] & 255];
                if (Math.sqrt(weights[j]) / 3 > i % 60 * 0.01) return point.x;
            }
            return -1;
        }).toArray();
    }

    @Tuned(FILLS) @Check.Offloads public static Object sinesAndCosinesInAFold() {
        double[] angles = Cases.matrix(1, 200)[0];
        return Cases.range(Cases.N).mapToLong(i -> {
            long sum = 0;
            for (double angle : angles) sum += Math.round(Math.sin(angle) * i + Math.cos(angle) * 100);
            return sum;
        }).sum();
    }

    @Tuned(FILLS) @Check.Offloads public static Object sourcesThatChangeBetweenSteps() {
        double[] places = Cases.matrix(1, 300)[0], pulls = new double[300];
        for (int step = 0; step < 6; step++) {
            Cases.range(300).forEach(i -> {
                double pull = 0;
                for (int j = 0; j < places.length; j++) pull += Math.sqrt(places[j] * places[j] + 1) / 300 - places[i] / 299;
                pulls[i] = pull;
            });
            Cases.range(300).forEach(i -> places[i] += pulls[i] / 4);
        }
        return places;
    }
}
