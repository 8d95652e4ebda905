/* Decodes stack traces.
 *
 * Most of a stack's frames, from the root up, are those of some other stack too, and equal bytes
 * are equal frames. So stacks are visited in an order that puts like ones together, and only the
 * frames in which one differs from the last are decoded. */
#ifndef JFRF_FORMAT_STACKS_H
#define JFRF_FORMAT_STACKS_H

#include "base/sort.h"
#include "format/value.h"

/* A frame of any shape. */
struct jfrf_recorded_frame {
    struct jfrf_value method, type;
    int32_t line, bci;
};

/* A frame as every JVM and profiler writes it: a method, a line, an index and a type. */
struct jfrf_usual_frame {
    uint32_t method, type; /* positions in their pools, or JFRF_NONE */
    int32_t line, bci;
};

struct jfrf_recorded_stack {
    size_t shared; /* frames at the root that the last stack had too */
    size_t fresh;  /* the others, which `frames` starts with, leaf first */
    struct jfrf_cursor frames;
    const uint8_t *readable;
    uint32_t *start; /* among `last_starts`, of the frame that was read last */
    bool is_truncated;
};

struct jfrf_stack_decoder {
    struct jfrf_chunk *chunk;
    const struct jfrf_type *type; /* of stack traces; NULL if the chunk declares none */
    const struct jfrf_field *frames, *truncated, *method, *frame_type, *line, *bci;
    bool is_usual; /* stacks are a flag and usual frames; others share nothing */
    JFRF_ARRAY(uint64_t) bits;

    const uint8_t *last_end;
    jfrf_ids last_starts; /* of the last stack's frames, root first, in bytes before its end */
    struct jfrf_pool methods, frame_types;
    JFRF_ARRAY(struct jfrf_keyed) order; /* the handles to come, for prefetching */
    size_t visited;
};

/* Prepares for a chunk that has just been opened. */
void jfrf_stack_decoder_start(struct jfrf_stack_decoder *decoder, struct jfrf_chunk *chunk);
void jfrf_stack_decoder_release(struct jfrf_context *context, struct jfrf_stack_decoder *decoder);

/* The chunk's stacks. Their handles count from 0, in file order. */
static inline const struct jfrf_contents *jfrf_stack_pool(const struct jfrf_stack_decoder *decoder)
{
    return jfrf_contents_of(decoder->chunk, decoder->type);
}

/* Makes the next stack share nothing with the last. */
static inline void jfrf_stack_forget(struct jfrf_stack_decoder *decoder)
{
    decoder->last_starts.count = 0;
}

/* Rearranges handles into the order in which to open them. */
void jfrf_stacks_arrange(struct jfrf_stack_decoder *decoder, jfrf_ids *handles);

/* `handle` may be JFRF_NONE. All the fresh frames must be read before the next stack is opened. */
struct jfrf_recorded_stack jfrf_stack_open(struct jfrf_stack_decoder *decoder, uint32_t handle);

struct jfrf_recorded_frame jfrf_stack_read_frame(struct jfrf_stack_decoder *decoder,
                                                 struct jfrf_cursor *frames);

/* Takes the place of the above if the decoder `is_usual`. */
JFRF_INLINE struct jfrf_usual_frame jfrf_stack_read_usual(const struct jfrf_stack_decoder *decoder,
                                                          struct jfrf_recorded_stack *stack,
                                                          jfrf_varint_extractor *extract)
{
    uint64_t bits[4];
    *--stack->start = (uint32_t)jfrf_cursor_left(&stack->frames);
    jfrf_four_varints(extract, &stack->frames, stack->readable, bits);
    return (struct jfrf_usual_frame){jfrf_pool_position(&decoder->methods, bits[0]),
                                     jfrf_pool_position(&decoder->frame_types, bits[3]),
                                     (int32_t)bits[1], (int32_t)bits[2]};
}

#endif
