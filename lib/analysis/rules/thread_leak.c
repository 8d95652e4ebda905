#include "aggregate/top.h"
#include "analysis/growth.h"
#include "analysis/rule.h"

/* The JVM and its libraries start a dozen threads when they are first needed. */
static const double fewest_threads = 20;

/* The threads of a large service come and go by this much with its load. */
static const double least_of_start = 0.25;

/* A pool grows while its threads are busy or blocked, and that has another cause. So it must pass
 * the usual bounds: Tomcat's and Jetty's are 200. */
static const double fewest_pooled = 300;

/* Of the gain, for the threads of one kind or site to be taken as its cause. */
static const double least_part = 0.4;

/* A few small pools may fill together, but new ones don't keep coming. */
static const double fewest_new_pools = 8;

static double threads_named(const struct jfrf_rule_input *c, const char *stat, uint64_t name)
{
    const jfrf_counts *counts = jfrf_stat_counts(c->stats, stat);
    double count = 0;
    for (size_t i = 0; i < JFRF_MIN(counts->count, (size_t)JFRF_TOP_COUNTS); i++)
        count += counts->items[i].key.symbol == name ? (double)counts->items[i].amount.count : 0;
    return count;
}

/* An end tells only the thread's name, so the sites that start that name share those. */
static jfrf_amount still_alive(const struct jfrf_rule_input *c, const struct jfrf_count *starts)
{
    const uint64_t name = starts->key.symbol;
    const double started = threads_named(c, "threads.separate", name) +
                           threads_named(c, "threads.pooled", name),
                 alive = 1 - threads_named(c, "threads.ended_later", name) / JFRF_MAX(started, 1);
    return (jfrf_amount){jfrf_rounded(alive * (double)starts->amount.count),
                         jfrf_rounded(alive * (double)starts->amount.weight)};
}

/* Judged past the first quarter of the stretch, which may hold a start-up. */
static bool are_of_no_one_pool(const struct jfrf_rule_input *c, const struct jfrf_growth *growth)
{
    const struct jfrf_gauge starts = jfrf_gauge_of(c->stats, "threads.separate_over_time");
    double threads = 0, pools = 0;
    JFRF_EACH(each, starts) {
        if (each->time >= growth->start + growth->seconds / 4) {
            threads += each->readings;
            pools += each->value * each->readings;
        }
    }
    double alive = 0;
    JFRF_EACH(each, *jfrf_stat_counts(c->stats, "threads.separate"))
        alive += (double)still_alive(c, each).count;
    return JFRF_MIN(threads, alive) >= least_part * growth->gain && pools >= fewest_new_pools;
}

/* Zeroed if no name and site have enough of the threads. */
static struct jfrf_count find_source(const struct jfrf_rule_input *c, const jfrf_counts *starts,
                                     const struct jfrf_growth *growth)
{
    struct jfrf_count best = {0};
    JFRF_EACH(each, *starts) {
        const jfrf_amount alive = still_alive(c, each);
        if (jfrf_amount_order(alive, best.amount) < 0)
            best = (struct jfrf_count){each->key, alive};
    }
    return (double)best.amount.count >= least_part * growth->gain ? best : (struct jfrf_count){0};
}

static const char *describe(struct jfrf_rule_input *c, struct jfrf_count source)
{
    const char *name = jfrf_name_of(c, (uint32_t)source.key.symbol);
    const char *named = *name ? jfrf_phrase(c, " named \"%s\"", name) : "";
    const struct jfrf_words count = jfrf_grouped(source.amount.count);
    if (source.key.number)
        return jfrf_phrase(c, " %s started %s%s.", jfrf_name_of(c, source.key.number), count.text,
                           named);
    return *name ? jfrf_phrase(c, " %s new ones are%s; JDK 17 and later record what starts them.",
                               count.text, named)
                 : "";
}

/* Threads that pile up behind a lock, a pool or a peer are no leak, and another rule names that. */
static double waiting_threads(const struct jfrf_rule_input *c)
{
    const double ns = (double)jfrf_stat_sum(c, "waits.lock_by_pool").weight +
                      (double)jfrf_stat_sum(c, "waits.pool_by_pool").weight +
                      (double)jfrf_stat_sum(c, "waits.io_by_pool").weight;
    return jfrf_seconds(c) > 0 ? ns / 1e9 / jfrf_seconds(c) : 0;
}

static bool apply(struct jfrf_rule_input *c)
{
    const struct jfrf_gauge active = jfrf_gauge_of(c->stats, "threads.active_over_time");
    const struct jfrf_growth growth = jfrf_find_growth(&active, fewest_threads);
    if (growth.gain <= 0)
        return jfrf_can_show_growth(&active);
    const bool are_separate = are_of_no_one_pool(c, &growth);
    if (!are_separate && growth.gain < fewest_pooled)
        return true;
    if (growth.gain < least_of_start * growth.first ||
        waiting_threads(c) >= least_part * growth.gain)
        return true;
    const struct jfrf_count source = find_source(
        c, jfrf_stat_counts(c->stats, are_separate ? "threads.separate" : "threads.pooled"),
        &growth);
    const struct jfrf_rule_finding finding = {
        .cost = growth.gain / growth.last,
        .figures = JFRF_FIGURES({"first_threads", growth.first}, {"last_threads", growth.last},
                                {"threads_per_second", growth.per_second},
                                {"growth_ns", growth.seconds * 1e9}),
        .message =
            jfrf_phrase(c, "Live threads grew from %s to %s in %s, and have not levelled off.%s",
                        jfrf_grouped(jfrf_rounded(growth.first)).text,
                        jfrf_grouped(jfrf_rounded(growth.last)).text,
                        jfrf_whole_seconds(growth.seconds).text, describe(c, source)),
        .advice =
            jfrf_phrase(c, "Each holds a stack, until no more can start. %s%s",
                        are_separate ? "Share one executor or timer, or shut each down after use."
                                     : "Share one pool with a bound, and see that its tasks end.",
                        source.amount.count ? " See jfrframes events --event ThreadStart." : ""),
    };
    return jfrf_raise(c, finding);
}

const struct jfrf_rule jfrf_thread_leak_rule = {
    .code = "thread-leak",
    .is_warning = true,
    .urgency = JFRF_FAILING,
    .needs = JFRF_NEEDS_UNFILTERED,
    .apply = apply,
    .events = JFRF_WORDS("jdk.JavaThreadStatistics"),
};
