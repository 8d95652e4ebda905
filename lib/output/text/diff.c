/* A diff as text. It leads with what matters, if anything does. */
#include "output/diff_words.h"
#include "output/text/report.h"

enum { WAIT_ROWS = 4 };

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
    jfrf_paragraph(w, JFRF_PLAIN_STYLE, 8, "%s%s: %s %s sample%s in %s, recorded by %s%s",
                   s->input_count > 1 ? jfrf_grouped(s->input_count).text : s->recording->name,
                   s->input_count > 1 ? " inputs" : "", jfrf_grouped(s->samples.count).text,
                   s->profile == JFRF_PROFILE_CPU ? "CPU" : jfrf_profile_kind_name(s->profile),
                   jfrf_plural(s->samples.count),
                   jfrf_duration((uint64_t)s->recording->duration_ms * JFRF_MILLISECOND).text,
                   jfrf_starts_with(s->recording->writer, "JVM") ? "the " : "",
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

/* The tables are equally wide, so that their figures line up. */
static const struct jfrf_head figure_heads[] = {
    {"before", .width = 9}, {"after", .width = 9}, {"", 14, .is_words = true}, {0}};
static const struct jfrf_head share_heads[] = {{"before", .width = 9},
                                               {"after", .width = 9},
                                               {"points", .width = 8},
                                               {"", 6, .is_words = true},
                                               {0}};

static struct jfrf_text_table begin_table(struct jfrf_writer *w, const char *title,
                                          const struct jfrf_head *heads)
{
    struct jfrf_text_table table = {w, heads, .widest_name = 60};
    jfrf_begin_table(&table, title);
    return table;
}

static void say_figures(struct jfrf_text_table *table, struct jfrf_words before,
                        struct jfrf_words after, bool matters)
{
    jfrf_say_figure(table, matters ? JFRF_BOLD : JFRF_PLAIN_STYLE, before.text);
    jfrf_say_figure(table, matters ? JFRF_BOLD : JFRF_PLAIN_STYLE, after.text);
}

static void say_change(struct jfrf_text_table *table, struct jfrf_overloads *overloads,
                       const jfrf_row *row, const jfrf_change *change, bool is_comparable)
{
    jfrf_begin_row(table);
    jfrf_say_distinct_row(overloads, row, table->name_end - 2);
    say_figures(table, jfrf_percent(change->share_before), jfrf_percent(change->share_after),
                false);
    jfrf_say_figure(table, change->matters ? JFRF_BOLD : JFRF_DIM,
                    is_comparable ? points(change).text : "n/a");
    if (is_comparable && change->is_noise && jfrf_begin_words(table))
        jfrf_say(table->w, JFRF_DIM, " noise");
    jfrf_end_line(table->w);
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
    struct jfrf_text_table table = begin_table(w, "Vital signs", figure_heads);
    for (size_t i = 0; i < d->totals.count; i++) {
        const jfrf_total_change *total = &d->totals.items[i];
        jfrf_begin_row(&table);
        if (i < JFRF_LOAD_TOTALS)
            jfrf_say(w, JFRF_PLAIN_STYLE, "%s", names[i]);
        else
            jfrf_say(w, JFRF_PLAIN_STYLE, "%s a second", total->name);
        say_figures(&table, load_words(i, total->before, total->unit),
                    load_words(i, total->after, total->unit), total->matters);
        jfrf_end_line(w);
    }
    for (size_t i = 0; i < JFRF_VITALS; i++) {
        const jfrf_vital_change *vital = &d->vitals[i];
        if (vital->before < 0 && vital->after < 0)
            continue;
        jfrf_begin_row(&table);
        jfrf_say(w, JFRF_PLAIN_STYLE, "%s", vital->name);
        say_figures(&table, jfrf_vital_words(d, i, false), jfrf_vital_words(d, i, true),
                    vital->matters);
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
    struct jfrf_text_table table = begin_table(w, "Waiting a second", figure_heads);
    for (size_t i = 0; i < d->waits.count && i < (w->has_own_top ? w->options.top : WAIT_ROWS);
         i++) {
        const jfrf_wait_change *change = &d->waits.items[i];
        jfrf_begin_row(&table);
        jfrf_say_name(w, jfrf_changed_wait(change)->site, table.name_end);
        say_figures(&table, jfrf_wait_words(change, false), jfrf_wait_words(change, true),
                    change->matters);
        if (jfrf_begin_words(&table))
            jfrf_say(w, JFRF_DIM, "  %s", jfrf_changed_wait(change)->kind);
        jfrf_end_line(w);
    }
}

static void say_shares(struct jfrf_overloads *overloads, const jfrf_diff *d)
{
    struct jfrf_writer *w = overloads->w;
    bool has_incomparable = false;
    struct jfrf_text_table table = begin_table(w, "Frame types", share_heads);
    JFRF_EACH(change, d->frame_types) {
        if (!change->self.before.count && !change->self.after.count)
            continue;
        say_change(&table, overloads, &(jfrf_row){"", change->type->name, .descriptor = ""},
                   &change->self, change->is_comparable);
        has_incomparable |= !change->is_comparable;
    }
    if (has_incomparable) {
        jfrf_pad_to(w, 2);
        jfrf_paragraph(w, JFRF_DIM, 2, "n/a: %s", jfrf_incomparable_legend);
    }

    table = begin_table(w, "Self", share_heads);
    for (size_t i = 0; i < d->rows.count && i < w->options.top; i++)
        if (d->rows.items[i].self.before.count || d->rows.items[i].self.after.count)
            say_change(&table, overloads, d->rows.items[i].row, &d->rows.items[i].self, true);
}

/* Unless they were asked for, tables of noise don't stand beside an answer that lies elsewhere. */
static bool shows_shares(const struct jfrf_writer *w, const jfrf_diff *d)
{
    if (!jfrf_is_default_report(w, d->after) || jfrf_shares_matter(d))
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
