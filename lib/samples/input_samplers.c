#include "samples/input_samplers.h"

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
        sum->events += info->events;
        sum->period_ns = info->period_ns;
        sum->covered_ns = jfrf_clamp((double)sum->covered_ns + (double)info->covered_ns);
        return sampler;
    }
    if (!JFRF_PUSH(context, *samplers, (struct jfrf_sampler_counts){.info = *info}))
        return NULL;
    return &samplers->items[samplers->count - 1];
}

void jfrf_samplers_add_chunk(jfrf_input_samplers *samplers, const struct jfrf_chunk_sampler *chunk,
                             const jfrf_stats *stats, const struct jfrf_request *request,
                             struct jfrf_translation *translation)
{
    const struct jfrf_sampler_type *type =
        jfrf_sampler_by_settings(chunk->type, chunk->states, stats);
    int64_t period = jfrf_sampler_period(type, stats);
    struct jfrf_sampler_info info = {
        type,
        jfrf_add_name(translation->to, jfrf_span_of(*type->event ? type->event : request->event)),
        chunk->is_profiler,
        chunk->is_by_event,
        chunk->is_counted,
        .events = chunk->events,
        .period_ns = type->period ? period : 0,
        .covered_ns = chunk->covered_ns};
    struct jfrf_sampler_counts *sum = jfrf_samplers_add(translation->to->context, samplers, &info);
    if (sum && chunk->is_counted)
        jfrf_sample_counts_add(&sum->samples, &chunk->counted, translation, (uint64_t)period);
}

void jfrf_samplers_release(struct jfrf_context *context, jfrf_input_samplers *samplers)
{
    JFRF_EACH(sampler, *samplers)
        jfrf_sample_counts_release(context, &sampler->samples);
    JFRF_RELEASE(context, *samplers);
}

/* By kind, then a profiler before the JVM, then by rank. Lower is better. */
static size_t standing(const struct jfrf_sampler_info *sampler)
{
    const struct jfrf_sampler_type *type = sampler->type;
    return jfrf_kind_rank(type->kind) << 16 |
           (size_t)(!sampler->is_profiler || type->is_last_resort) << 8 | type->rank;
}

bool jfrf_sampler_joins(const struct jfrf_sampler_info *sampler,
                        const struct jfrf_sampler_info *chosen, const struct jfrf_request *request)
{
    if (!sampler->is_counted ||
        jfrf_measure_key(sampler, request) != jfrf_measure_key(chosen, request))
        return false;
    return request->event && chosen->is_by_event ? sampler->type->unit == chosen->type->unit
                                                 : standing(sampler) == standing(chosen);
}

static int64_t coverage(const jfrf_input_samplers *samplers, const struct jfrf_sampler_counts *of)
{
    int64_t longest = 0;
    JFRF_EACH(sampler, *samplers)
        if (standing(&sampler->info) == standing(&of->info))
            longest = JFRF_MAX(longest, sampler->info.covered_ns);
    return longest;
}

/* The best that stands after `after`, which may be NULL. */
static struct jfrf_sampler_counts *next_best(const jfrf_input_samplers *samplers,
                                             const struct jfrf_request *request,
                                             jfrf_profile_kind key,
                                             const struct jfrf_sampler_counts *after)
{
    struct jfrf_sampler_counts *best = NULL;
    JFRF_EACH(sampler, *samplers) {
        const struct jfrf_sampler_info *info = &sampler->info;
        if (info->is_counted && jfrf_measure_key(info, request) == key &&
            (!after || standing(info) > standing(&after->info)) &&
            (!best || standing(info) < standing(&best->info)))
            best = sampler;
    }
    return best;
}

struct jfrf_sampler_counts *jfrf_choose_sampler(const jfrf_input_samplers *samplers,
                                                const struct jfrf_request *request,
                                                jfrf_profile_kind key)
{
    struct jfrf_sampler_counts *chosen = next_best(samplers, request, key, NULL), *next = chosen;
    while (next && (next = next_best(samplers, request, key, next)) &&
           next->info.type->kind == chosen->info.type->kind) {
        /* Say, a profiler that was attached briefly. */
        if (coverage(samplers, chosen) < coverage(samplers, next) / 2)
            chosen = next;
    }
    return chosen;
}
