/* Method descriptors, such as (I[JLjava/lang/String;)V. */
#ifndef JFRF_BYTECODE_DESCRIPTOR_H
#define JFRF_BYTECODE_DESCRIPTOR_H

#include "base/intern.h"

enum { JFRF_MOST_ARGUMENT_SLOTS = 255 };

struct jfrf_java_type {
    char kind;              /* one of BCDFIJSZV, or L for any reference, arrays too */
    struct jfrf_bytes text; /* borrowed from the descriptor, with no NUL after it */
};

struct jfrf_descriptor {
    struct jfrf_java_type arguments[JFRF_MOST_ARGUMENT_SLOTS], result; /* without the receiver */
    size_t argument_count;
};

/* Fails with JFRF_INVALID_ARGUMENT, quoting the text. */
jfrf_status jfrf_descriptor_parse(const char *text, struct jfrf_descriptor *descriptor,
                                  jfrf_error *error);

#endif
