/* One chunk, opened: its types, where each event and constant lies, and what is wrong with it.
 * Nothing is decoded until it is asked for. The struct is used again for the next chunk. */
#ifndef JFRF_FORMAT_CHUNK_H
#define JFRF_FORMAT_CHUNK_H

#include "base/buffer.h"
#include "base/varints.h"
#include "format/header.h"
#include "format/types.h"

struct jfrf_constant {
    uint64_t key;
    uint32_t offset, end;
};

/* What a chunk holds of one type. */
struct jfrf_contents {
    jfrf_ids events; /* offsets, in file order */
    uint64_t event_bytes;
    uint64_t lost_bytes; /* of the events, as far as any reading of them has found */
    JFRF_TABLE(struct jfrf_constant) pool; /* every definition; indexed at the first lookup */
    bool is_indexed;
    jfrf_ids by_key; /* position plus one; in place of the index where keys lie close together */
    uint64_t least_key;
    uint32_t first_handle; /* numbers the constants of all pools densely */
};

struct jfrf_chunk {
    struct jfrf_context *context;
    jfrf_varint_skipper *skip_varints;
    struct jfrf_header header; /* with the version as recorded */
    const uint8_t *bytes;      /* always in format 2 */
    size_t size;
    double ticks_per_ns;

    struct jfrf_types types;
    const struct jfrf_type *string_type;
    JFRF_ARRAY(struct jfrf_contents) contents; /* by type index */
    uint32_t handle_count;

    /* Bytes that may still be read through references, which a file could otherwise repeat until
     * the work is the square of its size. */
    uint64_t reference_budget;

    jfrf_error problem; /* the first; JFRF_OK for none */
    size_t problem_offset;
    uint64_t lost_bytes;

    struct jfrf_buffer metadata;  /* that `types` came from: the next chunk's is often the same */
    struct jfrf_buffer converted; /* from format 0.9 */
};

void jfrf_chunk_init(struct jfrf_chunk *chunk, struct jfrf_context *context);
void jfrf_chunk_release(struct jfrf_chunk *chunk);

/* Opens bytes that begin with a valid header, and borrows them. They may stop short of the chunk's
 * end. Tells whether anything can be read; either way, `problem` says what is wrong. */
bool jfrf_chunk_open(struct jfrf_chunk *chunk, const uint8_t *bytes, size_t size);

/* These keep the first problem. */
void jfrf_chunk_damaged(struct jfrf_chunk *chunk, const uint8_t *at, const char *format, ...)
    JFRF_PRINTF(3);
void jfrf_chunk_exceeds(struct jfrf_chunk *chunk, const uint8_t *at, enum jfrf_limit limit);

void jfrf_chunk_renew_budget(struct jfrf_chunk *chunk);

/* Spends from the reference budget, and tells whether there was enough. */
static inline bool jfrf_chunk_spend(struct jfrf_chunk *chunk, const uint8_t *at, uint64_t cost)
{
    if (JFRF_LIKELY(cost < chunk->reference_budget)) {
        chunk->reference_budget -= cost;
        return true;
    }
    chunk->reference_budget = 0;
    jfrf_chunk_exceeds(chunk, at, JFRF_LIMIT_REFERENCES);
    return false;
}

/* `type` may be NULL or undeclared, and then has nothing. */
static inline const struct jfrf_contents *jfrf_contents_of(const struct jfrf_chunk *chunk,
                                                           const struct jfrf_type *type)
{
    static const struct jfrf_contents nothing;
    return type && type->index != JFRF_NONE ? &chunk->contents.items[type->index] : &nothing;
}

/* A cursor over the fields of an event that the chunk has listed. */
JFRF_INLINE struct jfrf_cursor jfrf_event_payload(const struct jfrf_chunk *chunk, uint32_t offset)
{
    struct jfrf_cursor c = jfrf_cursor_over(chunk->bytes + offset, chunk->size - offset);
    uint64_t size = jfrf_cursor_varint(&c); /* checked when the event was listed */
    c.end = chunk->bytes + offset + size;
    jfrf_cursor_varint(&c);
    return c;
}

#endif
