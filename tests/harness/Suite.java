/** A group of tests. The harness finds every class in tests/e2e that implements this. */
interface Suite {
    void define(Plan plan) throws Exception;
}
