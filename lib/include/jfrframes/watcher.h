/* Follows every JVM of a repository, through their crashes and restarts. */
#ifndef JFRFRAMES_WATCHER_H
#define JFRFRAMES_WATCHER_H

#include "follower.h"
#include "output.h"

/** Use each from one thread at a time. It never sleeps: the caller sets the pace. */
typedef struct jfrf_watcher jfrf_watcher;

/** As jfrf_follower_new(), with `options` for each JVM. With a `window`, memory does not grow with
 *  time. The caller frees `*watcher`. */
JFRF_API jfrf_status jfrf_watcher_new(const char *folder, const jfrf_options *options,
                                      jfrf_watcher **watcher, jfrf_error *error);

/** Finds new JVMs, counts finished chunks and drops dead JVMs. Call it a few times a second. */
JFRF_API jfrf_status jfrf_watcher_poll(jfrf_watcher *watcher, jfrf_error *error);

/** The live JVMs, or NULL past the last. Each is borrowed until the next poll, for
 *  jfrf_follower_snapshot() and jfrf_follower_folder(). */
JFRF_API jfrf_follower *jfrf_watcher_jvm(jfrf_watcher *watcher, size_t index);

/** Writes all of them, each with the label `jvm_id`, in a format that `has_watch`. Prometheus gets
 *  counters too, and every profile: with its hottest rows if `others` is JFRF_OTHERS_TABLES. */
JFRF_API jfrf_status jfrf_watcher_write(jfrf_watcher *watcher, const jfrf_output *output,
                                        jfrf_error *error);

/** Accepts NULL. From one of the watcher's own callbacks it does nothing. */
JFRF_API void jfrf_watcher_free(jfrf_watcher *watcher);

#endif
