/* A chunk's waits, added up by stack, thread and what they waited on. */
#ifndef JFRF_JVM_WAIT_GROUPS_H
#define JFRF_JVM_WAIT_GROUPS_H

#include "aggregate/counts.h"
#include "jvm/wait_kinds.h"

/* The waits of one event type at one stack. */
struct jfrf_wait_stack {
    struct {
        uint32_t event, handle;
    } key;
    enum jfrf_wait_kind kind;
    struct jfrf_site site;
    bool reads_in_loop;
    jfrf_amount amount;
    uint64_t longest_ns;
};

struct jfrf_wait_group {
    struct {
        uint32_t stack, thread;
        uint32_t target; /* a name: the lock's class, the host and port, or the path */
    } key;
    jfrf_amount amount;
    struct jfrf_window span; /* from the start of the first to the end of the last */
};

static inline struct jfrf_window jfrf_span_of_both(struct jfrf_window a, struct jfrf_window b)
{
    return (struct jfrf_window){JFRF_MIN(a.from_ns, b.from_ns), JFRF_MAX(a.to_ns, b.to_ns)};
}

/* Zeroed but for `sites`, it is empty. */
struct jfrf_wait_groups {
    struct jfrf_site_finder *sites;
    JFRF_TABLE(struct jfrf_wait_stack) stacks;
    JFRF_TABLE(struct jfrf_wait_group) groups;
};

void jfrf_read_waits(struct jfrf_wait_groups *waits);

/* A second pass, over the waits of the classes that have a series. `visit` gets the part of each
 * that is within the time filter. */
void jfrf_visit_waits(struct jfrf_wait_groups *waits,
                      void (*visit)(void *data, enum jfrf_wait_class wait_class,
                                    struct jfrf_window time),
                      void *data);

void jfrf_wait_groups_release(struct jfrf_wait_groups *waits);

static inline enum jfrf_wait_class jfrf_class_of(const struct jfrf_wait_stack *stack)
{
    return jfrf_wait_kinds[stack->kind].wait_class;
}

#endif
