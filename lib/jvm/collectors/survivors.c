/* Where the recorder's sampled old objects were made, if its settings gave them no stacks. It picks
 * them as a thread takes a new allocation buffer, and writes jdk.ObjectAllocationSample for the
 * same object right afterwards, unless that is throttled. That event has the stack. */
#include "jvm/collector.h"

static const struct jfrf_stat stats[] = {
    {"survivors.sites", .type = &jfrf_by_name},
    {"survivors.calls", .type = &jfrf_by_name}, /* the same, with callers */
    {0},
};

/* The two times are 1 or 2 microseconds apart, unless the thread is interrupted. */
static const int64_t most_delay_ns = 10000;

struct survivor {
    uint64_t thread;
    int64_t made_ns;
    uint32_t class_name; /* 0 once its sample is found */
};

typedef JFRF_ARRAY(struct survivor) survivors;

static int by_thread_and_time(const void *a, const void *b)
{
    const struct survivor *x = a, *y = b;
    return x->thread != y->thread ? JFRF_ORDER(x->thread, y->thread)
                                  : JFRF_ORDER(x->made_ns, y->made_ns);
}

static uint64_t thread_of(struct jfrf_open_chunk *open, struct jfrf_value event)
{
    return jfrf_member(&open->chunk, event, "eventThread").bits;
}

static survivors read_stackless(struct jfrf_open_chunk *open)
{
    survivors all = {0};
    JFRF_EACH_EVENT(each, open, "jdk.OldObjectSample") {
        if (jfrf_stack_handle_of(open, each.event) != JFRF_NONE)
            continue;
        const struct jfrf_value object = jfrf_member(&open->chunk, each.event, "object");
        (void)JFRF_PUSH(open->chunk.context, all,
                        (struct survivor){thread_of(open, each.event),
                                          jfrf_ns_of(open, each.event, "allocationTime"),
                                          jfrf_symbol_of(open, object, "type", JFRF_AS_CLASS)});
    }
    JFRF_SORT(all, by_thread_and_time);
    return all;
}

/* The one that the sample's thread made last, if that was only just before; or NULL. Each dump
 * writes an object again, and so the same copy is always found. */
static struct survivor *made_before(const survivors *all, struct survivor sample)
{
    size_t first = 0;
    for (size_t end = all->count; first < end;) {
        const size_t middle = first + (end - first) / 2;
        if (by_thread_and_time(&all->items[middle], &sample) <= 0)
            first = middle + 1;
        else
            end = middle;
    }
    struct survivor *last = first ? &all->items[first - 1] : NULL;
    return last && last->thread == sample.thread &&
                   jfrf_time_between(last->made_ns, sample.made_ns) <= most_delay_ns
               ? last
               : NULL;
}

static void read_sample(const struct jfrf_collecting *c, const survivors *all,
                        struct jfrf_value event)
{
    struct jfrf_open_chunk *open = c->open;
    struct survivor *survivor =
        made_before(all, (struct survivor){thread_of(open, event),
                                           .made_ns = jfrf_ns_of(open, event, "startTime")});
    if (!survivor || !survivor->class_name ||
        survivor->class_name != jfrf_symbol_of(open, event, "objectClass", JFRF_AS_CLASS))
        return;
    survivor->class_name = 0;
    const struct jfrf_site site = jfrf_site_of(c->sites, event);
    jfrf_collect_by(c, "survivors.sites", site.line, 0, 1);
    jfrf_collect_by(c, "survivors.calls", jfrf_line_and_caller(c->sites, site), 0, 1);
}

static void read_all(const struct jfrf_collecting *c)
{
    survivors all = read_stackless(c->open);
    if (!all.count)
        return;
    JFRF_EACH_UNFILTERED(each, c->open, "jdk.ObjectAllocationSample")
    read_sample(c, &all, each.event);
    JFRF_RELEASE(c->open->chunk.context, all);
}

const struct jfrf_collector jfrf_survivors_collector = {stats, read_all};
