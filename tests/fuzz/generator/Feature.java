package generator;

import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** What a program may use. Each has only a few, so that one construct that jwarp refuses does not hide all others. */
enum Feature {
    PIPELINES, NESTED_ARRAYS, NULLS, OBJECTS, RECORDS, NODES, ENUMS, BOXES, STRINGS, LISTS, ALLOCATION, HELPERS, RECURSION,
    LAMBDAS, INNER_STREAMS, RANDOM, ACCUMULATORS, BUFFERS, STATICS, CATCHES, RARE_EFFECTS, FAULTS;

    static Set<Feature> choose(Dice dice) {
        int chance = dice.oneOf(List.of(0, 10, 20, 20, 35, 35, 50, 70));
        Set<Feature> chosen = EnumSet.noneOf(Feature.class);
        for (Feature feature : values()) {
            if (dice.percent(feature.chanceGiven(chance))) chosen.add(feature);
        }
        return chosen;
    }

    private int chanceGiven(int usual) {
        return switch (this) {
            case PIPELINES -> 25 + usual;
            case ALLOCATION, OBJECTS, NESTED_ARRAYS -> usual * 4 / 3;
            case HELPERS -> 50;
            case FAULTS -> 15;
            case CATCHES, RARE_EFFECTS, BUFFERS -> usual / 2;
            default -> usual;
        };
    }
}
