import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/** Holds each case in tests/semantics, under force and under the default policy, against the plain JVM. A case is a public static method. */
final class SemanticsTests implements Suite {
    private static final int SPLIT_SAMPLING = 10;

    @Override
    public void define(Plan plan) throws Exception {
        for (Class<?> type : Build.classesIn("semantics")) {
            for (Method method : casesOf(type)) {
                String name = type.getName() + "." + method.getName();
                plan.onOldestOrNewestJdk(name, trial -> {
                    expectPlainOutcome(trial, method, Trial.FORCED);
                    if (isMarked(method)) Expect.fullyOffloaded(trial.report());
                    Expect.kernelsCompiled(trial.report());
                    expectTuning(trial, method);
                });
                plan.onMiddleJdk(name + ".takingTurns", trial -> {
                    expectPlainOutcome(trial, method, "device=" + Settings.DEVICE + ",force,interleave,report=" + Trial.REPORT, "device=" + Settings.DEVICE);
                    Expect.kernelsCompiled(trial.report());
                });
                if (Settings.DEVICE.equals("emulator") && (Settings.SPLITS_ALL || name.hashCode() % SPLIT_SAMPLING == 0)) {
                    plan.onMiddleJdk(name + ".split", trial -> {
                        expectPlainOutcome(trial, method, Trial.FORCED + ",gpus=0+1+2");
                        if (isMarked(method)) Expect.fullyOffloaded(trial.report());
                    });
                }
            }
        }
    }

    static List<Method> casesOf(Class<?> type) {
        return Arrays.stream(type.getDeclaredMethods())
                .filter(method -> Modifier.isPublic(method.getModifiers()) && Modifier.isStatic(method.getModifiers()))
                .filter(method -> method.getParameterCount() == 0)
                .sorted(Comparator.comparing(Method::getName))
                .toList();
    }

    static boolean isMarked(Method method) {
        return Arrays.stream(method.getAnnotations()).anyMatch(mark -> mark.annotationType().getName().equals("Check$Offloads"));
    }

    private static void expectTuning(Trial trial, Method method) throws Exception {
        for (Annotation mark : method.getAnnotations()) {
            if (!mark.annotationType().getName().equals("Tuned")) continue;
            Method text = mark.annotationType().getMethod("value");
            text.setAccessible(true);
            StringBuilder kernels = new StringBuilder();
            for (Path file : Folders.find(trial.folder().resolve(Trial.KERNELS), ".cu")) kernels.append(Files.readString(file));
            Expect.contains(kernels.toString(), (String) text.invoke(mark));
        }
    }

    private static void expectPlainOutcome(Trial trial, Method method, String... optionSets) throws Exception {
        List<Object> check = List.of(Build.program("semantics", "Check"), method.getDeclaringClass().getName(), method.getName());
        Command.Result plain = trial.plain(check).run().succeeded();
        Expect.that(!plain.out().isEmpty(), "an outcome", plain);
        for (String options : optionSets) Expect.sameOutcome(plain, trial.withAgent(options, check).run());
    }
}
