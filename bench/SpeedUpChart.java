import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.stream.DoubleStream;

/** The speed-ups over the JVM as an SVG bar chart, on a logarithmic scale. Bars start at 1, the JVM's own speed. */
final class SpeedUpChart {
    private static final int WIDTH = 720, LEFT = 130, RIGHT = WIDTH - 50, TOP = 34, BOTTOM_MARGIN = 26, BAR = 11, GAP = 7;
    /** An image cannot know the page behind it, so these mid-tones are chosen to show on both white and black. */
    private static final String INK = "#767d86", JWARP = "#2f81f7", HAND = "#d9822b";

    private final StringBuilder shapes = new StringBuilder();
    private final int lowestPower, highestPower;

    private SpeedUpChart(List<Comparison> rows) {
        DoubleSummaryStatistics powers = rows.stream().flatMapToDouble(SpeedUpChart::speedUps).map(Math::log10).summaryStatistics();
        // A bar just under 1 fits in the margin, and is not worth a whole decade.
        lowestPower = (int) Math.min(0, Math.floor(powers.getMin() + 0.02));
        highestPower = (int) Math.max(1, Math.ceil(powers.getMax()));
    }

    static void write(List<Comparison> all, Path file) throws IOException {
        List<Comparison> rows = all.stream().filter(row -> speedUps(row).findAny().isPresent())
                .sorted(Comparator.comparingDouble(row -> -speedUps(row).findFirst().orElseThrow())).toList();
        if (rows.isEmpty()) System.out.println("No chart: it needs the plain JVM's times.");
        else Files.writeString(file, new SpeedUpChart(rows).draw(rows));
    }

    private static DoubleStream speedUps(Comparison row) {
        return DoubleStream.of(row.jwarpOverJvm(), row.handOverJvm()).filter(speedUp -> speedUp > 0 && Double.isFinite(speedUp));
    }

    private String draw(List<Comparison> rows) {
        int bottom = TOP + GAP + rows.stream().mapToInt(SpeedUpChart::height).sum();
        drawLegend(rows);
        drawAxis(bottom);
        int y = TOP + GAP;
        for (Comparison row : rows) {
            drawRow(row, y);
            y += height(row);
        }
        return format("""
                <svg xmlns="http://www.w3.org/2000/svg" width="%1$d" height="%2$d" viewBox="0 0 %1$d %2$d" role="img"
                     font-family="system-ui, sans-serif" font-size="12" fill="%3$s">
                <title>Speed-up over the JVM</title>
                %4$s</svg>
                """, WIDTH, bottom + BOTTOM_MARGIN, INK, shapes);
    }

    private static int height(Comparison row) {
        return (int) speedUps(row).count() * BAR + GAP;
    }

    private void drawLegend(List<Comparison> rows) {
        add("<text x=\"%d\" y=\"18\" font-weight=\"600\">Speed-up over the JVM (log scale)</text>", LEFT);
        if (rows.stream().anyMatch(row -> row.jwarp() != null)) drawKey(RIGHT - 250, JWARP, "jwarp");
        if (rows.stream().anyMatch(row -> row.hand() != null)) drawKey(RIGHT - 180, HAND, "CUDA by hand, the faster way");
    }

    private void drawKey(int x, String colour, String label) {
        add("<rect x=\"%d\" y=\"9\" width=\"10\" height=\"10\" fill=\"%s\"/><text x=\"%d\" y=\"18\">%s</text>", x, colour, x + 15, label);
    }

    private void drawAxis(int bottom) {
        for (int power = lowestPower; power <= highestPower; power++) {
            double tick = Math.pow(10, power);
            add("<path d=\"M%.1f %dV%d\" stroke=\"%s\" opacity=\"%s\"/>", x(tick), TOP, bottom, INK, power == 0 ? "1" : ".3");
            add("<text x=\"%.1f\" y=\"%d\" text-anchor=\"middle\">%." + Math.max(0, -power) + "f&#215;</text>", x(tick), bottom + 16, tick);
        }
    }

    private void drawRow(Comparison row, int y) {
        add("<text x=\"%d\" y=\"%d\" text-anchor=\"end\">%s</text>", LEFT - 10, y + (height(row) - GAP) / 2 + 4, row.name());
        if (row.jwarp() != null) drawBar(row.jwarpOverJvm(), JWARP, y);
        if (row.hand() != null) drawBar(row.handOverJvm(), HAND, row.jwarp() == null ? y : y + BAR);
    }

    private void drawBar(double speedUp, String colour, int y) {
        double left = x(Math.min(1, speedUp)), right = x(Math.max(1, speedUp));
        add("<rect x=\"%.1f\" y=\"%d\" width=\"%.1f\" height=\"%d\" fill=\"%s\"/>", left, y, right - left, BAR - 1, colour);
        add("<text x=\"%.1f\" y=\"%d\" font-size=\"10\">%s&#215;</text>", right + 4, y + BAR - 2, format(speedUp < 10 ? "%.1f" : "%.0f", speedUp));
    }

    private double x(double speedUp) {
        return LEFT + (RIGHT - LEFT) * (Math.log10(speedUp) - lowestPower) / (highestPower - lowestPower);
    }

    private void add(String format, Object... values) {
        shapes.append(format(format, values)).append('\n');
    }

    private static String format(String format, Object... values) {
        return String.format(Locale.ROOT, format, values);
    }
}
