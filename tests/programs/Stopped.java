import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.stream.IntStream;

/** Ends busy threads with Thread.stop, which JDK 17 still has, and prints how many went on. */
public final class Stopped {
    private static final int THREADS = 24, PATIENCE_MILLIS = 5000;

    record Point(double x) {}

    private static final List<Point> POINTS = IntStream.range(0, 300).mapToObj(Point::new).toList();

    private static void work(int kind, int[] values) {
        if (kind == 0) POINTS.parallelStream().map(point -> new Point(point.x() + 1)).toList();
        else if (kind == 1) IntStream.range(0, values.length).parallel().forEach(i -> values[i] += i);
        else Arrays.sort(values.clone());
    }

    public static void main(String[] args) throws Exception {
        int survivors = 0;
        for (int number = 0; number < THREADS && survivors == 0; number++) {
            int kind = number % 3;
            Semaphore rounds = new Semaphore(0);
            Thread worker = new Thread(() -> {
                for (int[] values = new int[5000]; ; rounds.release()) work(kind, values);
            });
            worker.setDaemon(true);
            worker.start();
            rounds.acquire(20 + number);
            Thread.class.getMethod("stop").invoke(worker);
            worker.join(PATIENCE_MILLIS);
            survivors += worker.isAlive() ? 1 : 0;
        }
        System.out.println(survivors + " went on");
    }
}
