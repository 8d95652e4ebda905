#include "output/html/series.h"

enum reading { MEAN, LEAST, PER_NANOSECOND };
enum { MOST_PARTS = 3 };

struct chart {
    const char *name, *unit;
    enum reading reading;
    const struct jfrf_aggregate *parts[MOST_PARTS]; /* which add up; any may be NULL */
    double factor, limit;
    bool is_upper_bound;
};

static double value_of(const struct chart *chart, jfrf_amount amount, int64_t width_ms)
{
    const double divisor = chart->reading == MEAN    ? (double)JFRF_MAX(amount.count, 1)
                           : chart->reading == LEAST ? 1
                                                     : (double)width_ms * JFRF_MILLISECOND;
    return chart->factor * (double)amount.weight / divisor;
}

static void write_chart(struct jfrf_writer *w, const struct chart *chart,
                        const jfrf_counts *buckets, struct jfrf_time_axis axis, cJSON *array)
{
    cJSON *series = jfrf_json_object(w, array, NULL);
    jfrf_json_text(w, series, "name", chart->name);
    jfrf_json_text(w, series, "unit", chart->unit);
    jfrf_json_integer(w, series, "widthMs", jfrf_bucket_width_ms(axis));
    if (chart->limit > 0)
        jfrf_json_real(w, series, "limit", chart->limit);
    jfrf_json_flag(w, series, "isUpperBound", chart->is_upper_bound);
    cJSON *starts = jfrf_json_array(w, series, "startMs");
    cJSON *values = jfrf_json_array(w, series, "values");
    JFRF_EACH(bucket, *buckets) {
        jfrf_json_integer(w, starts, NULL, jfrf_bucket_start_ms(axis, bucket->key.number));
        jfrf_json_real(w, values, NULL,
                       value_of(chart, bucket->amount, jfrf_bucket_width_ms(axis)));
    }
}

static void add_chart(struct jfrf_writer *w, cJSON *array, struct chart chart)
{
    struct jfrf_time_axis axis = {.interval_ms = 1000};
    for (size_t i = 0; i < MOST_PARTS; i++)
        if (chart.parts[i])
            axis.doublings = JFRF_MAX(axis.doublings, chart.parts[i]->series_doublings);
    jfrf_counts buckets = {0};
    for (size_t i = 0; i < MOST_PARTS; i++) {
        const struct jfrf_aggregate *part = chart.parts[i];
        if (!part)
            continue;
        JFRF_EACH(count, part->counts)
            jfrf_counts_add(
                &w->context, &buckets,
                jfrf_count_key(0, 0, count->key.number >> (axis.doublings - part->series_doublings),
                               0),
                count->amount);
    }
    JFRF_SORT(buckets, jfrf_by_int64);
    if (buckets.count && chart.factor > 0)
        write_chart(w, &chart, &buckets, axis, array);
    JFRF_TABLE_RELEASE(&w->context, buckets);
}

static struct chart cpu_chart(const jfrf_stats *stats)
{
    const double processors = (double)jfrf_stat_or(stats, "cpu.jvm_processors", 0),
                 allowed = (double)jfrf_stat_or(stats, "cpu.allowed_millicores", 0) / 1000;
    return (struct chart){"cpu",
                          "cores",
                          MEAN,
                          {jfrf_stat(stats, "cpu.jvm_over_time")},
                          processors / 1e6,
                          .limit = allowed > 0 ? JFRF_MIN(allowed, processors) : processors};
}

/* Where few collections reach the old generation, only the others give a line. */
static struct chart heap_chart(const jfrf_stats *stats)
{
    const struct jfrf_aggregate *live = jfrf_stat(stats, "heap.live_bytes"),
                                *used = jfrf_stat(stats, "heap.used_bytes");
    const bool is_live = live && (!used || 2 * live->counts.count >= used->counts.count);
    return (struct chart){"live-heap", "bytes",
                          LEAST,       {is_live ? live : used},
                          1,           (double)jfrf_stat_or(stats, "heap.most_bytes", 0),
                          !is_live};
}

void jfrf_add_series(struct jfrf_writer *w, const jfrf_stats *stats, cJSON *array)
{
    if (jfrf_is_of_several_jvms(stats)) /* their readings would be mixed up */
        return;
    add_chart(w, array, cpu_chart(stats));
    add_chart(w, array, heap_chart(stats));
    add_chart(w, array,
              (struct chart){"pauses",
                             "share",
                             PER_NANOSECOND,
                             {jfrf_stat(stats, "gc.pauses_over_time")},
                             .factor = 1});
    add_chart(w, array,
              (struct chart){"waiting",
                             "threads",
                             PER_NANOSECOND,
                             {jfrf_stat(stats, "waits.lock_over_time"),
                              jfrf_stat(stats, "waits.pool_over_time"),
                              jfrf_stat(stats, "waits.io_over_time")},
                             .factor = 1});
    add_chart(w, array,
              (struct chart){"threads",
                             "threads",
                             MEAN,
                             {jfrf_stat(stats, "threads.active_over_time")},
                             .factor = 1});
}
