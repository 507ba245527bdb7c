package java.util.stream;

/** One of several outputs of an element. A kernel hands over the last, which leads back to the others. */
final class JwarpStreamLink {
    long word;
    Object object;
    /** Untyped, since a kernel cannot cast the last output: it knows no class for it. */
    Object neighbour;

    /** A kernel can make objects only of a class that has been initialised. */
    static void prepare() {}

    /** Returns the first, which now leads on to the others. */
    JwarpStreamLink reverse() {
        JwarpStreamLink later = null;
        for (JwarpStreamLink link = this, earlier; link != null; later = link, link = earlier) {
            earlier = (JwarpStreamLink) link.neighbour;
            link.neighbour = later;
        }
        return later;
    }
}
