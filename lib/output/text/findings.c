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

void jfrf_report_findings(struct jfrf_writer *w, const jfrf_profile *profile,
                          const jfrf_findings *findings, bool about_types)
{
    bool needs_gap = !about_types;
    const jfrf_finding *finding;
    size_t warnings = 0;
    for (size_t i = 0; (finding = jfrf_findings_at(findings, i)); i++) {
        if (jfrf_equal(finding->code, "unrecorded-types") != about_types ||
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
