import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** Streams that must stay on the JVM. The argument names one. */
public final class Refusals {
    static final int N = 2000;
    static volatile int level;
    static int total;

    static final class Link {
        Link next;
    }

    static final class Unused {
        static final int[] TABLE = {1};
    }

    static int depth(int left) {
        return left == 0 ? 0 : 1 + depth(left - 1) % 7;
    }

    static int sum(IntUnaryOperator work) {
        return IntStream.range(0, N).parallel().map(work).sum();
    }

    public static void main(String[] args) {
        int[] sums = new int[N];
        AtomicInteger tickets = new AtomicInteger();
        Random shared = new Random(1);
        switch (args[0]) {
            case "columnSums" -> sum(i -> {
                for (int column = 0; column < sums.length; column++) sums[column] += i;
                return 0;
            });
            case "sharedField" -> sum(i -> total += i);
            case "volatileField" -> sum(i -> i + level);
            case "tickets" -> sum(i -> tickets.getAndIncrement());
            case "sharedRandom" -> sum(i -> shared.nextInt());
            case "text" -> sum(i -> ("#" + i).length());
            case "lockBesideAnUnusedClass" -> sum(i -> {
                int value = i < 0 ? Unused.TABLE[0] : i;
                synchronized (sums) {
                    return value;
                }
            });
            case "clock" -> sum(i -> (int) System.nanoTime());
            case "printsAfterALongWalk" -> sum(i -> {
                int steps = 0;
                while (ThreadLocalRandom.current().nextBoolean()) steps++;
                if (steps >= 6) System.err.flush();
                return steps;
            });
            case "printsForAFlagSetByChance" -> sum(i -> {
                boolean[] flags = new boolean[4];
                for (int at = 0; at < flags.length; at++) {
                    if (Math.random() < 0.01) flags[at] = true;
                }
                if (flags[i & 3]) System.err.flush();
                return i;
            });
            case "printsByChance" -> sum(i -> {
                if (ThreadLocalRandom.current().nextInt(N) == 0) System.err.flush();
                return i;
            });
            case "innerDistinct" -> sum(i -> IntStream.range(0, i).distinct().sum());
            case "reusedBuffer" -> IntStream.range(0, N).parallel().mapToObj(i -> new int[1]).mapMulti((buffer, next) -> {
                for (; buffer[0] < 3; buffer[0]++) next.accept(buffer);
            }).toList();
            case "deepRecursion" -> sum(i -> depth(2500 + i % 2));
            case "largeScratch" -> IntStream.range(0, 8).parallel().map(i -> {
                long[] scratch = new long[3_000_000];
                scratch[i] = i;
                return (int) scratch[7 - i];
            }).sum();
            case "longList" -> {
                Link head = new Link(), last = head;
                for (int i = 0; i < 200_000; i++) last = last.next = new Link();
                sum(i -> {
                    Link link = head;
                    for (int step = 0; step < i; step++) link = link.next;
                    return link == head ? 1 : 0;
                });
            }
            case "manyStages" -> {
                IntStream stream = IntStream.range(0, N).parallel();
                for (int stage = 0; stage < 1000; stage++) stream = stream.map(i -> i + 1);
                stream.sum();
            }
            case "oddSource" -> IntStream.iterate(0, i -> i < N, i -> i + 1).parallel().sum();
            default -> Arrays.stream(sums).parallel().forEachOrdered(value -> total += value);
        }
    }
}
