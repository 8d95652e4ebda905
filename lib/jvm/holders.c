#include "jvm/holders.h"

#include "jvm/chunk_times.h"
#include "jvm/wait_timing.h"
#include "request/frame_words.h"

/* Enough to find the line in which a lock's holder mostly runs. */
enum { MOST_SAMPLES = 128 };

/* Each takes a pass over the stacks, and perhaps over the events. */
enum { MOST_TIMED_CALLS = 12 };

struct search {
    const struct jfrf_collecting *c;
    struct jfrf_frame_key entry; /* where the waiters stand */
    uint32_t site;
};

static struct jfrf_frame_key entry_of(struct jfrf_site_finder *finder,
                                      const struct jfrf_wait_stack *waiters)
{
    jfrf_read_stack(finder, waiters->key.handle);
    const size_t depth = jfrf_entry_of_wait(finder, waiters->kind, waiters->site);
    return depth < finder->frames.count ? finder->frames.items[depth] : (struct jfrf_frame_key){0};
}

/* The depth at which a stack passes the entry, or JFRF_NONE. */
static uint32_t find_entry(const struct search *s, uint32_t handle)
{
    const struct jfrf_site_finder *finder = s->c->sites;
    jfrf_read_stack(s->c->sites, handle);
    for (uint32_t i = 0; i < finder->frames.count; i++)
        if (finder->frames.items[i].method == s->entry.method &&
            finder->frames.items[i].line >= s->entry.line)
            return i;
    return JFRF_NONE;
}

static void add(const struct search *s, uint64_t ns)
{
    struct jfrf_open_chunk *open = s->c->open;
    jfrf_collect_by(s->c, "waits.holders",
                    jfrf_add_name(open->symbols, jfrf_buffer_bytes(&open->text)), s->site,
                    jfrf_clamp((double)ns));
}

static uint64_t ns_at_line(const struct jfrf_wait_groups *waits, const struct jfrf_wait_stack *like)
{
    uint64_t ns = 0;
    JFRF_EACH(stack, waits->stacks)
        ns = jfrf_add_weights(ns, jfrf_wait_alike(stack, like) ? stack->amount.weight : 0);
    return ns;
}

/* A lock has one holder at a time, and one that matters has it for a good part of the time. */
static const struct jfrf_wait_stack *find_call_by_timing(struct jfrf_wait_groups *waits,
                                                         const struct jfrf_wait_stack *waiters)
{
    const uint64_t chunk_ns = jfrf_chunk_ns(waits->sites->open);
    size_t left = MOST_TIMED_CALLS;
    if (waiters->kind != JFRF_LOCK_WAIT || waiters->amount.weight < chunk_ns / 2)
        return NULL;
    JFRF_EACH(stack, waits->stacks) {
        if (!jfrf_is_io_or_sleep(stack) || stack->amount.weight <= chunk_ns / 5 ||
            stack->amount.weight > chunk_ns)
            continue;
        if (ns_at_line(waits, stack) <= chunk_ns && jfrf_waits_end_after(waits, waiters, stack))
            return stack;
        if (!--left)
            break;
    }
    return NULL;
}

static void search_waits(const struct search *s, struct jfrf_wait_groups *waits,
                         const struct jfrf_wait_stack *waiters)
{
    struct jfrf_open_chunk *open = s->c->open;
    jfrf_ids depths = {0}; /* of the entry, by stack */
    bool has_passed = false;
    JFRF_EACH(stack, waits->stacks) {
        const enum jfrf_wait_class wait_class = jfrf_class_of(stack);
        const bool is_waiter =
            wait_class == jfrf_class_of(waiters) && stack->site.line == waiters->site.line;
        const bool may_hold =
            wait_class != JFRF_IDLE_CLASS && wait_class != JFRF_PINNED_CLASS && !is_waiter;
        const uint32_t depth = may_hold ? find_entry(s, stack->key.handle) : JFRF_NONE;
        has_passed |= depth != JFRF_NONE && jfrf_is_io_or_sleep(stack);
        (void)JFRF_PUSH(open->chunk.context, depths, depth);
    }
    const struct jfrf_wait_stack *call = has_passed ? NULL : find_call_by_timing(waits, waiters);
    for (size_t i = 0; call && i < depths.count; i++)
        depths.items[i] = jfrf_wait_alike(&waits->stacks.items[i], call) ? 0 : JFRF_NONE;
    JFRF_EACH(group, waits->groups) {
        if (group->key.stack >= depths.count || depths.items[group->key.stack] == JFRF_NONE)
            continue;
        const struct jfrf_wait_stack *stack = &waits->stacks.items[group->key.stack];
        struct jfrf_buffer *text = jfrf_buffer_reset(&open->text);
        jfrf_put_activity(text, stack->kind, jfrf_name_at(open->symbols, group->key.target));
        jfrf_putf(text, ", at %s", jfrf_name_at(open->symbols, stack->site.line));
        if (stack->site.caller && stack->site.depth > depths.items[group->key.stack] + 1)
            jfrf_putf(text, JFRF_CALLED_FROM "%s", jfrf_name_at(open->symbols, stack->site.caller));
        add(s, group->amount.weight);
    }
    JFRF_RELEASE(open->chunk.context, depths);
}

static void search_samples(const struct search *s)
{
    struct jfrf_open_chunk *open = s->c->open;
    const struct jfrf_type *type = jfrf_type_named(&open->chunk.types, "jdk.ExecutionSample");
    const jfrf_ids *offsets = &jfrf_contents_of(&open->chunk, type)->events;
    const size_t step = offsets->count / MOST_SAMPLES + 1;
    const int64_t period_ns = jfrf_stat_or(
        s->c->stats, open->is_profiler ? "profiler.interval_ns" : "settings.cpu_period_ns", 0);
    for (size_t i = 0; period_ns > 0 && i < offsets->count; i += step) {
        const struct jfrf_value event = jfrf_event_value(&open->chunk, type, offsets->items[i]);
        if (!jfrf_window_holds(open->window, jfrf_ns_of(open, event, "startTime")) ||
            find_entry(s, jfrf_stack_handle_of(open, event)) == JFRF_NONE)
            continue;
        const uint32_t line = jfrf_find_site(s->c->sites).line;
        jfrf_putf(jfrf_buffer_reset(&open->text), "running, at %s",
                  jfrf_name_at(open->symbols, line));
        add(s, jfrf_multiply_weight((uint64_t)period_ns, step));
    }
}

void jfrf_collect_holders(const struct jfrf_collecting *c, struct jfrf_wait_groups *waits,
                          const struct jfrf_wait_stack *waiters, uint32_t site)
{
    const struct search s = {c, entry_of(c->sites, waiters), site};
    if (!s.entry.method)
        return;
    search_waits(&s, waits, waiters);
    search_samples(&s);
}
