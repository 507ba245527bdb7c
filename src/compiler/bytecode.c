// Decodes single instructions.
#include "compiler/bytecode.h"

static int read_u16(const uint8_t *at) {
    return at[0] << 8 | at[1];
}

static int32_t read_s32(const uint8_t *at) {
    return (int32_t)((uint32_t)read_u16(at) << 16 | (uint32_t)read_u16(at + 2));
}

// Wraps, so that a wild offset is merely outside the code.
static int jump_target(int from, int32_t offset) {
    return (int)((unsigned)from + (unsigned)offset);
}

static bool is_between(int opcode, int first, int last) {
    return opcode >= first && opcode <= last;
}

bool bytecode_is_conditional(int opcode) {
    return is_between(opcode, BC_IFEQ, BC_IF_ACMPNE) || opcode == BC_IFNULL || opcode == BC_IFNONNULL;
}

static bool names_a_local(int opcode) {
    return is_between(opcode, BC_ILOAD, BC_ALOAD) || is_between(opcode, BC_ISTORE, BC_ASTORE) ||
           opcode == BC_RET;
}

static bool has_short_offset(int opcode) {
    return bytecode_is_conditional(opcode) || opcode == BC_GOTO || opcode == BC_JSR;
}

static int plain_size(int opcode) {
    switch (opcode) {
    case BC_BIPUSH:
    case BC_LDC:
    case BC_NEWARRAY: return 2;
    case BC_SIPUSH:
    case BC_LDC_W:
    case BC_LDC2_W:
    case BC_IINC:
    case BC_NEW:
    case BC_ANEWARRAY:
    case BC_CHECKCAST:
    case BC_INSTANCEOF: return 3;
    case BC_MULTIANEWARRAY: return 4;
    case BC_INVOKEINTERFACE:
    case BC_INVOKEDYNAMIC:
    case BC_GOTO_W:
    case BC_JSR_W: return 5;
    default:
        if (has_short_offset(opcode) || is_between(opcode, BC_GETSTATIC, BC_INVOKESTATIC)) return 3;
        return names_a_local(opcode) ? 2 : 1;
    }
}

static bool decode_switch(const uint8_t *code, int code_size, Instruction *instruction) {
    bool dense = instruction->opcode == BC_TABLESWITCH;
    int header = (instruction->start + 4) & ~3, header_size = dense ? 12 : 8;
    if (header + header_size > code_size) return false;
    int64_t cases = read_s32(code + header + 4);
    if (dense) cases = read_s32(code + header + 8) - cases + 1;
    int64_t end = header + header_size + cases * (dense ? 4 : 8);
    if (cases < 0 || end > code_size) return false;
    instruction->operand = jump_target(instruction->start, read_s32(code + header));
    instruction->cases = (int)cases;
    instruction->table = code + header;
    instruction->size = (int)end - instruction->start;
    return true;
}

SwitchCase bytecode_case(const Instruction *instruction, int index) {
    const uint8_t *table = instruction->table;
    if (instruction->opcode == BC_TABLESWITCH)
        return (SwitchCase){read_s32(table + 4) + index,
                            jump_target(instruction->start, read_s32(table + 12 + 4 * (ptrdiff_t)index))};
    const uint8_t *pair = table + 8 + 8 * (ptrdiff_t)index;
    return (SwitchCase){read_s32(pair), jump_target(instruction->start, read_s32(pair + 4))};
}

static bool decode_wide(const uint8_t *bytes, int available, Instruction *instruction) {
    if (available < 4) return false;
    instruction->opcode = bytes[1];
    instruction->operand = read_u16(bytes + 2);
    instruction->size = instruction->opcode == BC_IINC ? 6 : 4;
    if (instruction->opcode != BC_IINC) return names_a_local(instruction->opcode);
    if (available < 6) return false;
    instruction->increment = (int16_t)read_u16(bytes + 4);
    return true;
}

static void expand_short_form(Instruction *instruction, int first_short, int first_plain) {
    int form = instruction->opcode - first_short;
    instruction->opcode = first_plain + form / 4;
    instruction->operand = form % 4;
}

static int signed_byte(uint8_t byte) {
    return byte < 128 ? byte : byte - 256;
}

bool bytecode_decode(const uint8_t *code, int code_size, int at, Instruction *instruction) {
    if (at < 0 || at >= code_size || code[at] > BC_JSR_W) return false;
    const uint8_t *bytes = code + at;
    int opcode = bytes[0];
    *instruction = (Instruction){.start = at, .size = plain_size(opcode), .opcode = opcode};
    if (opcode == BC_WIDE) return decode_wide(bytes, code_size - at, instruction);
    if (opcode == BC_TABLESWITCH || opcode == BC_LOOKUPSWITCH)
        return decode_switch(code, code_size, instruction);
    if (instruction->size > code_size - at) return false;

    if (is_between(opcode, BC_ILOAD_0, BC_ALOAD_3)) {
        expand_short_form(instruction, BC_ILOAD_0, BC_ILOAD);
    } else if (is_between(opcode, BC_ISTORE_0, BC_ASTORE_3)) {
        expand_short_form(instruction, BC_ISTORE_0, BC_ISTORE);
    } else if (opcode == BC_IINC) {
        instruction->operand = bytes[1];
        instruction->increment = signed_byte(bytes[2]);
    } else if (opcode == BC_GOTO_W) {
        instruction->opcode = BC_GOTO;
        instruction->operand = jump_target(at, read_s32(bytes + 1));
    } else if (instruction->size == 2) {
        instruction->operand = opcode == BC_BIPUSH ? signed_byte(bytes[1]) : bytes[1];
    } else if (instruction->size > 2) {
        instruction->operand = read_u16(bytes + 1);
        if (opcode == BC_SIPUSH) instruction->operand = (int16_t)instruction->operand;
        if (has_short_offset(opcode)) instruction->operand = at + (int16_t)instruction->operand;
    }
    return true;
}
