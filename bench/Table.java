import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;

/** A table that is printed a row at a time, as plain text or as Markdown. */
final class Table<Row> {
    /** A negative width aligns to the left, as in a format string. */
    private record Column<Row>(String title, int width, Function<Row, String> cell) {}

    private final List<Column<Row>> columns = new ArrayList<>();
    private final boolean isMarkdown;

    Table(boolean isMarkdown) {
        this.isMarkdown = isMarkdown;
    }

    void addColumn(String title, int width, Function<Row, String> cell) {
        columns.add(new Column<>(title, width, cell));
    }

    void printHead() {
        printLine(Column::title);
        if (isMarkdown) printLine(column -> column.width < 0 ? "---" : "---:");
    }

    void print(Row row) {
        printLine(column -> column.cell.apply(row));
    }

    private void printLine(Function<Column<Row>, String> text) {
        if (isMarkdown) {
            System.out.println(columns.stream().map(text).collect(Collectors.joining(" | ", "| ", " |")));
        } else {
            System.out.println(columns.stream().map(column -> ("%" + column.width + "s").formatted(text.apply(column)))
                    .collect(Collectors.joining("  ")).stripTrailing());
        }
    }
}
