import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** PageRank on a graph of mutable objects that point at each other, iterated until the ranks settle. */
final class PageRank implements Workload {
    static final class Page {
        private final String url;
        private final List<Page> backlinks = new ArrayList<>();
        private int outgoingLinks;
        private double rank, nextRank;

        Page(String url) { this.url = url; }

        double getRank() { return rank; }

        boolean isDeadEnd() { return outgoingLinks == 0; }

        void linkTo(Page target) {
            if (target == this) throw new IllegalArgumentException(url + " links to itself");
            target.backlinks.add(this);
            outgoingLinks++;
        }

        void computeNextRank(double baseRank) {
            nextRank = baseRank + DAMPING * backlinks.stream().mapToDouble(page -> page.rank / page.outgoingLinks).sum();
        }

        double pendingChange() { return Math.abs(nextRank - rank); }

        void adoptNextRank() { rank = nextRank; }
    }

    private static final double DAMPING = 0.85, TOLERANCE = 1e-9;
    private static final int MAX_ITERATIONS = 200, PAGES_PER_SITE = 50, MAX_LINKS = 24;

    private final List<Page> pages = new ArrayList<>();

    PageRank(double scale) {
        int count = Workload.side(400_000, scale, 1);
        for (int i = 0; i < count; i++) pages.add(new Page("site" + i / PAGES_PER_SITE + "/page" + i % PAGES_PER_SITE));
        Random random = new Random(29);
        for (int from = 0; from < count; from++) {
            int home = from - from % PAGES_PER_SITE;
            for (int remaining = random.nextInt(MAX_LINKS + 1); remaining > 0; remaining--) {
                // Most links stay within their site, and the others favour the older sites.
                int to = random.nextInt(5) > 0
                        ? home + random.nextInt(PAGES_PER_SITE)
                        : (int) (count * Math.pow(random.nextDouble(), 2));
                if (to != from && to < count) pages.get(from).linkTo(pages.get(to));
            }
        }
    }

    public void reset() {
        for (Page page : pages) page.rank = 1.0 / pages.size();
    }

    public void run() {
        for (int iteration = 0; iteration < MAX_ITERATIONS; iteration++) {
            double strandedRank = pages.parallelStream().filter(Page::isDeadEnd).mapToDouble(Page::getRank).sum();
            double baseRank = (1 - DAMPING + DAMPING * strandedRank) / pages.size();
            pages.parallelStream().forEach(page -> page.computeNextRank(baseRank));
            double change = pages.parallelStream().mapToDouble(Page::pendingChange).sum();
            pages.parallelStream().forEach(Page::adoptNextRank);
            if (change < TOLERANCE) return;
        }
        System.err.println("Warning: the ranks did not settle in " + MAX_ITERATIONS + " iterations");
    }

    public String result() {
        return Workload.close(pages.stream().mapToDouble(Page::getRank).toArray());
    }
}
