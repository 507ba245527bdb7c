// Decides where fresh objects lie. A device has no collector, so what one would find at the start of each
// round of a loop is worked out here: a place is used again once nothing can lead to it.
#include "compiler/passes.h"

enum {
    MAX_RIVALS = 7
};

// Marks what the fresh ones among the targets hold, to any depth.
static void mark_held(Targets targets, bool *held) {
    EACH (region, targets.regions)
        EACH (slot, (*region)->slots)
            EACH (inner, (*slot)->targets.regions) {
                if ((*region)->kind != REGION_FRESH || held[(*inner)->id]) continue;
                held[(*inner)->id] = true;
                mark_held((Targets){.regions = {inner, 1}}, held);
            }
}

static int count_roots(const Block *header, const Region *region) {
    int count = 0;
    EACH (root, header->roots) count += targets_have((*root)->targets, region);
    return count;
}

static bool has_invoke(const Graph *graph, const Loop *loop) {
    EACH_VALUE (value, graph)
        if ((*value)->op == OP_INVOKE && loop_contains(loop, (*value)->block)) return true;
    return false;
}

// `held` is by loop id, then by region id.
static void choose(Graph *graph, Value *allocation, bool *const *held, const bool *invokes) {
    Region *region = allocation->region;
    const Loop *inner = allocation->block->loop;
    bool in_function = allocation->block->function->is_recursive;
    region->storage = STORAGE_TURNS;
    if (!in_function && !inner) return;
    if (!in_function && !held[inner->id][region->id] && count_roots(inner->header, region) <= MAX_RIVALS) {
        EACH (root, inner->header->roots)
            if (targets_have((*root)->targets, region)) value_add_operand(graph, allocation, *root);
        return;
    }
    region->storage = STORAGE_STACK;
    EACH (loop, graph->loops) {
        Block *header = (*loop)->header;
        bool allocates = in_function ? invokes[(*loop)->id] : loop_contains(*loop, allocation->block);
        if (allocates && !header->function->is_recursive && !held[(*loop)->id][region->id] &&
            !count_roots(header, region))
            PUSH(graph->arena, region->resets, header);
    }
}

void choose_storage(Graph *graph, const HeapShape *shape) {
    bool **held = NEW_ARRAY(graph->arena, bool *, graph->loops.count);
    bool *invokes = NEW_ARRAY(graph->arena, bool, graph->loops.count);
    EACH (loop, graph->loops) {
        held[(*loop)->id] = NEW_ARRAY(graph->arena, bool, shape->regions.count + 1);
        EACH (root, (*loop)->header->roots) mark_held((*root)->targets, held[(*loop)->id]);
        invokes[(*loop)->id] = shape->stack && has_invoke(graph, *loop);
    }
    EACH_VALUE (value, graph)
        if ((*value)->op == OP_NEW) choose(graph, *value, held, invokes);
}

bool region_resets_at(const Region *region, const Loop *loop) {
    EACH (header, region->resets)
        if (*header == loop->header) return true;
    return false;
}

static void add_release(Graph *graph, Block *block, int position, Region *region, Value *mark) {
    Value contents = {.op = OP_RELEASE, .region = region, .position = block->position};
    value_add_operand(graph, value_insert(graph, block, position, contents), mark);
}

static void add_resets(Graph *graph, Region *region) {
    EACH (each, region->resets) {
        Block *header = *each;
        if (header->id >= graph->blocks.count || graph->blocks.at[header->id] != header) continue;
        add_release(graph, header, block_phi_count(header), region, value_constant(graph, TYPE_LONG, 0));
    }
}

static bool is_stacked(const Region *region) {
    return region->allocation && region_is_scratch(region) && region->storage == STORAGE_STACK &&
           region_has_columns(region);
}

// What a call allocates is dropped when it returns, unless its result or its arguments may hold it.
static void release_after(Graph *graph, const HeapShape *shape, Value *invoke) {
    bool *held = NEW_ARRAY(graph->arena, bool, shape->regions.count + 1);
    mark_held(invoke->targets, held);
    EACH (argument, invoke->operands) mark_held((*argument)->targets, held);
    EACH (each, shape->regions) {
        Region *region = *each;
        if (!is_stacked(region) || !region->allocation->block->function->is_recursive || held[region->id] ||
            targets_have(invoke->targets, region))
            continue;
        int position = value_position(invoke);
        Value mark = {.op = OP_MARK, .type = TYPE_LONG, .region = region, .position = invoke->position};
        add_release(graph, invoke->block, position + 2, region,
                    value_insert(graph, invoke->block, position, mark));
    }
}

// Small objects of a fixed size become variables, which the device's compiler may keep in registers.
static void try_local(Region *region, int64_t *bytes_left) {
    const Value *allocation = region->allocation;
    int64_t objects = allocation ? allocation->operands.count : 1, bytes = 0;
    if (allocation && (region->storage != STORAGE_TURNS || operand(allocation, 0)->op != OP_CONSTANT)) return;
    int64_t entries = objects * MAX(allocation ? operand(allocation, 0)->bits : 1, 1);
    EACH (slot, region->slots)
        if (slot_is_column(*slot))
            bytes += (int64_t)type_size((*slot)->type) * (slot_is_pooled(*slot) ? entries : objects);
    if (allocation && bytes > *bytes_left) return;
    *bytes_left -= bytes;
    region->local.objects = (int)objects;
    region->local.entries = (int)MIN(entries, INT32_MAX);
}

static void mark_published(const HeapShape *shape) {
    EACH (slot, shape->slots)
        if (slot_is_column(*slot) && (*slot)->read && !region_is_scratch((*slot)->owner))
            EACH (region, (*slot)->targets.regions) (*region)->is_published = (*region)->is_kept;
}

static void drop_needless_allocations(Graph *graph) {
    EACH_VALUE (each, graph) {
        Value *value = *each;
        if (value->op == OP_START && operand(value, 0)->replacement)
            value->replacement = operand(value, 0)->replacement;
        if (value->op != OP_NEW) continue;
        if (value->region->is_kept)
            value->operands.count = 1;
        else if (!value->region->compared && !region_has_columns(value->region))
            value->replacement = value_constant(graph, TYPE_INT, 0);
    }
    graph_apply_replacements(graph);
}

void settle_storage(Graph *graph, HeapShape *shape) {
    drop_needless_allocations(graph);
    simplify(graph);
    remove_dead_code(graph, shape);

    int64_t local_bytes = MAX_LOCAL_BYTES;
    EACH (region, shape->regions) {
        if (is_stacked(*region)) add_resets(graph, *region);
        if (region_is_scratch(*region) && *region != shape->stack) try_local(*region, &local_bytes);
    }
    Values invokes = {0};
    EACH_VALUE (value, graph)
        if ((*value)->op == OP_INVOKE) PUSH(graph->arena, invokes, *value);
    EACH (invoke, invokes) release_after(graph, shape, *invoke);
    mark_published(shape);
}
