#include "samples/corrections.h"

/* The JVM gives all of a dump's samples one time. Profilers write one snapshot to a chunk. */
static void find_snapshot(struct jfrf_corrections *c, const struct jfrf_sample_source *source)
{
    int64_t first = INT64_MAX, last = INT64_MIN, last_in_window = INT64_MIN;
    struct jfrf_sample_reader r;
    jfrf_sample_reader_start(&r, source, NULL, JFRF_NO_KEYS);
    for (size_t count; (count = jfrf_read_samples(&r));) {
        for (const struct jfrf_read_sample *s = r.samples; s < r.samples + count; s++) {
            first = JFRF_MIN(first, s->time_ns);
            last = JFRF_MAX(last, s->time_ns);
            if (jfrf_window_holds(source->open->window, s->time_ns))
                last_in_window = JFRF_MAX(last_in_window, s->time_ns);
        }
    }
    jfrf_sample_reader_release(&r);
    c->has_older_snapshots = first < last;
    c->snapshot_ns = last_in_window > INT64_MIN ? last_in_window : last;
}

struct jfrf_corrections jfrf_find_corrections(const struct jfrf_sample_source *source,
                                              const jfrf_stats *stats)
{
    const struct jfrf_sampler_type *sampler = source->sampler;
    struct jfrf_corrections c = {.context = source->open->chunk.context};
    if (sampler->period && !source->open->is_profiler)
        jfrf_read_periods(source->open, sampler->event, &c.periods);
    if (c.periods.count == 1)
        c.periods.count = 0;
    if (!source->is_estimated)
        return c;
    if (sampler->carries_past)
        jfrf_find_first_weights(source, &c.first_weights);
    if (sampler->is_snapshot && !source->open->is_profiler)
        find_snapshot(&c, source);
    if (sampler->count_field && !jfrf_field_named(source->event, sampler->length_field) &&
        jfrf_sampler_knows_period(sampler, stats))
        c.batch_period_ns = jfrf_sampler_period(sampler, stats);
    return c;
}

void jfrf_corrections_release(struct jfrf_corrections *c)
{
    JFRF_RELEASE(c->context, c->periods);
    JFRF_RELEASE(c->context, c->first_weights);
}

/* A sample from before the first setting has that one's period. */
static uint64_t period_at(const jfrf_periods *periods, int64_t time_ns)
{
    size_t first = 0, end = periods->count;
    while (end - first > 1) {
        size_t middle = first + (end - first) / 2;
        *(periods->items[middle].from_ns <= time_ns ? &first : &end) = middle;
    }
    return (uint64_t)periods->items[first].period_ns;
}

static int by_offset(const void *offset, const void *first_weight)
{
    return JFRF_ORDER(*(const uint32_t *)offset,
                      ((const struct jfrf_first_weight *)first_weight)->offset);
}

static void correct(struct jfrf_read_sample *s, const struct jfrf_corrections *c)
{
    if (c->periods.count)
        s->amount.weight =
            jfrf_multiply_weight(s->amount.weight, period_at(&c->periods, s->time_ns));
    if (c->batch_period_ns)
        s->length_ns = jfrf_clamp((double)(s->amount.count - 1) * (double)c->batch_period_ns);
    const struct jfrf_first_weight *first =
        c->first_weights.count ? bsearch(&s->offset, c->first_weights.items, c->first_weights.count,
                                         sizeof *first, by_offset)
                               : NULL;
    if (first)
        s->amount.weight = first->weight;
}

size_t jfrf_read_corrected(struct jfrf_sample_reader *r, const struct jfrf_corrections *c)
{
    if (!c->periods.count && !c->first_weights.count && !c->has_older_snapshots &&
        !c->batch_period_ns)
        return jfrf_read_samples(r);
    size_t kept = 0;
    for (size_t count; !kept && (count = jfrf_read_samples(r));) {
        for (struct jfrf_read_sample *s = r->samples; s < r->samples + count; s++) {
            correct(s, c);
            if (!c->has_older_snapshots || s->time_ns == c->snapshot_ns)
                r->samples[kept++] = *s;
        }
    }
    return kept;
}
