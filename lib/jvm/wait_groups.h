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
    bool reads_in_loop, fetches_task;
    bool has_shared_peer; /* so it is a client's */
    enum jfrf_take take;
    struct {
        uint64_t address, repeats; /* the latest take's; and takes at that of the one before */
        uint32_t thread;
        bool is_shared;
    } queue;
    jfrf_amount amount;
    uint64_t longest_ns;
    uint64_t timeouts; /* socket reads that ended so */
};

struct jfrf_wait_group {
    struct {
        uint32_t stack, thread;
        uint32_t target; /* a name: the lock's class, the host and port, or the path */
    } key;
    jfrf_amount amount;
    struct jfrf_window time; /* from the start of the first to the end of the last */
};

/* Zeroed but for `sites`, it is empty. */
struct jfrf_wait_groups {
    struct jfrf_site_finder *sites;
    JFRF_TABLE(struct jfrf_wait_stack) stacks;
    JFRF_TABLE(struct jfrf_wait_group) groups;
};

void jfrf_read_waits(struct jfrf_wait_groups *waits);

/* Adds one sample's time. The stack has only its handle, kind and site. */
void jfrf_add_sampled_wait(struct jfrf_wait_groups *waits, struct jfrf_wait_stack stack,
                           uint32_t thread, int64_t time_ns, uint64_t ns);

/* A further pass, over the events at the stacks that are `wanted`. `visit` gets the part of each
 * that is within the time filter. */
void jfrf_visit_waits(struct jfrf_wait_groups *waits,
                      bool (*wanted)(const struct jfrf_wait_stack *stack),
                      void (*visit)(void *data, const struct jfrf_wait_stack *stack,
                                    uint32_t thread, struct jfrf_window time),
                      void *data);

/* Of a stack that jfrf_read_waits() found. */
const char *jfrf_event_of_wait(const struct jfrf_wait_stack *stack);

void jfrf_wait_groups_release(struct jfrf_wait_groups *waits);

static inline enum jfrf_wait_class jfrf_class_of(const struct jfrf_wait_stack *stack)
{
    return jfrf_wait_kinds[stack->kind].wait_class;
}

static inline bool jfrf_is_io_or_sleep(const struct jfrf_wait_stack *stack)
{
    return jfrf_class_of(stack) == JFRF_IO_CLASS || jfrf_class_of(stack) == JFRF_SLEEP_CLASS;
}

/* One line has several stacks, as the JIT compiles its frames. */
static inline bool jfrf_wait_alike(const struct jfrf_wait_stack *a, const struct jfrf_wait_stack *b)
{
    return a->kind == b->kind && a->site.line == b->site.line && a->site.caller == b->site.caller;
}

#endif
