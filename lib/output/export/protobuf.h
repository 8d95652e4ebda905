/* As much of the wire format of protocol buffers as pprof needs. */
#ifndef JFRF_OUTPUT_EXPORT_PROTOBUF_H
#define JFRF_OUTPUT_EXPORT_PROTOBUF_H

#include "base/buffer.h"

/* A bare number, as in a packed field. */
void jfrf_proto_varint(struct jfrf_buffer *out, uint64_t value);

/* Zero is the default, and is left out. */
void jfrf_proto_number(struct jfrf_buffer *out, unsigned field, uint64_t value);

/* A string, a message or a packed field. */
void jfrf_proto_bytes(struct jfrf_buffer *out, unsigned field, struct jfrf_bytes bytes);

/* A message of numbers alone, which are its fields 1, 2 and so on. */
void jfrf_proto_numbers(struct jfrf_buffer *out, unsigned field, const uint64_t *values,
                        size_t count);

#define JFRF_PROTO_NUMBERS(out, field, ...)                                                        \
    jfrf_proto_numbers(out, field, (const uint64_t[]){__VA_ARGS__},                                \
                       JFRF_COUNT(((const uint64_t[]){__VA_ARGS__})))

#endif
