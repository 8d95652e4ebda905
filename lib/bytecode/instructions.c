#include "bytecode/instructions.h"

#include "bytecode/opcodes.h"

enum { LONG_TYPE = 1, DOUBLE_TYPE = 3, REFERENCE_TYPE, TYPES, SHORT_FORMS = 4 };

static int64_t take_signed(struct jfrf_cursor *c, size_t size)
{
    int64_t sign = INT64_C(1) << (8 * size - 1);
    return ((int64_t)jfrf_cursor_big_endian(c, size) ^ sign) - sign;
}

int64_t jfrf_signed_operand(const struct jfrf_instruction *at, size_t offset, size_t size)
{
    struct jfrf_cursor c = {at->operands, at->end, NULL};
    jfrf_cursor_take(&c, offset);
    return take_signed(&c, size);
}

static void take_switch(struct jfrf_cursor *c, struct jfrf_instruction *at, bool is_table)
{
    jfrf_cursor_take(c, 3 - at->bci % 4);
    at->operands = c->pos;
    jfrf_cursor_take(c, 4); /* the default */
    int64_t cases = take_signed(c, 4);
    if (is_table)
        cases = take_signed(c, 4) - cases + 1;
    if (cases < is_table)
        jfrf_cursor_fail(c, c->pos);
    else if (jfrf_cursor_take(c, (uint64_t)cases * (is_table ? 4 : 8)))
        at->target_count = (uint32_t)cases + 1;
    at->control = JFRF_STOPS;
}

static void take_operands(struct jfrf_cursor *c, struct jfrf_instruction *at)
{
    static const uint8_t sizes[] = {
        [JFRF_BYTE_OPERAND] = 1,
        [JFRF_SHORT_OPERAND] = 2,
        [JFRF_NARROW_CONSTANT_OPERAND] = 1,
        [JFRF_CONSTANT_OPERAND] = 2,
        [JFRF_CALL_OPERANDS] = 4,
        [JFRF_ELEMENT_OPERAND] = 1,
        [JFRF_DIMENSIONS_OPERANDS] = 3,
        [JFRF_BRANCH_OPERAND] = 2,
        [JFRF_FAR_BRANCH_OPERAND] = 4,
    };
    enum jfrf_operands form = jfrf_opcode_operands(at->opcode);
    at->operands = c->pos;
    if (form == JFRF_SLOT_OPERAND || form == JFRF_INCREMENT_OPERANDS) {
        size_t width = at->is_wide ? 2 : 1;
        at->slot = (uint32_t)jfrf_cursor_big_endian(c, width);
        at->slot_count = 1;
        jfrf_cursor_take(c, form == JFRF_INCREMENT_OPERANDS ? width : 0);
    } else if (at->is_wide) {
        jfrf_cursor_fail(c, c->pos);
    } else if (form == JFRF_TABLE_OPERANDS || form == JFRF_LOOKUP_OPERANDS) {
        take_switch(c, at, form == JFRF_TABLE_OPERANDS);
    } else {
        jfrf_cursor_take(c, sizes[form]);
        at->target_count = form == JFRF_BRANCH_OPERAND || form == JFRF_FAR_BRANCH_OPERAND;
    }
}

/* The type that the instruction moves if it is of this family, the loads or the stores, else -1. */
static int note_access(struct jfrf_instruction *at, int long_form, int short_form)
{
    int type = at->opcode - long_form, packed = at->opcode - short_form;
    if (packed >= 0 && packed < TYPES * SHORT_FORMS) {
        type = packed / SHORT_FORMS;
        at->slot = (uint32_t)(packed % SHORT_FORMS);
    }
    if (type < 0 || type >= TYPES)
        return -1;
    at->slot_count = type == LONG_TYPE || type == DOUBLE_TYPE ? 2 : 1;
    return type;
}

static void note_effects(struct jfrf_instruction *at)
{
    uint8_t opcode = at->opcode;
    at->reads_reference = note_access(at, JFRF_OP_ILOAD, JFRF_OP_ILOAD_0) == REFERENCE_TYPE;
    at->writes_slots =
        note_access(at, JFRF_OP_ISTORE, JFRF_OP_ISTORE_0) >= 0 || opcode == JFRF_OP_IINC;
    if (opcode == JFRF_OP_JSR || opcode == JFRF_OP_JSR_W)
        at->control = JFRF_CALLS_SUBROUTINE;
    else if (opcode == JFRF_OP_RET)
        at->control = JFRF_LEAVES_SUBROUTINE;
    else if ((opcode >= JFRF_OP_GOTO && opcode <= JFRF_OP_RETURN) || opcode == JFRF_OP_ATHROW ||
             opcode == JFRF_OP_GOTO_W)
        at->control = JFRF_STOPS;
}

bool jfrf_next_instruction(const jfrf_java_method *method, struct jfrf_instruction *at)
{
    *at = (struct jfrf_instruction){.bci = at->bci + at->size};
    if (at->bci >= method->code_size)
        return false;
    const uint8_t *start = jfrf_code_of(method)->bytes + at->bci;
    struct jfrf_cursor c = jfrf_cursor_over(start, method->code_size - at->bci);
    at->opcode = jfrf_cursor_byte(&c);
    at->is_wide = at->opcode == JFRF_OP_WIDE;
    if (at->is_wide)
        at->opcode = jfrf_cursor_byte(&c);
    if (at->opcode >= JFRF_OPCODES)
        return false;
    take_operands(&c, at);
    note_effects(at);
    at->end = c.pos;
    at->size = (uint32_t)(c.pos - start);
    return !c.failed_at;
}

int64_t jfrf_instruction_target(const struct jfrf_instruction *at, uint32_t which)
{
    enum jfrf_operands form = jfrf_opcode_operands(at->opcode);
    size_t offset = !which ? 0 : form == JFRF_TABLE_OPERANDS ? 8 + 4 * which : 4 + 8 * which;
    return at->bci + jfrf_signed_operand(at, offset, form == JFRF_BRANCH_OPERAND ? 2 : 4);
}

jfrf_status jfrf_check_index(const jfrf_java_method *method, uint32_t bci, jfrf_error *error)
{
    if (bci >= method->code_size)
        return jfrf_fail(error, JFRF_INVALID_ARGUMENT,
                         "%s.%s: index %u is past the code, which has %u bytes", method->class_name,
                         method->name, bci, method->code_size);
    struct jfrf_instruction at = {0};
    while (jfrf_next_instruction(method, &at) && at.bci + at.size <= bci)
        continue;
    if (at.bci == bci)
        return JFRF_OK;
    return jfrf_fail(error, JFRF_INVALID_ARGUMENT, "%s.%s: index %u is inside the %s at %u",
                     method->class_name, method->name, bci, jfrf_opcode_name(at.opcode), at.bci);
}

/* One bit for each index at which an instruction starts. */
struct starts {
    uint32_t code_size;
    uint8_t bits[(UINT16_MAX + 1) / 8];
};

static bool is_start(const struct starts *starts, int64_t bci)
{
    return bci >= 0 && bci < starts->code_size && (starts->bits[bci / 8] >> bci % 8 & 1);
}

static jfrf_status fail_at(jfrf_error *error, const jfrf_java_method *method, uint32_t bci,
                           const char *what)
{
    return jfrf_fail(error, JFRF_CORRUPT, "method %s, index %u: %s", method->name, bci, what);
}

jfrf_status jfrf_check_code(const struct jfrf_code *code, jfrf_error *error)
{
    const jfrf_java_method *method = &code->method;
    struct starts starts;
    starts.code_size = method->code_size;
    memset(starts.bits, 0, method->code_size / 8 + 1);
    struct jfrf_instruction at = {0};
    while (jfrf_next_instruction(method, &at)) {
        starts.bits[at.bci / 8] |= (uint8_t)(1 << at.bci % 8);
        if (at.slot + at.slot_count > method->max_locals)
            return fail_at(error, method, at.bci, "the slot is past the method's locals");
    }
    if (at.bci < method->code_size)
        return fail_at(error, method, at.bci, "the instruction is unknown, malformed or cut short");

    for (at = (struct jfrf_instruction){0}; jfrf_next_instruction(method, &at);)
        for (uint32_t i = 0; i < at.target_count; i++)
            if (!is_start(&starts, jfrf_instruction_target(&at, i)))
                return fail_at(error, method, at.bci, "the branch leads to no instruction");
    JFRF_EACH(handler, code->handlers)
        if (!is_start(&starts, handler->start) || !is_start(&starts, handler->target) ||
            (!is_start(&starts, handler->end) && handler->end != method->code_size))
            return fail_at(error, method, handler->start, "a handler does not fit the code");
    return JFRF_OK;
}
