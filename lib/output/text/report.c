/* The text report: one screen that leads with the answer. */
#include "output/text/report.h"

#include "analysis/rule.h"
#include "frames/class_names.h"
#include "output/amount_words.h"
#include "output/text/bars.h"
#include "output/text/markdown.h"
#include "output/text/overloads.h"
#include "request/libraries.h"
#include "request/own_code.h"

enum { SCREEN = 50 /* lines */, MOST_CUT = 5 };
enum { USUAL_TOP = 10, SIDE_ROWS = 3, FIGURES = 23 /* columns */ };

struct report {
    struct jfrf_writer *w;
    const jfrf_profile *profile;
    const jfrf_summary *summary;
    const jfrf_measure *measure; /* the main one */
    uint64_t whole;              /* the weight of the samples that have a stack */
    size_t cut;                  /* rows that each table gives up, so that all fit on a screen */
    bool has_threads;            /* the table of their time, in place of that of the pools */
};

static const char *amount_title(const jfrf_measure *measure)
{
    static const char *const titles[] = {[JFRF_UNIT_NANOSECONDS] = "time",
                                         [JFRF_UNIT_BYTES] = "bytes",
                                         [JFRF_UNIT_EVENTS] = "events"};
    return jfrf_shows_counts(measure) ? "samples" : titles[measure->unit];
}

static double share_of(const jfrf_measure *measure, jfrf_amount part, jfrf_amount whole)
{
    return measure->is_ranked_by_count ? jfrf_share(part.count, whole.count)
                                       : jfrf_share(part.weight, whole.weight);
}

/* A bar is drawn by weight, so this is the weight that would fill one. */
static uint64_t full_bar(const jfrf_measure *measure, jfrf_amount part, jfrf_amount whole)
{
    if (!measure->is_ranked_by_count)
        return whole.weight;
    return (uint64_t)jfrf_clamp((double)part.weight * jfrf_share(whole.count, part.count));
}

struct table {
    const jfrf_measure *measure;
    jfrf_table table;
    const char *title;
    size_t rows;
    bool has_totals;
};

/* Sets what an own line calls, and its caller. To fit in `room` columns, the callee gives up its
 * method's name first, and then the caller goes. The callee's class alone may still be too long. */
static void put_calls(struct jfrf_buffer *out, const jfrf_row *row, size_t room)
{
    static const struct {
        bool has_method, has_caller;
    } forms[] = {{true, true}, {false, true}, {true, false}, {false, false}};
    for (size_t i = 0; i < JFRF_COUNT(forms); i++) {
        jfrf_put_text(jfrf_buffer_reset(out), *row->callee ? JFRF_CALLS : "");
        jfrf_put_printable(out, row->callee);
        if (!forms[i].has_method)
            out->count = strcspn(jfrf_buffer_text(out), ".");
        if (forms[i].has_caller && *row->caller) {
            jfrf_put_text(out, JFRF_CALLED_FROM);
            jfrf_put_printable(out, row->caller);
        }
        if (out->count <= room)
            return;
    }
}

/* A line's calls matter more than its package. */
static void say_row(struct jfrf_overloads *overloads, const jfrf_row *row, size_t end)
{
    enum { PUNCTUATION = 6 /* a dot, a colon and a line number */, LEAST_CALLEE = 12 };
    struct jfrf_writer *w = overloads->w;
    const size_t room = end - jfrf_column(w),
                 own = strlen(jfrf_simple_class_name(row->class_name)) + strlen(row->name) +
                       PUNCTUATION;
    struct jfrf_buffer calls = {.context = &w->context};
    const size_t spare = room - JFRF_MIN(own, room);
    put_calls(&calls, row, spare);
    if (calls.count > spare && spare < LEAST_CALLEE)
        calls.count = 0;
    jfrf_say_distinct_row(overloads, row, room - JFRF_MIN(calls.count, spare));
    if (calls.count > spare)
        jfrf_say_ends(w, jfrf_buffer_text(&calls), spare);
    else if (calls.count)
        jfrf_say(w, JFRF_DIM, "%s", jfrf_buffer_text(&calls));
    jfrf_buffer_release(&calls);
}

/* A stack without the user's code has a library's line. Such lines are shown only where one leads,
 * as in a server that is the application. */
static bool is_left_out(const struct report *r, struct table t, const jfrf_row *row)
{
    return t.table == JFRF_TABLE_OWN_LINES && !r->profile->request.app.count &&
           jfrf_is_library_class(row->class_name) &&
           !jfrf_is_library_class(jfrf_measure_row(t.measure, t.table, 0)->class_name);
}

static bool has_durations(struct table t)
{
    const jfrf_row *row;
    for (size_t i = 0; i < t.rows && (row = jfrf_measure_row(t.measure, t.table, i)); i++)
        if (row->max_ns)
            return true;
    return false;
}

static void say_durations(struct jfrf_text_table *table, const jfrf_row *row)
{
    const uint64_t durations[] = {row->p50_ns, row->p99_ns, row->max_ns};
    jfrf_say_figure(table, JFRF_PLAIN_STYLE, jfrf_grouped(row->self.count).text);
    for (size_t i = 0; i < JFRF_COUNT(durations); i++)
        jfrf_say_figure(table, JFRF_PLAIN_STYLE,
                        row->max_ns ? jfrf_summed_duration(durations[i]).text : "");
}

static void end_with_total_and_types(struct jfrf_text_table *table, struct table t,
                                     const jfrf_row *row, jfrf_amount whole)
{
    struct jfrf_writer *w = table->w;
    jfrf_say_figure(table, JFRF_PLAIN_STYLE,
                    t.has_totals ? jfrf_percent(share_of(t.measure, row->total, whole)).text : "");
    if (!jfrf_shows_types(t.measure) || !jfrf_begin_words(table)) {
        jfrf_end_line(w);
        return;
    }
    const jfrf_row *hottest = jfrf_measure_row(t.measure, t.table, 0);
    jfrf_say(w, JFRF_PLAIN_STYLE, " ");
    jfrf_end_row(w, jfrf_table_columns(w, FIGURES), row->self_by_type, row->type_count,
                 full_bar(t.measure, row->self, hottest->self));
}

/* The index just past the last row that may be shown. */
static size_t end_of_rows(const struct report *r, struct table t)
{
    size_t end = 0;
    const jfrf_row *row;
    for (size_t shown = 0; shown < t.rows && (row = jfrf_measure_row(t.measure, t.table, end));
         end++)
        shown += !is_left_out(r, t, row);
    return end;
}

static void write_rows(const struct report *r, struct table t, struct jfrf_text_table *table,
                       bool is_timed)
{
    struct jfrf_writer *w = r->w;
    const jfrf_amount whole = t.table == JFRF_TABLE_RUNNING_METHODS
                                  ? r->summary->running
                                  : jfrf_measure_whole(t.measure, t.table);
    /* Unless more rows were asked for, the smaller tables spend no line on a trifle. */
    const double least_share = t.table != JFRF_TABLE_ROWS && w->options.top <= USUAL_TOP ? 0.01 : 0;
    const size_t end = end_of_rows(r, t);
    struct jfrf_overloads overloads = jfrf_overloads_in(w, t.measure, t.table, end);
    for (size_t i = 0; i < end; i++) {
        const jfrf_row *row = jfrf_measure_row(t.measure, t.table, i);
        if (is_left_out(r, t, row))
            continue;
        const double share = share_of(t.measure, row->self, whole);
        if ((!row->self.count && w->options.top != JFRF_ALL_ROWS) || (i && share < least_share))
            break;
        jfrf_begin_row(table);
        say_row(&overloads, row, table->name_end);
        if (is_timed)
            say_durations(table, row);
        jfrf_say_figure(table, JFRF_DIM, jfrf_amount_words(t.measure, row->self).text);
        jfrf_say_figure(table, JFRF_PLAIN_STYLE, jfrf_percent(share).text);
        if (is_timed)
            jfrf_end_line(w);
        else
            end_with_total_and_types(table, t, row, whole);
    }
    jfrf_overloads_release(&overloads);
}

static void write_table(const struct report *r, struct table t)
{
    struct jfrf_writer *w = r->w;
    if (!jfrf_measure_row(t.measure, t.table, 0))
        return;
    const struct jfrf_head amount = {amount_title(t.measure), .width = 10},
                           self = {"self", .width = 6};
    const struct jfrf_head timed_heads[] = {{"count", 10, .rank = 3},
                                            {"p50", 10, .rank = 2},
                                            {"p99", 10, .rank = 1},
                                            {"max", 10, .rank = 4},
                                            amount,
                                            self,
                                            {0}};
    const struct jfrf_head usual_heads[] = {
        amount,
        self,
        {t.has_totals ? "total" : "", .width = 7},
        {jfrf_is_markdown(w) && jfrf_shows_types(t.measure) ? "leaf types" : "",
         w->options.width - jfrf_table_columns(w, FIGURES).name_end - FIGURES, .is_words = true},
        {0}};
    const bool is_timed = has_durations(t);
    struct jfrf_text_table table = {w, is_timed ? timed_heads : usual_heads, .narrowest_name = 14,
                                    .widest_name = SIZE_MAX};
    jfrf_begin_table(&table, t.title);
    write_rows(r, t, &table, is_timed);
}

/* The smaller tables grow with `top`, from their usual size. */
static size_t side_rows(const struct report *r, size_t usual)
{
    size_t top = r->w->options.top;
    return top > USUAL_TOP ? top : JFRF_MIN(top, usual - JFRF_MIN(r->cut, usual - 2));
}

static void write_frame_types(const struct report *r)
{
    enum { NAME_END = 15 };
    struct jfrf_writer *w = r->w;
    size_t bar = JFRF_MIN(w->options.width - 39, 40U);
    jfrf_amount frames = {0};
    JFRF_EACH(share, r->profile->main->tables.frame_types)
        jfrf_amount_add(&frames, share->frames);
    const struct jfrf_head heads[] = {{amount_title(r->measure), .width = 10},
                                      {"leaf", .width = 6},
                                      {"frames", .width = bar + 8},
                                      {0}};
    struct jfrf_text_table table = {w, heads, .widest_name = NAME_END};
    jfrf_begin_table(&table, "Frame types");
    JFRF_EACH(share, r->profile->main->tables.frame_types) {
        if (!share->frames.count)
            continue;
        jfrf_begin_row(&table);
        jfrf_say_row(w, &(jfrf_row){"", share->type->name, .descriptor = ""}, table.name_end - 2);
        jfrf_say_figure(&table, JFRF_DIM, jfrf_amount_words(r->measure, share->self).text);
        jfrf_say_figure(
            &table, JFRF_BOLD,
            jfrf_percent(share_of(r->measure, share->self, r->profile->recording.samples)).text);
        jfrf_say(w, JFRF_PLAIN_STYLE, " ");
        jfrf_bar(w, &(jfrf_type_amount){share->type, share->self}, 1,
                 full_bar(r->measure, share->self, r->profile->recording.samples), bar);
        jfrf_say_figure(&table, JFRF_DIM,
                        jfrf_percent(share_of(r->measure, share->frames, frames)).text);
        jfrf_end_line(w);
    }
}

static void write_waiting(const struct report *r)
{
    struct jfrf_buffer text = {.context = &r->w->context};
    jfrf_put_wall_clock(&text, r->profile);
    if (!text.count)
        return;
    jfrf_heading(r->w, "Wall clock  ");
    jfrf_paragraph(r->w, JFRF_PLAIN_STYLE, 2, "%s", jfrf_buffer_text(&text));
    jfrf_buffer_release(&text);
    write_table(r, (struct table){r->measure, JFRF_TABLE_RUNNING_METHODS, "While running",
                                  side_rows(r, SIDE_ROWS), false});
}

static void write_work(const struct report *r)
{
    static const char *const words[][2] = {
        {"gc", "garbage collector"}, {"jit", "JIT compiler"}, {"jvm", "other JVM work"}};
    struct jfrf_buffer text = {.context = &r->w->context};
    JFRF_EACH(row, r->profile->main->tables.rows[JFRF_TABLE_WORK]) {
        const char *name = row->name;
        for (size_t i = 0; i < JFRF_COUNT(words); i++)
            name = jfrf_equal(row->name, words[i][0]) ? words[i][1] : name;
        if (jfrf_share(row->self.weight, r->summary->samples.weight) >= 0.0005)
            jfrf_putf(&text, "%s%s %s", text.count ? ", " : "", name,
                      jfrf_percent(jfrf_share(row->self.weight, r->summary->samples.weight)).text);
    }
    jfrf_say(r->w, JFRF_PLAIN_STYLE, "  ");
    jfrf_paragraph(r->w, JFRF_PLAIN_STYLE, 2, "All threads: %s%s", jfrf_buffer_text(&text),
                   r->summary->sees_jvm_threads ? "" : " (GC and JIT threads are not sampled)");
    jfrf_buffer_release(&text);
}

static void write_tables(const struct report *r)
{
    const struct jfrf_grouping_info *grouping = jfrf_grouping_of(r->summary->by);
    const jfrf_summary *s = r->summary;
    write_waiting(r);
    write_table(r, (struct table){r->measure, JFRF_TABLE_OWN_LINES, "Your code",
                                  side_rows(r, SIDE_ROWS + 1), false});
    if (s->profile == JFRF_PROFILE_EVENT)
        write_table(r, (struct table){jfrf_profile_measure_of(r->profile, JFRF_PROFILE_DURATION),
                                      JFRF_TABLE_OWN_LINES, "Your code, by time",
                                      side_rows(r, SIDE_ROWS + 1), false});
    write_table(r, (struct table){r->measure, JFRF_TABLE_CLASSES, "Classes",
                                  side_rows(r, SIDE_ROWS + 2), false});
    if (s->by != JFRF_BY_POOL && !r->has_threads)
        write_table(r, (struct table){r->measure, JFRF_TABLE_POOLS, "Thread pools",
                                      side_rows(r, SIDE_ROWS), false});
    if (jfrf_kind_of(s->profile)->samples_running_code && s->by != JFRF_BY_POOL)
        write_work(r);
    if (r->profile->recording.samples.count && jfrf_shows_types(r->measure))
        write_frame_types(r);
    if (jfrf_shows_types(r->measure))
        jfrf_report_findings(r->w, r->profile, jfrf_writer_findings(r->w, r->profile),
                             JFRF_BESIDE_TYPES);
    if (!jfrf_shows_types(r->measure) && s->by == JFRF_BY_METHOD && !r->w->has_own_top)
        return; /* every wait ends in one of a few methods of the JDK */
    write_table(r, (struct table){r->measure, JFRF_TABLE_ROWS,
                                  *s->by_field ? s->by_field : grouping->title,
                                  r->w->options.top - r->cut, grouping->rows != JFRF_NAMED_ROWS});
}

/* A JVM with none at all has its native samples shown, which are mostly of threads that wait. */
static bool has_few_cpu_samples(const struct report *r)
{
    return r->summary->profile == JFRF_PROFILE_NATIVE ||
           (r->summary->profile == JFRF_PROFILE_CPU &&
            r->summary->samples.count < JFRF_ENOUGH_SAMPLES);
}

/* In place of tables from a handful of samples, where the time went elsewhere. */
static void write_few_samples(const struct report *r)
{
    jfrf_end_line(r->w);
    if (r->summary->profile == JFRF_PROFILE_NATIVE) {
        jfrf_paragraph(r->w, JFRF_PLAIN_STYLE, 2,
                       "There are no CPU samples. See --profile native.");
        return;
    }
    struct jfrf_buffer text = {.context = &r->w->context};
    JFRF_EACH(share, r->profile->main->tables.frame_types)
        if (share->self.count)
            jfrf_putf(&text, "%s%s %s", text.count ? ", " : "", jfrf_short_type_name(share->type),
                      jfrf_percent(jfrf_share(share->self.weight, r->whole)).text);
    jfrf_paragraph(r->w, JFRF_PLAIN_STYLE, 2, "CPU, from only %s sample%s: %s. See --profile cpu.",
                   jfrf_grouped(r->summary->samples.count).text,
                   jfrf_plural(r->summary->samples.count), jfrf_buffer_text(&text));
    jfrf_buffer_release(&text);
}

static void write_no_samples(const struct report *r)
{
    struct jfrf_buffer text = {.context = &r->w->context};
    jfrf_put_no_samples(&text, r->profile);
    if (text.count) {
        jfrf_end_line(r->w);
        jfrf_paragraph(r->w, JFRF_PLAIN_STYLE, 0, "%s", jfrf_buffer_text(&text));
    }
    jfrf_buffer_release(&text);
}

/* They yield no room, since a note may be about any of them. */
static size_t endpoint_rows(const struct report *r)
{
    const size_t top = r->w->options.top;
    return r->w->has_own_top ? top : JFRF_MIN(top, (size_t)SIDE_ROWS + 2);
}

static void write_sections(struct report *r)
{
    struct jfrf_writer *w = r->w;
    const jfrf_profile *profile = r->profile;
    const jfrf_findings *findings = jfrf_writer_findings(w, profile);
    const bool has_chosen = profile->request.profile || profile->request.event;
    r->has_threads = has_chosen ? !jfrf_shows_types(r->measure) && jfrf_findings_wait(findings, 0)
                                : jfrf_report_is_about_waiting(profile, findings);
    const bool omits_samples = jfrf_is_default_report(w, profile) && r->whole &&
                               has_few_cpu_samples(r) &&
                               (r->has_threads || jfrf_report_has_cause(findings));
    jfrf_report_heading(w, profile);
    jfrf_report_findings(w, profile, findings,
                         omits_samples ? JFRF_CAUSES_ON_TOP : JFRF_ALL_ON_TOP);
    jfrf_report_endpoints(w, findings, endpoint_rows(r));
    if (r->has_threads) {
        jfrf_report_pools(w, findings, side_rows(r, SIDE_ROWS));
        jfrf_report_waits(w, findings, side_rows(r, SIDE_ROWS + 1));
    }
    if (omits_samples) {
        write_few_samples(r);
    } else if (profile->summary.samples.count) {
        write_tables(r);
        if (jfrf_shows_types(r->measure))
            jfrf_report_timeline(w, profile);
    } else {
        write_no_samples(r);
    }
    jfrf_report_alternatives(w, profile);
    if (jfrf_is_default_report(w, profile))
        jfrf_report_unjudged(w, findings);
}

static size_t count_lines(const struct jfrf_buffer *text)
{
    size_t lines = 0;
    JFRF_EACH(c, *text)
        lines += *c == '\n';
    return lines;
}

/* Findings take the room that they need, and the tables yield it unless the caller set `top`. */
void jfrf_write_report(struct jfrf_writer *w, const jfrf_profile *profile)
{
    struct report r = {w, profile, &profile->summary, &profile->main->measure,
                       .whole = profile->recording.samples.weight};
    write_sections(&r);
    while (!jfrf_is_markdown(w) && !w->has_own_top && !w->has_emitted &&
           count_lines(&w->out) > SCREEN && r.cut < MOST_CUT) {
        jfrf_buffer_reset(&w->out);
        r.cut++;
        write_sections(&r);
    }
}
