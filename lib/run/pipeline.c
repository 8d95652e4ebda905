#include "run/pipeline.h"

#include <errno.h>
#include <sched.h>
#include <unistd.h>

enum {
    USUAL_MOST_JOBS = 8, /* one thread merges for all, and cannot keep up with more */
    CHUNKS_PER_THREAD = 4,
    BYTES_IN_FLIGHT = 48 << 20,    /* counting a chunk can take as much again */
    BYTES_FOR_TWO_JOBS = 64 << 20, /* of which only two chunks are being counted */
    LARGE_CHUNK = 4 << 20,         /* every thread can help with it */
};

static unsigned usable_cores(void)
{
#ifdef CPU_COUNT
    cpu_set_t cores;
    if (sched_getaffinity(0, sizeof cores, &cores) == 0)
        return (unsigned)CPU_COUNT(&cores);
#endif
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (unsigned)online : 1;
}

void jfrf_pipeline_init(struct jfrf_pipeline *p, struct jfrf_context *context,
                        const struct jfrf_request *request, const jfrf_options *options,
                        void (*merge)(void *user, struct jfrf_task *task), void *user)
{
    unsigned most = options->jobs ? JFRF_MOST_JOBS : USUAL_MOST_JOBS;
    unsigned jobs = options->jobs ? options->jobs : usable_cores();
    *p = (struct jfrf_pipeline){context,
                                request,
                                merge,
                                user,
                                JFRF_MIN(jobs, most),
                                .merging_needs_bytes = options->on_sample || options->on_chunk,
                                .idle = {context, request},
                                .team = {.lock = PTHREAD_MUTEX_INITIALIZER,
                                         .has_work = PTHREAD_COND_INITIALIZER,
                                         .has_result = PTHREAD_COND_INITIALIZER,
                                         .has_part = PTHREAD_COND_INITIALIZER}};
    context->team = &p->team;
}

static struct jfrf_task *task_at(struct jfrf_pipeline *p, uint64_t position)
{
    return &p->tasks[position % JFRF_QUEUE_SIZE];
}

static void hold_bytes(struct jfrf_pipeline *p, struct jfrf_task *task, size_t capacity)
{
    p->busy_bytes += (uint64_t)capacity - task->held;
    task->held = capacity;
}

static void return_bytes_and_job(struct jfrf_pipeline *p, struct jfrf_task *task)
{
    hold_bytes(p, task, 0);
    jfrf_return_buffer(&p->idle, &task->bytes);
    jfrf_return_job(&p->idle, &task->job);
}

/* Returns errno. The lock is held before and after. */
static int read_chunk(struct jfrf_pipeline *p, struct jfrf_task *task)
{
    size_t size = (size_t)task->size;
    task->bytes = jfrf_take_buffer(&p->idle, size, p->busy_bytes);
    hold_bytes(p, task, JFRF_MAX(size, task->bytes.capacity));
    pthread_mutex_unlock(&p->team.lock);
    int failure = 0;
    if (!jfrf_stopped(p->context) && jfrf_buffer_fit(&task->bytes, size)) {
        task->bytes.count = jfrf_seekable_read_in_parts(p->context, task->source, task->offset,
                                                        task->bytes.items, size);
        failure = errno;
    }
    pthread_mutex_lock(&p->team.lock);
    p->unread--;
    pthread_cond_signal(&p->team.has_result);
    return failure;
}

/* Counts the next chunk that is waiting, or else helps with another's, and tells whether there was
 * anything to do. The lock is held before and after. */
static bool run_next(struct jfrf_pipeline *p)
{
    while (p->started < p->submitted && task_at(p, p->started)->is_done)
        p->started++;
    if (p->started == p->submitted)
        return jfrf_team_help(&p->team);
    struct jfrf_task *task = task_at(p, p->started++);
    p->team.busy++;
    task->job = jfrf_take_job(&p->idle);
    task->result = jfrf_take_result(&p->idle);
    int failure = task->source ? read_chunk(p, task) : 0;
    pthread_mutex_unlock(&p->team.lock);
    if (!jfrf_stopped(p->context))
        jfrf_chunk_job_run(task->job, (const uint8_t *)task->bytes.items, task->bytes.count,
                           task->window, task->result);
    if (failure && task->result)
        jfrf_fail_system(&task->result->problem, failure);
    pthread_mutex_lock(&p->team.lock);
    if (!p->merging_needs_bytes)
        return_bytes_and_job(p, task);
    task->is_done = true;
    if (!--p->team.busy && p->is_ending)
        pthread_cond_broadcast(&p->team.has_work);
    pthread_cond_signal(&p->team.has_result);
    return true;
}

static void *work(void *pipeline)
{
    struct jfrf_pipeline *p = pipeline;
    pthread_mutex_lock(&p->team.lock);
    while (!p->is_closing) {
        if (run_next(p))
            continue;
        if (p->is_ending && !p->team.busy)
            break;
        pthread_cond_wait(&p->team.has_work, &p->team.lock);
    }
    struct jfrf_reusable unneeded = p->idle;
    p->idle = (struct jfrf_reusable){.context = p->context, .request = p->request};
    pthread_mutex_unlock(&p->team.lock);
    jfrf_reusable_release(&unneeded);
    return NULL;
}

/* If a thread cannot be had, the feeding thread does its work. */
static void start_workers(struct jfrf_pipeline *p, size_t wanted)
{
    pthread_mutex_lock(&p->team.lock);
    while (p->team.workers < JFRF_MIN(wanted, p->jobs - 1) &&
           pthread_create(&p->threads[p->team.workers], NULL, work, p) == 0)
        p->team.workers++;
    pthread_mutex_unlock(&p->team.lock);
}

void jfrf_pipeline_expect_more(struct jfrf_pipeline *p)
{
    start_workers(p, JFRF_MIN(p->chunks_in_flight, p->team.workers + 1));
}

static void recycle(struct jfrf_pipeline *p, struct jfrf_task *task)
{
    jfrf_free(p->context, task->gap);
    if (task->kind != JFRF_CHUNK_TASK) {
        jfrf_buffer_release(&task->bytes);
        return;
    }
    p->chunks_in_flight--;
    p->bytes_in_flight -= task->size;
    pthread_mutex_lock(&p->team.lock);
    return_bytes_and_job(p, task);
    jfrf_return_result(&p->idle, &task->result);
    pthread_mutex_unlock(&p->team.lock);
}

/* Merges the oldest task if it is done. Otherwise, if `may_wait`, helps or waits until it is. */
static bool merge_oldest(struct jfrf_pipeline *p, bool may_wait)
{
    if (p->merged == p->submitted)
        return false;
    struct jfrf_task *task = task_at(p, p->merged);
    pthread_mutex_lock(&p->team.lock);
    while (may_wait && !task->is_done)
        if (!run_next(p))
            pthread_cond_wait(&p->team.has_result, &p->team.lock);
    bool is_done = task->is_done;
    p->merged += is_done;
    p->started = JFRF_MAX(p->started, p->merged);
    pthread_mutex_unlock(&p->team.lock);
    if (is_done && !jfrf_stopped(p->context))
        p->merge(p->user, task);
    if (is_done)
        recycle(p, task);
    return is_done;
}

/* Waits until a chunk of `size` bytes fits beside those in flight. One alone always does. */
static void make_room(struct jfrf_pipeline *p, uint64_t size)
{
    if (size >= LARGE_CHUNK)
        start_workers(p, p->jobs);
    else if (size)
        jfrf_pipeline_expect_more(p);
    const uint64_t room = p->jobs > 2 ? BYTES_IN_FLIGHT : BYTES_FOR_TWO_JOBS;
    size = JFRF_MIN(size, room);
    while (p->bytes_in_flight && p->bytes_in_flight + size > room)
        merge_oldest(p, true);
}

struct jfrf_buffer jfrf_pipeline_obtain(struct jfrf_pipeline *p, uint64_t size)
{
    make_room(p, size);
    while (size && p->merging_needs_bytes && merge_oldest(p, false)) /* for its buffer */
        continue;
    pthread_mutex_lock(&p->team.lock);
    struct jfrf_buffer buffer = jfrf_take_buffer(&p->idle, size, p->busy_bytes);
    pthread_mutex_unlock(&p->team.lock);
    return buffer;
}

static bool is_running_dry(struct jfrf_pipeline *p)
{
    pthread_mutex_lock(&p->team.lock);
    bool is_dry = p->team.workers && p->started == p->submitted;
    pthread_mutex_unlock(&p->team.lock);
    return is_dry;
}

void jfrf_pipeline_submit(struct jfrf_pipeline *p, struct jfrf_task task)
{
    if (p->submitted - p->merged == JFRF_QUEUE_SIZE)
        merge_oldest(p, true);
    task.is_done = task.kind != JFRF_CHUNK_TASK;
    if (task.source)
        make_room(p, task.size);
    else if (task.size >= LARGE_CHUNK)
        start_workers(p, p->jobs);
    pthread_mutex_lock(&p->team.lock);
    if (task.kind == JFRF_CHUNK_TASK) {
        p->chunks_in_flight++;
        p->bytes_in_flight += task.size;
        p->unread += !!task.source;
        hold_bytes(p, &task, task.bytes.capacity);
    }
    *task_at(p, p->submitted++) = task;
    if (!task.is_done)
        pthread_cond_signal(&p->team.has_work);
    pthread_mutex_unlock(&p->team.lock);

    /* While this thread counts a chunk it feeds none, so the others need a few to turn to. Merging
     * can take as long, so it waits while they have none. */
    while (p->chunks_in_flight > CHUNKS_PER_THREAD * ((size_t)p->jobs - 1))
        merge_oldest(p, true);
    while (!is_running_dry(p) && merge_oldest(p, false))
        continue;
}

void jfrf_pipeline_await_reads(struct jfrf_pipeline *p)
{
    pthread_mutex_lock(&p->team.lock);
    while (p->unread)
        if (!run_next(p))
            pthread_cond_wait(&p->team.has_result, &p->team.lock);
    pthread_mutex_unlock(&p->team.lock);
}

void jfrf_pipeline_drain(struct jfrf_pipeline *p)
{
    while (merge_oldest(p, true))
        continue;
}

void jfrf_pipeline_finish(struct jfrf_pipeline *p)
{
    pthread_mutex_lock(&p->team.lock);
    p->is_ending = true;
    pthread_cond_broadcast(&p->team.has_work);
    pthread_mutex_unlock(&p->team.lock);
    jfrf_pipeline_drain(p);
}

void jfrf_pipeline_release(struct jfrf_pipeline *p)
{
    pthread_mutex_lock(&p->team.lock);
    p->is_closing = true;
    pthread_cond_broadcast(&p->team.has_work);
    pthread_mutex_unlock(&p->team.lock);
    for (size_t i = 0; i < p->team.workers; i++)
        pthread_join(p->threads[i], NULL);
    p->context->team = NULL;

    for (; p->merged < p->submitted; p->merged++)
        recycle(p, task_at(p, p->merged));
    jfrf_reusable_release(&p->idle);
    pthread_cond_destroy(&p->team.has_work);
    pthread_cond_destroy(&p->team.has_result);
    pthread_cond_destroy(&p->team.has_part);
    pthread_mutex_destroy(&p->team.lock);
}
