/** The least that a program can do: for measuring start-up. */
public final class Hello {
    public static void main(String[] args) {
        System.out.println("Hello");
    }
}
