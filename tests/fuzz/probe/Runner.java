package probe;

import java.io.PrintStream;
import java.lang.reflect.InvocationTargetException;
import java.util.Arrays;
import java.util.Timer;
import java.util.TimerTask;

/** Usage: Runner digests|slots SECONDS CLASS…. Runs generated programs in turn, and halts if one takes longer than that. */
public final class Runner {
    /** Each is followed by the program's class, on a line of its own. */
    public static final String BEGIN = "begin ", END = "end ";

    private Runner() {}

    public static void main(String[] args) throws ReflectiveOperationException {
        PrintStream out = System.out;
        Probe probe = new Probe(out, args[0].equals("slots"));
        Timer timer = new Timer(true);
        for (String name : Arrays.copyOfRange(args, 2, args.length)) {
            TimerTask alarm = new TimerTask() {
                @Override
                public void run() {
                    out.println("no end after " + args[1] + " s");
                    Runtime.getRuntime().halt(1);
                }
            };
            timer.schedule(alarm, 1000 * Long.parseLong(args[1]));
            out.println(BEGIN + name);
            try {
                Class.forName(name).getMethod("run", Probe.class).invoke(null, probe);
            } catch (InvocationTargetException e) {
                out.print(Probe.WRONG);
                e.getCause().printStackTrace(out);
            }
            out.println(END + name);
            alarm.cancel();
        }
    }
}
