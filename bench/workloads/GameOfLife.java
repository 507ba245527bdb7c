import java.util.Random;
import java.util.stream.IntStream;

/** Conway's Game of Life on a board that wraps around. */
final class GameOfLife implements Workload {
    private final int rows;
    private final int cols;
    private final int generations;
    private boolean[][] board;

    GameOfLife(double scale) {
        rows = Workload.side(1536, scale, 3);
        cols = Workload.side(2048, scale, 3);
        generations = Workload.side(150, scale, 3);
        reset();
    }

    @Override
    public void reset() {
        Random rand = new Random(1970);
        board = new boolean[rows][cols];
        for (int r = 0; r < rows; r++) {
            for (int c = 0; c < cols; c++) {
                board[r][c] = rand.nextInt(100) < 35;
            }
        }
    }

    @Override
    public void run() {
        for (int g = 0; g < generations; g++) {
            nextGeneration();
        }
    }

    private void nextGeneration() {
        boolean[][] next = new boolean[rows][cols];
        IntStream.range(0, rows).parallel().forEach(r -> {
            for (int c = 0; c < cols; c++) {
                int neighbours = countNeighbours(r, c);
                if (board[r][c]) {
                    next[r][c] = neighbours == 2 || neighbours == 3;
                } else {
                    next[r][c] = neighbours == 3;
                }
            }
        });
        board = next;
    }

    private int countNeighbours(int row, int col) {
        int count = 0;
        for (int dr = -1; dr <= 1; dr++) {
            for (int dc = -1; dc <= 1; dc++) {
                if (dr == 0 && dc == 0) continue;
                if (board[(row + dr + rows) % rows][(col + dc + cols) % cols]) count++;
            }
        }
        return count;
    }

    @Override
    public String result() {
        return Workload.exact(board);
    }
}
