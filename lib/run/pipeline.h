/* Counts chunks in parallel, and merges them, with the notices between them, in input order.
 * Merging happens only on the thread that feeds the pipeline, which also counts chunks whenever it
 * may not read ahead. A thread that finds no chunk helps with another's. With one job, no thread
 * is started. */
#ifndef JFRF_RUN_PIPELINE_H
#define JFRF_RUN_PIPELINE_H

#include "base/parts.h"
#include "format/splitter.h"
#include "run/reuse.h"
#include "samples/callback.h"

enum { JFRF_MOST_JOBS = 64, JFRF_QUEUE_SIZE = 256 };

struct jfrf_task {
    enum { JFRF_CHUNK_TASK, JFRF_SAVED_TASK, JFRF_GAP_TASK, JFRF_PROBLEM_TASK, JFRF_END_TASK } kind;
    const char *name;     /* of the file, for warnings; or of the input that ends */
    uint64_t number;      /* of the chunk in that file, from 1 */
    struct jfrf_gap *gap; /* owned; a problem has only a cause */
    struct jfrf_buffer bytes;
    const struct jfrf_seekable *source; /* in place of `bytes`: the thread that counts also reads */
    uint64_t offset, size;
    size_t held; /* the capacity of `bytes`, as the pipeline has counted it */
    struct jfrf_window window;
    struct jfrf_flush flush;
    struct jfrf_chunk_result *result;
    struct jfrf_chunk_job *job; /* when merging, only if the pipeline `merging_needs_bytes` */
    bool is_saved_output;       /* the saved profile is one that the caller will replace */
    bool is_done;
};

struct jfrf_pipeline {
    struct jfrf_context *context;
    const struct jfrf_request *request;
    void (*merge)(void *user, struct jfrf_task *task);
    void *user;
    unsigned jobs;
    bool merging_needs_bytes; /* merging a chunk reads it, so its buffer and job are kept until then
                               */

    /* Only the feeding thread uses these. */
    size_t chunks_in_flight;
    uint64_t bytes_in_flight;
    pthread_t threads[JFRF_MOST_JOBS];

    struct jfrf_team team; /* whose lock guards the rest, and each task's `is_done` */
    struct jfrf_task tasks[JFRF_QUEUE_SIZE];
    uint64_t merged, started, submitted; /* positions in the ring of tasks */
    struct jfrf_reusable idle;
    uint64_t busy_bytes; /* in the tasks' buffers */
    size_t unread;       /* chunks that are still in their sources */
    bool is_ending, is_closing;
};

/* The pipeline must not move afterwards. */
void jfrf_pipeline_init(struct jfrf_pipeline *pipeline, struct jfrf_context *context,
                        const struct jfrf_request *request, const jfrf_options *options,
                        void (*merge)(void *user, struct jfrf_task *task), void *user);

/* Drops what has not been merged, and ends the threads. */
void jfrf_pipeline_release(struct jfrf_pipeline *pipeline);

/* An empty buffer, once a chunk of `size` bytes fits beside those in flight. */
struct jfrf_buffer jfrf_pipeline_obtain(struct jfrf_pipeline *pipeline, uint64_t size);

/* Takes over the task's bytes and gap. */
void jfrf_pipeline_submit(struct jfrf_pipeline *pipeline, struct jfrf_task task);

/* After this, no task uses a source. */
void jfrf_pipeline_await_reads(struct jfrf_pipeline *pipeline);

/* Says that more input follows, so that waiting chunks are worth a thread. */
void jfrf_pipeline_expect_more(struct jfrf_pipeline *pipeline);

void jfrf_pipeline_drain(struct jfrf_pipeline *pipeline);

/* The last drain. Threads that run out of work free memory meanwhile. */
void jfrf_pipeline_finish(struct jfrf_pipeline *pipeline);

#endif
