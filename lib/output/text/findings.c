#include "analysis/findings.h"
#include "output/text/report.h"

enum { INPUTS_NAMED = 5 };

static void say_inputs(struct jfrf_writer *w, const jfrf_finding *finding, size_t input_count)
{
    struct jfrf_buffer names = {.context = &w->context};
    size_t count = 0;
    for (; finding->inputs[count]; count++)
        if (count <= INPUTS_NAMED)
            jfrf_putf(&names, "%s%s", count ? ", " : "",
                      count < INPUTS_NAMED ? finding->inputs[count] : "...");
    if (input_count > 1 && (finding->is_warning || count < input_count)) {
        jfrf_pad_to(w, 2);
        jfrf_paragraph(w, JFRF_DIM, 2, "In %s of %s inputs: %s", jfrf_grouped(count).text,
                       jfrf_grouped(input_count).text, jfrf_buffer_text(&names));
    }
    jfrf_buffer_release(&names);
}

void jfrf_report_finding(struct jfrf_writer *w, const jfrf_finding *finding, const char *label,
                         size_t input_count)
{
    if (finding->is_warning)
        jfrf_say(w, JFRF_ALARM, "%s %s: ", label, finding->code);
    else
        jfrf_say(w, JFRF_BOLD, "Note: ");
    jfrf_paragraph(w, JFRF_PLAIN_STYLE, 2, "%s %s", finding->message, finding->advice);
    for (const char *const *symptom = finding->symptoms; *symptom; symptom++) {
        jfrf_pad_to(w, 2);
        jfrf_paragraph(w, JFRF_DIM, 4, "This explains %s", *symptom);
    }
    say_inputs(w, finding, input_count);
}

static bool is_in_part(const jfrf_finding *finding, const jfrf_recording *recording,
                       enum jfrf_findings_part part)
{
    /* The JVM's own recorder never has C++ and kernel frames, so that alone is no news. */
    const unsigned usual = 1U << JFRF_CPP | 1U << JFRF_KERNEL;
    if (jfrf_equal(finding->code, "unrecorded-types"))
        return part == JFRF_BESIDE_TYPES && recording->unrecorded_kinds & ~usual;
    if (jfrf_equal(finding->code, "few-samples") || jfrf_equal(finding->code, "idle"))
        return part == JFRF_ALL_ON_TOP;
    return part != JFRF_BESIDE_TYPES;
}

bool jfrf_report_has_cause(const jfrf_findings *findings)
{
    const jfrf_finding *first = jfrf_findings_at(findings, 0);
    return first && first->is_warning &&
           jfrf_rules[jfrf_rule_rank(first->code)]->urgency != JFRF_DOUBT;
}

static bool has_judged(const jfrf_findings *findings)
{
    for (size_t rank = 0; findings && rank < jfrf_rule_count; rank++)
        if (jfrf_rules[rank]->is_warning && jfrf_rules[rank]->needs &&
            jfrf_count_outcomes(findings, rank, JFRF_PASSED))
            return true;
    return false;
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
    if (count && !jfrf_stat(&profile->stats, "recording.jvm_span_ns"))
        jfrf_put_text(text, " (no JVM events: use asprof --jfrsync default)");
    else if (count > MOST_NAMED || (count && !has_settings))
        jfrf_put_text(text, " (events off: use settings=default)");
    else if (count)
        jfrf_putf(text, " (enable %s)", jfrf_buffer_text(&events));
    jfrf_buffer_release(&events);
}

/* Events that are off come first, and the other reasons wait until those are on. */
void jfrf_report_unjudged(struct jfrf_writer *w, const jfrf_findings *findings)
{
    if (!findings || jfrf_profile_is_selected(findings->profile))
        return;
    struct jfrf_buffer text = {.context = &w->context};
    put_switched_off(&text, findings);
    const bool has_events = !text.count;
    for (size_t rank = 0; has_events && rank < jfrf_rule_count; rank++)
        if (jfrf_rules[rank]->evidence && is_unjudged(findings, rank))
            jfrf_putf(&text, "%s%s (%s)", text.count ? ", " : "", jfrf_rules[rank]->code,
                      jfrf_rules[rank]->evidence);
    if (text.count)
        jfrf_paragraph(w, JFRF_DIM, 2, "Not judged: %s", jfrf_buffer_text(&text));
    jfrf_buffer_release(&text);
}

void jfrf_report_findings(struct jfrf_writer *w, const jfrf_profile *profile,
                          const jfrf_findings *findings, enum jfrf_findings_part part)
{
    const bool about_types = part == JFRF_BESIDE_TYPES;
    bool needs_gap = !about_types;
    const jfrf_finding *finding = jfrf_findings_at(findings, 0);
    if (!about_types && !(finding && finding->is_warning) && has_judged(findings)) {
        jfrf_end_line(w);
        jfrf_say(w, JFRF_GOOD, "No warnings.");
        jfrf_end_line(w);
        needs_gap = false;
    }
    size_t warnings = 0;
    for (size_t i = 0; (finding = jfrf_findings_at(findings, i)); i++) {
        if (!is_in_part(finding, &profile->recording, part) ||
            (finding->is_warning && ++warnings > JFRF_MAX(w->options.top, (size_t)10)))
            continue;
        if (needs_gap)
            jfrf_end_line(w);
        needs_gap = false;
        jfrf_pad_to(w, about_types ? 2 : 0);
        jfrf_report_finding(w, finding, "Warning", profile->inputs.count);
    }
    if (warnings > JFRF_MAX(w->options.top, (size_t)10))
        jfrf_paragraph(w, JFRF_DIM, 2, "There are %zu warnings in all; --top 0 shows them.",
                       warnings);
}
