import java.util.List;
import java.util.stream.IntStream;

/** Streams that make a million objects each, of which a thousand at most reach the program. Fails if a result is wrong. */
final class FewSurvivors {
    private static final int SIDE = 1000;

    private record Cell(int row, int column) {}

    private record Tagged(Cell cell, long tag) {}

    private FewSurvivors() {}

    public static void main(String[] args) {
        List<Tagged> expected = IntStream.range(0, SIDE).mapToObj(i -> new Tagged(new Cell(i, i), i * (SIDE + 1))).toList();
        List<Tagged> diagonal = IntStream.range(0, SIDE * SIDE).parallel().mapToObj(at -> new Tagged(new Cell(at / SIDE, at % SIDE), at))
                .filter(tagged -> tagged.cell().row() == tagged.cell().column()).toList();
        List<int[]> pairs = IntStream.range(0, SIDE).parallel().boxed().flatMap(i -> IntStream.range(0, SIDE).mapToObj(j -> new int[] {i, j}))
                .filter(pair -> pair[0] + pair[1] == SIDE).toList();
        long count = IntStream.range(0, SIDE * SIDE).parallel().mapToObj(at -> new Cell(at, at)).filter(cell -> cell.row() > 0).count();
        if (!diagonal.equals(expected) || pairs.size() != SIDE - 1 || count != SIDE * SIDE - 1) throw new AssertionError();
    }
}
