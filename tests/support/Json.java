import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A strict reader of JSON, which the JDK lacks. It gives Map, List, String, Long, Double, Boolean or null. */
final class Json {
    private static final Pattern LITERAL = Pattern.compile("true|false|null|-?(0|[1-9]\\d*)(\\.\\d+)?([eE][-+]?\\d+)?");

    private final String text;
    private int at;

    private Json(String text) {
        this.text = text;
    }

    static Object parse(String text) {
        Json json = new Json(text);
        Object value = json.value();
        json.skipSpace();
        if (json.at < text.length()) throw json.expected("the end");
        return value;
    }

    private Object value() {
        if (take('{')) return members();
        if (take('[')) return items();
        if (take('"')) return string();
        Matcher literal = LITERAL.matcher(text).region(at, text.length());
        if (!literal.lookingAt()) throw expected("a value");
        at = literal.end();
        String word = literal.group();
        if (word.equals("null")) return null;
        if (literal.group(1) == null) return Boolean.valueOf(word);
        if (literal.end(1) == at) return Long.valueOf(word);
        return Double.valueOf(word);
    }

    private Map<String, Object> members() {
        Map<String, Object> members = new LinkedHashMap<>();
        if (take('}')) return members;
        do {
            require('"');
            String name = string();
            require(':');
            members.put(name, value());
        } while (take(','));
        require('}');
        return members;
    }

    private List<Object> items() {
        List<Object> items = new ArrayList<>();
        if (take(']')) return items;
        do {
            items.add(value());
        } while (take(','));
        require(']');
        return items;
    }

    /** Starts after the opening quote. */
    private String string() {
        StringBuilder string = new StringBuilder();
        for (char letter = nextLetter(); letter != '"'; letter = nextLetter()) {
            string.append(letter == '\\' ? escaped() : letter);
        }
        return string.toString();
    }

    private char escaped() {
        char code = nextLetter();
        if (code == 'u') return (char) Integer.parseInt(text, at, at += 4, 16);
        int index = "\"\\/bfnrt".indexOf(code);
        if (index < 0) throw expected("an escape");
        return "\"\\/\b\f\n\r\t".charAt(index);
    }

    private char nextLetter() {
        if (at == text.length() || text.charAt(at) < ' ') throw expected("the rest of a string");
        return text.charAt(at++);
    }

    private void skipSpace() {
        while (at < text.length() && " \t\r\n".indexOf(text.charAt(at)) >= 0) at++;
    }

    private boolean take(char mark) {
        skipSpace();
        boolean found = at < text.length() && text.charAt(at) == mark;
        if (found) at++;
        return found;
    }

    private void require(char mark) {
        if (!take(mark)) throw expected("'" + mark + "'");
    }

    private IllegalArgumentException expected(String what) {
        return new IllegalArgumentException("bad JSON: expected " + what + " at offset " + at + " of " + text);
    }
}
