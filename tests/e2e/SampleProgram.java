import java.util.List;

/** What the tests know about tests/programs/Sample.java. */
final class SampleProgram {
    static final List<String> ARGUMENTS = Build.program("programs", "Sample");
    static final long SIZE = 2000, CALLS = 3;

    private SampleProgram() {}

    /** The program's one site of this kind. */
    static Report.Site site(Report report, String kind) {
        List<Report.Site> sites = report.within("Sample").sites().stream().filter(site -> site.kind().equals(kind)).toList();
        Expect.equal(1, sites.size(), report);
        return sites.get(0);
    }

    static void expectOffloaded(Report report, boolean sort, boolean loop) {
        Expect.equal(sort ? CALLS : 0, site(report, "sort").offloaded(), report);
        Expect.equal(loop ? CALLS : 0, site(report, "stream").offloaded(), report);
    }

    /** The text is verbose's, and covers both sites. */
    static void expectLog(String text) {
        Expect.that(text.lines().allMatch(line -> line.startsWith("jwarp: ")), "only lines from jwarp", text);
        Expect.contains(text, "Sample.sort", "Sample.scramble");
    }
}
