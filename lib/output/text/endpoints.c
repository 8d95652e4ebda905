/* The requests of each endpoint. */
#include "output/text/report.h"

/* Samples and events miss some of the time, so a part is not exact, and none seen is not 0. */
static void say_part(struct jfrf_text_table *table, uint64_t ns)
{
    if (ns)
        jfrf_say_estimate(table, jfrf_summed_duration(ns).text);
    else
        jfrf_say_figure(table, JFRF_DIM, "–");
}

void jfrf_report_endpoints(struct jfrf_writer *w, const jfrf_findings *findings, size_t rows)
{
    static const struct jfrf_head heads[] = {{"count", .width = 10},
                                             {"p50", .width = 9},
                                             {"p99", .width = 9},
                                             {"total", 9, .rank = 2},
                                             {"running", 9, .rank = 1},
                                             {"waiting", 9, .rank = 1},
                                             {0}};
    if (!jfrf_findings_endpoint(findings, 0))
        return;
    struct jfrf_text_table table = {w, heads, .narrowest_name = 16, .widest_name = 48};
    jfrf_begin_table(&table, "Requests");
    const jfrf_endpoint *e;
    for (size_t i = 0; i < rows && (e = jfrf_findings_endpoint(findings, i)); i++) {
        jfrf_begin_row(&table);
        jfrf_say_name(w, e->name, table.name_end);
        jfrf_say_figure(&table, JFRF_PLAIN_STYLE, jfrf_grouped(e->count).text);
        jfrf_say_figure(&table, JFRF_PLAIN_STYLE, jfrf_summed_duration(e->p50_ns).text);
        jfrf_say_figure(&table, JFRF_PLAIN_STYLE, jfrf_summed_duration(e->p99_ns).text);
        jfrf_say_figure(&table, JFRF_DIM, jfrf_summed_duration(e->total_ns).text);
        say_part(&table, e->running_ns);
        say_part(&table, e->waiting_ns);
        jfrf_end_line(w);
    }
    if (jfrf_findings_endpoint(findings, rows)) {
        jfrf_say(w, JFRF_DIM, "  For more endpoints, see --top 0.");
        jfrf_end_line(w);
    }
}
