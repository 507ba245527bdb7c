// In a loop over a list, all elements follow the same references and often do the same sums with what they
// find. A first kernel does that once for each round, and leaves the results side by side.
#include "compiler/analysis.h"
#include "compiler/passes.h"

enum {
    ROW_ALIGNMENT = 16, // the widest load
    GATHER_CYCLES = 4,  // of a load that waits for another
    FEWEST_SAVED_CYCLES = 8,
    FEWEST_USES = 64 // of each row
};

static const double LEAST_SAVED_SHARE = 0.1; // of a round

typedef enum {
    KIND_OWN,    // may differ among elements
    KIND_STEADY, // the same throughout the call
    KIND_CHEAP,  // follows from the counter in a few integer operations
    KIND_COSTLY
} Kind;

typedef struct {
    const Ranges *ranges;
    const Tuning *tuning;
    const Loop *loop;
    Kind *kinds;             // by value id
    bool *is_needed;         // likewise: by code that stays in the loop
    bool *is_needed_at_once; // and not only by a phi within the round
} Finder;

// A row is filled whichever way the round would branch, so nothing in it may fault.
static bool may_be_tabulated(const Value *value) {
    if (!value_is_repeatable(value) || value->exit || value->op == OP_START) return false;
    if ((value->op != OP_DIV && value->op != OP_REM) || !value_is_integer(value)) return true;
    return operand(value, 1)->op == OP_CONSTANT && operand(value, 1)->bits;
}

static Kind kind_of(const Finder *finder, const Value *value) {
    if (value == finder->loop->counter) return KIND_CHEAP;
    if (value_is_fixed(finder->tuning, value)) return KIND_STEADY;
    if (!may_be_tabulated(value) || finder->tuning->tables.of[value->id].is_moved) return KIND_OWN;
    Kind kind = KIND_STEADY;
    EACH (use, value->operands) {
        if (finder->kinds[(*use)->id] == KIND_OWN) return KIND_OWN;
        kind = MAX(kind, finder->kinds[(*use)->id]);
    }
    if (kind == KIND_STEADY) return kind;
    if (value->block == finder->loop->header || !loop_contains(finder->loop, value->block)) return KIND_OWN;
    bool is_real = value->type == TYPE_FLOAT || value->type == TYPE_DOUBLE;
    return is_real || value->op == OP_CALL || is_really_loaded(finder->tuning, value) ? KIND_COSTLY : kind;
}

static void need(const Finder *finder, const Value *value, bool at_once) {
    finder->is_needed[value->id] = true;
    finder->is_needed_at_once[value->id] |= at_once;
}

static void find_needs(const Finder *finder) {
    const Graph *graph = finder->ranges->graph;
    EACH (block, graph->blocks)
        if ((*block)->end == END_BRANCH) need(finder, (*block)->condition, true);
    EACH_VALUE (each, graph) {
        const Value *value = *each;
        if (finder->kinds[value->id] == KIND_COSTLY || value_is_fixed(finder->tuning, value) ||
            !finder->tuning->used[value->id])
            continue;
        bool merges =
            value->op == OP_PHI && value->block->loop == finder->loop && value->block != finder->loop->header;
        EACH (use, value->operands) need(finder, *use, !merges);
    }
}

static double cycles_in_round(const Finder *finder, const Value *value) {
    if (!finder->tuning->used[value->id] || !costs_anything(finder->ranges, value)) return 0;
    bool gathers = value->op == OP_LOAD && finder->kinds[operand(value, 0)->id] == KIND_COSTLY;
    return gathers ? GATHER_CYCLES : cycles_of_value(value);
}

// Returns the size of a row, or 0 if it would not pay.
static int weigh_row(const Finder *finder, bool is_eager) {
    double saved = 0, all = 0;
    int bytes = 0;
    EACH_VALUE (each, finder->ranges->graph) {
        const Value *value = *each;
        if (!loop_contains(finder->loop, value->block)) continue;
        double cycles = cycles_in_round(finder, value), rounds = 1;
        for (const Loop *inner = value->block->loop; inner != finder->loop; inner = inner->parent)
            rounds *= typical_iterations(finder->ranges, inner);
        all += rounds * cycles;
        if (finder->kinds[value->id] != KIND_COSTLY) continue;
        saved += cycles;
        if (finder->is_needed[value->id]) bytes += (int)type_size(value->type);
    }
    int loads = (bytes + ROW_ALIGNMENT - 1) / ROW_ALIGNMENT;
    return is_eager || saved - loads >= MAX(FEWEST_SAVED_CYCLES, LEAST_SAVED_SHARE * all)
               ? loads * ROW_ALIGNMENT
               : 0;
}

Range round_table_rows(const Ranges *ranges, RoundTable table) {
    return range_at(ranges, table.loop->counter, side_of_loop(table.loop, true));
}

double round_tables_bytes(const Ranges *ranges, const RoundTables *tables) {
    double bytes = 0;
    EACH (table, *tables) bytes += range_size(round_table_rows(ranges, *table)) * table->row_bytes;
    return bytes;
}

bool *round_table_inputs(Arena *arena, const Graph *graph, const Tuning *tuning, int table) {
    bool *inputs = NEW_ARRAY(arena, bool, graph->value_count);
    for (int id = graph->blocks.count - 1; id >= 0; id--)
        for (int at = graph->blocks.at[id]->values.count - 1; at >= 0; at--) {
            const Value *value = graph->blocks.at[id]->values.at[at];
            inputs[value->id] |= is_stored_in(&tuning->tables, value, table);
            if (!inputs[value->id] || value->op == OP_PHI || value_is_fixed(tuning, value)) continue;
            EACH (use, value->operands) inputs[(*use)->id] = true;
        }
    return inputs;
}

int round_source_of(const RoundTables *tables, const Slot *slot) {
    for (int place = 0; place < tables->source_count; place++)
        if (tables->sources[place] == slot) return place;
    return -1;
}

static bool add_sources(Arena *arena, const Graph *graph, Tuning *tuning) {
    RoundTables *tables = &tuning->tables;
    const bool *inputs = round_table_inputs(arena, graph, tuning, tables->count);
    EACH_VALUE (value, graph) {
        if (!inputs[(*value)->id] || !is_really_loaded(tuning, *value) ||
            round_source_of(tables, (*value)->slot) >= 0)
            continue;
        if (tables->source_count == JW_MAX_ROUND_SOURCES) return false;
        tables->sources[tables->source_count++] = (*value)->slot;
    }
    return true;
}

static void mark_tabulated(const Finder *finder, Tuning *tuning, bool is_taken) {
    for (int id = 0; id < finder->ranges->graph->value_count; id++)
        if (finder->kinds[id] == KIND_COSTLY)
            tuning->tables.of[id] =
                (Tabulation){is_taken, is_taken && finder->is_needed[id],
                             is_taken && !finder->is_needed_at_once[id], (unsigned char)tuning->tables.count};
}

static bool is_run_often(const Ranges *ranges, const Loop *loop, double rows) {
    double rounds = range_size(ranges->call->elements);
    for (; loop; loop = loop->parent) rounds *= typical_iterations(ranges, loop);
    return rounds >= FEWEST_USES * rows;
}

static void add_table(Arena *arena, const Ranges *ranges, Tuning *tuning, const Loop *loop, double room,
                      bool is_eager) {
    const Graph *graph = ranges->graph;
    RoundTable table = {.loop = loop};
    double rows = range_size(round_table_rows(ranges, table));
    if (rows < 1 || !(is_eager || is_run_often(ranges, loop, rows))) return;
    Finder finder = {ranges,
                     tuning,
                     loop,
                     NEW_ARRAY(arena, Kind, graph->value_count),
                     NEW_ARRAY(arena, bool, graph->value_count),
                     NEW_ARRAY(arena, bool, graph->value_count)};
    EACH (value, graph->floating)
        finder.kinds[(*value)->id] = (*value)->op == OP_ELEMENT ? KIND_OWN : KIND_STEADY;
    EACH_VALUE (value, graph) finder.kinds[(*value)->id] = kind_of(&finder, *value);
    find_needs(&finder);
    table.row_bytes = weigh_row(&finder, is_eager);
    if (!table.row_bytes || rows * table.row_bytes > room) return;
    int sources = tuning->tables.source_count;
    mark_tabulated(&finder, tuning, true);
    if (add_sources(arena, graph, tuning)) {
        tuning->tables.at[tuning->tables.count++] = table;
        return;
    }
    mark_tabulated(&finder, tuning, false);
    tuning->tables.source_count = sources;
}

void choose_round_tables(Arena *arena, const Ranges *ranges, Tuning *tuning, size_t most_bytes,
                         bool is_eager) {
    const Graph *graph = ranges->graph;
    for (int id = graph->loops.count - 1; id >= 0 && tuning->tables.count < JW_MAX_ROUND_TABLES; id--) {
        const Loop *loop = graph->loops.at[id];
        if (loop->counter && loop->counter->type == TYPE_INT &&
            loop->header->function == graph->functions.at[0] && !tuning->spread[id] && !tuning->unrolled[id])
            add_table(arena, ranges, tuning, loop,
                      (double)most_bytes - round_tables_bytes(ranges, &tuning->tables), is_eager);
    }
}
