import java.awt.Color;
import java.awt.Image;
import java.awt.image.BufferedImage;
import java.awt.image.PixelGrabber;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;

/** Prints a picture as text: in coloured half-blocks on a terminal, and in plain characters elsewhere. */
final class TerminalPicture {
    private static final int COLUMNS = 80;
    private static final String DARK_TO_BRIGHT = "  .:-=+*#%@@";

    private TerminalPicture() {}

    static void print(BufferedImage image) throws Exception {
        // A character is about twice as high as it is wide, so it stands for two pixels.
        int lines = COLUMNS * image.getHeight() / image.getWidth() / 2;
        int[] pixels = new int[COLUMNS * 2 * lines];
        Image small = image.getScaledInstance(COLUMNS, 2 * lines, Image.SCALE_AREA_AVERAGING);
        new PixelGrabber(small, 0, 0, COLUMNS, 2 * lines, pixels, 0, COLUMNS).grabPixels();

        boolean inColour = System.getenv("NO_COLOR") == null && outputIsTerminal();
        PrintStream out = new PrintStream(System.out, true, StandardCharsets.UTF_8);
        for (int line = 0; line < lines; line++) {
            StringBuilder text = new StringBuilder();
            for (int at = 2 * line * COLUMNS; at < (2 * line + 1) * COLUMNS; at++) {
                Color top = new Color(pixels[at]), bottom = new Color(pixels[at + COLUMNS]);
                text.append(inColour ? "\033[38;2;" + code(top) + ";48;2;" + code(bottom) + "m▀" : letter(top, bottom));
            }
            out.println(inColour ? text + "\033[0m" : text.toString().stripTrailing());
        }
    }

    /** System.console() cannot tell: it also depends on standard input, and on the JDK's version. */
    private static boolean outputIsTerminal() throws Exception {
        return new ProcessBuilder("test", "-t", "1").inheritIO().start().waitFor() == 0;
    }

    private static String code(Color colour) {
        return colour.getRed() + ";" + colour.getGreen() + ";" + colour.getBlue();
    }

    private static char letter(Color top, Color bottom) {
        int brightness = (top.getRed() + top.getGreen() + bottom.getRed() + bottom.getGreen()) / 4;
        return DARK_TO_BRIGHT.charAt(brightness * DARK_TO_BRIGHT.length() / 256);
    }
}
