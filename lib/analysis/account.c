#include "analysis/account.h"

#include "aggregate/top.h"
#include "analysis/endpoints.h"
#include "analysis/live_heap.h"
#include "analysis/wait_sites.h"

double jfrf_pause_share(const jfrf_recording *recording, const jfrf_stats *stats)
{
    const double of_collector = recording->gc_pause_share,
                 span_ns = (double)jfrf_stat_or(stats, "recording.jvm_span_ns", 0),
                 other_ns = (double)jfrf_stat_or(stats, "safepoints.operation_ns", 0) +
                            (double)jfrf_stat_or(stats, "safepoints.reaching_ns", 0);
    if (span_ns <= 0 || other_ns <= 0)
        return of_collector;
    const double share = JFRF_MAX(of_collector, 0) + other_ns / span_ns;
    return JFRF_MIN(share, 1);
}

static jfrf_vitals find_vitals(const struct jfrf_profile *profile)
{
    static const char *const trends[] = {
        [JFRF_TREND_UNKNOWN] = "unknown", [JFRF_STEADY] = "steady", [JFRF_GROWING] = "growing"};
    const double pause_share = jfrf_pause_share(&profile->recording, &profile->stats);
    if (profile->inputs.count != 1)
        return (jfrf_vitals){-1, false, -1, trends[JFRF_TREND_UNKNOWN], -1, pause_share};
    const struct jfrf_live_heap heap = jfrf_live_heap_of(profile->inputs.items);
    return (jfrf_vitals){heap.bytes,
                         heap.is_upper_bound,
                         heap.most_bytes,
                         trends[heap.trend],
                         jfrf_stat_or(&profile->stats, "threads.active", -1),
                         pause_share};
}

struct accounting {
    struct jfrf_account *account;
    const struct jfrf_profile *profile;
    struct jfrf_context *context;
    struct jfrf_arena *arena;
};

static void list_waits(const struct accounting *a)
{
    const struct jfrf_profile *profile = a->profile;
    const struct jfrf_aggregate *all = jfrf_stat(&profile->stats, "waits.sites");
    if (!all)
        return;
    struct jfrf_aggregate top = {.type = all->type};
    struct jfrf_buffer on = {.context = a->context};
    jfrf_keep_top(a->context, &top, all, &profile->symbols);
    JFRF_EACH(count, top.counts) {
        const struct jfrf_wait_site site =
            jfrf_describe_site(&profile->stats, &profile->symbols, count);
        if (!site.kind || site.kind == JFRF_SLEEP)
            continue;
        const jfrf_amount amount = {jfrf_is_sampled_wait(site.kind) ? 0 : site.amount.count,
                                    site.amount.weight};
        jfrf_put_target(jfrf_buffer_reset(&on), &site);
        (void)JFRF_PUSH(a->context, a->account->waits,
                        (jfrf_wait){jfrf_wait_kinds[site.kind].name, site.line, site.caller,
                                    jfrf_arena_copy(a->context, a->arena, on.items, on.count),
                                    jfrf_name_at(&profile->symbols, site.pool), amount,
                                    site.longest_ns});
    }
    jfrf_buffer_release(&on);
    jfrf_aggregate_release(a->context, &top);
}

static uint64_t waited_ns(const struct accounting *a, enum jfrf_wait_class wait_class,
                          uint32_t pool)
{
    return jfrf_weight_by_name(&a->profile->stats, &a->profile->symbols,
                               jfrf_wait_classes[wait_class].by_pool, pool);
}

/* Takes as much of `ns` as is left. */
static uint64_t take(uint64_t *left, uint64_t ns)
{
    const uint64_t taken = JFRF_MIN(*left, ns);
    *left -= taken;
    return taken;
}

static jfrf_pool_time split_time(const struct accounting *a, uint32_t pool, uint64_t running_ns)
{
    const struct jfrf_profile *profile = a->profile;
    const uint64_t alive_ns =
        jfrf_weight_by_name(&profile->stats, &profile->symbols, "waits.alive_by_pool", pool);
    uint64_t lock_ns = jfrf_add_weights(waited_ns(a, JFRF_LOCK_CLASS, pool),
                                        jfrf_add_weights(waited_ns(a, JFRF_POOL_CLASS, pool),
                                                         waited_ns(a, JFRF_OTHER_CLASS, pool)));
    uint64_t io_ns = waited_ns(a, JFRF_IO_CLASS, pool),
             idle_ns = jfrf_add_weights(waited_ns(a, JFRF_IDLE_CLASS, pool),
                                        waited_ns(a, JFRF_SLEEP_CLASS, pool));
    /* A pinned thread is also seen in the wait that pinned it. */
    const uint64_t pinned_ns = waited_ns(a, JFRF_PINNED_CLASS, pool);
    uint64_t twice = pinned_ns;
    io_ns -= take(&twice, io_ns);
    idle_ns -= take(&twice, idle_ns);
    lock_ns -= take(&twice, lock_ns);

    const uint64_t seen_ns = jfrf_add_weights(
        jfrf_add_weights(jfrf_add_weights(running_ns, lock_ns), jfrf_add_weights(io_ns, pinned_ns)),
        idle_ns);
    const uint64_t whole_ns = JFRF_MAX(alive_ns, seen_ns);
    return (jfrf_pool_time){jfrf_name_at(&profile->symbols, pool),
                            (double)(alive_ns ? alive_ns : seen_ns) / 1e6 /
                                (double)profile->recording.duration_ms,
                            !alive_ns,
                            whole_ns,
                            running_ns,
                            lock_ns,
                            io_ns,
                            pinned_ns,
                            idle_ns,
                            whole_ns - seen_ns};
}

static uint64_t busy_ns(const jfrf_pool_time *pool)
{
    return pool->whole_ns - pool->idle_ns - pool->unseen_ns;
}

static int busiest_first(const void *a, const void *b)
{
    const jfrf_pool_time *x = a, *y = b;
    return busy_ns(x) != busy_ns(y) ? JFRF_ORDER(busy_ns(y), busy_ns(x)) : strcmp(x->name, y->name);
}

/* The pools that ran or waited inside a task, each with the time that it ran. */
static jfrf_counts find_pools(const struct accounting *a)
{
    jfrf_counts pools = {0};
    JFRF_EACH(measure, a->profile->measures)
        if (measure->key == JFRF_PROFILE_CPU && measure->measure.unit == JFRF_UNIT_NANOSECONDS)
            JFRF_EACH(count, measure->samples.counts)
                if (count->key.table == JFRF_POOLS)
                    jfrf_counts_add(a->context, &pools,
                                    jfrf_count_key(0, (uint32_t)count->key.symbol, 0, 0),
                                    count->amount);
    for (enum jfrf_wait_class each = JFRF_LOCK_CLASS; each < JFRF_WAIT_CLASSES; each++)
        JFRF_EACH(count, *jfrf_stat_counts(&a->profile->stats, jfrf_wait_classes[each].by_pool))
            jfrf_counts_add(a->context, &pools,
                            jfrf_count_key(0, (uint32_t)count->key.symbol, 0, 0), (jfrf_amount){0});
    return pools;
}

/* Pools that the chunks don't declare, such as the JVM's own, have no time to split. */
static void list_pools(const struct accounting *a)
{
    jfrf_counts pools = find_pools(a);
    JFRF_EACH(count, pools) {
        const jfrf_pool_time pool =
            split_time(a, (uint32_t)count->key.symbol, count->amount.weight);
        if (!pool.is_virtual || pool.whole_ns > pool.running_ns)
            (void)JFRF_PUSH(a->context, a->account->pools, pool);
    }
    JFRF_TABLE_RELEASE(a->context, pools);
    JFRF_SORT(a->account->pools, busiest_first);
    a->account->pools.count = JFRF_MIN(a->account->pools.count, (size_t)JFRF_TOP_COUNTS);
}

static void list_endpoints(const struct accounting *a)
{
    struct jfrf_endpoints endpoints =
        jfrf_endpoints_of(a->context, &a->profile->stats, &a->profile->symbols);
    JFRF_EACH(endpoint, endpoints.all)
        (void)JFRF_PUSH(a->context, a->account->endpoints, endpoint->figures);
    jfrf_endpoints_release(a->context, &endpoints);
}

void jfrf_account_for_time(struct jfrf_account *account, const struct jfrf_profile *profile,
                           struct jfrf_context *context, struct jfrf_arena *arena)
{
    const struct accounting a = {account, profile, context, arena};
    account->vitals = find_vitals(profile);
    if (jfrf_profile_is_selected(profile) || profile->recording.duration_ms <= 0)
        return;
    list_waits(&a);
    list_pools(&a);
    list_endpoints(&a);
}
