#include "request/idle.h"

#include "request/frame_words.h"

/* A thread's own loop is seldom further from its root than this, in frames outside the JDK. */
enum { DEEPEST_LOOP = 3 };

static bool is_of_queue(struct jfrf_frame_names m)
{
    return jfrf_has_any(m.simple_name,
                        JFRF_WORDS("Queue", "Deque", "WaitStrategy", "SequenceBarrier")) &&
           !strstr(m.simple_name, "Synchronizer");
}

/* Where the usual executors have a worker without a task. */
static bool fetches_task(const struct jfrf_symbols *symbols, const struct jfrf_frame_key *frames,
                         size_t at, size_t depth)
{
    static const struct {
        const char *class_part, *name;
    } methods[] = {
        {"ThreadPoolExecutor", "getTask"},  {"ForkJoinPool", "awaitWork"},
        {"EventExecutor", "takeTask"},      {"QueuedThreadPool", "idleJobPoll"},
        {"ReservedThread", "reservedWait"}, {"ReservedThread", "waitForTask"},
        {"EnhancedQueueExecutor", "park"},  {"CoroutineScheduler", "park"},
        {"DelayScheduler", "loop"},         {"ReferenceQueue", "remove"},
        {"EventQueue", "getNextEvent"},
    };
    const struct jfrf_frame_names m = jfrf_names_of(symbols, &frames[at]);
    for (size_t i = 0; i < JFRF_COUNT(methods); i++)
        if (jfrf_equal(m.name, methods[i].name) && strstr(m.simple_name, methods[i].class_part))
            return true;
    /* In JDK 11 it parks right there. */
    return jfrf_equal(m.name, "runWorker") && jfrf_equal(m.simple_name, "ForkJoinPool") &&
           at + 1 < depth &&
           jfrf_equal(jfrf_names_of(symbols, &frames[at + 1]).simple_name, "LockSupport");
}

bool jfrf_is_between_tasks(const struct jfrf_symbols *symbols, const struct jfrf_frame_key *frames,
                           size_t depth)
{
    for (size_t i = depth; i--;)
        if (fetches_task(symbols, frames, i, depth))
            return true;
    return false;
}

static bool runs_task(struct jfrf_frame_names m)
{
    return jfrf_equal(m.name, "runWorker") || jfrf_equal(m.name, "doExec") ||
           jfrf_equal(m.simple_name, "FutureTask");
}

/* Whether a call waits for something to happen, and not for a lock, a permit, room or a result. */
static bool waits_openly(struct jfrf_frame_names call)
{
    if (is_of_queue(call))
        return jfrf_starts_with_any(call.name, JFRF_WORDS("take", "poll", "waitFor"));
    return jfrf_equal(call.simple_name, "LockSupport") ||
           strstr(call.simple_name, "ConditionObject") || jfrf_equal(call.name, "awaitTermination");
}

/* Of the frames that made such a call. A pool of connections is a queue too. */
static bool is_loop_of_thread(const struct jfrf_symbols *symbols,
                              const struct jfrf_frame_key *frames, size_t depth)
{
    size_t own_frames = 0;
    bool is_in_task = false, is_named_as_loop = false;
    for (size_t i = 0; i < depth; i++) {
        struct jfrf_frame_names m = jfrf_names_of(symbols, &frames[i]);
        is_in_task |= runs_task(m);
        if (jfrf_is_of_jdk(symbols, &frames[i]))
            continue;
        if (++own_frames > DEEPEST_LOOP || jfrf_borrows(m) || strcasestr(m.name, "lock"))
            return false;
        const char *const *loop_words = JFRF_WORDS("consum", "loop", "drain", "dispatch");
        is_named_as_loop |=
            jfrf_has_any(m.name, loop_words) || jfrf_has_any(m.simple_name, loop_words);
    }
    return !is_in_task || is_named_as_loop;
}

bool jfrf_waits_for_work(const struct jfrf_symbols *symbols, const struct jfrf_frame_key *frames,
                         size_t depth, bool is_truncated)
{
    size_t call = depth; /* the outermost of the frames at the leaf that only wait */
    bool has_open_wait = false;
    for (size_t i = depth; i--;) {
        struct jfrf_frame_names m = jfrf_names_of(symbols, &frames[i]);
        if (fetches_task(symbols, frames, i, depth))
            return true;
        if (call == i + 1 && (is_of_queue(m) || jfrf_is_of_jdk(symbols, &frames[i]))) {
            call = i;
            has_open_wait |= is_of_queue(m) && waits_openly(m);
        }
    }
    if (is_truncated || call == depth)
        return false;
    if (!call) /* one of the JDK's own threads */
        return has_open_wait;
    return waits_openly(jfrf_names_of(symbols, &frames[call])) &&
           is_loop_of_thread(symbols, frames, call);
}
