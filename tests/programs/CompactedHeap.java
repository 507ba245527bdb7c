import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;

/** For a heap of 256 MiB. Allocates an array that fits only if the collector moves another, which a stream is working on. */
final class CompactedHeap {
    private static final int ROUNDS = 20, MIB = 1 << 20;

    private static volatile boolean isOver;
    private static volatile byte[] filler;

    private CompactedHeap() {}

    public static void main(String[] args) throws InterruptedException {
        int refused = 0;
        for (int round = 0; round < ROUNDS; round++) if (!allocatesBesideAStream(round)) refused++;
        System.out.println("refused " + refused);
    }

    private static boolean allocatesBesideAStream(int delayMillis) throws InterruptedException {
        filler = null;
        System.gc();
        filler = new byte[100 * MIB];
        long[] inTheMiddle = new long[40 * MIB / Long.BYTES];
        filler = null;
        isOver = false;
        CountDownLatch started = new CountDownLatch(1);
        Thread worker = new Thread(() -> {
            for (; !isOver; started.countDown()) IntStream.range(0, inTheMiddle.length).parallel().forEach(i -> inTheMiddle[i]++);
        });
        worker.start();
        started.await();
        Thread.sleep(delayMillis);
        try {
            filler = new byte[170 * MIB];
            return true;
        } catch (OutOfMemoryError e) {
            return false;
        } finally {
            isOver = true;
            worker.join();
        }
    }
}
