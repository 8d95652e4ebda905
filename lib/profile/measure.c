#include "profile/measure.h"

static void drop_samples(struct jfrf_context *context, struct jfrf_measure_counts *m)
{
    JFRF_EACH(part, m->parts)
        jfrf_sample_counts_release(context, &part->samples);
    JFRF_RELEASE(context, m->parts);
}

/* Time or bytes say more than a bare count. */
static bool is_better_unit(jfrf_unit unit, jfrf_unit other)
{
    return unit != other && (unit == JFRF_UNIT_NANOSECONDS || other == JFRF_UNIT_EVENTS);
}

static void add_part(struct jfrf_measure_counts *m, struct jfrf_measure_part *part,
                     struct jfrf_symbols *symbols, struct jfrf_keep keep)
{
    JFRF_EACH(held, m->parts) {
        if (held->snapshot_jvm != part->snapshot_jvm ||
            (!part->snapshot_jvm &&
             held->samples.axis.interval_ms != part->samples.axis.interval_ms))
            continue;
        /* One input that is given twice counts twice, as for any kind, and a warning says so. */
        if (part->snapshot_ns < held->snapshot_ns)
            return;
        if (part->snapshot_ns > held->snapshot_ns)
            jfrf_sample_counts_release(symbols->context, &held->samples);
        held->snapshot_ns = part->snapshot_ns;
        jfrf_sample_counts_move(&held->samples, &part->samples, symbols, keep);
        return;
    }
    if (JFRF_PUSH(symbols->context, m->parts, *part))
        part->samples = (struct jfrf_sample_counts){0};
}

void jfrf_measure_add(struct jfrf_measure_counts *m, const struct jfrf_sampler_type *sampler,
                      struct jfrf_measure_part part, struct jfrf_symbols *symbols,
                      struct jfrf_keep keep)
{
    struct jfrf_context *context = symbols->context;
    if (m->sampler && sampler->unit != m->sampler->unit) {
        m->lacks_samples = true;
        if (!is_better_unit(sampler->unit, m->sampler->unit)) {
            jfrf_sample_counts_release(context, &part.samples);
            return;
        }
        drop_samples(context, m);
        m->sampler = NULL;
    }
    if (!m->sampler || jfrf_kind_rank(sampler->kind) < jfrf_kind_rank(m->sampler->kind))
        m->sampler = sampler;
    add_part(m, &part, symbols, keep);
    jfrf_sample_counts_release(context, &part.samples);
}

static int widest_first(const void *a, const void *b)
{
    const struct jfrf_sample_counts *x = &((const struct jfrf_measure_part *)a)->samples,
                                    *y = &((const struct jfrf_measure_part *)b)->samples;
    int order = JFRF_ORDER(jfrf_bucket_width_ms(y->axis), jfrf_bucket_width_ms(x->axis));
    return order ? order : JFRF_ORDER(y->axis.interval_ms, x->axis.interval_ms);
}

void jfrf_measure_finish(struct jfrf_measure_counts *m, bool is_main,
                         const struct jfrf_request *request, struct jfrf_symbols *symbols)
{
    struct jfrf_context *context = symbols->context;
    JFRF_SORT(m->parts, widest_first);
    JFRF_EACH(part, m->parts)
        jfrf_sample_counts_move(&m->samples, &part->samples, symbols, JFRF_KEEP_ALL);
    drop_samples(context, m);
    if (!is_main)
        JFRF_TABLE_RELEASE(context, m->samples.groups);
    if (!m->samples.axis.interval_ms)
        m->samples.axis.interval_ms = request->interval_ns / JFRF_MILLISECOND;

    const struct jfrf_sampler_type *sampler =
        m->sampler ? m->sampler : jfrf_likeliest_sampler(request->event, m->key);
    m->measure = (jfrf_measure){
        .kind = sampler->kind,
        .unit = sampler->unit,
        .samples = jfrf_total_of(context, &m->samples, JFRF_ALL),
        .without_stack = jfrf_total_of(context, &m->samples, JFRF_WITHOUT_STACK),
        .unfiltered = jfrf_total_of(context, &m->samples, JFRF_UNFILTERED),
        .bucket_ms = jfrf_bucket_width_ms(m->samples.axis),
        .is_main = is_main,
        .is_ranked_by_count = sampler->ranks_by_count && m->key != JFRF_PROFILE_EVENT,
        .has_tables = is_main || request->others.methods,
        .is_complete = !m->lacks_samples,
        .is_estimated = jfrf_total_of(context, &m->samples, JFRF_THINNED).count,
    };
    jfrf_tables_build(&m->tables, &m->measure, request->by, &m->samples, symbols);
}

void jfrf_measure_release(struct jfrf_context *context, struct jfrf_measure_counts *m)
{
    drop_samples(context, m);
    jfrf_sample_counts_release(context, &m->samples);
    jfrf_tables_release(context, &m->tables);
}
