package java.util.stream;

import java.util.function.Function;

/** The stand-in for a collector's second Function. */
record JwarpStreamRecallSecond(JwarpStreamRecall recall) implements Function<Object, Object> {
    @Override
    public Object apply(Object value) {
        return recall.row.second;
    }
}
