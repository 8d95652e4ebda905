#ifndef JFRF_RUN_READER_H
#define JFRF_RUN_READER_H

#include "input/seekable.h"
#include "profile/profile.h"
#include "run/feed.h"
#include "run/resaving.h"
#include "samples/own_samples.h"

#include <jfrframes/reader.h>

struct jfrf_reader {
    struct jfrf_context own_context; /* for this struct alone: the profile's carries the work */
    struct jfrf_profile *profile;    /* NULL once it has been handed over */
    jfrf_options options;            /* for the callbacks */
    struct jfrf_pipeline pipeline;
    struct jfrf_feed feed;
    struct jfrf_outputs outputs;
    struct jfrf_resaving resaving;
    struct jfrf_input_counts input; /* what has been merged of the current one */
    struct jfrf_delivery delivery;
    struct jfrf_own_samples own_samples;
    struct jfrf_input_counts own_input; /* of those */
    uint64_t bytes_read, bytes_known;
    enum { JFRF_BETWEEN_INPUTS, JFRF_TAKING_PUSHES, JFRF_BUSY } state;
    uint64_t found_before; /* what the feed had found when the input began */
    const char *pushed_name;
    bool is_input_live; /* its JVM runs, so an open chunk is as it should be */

    /* The profile's context, while jfrf_reader_cancel() may touch it. */
    _Atomic(struct jfrf_context *) cancellable;
    atomic_int cancelling;
};

/* Merges a task's result into the profile. */
void jfrf_reader_merge(void *reader, struct jfrf_task *task);

/* Merges the saved profiles that had to wait for all other inputs. */
void jfrf_reader_merge_postponed(struct jfrf_reader *reader);

/* The failure that has ended the reader, if there is one. */
jfrf_status jfrf_reader_status(const struct jfrf_reader *reader, jfrf_error *error);

void jfrf_reader_advance(struct jfrf_reader *reader, size_t bytes);

/* Reports that a file or a folder could not be read. */
void jfrf_report_errno(struct jfrf_reader *reader, const char *name, int number);

/* Learns from the headers of a plain file when its input ends, if a time filter may need that. */
void jfrf_look_ahead(struct jfrf_reader *reader, const struct jfrf_seekable *source);

/* Each feeds one file, between jfrf_feed_begin_file() and jfrf_feed_end_file(). */
void jfrf_feed_descriptor(struct jfrf_reader *reader, const char *name, int fd);
void jfrf_feed_stream(struct jfrf_reader *reader, const char *name, jfrf_read_callback *read,
                      void *user);
void jfrf_feed_memory(struct jfrf_reader *reader, const char *name, const void *bytes, size_t size);

/* Feeds the inputs that a file or a folder holds. */
void jfrf_feed_path(struct jfrf_reader *reader, const char *path);

#endif
