/* Threads that are stuck at one line of the user's. A wait that never ends leaves no event, so they
 * are found in a chunk's last thread dump. They count if the chunk has no event of them for some
 * seconds before it, and they can't have spent those in waits too short to be recorded. Such
 * short waits count too, if much of a pool stands in line in each dump. */
#include "base/unicode.h"
#include "jvm/chunk_times.h"
#include "jvm/quiet_threads.h"
#include "request/classify.h"
#include "request/frame_words.h"

/* All are of the largest group in the last dump that was judged. */
static const struct jfrf_stat stats[] = {
    /* If there are none, the other stats are out of date. */
    {"stuck.threads", .type = &jfrf_latest},
    /* Whether they stand in line, and need not be stuck. */
    {"stuck.is_in_line", .type = &jfrf_latest},
    {"stuck.earlier_threads", .type = &jfrf_latest}, /* 0 if no dump before has their threads */
    {"stuck.between_dumps_ns", .type = &jfrf_latest},
    {"stuck.pool_of_waits", .type = &jfrf_latest_name}, /* as the stats of waits name it */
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

/* This bounds the work on a dump. */
enum { MOST_GROUPS = 4 };

/* A dump is one moment. Fewer threads, or less than half of a pool, may meet there by chance. */
enum { FEWEST_IN_LINE = 4 };

/* Only the last number goes, since pool-1-thread-1 and pool-2-thread-1 share no tasks. */
static struct jfrf_bytes pool_of(const struct jfrf_quiet_thread *thread)
{
    struct jfrf_bytes name = thread->dumped.name;
    while (name.size && jfrf_is_digit(name.bytes[name.size - 1]))
        name.size--;
    return name;
}

static uint32_t name_pool(const struct jfrf_collecting *c, const struct jfrf_quiet_thread *thread)
{
    const struct jfrf_bytes pool = pool_of(thread);
    jfrf_dumped_name(c, pool);
    jfrf_put_text(&c->open->text, pool.size < thread->dumped.name.size ? "#" : "");
    return jfrf_add_name(c->open->symbols, jfrf_buffer_bytes(&c->open->text));
}

/* The rest of the dump, as one group sees it. */
struct others {
    uint32_t pool; /* of the group's first thread; 0 if some are of another */
    size_t of_pool, at_work;
    bool has_selector;
};

/* A task that waits for another's result is not, nor is a consumer that waits for work. */
static bool is_at_work(const struct jfrf_dump_search *s, const struct jfrf_quiet_thread *thread)
{
    const struct jfrf_bytes stack = thread->dumped.stack;
    if (!jfrf_dump_has(stack, ".doExec(") &&
        (!jfrf_dump_has(stack, ".runWorker(") || jfrf_dump_has(stack, ".getTask(")))
        return false;
    if (thread->group != JFRF_NONE)
        return s->groups.items[thread->group].key.kind != JFRF_RESULT_WAIT;
    const enum jfrf_wait_kind kind = jfrf_kind_of_dumped_wait(s->c, stack);
    return (kind != JFRF_WORK_WAIT && kind != JFRF_OTHER_WAIT) ||
           !jfrf_callers_of_wait(s->c->sites).is_open_ended;
}

static struct others count_others(const struct jfrf_dump_search *s,
                                  const struct jfrf_quiet_thread *first)
{
    struct others others = {.pool = name_pool(s->c, first)};
    const struct jfrf_bytes pool = pool_of(first);
    const bool waits_for_results = s->groups.items[first->group].key.kind == JFRF_RESULT_WAIT;
    bool is_mixed = false;
    JFRF_EACH(thread, s->threads) {
        const struct jfrf_bytes stack = thread->dumped.stack;
        const bool is_of_pool = pool_of(thread).size == pool.size &&
                                !memcmp(thread->dumped.name.bytes, pool.bytes, pool.size);
        if (thread->group == first->group) {
            is_mixed |= !is_of_pool;
            continue;
        }
        others.of_pool += is_of_pool;
        others.at_work += waits_for_results && is_at_work(s, thread);
        others.has_selector |= jfrf_dump_has(stack, "SelectorImpl.");
    }
    others.pool = is_mixed ? 0 : others.pool;
    return others;
}

/* Servers keep a few of a pool's threads to accept and select, and a lock has a holder. */
static bool is_most_of_pool(const struct jfrf_quiet_group *group, const struct others *others)
{
    return others->of_pool <=
           JFRF_MAX(group->waiting / 4, (size_t)(group->key.kind == JFRF_LOCK_WAIT));
}

/* Waits are not all short if a whole pool stands in line, or if nobody works on its results. */
static bool is_at_standstill(const struct jfrf_quiet_group *group, const struct others *others)
{
    if (!others->pool || group->key.kind == JFRF_SOCKET_READ)
        return false;
    if (group->key.kind == JFRF_RESULT_WAIT)
        return !others->of_pool && !others->at_work && !others->has_selector;
    /* An event loop may give permits back, for calls that no thread waits for. */
    if (group->key.kind == JFRF_PERMIT_WAIT && others->has_selector)
        return false;
    return is_most_of_pool(group, others);
}

/* The method that takes the lock or calls the pool, as in "com.shop.Till.pay(". */
static void put_entry(const struct jfrf_dump_search *s, struct jfrf_buffer *out,
                      const struct jfrf_quiet_thread *waiter)
{
    const struct jfrf_site_finder *finder = s->c->sites;
    const enum jfrf_wait_kind kind = jfrf_kind_of_dumped_wait(s->c, waiter->dumped.stack);
    const size_t depth = jfrf_entry_of_wait(finder, kind, jfrf_find_site(s->c->sites));
    if (depth >= finder->frames.count)
        return;
    struct jfrf_frame_names m = jfrf_names_of(finder->open->symbols, &finder->frames.items[depth]);
    jfrf_putf(out, "\tat %s.%s(", m.class_name, m.name);
}

/* A dump names the holders of monitors only. Others are in the method where the waiters stand. */
static const struct jfrf_quiet_thread *find_holder(const struct jfrf_dump_search *s,
                                                   const struct jfrf_quiet_thread *waiter)
{
    const struct jfrf_bytes monitor = jfrf_wanted_monitor(waiter->dumped.stack);
    struct jfrf_buffer entry = {.context = s->c->open->chunk.context};
    put_entry(s, &entry, waiter);
    const struct jfrf_quiet_thread *holder = NULL;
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
static bool describe_holder(const struct jfrf_dump_search *s,
                            const struct jfrf_quiet_thread *holder, uint32_t *text)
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
        jfrf_putf(&out, JFRF_CALLED_FROM "%s", jfrf_name_at(c->open->symbols, site.caller));
    *text = jfrf_add_name(c->open->symbols, jfrf_buffer_bytes(&out));
    jfrf_buffer_release(&out);
    return true;
}

/* Threads of their own behind a holder that goes from one sleep to the next are a leader's spares.
 * A release would wake a parked thread, but at a monitor they may starve unseen. */
static bool stand_by(const struct jfrf_dump_search *s, const struct jfrf_quiet_thread *waiter,
                     const struct jfrf_quiet_thread *holder)
{
    return jfrf_dump_has(waiter->dumped.stack, "(parking)") &&
           jfrf_kind_of_dumped_wait(s->c, waiter->dumped.stack) == JFRF_LOCK_WAIT &&
           jfrf_is_on_own_thread(s->c->sites) && jfrf_has_just_slept(s, holder) &&
           jfrf_quiet_ns(s, waiter) >= JFRF_LEAST_QUIET_NS;
}

/* Collects nothing, and returns false, if the group's holder waits for work or only leads. */
static bool collect_group(const struct jfrf_dump_search *s, const struct jfrf_quiet_thread *first,
                          const struct others *others, size_t threads)
{
    const struct jfrf_collecting *c = s->c;
    const struct jfrf_quiet_group *group = &s->groups.items[first->group];
    const enum jfrf_wait_kind kind = (enum jfrf_wait_kind)group->key.kind;
    const struct jfrf_quiet_thread *holder =
        kind == JFRF_RESULT_WAIT || kind == JFRF_SOCKET_READ ? NULL : find_holder(s, first);
    uint32_t holder_text = 0;
    if (holder && (stand_by(s, first, holder) || !describe_holder(s, holder, &holder_text)))
        return false;
    jfrf_collect(c, "stuck.threads", (int64_t)threads);
    jfrf_collect_text(c, "stuck.kind", jfrf_bytes_of(jfrf_wait_kinds[kind].name));
    jfrf_collect(c, "stuck.line", group->key.line);
    jfrf_collect(c, "stuck.caller", group->caller);
    jfrf_collect(c, "stuck.holder", holder_text);
    jfrf_collect(c, "stuck.pool", others->pool);
    jfrf_collect(c, "stuck.pool_threads", (int64_t)(group->waiting + others->of_pool));
    return true;
}

/* Collects the group if it is stuck, and tells whether it is. */
static bool judge(const struct jfrf_dump_search *s, const struct jfrf_quiet_thread *first)
{
    const struct jfrf_collecting *c = s->c;
    const struct jfrf_quiet_group *group = &s->groups.items[first->group];
    const enum jfrf_wait_kind kind = (enum jfrf_wait_kind)group->key.kind;
    const struct others others = count_others(s, first);
    const bool has_loads = jfrf_count_events(c->open, "jdk.ThreadCPULoad"),
               is_recorded = jfrf_wait_is_recorded(c->open, kind, first->dumped.stack);
    size_t quiet = 0, stuck = 0;
    int64_t least_ns = INT64_MAX, all_quiet_ns = INT64_MAX;
    JFRF_EACH(thread, s->threads)
        quiet += thread->group == first->group && jfrf_may_be_stuck(s, thread);
    const bool stands_still =
        is_recorded && quiet == group->waiting && is_at_standstill(group, &others);
    JFRF_EACH(thread, s->threads) {
        if (thread->group != first->group || !jfrf_may_be_stuck(s, thread))
            continue;
        const int64_t ns = jfrf_proven_wait_ns(s, thread, is_recorded, has_loads);
        if (ns < JFRF_SECOND && !stands_still)
            continue;
        stuck++;
        least_ns = JFRF_MIN(least_ns, ns);
        all_quiet_ns = JFRF_MIN(all_quiet_ns, jfrf_quiet_ns(s, thread));
    }
    /* To wait for a long task is no fault while about as many threads work on such tasks. */
    if (stuck < JFRF_FEWEST_STUCK || (kind == JFRF_RESULT_WAIT && stuck < 2 * others.at_work) ||
        !collect_group(s, first, &others, stuck))
        return false;
    jfrf_collect(c, "stuck.least_ns", least_ns);
    jfrf_collect(c, "stuck.quiet_ns", all_quiet_ns);
    return true;
}

/* Of two as large, the younger threads are more likely those that the others wait for. */
static bool judge_largest_groups(struct jfrf_dump_search *s)
{
    for (size_t i = 0; i < MOST_GROUPS; i++) {
        const struct jfrf_quiet_thread *first = NULL;
        JFRF_EACH(thread, s->threads)
            if (jfrf_may_be_stuck(s, thread) && !s->groups.items[thread->group].is_judged &&
                (!first ||
                 s->groups.items[thread->group].waiting >= s->groups.items[first->group].waiting))
                first = thread;
        if (!first || judge(s, first))
            return first;
        s->groups.items[first->group].is_judged = true;
    }
    return false;
}

/* Permits may limit a rate on purpose, and to wait for results or replies is a service's job. */
static const struct jfrf_quiet_thread *first_of_longest_line(const struct jfrf_dump_search *s)
{
    const struct jfrf_quiet_thread *first = NULL;
    size_t longest = FEWEST_IN_LINE - 1;
    JFRF_EACH(thread, s->threads) {
        const struct jfrf_quiet_group *group = JFRF_ITEM(s, groups, thread->group);
        if (group && group->waiting > longest &&
            (group->key.kind == JFRF_LOCK_WAIT || group->key.kind == JFRF_CONNECTION_WAIT)) {
            first = thread;
            longest = group->waiting;
        }
    }
    return first;
}

static void judge_longest_line(struct jfrf_dump_search *s, struct jfrf_value earlier)
{
    const struct jfrf_quiet_thread *first = first_of_longest_line(s);
    if (!first)
        return;
    const struct others others = count_others(s, first);
    const size_t now = s->groups.items[first->group].waiting;
    if (!others.pool || now < others.of_pool)
        return;
    const int64_t between_ns =
        earlier.field ? jfrf_time_between(jfrf_ns_of(s->c->open, earlier, "startTime"), s->dump_ns)
                      : INT64_MAX;
    const bool is_only_dump =
        !earlier.field ||
        (first->dumped.age_ms >= 0 && first->dumped.age_ms < between_ns / JFRF_MILLISECOND);
    const size_t before = is_only_dump ? 0 : jfrf_count_waiting_in(s, earlier, first->group);
    const bool is_long = is_only_dump
                             ? is_most_of_pool(&s->groups.items[first->group], &others)
                             : before >= FEWEST_IN_LINE && 2 * before >= now + others.of_pool;
    if (!is_long || !collect_group(s, first, &others, now))
        return;
    jfrf_collect(s->c, "stuck.is_in_line", true);
    struct jfrf_buffer pool = {.context = s->c->open->chunk.context};
    jfrf_put_pool_name(&pool, jfrf_dumped_name(s->c, first->dumped.name));
    jfrf_collect_text(s->c, "stuck.pool_of_waits", jfrf_buffer_bytes(&pool));
    jfrf_buffer_release(&pool);
    jfrf_collect(s->c, "stuck.earlier_threads", (int64_t)before);
    jfrf_collect(s->c, "stuck.between_dumps_ns", between_ns);
}

static void read_all(const struct jfrf_collecting *c)
{
    struct jfrf_open_chunk *open = c->open;
    struct jfrf_context *context = open->chunk.context;
    struct jfrf_dump_search s = {c, .from_ns = jfrf_time_of_chunk(open).from_ns,
                                 .dump_ns = INT64_MIN};
    struct jfrf_value last = {0}, earlier = {0};
    JFRF_EACH_EVENT(each, open, "jdk.ThreadDump") {
        const int64_t time_ns = jfrf_ns_of(open, each.event, "startTime");
        if (time_ns <= s.dump_ns)
            continue;
        if (jfrf_time_between(s.dump_ns, time_ns) >= JFRF_LEAST_QUIET_NS)
            earlier = last;
        last = each.event;
        s.dump_ns = time_ns;
    }
    if (!last.field || jfrf_time_between(s.from_ns, s.dump_ns) < JFRF_LEAST_QUIET_NS)
        return;
    jfrf_collect(c, "stuck.threads", 0);
    jfrf_collect(c, "stuck.is_in_line", false);
    struct jfrf_buffer copy = {.context = context};
    jfrf_find_quiet_threads(&s, jfrf_text_of_dump(&open->chunk, last, &copy), earlier);
    if (s.suspects < JFRF_FEWEST_STUCK || !judge_largest_groups(&s))
        judge_longest_line(&s, earlier);
    jfrf_buffer_release(&copy);
    JFRF_TABLE_RELEASE(context, s.threads);
    JFRF_TABLE_RELEASE(context, s.stacks);
    JFRF_TABLE_RELEASE(context, s.groups);
}

const struct jfrf_collector jfrf_stuck_collector = {stats, read_all};
