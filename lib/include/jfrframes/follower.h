/* Follows a running JVM through its repository, the folder where it writes its chunks. */
#ifndef JFRFRAMES_FOLLOWER_H
#define JFRFRAMES_FOLLOWER_H

#include "profile.h"

/** Use each from one thread at a time. It never sleeps: the caller sets the pace. */
typedef struct jfrf_follower jfrf_follower;

/** `folder` is the JVM's own, or the one above it that `repository=` names; then the newest live
 *  JVM in it is followed, once there is one. The strings in `options` are borrowed until the
 *  follower is freed. `on_sample` gets each sample once, in the poll after its flush, and
 *  `on_chunk` only finished chunks. The caller frees `*follower`. */
JFRF_API jfrf_status jfrf_follower_new(const char *folder, const jfrf_options *options,
                                       jfrf_follower **follower, jfrf_error *error);

/** Opens new chunks and counts finished ones. Call it every 10 ms or so, for a JVM deletes its last
 *  chunk as it exits. Gives JFRF_END once the JVM has finished or died. */
JFRF_API jfrf_status jfrf_follower_poll(jfrf_follower *follower, jfrf_error *error);

/** The JVM's own folder, or NULL while there is none. It is borrowed until the next poll.
 *  `other_jvms` may be NULL, and gets the number of live JVMs beside it, which are not followed. */
JFRF_API const char *jfrf_follower_folder(jfrf_follower *follower, size_t *other_jvms);

/** The profile of all that has been flushed so far, or of the option `window`, which the caller
 *  frees. Gives JFRF_NOT_FOUND while there is nothing yet. */
JFRF_API jfrf_status jfrf_follower_snapshot(jfrf_follower *follower, jfrf_profile **profile,
                                            jfrf_error *error);

/** Accepts NULL. From one of the follower's own callbacks it does nothing. */
JFRF_API void jfrf_follower_free(jfrf_follower *follower);

#endif
