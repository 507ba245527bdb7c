import java.util.ArrayList;
import java.util.List;

/** Where a suite lists its tests. A test's full name is SUITE/NAME, with @jdkN if it runs on each JDK. */
final class Plan {
    interface Body {
        void run(Trial trial) throws Exception;
    }

    record Test(String name, Jdk jdk, Body body, boolean runsLast) {}

    final List<Test> tests = new ArrayList<>();
    private final String suite;
    private final List<Jdk> jdks;

    Plan(String suite, List<Jdk> jdks) {
        this.suite = suite;
        this.jdks = jdks;
    }

    void onEveryJdk(String name, Body body) {
        fromJdk(0, name, body);
    }

    void fromJdk(int feature, String name, Body body) {
        for (Jdk jdk : jdks) {
            if (jdk.feature() >= feature) add(name + "@jdk" + jdk.feature(), jdk, body, false);
        }
    }

    void upToJdk(int feature, String name, Body body) {
        for (Jdk jdk : jdks) {
            if (jdk.feature() <= feature) add(name + "@jdk" + jdk.feature(), jdk, body, false);
        }
    }

    /** For the many tests that would take too long on every JDK. */
    void onOldestAndNewestJdk(String name, Body body) {
        for (Jdk jdk : jdks) {
            if (jdk == jdks.get(0) || jdk == jdks.get(jdks.size() - 1)) add(name + "@jdk" + jdk.feature(), jdk, body, false);
        }
    }

    /** For the largest suites, whose tests share out those two JDKs unless both are asked for. */
    void onOldestOrNewestJdk(String name, Body body) {
        if (Settings.BOTH_JDKS) {
            onOldestAndNewestJdk(name, body);
            return;
        }
        Jdk jdk = jdks.get(name.hashCode() % 2 == 0 ? 0 : jdks.size() - 1);
        add(name + "@jdk" + jdk.feature(), jdk, body, false);
    }

    /** Only if that is at least the given version. */
    void onNewestJdk(int feature, String name, Body body) {
        Jdk newest = jdks.get(jdks.size() - 1);
        if (newest.feature() >= feature) add(name + "@jdk" + newest.feature(), newest, body, false);
    }

    void onMiddleJdk(String name, Body body) {
        add(name, jdks.get(jdks.size() / 2), body, false);
    }

    /** For a test in which the JDK makes no difference. */
    void once(String name, Body body) {
        add(name, jdks.get(0), body, false);
    }

    /** For a test of what the others left in their folders. It runs after them, whatever the filter. */
    void last(String name, Body body) {
        add(name, jdks.get(0), body, true);
    }

    private void add(String name, Jdk jdk, Body body, boolean runsLast) {
        tests.add(new Test(suite + "/" + name, jdk, body, runsLast));
    }
}
