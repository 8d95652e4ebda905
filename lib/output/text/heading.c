/* What was recorded: the lines above and below the report's tables. */
#include "analysis/account.h"
#include "output/amount_words.h"
#include "output/text/report.h"

static void end_paragraph(struct jfrf_writer *w, unsigned style, struct jfrf_buffer *text)
{
    if (text->count)
        jfrf_paragraph(w, style, 2, "%s", jfrf_buffer_text(text));
    jfrf_buffer_release(text);
}

void jfrf_report_labels(struct jfrf_writer *w)
{
    struct jfrf_buffer text = {.context = &w->context};
    for (const char *const *label = w->options.label; label && *label; label++)
        jfrf_putf(&text, "%s%s", text.count ? ", " : "Labels: ", *label);
    end_paragraph(w, JFRF_PLAIN_STYLE, &text);
}

void jfrf_report_recording(struct jfrf_writer *w, const jfrf_profile *profile)
{
    const jfrf_recording *r = &profile->recording;
    struct jfrf_buffer text = {.context = &w->context};
    if (profile->inputs.count == 1)
        jfrf_put_text(&text, r->name);
    else
        jfrf_putf(&text, "%s inputs", jfrf_grouped(profile->inputs.count).text);
    jfrf_put_text(&text, profile->summary.is_partial ? " (read in part)" : "");
    end_paragraph(w, JFRF_BOLD, &text);
    jfrf_report_labels(w);

    jfrf_put_origin(&text, profile);
    end_paragraph(w, JFRF_PLAIN_STYLE, &text);
}

static void report_samples(struct jfrf_writer *w, const jfrf_profile *profile)
{
    struct jfrf_buffer text = {.context = &w->context};
    jfrf_put_samples(&text, profile);
    end_paragraph(w, JFRF_PLAIN_STYLE, &text);
    jfrf_put_filters(&text, profile);
    end_paragraph(w, JFRF_PLAIN_STYLE, &text);
}

static void next_sign(struct jfrf_buffer *text)
{
    jfrf_put_text(text, text->count ? "; " : "");
}

/* "14 of 256 MiB", where the units agree. */
static void put_heap(struct jfrf_buffer *text, const jfrf_vitals *vitals)
{
    const struct jfrf_words live = jfrf_byte_size((uint64_t)vitals->live_heap_bytes),
                            most = jfrf_byte_size((uint64_t)JFRF_MAX(vitals->most_heap_bytes, 0));
    const size_t number = strcspn(live.text, " ");
    const bool has_most = vitals->most_heap_bytes > 0,
               has_one_unit =
                   has_most && jfrf_equal(live.text + number, most.text + strcspn(most.text, " "));
    jfrf_put_text(text, vitals->is_live_heap_upper_bound ? "live heap ≤" : "live heap ");
    jfrf_put(text, live.text, has_one_unit ? number : strlen(live.text));
    if (has_most)
        jfrf_putf(text, " of %s", most.text);
    if (!jfrf_equal(vitals->heap_trend, "unknown"))
        jfrf_putf(text, ", %s", vitals->heap_trend);
}

static void report_vitals(struct jfrf_writer *w, const jfrf_recording *r, const jfrf_vitals *vitals)
{
    struct jfrf_buffer text = {.context = &w->context};
    if (r->cores_user >= 0)
        jfrf_putf(&text, "%s of %s cores", jfrf_fixed(jfrf_cores_used(r), 2).text,
                  jfrf_trimmed(r->cores_allowed).text);
    if (r->cores_system >= 0.1 && r->cores_system >= r->cores_user / 3)
        jfrf_putf(&text, " (%s in the kernel)", jfrf_fixed(r->cores_system, 2).text);
    if (vitals->live_heap_bytes >= 0) {
        next_sign(&text);
        put_heap(&text, vitals);
    }
    if (r->allocated_bytes_per_second >= 0) {
        next_sign(&text);
        jfrf_putf(&text, "allocates %s/s",
                  jfrf_byte_size((uint64_t)jfrf_clamp(r->allocated_bytes_per_second)).text);
    }
    if (vitals->pause_share >= 0) {
        next_sign(&text);
        jfrf_putf(&text, "paused %s", jfrf_percent(vitals->pause_share).text);
    }
    if (vitals->threads > 0) {
        next_sign(&text);
        jfrf_putf(&text, "%s threads", jfrf_grouped((uint64_t)vitals->threads).text);
    }
    end_paragraph(w, JFRF_PLAIN_STYLE, &text);
}

void jfrf_report_heading(struct jfrf_writer *w, const jfrf_profile *profile)
{
    jfrf_report_recording(w, profile);
    report_samples(w, profile);
    const jfrf_vitals *vitals = jfrf_findings_vitals(jfrf_writer_findings(w, profile));
    if (vitals)
        report_vitals(w, &profile->recording, vitals);
}

static void put_magnitude(struct jfrf_buffer *text, const jfrf_measure *measure)
{
    const jfrf_amount all = measure->samples;
    jfrf_put_text(text, measure->is_complete ? " " : " at least ");
    if (jfrf_shows_counts(measure) ||
        (measure->kind == JFRF_PROFILE_LIVE && measure->unit == JFRF_UNIT_EVENTS))
        jfrf_putf(text, "%s sample%s", jfrf_grouped(all.count).text, jfrf_plural(all.count));
    else if (measure->unit == JFRF_UNIT_NANOSECONDS)
        jfrf_put_text(text, jfrf_summed_duration(all.weight).text);
    else
        jfrf_put_text(text, jfrf_weight_words(all.weight, measure->unit).text);
}

static void put_other_kinds(struct jfrf_buffer *text, const jfrf_profile *profile)
{
    for (const struct jfrf_kind *kind = jfrf_kinds; kind < jfrf_kinds + jfrf_kind_count; kind++) {
        bool is_recorded = false;
        JFRF_EACH(sampler, profile->samplers)
            is_recorded |= sampler->profile == kind->kind;
        const jfrf_measure *measure = jfrf_profile_measure_of(profile, kind->kind);
        if (!is_recorded || (measure && measure->is_main) || kind->is_only_a_result)
            continue;
        jfrf_putf(text, "%s%s", text->count ? ", " : "", kind->name);
        if (measure)
            put_magnitude(text, measure);
    }
}

void jfrf_report_alternatives(struct jfrf_writer *w, const jfrf_profile *profile)
{
    struct jfrf_buffer text = {.context = &w->context};
    put_other_kinds(&text, profile);
    const bool has_kinds = text.count;
    const char *last = "";
    JFRF_EACH(sampler, profile->samplers) {
        if (sampler->is_used || !profile->main->sampler ||
            sampler->profile != profile->summary.profile || jfrf_equal(last, sampler->event))
            continue;
        last = sampler->event;
        jfrf_putf(&text, "%s--event %s (%s)", text.count ? ", " : "", sampler->event,
                  jfrf_grouped(sampler->count).text);
    }
    if (text.count) {
        jfrf_end_line(w);
        jfrf_paragraph(w, JFRF_DIM, 2, "%s: %s",
                       has_kinds ? "Also recorded (--profile)" : "Also recorded",
                       jfrf_buffer_text(&text));
    }
    jfrf_buffer_release(&text);
}
