/* A diff as text. It leads with what matters, if anything does. */
#include "analysis/diff.h"
#include "output/text/overloads.h"
#include "output/text/report.h"

enum { FIGURES = 32, HEADLINE_ROWS = 3 };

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

static const char *kind_words(jfrf_frame_kind kind)
{
    return kind == JFRF_JIT_COMPILED ? "compiled on its own"
           : kind == JFRF_INLINED    ? "inlined"
                                     : "interpreted";
}

static struct jfrf_words rate_words(double rate, jfrf_unit unit)
{
    return rate < 0 ? (struct jfrf_words){"n/a"}
           : unit == JFRF_UNIT_EVENTS && rate < 100
               ? jfrf_fixed(rate, 1)
               : jfrf_weight_words((uint64_t)jfrf_clamp(rate), unit);
}

static void say_total(struct jfrf_writer *w, const jfrf_total_change *total)
{
    /* A recording can't tell what did not happen from what was not recorded. */
    static const struct jfrf_words none = {"none recorded"};
    bool has_risen = total->after > total->before;
    jfrf_say(w, has_risen ? JFRF_ALARM : JFRF_GOOD, has_risen ? "Rose: " : "Fell: ");
    jfrf_paragraph(w, JFRF_PLAIN_STYLE, 2, "%s, from %s%s to %s%s.", total->name,
                   (total->before > 0 ? rate_words(total->before, total->unit) : none).text,
                   total->after > 0 ? "" : " a second",
                   (total->after > 0 ? rate_words(total->after, total->unit) : none).text,
                   total->after > 0 ? " a second" : "");
}

static void say_tier_change(struct jfrf_overloads *overloads, const jfrf_tier_change *change)
{
    struct jfrf_writer *w = overloads->w;
    struct jfrf_buffer name = {.context = &w->context};
    jfrf_put_distinct_name(&name, overloads, change->after);
    bool is_worse = change->to == JFRF_INTERPRETED || change->from == JFRF_INLINED;
    jfrf_say(w, is_worse ? JFRF_ALARM : JFRF_GOOD, "Tier: ");
    jfrf_paragraph(w, JFRF_PLAIN_STYLE, 2,
                   "%s %s: its samples were %s %s and are now %s; %s are %s.",
                   jfrf_buffer_text(&name),
                   change->to == JFRF_INTERPRETED ? "fell back to the interpreter"
                   : change->from == JFRF_INLINED ? "lost its inlining"
                   : change->to == JFRF_INLINED   ? "is now inlined"
                                                  : "is now compiled",
                   jfrf_percent(change->from_share_before).text, kind_words(change->from),
                   jfrf_percent(change->from_share_after).text,
                   jfrf_percent(change->to_share_after).text, kind_words(change->to));
    jfrf_buffer_release(&name);
}

static void say_moved(struct jfrf_writer *w, const char *name, const jfrf_change *change)
{
    jfrf_say(w, JFRF_BOLD, change->share_after > change->share_before ? "Grew: " : "Shrank: ");
    jfrf_paragraph(w, JFRF_PLAIN_STYLE, 2, "%s, from %s to %s of the samples.", name,
                   jfrf_percent(change->share_before).text, jfrf_percent(change->share_after).text);
}

static const char *why_nothing_matters(const jfrf_diff *d)
{
    uint64_t fewest =
        JFRF_MIN(d->before->recording.samples.count, d->after->recording.samples.count);
    return !fewest                 ? "One side has no samples to compare."
           : fewest < JFRF_HANDFUL ? "One side has too few samples to compare."
                                   : "No share, tier or warning has changed in a way that matters.";
}

static void say_headlines(struct jfrf_overloads *overloads, const jfrf_diff *d)
{
    struct jfrf_writer *w = overloads->w;
    struct jfrf_buffer name = {.context = &w->context};
    size_t said = 0, rows = 0;
    jfrf_end_line(w);
    JFRF_EACH(total, d->totals)
        if (total->matters)
            say_total(w, total);
    for (; said < d->tier_changes.count && said < w->options.top; said++)
        say_tier_change(overloads, &d->tier_changes.items[said]);
    JFRF_EACH(finding, d->new_findings)
        jfrf_report_finding(w, finding, "New warning", d->after->inputs.count);
    JFRF_EACH(finding, d->gone_findings) {
        jfrf_say(w, JFRF_GOOD, "Gone: ");
        jfrf_paragraph(w, JFRF_PLAIN_STYLE, 2, "%s %s", finding->code,
                       finding->methods[0] ? finding->methods[0] : "");
    }
    JFRF_EACH(change, d->rows) {
        if (!change->self.matters || rows == HEADLINE_ROWS)
            continue;
        jfrf_put_distinct_name(jfrf_buffer_reset(&name), overloads, change->row);
        say_moved(w, jfrf_buffer_text(&name), &change->self);
        rows++;
    }
    JFRF_EACH(change, d->frame_types) {
        if (change->self.matters && !said && !rows) {
            jfrf_putf(jfrf_buffer_reset(&name), "%s code", change->type->name);
            say_moved(w, jfrf_buffer_text(&name), &change->self);
        }
    }
    if (!jfrf_diff_matters(d))
        jfrf_paragraph(w, JFRF_PLAIN_STYLE, 0, "%s", why_nothing_matters(d));
    jfrf_buffer_release(&name);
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

/* Time in a second reads best as cores, or as a share. */
static struct jfrf_words load_words(size_t total, double rate, jfrf_unit unit)
{
    return rate >= 0 && total == JFRF_CPU_TOTAL     ? jfrf_fixed(rate / JFRF_SECOND, 2)
           : rate >= 0 && total == JFRF_PAUSE_TOTAL ? jfrf_percent(rate / JFRF_SECOND)
                                                    : rate_words(rate, unit);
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
        jfrf_pad_to(w, name_end(w) - 1);
        jfrf_say(w, total->matters ? JFRF_BOLD : JFRF_PLAIN_STYLE, " %9s %8s",
                 load_words(i, total->before, total->unit).text,
                 load_words(i, total->after, total->unit).text);
        jfrf_end_line(w);
    }
}

static struct jfrf_overloads overloads_in(struct jfrf_writer *w, const jfrf_diff *d)
{
    struct jfrf_overloads overloads = {.w = w};
    for (size_t i = 0; i < d->rows.count; i++)
        if (i < w->options.top || d->rows.items[i].self.matters)
            jfrf_overloads_add(&overloads, d->rows.items[i].row);
    JFRF_EACH(change, d->tier_changes)
        jfrf_overloads_add(&overloads, change->after);
    return overloads;
}

void jfrf_write_diff_report(struct jfrf_writer *w, const jfrf_diff *d)
{
    say_side(w, "Before", d->before);
    say_side(w, "After", d->after);
    jfrf_report_labels(w);
    struct jfrf_overloads overloads = overloads_in(w, d);
    say_headlines(&overloads, d);

    bool has_incomparable = false;
    say_column_heads(w, "Leaf types", "points");
    JFRF_EACH(change, d->frame_types) {
        if (!change->self.before.count && !change->self.after.count)
            continue;
        say_change(&overloads, &(jfrf_row){"", change->type->name, .descriptor = ""}, &change->self,
                   change->is_comparable);
        has_incomparable |= !change->is_comparable;
    }
    if (has_incomparable) {
        jfrf_pad_to(w, 2);
        jfrf_paragraph(w, JFRF_DIM, 2, "n/a: the two writers record different frame types.");
    }

    say_column_heads(w, "Self", "points");
    for (size_t i = 0; i < d->rows.count && i < w->options.top; i++)
        if (d->rows.items[i].self.before.count || d->rows.items[i].self.after.count)
            say_change(&overloads, d->rows.items[i].row, &d->rows.items[i].self, true);
    jfrf_overloads_release(&overloads);
    say_load(w, d);
}
