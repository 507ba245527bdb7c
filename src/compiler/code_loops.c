#include "compiler/code_loops.h"

static JavaType type_of_local(const Instruction *instruction) {
    static const JavaType TYPES[] = {TYPE_INT, TYPE_LONG, TYPE_FLOAT, TYPE_DOUBLE, TYPE_REFERENCE};
    int opcode = instruction->opcode;
    if (bytecode_is_load(opcode)) return TYPES[opcode - BC_ILOAD];
    if (bytecode_is_store(opcode)) return TYPES[opcode - BC_ISTORE];
    return opcode == BC_IINC ? TYPE_INT : TYPE_VOID;
}

typedef LIST(Instruction) Instructions;

static Instructions instructions_of(Arena *arena, const JavaMethod *method, const CodeBlock *block) {
    Instructions all = {0};
    Instruction instruction;
    for (int at = block->start; at < block->end; at += instruction.size) {
        bytecode_decode(method->code, method->code_size, at, &instruction);
        PUSH(arena, all, instruction);
    }
    return all;
}

// The blocks after the header that lead back to it.
static void find_body(const CodeFlow *flow, CodeLoop *loop) {
    loop->body[loop->header->order] = true;
    for (bool grew = true; grew;) {
        grew = false;
        for (int order = flow->blocks.count - 1; order > loop->header->order; order--)
            EACH (successor, flow->blocks.at[order]->successors)
                if (!loop->body[order] && loop->body[(*successor)->order]) loop->body[order] = grew = true;
    }
}

static void note_local(CodeLoop *loop, const Instruction *instruction) {
    JavaType type = type_of_local(instruction);
    if (type == TYPE_VOID) return;
    int local = instruction->operand;
    loop->changed[local] |= !bytecode_is_load(instruction->opcode);
    if (loop->header->live[local] && loop->inputs[local] == TYPE_VOID) loop->inputs[local] = type;
}

enum {
    NOT_REPEATABLE = 1 << 20
};

// What may have been set again since an instruction.
typedef struct {
    bool *locals, fields;
} Stale;

// How many values it takes from the stack to leave one.
static int operands_of(const Instruction *instruction, const Stale *stale) {
    int opcode = instruction->opcode;
    if (bytecode_is_load(opcode)) return stale->locals[instruction->operand] ? NOT_REPEATABLE : 0;
    if (stale->fields && (opcode == BC_GETFIELD || opcode == BC_GETSTATIC)) return NOT_REPEATABLE;
    if ((opcode >= BC_ICONST_M1 && opcode <= BC_LDC2_W) || opcode == BC_GETSTATIC) return 0;
    if (opcode == BC_GETFIELD || opcode == BC_ARRAYLENGTH || (opcode >= BC_INEG && opcode <= BC_DNEG) ||
        (opcode >= BC_I2L && opcode <= BC_I2S))
        return 1;
    return opcode >= BC_IADD && opcode <= BC_LXOR ? 2 : NOT_REPEATABLE;
}

static void add_initialiser(Arena *arena, CodeLoop *loop, const Instruction *first, const Instruction *store,
                            const Stale *stale) {
    const Instruction *start = store;
    int needed = 1;
    while (needed && needed < NOT_REPEATABLE / 2 && start > first) needed += operands_of(--start, stale) - 1;
    if (needed) return;
    Initialiser initialiser = {{start->start, store->start + store->size}, .local = store->operand};
    for (; start < store; start++) {
        if (!bytecode_is_load(start->opcode)) continue;
        loop->inputs[start->operand] = type_of_local(start);
        PUSH(arena, initialiser.operands, start->operand);
    }
    Instructions test = instructions_of(arena, loop->method, loop->header);
    EACH (use, test)
        initialiser.sets_counter |=
            bytecode_is_load(use->opcode) && use->operand == store->operand && loop->changed[store->operand];
    PUSH(arena, loop->initialisers, initialiser);
}

static void find_initialisers(Arena *arena, CodeLoop *loop, const CodeBlock *before) {
    Instructions all = instructions_of(arena, loop->method, before);
    bool *is_set_later = NEW_ARRAY(arena, bool, loop->method->local_count);
    Stale stale = {arena_copy(arena, loop->changed, (size_t)loop->method->local_count), false};
    for (int index = all.count - 1; index >= 0; index--) {
        const Instruction *last = &all.at[index];
        int local = last->operand;
        stale.fields |=
            last->opcode == BC_PUTSTATIC || (last->opcode >= BC_PUTFIELD && last->opcode <= BC_INVOKEDYNAMIC);
        if (!bytecode_is_store(last->opcode) && last->opcode != BC_IINC) continue;
        bool is_integer = last->opcode == BC_ISTORE || type_of_local(last) == TYPE_LONG;
        stale.locals[local] = true;
        if (is_integer && !is_set_later[local] && loop->inputs[local] != TYPE_VOID)
            add_initialiser(arena, loop, all.at, last, &stale);
        is_set_later[local] = true;
    }
}

// NULL if there are several.
static const CodeBlock *block_before(const CodeFlow *flow, const CodeLoop *loop) {
    const CodeBlock *only = NULL;
    for (int order = 0; order < loop->header->order; order++)
        EACH (successor, flow->blocks.at[order]->successors) {
            if (*successor != loop->header) continue;
            if (only) return NULL;
            only = flow->blocks.at[order];
        }
    return only;
}

static CodeLoop describe_loop(Arena *arena, const JavaMethod *method, const CodeBlock *header) {
    const CodeFlow *flow = method->flow;
    CodeLoop loop = {.method = method,
                     .header = header,
                     .body = NEW_ARRAY(arena, bool, flow->blocks.count),
                     .changed = NEW_ARRAY(arena, bool, method->local_count),
                     .inputs = NEW_ARRAY(arena, JavaType, method->local_count)};
    find_body(flow, &loop);
    EACH (block, flow->blocks) {
        if (!loop.body[(*block)->order]) continue;
        Instructions all = instructions_of(arena, method, *block);
        EACH (instruction, all) note_local(&loop, instruction);
    }
    const CodeBlock *before = block_before(flow, &loop);
    if (before) find_initialisers(arena, &loop, before);
    return loop;
}

CodeLoops find_code_loops(Arena *arena, JavaMethod *method) {
    CodeLoops loops = {0};
    if (method->code && !method->flow)
        method->flow = bytecode_flow(arena, method->code, method->code_size, method->local_count);
    if (!method->flow) return loops;
    EACH (block, method->flow->blocks)
        if ((*block)->is_loop_header) PUSH(arena, loops, describe_loop(arena, method, *block));
    return loops;
}

bool complete_sample(Arena *arena, SampledLoop *sample) {
    const CodeLoop *loop = sample->code;
    for (int index = loop->initialisers.count - 1; index >= 0; index--) {
        const Initialiser *initialiser = &loop->initialisers.at[index];
        bool is_used = loop->changed[initialiser->local] || !sample->is_known[initialiser->local];
        EACH (local, initialiser->operands) is_used &= sample->is_known[*local];
        if (!is_used) continue;
        PUSH(arena, sample->prologue, initialiser->span);
        sample->is_known[initialiser->local] = true;
        sample->knows_start |= initialiser->sets_counter;
    }
    // What the loop changes may be dead just now, and then any value will do.
    for (int local = 0; local < loop->method->local_count; local++)
        if (loop->inputs[local] != TYPE_VOID && loop->header->live[local] && !loop->changed[local] &&
            !sample->is_known[local])
            return false;
    return true;
}

bool code_loop_contains(const CodeLoop *loop, int offset) {
    if (offset < 0 || offset >= loop->method->code_size) return false;
    CodeBlock *const *block_at = loop->method->flow->block_at;
    int start = offset;
    while (!block_at[start]) start--;
    const CodeBlock *block = block_at[start];
    return block->order >= 0 && offset < block->end && loop->body[block->order];
}

// JVMTI does not show the table of handlers, but they are the code that the flow does not reach.
bool code_catches(const JavaMethod *method, const CodeLoop *loop) {
    Instruction instruction;
    for (int at = 0; at < method->code_size;) {
        const CodeBlock *block = method->flow->block_at[at];
        if (block && block->order >= 0) {
            at = block->end;
            continue;
        }
        if (!loop || !bytecode_decode(method->code, method->code_size, at, &instruction)) return true;
        at += instruction.size;
        if (instruction.start > loop->header->start &&
            ((bytecode_has_target(&instruction) && code_loop_contains(loop, instruction.operand)) ||
             (bytecode_falls_through(&instruction) && code_loop_contains(loop, at))))
            return true;
    }
    return false;
}

bool may_be_caught(const Position *position, const CodeLoop *loop) {
    for (; position; position = position->caller) {
        bool is_loops = loop && !position->caller;
        if (position->method->owner->is_users &&
            (is_loops ? code_catches(loop->method, loop) : code_catches(position->method, NULL)))
            return true;
    }
    return false;
}

int line_of_offset(const JavaMethod *method, int offset) {
    LineStart nearest = {.start = -1};
    EACH (entry, method->lines)
        if (entry->start <= offset && entry->start > nearest.start) nearest = *entry;
    return nearest.line;
}
