/* A diff as text. It leads with what matters, if anything does. */
#include "output/diff_words.h"
#include "output/text/report.h"

enum { FIGURES = 32, WAIT_ROWS = 4 };

static struct jfrf_words points(const jfrf_change *change)
{
    double moved = 100 * (change->share_after - change->share_before);
    struct jfrf_words signed_words = {"+"}, words = jfrf_fixed(moved, 1);
    if (moved < 0.05)
        return words;
    memcpy(signed_words.text + 1, words.text, sizeof words.text - 1);
    return signed_words;
}

static void say_side(struct jfrf_writer *w, const char *label, const jfrf_profile *profile)
{
    const jfrf_summary *s = &profile->summary;
    jfrf_say(w, JFRF_BOLD, "%-8s", label);
    jfrf_paragraph(w, JFRF_PLAIN_STYLE, 8, "%s%s: %s %s sample%s in %s, recorded by %s",
                   s->input_count > 1 ? jfrf_grouped(s->input_count).text : s->recording->name,
                   s->input_count > 1 ? " inputs" : "", jfrf_grouped(s->samples.count).text,
                   s->profile == JFRF_PROFILE_CPU ? "CPU" : jfrf_profile_kind_name(s->profile),
                   jfrf_plural(s->samples.count),
                   jfrf_duration((uint64_t)s->recording->duration_ms * JFRF_MILLISECOND).text,
                   s->recording->writer);
    if (*s->filters) {
        jfrf_pad_to(w, 8);
        jfrf_paragraph(w, JFRF_PLAIN_STYLE, 8, "%s keeps %s of it", s->filters,
                       jfrf_percent(jfrf_share(s->samples.weight, s->unfiltered.weight)).text);
    }
}

static void say_headline(struct jfrf_writer *w, const jfrf_diff *d,
                         const struct jfrf_headline *headline)
{
    (void)d;
    static const unsigned styles[] = {
        [JFRF_NEUTRAL] = JFRF_BOLD, [JFRF_WORSE] = JFRF_ALARM, [JFRF_BETTER] = JFRF_GOOD};
    if (headline->new_warning) { /* as in the report, with its symptoms and inputs */
        jfrf_report_finding(w, headline->new_warning, "New warning");
        return;
    }
    if (*headline->label)
        jfrf_say(w, styles[headline->tone], "%s: ", headline->label);
    jfrf_paragraph(w, JFRF_PLAIN_STYLE, *headline->label ? 2 : 0, "%s", headline->text);
}

static size_t name_end(const struct jfrf_writer *w)
{
    return JFRF_MIN(w->options.width - FIGURES, 60U);
}

static void say_column_heads(struct jfrf_writer *w, const char *title, const char *last)
{
    jfrf_heading(w, title);
    jfrf_pad_to(w, name_end(w));
    jfrf_say(w, JFRF_DIM, "%9s%9s%8s", "before", "after", last);
    jfrf_end_line(w);
}

static void say_change(struct jfrf_overloads *overloads, const jfrf_row *row,
                       const jfrf_change *change, bool is_comparable)
{
    struct jfrf_writer *w = overloads->w;
    jfrf_pad_to(w, 2);
    jfrf_say_distinct_row(overloads, row, name_end(w) - 2);
    jfrf_pad_to(w, name_end(w));
    jfrf_say(w, JFRF_PLAIN_STYLE, "%9s%9s", jfrf_percent(change->share_before).text,
             jfrf_percent(change->share_after).text);
    jfrf_say(w, change->matters ? JFRF_BOLD : JFRF_DIM, "%8s %s",
             is_comparable ? points(change).text : "n/a",
             is_comparable && change->is_noise ? "noise" : "");
    jfrf_end_line(w);
}

/* Of a figure, in which only a leading sign may take more than a byte. */
static size_t columns_in(const char *figure)
{
    return strlen(figure) - (jfrf_starts_with(figure, "≤") ? strlen("≤") - 1 : 0);
}

static void say_figures(struct jfrf_writer *w, struct jfrf_words before, struct jfrf_words after,
                        bool matters)
{
    const char *const figures[] = {before.text, after.text};
    for (size_t i = 0; i < JFRF_COUNT(figures); i++) {
        const size_t end = name_end(w) + 9 * (i + 1), width = columns_in(figures[i]);
        jfrf_say(w, JFRF_PLAIN_STYLE, " ");
        jfrf_pad_to(w, end - JFRF_MIN(width, end));
        jfrf_say(w, matters ? JFRF_BOLD : JFRF_PLAIN_STYLE, "%s", figures[i]);
    }
}

/* Time in a second reads best as cores, or as a share. */
static struct jfrf_words load_words(size_t total, double rate, jfrf_unit unit)
{
    return rate >= 0 && total == JFRF_CPU_TOTAL     ? jfrf_fixed(rate / JFRF_SECOND, 2)
           : rate >= 0 && total == JFRF_PAUSE_TOTAL ? jfrf_percent(rate / JFRF_SECOND)
                                                    : jfrf_rate_words(rate, unit);
}

static void say_load(struct jfrf_writer *w, const jfrf_diff *d)
{
    static const char *const names[JFRF_LOAD_TOTALS] = {[JFRF_CPU_TOTAL] = "Cores used",
                                                        [JFRF_ALLOCATION_TOTAL] =
                                                            "Allocated a second",
                                                        [JFRF_PAUSE_TOTAL] = "GC pauses"};
    say_column_heads(w, "Load", "");
    for (size_t i = 0; i < d->totals.count; i++) {
        const jfrf_total_change *total = &d->totals.items[i];
        if (i < JFRF_LOAD_TOTALS)
            jfrf_say(w, JFRF_PLAIN_STYLE, "  %s", names[i]);
        else
            jfrf_say(w, JFRF_PLAIN_STYLE, "  %s a second", total->name);
        say_figures(w, load_words(i, total->before, total->unit),
                    load_words(i, total->after, total->unit), total->matters);
        jfrf_end_line(w);
    }
    for (size_t i = 0; i < JFRF_VITALS; i++) {
        const jfrf_vital_change *vital = &d->vitals[i];
        if (vital->before < 0 && vital->after < 0)
            continue;
        jfrf_say(w, JFRF_PLAIN_STYLE, "  %s", vital->name);
        say_figures(w, jfrf_vital_words(d, i, false), jfrf_vital_words(d, i, true), vital->matters);
        jfrf_end_line(w);
    }
}

/* Unless more rows were asked for, the table is there only if a site matters. */
static void say_waits(struct jfrf_writer *w, const jfrf_diff *d)
{
    bool is_wanted = w->has_own_top && d->waits.count;
    JFRF_EACH(change, d->waits)
        is_wanted |= change->matters;
    if (!is_wanted)
        return;
    struct jfrf_buffer site = {.context = &w->context};
    say_column_heads(w, "Waiting a second", "");
    for (size_t i = 0; i < d->waits.count && i < (w->has_own_top ? w->options.top : WAIT_ROWS);
         i++) {
        const jfrf_wait_change *change = &d->waits.items[i];
        jfrf_put_printable(jfrf_buffer_reset(&site), jfrf_changed_wait(change)->site);
        jfrf_pad_to(w, 2);
        jfrf_say_ends(w, jfrf_buffer_text(&site), name_end(w) - 2);
        say_figures(w, jfrf_wait_words(change, false), jfrf_wait_words(change, true),
                    change->matters);
        jfrf_say(w, JFRF_DIM, "  %s", jfrf_changed_wait(change)->kind);
        jfrf_end_line(w);
    }
    jfrf_buffer_release(&site);
}

static void say_shares(struct jfrf_overloads *overloads, const jfrf_diff *d)
{
    struct jfrf_writer *w = overloads->w;
    bool has_incomparable = false;
    say_column_heads(w, "Leaf types", "points");
    JFRF_EACH(change, d->frame_types) {
        if (!change->self.before.count && !change->self.after.count)
            continue;
        say_change(overloads, &(jfrf_row){"", change->type->name, .descriptor = ""}, &change->self,
                   change->is_comparable);
        has_incomparable |= !change->is_comparable;
    }
    if (has_incomparable) {
        jfrf_pad_to(w, 2);
        jfrf_paragraph(w, JFRF_DIM, 2, "n/a: %s", jfrf_incomparable_legend);
    }

    say_column_heads(w, "Self", "points");
    for (size_t i = 0; i < d->rows.count && i < w->options.top; i++)
        if (d->rows.items[i].self.before.count || d->rows.items[i].self.after.count)
            say_change(overloads, d->rows.items[i].row, &d->rows.items[i].self, true);
}

/* Unless they were asked for, tables of noise don't stand beside an answer that lies elsewhere. */
static bool shows_shares(const struct jfrf_writer *w, const jfrf_diff *d)
{
    const struct jfrf_request *request = &d->after->request;
    if (request->profile || request->event || request->by != JFRF_BY_METHOD || w->has_own_top ||
        jfrf_shares_matter(d))
        return true;
    const uint64_t fewest =
        JFRF_MIN(d->before->recording.samples.count, d->after->recording.samples.count);
    return !d->has_few_samples && (fewest >= JFRF_ENOUGH_SAMPLES || !jfrf_diff_matters(d));
}

void jfrf_write_diff_report(struct jfrf_writer *w, const jfrf_diff *d)
{
    say_side(w, "Before", d->before);
    say_side(w, "After", d->after);
    jfrf_report_labels(w);
    jfrf_end_line(w);
    struct jfrf_overloads overloads = jfrf_overloads_in_diff(w, d);
    jfrf_write_headlines(&overloads, d, say_headline);
    say_waits(w, d);
    if (shows_shares(w, d))
        say_shares(&overloads, d);
    jfrf_overloads_release(&overloads);
    say_load(w, d);
}
