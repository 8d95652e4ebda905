#include "samples/input_samplers.h"

static void average_periods(struct jfrf_sampler_info *sum, const struct jfrf_sampler_info *info)
{
    sum->periods += info->periods;
    const double share = sum->periods ? jfrf_share(info->periods, sum->periods) : 1;
    sum->period_ns += jfrf_clamp((double)(info->period_ns - sum->period_ns) * share);
}

struct jfrf_sampler_counts *jfrf_samplers_add(struct jfrf_context *context,
                                              jfrf_input_samplers *samplers,
                                              const struct jfrf_sampler_info *info)
{
    JFRF_EACH(sampler, *samplers) {
        struct jfrf_sampler_info *sum = &sampler->info;
        if (sum->type != info->type || sum->is_profiler != info->is_profiler)
            continue;
        if (info->is_counted && !sum->is_counted) {
            sum->event = info->event;
            sum->is_by_event = info->is_by_event;
            sum->is_counted = true;
        }
        sum->is_adjusted |= info->is_adjusted;
        sum->events += info->events;
        average_periods(sum, info);
        sum->covered_ns = jfrf_clamp((double)sum->covered_ns + (double)info->covered_ns);
        return sampler;
    }
    if (!JFRF_PUSH(context, *samplers, (struct jfrf_sampler_counts){.info = *info}))
        return NULL;
    return &samplers->items[samplers->count - 1];
}

/* A part's events are of about one size. So its mean tells whether they were sampled. */
static struct jfrf_weighing weighing_of(const struct jfrf_chunk_sampler *chunk,
                                        const struct jfrf_sampler_type *type,
                                        const jfrf_stats *stats)
{
    uint64_t least = chunk->is_by_event ? 0 : jfrf_least_weight(type, stats);
    bool is_sampled = chunk->in_window.weight < jfrf_multiply_weight(chunk->in_window.count, least);
    return (struct jfrf_weighing){chunk->has_periods ? 1
                                                     : (uint64_t)jfrf_sampler_period(type, stats),
                                  is_sampled ? least : 0};
}

static int64_t mean_period(const struct jfrf_chunk_sampler *chunk,
                           const struct jfrf_sampler_type *type, const jfrf_stats *stats)
{
    return chunk->has_periods && chunk->in_window.count
               ? jfrf_clamp(jfrf_share(chunk->in_window.weight, chunk->in_window.count))
               : jfrf_sampler_period(type, stats);
}

/* Makes way for a chunk's snapshot, and tells whether it counts. */
static bool replace_snapshot(struct jfrf_sampler_counts *sum,
                             const struct jfrf_chunk_sampler *chunk, const jfrf_stats *stats,
                             struct jfrf_symbols *symbols)
{
    if (sum->info.snapshot_jvm != jfrf_jvm_id(stats))
        jfrf_sample_counts_move(&sum->earlier_jvms, &sum->samples, symbols, JFRF_KEEP_ALL);
    sum->info.snapshot_jvm = jfrf_jvm_id(stats);
    if (!sum->samples.counts.count)
        return true;
    sum->info.is_adjusted = true;
    if (chunk->in_window.count)
        jfrf_sample_counts_release(symbols->context, &sum->samples);
    return chunk->in_window.count;
}

void jfrf_samplers_add_chunk(jfrf_input_samplers *samplers, const struct jfrf_chunk_sampler *chunk,
                             const jfrf_stats *stats, struct jfrf_translation *translation)
{
    const struct jfrf_sampler_type *type =
        jfrf_sampler_by_settings(chunk->type, chunk->states, stats);
    const struct jfrf_weighing weighing = weighing_of(chunk, type, stats);
    const struct jfrf_sampler_info info = {
        .type = type,
        .event = jfrf_translate_name(translation, chunk->event),
        .is_profiler = chunk->is_profiler,
        .is_by_event = chunk->is_by_event,
        .is_counted = chunk->is_counted,
        .is_adjusted = chunk->is_adjusted || weighing.each,
        .events = chunk->events,
        .period_ns = type->period ? mean_period(chunk, type, stats) : 0,
        .periods = chunk->in_window.count,
        .covered_ns = chunk->covered_ns,
    };
    struct jfrf_sampler_counts *sum = jfrf_samplers_add(translation->to->context, samplers, &info);
    if (sum && type->freed_by)
        jfrf_blocks_add_chunk(&sum->blocks, &chunk->blocks, jfrf_jvm_id(stats),
                              jfrf_least_weight(type, stats), translation);
    else if (sum && chunk->is_counted &&
             (!type->is_snapshot || chunk->is_by_event ||
              replace_snapshot(sum, chunk, stats, translation->to)))
        jfrf_sample_counts_add(&sum->samples, &chunk->counted, translation, weighing);
}

/* Tells whether the sampler stays. Where frees were not recorded, every malloc would seem to leak.
 */
static bool count_blocks(struct jfrf_sampler_counts *sampler, struct jfrf_symbols *symbols,
                         const struct jfrf_request *request)
{
    struct jfrf_blocks *blocks = &sampler->blocks;
    const bool lacks_half = blocks->has_mallocs != blocks->has_frees;
    if (blocks->has_mallocs && blocks->has_frees)
        sampler->info.events =
            jfrf_count_unfreed(blocks, sampler->info.type, symbols, request, &sampler->samples);
    jfrf_blocks_release(symbols->context, blocks);
    return !lacks_half;
}

void jfrf_samplers_finish(jfrf_input_samplers *samplers, struct jfrf_symbols *symbols,
                          const struct jfrf_request *request)
{
    size_t kept = 0;
    JFRF_EACH(sampler, *samplers) {
        if (sampler->earlier_jvms.counts.count)
            jfrf_sample_counts_move(&sampler->samples, &sampler->earlier_jvms, symbols,
                                    JFRF_KEEP_ALL);
        if (count_blocks(sampler, symbols, request))
            samplers->items[kept++] = *sampler;
    }
    samplers->count = kept;
}

void jfrf_samplers_release(struct jfrf_context *context, jfrf_input_samplers *samplers)
{
    JFRF_EACH(sampler, *samplers) {
        jfrf_sample_counts_release(context, &sampler->samples);
        jfrf_sample_counts_release(context, &sampler->earlier_jvms);
        jfrf_blocks_release(context, &sampler->blocks);
    }
    JFRF_RELEASE(context, *samplers);
}
