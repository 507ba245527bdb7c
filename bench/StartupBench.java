import java.util.List;

/** How much the agent adds to the start of a program that has nothing to offload. */
final class StartupBench {
    private StartupBench() {}

    static void run(Bench bench) throws Exception {
        List<String> hello = Build.program("programs", "Hello");
        Command[] commands = {bench.plainJvm().add(hello), bench.jvmWithAgent("").add(hello)};
        double[][] millis = new double[2][bench.starts];
        for (Command command : commands) command.run().succeeded(); // Brings the files into memory.
        for (int round = 0; round < bench.starts; round++) {
            // They take turns to go first, so that a drifting machine favours neither.
            for (int which : new int[] {round % 2, 1 - round % 2}) millis[which][round] = commands[which].run().succeeded().millis();
        }
        double plain = Median.of(millis[0]), withAgent = Median.of(millis[1]);
        System.out.printf("Median of %d starts: %.2f ms plain, %.2f ms with jwarp, %+.1f%%%n",
                bench.starts, plain, withAgent, 100 * (withAgent / plain - 1));
    }
}
