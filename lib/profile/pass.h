/* The pass over one chunk, which yields a part. Passes share nothing but their request, so any
 * number can run at once. The struct is used again for the next chunk, and must not move. */
#ifndef JFRF_PROFILE_PASS_H
#define JFRF_PROFILE_PASS_H

#include "frames/resolver.h"
#include "profile/counter.h"
#include "profile/part.h"

struct jfrf_pass {
    const struct jfrf_request *request;
    struct jfrf_window window;
    struct jfrf_chunk chunk;
    bool is_readable;
    bool is_profiler; /* the chunk is a profiler's, not the JVM's own */
    struct jfrf_symbols symbols;
    struct jfrf_resolver resolver;
    struct jfrf_counter counter;
    struct jfrf_part part;
    jfrf_ids recent_cells;   /* by hash */
    jfrf_cell_list cells[2]; /* async-profiler's samples go in two lanes */
    JFRF_ARRAY(uint64_t) bits;
    JFRF_TABLE(struct {
        int64_t key;
        uint32_t method;
    })
    compilations; /* by compile id */
    struct jfrf_buffer text;
};

void jfrf_pass_init(struct jfrf_pass *pass, struct jfrf_context *context,
                    const struct jfrf_request *request);
void jfrf_pass_release(struct jfrf_pass *pass);

/* Borrows `bytes` until the next run. What went wrong is in `chunk.problem`. */
void jfrf_pass_run(struct jfrf_pass *pass, const uint8_t *bytes, size_t size,
                   struct jfrf_window window);

/* The chunk's event type for a source, if the source applies and has events; otherwise NULL. */
const struct jfrf_type *jfrf_pass_type_of(const struct jfrf_pass *pass,
                                          const struct jfrf_source *source);

static inline const char *jfrf_thread_field(const struct jfrf_type *event)
{
    return jfrf_field_named(event, "sampledThread") ? "sampledThread" : "eventThread";
}

/* The steps of a run. */
void jfrf_read_facts(struct jfrf_pass *pass);
void jfrf_read_settings(struct jfrf_pass *pass);

#endif
