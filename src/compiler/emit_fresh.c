// Spells allocations and recursive calls. All recursive functions are one C++ lambda, within which a call is
// a jump, with a stack of its own: so its depth is checked, and needs no setting of the driver.
#include "compiler/analysis.h"
#include "compiler/emit.h"

static void emit_size(Buffer *source, const Region *region, bool of_entries) {
    if (region->local.objects)
        buffer_printf(source, "%d", of_entries ? region->local.entries : region->local.objects);
    else
        emit_argument_name(source, (Argument){of_entries ? ARGUMENT_LENGTH : ARGUMENT_COUNT, NULL, region});
}

// An array whose length is fixed for this kernel becomes a variable too, and hides its arguments.
static int fixed_entries(const Region *region, const Tuning *tuning, int *bytes_left) {
    const Value *allocation = region->allocation;
    if (!allocation || region->local.objects || region->is_kept || region->storage != STORAGE_TURNS) return 0;
    Range length = tuning->fixed[operand(allocation, 0)->id];
    int64_t entries = length.low * allocation->operands.count;
    if (!range_is_point(length) || entries <= 0 || entries * 8 > *bytes_left) return 0;
    *bytes_left -= (int)entries * 8;
    return (int)entries;
}

static void emit_region_variables(Buffer *source, const Region *region, int entries) {
    if (region->allocation) buffer_printf(source, "    int start_r%d;\n", region->id);
    if (region->allocation && region->storage == STORAGE_STACK)
        buffer_printf(source, "    jlong top_r%d = 0;\n", region->id);
    if (entries) {
        buffer_printf(source, "    const int ");
        emit_size(source, region, true);
        buffer_printf(source, " = %d, ", entries);
        emit_size(source, region, false);
        buffer_printf(source, " = %d;\n", region->allocation->operands.count);
    }
    EACH (slot, region->slots) {
        if (!(region->local.objects || entries) || !slot_is_column(*slot)) continue;
        buffer_printf(source, "    %s ", c_type((*slot)->type));
        emit_column(source, *slot);
        buffer_printf(source, "[");
        emit_size(source, region, slot_is_pooled(*slot));
        buffer_printf(source, "];\n");
    }
}

void emit_fresh_variables(Buffer *source, const Program *program, const Tuning *tuning) {
    int bytes_left = MAX_LOCAL_BYTES / 2;
    EACH (region, program->shape.regions)
        emit_region_variables(source, *region, fixed_entries(*region, tuning, &bytes_left));
    if (program->draws_random) buffer_printf(source, "    jlong seed = jw_random_seed(launch, element);\n");
    EACH (each, program->graph.functions) {
        const Function *function = *each;
        if (!function->is_recursive) continue;
        if (function->result != TYPE_VOID)
            buffer_printf(source, "    %s f%d_result;\n", c_type(function->result), function->id);
        for (int index = 0; index < function->parameters.count; index++)
            buffer_printf(source, "    %s f%d_parameter%d;\n", c_type(function->parameters.at[index]),
                          function->id, index);
    }
}

static void emit_turn(Buffer *source, const Value *allocation) {
    int row = allocation->id, region = allocation->region->id, places = allocation->operands.count;
    buffer_printf(source, "v%d = 0; ", row);
    for (int rival = 1; rival < places; rival++) {
        buffer_printf(source, "%sjw_reference(%d, v%d) == ", rival == 1 ? "while (" : " || ", region, row);
        emit_name(source, operand(allocation, rival));
    }
    if (places > 1) buffer_printf(source, ") v%d++; ", row);
    buffer_printf(source, "if (!jw_take_turn(v%d, %d, ", row, places);
}

static void emit_clearing(Buffer *source, const Value *allocation, const Slot *slot, bool is_joint) {
    bool is_pooled = slot_is_pooled(slot);
    if (is_joint || is_pooled) {
        buffer_printf(source, is_joint ? "JW_CLEAR_TOGETHER(k, " : "for (int k = 0; k < ");
        if (is_pooled) emit_name(source, operand(allocation, 0));
        buffer_printf(source, "%s%s", is_pooled ? "" : "1", is_joint ? ") " : "; k++) ");
    }
    emit_column(source, slot);
    buffer_printf(source, is_pooled ? "[start_r%d + k] = 0; " : "[v%d] = 0; ",
                  is_pooled ? allocation->region->id : allocation->id);
}

void emit_allocation(Buffer *source, const Tuning *tuning, const Value *allocation) {
    const Region *region = allocation->region;
    bool is_joint = tuning->aids.waits && is_kept_once(region);
    if (is_joint) buffer_printf(source, "if (!jw_keep_together<%d>(launch, lane, ", allocation->id);
    if (region->is_kept || region->storage == STORAGE_STACK) {
        if (!is_joint) buffer_printf(source, region->is_kept ? "if (!jw_keep(" : "if (!jw_push(");
        buffer_printf(source, region->is_kept ? "launch.kept + %d, v%d, " : "top_r%d, v%d, ", region->id,
                      allocation->id);
        emit_size(source, region, false);
        buffer_printf(source, ", ");
    } else {
        emit_turn(source, allocation);
    }
    buffer_printf(source, "start_r%d, ", region->id);
    emit_name(source, operand(allocation, 0));
    buffer_printf(source, ", ");
    emit_size(source, region, true);
    buffer_printf(source, ")) return %d; ", allocation->exit);
    EACH (slot, region->slots)
        if (slot_is_column(*slot)) emit_clearing(source, allocation, *slot, is_joint);
    if (is_joint) buffer_printf(source, "jw_await_lanes(launch); ");
}

static void emit_parameters(Buffer *source, const Value *invoke) {
    for (int index = 0; index < invoke->operands.count; index++) {
        buffer_printf(source, "f%d_parameter%d = ", invoke->callee->id, index);
        emit_name(source, operand(invoke, index));
        buffer_printf(source, "; ");
    }
}

// A frame is the saved values, and then a word that says where to return to, and at what depth.
static void emit_push(Buffer *source, const Value *invoke) {
    buffer_printf(source, "if (stack_top + %d >= ", invoke->saved.count);
    emit_size(source, invoke->slot->owner, true);
    buffer_printf(source, ") return %d; ", invoke->exit);
    EACH (saved, invoke->saved) {
        emit_column(source, invoke->slot);
        buffer_printf(source, "[stack_top++] = jw_to_word(v%d); ", (*saved)->id);
    }
    emit_column(source, invoke->slot);
    buffer_printf(source, "[stack_top++] = jw_reference(%d, depth); ", invoke->id);
}

static void emit_inner_call(Buffer *source, const Value *invoke) {
    if (!invoke->is_tail) emit_push(source, invoke);
    buffer_printf(source, "if (++depth > %d) return %d; goto b%d; ", MAX_RECURSION, invoke->exit + 1,
                  invoke->callee->entry->id);
    if (invoke->is_tail) return;
    buffer_printf(source, "after_v%d: ; ", invoke->id);
    for (int index = invoke->saved.count - 1; index >= 0; index--) {
        buffer_printf(source, "jw_from_word(v%d, ", invoke->saved.at[index]->id);
        emit_column(source, invoke->slot);
        buffer_printf(source, "[--stack_top]); ");
    }
}

void emit_invoke(Buffer *source, const Value *invoke) {
    emit_parameters(source, invoke);
    if (invoke->block->function->is_recursive)
        emit_inner_call(source, invoke);
    else
        buffer_printf(source, "if (int exit = recurse(%d)) return exit; ", invoke->callee->id);
    if (invoke->type != TYPE_VOID)
        buffer_printf(source, "v%d = f%d_result; ", invoke->id, invoke->callee->id);
}

void emit_recursive_return(Buffer *source, const Program *program, const Function *function) {
    bool is_first = true;
    EACH_VALUE (each, &program->graph) {
        const Value *invoke = *each;
        if (invoke->op != OP_INVOKE || invoke->callee != function || invoke->is_tail ||
            !invoke->block->function->is_recursive)
            continue;
        if (is_first) {
            buffer_printf(source, "if (stack_top) { jlong word = ");
            emit_column(source, invoke->slot);
            buffer_printf(source, "[--stack_top]; depth = jw_row_of(word); switch (int(word)) { default: ");
        }
        buffer_printf(source, "case %d: goto after_v%d; ", invoke->id, invoke->id);
        is_first = false;
    }
    buffer_printf(source, "%sreturn 0;", is_first ? "" : "} } ");
}
