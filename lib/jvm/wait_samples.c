/* In each period the JVM samples one thread that is in native code: the next such in its list of
 * threads, which is in the order of their starts. So each round of the list sees each of them once,
 * and a sample stands for the length of its round. A round ends where the system's thread ids stop
 * rising. Ids that are out of order, as on Windows, cut rounds short and so lower the estimate. */
#include "jvm/wait_samples.h"

#include "jvm/chunk_times.h"
#include "jvm/settings.h"

/* At a line. Fewer say little of its time. */
enum { FEWEST_SAMPLES = 20 };

/* These bound the work on a chunk. */
enum { MOST_STACKS = 1024, MOST_READS = 64, MOST_WRITES = 16 };

struct sample {
    uint32_t stack, thread;
    int64_t time_ns;
    uint64_t ns;
};

struct sampled_stack {
    uint32_t key; /* its handle */
    uint64_t ns;
    enum jfrf_wait_kind kind;
    bool is_in_task;
    bool is_of_short_tasks; /* some thread that was seen here often goes back to its executor */
    struct jfrf_site site;
};

struct thread {
    uint32_t key;
    uint32_t stack; /* of its latest sample, plus 1 */
    int64_t sampled_ns;
    bool fetches_tasks;
    struct jfrf_window active; /* each call that it was in during this time both began and ended */
};

struct line {
    uint32_t key;
    jfrf_amount sampled;
    uint64_t recorded_ns;
    bool is_idle;
};

struct search {
    const struct jfrf_collecting *c;
    struct jfrf_context *context;
    JFRF_ARRAY(struct sample) samples;
    JFRF_TABLE(struct sampled_stack) stacks;
    JFRF_TABLE(struct thread) threads;
    JFRF_TABLE(struct line) lines;
};

/* The thread ran at some time from `after_ns` to `before_ns`. */
static void note_activity(struct search *s, uint32_t thread, int64_t after_ns, int64_t before_ns)
{
    const uint32_t id = JFRF_FIND(s->context, s->threads, &thread);
    if (id != JFRF_NONE)
        s->threads.items[id].active = jfrf_window_around(s->threads.items[id].active,
                                                         (struct jfrf_window){before_ns, after_ns});
}

static void add_sample(struct search *s, uint32_t handle, uint32_t thread, int64_t time_ns)
{
    const uint32_t stack = JFRF_FIND_OR_ADD(s->context, s->stacks, &handle),
                   id = JFRF_FIND_OR_ADD(s->context, s->threads, &thread);
    if (stack == JFRF_NONE || id == JFRF_NONE)
        return;
    struct thread *of = &s->threads.items[id];
    if (!of->stack)
        of->active = JFRF_NO_TIME;
    else if (of->stack != stack + 1)
        note_activity(s, thread, of->sampled_ns, time_ns);
    of->stack = stack + 1;
    of->sampled_ns = time_ns;
    (void)JFRF_PUSH(s->context, s->samples, (struct sample){stack, id, .time_ns = time_ns});
}

static void end_round(struct search *s, size_t first, uint64_t period_ns)
{
    const uint64_t ns = JFRF_MIN(jfrf_multiply_weight(period_ns, s->samples.count - first),
                                 jfrf_chunk_ns(s->c->open));
    for (size_t i = first; i < s->samples.count; i++) {
        struct sampled_stack *stack = &s->stacks.items[s->samples.items[i].stack];
        s->samples.items[i].ns = ns;
        stack->ns = jfrf_add_weights(stack->ns, ns);
    }
}

static void read_samples(struct search *s, uint64_t period_ns)
{
    struct jfrf_open_chunk *open = s->c->open;
    size_t first = 0;
    int64_t last_id = 0;
    JFRF_EACH_EVENT(each, open, "jdk.NativeMethodSample") {
        const struct jfrf_value thread = jfrf_member(&open->chunk, each.event, "sampledThread");
        const int64_t id = jfrf_integer_of(open, thread, "osThreadId");
        if (id <= last_id) {
            end_round(s, first, period_ns);
            first = s->samples.count;
        }
        last_id = id;
        add_sample(s, jfrf_stack_handle_of(open, each.event),
                   jfrf_resolve_as(&open->resolver, thread, JFRF_AS_THREAD),
                   jfrf_ns_of(open, each.event, "startTime"));
    }
    end_round(s, first, period_ns);
}

static void classify(struct search *s, struct sampled_stack *stack)
{
    struct jfrf_site_finder *finder = s->c->sites;
    const char *event;
    jfrf_read_stack(finder, stack->key);
    const enum jfrf_wait_kind kind = jfrf_kind_of_native_call(finder, &event);
    if (!kind || jfrf_event_is_off(s->c->stats, finder->open->symbols, event))
        return;
    stack->site = jfrf_find_site(finder);
    stack->kind = stack->site.is_own ? kind : JFRF_NO_WAIT;
    stack->is_in_task = stack->kind == JFRF_SHORT_FILE_ACCESS ||
                        (stack->kind == JFRF_SHORT_SOCKET_READ && jfrf_reads_reply(finder));
}

/* Most chunks have only a few heavy stacks, of idle threads, and the rest need not be decoded. */
static bool classify_stacks(struct search *s)
{
    const uint64_t heavy_ns = jfrf_chunk_ns(s->c->open) / 20;
    bool has_io = false;
    size_t left = MOST_STACKS;
    JFRF_EACH(stack, s->stacks) {
        if (stack->ns >= heavy_ns && left && left--) {
            classify(s, stack);
            has_io |= stack->kind != JFRF_NO_WAIT;
        }
    }
    JFRF_EACH(stack, s->stacks)
        if (has_io && stack->ns < heavy_ns && left && left--)
            classify(s, stack);
    return has_io;
}

typedef JFRF_ARRAY(struct jfrf_frame_key) frame_list;

/* In the method where two stacks part: negative if `a` comes first. 0 if they part elsewhere. */
static int order_of_calls(const frame_list *a, const struct jfrf_site_finder *b)
{
    for (size_t i = 0; i < JFRF_MIN(a->count, b->frames.count); i++) {
        const struct jfrf_frame_key *x = &a->items[i], *y = &b->frames.items[i];
        if (x->method != y->method)
            break;
        if (x->line != y->line)
            return JFRF_ORDER(x->line, y->line);
    }
    return 0;
}

/* A client writes and then reads. A server reads first, and a subscriber only reads. */
static bool follows_write(struct search *s, const struct sampled_stack *read)
{
    struct jfrf_site_finder *finder = s->c->sites;
    jfrf_read_stack(finder, read->key);
    if (finder->is_truncated || jfrf_reads_in_loop(finder))
        return false;
    frame_list frames = {0};
    JFRF_EACH(frame, finder->frames)
        (void)JFRF_PUSH(s->context, frames, *frame);
    double balance = 0;
    size_t left = MOST_WRITES;
    JFRF_EACH(write, s->stacks) {
        if (write->kind == JFRF_SOCKET_WRITE && left && left--) {
            jfrf_read_stack(finder, write->key);
            balance += order_of_calls(&frames, finder) * (double)write->ns;
        }
    }
    JFRF_RELEASE(s->context, frames);
    return balance > 0;
}

/* The few calls at that line that were long enough to leave events name their peer. */
static bool has_shared_peer(const struct jfrf_wait_groups *waits, uint32_t line)
{
    JFRF_EACH(stack, waits->stacks)
        if (stack->kind == JFRF_SOCKET_READ && stack->has_shared_peer && stack->site.line == line)
            return true;
    return false;
}

static void find_short_tasks(struct search *s, const struct jfrf_wait_groups *waits)
{
    JFRF_EACH(group, waits->groups) {
        const uint32_t id = JFRF_FIND(s->context, s->threads, &group->key.thread);
        if (id != JFRF_NONE && waits->stacks.items[group->key.stack].fetches_task &&
            group->amount.count > 2)
            s->threads.items[id].fetches_tasks = true;
    }
    JFRF_EACH(sample, s->samples)
        s->stacks.items[sample->stack].is_of_short_tasks |=
            s->threads.items[sample->thread].fetches_tasks;
}

/* Subscribers share a peer too, but they stay in their loops. */
static bool find_tasks(struct search *s, const struct jfrf_wait_groups *waits)
{
    bool has_task = false;
    size_t left = MOST_READS;
    find_short_tasks(s, waits);
    JFRF_EACH(stack, s->stacks) {
        if (stack->kind == JFRF_SHORT_SOCKET_READ && !stack->is_in_task && left && left--)
            stack->is_in_task =
                (stack->is_of_short_tasks && has_shared_peer(waits, stack->site.line)) ||
                follows_write(s, stack);
        has_task |= stack->is_in_task;
    }
    return has_task;
}

/* A call that began before the recording, or never ends, leaves no event however long it is. */
static void read_activity(struct search *s, const struct jfrf_wait_groups *waits)
{
    static const struct {
        const char *event, *thread;
        int64_t period_ns; /* before the event, in which the thread ran */
    } signs[] = {
        {"jdk.ExecutionSample", "sampledThread", 0},
        {"jdk.ObjectAllocationSample", "eventThread", 0},
        {"jdk.ThreadCPULoad", "eventThread", 11 * JFRF_SECOND},
    };
    enum { MOST_SIGNS = 4096 };
    struct jfrf_open_chunk *open = s->c->open;
    JFRF_EACH(group, waits->groups)
        note_activity(s, group->key.thread, group->time.to_ns, group->time.from_ns);
    for (size_t i = 0; i < JFRF_COUNT(signs); i++) {
        const struct jfrf_type *type = jfrf_type_named(&open->chunk.types, signs[i].event);
        const jfrf_ids *offsets = &jfrf_contents_of(&open->chunk, type)->events;
        for (size_t at = 0; at < offsets->count; at += offsets->count / MOST_SIGNS + 1) {
            const struct jfrf_value event =
                jfrf_event_value(&open->chunk, type, offsets->items[at]);
            const int64_t time_ns = jfrf_ns_of(open, event, "startTime");
            note_activity(s, jfrf_symbol_of(open, event, signs[i].thread, JFRF_AS_THREAD),
                          jfrf_clamp((double)time_ns - (double)signs[i].period_ns), time_ns);
        }
    }
}

/* NULL unless the sample is of a task's call that ended. */
static struct line *line_of(struct search *s, const struct sample *sample)
{
    const struct sampled_stack *stack = &s->stacks.items[sample->stack];
    if (!stack->is_in_task ||
        !jfrf_window_holds(s->threads.items[sample->thread].active, sample->time_ns))
        return NULL;
    const uint32_t id = JFRF_FIND_OR_ADD(s->context, s->lines, &stack->site.line);
    return id == JFRF_NONE ? NULL : &s->lines.items[id];
}

static void add_up_lines(struct search *s, const struct jfrf_wait_groups *waits)
{
    JFRF_EACH(sample, s->samples) {
        struct line *line = line_of(s, sample);
        if (line)
            jfrf_amount_add(&line->sampled, (jfrf_amount){1, sample->ns});
    }
    JFRF_EACH(stack, waits->stacks) {
        const uint32_t id = JFRF_FIND(s->context, s->lines, &stack->site.line);
        if (id == JFRF_NONE)
            continue;
        struct line *line = &s->lines.items[id];
        line->is_idle |= stack->kind == JFRF_WORK_WAIT;
        if (jfrf_class_of(stack) == JFRF_IO_CLASS)
            line->recorded_ns = jfrf_add_weights(line->recorded_ns, stack->amount.weight);
    }
}

/* Samples also fall in the calls that left events. If those are most, the rest may be noise. */
static void add_unrecorded(struct search *s, struct jfrf_wait_groups *waits)
{
    JFRF_EACH(sample, s->samples) {
        const struct line *line = line_of(s, sample);
        if (!line || line->is_idle || line->sampled.count < FEWEST_SAMPLES ||
            line->recorded_ns > line->sampled.weight / 2)
            continue;
        const struct sampled_stack *stack = &s->stacks.items[sample->stack];
        const double unrecorded = 1 - jfrf_share(line->recorded_ns, line->sampled.weight);
        jfrf_add_sampled_wait(
            waits, (struct jfrf_wait_stack){.key.handle = stack->key, stack->kind, stack->site},
            s->threads.items[sample->thread].key, sample->time_ns,
            (uint64_t)jfrf_clamp((double)sample->ns * unrecorded));
    }
}

void jfrf_add_sampled_waits(const struct jfrf_collecting *c, struct jfrf_wait_groups *waits)
{
    const int64_t period_ns = jfrf_stat_or(c->stats, "settings.native_period_ns", 0);
    if (period_ns <= 0)
        return;
    struct search s = {c, .context = c->open->chunk.context};
    read_samples(&s, (uint64_t)period_ns);
    if (classify_stacks(&s) && find_tasks(&s, waits)) {
        read_activity(&s, waits);
        add_up_lines(&s, waits);
        add_unrecorded(&s, waits);
    }
    JFRF_RELEASE(s.context, s.samples);
    JFRF_TABLE_RELEASE(s.context, s.stacks);
    JFRF_TABLE_RELEASE(s.context, s.threads);
    JFRF_TABLE_RELEASE(s.context, s.lines);
}
