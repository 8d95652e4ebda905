#include "analysis/gauge.h"

static int by_time(const void *a, const void *b)
{
    const struct jfrf_level *x = a, *y = b;
    return JFRF_ORDER(x->time, y->time);
}

struct jfrf_gauge jfrf_levels_of(const jfrf_stats *stats, const char *series)
{
    struct jfrf_gauge gauge = {0};
    const struct jfrf_aggregate *found = jfrf_stat(stats, series);
    if (!found)
        return gauge;
    gauge.bucket_seconds = (double)(UINT64_C(1) << found->series_doublings);
    JFRF_EACH(bucket, found->counts)
        if (bucket->amount.count && gauge.count < JFRF_MOST_SERIES_BUCKETS)
            gauge.items[gauge.count++] = (struct jfrf_level){
                (double)bucket->key.number * gauge.bucket_seconds,
                jfrf_share(bucket->amount.weight,
                           found->type == &jfrf_floor ? 1 : bucket->amount.count),
                (double)bucket->amount.count};
    qsort(gauge.items, gauge.count, sizeof *gauge.items, by_time);
    return gauge;
}

struct jfrf_gauge jfrf_gauge_of(const jfrf_stats *stats, const char *series)
{
    return jfrf_is_of_several_jvms(stats) ? (struct jfrf_gauge){0} : jfrf_levels_of(stats, series);
}
