import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;

/** Ranks moving-average crossover strategies with a trailing stop over a grid of parameters. */
final class CrossoverBacktest implements Workload {
    private static final double STARTING_CASH = 100_000;
    private static final double FEE = 0.0002;
    private static final double BARS_PER_YEAR = 252 * 390;

    record Bar(double open, double high, double low, double close) {}

    record Params(int fast, int slow, double stopLoss) {}

    record Report(Params params, double finalEquity, double sharpe, double maxDrawdown, int trades) {}

    private static final class Ema {
        private final double alpha;
        private double value = Double.NaN;

        Ema(int period) {
            alpha = 2.0 / (period + 1);
        }

        double update(double price) {
            value = Double.isNaN(value) ? price : value + alpha * (price - value);
            return value;
        }
    }

    private static final class Account {
        private double cash = STARTING_CASH;
        private double shares;
        private int trades;

        boolean isLong() {
            return shares > 0;
        }

        void buy(double price) {
            shares = cash * (1 - FEE) / price;
            cash = 0;
            trades++;
        }

        void sell(double price) {
            cash = shares * price * (1 - FEE);
            shares = 0;
        }

        double equity(double price) {
            return cash + shares * price;
        }
    }

    private final List<Bar> bars = new ArrayList<>();
    private final List<Params> grid = new ArrayList<>();
    private List<Report> leaderboard;

    CrossoverBacktest(double scale) {
        Random random = new Random(1987);
        double price = 100, drift = 0;
        for (int i = 0, count = Workload.side(400_000, scale, 2); i < count; i++) {
            drift = 0.995 * drift + 4e-6 * random.nextGaussian();
            double close = price * (1 + drift + 0.0007 * random.nextGaussian());
            double high = Math.max(price, close) * (1 + 0.0004 * random.nextDouble());
            double low = Math.min(price, close) * (1 - 0.0004 * random.nextDouble());
            bars.add(new Bar(price, high, low, close));
            price = close;
        }
        int steps = Workload.side(48, scale, 4);
        for (int f = 0; f < steps; f++) {
            for (int s = 0; s < steps; s++) {
                for (double stop : new double[] {0.0025, 0.005, 0.01, 0.02, 0.05}) {
                    grid.add(new Params(5 + f, 60 + 10 * s, stop));
                }
            }
        }
    }

    private Report backtest(Params params) {
        Ema fast = new Ema(params.fast());
        Ema slow = new Ema(params.slow());
        Account account = new Account();
        boolean wasAbove = false;
        double stopPrice = 0, lastEquity = STARTING_CASH, peak = STARTING_CASH, maxDrawdown = 0;
        double sum = 0, sumOfSquares = 0;

        for (Bar bar : bars) {
            boolean above = fast.update(bar.close()) > slow.update(bar.close());
            if (account.isLong()) {
                if (bar.low() <= stopPrice) {
                    account.sell(Math.min(bar.open(), stopPrice));
                } else if (!above) {
                    account.sell(bar.close());
                } else {
                    stopPrice = Math.max(stopPrice, bar.high() * (1 - params.stopLoss()));
                }
            } else if (above && !wasAbove) {
                account.buy(bar.close());
                stopPrice = bar.close() * (1 - params.stopLoss());
            }
            wasAbove = above;

            double equity = account.equity(bar.close());
            double change = equity / lastEquity - 1;
            sum += change;
            sumOfSquares += change * change;
            peak = Math.max(peak, equity);
            maxDrawdown = Math.max(maxDrawdown, 1 - equity / peak);
            lastEquity = equity;
        }

        double mean = sum / bars.size();
        double variance = sumOfSquares / bars.size() - mean * mean;
        double sharpe = variance > 0 ? mean * Math.sqrt(BARS_PER_YEAR / variance) : 0;
        return new Report(params, lastEquity, sharpe, maxDrawdown, account.trades);
    }

    @Override
    public void run() {
        leaderboard = grid.parallelStream()
                .map(this::backtest)
                .filter(report -> report.trades() > 0)
                .sorted(Comparator.comparingDouble(Report::sharpe).reversed())
                .collect(Collectors.toList());
    }

    @Override
    public String result() {
        return Workload.exact(leaderboard.stream()
                .map(r -> new double[] {r.params().fast(), r.params().slow(), r.params().stopLoss(),
                        r.finalEquity(), r.sharpe(), r.maxDrawdown(), r.trades()})
                .toArray(double[][]::new));
    }
}
