#include "jvm/wait_kinds.h"

#include "request/frame_words.h"
#include "request/idle.h"

const struct jfrf_wait_kind_info jfrf_wait_kinds[JFRF_WAIT_KINDS] = {
    [JFRF_NO_WAIT] = {"none", JFRF_IDLE_CLASS, "", ""},
    [JFRF_WORK_WAIT] = {"work", JFRF_IDLE_CLASS, "waiting for work", "on"},
    [JFRF_SLEEP] = {"sleep", JFRF_SLEEP_CLASS, "asleep", "on"},
    [JFRF_LOCK_WAIT] = {"lock", JFRF_LOCK_CLASS, "waiting for a lock", "of type"},
    [JFRF_CONNECTION_WAIT] = {"connection", JFRF_POOL_CLASS, "waiting for a pool", "on"},
    [JFRF_QUEUE_WAIT] = {"queue", JFRF_POOL_CLASS, "waiting for an item of a queue", "on"},
    [JFRF_PERMIT_WAIT] = {"permit", JFRF_POOL_CLASS, "waiting for a permit", "of type"},
    [JFRF_RESULT_WAIT] = {"result", JFRF_POOL_CLASS, "waiting for a result", "of type"},
    [JFRF_OTHER_WAIT] = {"other", JFRF_OTHER_CLASS, "waiting", "on"},
    [JFRF_SOCKET_READ] = {"socket-read", JFRF_IO_CLASS, "in a socket read", "from"},
    [JFRF_SOCKET_WRITE] = {"socket-write", JFRF_IO_CLASS, "in a socket write", "to"},
    [JFRF_REPLY_WAIT] = {"reply", JFRF_IO_CLASS, "waiting for a peer's reply", "on"},
    [JFRF_FILE_ACCESS] = {"file", JFRF_IO_CLASS, "in file I/O", "on"},
    [JFRF_SHORT_SOCKET_READ] = {"short-socket-read", JFRF_IO_CLASS, "in short socket reads",
                                "from"},
    [JFRF_SHORT_FILE_ACCESS] = {"short-file", JFRF_IO_CLASS, "in short file I/O", "on"},
    [JFRF_PINNED_WAIT] = {"pinned", JFRF_PINNED_CLASS, "pinned", "by"},
};

const struct jfrf_wait_class_info jfrf_wait_classes[JFRF_WAIT_CLASSES] = {
    [JFRF_IDLE_CLASS] = {"waits.idle_by_pool", NULL},
    [JFRF_SLEEP_CLASS] = {"waits.sleep_by_pool", NULL},
    [JFRF_LOCK_CLASS] = {"waits.lock_by_pool", "waits.lock_over_time"},
    [JFRF_POOL_CLASS] = {"waits.pool_by_pool", "waits.pool_over_time"},
    [JFRF_OTHER_CLASS] = {"waits.other_by_pool", NULL},
    [JFRF_IO_CLASS] = {"waits.io_by_pool", "waits.io_over_time"},
    [JFRF_PINNED_CLASS] = {"waits.pinned_by_pool", "waits.pinned_over_time"},
};

enum jfrf_wait_kind jfrf_wait_kind_named(struct jfrf_bytes name)
{
    for (enum jfrf_wait_kind kind = 0; kind < JFRF_WAIT_KINDS; kind++)
        if (strlen(jfrf_wait_kinds[kind].name) == name.size &&
            jfrf_starts_with(name.bytes, jfrf_wait_kinds[kind].name))
            return kind;
    return JFRF_NO_WAIT;
}

/* A pool's borrowing method is seldom further than this from the wait, outside the JDK. */
enum { NEAR_FRAMES = 4 };

static struct jfrf_frame_names names_at(const struct jfrf_site_finder *finder, size_t depth)
{
    return jfrf_names_of(finder->open->symbols, &finder->frames.items[depth]);
}

static bool is_jdk_at(const struct jfrf_site_finder *finder, size_t depth)
{
    return jfrf_is_of_jdk(finder->open->symbols, &finder->frames.items[depth]);
}

static size_t caller_of_jdk(const struct jfrf_site_finder *finder)
{
    for (size_t i = finder->frames.count; i--;)
        if (!is_jdk_at(finder, i))
            return i;
    return finder->frames.count;
}

size_t jfrf_entry_of_wait(const struct jfrf_site_finder *finder, enum jfrf_wait_kind kind,
                          struct jfrf_site site)
{
    if (kind == JFRF_LOCK_WAIT || !site.line || site.depth >= finder->frames.count)
        return caller_of_jdk(finder);
    const struct jfrf_frame_names m = names_at(finder, site.depth);
    return site.depth - (site.depth && (jfrf_borrows(m) || strstr(m.simple_name, "Pool")));
}

/* A pool of threads hands out nothing, and its workers wait for work. */
static bool is_pools_getter(struct jfrf_frame_names m)
{
    return strstr(m.simple_name, "Pool") &&
           !jfrf_has_any(m.simple_name, JFRF_WORDS("Thread", "Worker", "Executor", "Task")) &&
           jfrf_starts_with_any(m.name, JFRF_WORDS("get", "take", "obtain", "reserve"));
}

/* Whichever is nearer to the wait: a method that borrows, or an asynchronous client. */
static enum jfrf_wait_kind kind_by_callers(const struct jfrf_site_finder *finder,
                                           enum jfrf_wait_kind otherwise)
{
    const char *const *clients = JFRF_WORDS(
        "jdk.internal.net.http.", "io.grpc.stub.", "io.lettuce.", "org.redisson.", "com.datastax.",
        "org.asynchttpclient.", "org.elasticsearch.client.", "org.apache.kafka.clients.");
    for (size_t i = finder->frames.count, near = 0; i-- && near < NEAR_FRAMES;) {
        const struct jfrf_frame_names m = names_at(finder, i);
        const bool is_jdk = is_jdk_at(finder, i);
        if (!is_jdk && (jfrf_borrows(m) || (!near && is_pools_getter(m))))
            return JFRF_CONNECTION_WAIT;
        if (jfrf_starts_with_any(m.class_name, clients))
            return JFRF_REPLY_WAIT;
        near += !is_jdk;
    }
    return otherwise;
}

/* By the innermost of the JDK's frames that tells. A queue's own lock is a lock, but a thread in a
 * condition's await() is also seen taking the lock back. */
static enum jfrf_wait_kind kind_of_call(const struct jfrf_site_finder *finder)
{
    for (size_t i = finder->frames.count; i-- && is_jdk_at(finder, i);) {
        const struct jfrf_frame_names m = names_at(finder, i);
        if (jfrf_starts_with_any(m.class_name, JFRF_WORDS("sun.nio.ch.", "jdk.jfr.")) ||
            jfrf_starts_with(m.name, "sleep"))
            return JFRF_NO_WAIT;
        if (strstr(m.simple_name, "ConditionObject"))
            break;
        if (jfrf_starts_with_any(m.simple_name, JFRF_WORDS("Reentrant", "StampedLock")))
            return JFRF_LOCK_WAIT;
        if (jfrf_starts_with(m.simple_name, "Semaphore"))
            return JFRF_PERMIT_WAIT;
        if (jfrf_starts_with_any(m.simple_name,
                                 JFRF_WORDS("FutureTask", "CompletableFuture", "ForkJoinTask")) &&
            jfrf_has_any(m.name, JFRF_WORDS("get", "join", "await")))
            return JFRF_RESULT_WAIT;
    }
    return JFRF_OTHER_WAIT;
}

static bool takes_from_queue(const struct jfrf_site_finder *finder)
{
    const size_t call = caller_of_jdk(finder) + 1;
    return call < finder->frames.count &&
           jfrf_has_any(names_at(finder, call).simple_name,
                        JFRF_WORDS("BlockingQueue", "BlockingDeque")) &&
           jfrf_starts_with_any(names_at(finder, call).name, JFRF_WORDS("take", "poll"));
}

/* Of a method that takes from a queue. A request that streams events, or polls for them, is too. */
static bool is_named_for_work(const struct jfrf_site_finder *finder)
{
    const char *const *words =
        JFRF_WORDS("consum", "loop", "drain", "dispatch", "listen", "subscri", "stream", "event",
                   "messag", "task", "job", "work", "batch", "queue");
    const struct jfrf_frame_names m = names_at(finder, caller_of_jdk(finder));
    return jfrf_has_any(m.name, words) || jfrf_has_any(m.simple_name, words) ||
           jfrf_has_any(m.name, JFRF_WORDS("poll", "next", "receiv", "await"));
}

enum jfrf_wait_kind jfrf_kind_of_park(const struct jfrf_site_finder *finder)
{
    const enum jfrf_wait_kind kind = kind_of_call(finder);
    if (kind == JFRF_NO_WAIT || !finder->frames.count)
        return JFRF_NO_WAIT;
    if (jfrf_waits_for_work(finder->open->symbols, finder->frames.items, finder->frames.count,
                            finder->is_truncated))
        return JFRF_WORK_WAIT;
    if (kind == JFRF_LOCK_WAIT || kind == JFRF_PERMIT_WAIT)
        return kind;
    const bool takes_work =
        takes_from_queue(finder) && is_named_for_work(finder) && jfrf_is_on_own_thread(finder);
    return kind_by_callers(finder, takes_work ? JFRF_WORK_WAIT : kind);
}

/* Object.wait() is how timers, finalizers and hand-made queues idle. */
enum jfrf_wait_kind jfrf_kind_of_object_wait(const struct jfrf_site_finder *finder)
{
    return kind_by_callers(finder, JFRF_WORK_WAIT) == JFRF_CONNECTION_WAIT ? JFRF_CONNECTION_WAIT
                                                                           : JFRF_WORK_WAIT;
}

bool jfrf_reads_in_loop(const struct jfrf_site_finder *finder)
{
    enum { NAMED_FRAMES = 2 };
    const char *const *words =
        JFRF_WORDS("listen", "heartbeat", "keepalive", "subscri", "receiv", "reader", "serve",
                   "consum", "loop", "poll", "watch", "readFrame", "requestLine");
    size_t own_frames = 0;
    for (size_t i = finder->frames.count; i--;) {
        const struct jfrf_frame_names m = names_at(finder, i);
        if (is_jdk_at(finder, i) || jfrf_starts_with(m.name, "lambda$"))
            continue;
        if (++own_frames > NAMED_FRAMES)
            return false;
        if (jfrf_has_any(m.name, words) || jfrf_has_any(m.simple_name, words))
            return true;
    }
    return own_frames < NAMED_FRAMES && !finder->is_truncated;
}

static bool is_in_request(const struct jfrf_site_finder *finder)
{
    const char *const *servers = JFRF_WORDS(
        "javax.servlet.", "jakarta.servlet.", "org.apache.catalina.core.StandardWrapperValve",
        "com.sun.net.httpserver.Filter", "org.eclipse.jetty.server.handler.",
        "io.undertow.server.Connectors", "io.grpc.stub.ServerCalls");
    for (size_t i = finder->frames.count; i--;)
        if (jfrf_starts_with_any(names_at(finder, i).class_name, servers))
            return true;
    return false;
}

/* As in nextJob() or receiveMessage(). */
static bool fetches_work(const char *name)
{
    return jfrf_starts_with_any(
               name, JFRF_WORDS("next", "take", "poll", "await", "waitFor", "receive")) &&
           jfrf_has_any(name, JFRF_WORDS("job", "task", "message", "event", "work"));
}

bool jfrf_awaits_messages(const struct jfrf_site_finder *finder, struct jfrf_site site)
{
    const char *const *calls =
        JFRF_WORDS("subscribe", "psubscribe", "ssubscribe", "listen", "watch", "longPoll", "blpop",
                   "brpop", "brpoplpush", "blmove", "blmpop", "bzpopmin", "bzpopmax", "xread",
                   "xreadGroup", "dequeue", "getNotifications");
    for (size_t i = site.depth;
         site.line && i < JFRF_MIN(finder->frames.count, (size_t)site.depth + 2); i++)
        if (jfrf_equals_any(names_at(finder, i).name, calls) ||
            fetches_work(names_at(finder, i).name))
            return !is_in_request(finder);
    return false;
}

struct jfrf_callers jfrf_callers_of_wait(const struct jfrf_site_finder *finder)
{
    enum { NAMED_FRAMES = 3 };
    const char *const *open_words =
        JFRF_WORDS("consum", "loop", "drain", "poll", "listen", "subscri", "watch", "shutdown",
                   "terminat", "idle", "standby", "leader", "pause", "dequeue", "take", "next",
                   "forWork", "blpop", "brpop");
    struct jfrf_callers callers = {0};
    size_t near = 0;
    for (size_t i = finder->frames.count; i-- && near < NAMED_FRAMES;) {
        if (is_jdk_at(finder, i))
            continue;
        const struct jfrf_frame_names m = names_at(finder, i);
        if (!near++)
            callers.is_entry = jfrf_equal(m.name, "run") || jfrf_equal(m.name, "call") ||
                               jfrf_starts_with(m.name, "lambda$");
        callers.is_open_ended |= jfrf_has_any(m.name, open_words) ||
                                 jfrf_has_any(m.simple_name, JFRF_WORDS("consumer", "queue"));
        callers.asks_peer |=
            jfrf_starts_with_any(m.name, JFRF_WORDS("query", "fetch", "lookup", "findBy")) ||
            strstr(m.simple_name, "Dao") || strstr(m.simple_name, "Repository") ||
            jfrf_has_any(m.name, JFRF_WORDS("response", "reply"));
    }
    return callers;
}

static bool is_in_client(const struct jfrf_site_finder *finder)
{
    for (size_t i = finder->frames.count; i--;) {
        const struct jfrf_frame_names m = names_at(finder, i);
        if (jfrf_starts_with_any(
                m.name, JFRF_WORDS("parseHTTP", "receiveResponseHeader", "readResponseHeaders")) ||
            (strstr(m.simple_name, "Statement") && jfrf_starts_with(m.name, "execute")) ||
            jfrf_equal(m.class_name, "redis.clients.jedis.Connection"))
            return true;
    }
    return false;
}

bool jfrf_is_on_own_thread(const struct jfrf_site_finder *finder)
{
    for (size_t i = 0; i < finder->frames.count; i++)
        if (jfrf_equals_any(names_at(finder, i).name,
                            JFRF_WORDS("runWorker", "doExec", "runJob")) ||
            jfrf_equal(names_at(finder, i).simple_name, "VirtualThread"))
            return false;
    return !finder->is_truncated && !is_in_request(finder);
}

/* Other servers read a request's body without blocking on its socket. */
static bool calls_out_of_request(const struct jfrf_site_finder *finder)
{
    for (size_t i = finder->frames.count; i-- && is_jdk_at(finder, i);)
        if (jfrf_starts_with(names_at(finder, i).class_name, "sun.net.httpserver."))
            return false;
    return is_in_request(finder);
}

bool jfrf_reads_reply(const struct jfrf_site_finder *finder)
{
    const struct jfrf_callers callers = jfrf_callers_of_wait(finder);
    return !callers.is_open_ended &&
           (is_in_client(finder) ||
            ((callers.asks_peer || calls_out_of_request(finder)) && !jfrf_reads_in_loop(finder)));
}

enum jfrf_take jfrf_take_of(const struct jfrf_site_finder *finder)
{
    if (!takes_from_queue(finder) || is_named_for_work(finder))
        return JFRF_NO_TAKE;
    if (is_in_request(finder))
        return JFRF_TAKE_IN_REQUEST;
    return jfrf_callers_of_wait(finder).is_entry ? JFRF_TAKE_IN_ENTRY : JFRF_TAKE_IN_CALL;
}

/* Standard input and the output of a process are buffered streams, whose readers wait for work. */
enum jfrf_wait_kind jfrf_kind_of_native_call(const struct jfrf_site_finder *finder,
                                             const char **event)
{
    static const struct {
        const char *class_part, *name, *event;
        enum jfrf_wait_kind kind;
    } calls[] = {
        {"SocketInputStream", "read", "jdk.SocketRead", JFRF_SHORT_SOCKET_READ},
        {"SocketChannelImpl", "read", "jdk.SocketRead", JFRF_SHORT_SOCKET_READ},
        {"SocketOutputStream", "write", "jdk.SocketWrite", JFRF_SOCKET_WRITE},
        {"SocketChannelImpl", "write", "jdk.SocketWrite", JFRF_SOCKET_WRITE},
        {"FileInputStream", "read", "jdk.FileRead", JFRF_SHORT_FILE_ACCESS},
        {"RandomAccessFile", "read", "jdk.FileRead", JFRF_SHORT_FILE_ACCESS},
        {"FileChannelImpl", "read", "jdk.FileRead", JFRF_SHORT_FILE_ACCESS},
        {"FileOutputStream", "write", "jdk.FileWrite", JFRF_SHORT_FILE_ACCESS},
        {"RandomAccessFile", "write", "jdk.FileWrite", JFRF_SHORT_FILE_ACCESS},
        {"FileChannelImpl", "write", "jdk.FileWrite", JFRF_SHORT_FILE_ACCESS},
        {"FileChannelImpl", "force", "jdk.FileForce", JFRF_SHORT_FILE_ACCESS},
    };
    enum jfrf_wait_kind kind = JFRF_NO_WAIT;
    for (size_t i = finder->frames.count; i-- && is_jdk_at(finder, i);) {
        const struct jfrf_frame_names m = names_at(finder, i);
        if (kind == JFRF_SHORT_FILE_ACCESS && jfrf_equal(m.simple_name, "BufferedInputStream"))
            return JFRF_NO_WAIT;
        for (size_t j = 0; j < JFRF_COUNT(calls) && !kind; j++) {
            if (jfrf_equal(m.name, calls[j].name) && strstr(m.simple_name, calls[j].class_part)) {
                kind = calls[j].kind;
                *event = calls[j].event;
            }
        }
    }
    return kind;
}

void jfrf_put_activity(struct jfrf_buffer *out, enum jfrf_wait_kind kind, const char *target)
{
    const struct jfrf_wait_kind_info *info = &jfrf_wait_kinds[kind];
    jfrf_put_text(out, info->activity);
    if (jfrf_is_io_call(kind) && *target)
        jfrf_putf(out, " %s %s", info->preposition, target);
}
