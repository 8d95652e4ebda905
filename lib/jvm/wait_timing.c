#include "jvm/wait_timing.h"

#include "jvm/chunk_times.h"

/* This bounds the work on a chunk. */
enum { MOST_SEARCHES = 6 };

/* Fewer waits can line up by chance. */
enum { FEWEST_WAITS = 20 };

/* From the end of a holder's call, through its put(), to the waking of the next. */
static const int64_t handover_ns = 3 * JFRF_MILLISECOND;

/* All who wait for a lock may get it after one release, and they wake in turn. */
static const int64_t waking_all_ns = 10 * JFRF_MILLISECOND;

struct search {
    struct jfrf_wait_groups *waits;
    struct jfrf_context *context;
    uint32_t stack;
    bool (*is_call)(const struct jfrf_wait_stack *stack); /* what a taker does meanwhile */
    const struct jfrf_wait_stack *call;                   /* or else the one call, by any thread */
    JFRF_TABLE(struct {
        uint32_t key;
        struct jfrf_window time;
        jfrf_amount amount;
    })
    takers;
    JFRF_ARRAY(int64_t) call_ends;
    JFRF_ARRAY(struct jfrf_window) takes;
};

static void release(struct search *s)
{
    JFRF_TABLE_RELEASE(s->context, s->takers);
    JFRF_RELEASE(s->context, s->call_ends);
    JFRF_RELEASE(s->context, s->takes);
}

static void find_takers(struct search *s)
{
    JFRF_EACH(group, s->waits->groups) {
        const uint32_t id = group->key.stack == s->stack
                                ? JFRF_FIND_OR_ADD(s->context, s->takers, &group->key.thread)
                                : JFRF_NONE;
        if (id != JFRF_NONE) {
            s->takers.items[id].time = group->time;
            s->takers.items[id].amount = group->amount;
        }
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

static bool is_idle_in_loop(const struct jfrf_wait_stack *stack)
{
    return stack->kind == JFRF_WORK_WAIT && !stack->fetches_task;
}

static bool is_any_but_fetching(const struct jfrf_wait_stack *stack)
{
    return stack->kind != JFRF_NO_WAIT && !stack->fetches_task;
}

static uint64_t ns_in_calls(const struct search *s)
{
    uint64_t ns = 0;
    JFRF_EACH(group, s->waits->groups)
        if (s->is_call(&s->waits->stacks.items[group->key.stack]) &&
            JFRF_FIND(s->context, s->takers, &group->key.thread) != JFRF_NONE)
            ns = jfrf_add_weights(ns, group->amount.weight);
    return ns;
}

static bool frees_takers(const struct search *s, const struct jfrf_wait_stack *stack,
                         uint32_t thread)
{
    if (s->call)
        return jfrf_wait_alike(stack, s->call);
    return s->is_call(stack) && JFRF_FIND(s->context, s->takers, &thread) != JFRF_NONE;
}

static void note_wait(void *data, const struct jfrf_wait_stack *stack, uint32_t thread,
                      struct jfrf_window time)
{
    struct search *s = data;
    if (stack == &s->waits->stacks.items[s->stack])
        (void)JFRF_PUSH(s->context, s->takes, time);
    else if (frees_takers(s, stack, thread))
        (void)JFRF_PUSH(s->context, s->call_ends, time.to_ns);
}

static int within(const void *window, const void *time)
{
    const struct jfrf_window *w = window;
    const int64_t ns = *(const int64_t *)time;
    return w->to_ns < ns ? -1 : w->from_ns > ns;
}

static bool follows_call(const struct search *s, int64_t time_ns)
{
    const int64_t most_ns = s->call ? waking_all_ns : handover_ns;
    const struct jfrf_window just_before = {JFRF_MAX(time_ns, INT64_MIN + most_ns) - most_ns,
                                            time_ns};
    return s->call_ends.count && bsearch(&just_before, s->call_ends.items, s->call_ends.count,
                                         sizeof *s->call_ends.items, within);
}

/* Work arrives at any time, but a pool's item comes free when another taker is done with it. The
 * waits' earlier moments show how often that would seem so by chance. */
static bool takers_hand_over(struct search *s)
{
    jfrf_visit_waits(s->waits, is_any_but_fetching, note_wait, s);
    JFRF_SORT(s->call_ends, jfrf_by_int64);
    size_t at_ends = 0, by_chance = 0;
    JFRF_EACH(take, s->takes) {
        at_ends += follows_call(s, take->to_ns);
        by_chance += follows_call(s, take->from_ns + (int64_t)(jfrf_length_of(*take) / 7 * 3));
    }
    return s->takes.count >= FEWEST_WAITS && at_ends > by_chance + s->takes.count / 2;
}

/* An entry that takes from one queue again and again, and never returns, is its consumer. */
static enum jfrf_wait_kind kind_of_takes(struct search *s, const struct jfrf_wait_stack *stack)
{
    s->is_call = jfrf_is_io_or_sleep;
    const bool are_tasks = stack->take == JFRF_TAKE_IN_REQUEST || tasks_end(s),
               hand_over = !are_tasks && ns_in_calls(s) && takers_hand_over(s);
    if (stack->take == JFRF_TAKE_IN_ENTRY && !are_tasks)
        return hand_over ? stack->kind : JFRF_WORK_WAIT;
    /* A queue for each thread carries replies. */
    return stack->queue.is_shared && (are_tasks || hand_over) ? JFRF_QUEUE_WAIT : stack->kind;
}

/* The lock comes free when its holder's wait for work ends. */
static bool take_turns_to_wait(struct search *s, uint64_t heavy_ns)
{
    s->is_call = is_idle_in_loop;
    return ns_in_calls(s) >= heavy_ns && takers_hand_over(s);
}

/* If permits guarded something, one of the threads would mostly hold one instead of waiting. */
static bool are_paced(const struct search *s)
{
    enum { FEWEST_EACH = 4 }; /* of a thread that waits once, only that wait is seen */
    double holding = 0;
    JFRF_EACH(taker, s->takers)
        holding += taker->amount.count < FEWEST_EACH
                       ? 1
                       : 1 - jfrf_share(taker->amount.weight, jfrf_length_of(taker->time));
    return holding < 0.5;
}

static bool is_in_own_loop(const struct jfrf_site_finder *finder)
{
    return jfrf_callers_of_wait(finder).is_entry || jfrf_is_on_own_thread(finder);
}

/* A queue for each request carries its reply. */
static bool has_lasting_queues(const struct jfrf_wait_stack *stack)
{
    return stack->queue.repeats > stack->amount.count / 2 &&
           (stack->queue.is_shared || stack->take == JFRF_TAKE_IN_ENTRY);
}

static enum jfrf_wait_kind kind_by_timing(struct jfrf_wait_groups *waits, uint32_t id,
                                          uint64_t heavy_ns)
{
    const struct jfrf_wait_stack *stack = &waits->stacks.items[id];
    struct search s = {waits, waits->sites->open->chunk.context, .stack = id};
    find_takers(&s);
    enum jfrf_wait_kind kind = stack->kind;
    if (kind == JFRF_LOCK_WAIT)
        kind = take_turns_to_wait(&s, heavy_ns) ? JFRF_WORK_WAIT : kind;
    else if (kind == JFRF_PERMIT_WAIT)
        kind = is_in_own_loop(waits->sites) && are_paced(&s) ? JFRF_WORK_WAIT : kind;
    else
        kind = kind_of_takes(&s, stack);
    release(&s);
    return kind;
}

bool jfrf_waits_end_after(struct jfrf_wait_groups *waits, const struct jfrf_wait_stack *waiters,
                          const struct jfrf_wait_stack *call)
{
    struct search s = {waits, waits->sites->open->chunk.context,
                       (uint32_t)(waiters - waits->stacks.items), .call = call};
    const bool do_so = takers_hand_over(&s);
    release(&s);
    return do_so;
}

static void change_kind(struct jfrf_wait_groups *waits, struct jfrf_wait_stack like,
                        enum jfrf_wait_kind kind, struct jfrf_site site)
{
    JFRF_EACH(stack, waits->stacks) {
        if (!memcmp(&stack->key, &like.key, sizeof like.key) ||
            (like.site.line && jfrf_wait_alike(stack, &like) && stack->take == like.take)) {
            stack->kind = kind;
            stack->site = site;
        }
    }
}

void jfrf_tell_waits_by_timing(struct jfrf_wait_groups *waits)
{
    const uint64_t heavy_ns = jfrf_chunk_ns(waits->sites->open) / 2;
    for (uint32_t i = 0, left = MOST_SEARCHES; i < waits->stacks.count && left; i++) {
        const struct jfrf_wait_stack stack = waits->stacks.items[i];
        const bool is_in_doubt =
            stack.kind == JFRF_LOCK_WAIT || stack.kind == JFRF_PERMIT_WAIT ||
            (stack.kind != JFRF_QUEUE_WAIT && stack.take && has_lasting_queues(&stack));
        if (!is_in_doubt || stack.amount.weight < heavy_ns)
            continue;
        left--;
        jfrf_read_stack(waits->sites, stack.key.handle);
        const struct jfrf_site site = jfrf_find_site(waits->sites);
        const enum jfrf_wait_kind kind =
            site.is_own ? kind_by_timing(waits, i, heavy_ns) : stack.kind;
        if (kind != stack.kind)
            change_kind(waits, stack, kind, site);
    }
}
