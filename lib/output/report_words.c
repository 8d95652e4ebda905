#include "output/report_words.h"

#include "analysis/findings.h"
#include "output/amount_words.h"

static void put_zone(struct jfrf_buffer *out, int64_t zone_ms)
{
    int minutes = (int)(zone_ms / 60000);
    jfrf_put_text(out, " UTC");
    if (minutes)
        jfrf_putf(out, "%c%02d:%02d", minutes < 0 ? '-' : '+', abs(minutes) / 60,
                  abs(minutes) % 60);
}

void jfrf_put_origin(struct jfrf_buffer *text, const jfrf_profile *profile)
{
    const jfrf_recording *r = &profile->recording;
    jfrf_putf(text, "%s",
              !*r->jvm                        ? "Unknown JVM"
              : jfrf_equal(r->jvm, "several") ? "Several JVMs"
                                              : r->jvm);
    if (*r->writer)
        jfrf_putf(text, ", recorded by %s%s%s", jfrf_starts_with(r->writer, "JVM") ? "the " : "",
                  r->writer, jfrf_equal(r->writer, "several") ? " writers" : "");
    jfrf_putf(text, ": %s from %s", jfrf_duration((uint64_t)r->duration_ms * JFRF_MILLISECOND).text,
              jfrf_date_time(r->start_ms, r->zone_ms).text);
    put_zone(text, r->zone_ms);
}

static void put_samplers(struct jfrf_buffer *text, const jfrf_profile *profile)
{
    const jfrf_sampler *first = profile->samplers.items;
    const bool shows_counts = /* which are those before any filter */
        profile->samplers.count > 1 && first[1].is_used && !*profile->summary.filters;
    JFRF_EACH(sampler, profile->samplers) {
        if (!sampler->is_used)
            break;
        jfrf_put_text(text, sampler == first ? ": " : ", ");
        if (shows_counts)
            jfrf_putf(text, "%s ", jfrf_grouped(sampler->count).text);
        jfrf_put_text(text, sampler->event);
        if (sampler->period_ns)
            jfrf_putf(text, "%s every %s", sampler->is_period_assumed ? ", assumed to be" : "",
                      jfrf_duration((uint64_t)sampler->period_ns).text);
    }
}

static void put_weight(struct jfrf_buffer *text, const jfrf_profile *profile)
{
    const jfrf_measure *shown = &profile->main->measure,
                       *duration = jfrf_profile_measure_of(profile, JFRF_PROFILE_DURATION);
    const struct jfrf_words weight = jfrf_weight_words(shown->samples.weight, shown->unit);
    if (duration && shown->kind == JFRF_PROFILE_EVENT)
        jfrf_putf(text, ", lasting %s", jfrf_duration(duration->samples.weight).text);
    else if (jfrf_kind_of(shown->kind)->has_only_shares)
        jfrf_put_text(text, ", of one thread at a time, so they give shares and no total");
    else if (shown->is_ranked_by_count)
        jfrf_putf(text, ", which themselves take %s", weight.text);
    else if (shown->unit != JFRF_UNIT_EVENTS)
        jfrf_putf(text, ", worth %s", weight.text);
}

void jfrf_put_samples(struct jfrf_buffer *text, const jfrf_profile *profile)
{
    const jfrf_summary *s = &profile->summary;
    const char *kind = s->profile == JFRF_PROFILE_CPU ? "CPU" : jfrf_profile_kind_name(s->profile);
    jfrf_putf(text, "%s %s%s%s", jfrf_grouped(s->samples.count).text, kind,
              s->profile == JFRF_PROFILE_EVENT ? "" : " sample", jfrf_plural(s->samples.count));
    if (s->samples.count)
        put_weight(text, profile);
    put_samplers(text, profile);
    if (s->without_stack.count)
        jfrf_putf(text, "; %s without a stack", jfrf_grouped(s->without_stack.count).text);
}

void jfrf_put_filters(struct jfrf_buffer *text, const jfrf_profile *profile)
{
    const jfrf_summary *s = &profile->summary;
    if (profile->request.window_ns) /* a follower no longer knows the whole */
        jfrf_putf(text, "Only what %s keeps", s->filters);
    else if (*s->filters)
        jfrf_putf(text, "%s keeps %s of the profile", s->filters,
                  jfrf_percent(jfrf_share(s->samples.weight, s->unfiltered.weight)).text);
}

void jfrf_put_wall_clock(struct jfrf_buffer *text, const jfrf_profile *profile)
{
    const uint64_t whole = profile->recording.samples.weight;
    const double running = jfrf_share(profile->summary.running.weight, whole);
    if (profile->summary.profile == JFRF_PROFILE_WALL && whole)
        jfrf_putf(text, "%s of the samples are asleep or waiting, and %s running",
                  jfrf_percent(1 - running).text, jfrf_percent(running).text);
}

void jfrf_put_no_samples(struct jfrf_buffer *text, const jfrf_profile *profile)
{
    if (!profile->summary.samples.count && !profile->samplers.count)
        jfrf_putf(text, "There are no samples. To record some, %s.",
                  jfrf_recording_advice(JFRF_PROFILE_AUTO));
}

static bool is_unjudged(const jfrf_findings *findings, size_t rank)
{
    return jfrf_count_outcomes(findings, rank, JFRF_NOT_JUDGED) == findings->profile->inputs.count;
}

/* The rules that lack the JVM's events, as "a, b (enable jdk.A, jdk.B)". */
static void put_switched_off(struct jfrf_buffer *text, const jfrf_findings *findings)
{
    enum { MOST_NAMED = 3 };
    const jfrf_profile *profile = findings->profile;
    const bool has_settings = jfrf_stat(&profile->stats, "settings.events");
    struct jfrf_buffer events = {.context = text->context};
    size_t count = 0;
    for (size_t rank = 0; rank < jfrf_rule_count; rank++) {
        const struct jfrf_rule *rule = jfrf_rules[rank];
        const char *event = jfrf_event_lacked_by(rule, &profile->stats, &profile->symbols);
        if (!rule->events || (has_settings && !event) || !is_unjudged(findings, rank) ||
            ++count > MOST_NAMED)
            continue;
        jfrf_putf(text, "%s%s", text->count ? ", " : "", rule->code);
        if (event && !strstr(jfrf_buffer_text(&events), event))
            jfrf_putf(&events, "%s%s", events.count ? ", " : "", event);
    }
    if (count > MOST_NAMED)
        jfrf_putf(text, " and %zu more", count - MOST_NAMED);
    if (count && !jfrf_has_jvm_chunks(&profile->stats))
        jfrf_put_text(text, " (no JVM events: use asprof --jfrsync default)");
    else if (count > MOST_NAMED || (count && !has_settings))
        jfrf_put_text(text, " (events off: use settings=default)");
    else if (count)
        jfrf_putf(text, " (enable %s)", jfrf_buffer_text(&events));
    jfrf_buffer_release(&events);
}

/* Events that are off come first, and the other reasons wait until those are on. */
void jfrf_put_unjudged(struct jfrf_buffer *text, const jfrf_findings *findings)
{
    if (!findings || jfrf_profile_is_selected(findings->profile))
        return;
    put_switched_off(text, findings);
    const bool has_events = !text->count;
    for (size_t rank = 0; has_events && rank < jfrf_rule_count; rank++) {
        const struct jfrf_rule *rule = jfrf_rules[rank];
        if (is_unjudged(findings, rank) && jfrf_evidence_for(rule, &findings->profile->stats))
            jfrf_putf(text, "%s%s (%s)", text->count ? ", " : "", rule->code, rule->evidence);
    }
}

static bool has_judged(const jfrf_findings *findings)
{
    if (!findings || !findings->profile->recording.duration_ms)
        return false;
    for (size_t rank = 0; rank < jfrf_rule_count; rank++)
        if (jfrf_rules[rank]->is_warning && jfrf_rules[rank]->needs &&
            jfrf_count_outcomes(findings, rank, JFRF_PASSED))
            return true;
    return false;
}

const char *jfrf_verdict_words(const jfrf_findings *findings)
{
    const jfrf_finding *first = jfrf_findings_at(findings, 0);
    return !(first && first->is_warning) && has_judged(findings) ? "No warnings." : "";
}

bool jfrf_report_has_cause(const jfrf_findings *findings)
{
    const jfrf_finding *first = jfrf_findings_at(findings, 0);
    return first && first->is_warning && jfrf_rule_of(first)->urgency != JFRF_DOUBT;
}

/* Fewer threads than this wait in most healthy JVMs. */
static const double least_waiting_threads = 0.5;

/* Without a warning, it is if threads wait more than they run. A single wait is a coordinator's. */
bool jfrf_report_is_about_waiting(const jfrf_profile *profile, const jfrf_findings *findings)
{
    const jfrf_finding *finding;
    for (size_t i = 0; (finding = jfrf_findings_at(findings, i)); i++)
        if (finding->is_warning && jfrf_rule_of(finding)->is_about_waits)
            return true;
    double threads = 0;
    const jfrf_wait *wait;
    for (size_t i = 0; (wait = jfrf_findings_wait(findings, i)); i++)
        if (wait->amount.count != 1)
            threads += (double)wait->amount.weight / 1e6 / (double)profile->recording.duration_ms;
    return !jfrf_report_has_cause(findings) && threads >= least_waiting_threads &&
           threads > jfrf_cores_used(&profile->recording);
}
