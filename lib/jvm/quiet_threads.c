#include "jvm/quiet_threads.h"

#include "jvm/periods.h"

/* This bounds the work on a dump. */
enum { MOST_STACKS = 256 };

/* The JVM's own settings record all waits that are longer. A thread that goes from one shorter wait
 * to the next uses 10 microseconds of CPU or more for each. */
static const int64_t short_wait_ns = 20 * JFRF_MILLISECOND, least_wake_us = 10;

/* Every 10 s or a little more, the JVM records each thread that has used a millisecond of CPU. */
static const int64_t load_period_ns = 11 * JFRF_SECOND, least_load_us = 1000;

static uint32_t classify(struct jfrf_dump_search *s, struct jfrf_bytes stack)
{
    const enum jfrf_wait_kind kind = jfrf_kind_of_task_wait(s->c, stack);
    if (kind == JFRF_WORK_WAIT)
        return JFRF_NONE;
    const struct jfrf_site site = jfrf_site_of_wait(s->c->sites, kind);
    if (!site.is_own || (kind == JFRF_SOCKET_READ && jfrf_awaits_messages(s->c->sites, site)))
        return JFRF_NONE;
    const struct jfrf_quiet_group wanted = {.key = {kind, site.line}};
    const uint32_t id = JFRF_FIND_OR_ADD(s->c->open->chunk.context, s->groups, &wanted.key);
    if (id != JFRF_NONE) {
        struct jfrf_quiet_group *group = &s->groups.items[id];
        group->caller = !group->waiting || group->caller == site.caller ? site.caller : 0;
    }
    return id;
}

static uint32_t group_of(struct jfrf_dump_search *s, struct jfrf_bytes stack)
{
    struct jfrf_context *context = s->c->open->chunk.context;
    if (!jfrf_may_wait_in_task(stack))
        return JFRF_NONE;
    const uint64_t hash = jfrf_hash_dumped_stack(stack);
    const size_t known = s->stacks.count;
    const uint32_t id = known < MOST_STACKS ? JFRF_FIND_OR_ADD(context, s->stacks, &hash)
                                            : JFRF_FIND(context, s->stacks, &hash);
    if (id == known)
        s->stacks.items[id].group = classify(s, stack);
    return id == JFRF_NONE ? JFRF_NONE : s->stacks.items[id].group;
}

static void read_threads(struct jfrf_dump_search *s, struct jfrf_bytes dump)
{
    for (struct jfrf_dumped_thread dumped; jfrf_next_dumped_thread(&dump, &dumped);) {
        const size_t known = s->threads.count;
        if (JFRF_FIND_OR_ADD(s->c->open->chunk.context, s->threads, &dumped.id) != known)
            continue;
        const uint32_t group = group_of(s, dumped.stack);
        const int64_t start_ns = jfrf_clamp((double)s->dump_ns - (double)dumped.age_ms * 1e6);
        s->threads.items[known] = (struct jfrf_quiet_thread){
            dumped.id, dumped, group,
            .seen_ns = JFRF_MAX(s->from_ns, dumped.age_ms < 0 ? 0 : start_ns)};
        if (group != JFRF_NONE)
            s->groups.items[group].waiting++;
    }
    JFRF_EACH(thread, s->threads)
        s->suspects += jfrf_may_be_stuck(s, thread);
}

static struct jfrf_quiet_thread *thread_with(const struct jfrf_dump_search *s, int64_t java_id)
{
    const uint32_t id = JFRF_FIND(s->c->open->chunk.context, s->threads, &java_id);
    return id == JFRF_NONE ? NULL : &s->threads.items[id];
}

static struct jfrf_quiet_thread *thread_of(const struct jfrf_dump_search *s,
                                           struct jfrf_value event, const char *field)
{
    struct jfrf_open_chunk *open = s->c->open;
    return thread_with(
        s, jfrf_integer_of(open, jfrf_member(&open->chunk, event, field), "javaThreadId"));
}

/* From the end, since the last few events clear the threads of a JVM that is at work. */
static void read_signs_of_life(struct jfrf_dump_search *s, const char *name)
{
    struct jfrf_open_chunk *open = s->c->open;
    const struct jfrf_type *type = jfrf_type_named(&open->chunk.types, name);
    const jfrf_ids *offsets = &jfrf_contents_of(&open->chunk, type)->events;
    const char *field = offsets->count ? jfrf_thread_field(type) : "";
    for (size_t i = offsets->count; i-- && s->suspects >= JFRF_FEWEST_STUCK;) {
        const struct jfrf_value event = jfrf_event_value(&open->chunk, type, offsets->items[i]);
        struct jfrf_quiet_thread *thread = thread_of(s, event, field);
        int64_t end_ns;
        if (!thread || !jfrf_may_be_stuck(s, thread) ||
            __builtin_add_overflow(jfrf_ns_of(open, event, "startTime"),
                                   jfrf_ns_of(open, event, "duration"), &end_ns))
            continue;
        thread->seen_ns = JFRF_MAX(thread->seen_ns, end_ns);
        s->suspects -= !jfrf_may_be_stuck(s, thread);
    }
}

/* A load is news only if its whole period comes after the thread was last seen. */
static void read_loads(const struct jfrf_dump_search *s)
{
    struct jfrf_open_chunk *open = s->c->open;
    JFRF_EACH_UNFILTERED(each, open, "jdk.ThreadCPULoad")
    {
        struct jfrf_quiet_thread *thread = thread_of(s, each.event, "eventThread");
        const int64_t time_ns = jfrf_ns_of(open, each.event, "startTime");
        if (thread)
            thread->load_ns = JFRF_MAX(thread->load_ns, time_ns);
    }
    JFRF_EACH(thread, s->threads)
        if (jfrf_time_between(thread->seen_ns, thread->load_ns) > load_period_ns)
            thread->seen_ns = thread->load_ns;
}

static void read_earlier_dump(struct jfrf_dump_search *s, struct jfrf_value event)
{
    struct jfrf_open_chunk *open = s->c->open;
    struct jfrf_buffer copy = {.context = open->chunk.context};
    struct jfrf_bytes dump = jfrf_text_of_dump(&open->chunk, event, &copy);
    const int64_t time_ns = jfrf_ns_of(open, event, "startTime");
    for (struct jfrf_dumped_thread dumped; jfrf_next_dumped_thread(&dump, &dumped);) {
        struct jfrf_quiet_thread *thread = thread_with(s, dumped.id);
        if (thread && dumped.cpu_us >= 0) {
            thread->cpu_before_us = dumped.cpu_us;
            thread->seen_ns = JFRF_MAX(thread->seen_ns, time_ns);
        }
    }
    jfrf_buffer_release(&copy);
}

size_t jfrf_count_waiting_in(struct jfrf_dump_search *s, struct jfrf_value event, uint32_t group)
{
    struct jfrf_buffer copy = {.context = s->c->open->chunk.context};
    struct jfrf_bytes dump = jfrf_text_of_dump(&s->c->open->chunk, event, &copy);
    size_t count = 0;
    for (struct jfrf_dumped_thread dumped; jfrf_next_dumped_thread(&dump, &dumped);)
        count += group_of(s, dumped.stack) == group;
    jfrf_buffer_release(&copy);
    return count;
}

bool jfrf_has_just_slept(const struct jfrf_dump_search *s, const struct jfrf_quiet_thread *thread)
{
    struct jfrf_open_chunk *open = s->c->open;
    JFRF_EACH_EVENT(each, open, "jdk.ThreadSleep")
        if (jfrf_time_between(jfrf_ns_of(open, each.event, "startTime"), s->dump_ns) <
                JFRF_LEAST_QUIET_NS &&
            thread_of(s, each.event, "eventThread") == thread)
            return true;
    return false;
}

bool jfrf_wait_is_recorded(struct jfrf_open_chunk *open, enum jfrf_wait_kind kind,
                           struct jfrf_bytes stack)
{
    const struct jfrf_type *type =
        jfrf_type_named(&open->chunk.types, kind == JFRF_SOCKET_READ            ? "jdk.SocketRead"
                                            : jfrf_dump_has(stack, "(parking)") ? "jdk.ThreadPark"
                                            : kind == JFRF_LOCK_WAIT ? "jdk.JavaMonitorEnter"
                                                                     : "jdk.JavaMonitorWait");
    bool is_enabled = false;
    JFRF_EACH_UNFILTERED(each, open, "jdk.ActiveSetting")
    {
        int64_t ns;
        if (jfrf_is_setting(open, each.event, type, "enabled")) {
            is_enabled = jfrf_equal(jfrf_text_of(open, each.event, "value"), "true");
            if (!is_enabled)
                return false;
        } else if (jfrf_is_setting(open, each.event, type, "threshold") &&
                   jfrf_parse_duration(jfrf_text_of(open, each.event, "value"), 1, &ns) &&
                   ns > short_wait_ns) {
            return false;
        }
    }
    return is_enabled;
}

/* Windows counts CPU time in steps of 15.625 ms, which hide short bursts. */
static bool is_precise(int64_t cpu_us)
{
    return cpu_us > 0 && (cpu_us + 10) % 15625 > 20;
}

int64_t jfrf_proven_wait_ns(const struct jfrf_dump_search *s,
                            const struct jfrf_quiet_thread *thread, bool is_recorded,
                            bool has_loads)
{
    const int64_t ns_per_us = short_wait_ns / least_wake_us,
                  gained_us = thread->dumped.cpu_us - thread->cpu_before_us,
                  since_load_ns =
                      jfrf_time_between(JFRF_MAX(thread->seen_ns, thread->load_ns), s->dump_ns);
    int64_t ns = 0;
    if (is_precise(thread->dumped.cpu_us) && gained_us >= 0 &&
        gained_us <= jfrf_quiet_ns(s, thread) / ns_per_us && (is_recorded || !gained_us))
        ns = jfrf_quiet_ns(s, thread) - gained_us * ns_per_us;
    if (is_recorded && has_loads && since_load_ns >= 2 * load_period_ns)
        ns = JFRF_MAX(ns, since_load_ns - least_load_us * ns_per_us);
    return ns;
}

void jfrf_find_quiet_threads(struct jfrf_dump_search *s, struct jfrf_bytes dump,
                             struct jfrf_value earlier)
{
    /* A native sample is no sign of life: a thread in a socket read has them. */
    static const char *const signs[] = {
        "jdk.SocketRead",
        "jdk.JavaMonitorEnter",
        "jdk.ThreadPark",
        "jdk.ExecutionSample",
        "jdk.ObjectAllocationSample",
        "jdk.JavaMonitorWait",
        "jdk.ThreadSleep",
        "jdk.SocketWrite",
        "jdk.FileRead",
        "jdk.FileWrite",
        "jdk.ObjectAllocationInNewTLAB",
    };
    read_threads(s, dump);
    for (size_t i = 0; i < JFRF_COUNT(signs); i++)
        read_signs_of_life(s, signs[i]);
    if (s->suspects < JFRF_FEWEST_STUCK)
        return;
    if (earlier.field)
        read_earlier_dump(s, earlier);
    read_loads(s);
}
