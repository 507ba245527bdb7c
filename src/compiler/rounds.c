#include "compiler/rounds.h"

#include "compiler/passes.h"

static bool compares(const Value *value) {
    return value->op == OP_LT || value->op == OP_LE || value->op == OP_EQ;
}

static Value *next_of(const Loop *loop, const Value *phi) {
    return operand(phi, loop_contains(loop, loop->header->predecessors.at[1]));
}

// As ArrayList.forEach's test of its modCount is. It can only end the loop before the first round.
static bool is_entry_test(const Block *block, const Loop *loop) {
    return block == loop->header && block->end == END_BRANCH && is_invariant_in(block->condition, loop);
}

// NULL if several blocks can end it, or none.
static const Block *only_way_out(const Graph *graph, const Loop *loop) {
    const Block *only = NULL;
    EACH (block, graph->blocks) {
        if (!loop_contains(loop, *block) || !leaves_loop(*block, loop) || is_entry_test(*block, loop))
            continue;
        if (only) return NULL;
        only = *block;
    }
    return only;
}

// The passes want the test in the header. A do-while loop, or Kotlin's over a closed range, has it further
// on.
static void find_late_counter(const Graph *graph, Loop *loop) {
    const Block *header = loop->header, *end = only_way_out(graph, loop);
    if (!end || header->predecessors.count != 2 || !compares(end->condition)) return;
    int latch = loop_contains(loop, header->predecessors.at[1]);
    if (!dominates(end, header->predecessors.at[latch])) return;
    EACH (each, header->values)
        for (int side = 0; side < 2 && (*each)->op == OP_PHI && value_is_integer(*each); side++) {
            Value *phi = *each, *tested = operand(end->condition, side), *next = next_of(loop, phi);
            Value *limit = operand(end->condition, !side);
            if ((tested != phi && tested != next) || !step_of(phi, next) || !is_invariant_in(limit, loop))
                continue;
            loop->counter = phi;
            loop->start = operand(phi, !latch);
            loop->limit = limit;
            loop->step = step_of(phi, next);
        }
}

// The values of a round that are computed from what one variable held at its start.
typedef struct {
    const Graph *graph;
    const Loop *loop;
    bool *follows; // by value id
    Op op;         // OP_PHI until one is seen
    const Value *offender;
} Fold;

static int following_operands(const Fold *fold, const Value *value) {
    int count = 0;
    EACH (use, value->operands) count += fold->follows[(*use)->id];
    return count;
}

static void mark_followers(Fold *fold, const Value *variable) {
    fold->follows[variable->id] = true;
    for (bool grew = true; grew;) {
        grew = false;
        EACH_VALUE (value, fold->graph)
            if (!fold->follows[(*value)->id] && loop_contains(fold->loop, (*value)->block) &&
                following_operands(fold, *value))
                fold->follows[(*value)->id] = grew = true;
    }
}

static bool uses_op(Fold *fold, Op op) {
    if (fold->op == OP_PHI) fold->op = op;
    return fold->op == op;
}

static bool only_leads_to(const Block *side, const Block *merge) {
    EACH (value, side->values)
        if ((*value)->op == OP_STORE || (*value)->op == OP_ACCUMULATE || (*value)->op == OP_INVOKE)
            return false;
    return side->end == END_JUMP && side->successors[0] == merge;
}

// As in `if (x > best) best = x`, with nothing else under that condition. Gives the operation, or OP_PHI.
static Op read_choice(const Fold *fold, const Block *test) {
    if (test->end != END_BRANCH) return OP_PHI;
    const Value *condition = test->condition;
    if (condition->op != OP_LT && condition->op != OP_LE) return OP_PHI;
    const Value *smaller = operand(condition, 0), *larger = operand(condition, 1);
    const Block *merge = test->successors[0]->successors[0];
    if (!only_leads_to(test->successors[0], merge) || !only_leads_to(test->successors[1], merge))
        return OP_PHI;
    int holds = block_predecessor_index(merge, test->successors[0]),
        fails = block_predecessor_index(merge, test->successors[1]);
    Op op = OP_PHI;
    EACH (phi, merge->values) {
        if ((*phi)->op != OP_PHI || operand(*phi, holds) == operand(*phi, fails)) continue;
        const Value *taken = operand(*phi, holds), *other = operand(*phi, fails);
        if (op != OP_PHI || !((taken == smaller && other == larger) || (taken == larger && other == smaller)))
            return OP_PHI;
        op = taken == smaller ? OP_MIN : OP_MAX;
    }
    return fold->follows[condition->id] ? op : OP_PHI;
}

// Each path must pass the variable on, unless it has just been compared with what takes its place.
static bool passes_on(const Fold *fold, const Value *phi) {
    for (int index = 0; index < phi->operands.count; index++) {
        const Block *from = phi->block->predecessors.at[index];
        if (!fold->follows[operand(phi, index)->id] &&
            (from->predecessors.count != 1 || read_choice(fold, from->predecessors.at[0]) == OP_PHI))
            return false;
    }
    return true;
}

static bool fits_fold(Fold *fold, const Value *value) {
    EACH (use, value->operands)
        if (fold->follows[(*use)->id] && compares(*use) && !compares(value)) return false;
    if (compares(value)) return true;
    if (value->op == OP_PHI) return value->block != fold->loop->header && passes_on(fold, value);
    if (following_operands(fold, value) != 1) return false;
    if (value->op == OP_SUB) return fold->follows[operand(value, 0)->id] && uses_op(fold, OP_ADD);
    return OP_INFO[value->op].traits & COMMUTATIVE && uses_op(fold, value->op);
}

static bool is_fold(Fold *fold, const Value *variable) {
    const Block *header = fold->loop->header;
    mark_followers(fold, variable);
    fold->offender = next_of(fold->loop, variable);
    if (variable->type == TYPE_REFERENCE) return false;
    for (int index = 0; index < header->predecessors.count; index++)
        if (loop_contains(fold->loop, header->predecessors.at[index]) &&
            !fold->follows[operand(variable, index)->id])
            return false;
    EACH (each, fold->graph->blocks) {
        const Block *block = *each;
        if (!loop_contains(fold->loop, block)) continue;
        EACH (value, block->values)
            if (*value != variable && fold->follows[(*value)->id] && !fits_fold(fold, *value)) return false;
        if (block->end != END_BRANCH || !fold->follows[block->condition->id]) continue;
        Op choice = read_choice(fold, block);
        if (choice == OP_PHI || !uses_op(fold, choice)) return false;
    }
    return true;
}

// A merge has the place of whatever follows it.
static const Position *place_of_change(const Value *value) {
    for (int depth = 0; depth < MAX_CALL_DEPTH && value->op == OP_PHI; depth++) {
        const Value *latest = operand(value, 0);
        EACH (use, value->operands)
            if ((*use)->block && (!latest->block || (*use)->id > latest->id)) latest = *use;
        if (!latest->block) break;
        value = latest;
    }
    return value->position;
}

static void judge_variables(Arena *arena, Rounds *rounds, const Graph *graph) {
    EACH (each, rounds->loop->header->values) {
        const Value *variable = *each;
        if (variable->op != OP_PHI || variable == rounds->loop->counter) continue;
        Fold fold = {graph, rounds->loop, NEW_ARRAY(arena, bool, graph->value_count), OP_PHI, NULL};
        if (!is_fold(&fold, variable)) {
            rounds->kind = ROUNDS_CARRY_VALUE;
            rounds->reason.position = place_of_change(fold.offender);
            return;
        }
        rounds->folds++;
        rounds->fold = fold.op;
        rounds->fold_type = variable->type;
    }
}

// A stream may throw as a loop does. Whatever else the JVM would do for it, it would do out of order.
static bool has_order(const Reason *exit) {
    if (exit->kind == REASON_NOT_READY) return !exit->position || exit->position->method->owner->is_users;
    return !reason_is_fault(exit->kind) && exit->kind != REASON_NO_ROOM && exit->kind != REASON_RECURSION;
}

// `ranges` may be NULL.
static const Reason *find_exit(const Graph *graph, const Ranges *ranges, bool (*matters)(const Reason *)) {
    EACH (each, graph->blocks) {
        const Block *block = *each;
        if (ranges && !ranges->reachable[block->id]) continue;
        if (block->end == END_EXIT && matters(&graph->exits.at[block->exit - 1]))
            return &graph->exits.at[block->exit - 1];
        EACH (value, block->values)
            if ((*value)->op == OP_CHECK && matters(&graph->exits.at[(*value)->exit - 1]))
                return &graph->exits.at[(*value)->exit - 1];
    }
    return NULL;
}

static bool is_any(const Reason *exit) {
    return exit;
}

static bool refuses(Rounds *rounds, const Reason *reason) {
    if (reason) *rounds = (Rounds){.kind = ROUNDS_REFUSED, .reason = *reason};
    return reason;
}

Rounds judge_rounds(Arena *arena, Program *program) {
    const Graph *graph = &program->graph;
    Rounds rounds = {.kind = ROUNDS_END_EARLY};
    if (refuses(&rounds, program->refused ? &program->refusal : NULL)) return rounds;
    EACH (loop, graph->loops)
        if ((*loop)->header == graph->sampled_header) rounds.loop = *loop;
    // If each round exits, nothing is left of the loop but that exit.
    if (!rounds.loop && !refuses(&rounds, find_exit(graph, NULL, has_order)))
        refuses(&rounds, find_exit(graph, NULL, is_any));
    if (!rounds.loop) return rounds;
    if (!rounds.loop->counter) find_late_counter(graph, rounds.loop);
    if (!rounds.loop->counter) {
        rounds.kind = ROUNDS_UNCOUNTED;
    } else if (only_way_out(graph, rounds.loop)) {
        rounds.kind = ROUNDS_INDEPENDENT;
        judge_variables(arena, &rounds, graph);
    }
    return rounds;
}

// The graph lacks what a handler does. Returns a place that may throw into one, or NULL.
static const Position *find_caught_fault(const Ranges *ranges, const CodeLoop *code) {
    EACH (each, ranges->graph->blocks) {
        const Block *block = *each;
        if (!ranges->reachable[block->id]) continue;
        const Position *end =
            block->end == END_EXIT ? ranges->graph->exits.at[block->exit - 1].position : NULL;
        if (may_be_caught(end, code)) return end;
        EACH (value, block->values)
            if ((*value)->exit && ranges->unsafe[(*value)->id] && may_be_caught((*value)->position, code))
                return (*value)->position;
    }
    return NULL;
}

void judge_rounds_in_call(Arena *arena, Rounds *rounds, const CodeLoop *code, const Ranges *ranges) {
    if (refuses(rounds, find_exit(ranges->graph, ranges, has_order))) return;
    rounds->reason.position = find_caught_fault(ranges, code);
    if (rounds->reason.position) {
        rounds->kind = ROUNDS_CATCH;
        return;
    }
    const Value *store = find_store_between_rounds(arena, ranges, rounds->loop);
    if (!store) return;
    rounds->kind = ROUNDS_SHARE_PLACE;
    rounds->reason.position = store->position;
}
