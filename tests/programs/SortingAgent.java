import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.security.ProtectionDomain;
import java.util.Arrays;
import java.util.stream.IntStream;

/** A program that is also a Java agent, whose transformer sorts when it meets a class that has no name yet, as jwarp's have. */
final class SortingAgent {
    private SortingAgent() {}

    public static void premain(String options, Instrumentation instrumentation) {
        instrumentation.addTransformer(new ClassFileTransformer() {
            @Override
            public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] bytes) {
                if (name == null) Arrays.sort(new float[] {2, 1});
                return null;
            }
        });
    }

    public static void main(String[] args) {
        int[] numbers = new int[1 << 16];
        for (int i = 0; i < numbers.length; i++) numbers[i] = i * 40_503 & 0xffff;
        Arrays.sort(numbers);
        System.out.println(IntStream.range(0, numbers.length).parallel().filter(i -> numbers[i] == i).count());
    }
}
