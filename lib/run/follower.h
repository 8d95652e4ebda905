#ifndef JFRF_RUN_FOLLOWER_H
#define JFRF_RUN_FOLLOWER_H

#include "profile/counters.h"
#include "run/live_jvms.h"
#include "run/recent_chunks.h"

#include <jfrframes/follower.h>

struct jfrf_follower {
    struct jfrf_context context;
    struct jfrf_reader *total; /* of the finished chunks; under `window` they go on to `recent` */
    jfrf_recent_chunks recent;
    JFRF_ARRAY(struct jfrf_held_chunk) held;
    struct jfrf_interned done; /* the paths that are there, but are counted or can't be opened */
    bool has_seen_chunk, is_over;
    bool is_polling; /* so that a callback can't call into it */

    struct jfrf_buffer base, folder; /* the JVM's own folder is empty until it is known */
    struct jfrf_jvm_search search;
    size_t other_jvms;
    time_t searched;
    time_t folder_modified, folder_changed; /* the second is when we saw that, by our own clock */

    bool has_seen_process, has_seen_jvm;
    time_t silence; /* seconds since the last write */

    /* A watcher's follower outlasts any silence, so that its counters do. */
    bool is_watched;
    struct jfrf_counters counters;
};

/* As jfrf_follower_new(), but a folder that can't be read is only a problem of its snapshots. */
jfrf_status jfrf_follower_start(const char *folder, const jfrf_options *options,
                                jfrf_follower **follower, jfrf_error *error);

/* The failure that has ended it, if there is one. */
jfrf_status jfrf_follower_status(const struct jfrf_follower *follower, jfrf_error *error);

/* Adds what is new of a chunk to a watched JVM's counters. `result` may be NULL. */
void jfrf_follower_count(struct jfrf_follower *follower, struct jfrf_held_chunk *chunk,
                         const struct jfrf_chunk_result *result);

/* Whether it is silent for so long that, with no process to tell, it is taken for dead. */
static inline bool jfrf_follower_is_lost(const struct jfrf_follower *f)
{
    return !f->has_seen_jvm && f->silence > JFRF_SILENCE_WHEN_UNSEEN;
}

/* Whether the JVM has an open chunk, and flushes it if it is one that does. */
bool jfrf_follower_is_recording(const struct jfrf_follower *follower);

#endif
