#include "analysis/lost_time.h"

/* A short burst is ordinary, so it must be well over a rule's bar. A minute is no burst. */
enum { LONG_STRETCH_MS = 60000 };
static const double burst_factor = 3;

struct jfrf_lost_time jfrf_time_lost_in(const struct jfrf_rule_input *c, const char *series)
{
    struct jfrf_lost_time lost = {jfrf_stat_sum(c, series), .peak_share = -1};
    const double span_ns = jfrf_event_clock_ns(c);
    if (lost.total.count && span_ns > 0) {
        lost.share = JFRF_MIN((double)lost.total.weight / span_ns, 1);
        lost.peak =
            jfrf_series_worst_stretch(jfrf_stat(c->stats, series), c->input->recording.duration_ms);
        if (lost.peak.per_second >= 0)
            lost.peak_share = JFRF_MIN(lost.peak.per_second / 1e9, 1);
    }
    return lost;
}

bool jfrf_peak_is_costly(const struct jfrf_lost_time *lost, double least_share)
{
    return lost->peak_share >=
           least_share * (lost->peak.length_ms >= LONG_STRETCH_MS ? 1 : burst_factor);
}

const char *jfrf_lost_time_phrase(struct jfrf_rule_input *c, const struct jfrf_lost_time *lost,
                                  double least_share)
{
    if (lost->share >= least_share || !jfrf_peak_is_costly(lost, least_share))
        return jfrf_phrase(c, "%s of the time", jfrf_percent(lost->share).text);
    return jfrf_phrase(c, "%s of the %s from %s (%s overall)", jfrf_percent(lost->peak_share).text,
                       jfrf_duration((uint64_t)lost->peak.length_ms * JFRF_MILLISECOND).text,
                       jfrf_date_time(lost->peak.start_ms, c->input->recording.zone_ms).text,
                       jfrf_percent(lost->share).text);
}
