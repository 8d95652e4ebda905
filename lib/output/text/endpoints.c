/* The requests of each endpoint. */
#include "output/text/report.h"

/* Samples and events miss some of the time, so a part is not exact, and none seen is not 0. */
static void say_part(struct jfrf_writer *w, uint64_t ns)
{
    const struct jfrf_words time = jfrf_summed_duration(ns);
    if (ns)
        jfrf_say(w, JFRF_PLAIN_STYLE, "%*s%s", 9 - (int)strlen(time.text), "~", time.text);
    else
        jfrf_say(w, JFRF_DIM, "%9s", "-");
}

static void say_figures(struct jfrf_writer *w, const jfrf_endpoint *e, bool is_narrow)
{
    jfrf_say(w, JFRF_PLAIN_STYLE, " %9s %8s %8s", jfrf_grouped(e->count).text,
             jfrf_summed_duration(e->p50_ns).text, jfrf_summed_duration(e->p99_ns).text);
    if (is_narrow)
        return;
    jfrf_say(w, JFRF_DIM, " %8s", jfrf_summed_duration(e->total_ns).text);
    say_part(w, e->running_ns);
    say_part(w, e->waiting_ns);
}

void jfrf_report_endpoints(struct jfrf_writer *w, const jfrf_findings *findings, size_t rows)
{
    enum { FIGURES = 55, FIRST_FIGURES = 28, NARROWEST_NAME = 16, WIDEST_NAME = 48 };
    const bool is_narrow = w->options.width < FIGURES + NARROWEST_NAME;
    const size_t room = w->options.width - (is_narrow ? FIRST_FIGURES : FIGURES),
                 name_end = JFRF_MIN(room, (size_t)WIDEST_NAME);
    if (!jfrf_findings_endpoint(findings, 0))
        return;
    jfrf_heading(w, "Requests");
    jfrf_pad_to(w, name_end);
    jfrf_say(w, JFRF_DIM, "     count      p50      p99%s",
             is_narrow ? "" : "    total  running  waiting");
    jfrf_end_line(w);
    const jfrf_endpoint *endpoint;
    for (size_t i = 0; i < rows && (endpoint = jfrf_findings_endpoint(findings, i)); i++) {
        jfrf_pad_to(w, 2);
        jfrf_say_name(w, endpoint->name, name_end);
        jfrf_pad_to(w, name_end);
        say_figures(w, endpoint, is_narrow);
        jfrf_end_line(w);
    }
    if (jfrf_findings_endpoint(findings, rows)) {
        jfrf_say(w, JFRF_DIM, "  For more endpoints, see --top 0.");
        jfrf_end_line(w);
    }
}
