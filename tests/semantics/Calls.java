import java.util.function.IntConsumer;
import java.util.function.IntUnaryOperator;

/** Which method a call runs, which field a name means, and when a class is initialised. */
public final class Calls {
    static final int N = Cases.N;
    static final StringBuffer INITIALISED = new StringBuffer();

    interface Shape {
        double area();

        default double cost() { return 2 * area(); }

        static double unit() { return 0.5; }
    }

    interface Gilded extends Shape {
        @Override default double cost() { return Shape.super.cost() + Shape.unit(); }
    }

    record Circle(double radius) implements Shape {
        @Override public double area() { return Math.PI * radius * radius; }
    }

    record Square(double side) implements Gilded {
        @Override public double area() { return side * side; }
    }

    record Scaled(Shape inner, double factor) implements Shape, Gilded {
        @Override public double area() { return factor * inner.area(); }
    }

    static class Base {
        int weight = 3;

        private int secret() { return 1; }

        int score(int x) { return x * weight + secret(); }
    }

    static final class Derived extends Base {
        int weight = 50;

        int secret() { return 1000; }

        @Override int score(int x) { return super.score(x) + weight + secret(); }
    }

    static final class Filler implements IntConsumer {
        final long[] out = new long[N];
        final byte small = -3;
        final char letter = '\uffee';
        final float half = 0.5f;
        boolean negates;

        @Override public void accept(int i) { out[i] += (long) ((negates ? -i : i) * half) + small * letter; }

        void twice(int i) { out[i] *= 2; }
    }

    static final class Table {
        static final int[] SQUARES = new int[64];

        static {
            INITIALISED.append("Table ");
            for (int i = 0; i < SQUARES.length; i++) SQUARES[i] = i * i;
        }
    }

    static final class Rare {
        static { INITIALISED.append("Rare "); }

        static int value() { return -1; }
    }

    static final class Never {
        static { INITIALISED.append("Never "); }

        static int value() { return -2; }
    }

    static final class Broken {
        static final int VALUE = Integer.parseInt("broken");
    }

    @Check.Offloads public static Object dispatchFollowsTheJvm() {
        Base base = new Base(), derived = new Derived();
        Shape circle = new Circle(2), scaled = new Scaled(new Square(3), 0.1);
        double[] out = new double[N];
        Cases.range(N).forEach(i -> {
            Base chosen = i % 2 == 0 ? base : derived;
            out[i] = chosen.score(i) + chosen.weight + (chosen instanceof Derived d ? d.weight : 0) + (i % 3 == 0 ? circle : scaled).cost();
        });
        return out;
    }

    @Check.Offloads public static Object everyFormOfAction() {
        Filler filler = new Filler();
        for (int round = 0; round < 2; round++, filler.negates = true) Cases.range(N - round).forEach(filler);
        Cases.range(N).forEach(filler::twice);
        IntUnaryOperator composed = ((IntUnaryOperator) Math::abs).andThen(x -> x % 7).compose(x -> x - 100);
        Cases.range(N).forEach(new IntConsumer() {
            @Override public void accept(int i) { filler.out[i] += composed.applyAsInt(i); }
        }.andThen(filler));
        return filler.out;
    }

    /** A class that the site has not seen, and a null, come in later calls. */
    @Check.Offloads public static Object severalClassesAtOneCallSite() {
        Shape[] shapes = new Shape[N];
        double[] out = new double[N];
        for (int kinds = 1; kinds <= 4; kinds++) {
            for (int i = 0; i < N; i++) {
                shapes[i] = switch (i % kinds) {
                    case 0 -> new Circle(i);
                    case 1 -> new Square(i);
                    case 2 -> new Scaled(shapes[i - 1 - i % 2], 0.25);
                    default -> null;
                };
            }
            Cases.range(N).forEach(i -> out[i] += shapes[i] == null ? -1 : shapes[i].cost());
        }
        return out;
    }

    @Check.Offloads public static Object classesAreInitialisedWhenFirstUsed() {
        int[] out = new int[N];
        Cases.range(N).forEach(i -> out[i] = Table.SQUARES[i % 64] + (i == 3000 ? Rare.value() : i < 0 ? Never.value() : 0));
        return new Object[] {INITIALISED, out};
    }

    public static Object failedInitialisersAndCastsThrow() {
        int[] out = new int[N];
        Object circle = new Circle(1), square = new Square(1);
        Runnable usesBroken = () -> Cases.range(N).forEach(i -> out[i] = i == 77 ? Broken.VALUE : i);
        return new Object[] {
            Cases.thrownBy(usesBroken),
            Cases.thrownBy(usesBroken),
            Cases.thrownBy(() -> Cases.range(N).forEach(i -> out[i] = (int) ((Circle) (i == 77 ? square : circle)).radius())),
        };
    }
}
