/* Reads the deadlocks that HotSpot reports at the end of a thread dump. Any text is safe to give,
 * and every span that is handed out lies within it. */
#ifndef JFRF_JVM_THREAD_DUMP_H
#define JFRF_JVM_THREAD_DUMP_H

#include "base/intern.h"

enum { JFRF_KEPT_DEADLOCKED = 3 };

struct jfrf_deadlocked_thread {
    struct jfrf_span name;
    struct jfrf_span lock_class, lock_address; /* of what it waits for; empty if unknown */
    struct jfrf_span stack;                    /* for jfrf_next_dumped_frame() */
};

/* Threads that each wait for a lock which the next one holds. */
struct jfrf_lock_cycle {
    size_t length;
    struct jfrf_deadlocked_thread threads[JFRF_KEPT_DEADLOCKED]; /* the first of them */
};

struct jfrf_deadlocks {
    size_t cycles;
    struct jfrf_lock_cycle first;
    size_t stuck_threads; /* a lower bound: those of the cycles, and those behind the first */
};

/* A dump without a deadlock costs only a look at its end. */
struct jfrf_deadlocks jfrf_find_deadlocks(struct jfrf_span dump);

struct jfrf_dumped_frame {
    struct jfrf_span class_name, method;
    int32_t line; /* 0 if unknown */
};

/* Takes the innermost frame off a stack. False if there is none. */
bool jfrf_next_dumped_frame(struct jfrf_span *stack, struct jfrf_dumped_frame *frame);

/* Reads "a.B.run(B.java:12)", or Datadog's "a.B.run#12". False if it is neither. */
bool jfrf_parse_frame(struct jfrf_span text, struct jfrf_dumped_frame *frame);

#endif
