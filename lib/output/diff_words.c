#include "output/diff_words.h"

#include "jvm/wait_kinds.h"
#include "output/amount_words.h"

enum { MOST_OF_A_KIND = 3 }; /* of the headlines about rows, and of those about waits */

const char jfrf_noise_legend[] = "sampling or a shift under unchanged code can explain it.";
const char jfrf_incomparable_legend[] = "the two writers record different frame types.";

struct telling {
    struct jfrf_writer *w;
    struct jfrf_overloads *overloads;
    const jfrf_diff *d;
    jfrf_headline_writer *write;
    struct jfrf_buffer name, text;
};

static void tell(struct telling *t, struct jfrf_headline headline, const char *format, ...)
    JFRF_PRINTF(3);

static void tell(struct telling *t, struct jfrf_headline headline, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    jfrf_vputf(jfrf_buffer_reset(&t->text), format, arguments);
    va_end(arguments);
    headline.text = jfrf_buffer_text(&t->text);
    t->write(t->w, t->d, &headline);
}

struct jfrf_words jfrf_rate_words(double rate, jfrf_unit unit)
{
    return rate < 0 ? (struct jfrf_words){"n/a"}
           : unit == JFRF_UNIT_EVENTS && rate < 100
               ? jfrf_fixed(rate, 1)
               : jfrf_weight_words((uint64_t)jfrf_clamp(rate), unit);
}

static struct jfrf_words at_most(struct jfrf_words words)
{
    struct jfrf_words bound = {"≤"};
    const size_t sign = strlen(bound.text);
    memcpy(bound.text + sign, words.text, sizeof bound.text - sign - 1);
    return bound;
}

struct jfrf_words jfrf_vital_words(const jfrf_diff *d, size_t vital, bool is_after)
{
    const double value = is_after ? d->vitals[vital].after : d->vitals[vital].before;
    if (value < 0)
        return (struct jfrf_words){"n/a"};
    if (vital == JFRF_PAUSE_VITAL)
        return jfrf_percent(value);
    if (vital == JFRF_THREADS_VITAL)
        return jfrf_grouped((uint64_t)jfrf_clamp(value));
    const struct jfrf_words bytes = jfrf_byte_size((uint64_t)jfrf_clamp(value));
    const jfrf_findings *side = is_after ? d->findings_after : d->findings_before;
    return jfrf_findings_vitals(side)->is_live_heap_upper_bound ? at_most(bytes) : bytes;
}

struct jfrf_words jfrf_wait_words(const jfrf_wait_change *change, bool is_after)
{
    const double threads = is_after ? change->threads_after : change->threads_before;
    const struct jfrf_words time =
        jfrf_summed_duration((uint64_t)jfrf_clamp(threads * JFRF_SECOND));
    if (is_after ? change->after : change->before)
        return time;
    return threads > 0 ? at_most(time) : (struct jfrf_words){"none"};
}

static bool is_doubt(const jfrf_finding *finding)
{
    return jfrf_rule_of(finding)->urgency == JFRF_DOUBT;
}

static void tell_warnings(struct telling *t, bool of_doubts)
{
    JFRF_EACH(finding, t->d->new_findings) {
        if (is_doubt(finding) != of_doubts)
            continue;
        jfrf_putf(jfrf_buffer_reset(&t->name), "New warning %s", finding->code);
        tell(t,
             (struct jfrf_headline){"new-warning", JFRF_WORSE, jfrf_buffer_text(&t->name),
                                    finding->code, .new_warning = finding},
             "%s%s%s", finding->message, *finding->advice ? " " : "", finding->advice);
    }
    JFRF_EACH(finding, t->d->gone_findings) {
        const char *method = finding->methods[0];
        if (is_doubt(finding) == of_doubts)
            tell(t,
                 (struct jfrf_headline){"gone-warning", JFRF_BETTER, "Gone", .name = finding->code},
                 "%s%s%s", finding->code, method ? " " : "", method ? method : "");
    }
}

static const char *name_of(struct telling *t, const jfrf_row *row)
{
    jfrf_put_distinct_name(jfrf_buffer_reset(&t->name), t->overloads, row);
    return jfrf_buffer_text(&t->name);
}

static const char *kind_words(jfrf_frame_kind kind)
{
    return kind == JFRF_JIT_COMPILED ? "compiled on their own"
           : kind == JFRF_INLINED    ? "inlined"
                                     : "interpreted";
}

static void tell_tier_change(struct telling *t, const jfrf_tier_change *change)
{
    const char *name = name_of(t, change->after);
    const bool is_worse = change->to == JFRF_INTERPRETED || change->from == JFRF_INLINED;
    tell(t,
         (struct jfrf_headline){"tier", is_worse ? JFRF_WORSE : JFRF_BETTER, "Tier", .name = name},
         "%s %s: its samples were %s %s and are now %s; %s are %s.", name,
         change->to == JFRF_INTERPRETED ? "fell back to the interpreter"
         : change->from == JFRF_INLINED ? "lost its inlining"
         : change->to == JFRF_INLINED   ? "is now inlined"
                                        : "is now compiled",
         jfrf_percent(change->from_share_before).text, kind_words(change->from),
         jfrf_percent(change->from_share_after).text, jfrf_percent(change->to_share_after).text,
         kind_words(change->to));
}

static struct jfrf_headline rose_or_fell(const char *kind, const char *name, double before,
                                         double after)
{
    return after > before ? (struct jfrf_headline){kind, JFRF_WORSE, "Rose", .name = name}
                          : (struct jfrf_headline){kind, JFRF_BETTER, "Fell", .name = name};
}

/* A recording can't tell what did not happen from what was not recorded. */
static void tell_rates(struct telling *t, struct jfrf_headline headline, const char *subject,
                       const char *before, const char *after)
{
    tell(t, headline, "%s, from %s%s to %s%s.", subject, before ? before : "none recorded",
         after ? "" : " a second", after ? after : "none recorded", after ? " a second" : "");
}

static const char *activity_of(const jfrf_wait *wait)
{
    return jfrf_wait_kinds[jfrf_wait_kind_named(jfrf_bytes_of(wait->kind))].activity;
}

static void tell_waits(struct telling *t)
{
    size_t told = 0;
    JFRF_EACH(change, t->d->waits) {
        if (!change->matters || told++ >= MOST_OF_A_KIND)
            continue;
        const jfrf_wait *wait = jfrf_changed_wait(change);
        const struct jfrf_words before = jfrf_wait_words(change, false),
                                after = jfrf_wait_words(change, true);
        jfrf_putf(jfrf_buffer_reset(&t->name), "Time %s at %s", activity_of(wait), wait->site);
        tell_rates(t,
                   rose_or_fell("wait", wait->site, change->threads_before, change->threads_after),
                   jfrf_buffer_text(&t->name), change->threads_before > 0 ? before.text : NULL,
                   change->threads_after > 0 ? after.text : NULL);
    }
}

/* Whether the headline on the collector's pauses says most of what one on all pauses would. */
static bool has_gc_moved_pauses(const jfrf_diff *d)
{
    const jfrf_total_change *gc = &d->totals.items[JFRF_PAUSE_TOTAL];
    const jfrf_vital_change *all = &d->vitals[JFRF_PAUSE_VITAL];
    return gc->matters && (gc->after - gc->before) / JFRF_SECOND / (all->after - all->before) > 0.5;
}

static void tell_vitals(struct telling *t)
{
    for (size_t i = 0; i < JFRF_VITALS; i++) {
        const jfrf_vital_change *vital = &t->d->vitals[i];
        if (vital->matters && !(i == JFRF_PAUSE_VITAL && has_gc_moved_pauses(t->d)))
            tell(t, rose_or_fell("vital", vital->id, vital->before, vital->after),
                 "%s, from %s to %s%s.", vital->name, jfrf_vital_words(t->d, i, false).text,
                 jfrf_vital_words(t->d, i, true).text, i == JFRF_PAUSE_VITAL ? " of the time" : "");
    }
}

static void tell_totals(struct telling *t)
{
    JFRF_EACH(total, t->d->totals) {
        const struct jfrf_words before = jfrf_rate_words(total->before, total->unit),
                                after = jfrf_rate_words(total->after, total->unit);
        if (total->matters)
            tell_rates(t, rose_or_fell("total", total->id, total->before, total->after),
                       total->name, total->before > 0 ? before.text : NULL,
                       total->after > 0 ? after.text : NULL);
    }
}

static void tell_share(struct telling *t, const char *kind, const char *name, const char *noun,
                       const jfrf_change *change, const char *site)
{
    const char *label = change->share_after > change->share_before ? "Grew" : "Shrank";
    tell(t, (struct jfrf_headline){kind, JFRF_NEUTRAL, label, .name = name},
         "%s%s, from %s to %s of the samples%s%s.", name, noun,
         jfrf_percent(change->share_before).text, jfrf_percent(change->share_after).text,
         *site ? ", chiefly under " : "", site);
}

/* Frame types say the least, so they speak only where no method does. */
static void tell_shares(struct telling *t)
{
    size_t told = 0;
    JFRF_EACH(change, t->d->rows)
        if (change->self.matters && told++ < MOST_OF_A_KIND)
            tell_share(t, "row", name_of(t, change->row), "", &change->self, change->site);
    const struct jfrf_caller_change *caller = &t->d->grown_caller;
    if (caller->change.matters) {
        tell_share(t, "row", name_of(t, caller->method), " with the library code that it calls",
                   &caller->change, "");
        told++;
    }
    JFRF_EACH(change, t->d->frame_types)
        if (change->self.matters && !told && !t->d->tier_changes.count)
            tell_share(t, "frame-type", change->type->name, " code", &change->self, "");
}

static void tell_what_is_missing(struct telling *t)
{
    const uint64_t before = t->d->before->recording.samples.count,
                   after = t->d->after->recording.samples.count;
    const bool are_both_short = before < JFRF_HANDFUL && after < JFRF_HANDFUL;
    if (!jfrf_diff_matters(t->d))
        tell(t, (struct jfrf_headline){"unchanged", JFRF_NEUTRAL, "", .name = ""},
             "No %s has changed in a way that matters.",
             t->d->has_few_samples ? "total or warning" : "share, tier or warning");
    if (t->d->has_few_samples)
        tell(t, (struct jfrf_headline){"few-samples", JFRF_NEUTRAL, "", .name = ""},
             "%s %s samples to compare.", are_both_short ? "Both sides have" : "One side has",
             (are_both_short ? before || after : before && after) ? "too few" : "no");
}

struct jfrf_overloads jfrf_overloads_in_diff(struct jfrf_writer *w, const jfrf_diff *d)
{
    struct jfrf_overloads overloads = {.w = w};
    for (size_t i = 0; i < d->rows.count; i++)
        if (i < w->options.top || d->rows.items[i].self.matters)
            jfrf_overloads_add(&overloads, d->rows.items[i].row);
    JFRF_EACH(change, d->tier_changes)
        jfrf_overloads_add(&overloads, change->after);
    return overloads;
}

void jfrf_write_headlines(struct jfrf_overloads *overloads, const jfrf_diff *d,
                          jfrf_headline_writer *write)
{
    struct jfrf_writer *w = overloads->w;
    struct telling t = {
        w, overloads, d, write, .name.context = &w->context, .text.context = &w->context};
    tell_warnings(&t, false);
    for (size_t i = 0; i < d->tier_changes.count && i < w->options.top; i++)
        tell_tier_change(&t, &d->tier_changes.items[i]);
    tell_waits(&t);
    tell_vitals(&t);
    tell_totals(&t);
    tell_shares(&t);
    tell_warnings(&t, true);
    tell_what_is_missing(&t);
    jfrf_buffer_release(&t.name);
    jfrf_buffer_release(&t.text);
}
