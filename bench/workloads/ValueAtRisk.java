import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

/** Revalues a portfolio under many market scenarios: a class hierarchy, an inner stream and a sorted result. */
final class ValueAtRisk implements Workload {
    record Market(double[] spots, double rate, double volatility) {
        double discount(double years) { return Math.exp(-rate * years); }
    }

    enum OptionType { CALL, PUT }

    abstract static class Instrument {
        abstract double price(Market market);
    }

    static final class Share extends Instrument {
        private final int stock;

        Share(int stock) { this.stock = stock; }

        @Override
        double price(Market market) { return market.spots()[stock]; }
    }

    static final class Bond extends Instrument {
        private static final double FACE_VALUE = 100;
        private final double coupon;
        private final int years;

        Bond(double coupon, int years) {
            this.coupon = coupon;
            this.years = years;
        }

        @Override
        double price(Market market) {
            double value = FACE_VALUE * market.discount(years);
            for (int year = 1; year <= years; year++) value += coupon * market.discount(year);
            return value;
        }
    }

    static final class EuropeanOption extends Instrument {
        private final OptionType type;
        private final int stock;
        private final double strike, expiry;

        EuropeanOption(OptionType type, int stock, double strike, double expiry) {
            this.type = type;
            this.stock = stock;
            this.strike = strike;
            this.expiry = expiry;
        }

        @Override
        double price(Market market) {
            if (market.volatility() <= 0) throw new IllegalArgumentException("Volatility must be positive: " + market.volatility());
            double spot = market.spots()[stock], discountedStrike = strike * market.discount(expiry);
            double deviation = market.volatility() * Math.sqrt(expiry);
            double d1 = Math.log(spot / discountedStrike) / deviation + deviation / 2, d2 = d1 - deviation;
            return switch (type) {
                case CALL -> spot * normalCdf(d1) - discountedStrike * normalCdf(d2);
                case PUT -> discountedStrike * normalCdf(-d2) - spot * normalCdf(-d1);
            };
        }

        /** Abramowitz and Stegun, 26.2.17. */
        private static double normalCdf(double x) {
            if (x < 0) return 1 - normalCdf(-x);
            double t = 1 / (1 + 0.2316419 * x);
            double series = t * (0.319381530 + t * (-0.356563782 + t * (1.781477937 + t * (-1.821255978 + t * 1.330274429))));
            return 1 - series * Math.exp(-x * x / 2) / Math.sqrt(2 * Math.PI);
        }
    }

    record Position(Instrument instrument, int quantity) {}

    private static final int STOCKS = 50, POSITIONS = 2000;
    private final List<Position> portfolio = new ArrayList<>();
    private final List<Market> scenarios = new ArrayList<>();
    private final Market today;
    private double[] sortedProfits;

    ValueAtRisk(double scale) {
        Random random = new Random(22);
        today = new Market(random.doubles(STOCKS, 80, 120).toArray(), 0.03, 0.25);
        for (int i = 0; i < POSITIONS; i++) {
            Instrument instrument = switch (random.nextInt(4)) {
                case 0 -> new Share(random.nextInt(STOCKS));
                case 1 -> new Bond(random.nextDouble(1, 6), random.nextInt(1, 11));
                default -> new EuropeanOption(random.nextBoolean() ? OptionType.CALL : OptionType.PUT,
                        random.nextInt(STOCKS), random.nextDouble(70, 130), random.nextDouble(0.1, 3));
            };
            portfolio.add(new Position(instrument, random.nextInt(-500, 1000)));
        }
        for (int i = Workload.side(100_000, scale, 1); i > 0; i--) {
            double marketMove = 0.04 * random.nextGaussian();
            double[] spots = Arrays.stream(today.spots()).map(spot -> spot * (1 + marketMove + 0.03 * random.nextGaussian())).toArray();
            scenarios.add(new Market(spots, today.rate() + 0.002 * random.nextGaussian(), today.volatility() * (1 - 2 * marketMove)));
        }
    }

    private double portfolioValue(Market market) {
        return portfolio.stream().mapToDouble(position -> position.quantity() * position.instrument().price(market)).sum();
    }

    public void run() {
        double baseValue = portfolioValue(today);
        sortedProfits = scenarios.parallelStream().mapToDouble(market -> portfolioValue(market) - baseValue).sorted().toArray();
    }

    public String result() {
        return Workload.close(sortedProfits);
    }
}
