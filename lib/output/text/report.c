/* The text report: one screen that leads with the answer. */
#include "output/text/report.h"

#include "output/text/overloads.h"

enum { SCREEN = 50 /* lines */, MOST_CUT = 5 };
enum { USUAL_TOP = 10, SIDE_ROWS = 3, FIGURES = 23 /* columns */ };

struct report {
    struct jfrf_writer *w;
    const jfrf_profile *profile;
    const jfrf_summary *summary;
    uint64_t whole; /* the weight of the samples that have a stack */
    size_t cut;     /* rows that each table gives up, so that all fit on a screen */
};

static const char *amount_title(const struct report *r)
{
    static const char *const titles[] = {[JFRF_UNIT_NANOSECONDS] = "time",
                                         [JFRF_UNIT_BYTES] = "bytes",
                                         [JFRF_UNIT_EVENTS] = "events"};
    return jfrf_kind_of(r->summary->profile)->is_periodic ? "samples" : titles[r->summary->unit];
}

struct table {
    jfrf_table table;
    const char *title;
    size_t rows;
    uint64_t whole;
    bool has_totals;
};

static void write_table(const struct report *r, struct table t)
{
    struct jfrf_writer *w = r->w;
    const jfrf_row *row = jfrf_profile_row(r->profile, t.table, 0), *hottest = row;
    if (!row)
        return;
    struct jfrf_columns columns = jfrf_table_columns(w, FIGURES);
    size_t name_end = columns.name_end;
    /* Unless more rows were asked for, the smaller tables spend no line on a trifle. */
    double least_share = t.table != JFRF_TABLE_ROWS && w->options.top <= USUAL_TOP ? 0.01 : 0;
    jfrf_heading(w, t.title);
    jfrf_pad_to(w, name_end);
    jfrf_say(w, JFRF_DIM, "%10s%6s%7s", amount_title(r), "self", t.has_totals ? "total" : "");
    jfrf_end_line(w);
    struct jfrf_overloads overloads = jfrf_overloads_in(w, r->profile, t.table, t.rows);
    for (size_t i = 0; i < t.rows && (row = jfrf_profile_row(r->profile, t.table, i)); i++) {
        if ((!row->self.count && w->options.top != JFRF_ALL_ROWS) ||
            (i && jfrf_share(row->self.weight, t.whole) < least_share))
            break;
        jfrf_pad_to(w, 2);
        jfrf_say_distinct_row(&overloads, row, name_end - 2);
        jfrf_pad_to(w, name_end);
        jfrf_say(w, JFRF_DIM, " %9s", jfrf_amount_words(r->summary, row->self).text);
        jfrf_say(w, JFRF_PLAIN_STYLE, "%6s%7s ",
                 jfrf_percent(jfrf_share(row->self.weight, t.whole)).text,
                 t.has_totals ? jfrf_percent(jfrf_share(row->total.weight, t.whole)).text : "");
        jfrf_end_row(w, columns, row->self_by_type, row->type_count, hottest->self.weight);
    }
    jfrf_overloads_release(&overloads);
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
    uint64_t frames = 0;
    JFRF_EACH(share, r->profile->main->tables.frame_types)
        frames += share->frames.weight;
    jfrf_heading(w, "Frame types");
    jfrf_pad_to(w, NAME_END);
    jfrf_say(w, JFRF_DIM, "%10s%6s %*s%7s", amount_title(r), "leaf", (int)bar, "", "frames");
    jfrf_end_line(w);
    JFRF_EACH(share, r->profile->main->tables.frame_types) {
        if (!share->frames.count)
            continue;
        jfrf_pad_to(w, 2);
        jfrf_say_row(w, &(jfrf_row){"", share->type->name, .descriptor = ""}, NAME_END - 2);
        jfrf_pad_to(w, NAME_END);
        jfrf_say(w, JFRF_DIM, " %9s", jfrf_amount_words(r->summary, share->self).text);
        jfrf_say(w, JFRF_BOLD, "%6s ", jfrf_percent(jfrf_share(share->self.weight, r->whole)).text);
        jfrf_bar(w, &(jfrf_type_amount){share->type, share->self}, 1, r->whole, bar);
        jfrf_say(w, JFRF_DIM, "%7s", jfrf_percent(jfrf_share(share->frames.weight, frames)).text);
        jfrf_end_line(w);
    }
}

static void write_waiting(const struct report *r)
{
    const jfrf_summary *s = r->summary;
    if (s->profile != JFRF_PROFILE_WALL)
        return;
    double running = jfrf_share(s->running.weight, r->whole);
    jfrf_heading(r->w, "Wall clock  ");
    jfrf_paragraph(r->w, JFRF_PLAIN_STYLE, 2,
                   "%s of the samples are asleep or waiting, and %s running",
                   jfrf_percent(1 - running).text, jfrf_percent(running).text);
    write_table(r, (struct table){JFRF_TABLE_RUNNING_METHODS, "While running",
                                  side_rows(r, SIDE_ROWS), s->running.weight, false});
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
        if (jfrf_share(row->self.weight, r->whole) >= 0.0005)
            jfrf_putf(&text, "%s%s %s", text.count ? ", " : "", name,
                      jfrf_percent(jfrf_share(row->self.weight, r->whole)).text);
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
    write_table(r, (struct table){JFRF_TABLE_APPLICATION_LINES, "Your code",
                                  side_rows(r, SIDE_ROWS + 1), r->whole, false});
    write_table(r, (struct table){JFRF_TABLE_CLASSES, "Classes", side_rows(r, SIDE_ROWS + 2),
                                  r->whole, false});
    if (s->by != JFRF_BY_POOL)
        write_table(r, (struct table){JFRF_TABLE_POOLS, "Thread pools", side_rows(r, SIDE_ROWS),
                                      r->whole, false});
    if (jfrf_kind_of(s->profile)->samples_running_code && s->by != JFRF_BY_POOL)
        write_work(r);
    write_frame_types(r);
    jfrf_report_findings(r->w, r->profile, jfrf_writer_findings(r->w, r->profile), true);
    write_table(r, (struct table){JFRF_TABLE_ROWS, grouping->title, r->w->options.top - r->cut,
                                  r->whole, grouping->rows != JFRF_NAMED_ROWS});
}

static void write_sections(const struct report *r)
{
    struct jfrf_writer *w = r->w;
    const jfrf_profile *profile = r->profile;
    jfrf_report_heading(w, profile);
    jfrf_report_findings(w, profile, jfrf_writer_findings(w, profile), false);
    if (profile->recording.samples.count) {
        write_tables(r);
        jfrf_report_timeline(w, profile);
    } else if (!profile->samplers.count) {
        jfrf_end_line(w);
        jfrf_paragraph(w, JFRF_PLAIN_STYLE, 0, "There are no samples. To record some, %s.",
                       jfrf_recording_advice(JFRF_PROFILE_AUTO));
    }
    jfrf_report_alternatives(w, profile);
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
    struct report r = {w, profile, &profile->summary, profile->recording.samples.weight, 0};
    write_sections(&r);
    while (!w->has_own_top && !w->has_emitted && count_lines(&w->out) > SCREEN &&
           r.cut < MOST_CUT) {
        jfrf_buffer_reset(&w->out);
        r.cut++;
        write_sections(&r);
    }
}
