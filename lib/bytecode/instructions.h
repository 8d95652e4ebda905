/* Walks a method's instructions:
 *
 *     for (struct jfrf_instruction at = {0}; jfrf_next_instruction(method, &at);)
 */
#ifndef JFRF_BYTECODE_INSTRUCTIONS_H
#define JFRF_BYTECODE_INSTRUCTIONS_H

#include "bytecode/class_file.h"

/* Where control goes, apart from an instruction's targets. */
enum jfrf_control { JFRF_GOES_ON, JFRF_STOPS, JFRF_CALLS_SUBROUTINE, JFRF_LEAVES_SUBROUTINE };

struct jfrf_instruction {
    uint32_t bci, size;
    uint8_t opcode; /* after any `wide` */
    bool is_wide;
    enum jfrf_control control;
    uint32_t slot, slot_count; /* the locals that it touches */
    bool reads_reference, writes_slots;
    uint32_t target_count; /* a switch's default is the first */
    const uint8_t *operands, *end;
};

/* Moves on from `at`, which starts as zero. False after the last. */
bool jfrf_next_instruction(const jfrf_java_method *method, struct jfrf_instruction *at);

/* The `size` bytes that lie `offset` bytes into the operands. */
int64_t jfrf_signed_operand(const struct jfrf_instruction *at, size_t offset, size_t size);

/* The bytecode index that a branch or switch leads to. */
int64_t jfrf_instruction_target(const struct jfrf_instruction *at, uint32_t which);

/* Fails with JFRF_INVALID_ARGUMENT, naming the method, unless an instruction starts at `bci`. */
jfrf_status jfrf_check_index(const jfrf_java_method *method, uint32_t bci, jfrf_error *error);

/* Fails with JFRF_CORRUPT unless the code is as class_file.h promises. */
jfrf_status jfrf_check_code(const struct jfrf_code *code, jfrf_error *error);

/* Appends one printable line, without index or newline: `invokestatic java/lang/Math.abs:(I)I`. */
void jfrf_put_instruction(struct jfrf_buffer *out, const jfrf_java_method *method,
                          const struct jfrf_instruction *at);

#endif
