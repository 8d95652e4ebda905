#include "jvm/wait_queues.h"

#include "jvm/chunk_times.h"

/* This bounds the work on a chunk. */
enum { MOST_QUEUES = 4 };

/* Fewer waits can line up by chance. */
enum { FEWEST_WAITS = 20 };

/* From the end of a holder's call, through its put(), to the waking of the next. */
static const int64_t handover_ns = 3 * JFRF_MILLISECOND;

struct search {
    struct jfrf_wait_groups *waits;
    struct jfrf_context *context;
    uint32_t stack;
    JFRF_TABLE(struct {
        uint32_t key;
        struct jfrf_window time;
    })
    takers;
    JFRF_ARRAY(int64_t) call_ends; /* of the takers' other waits inside tasks */
    JFRF_ARRAY(struct jfrf_window) takes;
};

static void find_takers(struct search *s)
{
    JFRF_EACH(group, s->waits->groups) {
        const uint32_t id = group->key.stack == s->stack
                                ? JFRF_FIND_OR_ADD(s->context, s->takers, &group->key.thread)
                                : JFRF_NONE;
        if (id != JFRF_NONE)
            s->takers.items[id].time = group->time;
    }
}

/* A consumer stays in its loop. These threads go back to their executor between two takes. */
static bool tasks_end(const struct search *s)
{
    size_t returning = 0;
    JFRF_EACH(group, s->waits->groups) {
        const uint32_t id = s->waits->stacks.items[group->key.stack].fetches_task
                                ? JFRF_FIND(s->context, s->takers, &group->key.thread)
                                : JFRF_NONE;
        returning += id != JFRF_NONE && group->amount.count > 2 &&
                     group->time.from_ns < s->takers.items[id].time.to_ns &&
                     group->time.to_ns > s->takers.items[id].time.from_ns;
    }
    return returning > s->takers.count / 2;
}

static bool is_call(const struct jfrf_wait_stack *stack)
{
    return jfrf_class_of(stack) == JFRF_IO_CLASS || jfrf_class_of(stack) == JFRF_SLEEP_CLASS;
}

static bool is_call_or_take(const struct jfrf_wait_stack *stack)
{
    return is_call(stack) || stack->take;
}

static bool takers_make_calls(const struct search *s)
{
    JFRF_EACH(group, s->waits->groups)
        if (is_call(&s->waits->stacks.items[group->key.stack]) &&
            JFRF_FIND(s->context, s->takers, &group->key.thread) != JFRF_NONE)
            return true;
    return false;
}

static void note_wait(void *data, const struct jfrf_wait_stack *stack, uint32_t thread,
                      struct jfrf_window time)
{
    struct search *s = data;
    if (!jfrf_length_of(time))
        return;
    if (stack == &s->waits->stacks.items[s->stack])
        (void)JFRF_PUSH(s->context, s->takes, time);
    else if (is_call(stack) && JFRF_FIND(s->context, s->takers, &thread) != JFRF_NONE)
        (void)JFRF_PUSH(s->context, s->call_ends, time.to_ns);
}

static int just_before(const void *time, const void *end)
{
    const int64_t time_ns = *(const int64_t *)time, end_ns = *(const int64_t *)end;
    return time_ns < end_ns ? -1 : jfrf_time_between(end_ns, time_ns) > handover_ns;
}

static bool follows_call(const struct search *s, int64_t time_ns)
{
    return s->call_ends.count && bsearch(&time_ns, s->call_ends.items, s->call_ends.count,
                                         sizeof *s->call_ends.items, just_before);
}

/* Work arrives at any time, but a pool's item comes free when another taker is done with it. The
 * waits' earlier moments show how often that would seem so by chance. */
static bool takers_hand_over(struct search *s)
{
    jfrf_visit_waits(s->waits, is_call_or_take, note_wait, s);
    JFRF_SORT(s->call_ends, jfrf_by_int64);
    size_t at_ends = 0, by_chance = 0;
    JFRF_EACH(take, s->takes) {
        at_ends += follows_call(s, take->to_ns);
        by_chance += follows_call(s, take->from_ns + (int64_t)(jfrf_length_of(*take) / 7 * 3));
    }
    return s->takes.count >= FEWEST_WAITS && at_ends > by_chance + s->takes.count / 2;
}

/* A thread's entry that takes from one queue again and again, and never returns, is its consumer.
 */
static enum jfrf_wait_kind kind_of_takes(struct jfrf_wait_groups *waits, uint32_t id)
{
    const struct jfrf_wait_stack *stack = &waits->stacks.items[id];
    struct search s = {waits, waits->sites->open->chunk.context, .stack = id};
    find_takers(&s);
    const bool are_tasks = stack->take == JFRF_TAKE_IN_REQUEST || tasks_end(&s),
               hand_over = !are_tasks && takers_make_calls(&s) && takers_hand_over(&s);
    JFRF_TABLE_RELEASE(s.context, s.takers);
    JFRF_RELEASE(s.context, s.call_ends);
    JFRF_RELEASE(s.context, s.takes);
    if (stack->take == JFRF_TAKE_IN_ENTRY && !are_tasks)
        return hand_over ? stack->kind : JFRF_WORK_WAIT;
    /* A queue for each thread carries replies. */
    return stack->queue.is_shared && (are_tasks || hand_over) ? JFRF_QUEUE_WAIT : stack->kind;
}

/* A queue for each request carries its reply. */
static bool has_lasting_queues(const struct jfrf_wait_stack *stack)
{
    return stack->queue.repeats > stack->amount.count / 2;
}

void jfrf_find_pooling_queues(struct jfrf_wait_groups *waits)
{
    const uint64_t heavy_ns = jfrf_chunk_ns(waits->sites->open) / 2;
    for (uint32_t i = 0, left = MOST_QUEUES; i < waits->stacks.count && left; i++) {
        struct jfrf_wait_stack *stack = &waits->stacks.items[i];
        if (!stack->take || stack->amount.weight < heavy_ns || !has_lasting_queues(stack) ||
            !(stack->queue.is_shared || stack->take == JFRF_TAKE_IN_ENTRY))
            continue;
        left--;
        jfrf_read_stack(waits->sites, stack->key.handle);
        const struct jfrf_site site = jfrf_find_site(waits->sites);
        if (site.is_own && (stack->kind = kind_of_takes(waits, i)) == JFRF_QUEUE_WAIT)
            stack->site = site;
    }
}
