#include "bytecode/instructions.h"
#include "bytecode/opcodes.h"

#include <inttypes.h>

static void put_cases(struct jfrf_buffer *out, const struct jfrf_instruction *at, bool is_table)
{
    jfrf_put_text(out, " {");
    for (uint32_t i = 1; i < at->target_count; i++) {
        int64_t key = is_table ? jfrf_signed_operand(at, 4, 4) + i - 1
                               : jfrf_signed_operand(at, 8 * (size_t)i, 4);
        jfrf_putf(out, " %" PRId64 ": %" PRId64 ",", key, jfrf_instruction_target(at, i));
    }
    jfrf_putf(out, " default: %" PRId64 " }", jfrf_instruction_target(at, 0));
}

static const char *element_name(int64_t code)
{
    static const char *const names[] = {"boolean", "char",  "float", "double",
                                        "byte",    "short", "int",   "long"};
    enum { FIRST = 4 };
    return code >= FIRST && code - FIRST < (int64_t)JFRF_COUNT(names) ? names[code - FIRST] : "?";
}

void jfrf_put_instruction(struct jfrf_buffer *out, const jfrf_java_method *method,
                          const struct jfrf_instruction *at)
{
    const struct jfrf_constants *constants = &jfrf_code_of(method)->owner->constants;
    struct jfrf_cursor c = {at->operands, at->end, NULL};
    enum jfrf_operands form = jfrf_opcode_operands(at->opcode);
    size_t width = at->is_wide ? 2 : 1;
    jfrf_putf(out, "%s%s", jfrf_opcode_name(at->opcode), at->is_wide ? "_w" : "");
    switch (form) {
    case JFRF_NO_OPERAND:
        break;
    case JFRF_BYTE_OPERAND:
    case JFRF_SHORT_OPERAND:
        jfrf_putf(out, " %" PRId64, jfrf_signed_operand(at, 0, jfrf_cursor_left(&c)));
        break;
    case JFRF_SLOT_OPERAND:
        jfrf_putf(out, " %u", at->slot);
        break;
    case JFRF_INCREMENT_OPERANDS:
        jfrf_putf(out, " %u, %" PRId64, at->slot, jfrf_signed_operand(at, width, width));
        break;
    case JFRF_NARROW_CONSTANT_OPERAND:
    case JFRF_CONSTANT_OPERAND:
    case JFRF_CALL_OPERANDS:
    case JFRF_DIMENSIONS_OPERANDS:
        jfrf_put_char(out, ' ');
        jfrf_put_constant(out, constants,
                          form == JFRF_NARROW_CONSTANT_OPERAND ? jfrf_cursor_byte(&c)
                                                               : jfrf_cursor_u2(&c));
        if (form == JFRF_DIMENSIONS_OPERANDS)
            jfrf_putf(out, ", %u", jfrf_cursor_byte(&c));
        break;
    case JFRF_ELEMENT_OPERAND:
        jfrf_putf(out, " %s", element_name(jfrf_cursor_byte(&c)));
        break;
    case JFRF_BRANCH_OPERAND:
    case JFRF_FAR_BRANCH_OPERAND:
        jfrf_putf(out, " %" PRId64, jfrf_instruction_target(at, 0));
        break;
    case JFRF_TABLE_OPERANDS:
    case JFRF_LOOKUP_OPERANDS:
        put_cases(out, at, form == JFRF_TABLE_OPERANDS);
        break;
    }
}
