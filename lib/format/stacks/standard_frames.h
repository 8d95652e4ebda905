/* Decodes frames as every JVM and profiler writes them: a method, a line, an index and a type.
 *
 * The caller caches its ids for methods and types in the decoder, so that most frames are finished
 * in one step. The others are listed as unnamed, and hold positions in the pools, or JFRF_NONE. */
#ifndef JFRF_FORMAT_STACKS_STANDARD_FRAMES_H
#define JFRF_FORMAT_STACKS_STANDARD_FRAMES_H

#include "format/pools.h"
#include "format/stacks/run.h"

struct jfrf_cached_method {
    int32_t id;          /* negative until it is cached */
    int32_t lacks_lines; /* all ones or none */
};

/* Where a frame's numbers lie in a word, for one pattern of the bytes' top bits. */
struct jfrf_frame_layout {
    uint64_t method, line, bci; /* masks */
    uint64_t least_key; /* of the methods; if the frame is not simple, one that no key can reach */
};

/* For keys that are hashed, as the JVM's own are. */
struct jfrf_recent_method {
    uint64_t key;
    struct jfrf_cached_method method;
};

enum { JFRF_RECENT_METHOD_BITS = 12 };

struct jfrf_standard_frames {
    struct jfrf_chunk *chunk;
    struct jfrf_pool method_pool, type_pool;
    JFRF_ARRAY(struct jfrf_cached_method) methods; /* by key where keys index, else by position */
    int32_t types[0x80];                           /* by key; negative until it is cached */
    jfrf_ids unnamed;                              /* among the run's frames */
    struct jfrf_frame_layout layouts[256];
    uint8_t sizes[256];
    struct jfrf_recent_method recent[1 << JFRF_RECENT_METHOD_BITS];
};

/* Forgets what was cached. False if memory ran out. */
bool jfrf_standard_frames_start(struct jfrf_standard_frames *decoder, struct jfrf_chunk *chunk,
                                const struct jfrf_type *method, const struct jfrf_type *frame_type);
void jfrf_standard_frames_release(struct jfrf_context *context,
                                  struct jfrf_standard_frames *decoder);

/* A position is that of a key's earliest definition, or JFRF_NONE. */
void jfrf_cache_method(struct jfrf_standard_frames *decoder, uint32_t position, uint32_t id,
                       bool has_lines);
void jfrf_cache_type(struct jfrf_standard_frames *decoder, uint32_t position, uint32_t id);

/* Decodes any frame into its place in a run, and returns its size. */
ptrdiff_t jfrf_decode_frame(struct jfrf_standard_frames *decoder, const uint8_t *start,
                            const uint8_t *end, const struct jfrf_stack_run *run,
                            struct jfrf_frame_key *frame);

JFRF_INLINE struct jfrf_recent_method *jfrf_recent_method(struct jfrf_standard_frames *d,
                                                          uint64_t key)
{
    return &d->recent[key * 0x9E3779B97F4A7C15 >> (64 - JFRF_RECENT_METHOD_BITS)];
}

/* Tells whether its method and its type were cached. */
JFRF_INLINE bool jfrf_fill_simple_frame(jfrf_varint_extractor *extract,
                                        const struct jfrf_standard_frames *d, const uint8_t *start,
                                        size_t pattern, struct jfrf_cached_method method,
                                        struct jfrf_frame_key *frame)
{
    const struct jfrf_frame_layout *layout = &d->layouts[pattern];
    const uint64_t word = jfrf_load_word(start);
    const int32_t type = d->types[start[d->sizes[pattern] - 1]];
    frame->method = (uint32_t)method.id;
    frame->line = (int32_t)extract(word, layout->line) & ~method.lacks_lines;
    frame->type = (uint32_t)type;
    frame->bci = (int32_t)extract(word, layout->bci) | method.lacks_lines;
    return (method.id | type) >= 0;
}

/* Decodes a frame, if it is simple and of a method and a type that were cached. */
JFRF_INLINE bool jfrf_decode_simple_frame(jfrf_varint_extractor *extract,
                                          const struct jfrf_standard_frames *d,
                                          const uint8_t *start, size_t pattern,
                                          struct jfrf_frame_key *frame)
{
    const struct jfrf_frame_layout *layout = &d->layouts[pattern];
    const uint64_t slot = extract(jfrf_load_word(start), layout->method) - layout->least_key;
    return JFRF_LIKELY(slot < d->method_pool.key_count) &&
           jfrf_fill_simple_frame(extract, d, start, pattern, d->methods.items[slot], frame);
}

/* Likewise for a recent method, and returns the frame's size or 0. Its key may be long, but from
 * the key's last byte on the frame is simple. */
JFRF_INLINE size_t jfrf_decode_recent_frame(jfrf_varint_extractor *extract,
                                            struct jfrf_standard_frames *d, const uint8_t *start,
                                            struct jfrf_frame_key *frame)
{
    const unsigned top_bits = jfrf_top_bits_at(start), lead = (unsigned)__builtin_ctz(~top_bits);
    const uint8_t pattern = (uint8_t)(top_bits >> lead);
    if (!JFRF_LIKELY(lead < 8 && d->sizes[pattern]))
        return 0;
    const uint64_t key =
        extract(jfrf_load_word(start), UINT64_C(0x7F7F7F7F7F7F7F7F) >> 8 * (7 - lead));
    const struct jfrf_recent_method *recent = jfrf_recent_method(d, key);
    const bool is_decoded =
        recent->key == key &&
        jfrf_fill_simple_frame(extract, d, start + lead, pattern, recent->method, frame);
    return JFRF_LIKELY(is_decoded) ? lead + d->sizes[pattern] : 0;
}

/* The hot loop. It appends `count` frames to a run that has room, and stores where each starts,
 * relative to the cursor's end, downwards from `starts`. Each frame waits for the size of the one
 * before, so its pattern is looked at a frame early. */
JFRF_INLINE void jfrf_decode_frames(jfrf_varint_extractor *extract, struct jfrf_standard_frames *d,
                                    struct jfrf_cursor c, size_t count, struct jfrf_stack_run *run,
                                    ptrdiff_t *starts)
{
    const ptrdiff_t last = d->chunk->bytes + d->chunk->size - 16 - c.end;
    struct jfrf_frame_key *frame = run->frames.items + run->frames.count, *end = frame + count;
    run->frames.count += count;
    for (ptrdiff_t at = c.pos - c.end; frame < end; frame++) {
        uint8_t pattern = at <= last ? (uint8_t)jfrf_top_bits_at(c.end + at) : 0;
        while (*--starts = at, at <= last) {
            size_t size = d->sizes[pattern];
            if (!JFRF_LIKELY(jfrf_decode_simple_frame(extract, d, c.end + at, pattern, frame)))
                break;
            if (++frame == end)
                return;
            pattern = (uint8_t)(jfrf_top_bits_at(c.end + at) >> size);
            at += (ptrdiff_t)size;
        }
        const size_t size = at <= last && !d->method_pool.key_count
                                ? jfrf_decode_recent_frame(extract, d, c.end + at, frame)
                                : 0;
        at += size ? (ptrdiff_t)size : jfrf_decode_frame(d, c.end + at, c.end, run, frame);
    }
}

#endif
