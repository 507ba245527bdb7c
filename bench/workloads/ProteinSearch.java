import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;

/** Scores a query against a protein database with Smith-Waterman and affine gaps, and ranks the hits. */
final class ProteinSearch implements Workload {
    record Protein(int id, String residues) {}

    record Hit(int id, int score, int end) {}

    private static final String AMINO_ACIDS = "ACDEFGHIKLMNPQRSTVWY";
    private static final List<String> SIMILAR = List.of("ILMV", "FWY", "HKR", "DENQ", "AGST");
    private static final int GAP_OPEN = 11, GAP_EXTEND = 1;

    private final int[][] substitution = new int[26][26];
    private final List<Protein> database = new ArrayList<>();
    private final String query;
    private List<Hit> hits;

    ProteinSearch(double scale) {
        for (int[] row : substitution) Arrays.fill(row, -2);
        for (String group : SIMILAR) {
            for (char a : group.toCharArray()) {
                for (char b : group.toCharArray()) substitution[a - 'A'][b - 'A'] = 1;
            }
        }
        for (int i = 0; i < 26; i++) substitution[i][i] = 5;

        Random random = new Random(31);
        query = randomResidues(random, 240);
        int count = Workload.side(65_000, scale, 1);
        for (int id = 0; id < count; id++) {
            String residues = randomResidues(random, 80 + random.nextInt(440));
            if (id % 25 == 0) {
                int from = random.nextInt(140);
                residues += query.substring(from, from + 40) + randomResidues(random, 3) + query.substring(from + 40, from + 90);
            }
            database.add(new Protein(id, residues));
        }
    }

    private static String randomResidues(Random random, int length) {
        StringBuilder residues = new StringBuilder(length);
        for (int i = 0; i < length; i++) residues.append(AMINO_ACIDS.charAt(random.nextInt(AMINO_ACIDS.length())));
        return residues.toString();
    }

    private Hit align(Protein protein) {
        String subject = protein.residues();
        int[] score = new int[query.length() + 1];
        int[] gapAbove = new int[query.length() + 1];
        int best = 0, bestEnd = 0;
        for (int i = 0; i < subject.length(); i++) {
            int[] similarity = substitution[subject.charAt(i) - 'A'];
            int diagonal = 0, gapLeft = 0;
            for (int j = 1; j <= query.length(); j++) {
                gapAbove[j] = Math.max(gapAbove[j] - GAP_EXTEND, score[j] - GAP_OPEN);
                gapLeft = Math.max(gapLeft - GAP_EXTEND, score[j - 1] - GAP_OPEN);
                int match = diagonal + similarity[query.charAt(j - 1) - 'A'];
                diagonal = score[j];
                score[j] = Math.max(Math.max(0, match), Math.max(gapAbove[j], gapLeft));
                if (score[j] > best) {
                    best = score[j];
                    bestEnd = i;
                }
            }
        }
        return new Hit(protein.id(), best, bestEnd);
    }

    public void run() {
        hits = database.parallelStream()
                .map(this::align)
                .sorted(Comparator.comparingInt(Hit::score).reversed())
                .toList();
    }

    public String result() {
        return Workload.exact(hits.stream().map(hit -> new int[] {hit.id(), hit.score(), hit.end()}).toArray());
    }
}
