/* A diff as text. It leads with what matters, if anything does. */
#include "analysis/diff.h"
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

static void say_tier_change(struct jfrf_writer *w, const jfrf_tier_change *change)
{
    struct jfrf_buffer name = {.context = &w->context};
    jfrf_put_row_name(&name, change->after);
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

static void say_headlines(struct jfrf_writer *w, const jfrf_diff *d)
{
    struct jfrf_buffer name = {.context = &w->context};
    size_t said = 0, rows = 0;
    jfrf_end_line(w);
    for (; said < d->tier_changes.count && said < w->options.top; said++)
        say_tier_change(w, &d->tier_changes.items[said]);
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
        jfrf_put_row_name(jfrf_buffer_reset(&name), change->row);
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
        jfrf_paragraph(w, JFRF_PLAIN_STYLE, 0, "%s",
                       d->before->recording.samples.count && d->after->recording.samples.count
                           ? "No share, tier or warning has changed in a way that matters."
                           : "One side has no samples to compare.");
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

static void say_change(struct jfrf_writer *w, const jfrf_row *row, const jfrf_change *change,
                       bool is_comparable)
{
    jfrf_pad_to(w, 2);
    jfrf_say_row(w, row, name_end(w) - 2);
    jfrf_pad_to(w, name_end(w));
    jfrf_say(w, JFRF_PLAIN_STYLE, "%9s%9s", jfrf_percent(change->share_before).text,
             jfrf_percent(change->share_after).text);
    jfrf_say(w, change->matters ? JFRF_BOLD : JFRF_DIM, "%8s %s",
             is_comparable ? points(change).text : "n/a",
             is_comparable && change->is_noise ? "noise" : "");
    jfrf_end_line(w);
}

static void say_load(struct jfrf_writer *w, const jfrf_recording *sides[2])
{
    static const char *const names[] = {"Cores used", "Allocated a second", "GC pauses"};
    struct jfrf_words words[3][2];
    for (size_t i = 0; i < 2; i++) {
        const jfrf_recording *r = sides[i];
        const struct jfrf_words unknown = {"n/a"};
        words[0][i] = r->cores_user < 0 ? unknown : jfrf_fixed(r->cores_user + r->cores_system, 2);
        words[1][i] = r->allocated_bytes_per_second < 0
                          ? unknown
                          : jfrf_byte_size((uint64_t)jfrf_clamp(r->allocated_bytes_per_second));
        words[2][i] = r->gc_pause_share < 0 ? unknown : jfrf_percent(r->gc_pause_share);
    }
    say_column_heads(w, "Load", "");
    for (size_t i = 0; i < JFRF_COUNT(names); i++) {
        jfrf_say(w, JFRF_PLAIN_STYLE, "  %s", names[i]);
        jfrf_pad_to(w, name_end(w) - 1);
        jfrf_say(w, JFRF_PLAIN_STYLE, " %9s %8s", words[i][0].text, words[i][1].text);
        jfrf_end_line(w);
    }
}

void jfrf_write_diff_report(struct jfrf_writer *w, const jfrf_diff *d)
{
    say_side(w, "Before", d->before);
    say_side(w, "After", d->after);
    jfrf_report_labels(w);
    say_headlines(w, d);

    bool has_incomparable = false;
    say_column_heads(w, "Leaf types", "points");
    JFRF_EACH(change, d->frame_types) {
        if (!change->self.before.count && !change->self.after.count)
            continue;
        say_change(w, &(jfrf_row){"", change->type->name, .descriptor = ""}, &change->self,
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
            say_change(w, d->rows.items[i].row, &d->rows.items[i].self, true);
    say_load(w, (const jfrf_recording *[]){&d->before->recording, &d->after->recording});
}
