import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Properties;

/** An installed Java runtime. */
record Jdk(Path home, String version) {
    static Jdk at(Path home) throws IOException {
        Properties release = new Properties();
        try (Reader reader = Files.newBufferedReader(home.resolve("release"))) {
            release.load(reader);
        }
        return new Jdk(home.toAbsolutePath(), release.getProperty("JAVA_VERSION").replace("\"", ""));
    }

    static Jdk current() throws IOException {
        return at(Path.of(System.getProperty("java.home")));
    }

    Path java() {
        return home.resolve("bin/java");
    }

    int feature() {
        return Integer.parseInt(version.split("\\D")[0]);
    }
}
