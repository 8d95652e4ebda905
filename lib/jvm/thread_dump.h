/* Reads the threads of HotSpot's thread dump, and the deadlocks at its end. Any text is safe to
 * give, and every text that is handed out lies within it. */
#ifndef JFRF_JVM_THREAD_DUMP_H
#define JFRF_JVM_THREAD_DUMP_H

#include "base/intern.h"

enum { JFRF_KEPT_DEADLOCKED = 3 };

struct jfrf_deadlocked_thread {
    struct jfrf_bytes name;
    struct jfrf_bytes lock_class, lock_address; /* of what it waits for; empty if unknown */
    struct jfrf_bytes stack;                    /* for jfrf_next_dumped_frame() */
};

/* Threads that each wait for a lock which the next one holds. */
struct jfrf_lock_cycle {
    size_t length;
    struct jfrf_deadlocked_thread threads[JFRF_KEPT_DEADLOCKED]; /* the first of them */
};

struct jfrf_deadlocks {
    size_t cycles;
    struct jfrf_lock_cycle first;
    size_t cycle_threads;
    size_t stuck_threads; /* a lower bound: those of the cycles, and those behind the first */
};

/* A dump without a deadlock costs only a look at its end. */
struct jfrf_deadlocks jfrf_find_deadlocks(struct jfrf_bytes dump);

struct jfrf_dumped_thread {
    struct jfrf_bytes name;
    int64_t id;              /* Java's */
    int64_t cpu_us, age_ms;  /* -1 if unknown, as before JDK 11 */
    struct jfrf_bytes stack; /* for jfrf_next_dumped_frame() */
};

/* Takes the first thread that has a stack off a dump. False if there is none. */
bool jfrf_next_dumped_thread(struct jfrf_bytes *dump, struct jfrf_dumped_thread *thread);

bool jfrf_dump_has(struct jfrf_bytes text, const char *words);

/* The address of the monitor that a thread waits to enter, or nothing. */
struct jfrf_bytes jfrf_wanted_monitor(struct jfrf_bytes stack);
bool jfrf_holds_monitor(struct jfrf_bytes stack, struct jfrf_bytes address);

/* Of the frames alone, so that it is the same whichever objects are locked. */
uint64_t jfrf_hash_dumped_stack(struct jfrf_bytes stack);

struct jfrf_dumped_frame {
    struct jfrf_bytes class_name, method;
    int32_t line; /* 0 if unknown */
};

/* Takes the innermost frame off a stack. False if there is none. */
bool jfrf_next_dumped_frame(struct jfrf_bytes *stack, struct jfrf_dumped_frame *frame);

/* Reads "a.B.run(B.java:12)", or Datadog's "a.B.run#12". False if it is neither. */
bool jfrf_parse_frame(struct jfrf_bytes text, struct jfrf_dumped_frame *frame);

#endif
