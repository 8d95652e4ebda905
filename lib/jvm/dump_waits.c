#include "jvm/dump_waits.h"

#include "request/frame_words.h"

/* The state and the frames that tell the sort of a wait are within so many bytes of the leaf. */
enum { STATE_BYTES = 64, LEAF_BYTES = 640 };

static bool has_any_within(struct jfrf_bytes stack, size_t bytes, const char *const *words)
{
    stack.size = JFRF_MIN(stack.size, bytes);
    while (*words && !jfrf_dump_has(stack, *words))
        words++;
    return *words;
}

static bool is_in_state(struct jfrf_bytes stack, const char *state)
{
    return has_any_within(stack, STATE_BYTES, JFRF_WORDS(state));
}

static bool reads_socket(struct jfrf_bytes stack)
{
    return has_any_within(stack, LEAF_BYTES,
                          JFRF_WORDS("SocketInputStream.socketRead", "NioSocketImpl.implRead",
                                     "NioSocketImpl.timedRead", "SocketDispatcher.read"));
}

bool jfrf_may_wait_in_task(struct jfrf_bytes stack)
{
    if (is_in_state(stack, "RUNNABLE"))
        return reads_socket(stack);
    return !is_in_state(stack, "(sleeping)") &&
           !jfrf_dump_has(stack, "ThreadPoolExecutor.getTask(");
}

enum jfrf_wait_kind jfrf_kind_of_dumped_wait(const struct jfrf_collecting *c,
                                             struct jfrf_bytes stack)
{
    jfrf_read_dumped_stack(c, stack);
    if (is_in_state(stack, "BLOCKED"))
        return JFRF_LOCK_WAIT;
    if (is_in_state(stack, "(sleeping)"))
        return JFRF_SLEEP;
    if (is_in_state(stack, "(parking)"))
        return jfrf_kind_of_park(c->sites);
    if (is_in_state(stack, "(on object monitor)"))
        return jfrf_kind_of_object_wait(c->sites);
    if (reads_socket(stack))
        return JFRF_SOCKET_READ;
    if (has_any_within(stack, LEAF_BYTES, JFRF_WORDS("socketWrite", "SocketDispatcher.write")))
        return JFRF_SOCKET_WRITE;
    return has_any_within(stack, LEAF_BYTES,
                          JFRF_WORDS(".accept", ".socketAccept", "SelectorImpl.", ".receive"))
               ? JFRF_WORK_WAIT
               : JFRF_NO_WAIT;
}

/* Servers' threads have deep stacks, whatever runs them. */
static bool is_in_task(const struct jfrf_site_finder *finder, struct jfrf_bytes stack)
{
    enum { DEEPEST_LOOP = 3 };
    size_t own_frames = 0;
    JFRF_EACH(frame, finder->frames)
        own_frames += !jfrf_is_of_jdk(finder->open->symbols, frame);
    return own_frames > DEEPEST_LOOP ||
           has_any_within(stack, stack.size, JFRF_WORDS(".runWorker(", ".doExec("));
}

/* A semaphore or a future is also how threads are told of work, or to stop. A dump names no peer,
 * so only the code tells a client's read from that of a server on a quiet connection. */
static bool should_end(const struct jfrf_site_finder *finder, struct jfrf_bytes stack,
                       enum jfrf_wait_kind kind)
{
    const struct jfrf_callers callers = jfrf_callers_of_wait(finder);
    const bool is_of_task = is_in_task(finder, stack) && !callers.is_open_ended;
    switch (kind) {
    case JFRF_LOCK_WAIT:
        return !callers.is_open_ended;
    case JFRF_CONNECTION_WAIT:
        return true;
    case JFRF_PERMIT_WAIT:
        return is_of_task && !callers.is_entry;
    case JFRF_RESULT_WAIT:
        return is_of_task && (!callers.is_entry ||
                              has_any_within(stack, stack.size,
                                             JFRF_WORDS("FutureTask.get(", "FutureTask.run(")));
    case JFRF_SOCKET_READ:
        return is_of_task && jfrf_reads_reply(finder);
    default:
        return false;
    }
}

enum jfrf_wait_kind jfrf_kind_of_task_wait(const struct jfrf_collecting *c, struct jfrf_bytes stack)
{
    const enum jfrf_wait_kind kind = jfrf_kind_of_dumped_wait(c, stack);
    return should_end(c->sites, stack, kind) ? kind : JFRF_WORK_WAIT;
}
