#include "analysis/findings.h"
#include "output/text/report.h"

void jfrf_report_finding(struct jfrf_writer *w, const jfrf_finding *finding, const char *label)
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
    if (*finding->scope) {
        jfrf_pad_to(w, 2);
        jfrf_paragraph(w, JFRF_DIM, 2, "%s", finding->scope);
    }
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

void jfrf_report_unjudged(struct jfrf_writer *w, const jfrf_findings *findings)
{
    struct jfrf_buffer text = {.context = &w->context};
    jfrf_put_unjudged(&text, findings);
    if (text.count)
        jfrf_paragraph(w, JFRF_DIM, 2, "Not judged: %s", jfrf_buffer_text(&text));
    jfrf_buffer_release(&text);
}

void jfrf_report_findings(struct jfrf_writer *w, const jfrf_profile *profile,
                          const jfrf_findings *findings, enum jfrf_findings_part part)
{
    const bool about_types = part == JFRF_BESIDE_TYPES;
    bool needs_gap = !about_types;
    const jfrf_finding *finding;
    if (!about_types && *jfrf_verdict_words(findings)) {
        jfrf_end_line(w);
        jfrf_say(w, JFRF_GOOD, "%s", jfrf_verdict_words(findings));
        jfrf_end_line(w);
        needs_gap = false;
    }
    const size_t most_warnings = JFRF_MAX(w->options.top, (size_t)10);
    size_t warnings = 0;
    for (size_t i = 0; (finding = jfrf_findings_at(findings, i)); i++) {
        if (!is_in_part(finding, &profile->recording, part) ||
            (finding->is_warning && ++warnings > most_warnings))
            continue;
        if (needs_gap)
            jfrf_end_line(w);
        needs_gap = false;
        jfrf_pad_to(w, about_types ? 2 : 0);
        jfrf_report_finding(w, finding, "Warning");
    }
    if (warnings > most_warnings)
        jfrf_paragraph(w, JFRF_DIM, 2, "There are %zu warnings in all; --top 0 shows them.",
                       warnings);
}
