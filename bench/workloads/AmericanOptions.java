import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** Values a book of American options on Cox-Ross-Rubinstein trees. */
final class AmericanOptions implements Workload {
    enum OptionType {
        CALL, PUT;

        double payoff(double spot, double strike) {
            return switch (this) {
                case CALL -> Math.max(spot - strike, 0.0);
                case PUT -> Math.max(strike - spot, 0.0);
            };
        }
    }

    record Contract(String id, OptionType type, double spot, double strike, double expiry, double vol, double dividend) {
        Contract withVol(double newVol) {
            return new Contract(id, type, spot, strike, expiry, newVol, dividend);
        }
    }

    record Valuation(String id, double price, double vega) {}

    private static final int STEPS = 500;
    private static final double RATE = 0.042;
    private static final double VOL_BUMP = 0.01;

    private final List<Contract> book = new ArrayList<>();
    private List<Valuation> valuations = List.of();

    AmericanOptions(double scale) {
        var random = new SplittableRandom(1979);
        int size = Workload.side(60_000, scale, 1);
        for (int i = 0; i < size; i++) {
            double spot = random.nextDouble(20, 400);
            book.add(new Contract("OPT-" + i, random.nextBoolean() ? OptionType.CALL : OptionType.PUT,
                    spot, Math.rint(spot * random.nextDouble(0.7, 1.3)), random.nextInt(1, 25) / 12.0,
                    random.nextDouble(0.12, 0.6), random.nextDouble(0, 0.05)));
        }
    }

    @Override
    public void run() {
        valuations = book.parallelStream().map(AmericanOptions::value).toList();
    }

    private static Valuation value(Contract contract) {
        double base = price(contract);
        double bumped = price(contract.withVol(contract.vol() + VOL_BUMP));
        return new Valuation(contract.id(), base, (bumped - base) / VOL_BUMP);
    }

    private static double price(Contract c) {
        double dt = c.expiry() / STEPS;
        double up = Math.exp(c.vol() * Math.sqrt(dt));
        double down = 1 / up;
        double p = (Math.exp((RATE - c.dividend()) * dt) - down) / (up - down);
        double discount = Math.exp(-RATE * dt);

        double[] spots = new double[STEPS + 1];
        double[] values = new double[STEPS + 1];
        for (int i = 0; i <= STEPS; i++) {
            spots[i] = c.spot() * Math.pow(up, 2 * i - STEPS);
            values[i] = c.type().payoff(spots[i], c.strike());
        }
        for (int step = STEPS - 1; step >= 0; step--) {
            for (int i = 0; i <= step; i++) {
                spots[i] *= up;
                double hold = discount * (p * values[i + 1] + (1 - p) * values[i]);
                values[i] = Math.max(hold, c.type().payoff(spots[i], c.strike()));
            }
        }
        return values[0];
    }

    @Override
    public String result() {
        return Workload.close(valuations.stream()
                .flatMapToDouble(v -> java.util.stream.DoubleStream.of(v.price(), v.vega()))
                .toArray());
    }
}
