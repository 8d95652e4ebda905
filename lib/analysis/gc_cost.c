#include "analysis/gc_cost.h"

enum { STRETCH_MS = 10000 };

/* A short burst is ordinary, so it must be well over a rule's bar. A minute is no burst. */
enum { LONG_STRETCH_MS = 60000 };
static const double burst_factor = 3;

/* Some line always allocates most. Below this, it is not the place to start. */
static const double least_named_share = 0.1;

static void find_peak(struct jfrf_gc_cost *cost, const struct jfrf_aggregate *series,
                      int64_t duration_ms)
{
    const int64_t width_ms = INT64_C(1000) << series->series_doublings,
                  buckets = (STRETCH_MS + width_ms - 1) / width_ms;
    if (duration_ms < 2 * buckets * width_ms)
        return;
    double most = -1;
    JFRF_EACH(first, series->counts) {
        double sum = 0;
        JFRF_EACH(other, series->counts) {
            const int64_t distance = other->key.number - first->key.number;
            sum += distance >= 0 && distance < buckets ? (double)other->amount.weight : 0;
        }
        const int64_t start_ms = first->key.number * width_ms;
        if (sum > most || (sum == most && start_ms < cost->peak_start_ms)) {
            most = sum;
            cost->peak_start_ms = start_ms;
        }
    }
    cost->peak_ms = buckets * width_ms;
    cost->peak_share = JFRF_MIN(most / 1e6 / (double)cost->peak_ms, 1);
}

struct jfrf_gc_cost jfrf_gc_cost_of(const struct jfrf_rule_input *c, const char *series)
{
    struct jfrf_gc_cost cost = {jfrf_stat_sum(c, series), .peak_share = -1};
    /* Durations are timed by the events' clock, so the whole must be too. */
    const double span_ns = (double)jfrf_stat_or(c->stats, "recording.jvm_span_ns", 0) +
                           (double)jfrf_stat_or(c->stats, "gaps.jvm_late_ns", 0);
    if (cost.total.count && span_ns > 0) {
        cost.share = JFRF_MIN((double)cost.total.weight / span_ns, 1);
        find_peak(&cost, jfrf_stat(c->stats, series), c->input->recording.duration_ms);
    }
    return cost;
}

bool jfrf_gc_peak_is_costly(const struct jfrf_gc_cost *cost, double least_share)
{
    return cost->peak_share >= least_share * (cost->peak_ms >= LONG_STRETCH_MS ? 1 : burst_factor);
}

const char *jfrf_gc_cost_phrase(struct jfrf_rule_input *c, const struct jfrf_gc_cost *cost,
                                double least_share)
{
    if (cost->share >= least_share || !jfrf_gc_peak_is_costly(cost, least_share))
        return jfrf_phrase(c, "%s of the time", jfrf_percent(cost->share).text);
    return jfrf_phrase(c, "%s of the %s from %s (%s overall)", jfrf_percent(cost->peak_share).text,
                       jfrf_duration((uint64_t)cost->peak_ms * JFRF_MILLISECOND).text,
                       jfrf_date_time(cost->peak_start_ms, c->input->recording.zone_ms).text,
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
