import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Genetic algorithm for the travelling salesman problem. */
final class TspGenetic implements Workload {
    private static final int NUM_CITIES = 400;
    private static final int TOURNAMENT_SIZE = 5;
    private static final double MUTATION_RATE = 0.3;

    static class City {
        private final double x;
        private final double y;

        City(double x, double y) {
            this.x = x;
            this.y = y;
        }

        double distanceTo(City other) {
            double dx = x - other.x;
            double dy = y - other.y;
            return Math.sqrt(dx * dx + dy * dy);
        }
    }

    static class Tour {
        private final int[] order;
        private double length;

        Tour(int[] order) {
            this.order = order;
        }

        void evaluate(List<City> cities) {
            length = 0;
            for (int i = 0; i < order.length; i++) {
                length += cities.get(order[i]).distanceTo(cities.get(order[(i + 1) % order.length]));
            }
        }

        double getLength() {
            return length;
        }
    }

    private final List<City> cities = new ArrayList<>();
    private final int populationSize;
    private final int generations;
    private List<Tour> population;
    private Tour best;

    TspGenetic(double scale) {
        populationSize = Workload.side(5000, scale, 2);
        generations = Workload.side(1100, scale, 2);
        Random random = new Random(1234);
        for (int i = 0; i < NUM_CITIES; i++) {
            cities.add(new City(random.nextDouble() * 1000, random.nextDouble() * 1000));
        }
        reset();
    }

    @Override
    public void reset() {
        Random random = new Random(99);
        List<Integer> ids = IntStream.range(0, NUM_CITIES).boxed().collect(Collectors.toList());
        population = new ArrayList<>();
        for (int i = 0; i < populationSize; i++) {
            Collections.shuffle(ids, random);
            population.add(new Tour(ids.stream().mapToInt(Integer::intValue).toArray()));
        }
    }

    @Override
    public void run() {
        Random master = new Random(5);
        evaluatePopulation();
        for (int gen = 0; gen < generations; gen++) {
            long[] seeds = master.longs(populationSize - 1).toArray();
            List<Tour> next = Arrays.stream(seeds).parallel()
                    .mapToObj(seed -> breed(new Random(seed)))
                    .collect(Collectors.toCollection(ArrayList::new));
            next.add(best); // elitism
            population = next;
            evaluatePopulation();
        }
    }

    private void evaluatePopulation() {
        population.parallelStream().forEach(tour -> tour.evaluate(cities));
        best = Collections.min(population, Comparator.comparingDouble(Tour::getLength));
    }

    private Tour select(Random random) {
        Tour winner = null;
        for (int i = 0; i < TOURNAMENT_SIZE; i++) {
            Tour candidate = population.get(random.nextInt(population.size()));
            if (winner == null || candidate.getLength() < winner.getLength()) {
                winner = candidate;
            }
        }
        return winner;
    }

    // Order crossover, then maybe reverse a segment.
    private Tour breed(Random random) {
        int[] mother = select(random).order;
        int[] father = select(random).order;
        int start = random.nextInt(NUM_CITIES);
        int end = start + random.nextInt(NUM_CITIES - start);
        int[] child = new int[NUM_CITIES];
        boolean[] used = new boolean[NUM_CITIES];
        for (int i = start; i <= end; i++) {
            child[i] = mother[i];
            used[mother[i]] = true;
        }
        int pos = 0;
        for (int city : father) {
            if (used[city]) continue;
            if (pos == start) pos = end + 1;
            child[pos++] = city;
        }
        if (random.nextDouble() < MUTATION_RATE) {
            int a = random.nextInt(NUM_CITIES);
            int b = random.nextInt(NUM_CITIES);
            for (int i = Math.min(a, b), j = Math.max(a, b); i < j; i++, j--) {
                int tmp = child[i];
                child[i] = child[j];
                child[j] = tmp;
            }
        }
        return new Tour(child);
    }

    @Override
    public String result() {
        return Workload.exact(new Object[] {best.order, population.stream().mapToDouble(Tour::getLength).toArray()});
    }
}
