/* Where threads wait, for what, and how much of each pool's time that takes. The recorder leaves
 * out short waits, so these are lower bounds, but for the short I/O that samples estimate. */
#include "jvm/chunk_times.h"
#include "jvm/holders.h"
#include "jvm/thread_times.h"
#include "jvm/wait_samples.h"
#include "jvm/wait_timing.h"

static const struct jfrf_stat stats[] = {
    {"waits.chunks", .type = &jfrf_sum}, /* that were looked at */

    /* A site's name is the kind of its waits, a space, and its line. */
    {"waits.sites", .type = &jfrf_by_name},
    {"waits.longest", .type = &jfrf_most_by_name},
    /* By a detail, and then by the site. */
    {"waits.callers", .type = &jfrf_by_two_names},
    {"waits.targets", .type = &jfrf_by_two_names},
    {"waits.pools", .type = &jfrf_by_two_names},
    {"waits.holders", .type = &jfrf_by_two_names},
    /* The sites whose whole stacks are in libraries or the runtime. */
    {"waits.library_sites", .type = &jfrf_by_name},
    /* The part of a site's socket reads whose peer is on this host. */
    {"waits.local_sites", .type = &jfrf_by_name},

    {"waits.alive_by_pool", .type = &jfrf_by_name},
    /* The time, less its waits for work, of each thread that waited inside a task. */
    {"waits.busy_by_pool", .type = &jfrf_by_name},
    {"waits.idle_by_pool", .type = &jfrf_by_name},
    {"waits.sleep_by_pool", .type = &jfrf_by_name},
    {"waits.lock_by_pool", .type = &jfrf_by_name},
    {"waits.pool_by_pool", .type = &jfrf_by_name},
    {"waits.other_by_pool", .type = &jfrf_by_name},
    {"waits.io_by_pool", .type = &jfrf_by_name},
    {"waits.pinned_by_pool", .type = &jfrf_by_name},

    {"waits.lock_over_time", .type = &jfrf_series},
    {"waits.pool_over_time", .type = &jfrf_series},
    {"waits.io_over_time", .type = &jfrf_series},
    {"waits.pinned_over_time", .type = &jfrf_series},
    {0},
};

struct collecting_waits {
    const struct jfrf_collecting *c;
    struct jfrf_wait_groups waits;
    jfrf_thread_times threads;
    jfrf_ids site_names; /* by stack; 0 for those that no report lists */
};

static void add(const struct jfrf_collecting *c, const char *stat, uint32_t name, uint32_t site,
                jfrf_amount amount)
{
    if (name)
        jfrf_observe(c, stat,
                     (struct jfrf_observation){jfrf_clamp((double)amount.weight), name, site,
                                               .more = amount.count - 1});
}

static uint32_t pool_of(const struct collecting_waits *w, uint32_t thread)
{
    return thread < w->threads.count ? w->threads.items[thread].pool : 0;
}

static uint32_t name_site(struct jfrf_open_chunk *open, const struct jfrf_wait_stack *stack)
{
    if (jfrf_class_of(stack) == JFRF_IDLE_CLASS)
        return 0;
    jfrf_putf(jfrf_buffer_reset(&open->text), "%s %s", jfrf_wait_kinds[stack->kind].name,
              stack->site.line ? jfrf_name_at(open->symbols, stack->site.line) : JFRF_UNKNOWN_NAME);
    return jfrf_add_name(open->symbols, jfrf_buffer_bytes(&open->text));
}

/* Ports and files can be countless, so the light ones go under their host or folder. */
static uint32_t name_target(struct jfrf_open_chunk *open, const struct jfrf_wait_stack *stack,
                            uint32_t target, uint64_t ns)
{
    enum { MOST_TARGETS = 100 };
    if (!target || jfrf_class_of(stack) != JFRF_IO_CLASS ||
        ns > stack->amount.weight / MOST_TARGETS)
        return target;
    const char *text = jfrf_name_at(open->symbols, target),
               *end = strrchr(text, stack->kind == JFRF_FILE_ACCESS ? '/' : ':');
    jfrf_put(jfrf_buffer_reset(&open->text), text, end ? (size_t)(end - text) + 1 : 0);
    jfrf_put_char(&open->text, '*');
    return jfrf_add_name(open->symbols, jfrf_buffer_bytes(&open->text));
}

static bool reads_locally(const struct jfrf_symbols *symbols, const struct jfrf_wait_stack *stack,
                          uint32_t target)
{
    return stack->kind == JFRF_SOCKET_READ &&
           jfrf_starts_with_any(jfrf_name_at(symbols, target),
                                JFRF_WORDS("localhost:", "127.", "0:0:0:0:0:0:0:1:", "::1:"));
}

static void collect_sites(const struct collecting_waits *w)
{
    const struct jfrf_collecting *c = w->c;
    jfrf_counts targets = {0};
    JFRF_EACH(group, w->waits.groups) {
        const struct jfrf_wait_stack *stack = &w->waits.stacks.items[group->key.stack];
        const uint32_t site = w->site_names.items[group->key.stack],
                       pool = pool_of(w, group->key.thread);
        add(c, jfrf_wait_classes[jfrf_class_of(stack)].by_pool, pool, 0, group->amount);
        if (!site || !pool)
            continue;
        add(c, "waits.sites", site, 0, group->amount);
        add(c, "waits.longest", site, 0, (jfrf_amount){1, stack->longest_ns});
        add(c, "waits.callers", stack->site.caller, site, group->amount);
        add(c, "waits.pools", pool, site, group->amount);
        add(c, "waits.library_sites", stack->site.is_own ? 0 : site, 0, group->amount);
        if (reads_locally(c->open->symbols, stack, group->key.target))
            add(c, "waits.local_sites", site, 0, group->amount);
        jfrf_counts_add(c->open->chunk.context, &targets,
                        jfrf_count_key(0, group->key.target, group->key.stack, 0), group->amount);
    }
    JFRF_EACH(count, targets)
        add(c, "waits.targets",
            name_target(c->open, &w->waits.stacks.items[count->key.number],
                        (uint32_t)count->key.symbol, count->amount.weight),
            w->site_names.items[count->key.number], count->amount);
    JFRF_TABLE_RELEASE(c->open->chunk.context, targets);
}

/* Of one thread. */
struct waited {
    uint64_t idle_ns, in_tasks_ns;
    struct jfrf_window time;
};

static void add_group(struct waited *waited, const struct jfrf_wait_group *group, bool is_idle)
{
    waited->time = waited->idle_ns || waited->in_tasks_ns
                       ? jfrf_window_around(waited->time, group->time)
                       : group->time;
    uint64_t *sum = is_idle ? &waited->idle_ns : &waited->in_tasks_ns;
    *sum = jfrf_add_weights(*sum, group->amount.weight);
}

/* A wait that began before the recording, or outlasts it, leaves no event. So a thread that is idle
 * at times counts only from its first wait to its last. */
static uint64_t busy_ns(const struct waited *waited, uint64_t alive_ns)
{
    const uint64_t seen_ns = waited->idle_ns ? jfrf_length_of(waited->time) : alive_ns;
    return JFRF_MAX(seen_ns - JFRF_MIN(seen_ns, waited->idle_ns), waited->in_tasks_ns);
}

static void collect_pools(const struct collecting_waits *w)
{
    struct jfrf_context *context = w->c->open->chunk.context;
    JFRF_ARRAY(struct waited) waited = {0};
    if (!JFRF_EXTEND(context, waited, w->threads.count))
        return;
    JFRF_EACH(group, w->waits.groups)
        if (group->key.thread < waited.count)
            add_group(&waited.items[group->key.thread], group,
                      jfrf_class_of(&w->waits.stacks.items[group->key.stack]) == JFRF_IDLE_CLASS);
    for (size_t i = 0; i < waited.count; i++) {
        const uint32_t pool = w->threads.items[i].pool;
        const uint64_t alive_ns = jfrf_length_of(w->threads.items[i].alive);
        if (alive_ns)
            add(w->c, "waits.alive_by_pool", pool, 0, (jfrf_amount){1, alive_ns});
        if (alive_ns && waited.items[i].in_tasks_ns)
            add(w->c, "waits.busy_by_pool", pool, 0,
                (jfrf_amount){1, busy_ns(&waited.items[i], alive_ns)});
    }
    JFRF_RELEASE(context, waited);
}

/* Only the heaviest stack of a class is worth the search, and only if it is heavy. */
static void collect_holders(struct collecting_waits *w, enum jfrf_wait_class wait_class)
{
    const struct jfrf_wait_stack *heaviest = NULL;
    JFRF_EACH(stack, w->waits.stacks)
        if (jfrf_class_of(stack) == wait_class && stack->kind != JFRF_RESULT_WAIT &&
            (!heaviest || stack->amount.weight > heaviest->amount.weight))
            heaviest = stack;
    if (heaviest && heaviest->amount.weight > jfrf_chunk_ns(w->c->open) / 10)
        jfrf_collect_holders(w->c, &w->waits, heaviest,
                             w->site_names.items[heaviest - w->waits.stacks.items]);
}

enum { SLOTS = 128 };

/* The time that was waited in each slot, of a whole number of seconds. What came before the first
 * slot or after the last counts for that one. */
struct slots {
    int64_t first_ns, width_ns;
    uint64_t ns[JFRF_WAIT_CLASSES][SLOTS];
};

static bool has_series(const struct jfrf_wait_stack *stack)
{
    return jfrf_wait_classes[jfrf_class_of(stack)].over_time;
}

static void spread(void *data, const struct jfrf_wait_stack *stack, uint32_t thread,
                   struct jfrf_window time)
{
    (void)thread;
    const enum jfrf_wait_class wait_class = jfrf_class_of(stack);
    struct slots *s = data;
    uint64_t left = jfrf_length_of(time);
    const int64_t since_first = jfrf_time_between(s->first_ns, time.from_ns);
    uint64_t room = (uint64_t)(s->width_ns - since_first % s->width_ns);
    for (int64_t i = JFRF_MIN(since_first / s->width_ns, SLOTS - 1); left; i++) {
        const uint64_t part = i == SLOTS - 1 ? left : JFRF_MIN(left, room);
        s->ns[wait_class][i] = jfrf_add_weights(s->ns[wait_class][i], part);
        left -= part;
        room = (uint64_t)s->width_ns;
    }
}

static void collect_series(struct collecting_waits *w)
{
    const struct jfrf_header *header = &w->c->open->chunk.header;
    struct slots s = {.first_ns = header->start_ns - header->start_ns % JFRF_SECOND,
                      .width_ns =
                          (header->duration_ns / (SLOTS - 2) / JFRF_SECOND + 1) * JFRF_SECOND};
    jfrf_visit_waits(&w->waits, has_series, spread, &s);
    for (size_t each = 0; each < JFRF_WAIT_CLASSES; each++)
        for (int64_t i = 0; i < SLOTS; i++)
            if (s.ns[each][i])
                jfrf_collect_at(
                    w->c, jfrf_wait_classes[each].over_time,
                    jfrf_clamp((double)s.first_ns + ((double)i + 0.5) * (double)s.width_ns),
                    jfrf_clamp((double)s.ns[each][i]));
}

static void read_all(const struct jfrf_collecting *c)
{
    struct jfrf_context *context = c->open->chunk.context;
    if (!jfrf_request_wants_samples(c->open->request))
        return;
    jfrf_collect(c, "waits.chunks", 1);
    struct collecting_waits w = {c, .waits.sites = c->sites};
    jfrf_read_waits(&w.waits);
    jfrf_tell_waits_by_timing(&w.waits);
    jfrf_add_sampled_waits(c, &w.waits);
    JFRF_EACH(stack, w.waits.stacks)
        (void)JFRF_PUSH(context, w.site_names, name_site(c->open, stack));
    if (w.site_names.count == w.waits.stacks.count) {
        jfrf_read_thread_times(c->open, &w.threads);
        collect_sites(&w);
        collect_pools(&w);
        collect_holders(&w, JFRF_LOCK_CLASS);
        collect_holders(&w, JFRF_POOL_CLASS);
        collect_series(&w);
    }
    jfrf_wait_groups_release(&w.waits);
    JFRF_RELEASE(context, w.threads);
    JFRF_RELEASE(context, w.site_names);
}

const struct jfrf_collector jfrf_waits_collector = {stats, read_all};
