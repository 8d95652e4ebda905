#include "profile/input_counts.h"

#include "base/quantity.h"

struct jfrf_sampler_counts *jfrf_input_counts_lane(struct jfrf_input_counts *part,
                                                   struct jfrf_sampler_counts wanted)
{
    JFRF_EACH(lane, part->lanes)
        if (lane->source == wanted.source && lane->is_profiler == wanted.is_profiler &&
            lane->states == wanted.states)
            return lane;
    if (!JFRF_PUSH(part->symbols->context, part->lanes, wanted))
        return NULL;
    return &part->lanes.items[part->lanes.count - 1];
}

static void merge_lane(struct jfrf_input_counts *to, const struct jfrf_sampler_counts *from,
                       struct jfrf_translation *translation, jfrf_detail detail)
{
    const struct jfrf_sampler_type *source = from->source;
    int64_t scale = 1, period = from->period_ns;
    if (!from->is_weighed) {
        source = jfrf_sampler_type_by_settings(source, from->states, &to->facts);
        scale = jfrf_sampler_type_period(source, &to->facts);
        period = source->default_period ? scale : 0;
    }
    struct jfrf_sampler_counts *lane = jfrf_input_counts_lane(
        to, (struct jfrf_sampler_counts){
                .source = source, .is_profiler = from->is_profiler, .is_weighed = true});
    if (!lane)
        return;
    lane->is_counted |= from->is_counted;
    lane->events += from->events;
    lane->period_ns = period;
    lane->covered_ns = jfrf_clamp((double)lane->covered_ns + (double)from->covered_ns);
    jfrf_sample_counts_merge(&lane->tally, &from->tally, translation, (uint64_t)scale, detail);
}

static bool translate_methods(const struct jfrf_input_counts *part,
                              struct jfrf_translation *translation)
{
    JFRF_EACH(lane, part->lanes)
        JFRF_EACH(entry, lane->tally.entries)
            if (entry->key.book == JFRF_METHOD_TOTAL)
                jfrf_translation_foresee(translation, entry->key.symbol);
    return jfrf_translate_foreseen(translation);
}

void jfrf_input_counts_merge(struct jfrf_input_counts *to, const struct jfrf_input_counts *from,
                             jfrf_detail detail)
{
    struct jfrf_translation translation;
    if (jfrf_translation_init(&translation, to->symbols, from->symbols) &&
        translate_methods(from, &translation)) {
        jfrf_facts_merge(&to->facts, &from->facts, &translation);
        jfrf_sample_counts_merge(&to->fact_books, &from->fact_books, &translation, 1, detail);
        JFRF_EACH(lane, from->lanes)
            merge_lane(to, lane, &translation, detail);
    }
    jfrf_translation_release(&translation);
}

/* By profile, then a profiler before the JVM, then by rank. Lower is better. */
static unsigned standing(const struct jfrf_sampler_counts *lane)
{
    bool is_last_resort =
        lane->source->unit == JFRF_UNIT_EVENTS && lane->source->kind == JFRF_PROFILE_CPU;
    return (unsigned)lane->source->kind << 16 |
           (unsigned)(!lane->is_profiler || is_last_resort) << 8 | lane->source->rank;
}

bool jfrf_sampler_counts_joins(const struct jfrf_sampler_counts *lane,
                               const struct jfrf_sampler_counts *chosen,
                               const struct jfrf_request *request)
{
    if (!chosen || !lane->is_counted)
        return false;
    return request->event ? lane->source->unit == chosen->source->unit
                          : standing(lane) == standing(chosen);
}

static int64_t coverage(const struct jfrf_input_counts *part,
                        const struct jfrf_sampler_counts *sampler)
{
    int64_t longest = 0;
    JFRF_EACH(lane, part->lanes)
        if (standing(lane) == standing(sampler))
            longest = JFRF_MAX(longest, lane->covered_ns);
    return longest;
}

/* The best lane that stands after `after`, which may be NULL. */
static struct jfrf_sampler_counts *next_best(const struct jfrf_input_counts *part,
                                             const struct jfrf_request *request,
                                             const struct jfrf_sampler_counts *after)
{
    struct jfrf_sampler_counts *best = NULL;
    JFRF_EACH(lane, part->lanes) {
        bool is_wanted =
            lane->is_counted && (!request->profile || request->profile == lane->source->kind);
        if (is_wanted && (!after || standing(lane) > standing(after)) &&
            (!best || standing(lane) < standing(best)))
            best = lane;
    }
    return best;
}

struct jfrf_sampler_counts *jfrf_input_counts_choose(const struct jfrf_input_counts *part,
                                                     const struct jfrf_request *request)
{
    struct jfrf_sampler_counts *chosen = next_best(part, request, NULL);
    for (struct jfrf_sampler_counts *next = chosen; next &&
                                                    (next = next_best(part, request, next)) &&
                                                    next->source->kind == chosen->source->kind;)
        if (coverage(part, chosen) <
            coverage(part, next) / 2) /* say, a profiler attached briefly */
            chosen = next;
    return chosen;
}

void jfrf_input_counts_release(struct jfrf_context *context, struct jfrf_input_counts *part)
{
    JFRF_EACH(lane, part->lanes)
        jfrf_sample_counts_release(context, &lane->tally);
    JFRF_RELEASE(context, part->lanes);
    jfrf_sample_counts_release(context, &part->fact_books);
    part->facts = (struct jfrf_facts){0};
}
