import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.stream.IntStream;

/** Will the savings last? A seeded Random and a mutable account for each simulated life, and atomic counters. */
final class RetirementPlan implements Workload {
    enum AssetClass {
        STOCKS(0.07, 0.17), BONDS(0.03, 0.06);

        private final double annualReturn, annualVolatility;

        AssetClass(double annualReturn, double annualVolatility) {
            this.annualReturn = annualReturn;
            this.annualVolatility = annualVolatility;
        }

        double sampleMonthlyReturn(Random random) {
            return annualReturn / 12 + annualVolatility / Math.sqrt(12) * random.nextGaussian();
        }
    }

    static final class Account {
        private double balance;

        double getBalance() { return balance; }

        void applyReturn(double rate) { balance *= 1 + rate; }

        void deposit(double amount) {
            if (amount < 0) throw new IllegalArgumentException("Cannot deposit " + amount);
            balance += amount;
        }

        boolean tryWithdraw(double amount) {
            if (amount > balance) return false;
            balance -= amount;
            return true;
        }
    }

    private static final int START_AGE = 35, RETIREMENT_AGE = 65, FINAL_AGE = 95;
    private static final double INITIAL_SAVINGS = 50_000, MONTHLY_SAVING = 900, MONTHLY_SPENDING = 2200, INFLATION = 0.02;

    private final long[] seeds;
    private AtomicInteger successes;
    private AtomicIntegerArray ruinsByAge;
    private double[] estates;

    RetirementPlan(double scale) {
        seeds = new Random(23).longs(Workload.side(280_000, scale, 1)).toArray();
    }

    private static double stockShare(int age) {
        return Math.max(0.3, Math.min(0.9, (110 - age) / 100.0));
    }

    /** Returns what is left at the end. */
    private double simulateLife(Random random) {
        Account account = new Account();
        account.deposit(INITIAL_SAVINGS);
        double priceLevel = 1;
        for (int age = START_AGE; age < FINAL_AGE; age++) {
            double stocks = stockShare(age);
            for (int month = 0; month < 12; month++) {
                account.applyReturn(stocks * AssetClass.STOCKS.sampleMonthlyReturn(random)
                        + (1 - stocks) * AssetClass.BONDS.sampleMonthlyReturn(random));
                if (age < RETIREMENT_AGE) {
                    account.deposit(MONTHLY_SAVING * priceLevel);
                } else if (!account.tryWithdraw(MONTHLY_SPENDING * priceLevel)) {
                    ruinsByAge.incrementAndGet(age);
                    return 0;
                }
            }
            priceLevel *= 1 + INFLATION;
        }
        successes.incrementAndGet();
        return account.getBalance() / priceLevel;
    }

    public void run() {
        successes = new AtomicInteger();
        ruinsByAge = new AtomicIntegerArray(FINAL_AGE);
        estates = IntStream.range(0, seeds.length).parallel().mapToDouble(life -> simulateLife(new Random(seeds[life]))).toArray();
    }

    public String result() {
        return Workload.exact(new Object[] {estates, successes.get(), ruinsByAge.toString()});
    }
}
