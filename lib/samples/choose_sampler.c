/* Which of an input's samplers of one kind is the best, and which add to it. */
#include "samples/input_samplers.h"

/* By kind, then a profiler before the JVM, then by rank. Lower is better. */
static size_t standing(const struct jfrf_sampler_info *sampler)
{
    const struct jfrf_sampler_type *type = sampler->type;
    return jfrf_kind_rank(type->kind) << 16 |
           (size_t)(!sampler->is_profiler || type->is_last_resort) << 8 | type->rank;
}

bool jfrf_sampler_is_better(const struct jfrf_sampler_info *a, const struct jfrf_sampler_info *b)
{
    return standing(a) < standing(b);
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
