/* Decodes stack traces into the caller's frame ids.
 *
 * A chunk repeats a few thousand frames millions of times, and equal bytes are equal frames. So a
 * frame's bytes are looked up in a cache as they stand, and decoded only when they miss. */
#ifndef JFRF_FORMAT_STACKS_H
#define JFRF_FORMAT_STACKS_H

#include "format/value.h"

struct jfrf_recorded_frame {
    struct jfrf_value method, type;
    int32_t line, bci;
};

/* Gives a frame its id. It may be asked about the same frame again. */
typedef uint32_t jfrf_frame_namer(void *user, const struct jfrf_recorded_frame *frame);

struct jfrf_cached_frame {
    uint64_t head; /* the frame's first eight bytes, padded with zeros */
    uint32_t tail; /* its next four */
    uint32_t id;
};

struct jfrf_stack_decoder {
    struct jfrf_chunk *chunk;
    jfrf_frame_namer *name_frame;
    void *user;
    const struct jfrf_type *type; /* of stack traces; NULL if the chunk declares none */
    const struct jfrf_field *frames, *truncated, *method, *frame_type, *line, *bci;
    JFRF_ARRAY(uint64_t) bits;
    JFRF_ARRAY(struct jfrf_cached_frame) cache; /* empty for frames of another shape */
};

/* Prepares for a chunk that has just been opened. */
void jfrf_stack_decoder_start(struct jfrf_stack_decoder *decoder, struct jfrf_chunk *chunk,
                              jfrf_frame_namer *name_frame, void *user);
void jfrf_stack_decoder_release(struct jfrf_context *context, struct jfrf_stack_decoder *decoder);

/* How many stacks the chunk defines. Their handles count from 0, in file order. */
static inline size_t jfrf_stack_count(const struct jfrf_stack_decoder *decoder)
{
    return jfrf_contents_of(decoder->chunk, decoder->type)->pool.count;
}

/* The handle of the stack that an event's field names, or JFRF_NONE. */
JFRF_INLINE uint32_t jfrf_stack_handle(const struct jfrf_stack_decoder *decoder,
                                       struct jfrf_value value)
{
    if (!value.is_key || value.field->type != decoder->type)
        return JFRF_NONE;
    return jfrf_pool_find(decoder->chunk, decoder->type, value.bits);
}

/* Replaces `ids` with a stack's frames, leaf first, and tells whether the writer truncated it. */
bool jfrf_stack_decode(struct jfrf_stack_decoder *decoder, uint32_t handle, jfrf_ids *ids);

#endif
