/* The opcodes that are treated apart, and the form of each one's operands. */
#ifndef JFRF_BYTECODE_OPCODES_H
#define JFRF_BYTECODE_OPCODES_H

#include <stdint.h>

enum jfrf_opcode {
    JFRF_OP_ILOAD = 21, /* then long, float, double and reference, as with the next three */
    JFRF_OP_ILOAD_0 = 26,
    JFRF_OP_ISTORE = 54,
    JFRF_OP_ISTORE_0 = 59,
    JFRF_OP_IINC = 132,
    JFRF_OP_GOTO = 167,
    JFRF_OP_JSR = 168,
    JFRF_OP_RET = 169,
    JFRF_OP_RETURN = 177,
    JFRF_OP_ATHROW = 191,
    JFRF_OP_WIDE = 196,
    JFRF_OP_GOTO_W = 200,
    JFRF_OP_JSR_W = 201,
    JFRF_OPCODES
};

enum jfrf_operands {
    JFRF_NO_OPERAND,
    JFRF_BYTE_OPERAND,
    JFRF_SHORT_OPERAND,
    JFRF_SLOT_OPERAND,
    JFRF_INCREMENT_OPERANDS,
    JFRF_NARROW_CONSTANT_OPERAND,
    JFRF_CONSTANT_OPERAND,
    JFRF_CALL_OPERANDS, /* a constant, and two bytes that say nothing more */
    JFRF_ELEMENT_OPERAND,
    JFRF_DIMENSIONS_OPERANDS,
    JFRF_BRANCH_OPERAND,
    JFRF_FAR_BRANCH_OPERAND,
    JFRF_TABLE_OPERANDS,
    JFRF_LOOKUP_OPERANDS
};

/* Both take an opcode below JFRF_OPCODES. */
const char *jfrf_opcode_name(uint8_t opcode);
enum jfrf_operands jfrf_opcode_operands(uint8_t opcode);

#endif
