// Lists the objects that a run of references leads to. Several threads visit the objects, which is slow; in
// between, this thread gives out the rows, from the hashes alone.
#include "runtime/background.h"
#include "runtime/census.h"
#include "runtime/copiers.h"
#include "runtime/engine.h"

enum {
    TRIAL = 512,  // objects without a repeat, after which a table that need not be exact stops looking
    SLICE = 2048, // references
    BATCH = 1 << 20,
    LONG_ARRAY = 200,
    PREFETCHED = 16
};

typedef struct {
    ArrayPart part;
    const int32_t *targets;
    int64_t *references;
    VisitKind kind;
    _Atomic Visited outcome;
} Visit;

static bool visit_slice(size_t first, size_t count, void *context) {
    Visit *visit = context;
    ArrayPart slice = visit->part;
    slice.first += first;
    slice.count = count;
    Visited outcome =
        background_is_stopping()
            ? VISIT_FAILED
            : engine.host->tables->visit(slice, visit->kind, visit->targets, visit->references + first);
    if (outcome != VISITED) visit->outcome = outcome;
    return outcome == VISITED;
}

static bool visit_all(Visit *visit, VisitKind kind) {
    visit->kind = kind;
    return copiers_share(visit->part.count, SLICE, visit_slice, visit);
}

static int64_t new_row(Census *census, int region) {
    return (int64_t)census->tables[region].count++ << 32 | REFERENCE_IS_NEW | region;
}

// Returns whether any reference may be a repeat.
static bool give_rows(Census *census, int64_t *references, size_t count) {
    Identities *identities = &census->identities;
    bool has_repeats = false;
    for (size_t index = 0; index < count; index++) {
        int region = (int)references[index];
        if (!region) continue;
        if (!census->views[region].hashes) {
            references[index] = new_row(census, region);
            continue;
        }
        if (index + PREFETCHED < count)
            __builtin_prefetch(identities_home(identities, (uint32_t)(references[index + PREFETCHED] >> 32)));
        Table *table = &census->tables[region];
        uint32_t hash = (uint32_t)(references[index] >> 32);
        Identity *known = identities_find(identities, hash, table->domain);
        if (known->region) {
            references[index] =
                (int64_t)known->row << 32 | REFERENCE_IS_CANDIDATE | region << REGION_BITS | known->region;
            table->is_exact = has_repeats = true;
        } else {
            *known = (Identity){hash, table->count, (uint16_t)region, table->domain};
            identities->count++;
            references[index] = new_row(census, region);
        }
    }
    return has_repeats;
}

// `spare` rows are added to those that have been given out.
static bool make_room(Census *census, int region, int32_t spare) {
    Table *table = &census->tables[region];
    if (region_is_array(census->shape->regions.at[region - 1])) {
        table->lengths.size = MIN(table->lengths.size, (size_t)table->count * sizeof(int32_t));
        buffer_extend(&table->lengths,
                      (size_t)(table->count + spare) * sizeof(int32_t) - table->lengths.size);
        census->views[region].lengths = (int32_t *)table->lengths.data;
    }
    return !table->lengths.failed &&
           engine.host->tables->reserve(census->objects, region, table->count + spare);
}

// A candidate that was another object with the same hash is looked up by the host, one by one.
static bool settle_collisions(Census *census, Visit *visit) {
    visit->kind = VISIT_TO_SETTLE;
    for (size_t index = 0; index < visit->part.count; index++) {
        int64_t *reference = &visit->references[index];
        if (!(*reference & REFERENCE_IS_CANDIDATE)) continue;
        int region = (int)(*reference >> REGION_BITS) & REGION_MASK;
        int32_t *count = &census->tables[region].count;
        *reference =
            (int64_t)*count << 32 | REFERENCE_IS_NEW | census->tables[region].domain << REGION_BITS | region;
        if (!make_room(census, region, 1) || !visit_slice(index, 1, visit)) return false;
        *count += *reference >> 32 == *count;
    }
    return true;
}

// To copy one of those twice would cost much more than to hash it.
static bool has_long_arrays(const Table *table) {
    int64_t entries = 0;
    for (size_t row = 0; row < MIN(table->lengths.size / sizeof(int32_t), TRIAL); row++)
        entries += ((const int32_t *)table->lengths.data)[row];
    return entries > (int64_t)TRIAL * LONG_ARRAY;
}

static bool follow_batch(Census *census, Visit *visit) {
    bool hashes = false;
    for (const int32_t *region = visit->targets; *region; region++) {
        const Table *table = &census->tables[*region];
        census->views[*region].hashes = table->is_exact || table->count < TRIAL || has_long_arrays(table);
        hashes |= census->views[*region].hashes;
    }
    if (!visit_all(visit, VISIT_TO_CLASSIFY) ||
        (hashes && !identities_reserve(&census->identities, visit->part.count)))
        return false;
    bool has_repeats = give_rows(census, visit->references, visit->part.count);
    for (const int32_t *region = visit->targets; *region; region++)
        if (!make_room(census, *region, 0)) return false;
    return visit_all(visit, VISIT_TO_PLACE) &&
           (!has_repeats || (visit_all(visit, VISIT_TO_VERIFY) && settle_collisions(census, visit)));
}

static void learn(Census *census, Visited outcome, const Slot *slot) {
    JavaObject surprise = outcome == VISITED_NEW_CLASS || outcome == VISITED_SHARED
                              ? engine.host->tables->surprise(census->objects)
                              : NULL;
    if (!surprise) return;
    census->lesson = (Lesson){outcome == VISITED_SHARED ? LESSON_POOL : LESSON_SAMPLE, slot->path, surprise};
    EACH (region, census->shape->regions)
        if (outcome == VISITED_SHARED && engine.host->world->has_class(surprise, (*region)->type))
            census->lesson.subject = subject_named(0, (*region)->type->name);
}

static bool is_on_trial(const Census *census, const int32_t *targets) {
    for (; *targets; targets++)
        if (!census->tables[*targets].is_exact && !census->tables[*targets].count) return true;
    return false;
}

bool census_follow(Census *census, ArrayPart part, const Slot *slot, const int32_t *targets,
                   int64_t *references) {
    for (size_t done = 0; done < part.count;) {
        Visit visit = {part, targets, references + done, VISIT_TO_CLASSIFY, VISITED};
        visit.part.first += done;
        visit.part.count = MIN(part.count - done, !done && is_on_trial(census, targets) ? 2 * TRIAL : BATCH);
        if (!follow_batch(census, &visit)) {
            learn(census, visit.outcome, slot);
            return false;
        }
        done += visit.part.count;
    }
    return true;
}
