/* What a thread waits for, by the event's type and its stack. */
#ifndef JFRF_JVM_WAIT_KINDS_H
#define JFRF_JVM_WAIT_KINDS_H

#include "events/sites.h"

enum jfrf_wait_kind {
    JFRF_NO_WAIT, /* another event covers the time, or nothing tells what it was for */
    JFRF_WORK_WAIT,
    JFRF_SLEEP,
    JFRF_LOCK_WAIT,
    JFRF_CONNECTION_WAIT,
    JFRF_QUEUE_WAIT, /* for an item of a bare queue that serves as a pool */
    JFRF_PERMIT_WAIT,
    JFRF_RESULT_WAIT,
    JFRF_OTHER_WAIT, /* inside a task: for a barrier, a condition or room in a queue */
    JFRF_SOCKET_READ,
    JFRF_SOCKET_WRITE,
    JFRF_REPLY_WAIT, /* of an asynchronous client, whose socket another thread serves */
    JFRF_FILE_ACCESS,
    JFRF_SHORT_SOCKET_READ, /* this and the next are estimated from samples */
    JFRF_SHORT_FILE_ACCESS,
    JFRF_PINNED_WAIT,
    JFRF_WAIT_KINDS
};

/* Kinds that are added up, and judged, together. */
enum jfrf_wait_class {
    JFRF_IDLE_CLASS,
    JFRF_SLEEP_CLASS,
    JFRF_LOCK_CLASS,
    JFRF_POOL_CLASS,
    JFRF_OTHER_CLASS,
    JFRF_IO_CLASS,
    JFRF_PINNED_CLASS,
    JFRF_WAIT_CLASSES
};

struct jfrf_wait_kind_info {
    const char *name; /* saved profiles and JSON have it */
    enum jfrf_wait_class wait_class;
    const char *activity;    /* "in a socket read" */
    const char *preposition; /* before what it waited on */
};

struct jfrf_wait_class_info {
    const char *by_pool, *over_time; /* stats; the second may be NULL */
};

extern const struct jfrf_wait_kind_info jfrf_wait_kinds[JFRF_WAIT_KINDS];
extern const struct jfrf_wait_class_info jfrf_wait_classes[JFRF_WAIT_CLASSES];

/* JFRF_NO_WAIT if there is no such kind. */
enum jfrf_wait_kind jfrf_wait_kind_named(struct jfrf_bytes name);

/* Whether the thread is itself in a call on a socket or a file. */
static inline bool jfrf_is_io_call(enum jfrf_wait_kind kind)
{
    return jfrf_wait_kinds[kind].wait_class == JFRF_IO_CLASS && kind != JFRF_REPLY_WAIT;
}

static inline bool jfrf_is_sampled_wait(enum jfrf_wait_kind kind)
{
    return kind == JFRF_SHORT_SOCKET_READ || kind == JFRF_SHORT_FILE_ACCESS;
}

/* Where a thread takes from a queue that may be a pool, although no name says so. */
enum jfrf_take {
    JFRF_NO_TAKE,
    JFRF_TAKE_IN_ENTRY, /* right in a thread's or a task's first method, as consumers do */
    JFRF_TAKE_IN_CALL,
    JFRF_TAKE_IN_REQUEST, /* that a server is handling */
};

/* Each takes the stack that `finder` read last. */
enum jfrf_wait_kind jfrf_kind_of_park(const struct jfrf_site_finder *finder);
enum jfrf_wait_kind jfrf_kind_of_object_wait(const struct jfrf_site_finder *finder);

enum jfrf_take jfrf_take_of(const struct jfrf_site_finder *finder);

/* Of a native sample: the I/O that, had it been long, would have left an `event`. */
enum jfrf_wait_kind jfrf_kind_of_native_call(const struct jfrf_site_finder *finder,
                                             const char **event);

/* What the frames nearest to a wait, outside the JDK, say of it. */
struct jfrf_callers {
    bool is_open_ended; /* they are named as one that waits for whatever comes */
    bool asks_peer;
    bool is_entry; /* the wait is right in a thread's or a task's first method */
};

struct jfrf_callers jfrf_callers_of_wait(const struct jfrf_site_finder *finder);

/* Whether the thread runs a loop of the program's, and not the tasks of an executor or a server. */
bool jfrf_is_on_own_thread(const struct jfrf_site_finder *finder);

/* Whether the code alone shows that a socket read is a client's, which waits for its answer. */
bool jfrf_reads_reply(const struct jfrf_site_finder *finder);

/* Whether a socket read is that of a thread's own loop, which waits for the next message. */
bool jfrf_reads_in_loop(const struct jfrf_site_finder *finder);

/* Whether a socket read's line is in, or calls, a method that blocks until a message comes. */
bool jfrf_awaits_messages(const struct jfrf_site_finder *finder, struct jfrf_site site);

/* For a lock, the callee is the method that takes it. */
static inline struct jfrf_site jfrf_site_of_wait(struct jfrf_site_finder *finder,
                                                 enum jfrf_wait_kind kind)
{
    return jfrf_find_site_and_callee(finder, kind == JFRF_LOCK_WAIT ? JFRF_INNERMOST_CALLEE
                                                                    : JFRF_OUTERMOST_CALLEE);
}

/* The depth of the frame that takes a lock or calls a pool, and so the one in which the holders are
 * too. The stack's own depth if there is none. */
size_t jfrf_entry_of_wait(const struct jfrf_site_finder *finder, enum jfrf_wait_kind kind,
                          struct jfrf_site site);

/* As in "in a socket read from db:5432". Only a peer or a file is named, and `target` may be "". */
void jfrf_put_activity(struct jfrf_buffer *out, enum jfrf_wait_kind kind, const char *target);

#endif
