#include "jvm/request_time.h"

#include "aggregate/endpoints.h"
#include "jvm/wait_groups.h"
#include "request/classify.h"

/* A band's stacks are thinned past this many samples, since naming their places is the cost. */
enum { UNTHINNED_SAMPLES = 256 };

struct stack_time {
    struct stack_key {
        uint32_t endpoint;
        uint16_t band, table;
        uint32_t stack; /* a sample's handle, or a place among the waits' stacks */
    } key;
    jfrf_amount amount;
};

struct counting {
    const struct jfrf_collecting *c;
    struct jfrf_context *context;
    const struct jfrf_spans *spans;
    const struct jfrf_request_span *requests;
    jfrf_counts *counts;

    struct jfrf_wait_groups waits;
    JFRF_TABLE(struct stack_time) stacks;
    jfrf_counts samples_seen; /* by table, endpoint and band */
};

static const struct jfrf_request_span *request_of(const struct counting *s,
                                                  const struct jfrf_thread_span *span)
{
    const struct jfrf_request_span *request = &s->requests[span - s->spans->all.items];
    return request->is_counted ? request : NULL;
}

static void add_total(struct counting *s, const struct jfrf_request_span *request,
                      enum jfrf_endpoint_table table, jfrf_amount amount)
{
    jfrf_counts_add(s->context, s->counts,
                    jfrf_count_key(table, request->endpoint, 0, request->band), amount);
}

static void add_stack(struct counting *s, const struct jfrf_request_span *request,
                      enum jfrf_endpoint_table table, uint32_t stack, jfrf_amount amount)
{
    const struct stack_key key = {request->endpoint, request->band, (uint16_t)table, stack};
    const uint32_t id = key.endpoint ? JFRF_FIND_OR_ADD(s->context, s->stacks, &key) : JFRF_NONE;
    if (id != JFRF_NONE)
        jfrf_amount_add(&s->stacks.items[id].amount, amount);
}

/* How many samples the next one stands for, or 0 if it is left out. The step doubles with their
 * number. */
static uint64_t next_step(struct counting *s, const struct jfrf_request_span *request,
                          enum jfrf_endpoint_table table)
{
    const struct jfrf_count_key key = jfrf_count_key(table, request->endpoint, 0, request->band);
    const uint32_t id = JFRF_FIND_OR_ADD(s->context, s->samples_seen, &key);
    if (id == JFRF_NONE)
        return 0;
    const uint64_t seen = s->samples_seen.items[id].amount.count++,
                   step = UINT64_C(1) << (63 - __builtin_clzll(seen * 2 / UNTHINNED_SAMPLES | 1));
    return seen % step ? 0 : step;
}

static void count_sample(struct counting *s, const struct jfrf_request_span *request,
                         enum jfrf_endpoint_table table, uint32_t stack, jfrf_amount amount)
{
    static const enum jfrf_endpoint_table totals[] = {[JFRF_RUNNING_AT] = JFRF_TIME_RUNNING,
                                                      [JFRF_AWAKE_AT] = JFRF_TIME_AWAKE,
                                                      [JFRF_ASLEEP_AT] = JFRF_TIME_ASLEEP};
    if (table != JFRF_NATIVE_AT)
        add_total(s, request, totals[table], amount);
    /* A batch is too heavy to leave to chance. */
    const uint64_t step = amount.count == 1 ? next_step(s, request, table) : 1;
    if (step)
        add_stack(s, request, table, stack,
                  (jfrf_amount){amount.count * step, jfrf_multiply_weight(amount.weight, step)});
}

/* A profiler's samples have a state if they may be of the wall clock. */
static enum jfrf_endpoint_table table_by_state(struct jfrf_open_chunk *open,
                                               struct jfrf_value sample,
                                               enum jfrf_endpoint_table otherwise)
{
    const char *state = jfrf_text_of(open, sample, "state");
    if (jfrf_state_is_waiting(state))
        return JFRF_ASLEEP_AT;
    return jfrf_equal(state, "STATE_DEFAULT") ? otherwise : JFRF_AWAKE_AT;
}

static void count_samples(struct counting *s, const char *event, enum jfrf_endpoint_table usual,
                          int64_t period_ns)
{
    struct jfrf_open_chunk *open = s->c->open;
    JFRF_EACH_UNFILTERED(each, open, event)
    {
        struct jfrf_open_spans around;
        jfrf_spans_at(
            s->spans,
            jfrf_symbol_of(open, each.event, jfrf_thread_field(each.type), JFRF_AS_THREAD),
            jfrf_ns_of(open, each.event, "startTime"), &around);
        if (!around.count)
            continue;
        const int64_t own_ns = jfrf_ns_of(open, each.event, "samplingPeriod"),
                      batch = jfrf_integer_of(open, each.event, "samples");
        const jfrf_amount amount = {batch > 1 ? (uint32_t)batch : 1,
                                    (uint64_t)(own_ns > 0 ? own_ns : JFRF_MAX(period_ns, 0))};
        const enum jfrf_endpoint_table table =
            open->is_profiler ? table_by_state(open, each.event, usual) : usual;
        const uint32_t stack = jfrf_stack_handle_of(open, each.event);
        for (size_t i = 0; i < around.count; i++) {
            const struct jfrf_request_span *request = request_of(s, around.items[i]);
            if (request)
                count_sample(s, request, table, stack, amount);
        }
    }
}

static void count_all_samples(struct counting *s)
{
    const jfrf_stats *stats = s->c->stats;
    const int64_t usual_ns = 20 * JFRF_MILLISECOND;
    if (s->c->open->is_profiler) {
        count_samples(s, "jdk.ExecutionSample", JFRF_RUNNING_AT, 0);
        count_samples(s, "profiler.WallClockSample", JFRF_AWAKE_AT, 0);
        return;
    }
    if (jfrf_count_events(s->c->open, "jdk.CPUTimeSample"))
        count_samples(s, "jdk.CPUTimeSample", JFRF_RUNNING_AT, 0);
    else
        count_samples(s, "jdk.ExecutionSample", JFRF_RUNNING_AT,
                      jfrf_stat_or(stats, "settings.cpu_period_ns", usual_ns));
    count_samples(s, "jdk.NativeMethodSample", JFRF_NATIVE_AT,
                  jfrf_stat_or(stats, "settings.native_period_ns", usual_ns));
}

/* A pinned thread is also seen in the wait that pinned it. */
static bool is_wait(const struct jfrf_wait_stack *stack)
{
    return stack->kind != JFRF_NO_WAIT && stack->kind != JFRF_PINNED_WAIT;
}

static enum jfrf_endpoint_table table_of(const struct jfrf_wait_stack *stack)
{
    const char *event = jfrf_event_of_wait(stack);
    if (jfrf_equal(event, "jdk.JavaMonitorWait"))
        return JFRF_OBJECT_WAIT_AT;
    if (jfrf_equal(event, "jdk.ThreadPark"))
        return stack->kind == JFRF_WORK_WAIT ? JFRF_PARK_AT : JFRF_LOCK_AT;
    return stack->kind == JFRF_LOCK_WAIT ? JFRF_LOCK_AT
           : stack->kind == JFRF_SLEEP   ? JFRF_SLEEP_AT
                                         : JFRF_IO_AT;
}

static struct jfrf_window time_of(const struct jfrf_thread_span *span)
{
    return (struct jfrf_window){span->start_ns, span->end_ns};
}

static void count_wait(void *data, const struct jfrf_wait_stack *stack, uint32_t thread,
                       struct jfrf_window time)
{
    struct counting *s = data;
    struct jfrf_open_spans around;
    jfrf_spans_at(s->spans, thread, time.from_ns + (int64_t)(jfrf_length_of(time) / 2), &around);
    for (size_t i = 0; i < around.count; i++) {
        const struct jfrf_request_span *request = request_of(s, around.items[i]);
        const jfrf_amount amount = {
            1, (uint64_t)jfrf_time_within(time_of(around.items[i]), time.from_ns, time.to_ns)};
        if (!request || !amount.weight)
            continue;
        add_total(s, request, JFRF_TIME_WAITING, amount);
        add_stack(s, request, table_of(stack), (uint32_t)(stack - s->waits.stacks.items), amount);
    }
}

/* By the waits' stacks: what most of their time was spent on, as a name, or 0. */
static jfrf_ids find_targets(struct counting *s)
{
    jfrf_ids targets = {0};
    jfrf_counts times = {0};
    JFRF_EACH(group, s->waits.groups)
        jfrf_counts_add(s->context, &times,
                        jfrf_count_key(0, group->key.target, group->key.stack, 0), group->amount);
    if (JFRF_EXTEND(s->context, targets, s->waits.stacks.count))
        JFRF_EACH(time, times)
            if (time->amount.weight > s->waits.stacks.items[time->key.number].amount.weight / 2)
                targets.items[time->key.number] = (uint32_t)time->key.symbol;
    JFRF_TABLE_RELEASE(s->context, times);
    return targets;
}

static void add_place(struct counting *s, const struct stack_time *time, unsigned height)
{
    struct jfrf_open_chunk *open = s->c->open;
    jfrf_counts_add(s->context, s->counts,
                    jfrf_count_key(time->key.table, time->key.endpoint,
                                   jfrf_add_name(open->symbols, jfrf_buffer_bytes(&open->text)),
                                   jfrf_band_and_height(time->key.band, height)),
                    time->amount);
}

/* Slow and typical requests often end in the same method, so each call that leads there is a place
 * too: "Cart.total:12 > Tax.lookup". */
static void add_callers(struct counting *s, const struct stack_time *time, const char *activity,
                        size_t depth)
{
    struct jfrf_site_finder *finder = s->c->sites;
    const struct jfrf_symbols *symbols = s->c->open->symbols;
    const struct jfrf_frame_key *frames = finder->frames.items, *callee = frames + depth;
    uint32_t added[JFRF_HEIGHTS] = {callee->method}; /* recursion counts once */
    for (unsigned height = 1; height < JFRF_HEIGHTS;) {
        const struct jfrf_site_frames site = jfrf_choose_site(
            &finder->rule, frames, (size_t)(callee - frames), JFRF_OUTERMOST_CALLEE);
        if (!site.is_own)
            return;
        unsigned earlier = 0;
        while (earlier < height && added[earlier] != site.line->method)
            earlier++;
        if (earlier == height) {
            struct jfrf_buffer *text = jfrf_buffer_reset(&s->c->open->text);
            jfrf_putf(text, "%s at ", activity);
            jfrf_put_short_method(text, symbols, site.line->method, site.line->line);
            jfrf_put_text(text, JFRF_CALLS);
            jfrf_put_short_method(text, symbols, callee->method, 0);
            add_place(s, time, height);
            added[height++] = site.line->method;
        }
        callee = site.line;
    }
}

static const char *activity_of_sample(const struct counting *s, enum jfrf_endpoint_table table)
{
    const char *event;
    if (table != JFRF_NATIVE_AT)
        return table == JFRF_ASLEEP_AT ? "waiting" : "running";
    const enum jfrf_wait_kind kind = jfrf_kind_of_native_call(s->c->sites, &event);
    return kind ? jfrf_wait_kinds[kind].activity : "in native code";
}

/* Inside a request, no wait is for work. */
static enum jfrf_wait_kind kind_of(const struct jfrf_wait_stack *stack)
{
    if (stack->kind != JFRF_WORK_WAIT)
        return stack->kind;
    return jfrf_equal(jfrf_event_of_wait(stack), "jdk.SocketRead") ? JFRF_SOCKET_READ
                                                                   : JFRF_OTHER_WAIT;
}

static void add_places(struct counting *s, const struct stack_time *time, const jfrf_ids *targets)
{
    struct jfrf_open_chunk *open = s->c->open;
    const struct jfrf_wait_stack *wait =
        jfrf_is_sampled_place(time->key.table) ? NULL : &s->waits.stacks.items[time->key.stack];
    jfrf_read_stack(s->c->sites, wait ? wait->key.handle : time->key.stack);
    const struct jfrf_site site = jfrf_find_site(s->c->sites);
    const uint32_t line = jfrf_line_and_caller(s->c->sites, site);
    const char *activity =
        wait ? jfrf_wait_kinds[kind_of(wait)].activity : activity_of_sample(s, time->key.table);

    struct jfrf_buffer *text = jfrf_buffer_reset(&open->text);
    if (wait && time->key.stack < targets->count)
        jfrf_put_activity(text, kind_of(wait),
                          jfrf_name_at(open->symbols, targets->items[time->key.stack]));
    else
        jfrf_put_text(text, activity);
    if (line)
        jfrf_putf(text, "%s at %s", text->count > strlen(activity) ? "," : "",
                  jfrf_name_at(open->symbols, line));
    add_place(s, time, 0);
    if (site.is_own)
        add_callers(s, time, activity, site.depth);
}

struct pause {
    int64_t start_ns;
    uint64_t ns, earlier_ns; /* its own length, and that of all before it */
};

typedef JFRF_ARRAY(struct pause) pause_list;

static uint64_t paused_until(const pause_list *pauses, int64_t time_ns)
{
    size_t low = 0;
    for (size_t high = pauses->count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (pauses->items[middle].start_ns < time_ns)
            low = middle + 1;
        else
            high = middle;
    }
    if (!low)
        return 0;
    const struct pause *last = &pauses->items[low - 1];
    const uint64_t since_ns = jfrf_length_of((struct jfrf_window){last->start_ns, time_ns});
    return jfrf_add_weights(last->earlier_ns, JFRF_MIN(last->ns, since_ns));
}

static void count_pauses(struct counting *s)
{
    struct jfrf_open_chunk *open = s->c->open;
    pause_list pauses = {0};
    JFRF_EACH_UNFILTERED(each, open, "jdk.GCPhasePause")
    {
        const int64_t ns = jfrf_ns_of(open, each.event, "duration");
        (void)JFRF_PUSH(s->context, pauses,
                        (struct pause){jfrf_ns_of(open, each.event, "startTime"),
                                       .ns = (uint64_t)JFRF_MAX(ns, 0)});
    }
    JFRF_SORT(pauses, jfrf_by_int64);
    for (size_t i = 1; i < pauses.count; i++)
        pauses.items[i].earlier_ns =
            jfrf_add_weights(pauses.items[i - 1].earlier_ns, pauses.items[i - 1].ns);
    const uint32_t name =
        jfrf_add_name(open->symbols, jfrf_bytes_of("stopped by the garbage collector"));
    JFRF_EACH(span, s->spans->all) {
        const struct jfrf_request_span *request = request_of(s, span);
        const uint64_t ns =
            paused_until(&pauses, span->end_ns) - paused_until(&pauses, span->start_ns);
        if (request && request->endpoint && ns)
            jfrf_counts_add(s->context, s->counts,
                            jfrf_count_key(JFRF_PAUSED_AT, request->endpoint, name, request->band),
                            (jfrf_amount){1, JFRF_MIN(ns, jfrf_length_of(time_of(span)))});
    }
    JFRF_RELEASE(s->context, pauses);
}

void jfrf_count_request_time(const struct jfrf_collecting *c,
                             const struct jfrf_request_span *requests, jfrf_counts *counts)
{
    struct counting s = {c,      c->open->chunk.context, jfrf_spans_of(c->open), requests,
                         counts, .waits.sites = c->sites};
    count_all_samples(&s);
    jfrf_read_waits(&s.waits);
    jfrf_visit_waits(&s.waits, is_wait, count_wait, &s);
    jfrf_ids targets = find_targets(&s);
    JFRF_EACH(time, s.stacks)
        add_places(&s, time, &targets);
    count_pauses(&s);
    JFRF_RELEASE(s.context, targets);
    jfrf_wait_groups_release(&s.waits);
    JFRF_TABLE_RELEASE(s.context, s.stacks);
    JFRF_TABLE_RELEASE(s.context, s.samples_seen);
}
