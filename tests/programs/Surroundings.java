/** Prints its process id, its JDK's folder and the system property `kept`, a line each. */
public final class Surroundings {
    public static void main(String[] args) {
        System.out.println(ProcessHandle.current().pid());
        System.out.println(System.getProperty("java.home"));
        System.out.println(System.getProperty("kept"));
    }
}
