/* Decodes stack traces.
 *
 * Most of a stack's frames, from the root up, are those of some other stack too, and equal bytes
 * are equal frames. So stacks are visited in an order that puts like ones together (order.h),
 * and only the frames in which one differs from the last are decoded. */
#ifndef JFRF_FORMAT_STACKS_DECODER_H
#define JFRF_FORMAT_STACKS_DECODER_H

#include "format/stacks/standard_frames.h"
#include "format/value.h"

/* A frame of any shape. */
struct jfrf_recorded_frame {
    struct jfrf_value method, type;
    int32_t line, bci;
};

struct jfrf_stack_decoder {
    struct jfrf_chunk *chunk;
    const struct jfrf_type *type; /* of stack traces; NULL if the chunk declares none */
    const struct jfrf_field *frames, *truncated, *method, *frame_type, *line, *bci;
    bool is_standard; /* stacks are a flag and standard frames; others share nothing */
    JFRF_ARRAY(uint64_t) bits;

    const uint8_t *too_deep; /* the first stack past the limit, until it is reported */
    const uint8_t *last_end;
    JFRF_ARRAY(ptrdiff_t) last_starts; /* of the last stack's frames, root first, from its end */
    struct jfrf_standard_frames standard;
};

/* Prepares for a chunk that has just been opened. */
void jfrf_stack_decoder_start(struct jfrf_stack_decoder *decoder, struct jfrf_chunk *chunk);
void jfrf_stack_decoder_release(struct jfrf_context *context, struct jfrf_stack_decoder *decoder);

/* A decoder of standard stacks for another thread. It shares the cached methods, which must then
 * stay as they are. */
void jfrf_stack_decoder_copy(struct jfrf_stack_decoder *copy,
                             const struct jfrf_stack_decoder *from);
void jfrf_stack_decoder_release_copy(struct jfrf_context *context, struct jfrf_stack_decoder *copy);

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

/* Fills an empty run with `handles` until it has `enough` frames and stacks, if the decoder
 * `is_standard`. Some of its frames may be unnamed. It changes nothing in the chunk. */
void jfrf_stacks_decode(struct jfrf_stack_decoder *decoder, const uint32_t *handles, size_t count,
                        size_t enough, struct jfrf_stack_run *run);

/* Notes in the chunk if a stack that was decoded had too many frames. */
void jfrf_stack_report_depth(struct jfrf_stack_decoder *decoder);

/* For any shape. `handle` may be JFRF_NONE. The stack's frames are then read one by one. */
struct jfrf_stack_change jfrf_stack_open(struct jfrf_stack_decoder *decoder, uint32_t handle,
                                         struct jfrf_cursor *frames);
struct jfrf_recorded_frame jfrf_stack_read_frame(struct jfrf_stack_decoder *decoder,
                                                 struct jfrf_cursor *frames);

#endif
