// Reads off a finished graph what the runtime must know, and what a device could not do after all.
#include "compiler/compile.h"

#include "compiler/passes.h"

#include <string.h>

static bool refusing(Reason *refusal, ReasonKind kind, const char *subject, const Position *position) {
    *refusal = (Reason){.kind = kind, .subject = subject, .position = position};
    return false;
}

static bool is_plain_arithmetic(const Value *value) {
    if (value->op == OP_LOAD) return value->slot->owner->kind != REGION_FRESH;
    return value->op != OP_STORE && value->op != OP_ACCUMULATE && value->op != OP_NEW &&
           value->op != OP_INVOKE && value->op != OP_RANDOM;
}

static bool check_value(const Program *program, const Value *value, Reason *refusal) {
    const Function *function = value->block->function;
    const Region *made = value->op == OP_NEW ? value->region : NULL;
    if (value->op == OP_UNKNOWN) return refusing(refusal, REASON_SHARED_ATOMIC, "atomic", value->position);
    if (value->op == OP_STREAM || (made && made->is_kept && made->lambda))
        return refusing(refusal, REASON_KEEPS_LAMBDA, NULL, value->position);
    if (made && made->is_published && made->is_synchronised)
        return refusing(refusal, REASON_LOCK, NULL, value->position);
    if (function != program->graph.functions.at[0] && !function->is_recursive && !is_plain_arithmetic(value))
        return refusing(refusal, REASON_OPERATOR, NULL, value->position);
    return true;
}

// Returns whether a path has several. Until one is found in a loop, one pass in order counts them.
static bool count_outputs(Program *program) {
    enum {
        NONE = 1,
        ONE = 2
    };
    const Graph *graph = &program->graph;
    int *counts = NEW_ARRAY(&program->code, int, graph->blocks.count);
    counts[graph->functions.at[0]->entry->id] = NONE;
    EACH (each, graph->blocks) {
        const Block *block = *each;
        EACH (from, block->predecessors) counts[block->id] |= counts[(*from)->id];
        EACH (value, block->values) {
            if ((*value)->op != OP_OUTPUT) continue;
            if (counts[block->id] & ONE || block->loop || block->function->is_recursive) return true;
            counts[block->id] = ONE;
        }
        program->may_drop |= block->end == END_RETURN && counts[block->id] & NONE;
    }
    return false;
}

static bool check_chances(const Graph *graph, Reason *refusal) {
    EACH (block, graph->blocks) {
        const Reason *exit = (*block)->end == END_EXIT ? &graph->exits.at[(*block)->exit - 1] : NULL;
        if (exit && exit->by_chance &&
            (exit->kind == REASON_OUTSIDE || exit->kind == REASON_TEXT || exit->kind == REASON_LOCK ||
             exit->kind == REASON_SYNCHRONIZED))
            return refusing(refusal, REASON_BY_CHANCE, NULL, exit->position);
    }
    return true;
}

static void list_arguments(Program *program) {
    Arena *arena = &program->code;
    EACH (each, program->shape.regions) {
        const Region *region = *each;
        bool is_sized = region->kind == REGION_FRESH
                            ? !region->local.objects && (region->allocation || region_has_columns(region))
                            : region_slot(region, SLOT_DELTAS) != NULL;
        if (is_sized || region->length_needed)
            PUSH(arena, program->arguments, (Argument){ARGUMENT_LENGTH, NULL, region});
        if (is_sized) PUSH(arena, program->arguments, (Argument){ARGUMENT_COUNT, NULL, region});
    }
    EACH (each, program->shape.slots) {
        const Slot *slot = *each;
        if (slot_is_input(slot) && slot->read)
            PUSH(arena, program->arguments, (Argument){ARGUMENT_FIELD, slot, NULL});
        if (!slot_is_column(slot) || slot->owner->local.objects) continue;
        PUSH(arena, program->arguments, (Argument){ARGUMENT_DATA, slot, slot->owner});
        if (slot_is_listed(slot))
            PUSH(arena, program->arguments, (Argument){ARGUMENT_PATTERN, slot, slot->owner});
        if (slot_is_marked(slot))
            PUSH(arena, program->arguments, (Argument){ARGUMENT_MARKS, slot, slot->owner});
    }
}

static void describe_heap(Program *program) {
    program->has_tables = program->output == TYPE_REFERENCE && program->terminal != TERMINAL_EACH &&
                          program->terminal != TERMINAL_COUNT;
    EACH (region, program->shape.regions) program->keeps_objects |= (*region)->is_kept;
    EACH (each, program->shape.slots) {
        const Slot *slot = *each;
        if (slot_is_input(slot)) program->has_tables |= slot->read && slot->type == TYPE_REFERENCE;
        if (!slot_is_column(slot) || region_is_scratch(slot->owner)) continue;
        program->has_tables |=
            slot->type == TYPE_REFERENCE || slot->kind == SLOT_DELTAS || slot->owner->kind != REGION_SINGLE;
    }
}

// The JDK reads a list's fields to make a stream of it, and the look ahead does not see that.
static bool is_field_of_list(const Slot *slot) {
    return slot->field && !slot->field->owner->is_users && strstr(slot->field->owner->name, "List");
}

static bool is_resident_kind(const Region *region) {
    if (region->kind == REGION_FRESH) return !region->is_kept;
    EACH (each, region->slots) {
        const Slot *slot = *each;
        if (slot->kind == SLOT_MEMORY || slot->kind == SLOT_DELTAS ||
            (slot->written && (slot->type == TYPE_REFERENCE || is_field_of_list(slot))))
            return false;
    }
    return true;
}

static bool can_reside(const Program *program) {
    EACH (region, program->shape.regions)
        if (!is_resident_kind(*region)) return false;
    return !program->draws_random &&
           (program->terminal == TERMINAL_EACH || terminal_folds(program->terminal));
}

bool summarise(Program *program, Reason *refusal) {
    EACH_VALUE (value, &program->graph) {
        if (!check_value(program, *value, refusal)) return false;
        program->draws_random |= (*value)->op == OP_RANDOM;
    }
    if (!check_chances(&program->graph, refusal)) return false;
    bool defers_outputs = program->shape.plan->expands && program->terminal == TERMINAL_COLLECT;
    if (defers_outputs && !can_defer_outputs(&program->graph, refusal)) return false;
    program->may_drop = program->has_many_outputs;
    if (!program->has_many_outputs && count_outputs(program)) shape_learn(&program->shape, LESSON_OUTPUTS, 0);
    describe_heap(program);
    program->can_reside = can_reside(program);
    list_arguments(program);
    return program->arguments.count <= MAX_KERNEL_ARGUMENTS ||
           refusing(refusal, REASON_TOO_LARGE, "too many arrays and fields", NULL);
}
