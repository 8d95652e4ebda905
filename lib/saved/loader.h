/* What the versions of the format share while one is being loaded. */
#ifndef JFRF_SAVED_LOADER_H
#define JFRF_SAVED_LOADER_H

#include "saved/saved.h"

/* How the messages start that refuse a request. */
#define JFRF_A_SAVED_PROFILE "a saved profile "

struct jfrf_loader {
    struct jfrf_decoder in;
    struct jfrf_profile *profile;
    const char *name;  /* of the file */
    jfrf_error *error; /* its status is set once something other than the cursor has failed */
    unsigned version;  /* the major one */
    bool has_flags;
    struct jfrf_input_sink sink;
    bool has_input;
    uint64_t flags, sampler_flags; /* of the file, and of its last sampler */
    uint64_t budget; /* of steps, since a small file can refer to one stack or name without end */

    jfrf_ids types, frames, threads, fields; /* from the file's ids to the profile's */
    JFRF_ARRAY(struct jfrf_cursor) stacks;   /* where each lies in the file */

    /* The input that is being read. The stacks of its groups are positions in `stacks`. */
    struct jfrf_input_counts input;
    JFRF_ARRAY(struct jfrf_saved_samples) samples; /* by sampler */

    jfrf_ids batch_stacks; /* the positions of those that are being counted */
    struct jfrf_counter counter;
    struct jfrf_buffer text;
};

static inline bool jfrf_loader_goes_on(const struct jfrf_loader *l)
{
    return !l->in.cursor.failed_at && !l->error->status && !jfrf_stopped(l->in.context);
}

/* Reads a count, and repeats that often. */
#define JFRF_EACH_SAVED(l)                                                                         \
    for (size_t left = jfrf_cursor_count(&(l)->in.cursor); left && jfrf_loader_goes_on(l); left--)

static inline void jfrf_loader_spend(struct jfrf_loader *l, uint64_t cost)
{
    if (cost > l->budget && !l->error->status)
        jfrf_fail_limit(l->error, l->in.context->limits, JFRF_LIMIT_REFERENCES);
    l->budget -= JFRF_MIN(cost, l->budget);
}

static inline void jfrf_loader_fail(struct jfrf_loader *l)
{
    jfrf_cursor_fail(&l->in.cursor, l->in.cursor.pos);
}

/* version_1.c and version_2.c: each reads a whole body. */
void jfrf_load_version_1(struct jfrf_loader *l);
void jfrf_load_version_2(struct jfrf_loader *l);

/* load.c. The first reads the flags, and the second the texts for people. */
void jfrf_load_flags(struct jfrf_loader *l);
void jfrf_load_remarks(struct jfrf_loader *l);

/* load_symbols.c. A string is valid until the next is read. */
struct jfrf_bytes jfrf_load_string(struct jfrf_loader *l);
const char *jfrf_load_name(struct jfrf_loader *l);
uint32_t jfrf_load_fields(struct jfrf_loader *l);
void jfrf_load_names(struct jfrf_loader *l);
void jfrf_load_types(struct jfrf_loader *l);
void jfrf_load_methods(struct jfrf_loader *l);
void jfrf_load_frames(struct jfrf_loader *l);
void jfrf_load_stacks(struct jfrf_loader *l);

/* load_samples.c */
int64_t jfrf_load_interval_ms(struct jfrf_loader *l);

/* Adds a sampler to the input, and gives the place for its samples. NULL if it is unknown, or after
 * a failure. */
struct jfrf_saved_samples *jfrf_load_sampler(struct jfrf_loader *l);

/* `load_key` reads a group's thread and fields. */
void jfrf_load_samples(struct jfrf_loader *l, struct jfrf_saved_samples *samples,
                       int64_t interval_ms,
                       void (*load_key)(struct jfrf_loader *l, struct jfrf_group_key *key));

/* Counts what was read of an input, and adds that to the profile. */
void jfrf_loader_end_input(struct jfrf_loader *l, const char *name);

/* check_request.c: fails if the input can't answer `profile` or `event`, and otherwise leaves
 * only the samplers counted that can. */
void jfrf_check_request(struct jfrf_loader *l);

/* check_fields.c: fails if the input can't answer what is asked of fields and spans. */
void jfrf_check_fields(struct jfrf_loader *l);

#endif
