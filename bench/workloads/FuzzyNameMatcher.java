import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Links mistyped customer names to a master list by edit distance. */
final class FuzzyNameMatcher implements Workload {
    private static final String[] SYLLABLES = {
        "an", "ber", "ca", "del", "er", "fi", "gar", "han", "is", "jo", "kel", "li",
        "mar", "ni", "ol", "per", "ro", "son", "ta", "ul", "vic", "wen", "ya", "zo"
    };

    record Match(String name, int distance) {}

    private final List<String> masterList = new ArrayList<>();
    private final List<String> incoming;
    private Map<String, Match> matches;

    FuzzyNameMatcher(double scale) {
        Random random = new Random(314);
        int masterSize = Workload.side(8000, scale, 2);
        for (int i = 0; i < masterSize; i++) {
            masterList.add(word(random) + " " + word(random));
        }
        Set<String> typed = new LinkedHashSet<>();
        int incomingSize = Workload.side(2000, scale, 2);
        while (typed.size() < incomingSize) {
            typed.add(mistype(masterList.get(random.nextInt(masterSize)), random));
        }
        incoming = new ArrayList<>(typed);
    }

    private static String word(Random random) {
        StringBuilder sb = new StringBuilder();
        for (int i = 2 + random.nextInt(3); i > 0; i--) {
            sb.append(SYLLABLES[random.nextInt(SYLLABLES.length)]);
        }
        return sb.toString();
    }

    private static String mistype(String name, Random random) {
        StringBuilder sb = new StringBuilder(name);
        for (int i = random.nextInt(4); i > 0; i--) {
            int at = random.nextInt(sb.length());
            char letter = (char) ('a' + random.nextInt(26));
            switch (random.nextInt(3)) {
                case 0 -> sb.deleteCharAt(at);
                case 1 -> sb.insert(at, letter);
                default -> sb.setCharAt(at, letter);
            }
        }
        return sb.toString();
    }

    static int levenshtein(String a, String b) {
        int[] previous = new int[b.length() + 1];
        int[] current = new int[b.length() + 1];
        for (int j = 0; j <= b.length(); j++) {
            previous[j] = j;
        }
        for (int i = 1; i <= a.length(); i++) {
            current[0] = i;
            for (int j = 1; j <= b.length(); j++) {
                int cost = a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1;
                current[j] = Math.min(Math.min(current[j - 1] + 1, previous[j] + 1), previous[j - 1] + cost);
            }
            int[] swap = previous;
            previous = current;
            current = swap;
        }
        return previous[b.length()];
    }

    private Match bestMatch(String name) {
        return masterList.stream()
                .map(candidate -> new Match(candidate, levenshtein(name, candidate)))
                .min(Comparator.comparingInt(Match::distance))
                .orElseThrow();
    }

    @Override
    public void run() {
        matches = incoming.parallelStream().collect(Collectors.toConcurrentMap(Function.identity(), this::bestMatch));
    }

    @Override
    public String result() {
        return Workload.exact(incoming.stream().map(matches::get).map(m -> m.name() + ":" + m.distance()).toArray());
    }
}
