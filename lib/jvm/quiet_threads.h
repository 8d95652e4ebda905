/* The threads of a dump, grouped by the line at which they wait, and how long each has shown no
 * sign of life. */
#ifndef JFRF_JVM_QUIET_THREADS_H
#define JFRF_JVM_QUIET_THREADS_H

#include "base/quantity.h"
#include "jvm/dump_waits.h"

/* One or two threads that wait for long may be a coordinator or a standby. */
enum { JFRF_FEWEST_STUCK = 3 };

#define JFRF_LEAST_QUIET_NS (3 * JFRF_SECOND)

struct jfrf_quiet_thread {
    int64_t key; /* Java's id */
    struct jfrf_dumped_thread dumped;
    uint32_t group;        /* or JFRF_NONE */
    int64_t seen_ns;       /* when it last showed any life */
    int64_t load_ns;       /* of its last jdk.ThreadCPULoad */
    int64_t cpu_before_us; /* at some time up to then */
};

struct jfrf_quiet_group {
    struct {
        uint32_t kind, line;
    } key;
    uint32_t caller; /* 0 unless all have the same */
    size_t waiting;
    bool is_judged;
};

struct jfrf_known_stack {
    uint64_t key;
    uint32_t group;
};

struct jfrf_dump_search {
    const struct jfrf_collecting *c;
    int64_t from_ns, dump_ns;
    JFRF_TABLE(struct jfrf_quiet_thread) threads;
    JFRF_TABLE(struct jfrf_known_stack) stacks;
    JFRF_TABLE(struct jfrf_quiet_group) groups;
    size_t suspects; /* threads in large groups that have been quiet, as far as is known */
};

/* Fills the tables, which the caller releases. `earlier` is a dump's event, or zeroed. */
void jfrf_find_quiet_threads(struct jfrf_dump_search *s, struct jfrf_bytes dump,
                             struct jfrf_value earlier);

/* How many threads of another dump, given by its event, wait as those of a group do. */
size_t jfrf_count_waiting_in(struct jfrf_dump_search *s, struct jfrf_value event, uint32_t group);

/* Whether a recorded sleep of the thread began shortly before the dump. */
bool jfrf_has_just_slept(const struct jfrf_dump_search *s, const struct jfrf_quiet_thread *thread);

static inline int64_t jfrf_quiet_ns(const struct jfrf_dump_search *s,
                                    const struct jfrf_quiet_thread *thread)
{
    return jfrf_time_between(thread->seen_ns, s->dump_ns);
}

static inline bool jfrf_may_be_stuck(const struct jfrf_dump_search *s,
                                     const struct jfrf_quiet_thread *thread)
{
    return thread->group != JFRF_NONE &&
           s->groups.items[thread->group].waiting >= JFRF_FEWEST_STUCK &&
           jfrf_quiet_ns(s, thread) >= JFRF_LEAST_QUIET_NS;
}

/* Whether such a wait would have left an event, had it been long and ended. */
bool jfrf_wait_is_recorded(struct jfrf_open_chunk *open, enum jfrf_wait_kind kind,
                           struct jfrf_bytes stack);

/* How long a thread has surely been in its wait: the time that it was quiet, less as much as its
 * CPU time allows for short waits. `is_recorded` is by jfrf_wait_is_recorded(), and `has_loads`
 * says that the chunk has jdk.ThreadCPULoad events. */
int64_t jfrf_proven_wait_ns(const struct jfrf_dump_search *s,
                            const struct jfrf_quiet_thread *thread, bool is_recorded,
                            bool has_loads);

#endif
