import java.util.stream.IntStream;

/** A parallel loop that no device can run, for it calls a method that takes a lock. Prints the lock's line. */
public final class Locking {
    static final Object LOCK = new Object();
    static long total;

    public static void main(String[] args) {
        IntStream.range(0, 5000).parallel().forEach(i -> addUp(LOCK, i));
        try {
            addUp(null, 0);
        } catch (NullPointerException e) {
            System.out.println(e.getStackTrace()[0].getLineNumber() + " " + total);
        }
    }

    static void addUp(Object lock, int value) {
        synchronized (lock) {
            total += value;
        }
    }
}
