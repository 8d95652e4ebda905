/* Threads that are stuck at one line of the user's. A wait that never ends leaves no event, so they
 * are found in a chunk's last thread dump. They count if the chunk has no event of them for some
 * seconds before it, and they can't have spent those in waits too short to be recorded. */
#include "base/quantity.h"
#include "base/unicode.h"
#include "jvm/dump_waits.h"
#include "jvm/periods.h"
#include "jvm/thread_times.h"
#include "request/frame_words.h"

/* All are of the largest group in the last dump that was judged. */
static const struct jfrf_stat stats[] = {
    /* If there are none, the other stats are out of date. */
    {"stuck.threads", .type = &jfrf_latest},
    {"stuck.least_ns", .type = &jfrf_latest},
    {"stuck.quiet_ns", .type = &jfrf_latest}, /* since the last event of any */
    {"stuck.kind", .type = &jfrf_latest_name},
    {"stuck.line", .type = &jfrf_latest_name},
    {"stuck.caller", .type = &jfrf_latest_name},
    /* Its name, and what it does where. */
    {"stuck.holder", .type = &jfrf_latest_name},
    {"stuck.pool", .type = &jfrf_latest_name},
    {"stuck.pool_threads", .type = &jfrf_latest},
    {0},
};

/* One or two threads that wait for long may be a coordinator or a standby. */
enum { FEWEST_THREADS = 3 };

/* These bound the work on a dump. */
enum { MOST_STACKS = 256, MOST_GROUPS = 4 };

static const int64_t least_quiet_ns = 3 * JFRF_SECOND;

/* The JVM's own settings record all waits that are longer. A thread that goes from one shorter wait
 * to the next uses 10 microseconds of CPU or more for each. */
static const int64_t short_wait_ns = 20 * JFRF_MILLISECOND, least_wake_us = 10;

/* Every 10 s or a little more, the JVM records each thread that has used a millisecond of CPU. */
static const int64_t load_period_ns = 11 * JFRF_SECOND, least_load_us = 1000;

struct thread {
    int64_t key; /* Java's id */
    struct jfrf_dumped_thread dumped;
    uint32_t group;        /* or JFRF_NONE */
    int64_t seen_ns;       /* when it last showed any life */
    int64_t load_ns;       /* of its last jdk.ThreadCPULoad */
    int64_t cpu_before_us; /* at some time up to then */
};

struct group {
    struct {
        uint32_t kind, line;
    } key;
    uint32_t caller; /* 0 unless all have the same */
    size_t waiting;
};

struct known_stack {
    uint64_t key;
    uint32_t group;
};

struct search {
    const struct jfrf_collecting *c;
    int64_t from_ns, dump_ns;
    JFRF_TABLE(struct thread) threads;
    JFRF_TABLE(struct known_stack) stacks;
    JFRF_TABLE(struct group) groups;
    size_t suspects; /* threads in large groups that have been quiet, as far as is known */
};

static uint32_t classify(struct search *s, struct jfrf_span stack)
{
    const enum jfrf_wait_kind kind = jfrf_kind_of_task_wait(s->c, stack);
    if (kind == JFRF_WORK_WAIT)
        return JFRF_NONE;
    const struct jfrf_site site = jfrf_find_site_and_callee(
        s->c->sites, kind == JFRF_LOCK_WAIT ? JFRF_INNERMOST_CALLEE : JFRF_OUTERMOST_CALLEE);
    if (!site.is_own)
        return JFRF_NONE;
    const struct group wanted = {.key = {kind, site.line}};
    const uint32_t id = JFRF_FIND_OR_ADD(s->c->open->chunk.context, s->groups, &wanted.key);
    if (id != JFRF_NONE) {
        struct group *group = &s->groups.items[id];
        group->caller = !group->waiting || group->caller == site.caller ? site.caller : 0;
    }
    return id;
}

static uint32_t group_of(struct search *s, struct jfrf_span stack)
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

static int64_t quiet_ns(const struct search *s, const struct thread *thread)
{
    return jfrf_time_within(JFRF_ALL_TIME, thread->seen_ns, s->dump_ns);
}

static bool is_suspect(const struct search *s, const struct thread *thread)
{
    return thread->group != JFRF_NONE && s->groups.items[thread->group].waiting >= FEWEST_THREADS &&
           quiet_ns(s, thread) >= least_quiet_ns;
}

static void read_threads(struct search *s, struct jfrf_span dump)
{
    for (struct jfrf_dumped_thread dumped; jfrf_next_dumped_thread(&dump, &dumped);) {
        const size_t known = s->threads.count;
        if (JFRF_FIND_OR_ADD(s->c->open->chunk.context, s->threads, &dumped.id) != known)
            continue;
        const uint32_t group = group_of(s, dumped.stack);
        const int64_t start_ns = jfrf_clamp((double)s->dump_ns - (double)dumped.age_ms * 1e6);
        s->threads.items[known] =
            (struct thread){dumped.id, dumped, group,
                            .seen_ns = JFRF_MAX(s->from_ns, dumped.age_ms < 0 ? 0 : start_ns)};
        if (group != JFRF_NONE)
            s->groups.items[group].waiting++;
    }
    JFRF_EACH(thread, s->threads)
        s->suspects += is_suspect(s, thread);
}

static struct thread *thread_with(const struct search *s, int64_t java_id)
{
    const uint32_t id = JFRF_FIND(s->c->open->chunk.context, s->threads, &java_id);
    return id == JFRF_NONE ? NULL : &s->threads.items[id];
}

static struct thread *thread_of(const struct search *s, struct jfrf_value event, const char *field)
{
    struct jfrf_open_chunk *open = s->c->open;
    return thread_with(
        s, jfrf_integer_of(open, jfrf_member(&open->chunk, event, field), "javaThreadId"));
}

/* From the end, since the last few events clear the threads of a JVM that is at work. */
static void read_signs_of_life(struct search *s, const char *name)
{
    struct jfrf_open_chunk *open = s->c->open;
    const struct jfrf_type *type = jfrf_type_named(&open->chunk.types, name);
    const jfrf_ids *offsets = &jfrf_contents_of(&open->chunk, type)->events;
    const char *field = offsets->count ? jfrf_thread_field(type) : "";
    for (size_t i = offsets->count; i-- && s->suspects >= FEWEST_THREADS;) {
        const struct jfrf_value event = jfrf_event_value(&open->chunk, type, offsets->items[i]);
        struct thread *thread = thread_of(s, event, field);
        int64_t end_ns;
        if (!thread || !is_suspect(s, thread) ||
            __builtin_add_overflow(jfrf_ns_of(open, event, "startTime"),
                                   jfrf_ns_of(open, event, "duration"), &end_ns))
            continue;
        thread->seen_ns = JFRF_MAX(thread->seen_ns, end_ns);
        s->suspects -= !is_suspect(s, thread);
    }
}

/* A load is news only if its whole period comes after the thread was last seen. */
static void read_loads(const struct search *s)
{
    struct jfrf_open_chunk *open = s->c->open;
    JFRF_EACH_SETTING(each, open, "jdk.ThreadCPULoad") {
        struct thread *thread = thread_of(s, each.event, "eventThread");
        const int64_t time_ns = jfrf_ns_of(open, each.event, "startTime");
        if (thread)
            thread->load_ns = JFRF_MAX(thread->load_ns, time_ns);
    }
    JFRF_EACH(thread, s->threads)
        if (jfrf_time_within(JFRF_ALL_TIME, thread->seen_ns, thread->load_ns) > load_period_ns)
            thread->seen_ns = thread->load_ns;
}

static void read_earlier_dump(struct search *s, struct jfrf_value event)
{
    struct jfrf_open_chunk *open = s->c->open;
    struct jfrf_buffer copy = {.context = open->chunk.context};
    struct jfrf_span dump = jfrf_text_of_dump(&open->chunk, event, &copy);
    const int64_t time_ns = jfrf_ns_of(open, event, "startTime");
    for (struct jfrf_dumped_thread dumped; jfrf_next_dumped_thread(&dump, &dumped);) {
        struct thread *thread = thread_with(s, dumped.id);
        if (thread && dumped.cpu_us >= 0) {
            thread->cpu_before_us = dumped.cpu_us;
            thread->seen_ns = JFRF_MAX(thread->seen_ns, time_ns);
        }
    }
    jfrf_buffer_release(&copy);
}

/* Whether such a wait would have left an event, had it been long and ended. */
static bool is_recorded(struct jfrf_open_chunk *open, enum jfrf_wait_kind kind,
                        struct jfrf_span stack)
{
    const struct jfrf_type *type =
        jfrf_type_named(&open->chunk.types, kind == JFRF_SOCKET_READ            ? "jdk.SocketRead"
                                            : jfrf_dump_has(stack, "(parking)") ? "jdk.ThreadPark"
                                            : kind == JFRF_LOCK_WAIT ? "jdk.JavaMonitorEnter"
                                                                     : "jdk.JavaMonitorWait");
    bool is_enabled = false;
    JFRF_EACH_SETTING(each, open, "jdk.ActiveSetting") {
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

/* How long a thread has surely been in its wait: the time that it was quiet, less as much as its
 * CPU time could have paid for in short waits. */
static int64_t proven_ns(const struct search *s, const struct thread *thread, bool is_covered,
                         bool has_loads)
{
    const int64_t ns_per_us = short_wait_ns / least_wake_us,
                  gained_us = thread->dumped.cpu_us - thread->cpu_before_us,
                  unloaded_ns = jfrf_time_within(
                      JFRF_ALL_TIME, JFRF_MAX(thread->seen_ns, thread->load_ns), s->dump_ns);
    int64_t ns = 0;
    if (is_precise(thread->dumped.cpu_us) && gained_us >= 0 &&
        gained_us <= quiet_ns(s, thread) / ns_per_us && (is_covered || !gained_us))
        ns = quiet_ns(s, thread) - gained_us * ns_per_us;
    if (is_covered && has_loads && unloaded_ns >= 2 * load_period_ns)
        ns = JFRF_MAX(ns, unloaded_ns - least_load_us * ns_per_us);
    return ns;
}

/* Only the last number goes, since pool-1-thread-1 and pool-2-thread-1 share no tasks. */
static struct jfrf_span pool_of(const struct thread *thread)
{
    struct jfrf_span name = thread->dumped.name;
    while (name.size && jfrf_is_digit(name.bytes[name.size - 1]))
        name.size--;
    return name;
}

static uint32_t name_pool(const struct jfrf_collecting *c, const struct thread *thread)
{
    const struct jfrf_span pool = pool_of(thread);
    jfrf_dumped_name(c, pool);
    jfrf_put_text(&c->open->text, pool.size < thread->dumped.name.size ? "#" : "");
    return jfrf_add_name(c->open->symbols, jfrf_buffer_span(&c->open->text));
}

/* The rest of the dump, as one group sees it. */
struct others {
    uint32_t pool; /* of the group's first thread; 0 if some are of another */
    size_t of_pool, at_work;
    bool has_selector;
};

static struct others count_others(const struct search *s, const struct thread *first)
{
    struct others others = {.pool = name_pool(s->c, first)};
    const struct jfrf_span pool = pool_of(first);
    bool is_mixed = false;
    JFRF_EACH(thread, s->threads) {
        const struct jfrf_span stack = thread->dumped.stack;
        const bool is_of_pool = pool_of(thread).size == pool.size &&
                                !memcmp(thread->dumped.name.bytes, pool.bytes, pool.size);
        if (thread->group == first->group) {
            is_mixed |= !is_of_pool;
            continue;
        }
        others.of_pool += is_of_pool;
        others.at_work +=
            jfrf_dump_has(stack, ".doExec(") ||
            (jfrf_dump_has(stack, ".runWorker(") && !jfrf_dump_has(stack, ".getTask("));
        others.has_selector |= jfrf_dump_has(stack, "SelectorImpl.");
    }
    others.pool = is_mixed ? 0 : others.pool;
    return others;
}

/* Waits are not all short if a whole pool stands in line, or if nobody works on its results. */
static bool is_at_standstill(const struct group *group, const struct others *others)
{
    if (!others->pool || group->key.kind == JFRF_SOCKET_READ)
        return false;
    if (group->key.kind == JFRF_RESULT_WAIT)
        return !others->of_pool && !others->at_work && !others->has_selector;
    /* An event loop may give permits back, for calls that no thread waits for. */
    if (group->key.kind == JFRF_PERMIT_WAIT && others->has_selector)
        return false;
    return others->of_pool <= (group->key.kind == JFRF_LOCK_WAIT);
}

/* The method that takes the lock or calls the pool, as in "com.shop.Till.pay(". */
static void put_entry(const struct search *s, struct jfrf_buffer *out, const struct thread *waiter)
{
    const struct jfrf_site_finder *finder = s->c->sites;
    const bool is_lock = jfrf_kind_of_dumped_wait(s->c, waiter->dumped.stack) == JFRF_LOCK_WAIT;
    size_t depth = is_lock ? jfrf_caller_of_jdk(finder) : jfrf_find_site(s->c->sites).depth;
    if (depth >= finder->frames.count)
        return;
    struct jfrf_frame_names m = jfrf_names_of(finder->open->symbols, &finder->frames.items[depth]);
    if (!is_lock && depth && (jfrf_borrows(m) || strstr(m.simple_name, "Pool")))
        m = jfrf_names_of(finder->open->symbols, &finder->frames.items[depth - 1]);
    jfrf_putf(out, "\tat %s.%s(", m.class_name, m.name);
}

/* A dump names the holders of monitors only. Others are in the method where the waiters stand. */
static const struct thread *find_holder(const struct search *s, const struct thread *waiter)
{
    const struct jfrf_span monitor = jfrf_wanted_monitor(waiter->dumped.stack);
    struct jfrf_buffer entry = {.context = s->c->open->chunk.context};
    put_entry(s, &entry, waiter);
    const struct thread *holder = NULL;
    JFRF_EACH(thread, s->threads)
        if (!holder && thread->group != waiter->group &&
            (monitor.size
                 ? jfrf_holds_monitor(thread->dumped.stack, monitor)
                 : entry.count && jfrf_dump_has(thread->dumped.stack, jfrf_buffer_text(&entry))))
            holder = thread;
    jfrf_buffer_release(&entry);
    return holder;
}

/* False if the holder waits for work: then the others only wait for their turn to do so. */
static bool describe_holder(const struct search *s, const struct thread *holder, uint32_t *text)
{
    const struct jfrf_collecting *c = s->c;
    const enum jfrf_wait_kind kind = jfrf_kind_of_dumped_wait(c, holder->dumped.stack);
    if (kind == JFRF_WORK_WAIT || (kind == JFRF_SOCKET_READ && jfrf_reads_in_loop(c->sites)))
        return false;
    const struct jfrf_site site = jfrf_find_site(c->sites);
    struct jfrf_buffer out = {.context = c->open->chunk.context};
    jfrf_putf(&out, "\"%s\", is %s", jfrf_dumped_name(c, holder->dumped.name),
              kind ? jfrf_wait_kinds[kind].activity : "running");
    if (site.line)
        jfrf_putf(&out, ", at %s", jfrf_name_at(c->open->symbols, site.line));
    if (site.caller)
        jfrf_putf(&out, " from %s", jfrf_name_at(c->open->symbols, site.caller));
    *text = jfrf_add_name(c->open->symbols, jfrf_buffer_span(&out));
    jfrf_buffer_release(&out);
    return true;
}

/* Collects the group if it is stuck, and tells whether it is. */
static bool judge(const struct search *s, const struct thread *first)
{
    const struct jfrf_collecting *c = s->c;
    const struct group *group = &s->groups.items[first->group];
    const enum jfrf_wait_kind kind = (enum jfrf_wait_kind)group->key.kind;
    const struct others others = count_others(s, first);
    const bool has_loads = jfrf_count_events(c->open, "jdk.ThreadCPULoad"),
               is_covered = is_recorded(c->open, kind, first->dumped.stack);
    size_t quiet = 0, stuck = 0;
    int64_t least_ns = INT64_MAX, all_quiet_ns = INT64_MAX;
    JFRF_EACH(thread, s->threads)
        quiet += thread->group == first->group && is_suspect(s, thread);
    const bool stands_still =
        is_covered && quiet == group->waiting && is_at_standstill(group, &others);
    JFRF_EACH(thread, s->threads) {
        if (thread->group != first->group || !is_suspect(s, thread))
            continue;
        const int64_t ns = proven_ns(s, thread, is_covered, has_loads);
        if (ns < JFRF_SECOND && !stands_still)
            continue;
        stuck++;
        least_ns = JFRF_MIN(least_ns, ns);
        all_quiet_ns = JFRF_MIN(all_quiet_ns, quiet_ns(s, thread));
    }
    /* To wait for a long task is no fault while about as many threads work on such tasks. */
    if (stuck < FEWEST_THREADS || (kind == JFRF_RESULT_WAIT && stuck < 2 * others.at_work))
        return false;
    const struct thread *holder =
        kind == JFRF_RESULT_WAIT || kind == JFRF_SOCKET_READ ? NULL : find_holder(s, first);
    uint32_t holder_text = 0;
    if (holder && !describe_holder(s, holder, &holder_text))
        return false;
    jfrf_collect(c, "stuck.threads", (int64_t)stuck);
    jfrf_collect(c, "stuck.least_ns", least_ns);
    jfrf_collect(c, "stuck.quiet_ns", all_quiet_ns);
    jfrf_collect_text(c, "stuck.kind", jfrf_span_of(jfrf_wait_kinds[kind].name));
    jfrf_collect(c, "stuck.line", group->key.line);
    jfrf_collect(c, "stuck.caller", group->caller);
    jfrf_collect(c, "stuck.holder", holder_text);
    jfrf_collect(c, "stuck.pool", others.pool);
    jfrf_collect(c, "stuck.pool_threads", (int64_t)(group->waiting + others.of_pool));
    return true;
}

static void judge_largest_groups(struct search *s)
{
    for (size_t i = 0; i < MOST_GROUPS; i++) {
        const struct thread *first = NULL;
        JFRF_EACH(thread, s->threads)
            if (is_suspect(s, thread) && (!first || s->groups.items[thread->group].waiting >
                                                        s->groups.items[first->group].waiting))
                first = thread;
        if (!first || judge(s, first))
            return;
        s->groups.items[first->group].waiting = 0;
    }
}

static void search_dump(struct search *s, struct jfrf_span dump, struct jfrf_value earlier)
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
    if (s->suspects < FEWEST_THREADS)
        return;
    if (earlier.field)
        read_earlier_dump(s, earlier);
    read_loads(s);
    judge_largest_groups(s);
}

static void read_all(const struct jfrf_collecting *c)
{
    struct jfrf_open_chunk *open = c->open;
    struct jfrf_context *context = open->chunk.context;
    struct search s = {c, .from_ns = jfrf_time_of_chunk(open).from_ns, .dump_ns = INT64_MIN};
    struct jfrf_value last = {0}, earlier = {0};
    JFRF_EACH_EVENT(each, open, "jdk.ThreadDump") {
        const int64_t time_ns = jfrf_ns_of(open, each.event, "startTime");
        if (time_ns <= s.dump_ns)
            continue;
        if (jfrf_time_within(JFRF_ALL_TIME, s.dump_ns, time_ns) >= least_quiet_ns)
            earlier = last;
        last = each.event;
        s.dump_ns = time_ns;
    }
    if (!last.field || jfrf_time_within(JFRF_ALL_TIME, s.from_ns, s.dump_ns) < least_quiet_ns)
        return;
    jfrf_collect(c, "stuck.threads", 0);
    struct jfrf_buffer copy = {.context = context};
    search_dump(&s, jfrf_text_of_dump(&open->chunk, last, &copy), earlier);
    jfrf_buffer_release(&copy);
    JFRF_TABLE_RELEASE(context, s.threads);
    JFRF_TABLE_RELEASE(context, s.stacks);
    JFRF_TABLE_RELEASE(context, s.groups);
}

const struct jfrf_collector jfrf_stuck_collector = {stats, read_all};
