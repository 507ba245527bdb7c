package java.util.stream;

import java.lang.ref.WeakReference;

/** The shape that a class leads to. A thread that sees it half made finds no class, or else the final target. */
final class JwarpStreamShapeEdge extends WeakReference<Class<?>> {
    final JwarpStreamShape target;

    JwarpStreamShapeEdge(Class<?> type, JwarpStreamShape target) {
        super(type);
        this.target = target;
    }
}
