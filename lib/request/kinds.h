/* What sets each kind of profile, and each grouping of rows, apart. Their public values can only be
 * appended to, so no meaning hangs on the order of those. */
#ifndef JFRF_REQUEST_KINDS_H
#define JFRF_REQUEST_KINDS_H

#include <jfrframes/profile.h>

struct jfrf_kind {
    jfrf_profile_kind kind;
    const char *name;

    bool is_periodic;            /* a timer takes its samples, so their number says how long */
    bool samples_running_code;   /* its leaves show which tier ran, and on which threads */
    bool has_only_shares;        /* one thread is sampled at a tick, so its weights are no total */
    bool is_only_a_result;       /* of the option `event`; it can't be asked for */
    const char *advice;          /* how to record it, on any JVM */
    const char *advice_since_17; /* a shorter way, or NULL */
};

/* The most useful first, which is the order in which the main measure is chosen. */
extern const struct jfrf_kind jfrf_kinds[];
extern const size_t jfrf_kind_count;

/* NULL for JFRF_PROFILE_AUTO, and for what is no kind. */
const struct jfrf_kind *jfrf_kind_of(jfrf_profile_kind kind);
const struct jfrf_kind *jfrf_kind_named(const char *name);

/* Its place in jfrf_kinds. JFRF_PROFILE_AUTO comes after all. */
size_t jfrf_kind_rank(jfrf_profile_kind kind);

/* How to make a recording that has this profile, on a release of Java; 0 if that is unknown. */
const char *jfrf_advice_for(jfrf_profile_kind kind, unsigned release);

static inline const char *jfrf_recording_advice(jfrf_profile_kind kind)
{
    return jfrf_advice_for(kind, 0);
}

struct jfrf_grouping_info {
    const char *name, *title;
    enum { JFRF_METHOD_ROWS, JFRF_FRAME_ROWS, JFRF_NAMED_ROWS } rows; /* named ones have no total */
};

/* NULL for what is no grouping. */
const struct jfrf_grouping_info *jfrf_grouping_of(jfrf_grouping by);

#endif
