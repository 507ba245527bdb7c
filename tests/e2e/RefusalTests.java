import java.util.List;
import java.util.Map;

/** A stream that stays on the JVM says why, in words that docs/what-moves.md explains. */
final class RefusalTests implements Suite {
    private static final Map<String, String> REASONS = Map.ofEntries(
            Map.entry("columnSums", "lets several elements write the same place"),
            Map.entry("sharedField", "writes the field total, which all elements share"),
            Map.entry("volatileField", "uses the volatile field level"),
            Map.entry("tickets", "needs the current value of a shared atomic"),
            Map.entry("sharedRandom", "draws from a Random that the elements share"),
            Map.entry("text", "builds a string"),
            Map.entry("lockBesideAnUnusedClass", "takes a lock"),
            Map.entry("clock", "calls the native method java.lang.System.nanoTime"),
            Map.entry("printsByChance", "depending on a random number"),
            Map.entry("printsAfterALongWalk", "depending on a random number"),
            Map.entry("printsForAFlagSetByChance", "depending on a random number"),
            Map.entry("innerDistinct", "uses distinct on a stream inside the lambda"),
            Map.entry("reusedBuffer", "changes data after it has passed a value on"),
            Map.entry("deepRecursion", "recurses too deeply in depth"),
            Map.entry("largeScratch", "needs too much memory for its arrays"),
            Map.entry("longList", "reaches too many objects"),
            Map.entry("oddSource", "its source cannot be split by index"),
            Map.entry("manyStages", "its pipeline has too many stages"),
            Map.entry("inOrder", "its terminal operation runs one element at a time"));

    @Override
    public void define(Plan plan) {
        REASONS.forEach((name, reason) -> plan.once(name, trial -> {
            trial.withAgent(Trial.FORCED, Build.program("programs", "Refusals"), name).run().succeeded();
            Report report = trial.report().within("Refusals");
            Expect.equal(List.of(1L, 0L), List.of(report.calls(), report.offloaded()), report);
            Expect.contains(report.sites().get(0).reason(), reason);
        }));
        plan.once("aListThatGrowsIsNoRace", trial -> {
            Command.Result result = trial.withAgent("verbose,device=" + Settings.DEVICE, Build.program("programs", "GrowingList")).run().succeeded();
            Expect.that(!result.err().contains(REASONS.get("columnSums")), "no race to be reported", result);
        });
        plan.once("eachIsInTheManual", trial -> {
            String manual = Build.resource("what-moves.md");
            List<String> constructs = Build.resource("reasons.h").replaceAll("\\\\\n|\"\\s+\"", "").lines()
                    .flatMap(line -> List.of(line.split("X\\([A-Z_]+,\\s*\"")).stream().skip(1))
                    .map(entry -> entry.substring(0, entry.indexOf('"')).replace("%s", "…"))
                    .toList();
            Expect.that(constructs.size() > REASONS.size(), "the compiler's reasons", constructs);
            for (String construct : constructs) Expect.that(manual.contains(construct), "the manual to explain", construct);
        });
    }
}
