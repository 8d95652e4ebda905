/* A saved profile that is both an input and the output may hold recordings that are read again. It
 * is therefore loaded last, and adds only those that no other input has brought. That way round, a
 * recording that has grown since counts whole, and once. */
#ifndef JFRF_RUN_RESAVING_H
#define JFRF_RUN_RESAVING_H

#include "profile/input_counts.h"

/* What tells one input from another, whatever its name or packing. */
struct jfrf_input_identity {
    int64_t start_ns, end_ns, bytes, jvm_start_ms, pid;
    bool is_saved;
    uint64_t samples;  /* that the filters kept */
    uint32_t previous; /* in `seen`, with the same start; its position plus one */
};

struct jfrf_last_at_start {
    int64_t key;
    uint32_t last; /* as `previous` */
};

struct jfrf_postponed {
    const char *name;
    struct jfrf_buffer bytes;
};

/* Zeroed but for its context, it is empty. */
struct jfrf_resaving {
    struct jfrf_context *context;
    JFRF_ARRAY(struct jfrf_postponed) postponed;
    JFRF_ARRAY(struct jfrf_input_identity) seen;
    JFRF_TABLE(struct jfrf_last_at_start) starts;
};

/* Takes the bytes of a saved profile, to be loaded last. `name` is borrowed. */
void jfrf_resaving_postpone(struct jfrf_resaving *resaving, const char *name,
                            struct jfrf_buffer bytes);

/* Notes an input that is in the profile. */
void jfrf_resaving_note(struct jfrf_resaving *resaving, const struct jfrf_input_counts *input,
                        bool is_saved);

/* Whether one that was noted has all that this saved input has. */
bool jfrf_resaving_has_seen(const struct jfrf_resaving *resaving,
                            const struct jfrf_input_counts *input);

void jfrf_resaving_release(struct jfrf_resaving *resaving);

#endif
