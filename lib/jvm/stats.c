#include "jvm/stats.h"

#include "aggregate/top.h"

const struct jfrf_aggregate *jfrf_stat(const jfrf_stats *stats, const char *name)
{
    JFRF_EACH(kept, *stats)
        if (*kept->stat->name == *name && jfrf_equal(kept->stat->name, name))
            return &kept->aggregate;
    return NULL;
}

struct jfrf_aggregate *jfrf_stats_open(struct jfrf_context *context, jfrf_stats *stats,
                                       const struct jfrf_stat *stat)
{
    JFRF_EACH(kept, *stats)
        if (kept->stat == stat)
            return &kept->aggregate;
    if (!JFRF_PUSH(context, *stats, (struct jfrf_kept_stat){stat, {.type = stat->type}}))
        return NULL;
    return &stats->items[stats->count - 1].aggregate;
}

void jfrf_stats_observe(struct jfrf_context *context, jfrf_stats *stats, const char *name,
                        const struct jfrf_observation *observation)
{
    struct jfrf_aggregate *aggregate = (struct jfrf_aggregate *)jfrf_stat(stats, name);
    if (aggregate || (aggregate = jfrf_stats_open(context, stats, jfrf_stat_named(name))))
        aggregate->type->add(context, aggregate, observation);
}

void jfrf_stats_merge(jfrf_stats *to, const jfrf_stats *from, struct jfrf_translation *translation)
{
    JFRF_EACH(kept, *from) {
        struct jfrf_aggregate *sum = jfrf_stats_open(translation->to->context, to, kept->stat);
        if (sum)
            sum->type->merge(sum, &kept->aggregate, translation);
    }
}

jfrf_stats jfrf_stats_summarize(const jfrf_stats *stats, struct jfrf_symbols *symbols)
{
    jfrf_stats summary = {0};
    struct jfrf_translation same = jfrf_same_symbols(symbols);
    (void)JFRF_RESERVE(symbols->context, summary, stats->count);
    JFRF_EACH(kept, *stats) {
        struct jfrf_aggregate *copy = jfrf_stats_open(symbols->context, &summary, kept->stat);
        if (copy && copy->type->has_open_keys)
            jfrf_keep_top(symbols->context, copy, &kept->aggregate, symbols);
        else if (copy)
            copy->type->merge(copy, &kept->aggregate, &same);
        if (copy)
            JFRF_TRIM(symbols->context, copy->counts);
    }
    return summary;
}

void jfrf_stats_release(struct jfrf_context *context, jfrf_stats *stats)
{
    JFRF_EACH(kept, *stats)
        jfrf_aggregate_release(context, &kept->aggregate);
    JFRF_RELEASE(context, *stats);
}
