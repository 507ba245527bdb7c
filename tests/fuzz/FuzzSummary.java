import java.util.Comparator;
import java.util.Map;
import java.util.TreeMap;

/** The totals of many batches, and why sites stayed on the JVM. */
final class FuzzSummary {
    private record Tally(int sites, String example) {}

    private final Map<String, Tally> reasons = new TreeMap<>();
    private long programs, faulting, differences, sites, calls, offloaded, faulted;

    void add(FuzzBatch.Result result) {
        programs += result.programs();
        faulting += result.faulting();
        differences += result.differences().size();
        for (Report.Site site : result.sites()) {
            sites++;
            calls += site.calls();
            offloaded += site.offloaded();
            faulted += site.faulted();
            if (site.offloaded() + site.faulted() >= site.calls()) continue;
            String example = site.className().replaceFirst("^P(\\d+).*", "seed $1");
            reasons.merge(general(site.reason()), new Tally(1, example), (old, one) -> new Tally(old.sites + 1, old.example));
        }
    }

    long programs() {
        return programs;
    }

    long differences() {
        return differences;
    }

    long offloaded() {
        return offloaded;
    }

    /** Without the place, the numbers and the advice, which would make each reason one of a kind. */
    private static String general(String reason) {
        return reason.replaceAll("\\S+ \\(\\S+:-?\\d+\\) ", "").replaceFirst(";.*", "").replaceAll("\\d+", "N");
    }

    @Override
    public String toString() {
        StringBuilder text = new StringBuilder(reasons.isEmpty() ? "" : "Sites with calls that were not offloaded:\n");
        reasons.entrySet().stream().sorted(Comparator.comparingInt(entry -> -entry.getValue().sites)).forEach(entry ->
                text.append("%6d  %-12s %s\n".formatted(entry.getValue().sites, entry.getValue().example, entry.getKey())));
        return text + "%d programs (%d with an uncaught exception), %d differences; %d sites, %d calls, %d offloaded, %d faulted"
                .formatted(programs, faulting, differences, sites, calls, offloaded, faulted);
    }
}
