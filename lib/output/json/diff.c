/* A diff as JSON. */
#include "output/diff_words.h"
#include "output/json/parts.h"

static cJSON *side_object(struct jfrf_writer *w, const jfrf_profile *profile,
                          const jfrf_findings *findings)
{
    cJSON *object = cJSON_CreateObject();
    jfrf_json_add(w, object, "recording", jfrf_json_whole_recording(w, profile));
    jfrf_json_add(w, object, "profile", jfrf_json_summary(w, profile));
    jfrf_json_add(w, object, "vitals", jfrf_json_vitals(w, jfrf_findings_vitals(findings)));
    jfrf_json_add(w, object, "words", jfrf_json_words(w, profile, findings));
    return object;
}

static void add_change(struct jfrf_writer *w, cJSON *parent, const char *key,
                       const jfrf_change *change)
{
    cJSON *object = jfrf_json_object(w, parent, key);
    jfrf_json_count(w, object, "before", change->before.count);
    jfrf_json_count(w, object, "after", change->after.count);
    jfrf_json_count(w, object, "weight_before", change->before.weight);
    jfrf_json_count(w, object, "weight_after", change->after.weight);
    jfrf_json_real(w, object, "share_before", change->share_before);
    jfrf_json_real(w, object, "share_after", change->share_after);
    jfrf_json_flag(w, object, "noise", change->is_noise);
    jfrf_json_flag(w, object, "matters", change->matters);
}

static cJSON *named_object(struct jfrf_writer *w, const jfrf_row *row)
{
    cJSON *object = cJSON_CreateObject();
    jfrf_json_method(w, object, row);
    return object;
}

static void write_totals(struct jfrf_writer *w, const jfrf_diff *d)
{
    jfrf_json_open(w, "totals", '[');
    JFRF_EACH(total, d->totals) {
        cJSON *object = cJSON_CreateObject();
        jfrf_json_text(w, object, "id", total->id);
        jfrf_json_text(w, object, "name", total->name);
        jfrf_json_text(w, object, "unit", jfrf_unit_name(total->unit));
        jfrf_json_real_or_null(w, object, "per_second_before", total->before);
        jfrf_json_real_or_null(w, object, "per_second_after", total->after);
        jfrf_json_flag(w, object, "matters", total->matters);
        jfrf_json_item(w, NULL, object);
    }
    jfrf_json_close(w, ']');
}

static void write_headline(struct jfrf_writer *w, const jfrf_diff *d,
                           const struct jfrf_headline *headline)
{
    static const char *const tones[] = {
        [JFRF_NEUTRAL] = "neutral", [JFRF_WORSE] = "worse", [JFRF_BETTER] = "better"};
    cJSON *object = cJSON_CreateObject();
    jfrf_json_text(w, object, "kind", headline->kind);
    jfrf_json_text(w, object, "tone", tones[headline->tone]);
    jfrf_json_text(w, object, "label", headline->label);
    jfrf_json_text(w, object, "text", headline->text);
    jfrf_json_text(w, object, "name", headline->name);
    if (headline->new_warning)
        jfrf_json_count(w, object, "finding",
                        (uint64_t)(headline->new_warning - d->new_findings.items));
    jfrf_json_item(w, NULL, object);
}

static void write_words(struct jfrf_writer *w, const jfrf_diff *d)
{
    struct jfrf_overloads overloads = jfrf_overloads_in_diff(w, d);
    jfrf_json_open(w, "headlines", '[');
    jfrf_write_headlines(&overloads, d, write_headline);
    jfrf_json_close(w, ']');
    jfrf_overloads_release(&overloads);

    cJSON *legend = cJSON_CreateObject();
    jfrf_json_text(w, legend, "noise", jfrf_noise_legend);
    jfrf_json_text(w, legend, "incomparable", jfrf_incomparable_legend);
    jfrf_json_item(w, "legend", legend);
}

static void write_vitals(struct jfrf_writer *w, const jfrf_diff *d)
{
    jfrf_json_open(w, "vitals", '[');
    for (const jfrf_vital_change *vital = d->vitals; vital < d->vitals + JFRF_VITALS; vital++) {
        cJSON *object = cJSON_CreateObject();
        jfrf_json_text(w, object, "id", vital->id);
        jfrf_json_text(w, object, "name", vital->name);
        jfrf_json_real_or_null(w, object, "before", vital->before);
        jfrf_json_real_or_null(w, object, "after", vital->after);
        jfrf_json_flag(w, object, "matters", vital->matters);
        jfrf_json_item(w, NULL, object);
    }
    jfrf_json_close(w, ']');
}

static cJSON *wait_or_null(struct jfrf_writer *w, const jfrf_wait *wait)
{
    return wait ? jfrf_json_wait(w, wait) : cJSON_CreateNull();
}

static void write_waits(struct jfrf_writer *w, const jfrf_diff *d)
{
    jfrf_json_open(w, "waits", '[');
    for (size_t i = 0; i < d->waits.count && i < w->options.top; i++) {
        const jfrf_wait_change *change = &d->waits.items[i];
        cJSON *object = cJSON_CreateObject();
        jfrf_json_text(w, object, "kind", jfrf_changed_wait(change)->kind);
        jfrf_json_text(w, object, "site", jfrf_changed_wait(change)->site);
        jfrf_json_real(w, object, "threads_before", change->threads_before);
        jfrf_json_real(w, object, "threads_after", change->threads_after);
        jfrf_json_flag(w, object, "matters", change->matters);
        jfrf_json_add(w, object, "before", wait_or_null(w, change->before));
        jfrf_json_add(w, object, "after", wait_or_null(w, change->after));
        jfrf_json_item(w, NULL, object);
    }
    jfrf_json_close(w, ']');
}

static void write_tier_changes(struct jfrf_writer *w, const jfrf_diff *d)
{
    jfrf_json_open(w, "tier_changes", '[');
    JFRF_EACH(change, d->tier_changes) {
        cJSON *object = named_object(w, change->after);
        jfrf_json_text(w, object, "from", jfrf_frame_type_of_kind(change->from)->id);
        jfrf_json_text(w, object, "to", jfrf_frame_type_of_kind(change->to)->id);
        jfrf_json_real(w, object, "from_share_before", change->from_share_before);
        jfrf_json_real(w, object, "from_share_after", change->from_share_after);
        jfrf_json_real(w, object, "to_share_before", change->to_share_before);
        jfrf_json_real(w, object, "to_share_after", change->to_share_after);
        jfrf_json_item(w, NULL, object);
    }
    jfrf_json_close(w, ']');
}

static void write_findings(struct jfrf_writer *w, const char *key,
                           const jfrf_finding_list *findings)
{
    jfrf_json_open(w, key, '[');
    JFRF_EACH(finding, *findings)
        jfrf_json_item(w, NULL, jfrf_json_finding(w, finding));
    jfrf_json_close(w, ']');
}

void jfrf_write_diff_json(struct jfrf_writer *w, const jfrf_diff *d)
{
    jfrf_json_begin(w, "jfrframes-diff/1");
    jfrf_json_labels(w);
    jfrf_json_item(w, "before", side_object(w, d->before, d->findings_before));
    jfrf_json_item(w, "after", side_object(w, d->after, d->findings_after));
    jfrf_json_item(w, "matters", cJSON_CreateBool(jfrf_diff_matters(d)));
    write_words(w, d);
    write_totals(w, d);
    write_vitals(w, d);
    write_waits(w, d);
    write_tier_changes(w, d);
    write_findings(w, "new_findings", &d->new_findings);
    write_findings(w, "gone_findings", &d->gone_findings);

    jfrf_json_open(w, "frame_types", '[');
    JFRF_EACH(change, d->frame_types) {
        cJSON *object = cJSON_CreateObject();
        jfrf_json_frame_type(w, object, change->type);
        jfrf_json_flag(w, object, "comparable", change->is_comparable);
        add_change(w, object, "self", &change->self);
        jfrf_json_item(w, NULL, object);
    }
    jfrf_json_close(w, ']');

    jfrf_json_open(w, "rows", '[');
    for (size_t i = 0; i < d->rows.count && i < w->options.top; i++) {
        const jfrf_row_change *change = &d->rows.items[i];
        cJSON *object = named_object(w, change->row);
        jfrf_json_integer(w, object, "line", change->row->line);
        add_change(w, object, "self", &change->self);
        add_change(w, object, "total", &change->total);
        jfrf_json_text(w, object, "site", change->site);
        jfrf_json_item(w, NULL, object);
    }
    jfrf_json_close(w, ']');
    jfrf_json_warnings(w, &d->before->warnings.texts, &d->after->warnings.texts);
    jfrf_json_end(w);
}
