#include "analysis/gc_cost.h"

/* A short burst is ordinary, so it must be well over a rule's bar. A minute is no burst. */
enum { LONG_STRETCH_MS = 60000 };
static const double burst_factor = 3;

/* Some line always allocates most. Below this, it is not the place to start. */
static const double least_named_share = 0.1;

struct jfrf_gc_cost jfrf_gc_cost_of(const struct jfrf_rule_input *c, const char *series)
{
    struct jfrf_gc_cost cost = {jfrf_stat_sum(c, series), .peak_share = -1};
    /* Durations are timed by the events' clock, so the whole must be too. */
    const double span_ns = (double)jfrf_stat_or(c->stats, "recording.jvm_span_ns", 0) +
                           (double)jfrf_stat_or(c->stats, "gaps.jvm_late_ns", 0);
    if (cost.total.count && span_ns > 0) {
        cost.share = JFRF_MIN((double)cost.total.weight / span_ns, 1);
        cost.peak =
            jfrf_series_worst_stretch(jfrf_stat(c->stats, series), c->input->recording.duration_ms);
        if (cost.peak.per_second >= 0)
            cost.peak_share = JFRF_MIN(cost.peak.per_second / 1e9, 1);
    }
    return cost;
}

bool jfrf_gc_peak_is_costly(const struct jfrf_gc_cost *cost, double least_share)
{
    return cost->peak_share >=
           least_share * (cost->peak.length_ms >= LONG_STRETCH_MS ? 1 : burst_factor);
}

const char *jfrf_gc_cost_phrase(struct jfrf_rule_input *c, const struct jfrf_gc_cost *cost,
                                double least_share)
{
    if (cost->share >= least_share || !jfrf_gc_peak_is_costly(cost, least_share))
        return jfrf_phrase(c, "%s of the time", jfrf_percent(cost->share).text);
    return jfrf_phrase(c, "%s of the %s from %s (%s overall)", jfrf_percent(cost->peak_share).text,
                       jfrf_duration((uint64_t)cost->peak.length_ms * JFRF_MILLISECOND).text,
                       jfrf_date_time(cost->peak.start_ms, c->input->recording.zone_ms).text,
                       jfrf_percent(cost->share).text);
}

const char *jfrf_growth_phrase(struct jfrf_rule_input *c, const struct jfrf_live_heap *heap)
{
    const bool is_slow = heap->bytes_per_second < 100 << 10;
    const double rate = heap->bytes_per_second * (is_slow ? 3600 : 1);
    return jfrf_phrase(c, "by about %s%s, from %s to %s in %s",
                       jfrf_byte_size((uint64_t)jfrf_clamp(rate)).text, is_slow ? " an hour" : "/s",
                       jfrf_byte_size((uint64_t)heap->from_bytes).text,
                       jfrf_byte_size((uint64_t)heap->to_bytes).text,
                       jfrf_duration((uint64_t)jfrf_clamp(heap->seconds * 1e9)).text);
}

const char *jfrf_allocator_sentence(struct jfrf_rule_input *c)
{
    const struct jfrf_top_sites *top = jfrf_top_sites_of(c, JFRF_PROFILE_ALLOC);
    const char *by_class = top->class_name && top->class_share >= least_named_share
                               ? jfrf_phrase(c, "%s are %s", jfrf_percent(top->class_share).text,
                                             jfrf_name_of(c, top->class_name))
                               : "";
    if (top->method && top->line_share >= least_named_share)
        return jfrf_phrase(c, " %s allocates about %s of the bytes%s%s.",
                           jfrf_name_of(c, top->site), jfrf_percent(top->line_share).text,
                           *by_class ? ", and " : "", by_class);
    return *by_class ? jfrf_phrase(c, " Of the bytes allocated, about %s.", by_class) : "";
}

const char *jfrf_see_allocations(const struct jfrf_rule_input *c)
{
    return jfrf_has_profile(c, JFRF_PROFILE_ALLOC) ? ": see --profile alloc" : "";
}
