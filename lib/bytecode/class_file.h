/* A class file, as far as its methods' code goes. Reading one checks that every instruction is
 * whole, and that every branch, handler and slot is in range. It does not verify types. */
#ifndef JFRF_BYTECODE_CLASS_FILE_H
#define JFRF_BYTECODE_CLASS_FILE_H

#include "bytecode/constants.h"

#include <jfrframes/bytecode.h>

struct jfrf_handler {
    uint16_t start, end, target; /* bytecode indexes; `end` is not covered */
};

struct jfrf_line_start {
    uint16_t bci, line; /* in the source; 0 if it has none */
    uint16_t written;   /* as the class file and a recording have it: see source_map.h */
};

struct jfrf_variable {
    uint16_t start, length, slot;
    const char *name;
};

struct jfrf_code {
    jfrf_java_method method; /* first, so that the public pointer leads here */
    const jfrf_class *owner;
    const uint8_t *bytes;
    JFRF_ARRAY(struct jfrf_handler) handlers;
    JFRF_ARRAY(struct jfrf_line_start) lines; /* by index */
    JFRF_ARRAY(struct jfrf_variable) variables;
};

struct jfrf_class {
    struct jfrf_context *context;
    struct jfrf_arena arena;
    const char *name;
    const char *origin; /* "app.jar!/a/B.class"; "" if it came from bytes */
    bool has_source_map;
    struct jfrf_constants constants;
    JFRF_ARRAY(struct jfrf_code) methods;
};

/* Keeps a copy of the bytes. The class must stay where it is. Release it either way. */
jfrf_status jfrf_class_parse(jfrf_class *java_class, struct jfrf_context *context,
                             struct jfrf_bytes bytes, jfrf_error *error);
void jfrf_class_release(jfrf_class *java_class);

/* Copies a caller's options, which may be NULL, and starts a context from them. */
jfrf_status jfrf_class_context(struct jfrf_context *context, jfrf_class_options *known,
                               const jfrf_class_options *given, jfrf_error *error);

static inline const struct jfrf_code *jfrf_code_of(const jfrf_java_method *method)
{
    return (const struct jfrf_code *)method;
}

/* The source line of a bytecode index, or 0 if the class does not say. */
int32_t jfrf_line_of_index(const jfrf_java_method *method, uint32_t bci);

/* The source line for a line that was recorded. One that the method lacks stays as it is. */
int32_t jfrf_source_line(const jfrf_java_method *method, int32_t recorded);

#endif
