import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Holds each case in tests/semantics, under force, against the plain JVM. A case is a public static method. */
final class SemanticsTests implements Suite {
    private static final String EXCUSES = "not-yet-offloaded.txt";

    @Override
    public void define(Plan plan) throws Exception {
        Set<String> excused = new TreeSet<>(Build.resource(EXCUSES).lines().filter(line -> line.matches("\\w.*")).toList());
        Set<String> marked = new TreeSet<>();
        for (Class<?> type : Build.classesIn("semantics")) {
            for (Method method : casesOf(type)) {
                String name = type.getName() + "." + method.getName();
                if (isMarked(method)) marked.add(name);
                plan.onEveryJdk(name, trial -> {
                    Report report = expectPlainOutcome(trial, method);
                    if (excused.contains(name)) {
                        Expect.that(!report.isFullyOffloaded(), name + ", which now offloads, to be taken out of " + EXCUSES, report);
                    } else if (marked.contains(name)) {
                        Expect.fullyOffloaded(report);
                    }
                });
            }
        }
        plan.once("onlyMarkedCasesAreExcused", trial -> Expect.that(marked.containsAll(excused), "only marked cases in " + EXCUSES,
                excused.stream().filter(name -> !marked.contains(name)).toList()));
    }

    private static List<Method> casesOf(Class<?> type) {
        return Arrays.stream(type.getDeclaredMethods())
                .filter(method -> Modifier.isPublic(method.getModifiers()) && Modifier.isStatic(method.getModifiers()))
                .filter(method -> method.getParameterCount() == 0)
                .sorted(Comparator.comparing(Method::getName))
                .toList();
    }

    private static boolean isMarked(Method method) {
        return Arrays.stream(method.getAnnotations()).anyMatch(mark -> mark.annotationType().getName().equals("Check$Offloads"));
    }

    private static Report expectPlainOutcome(Trial trial, Method method) throws Exception {
        List<Object> check = List.of(Build.program("semantics", "Check"), method.getDeclaringClass().getName(), method.getName());
        Command.Result plain = trial.plain(check).run().succeeded();
        Expect.that(!plain.out().isEmpty(), "an outcome", plain);
        Expect.sameOutcome(plain, trial.withAgent(Trial.FORCED, check).run());
        return trial.report();
    }
}
