/* A diff as JSON. */
#include "analysis/diff.h"
#include "output/json/parts.h"

static cJSON *side_object(struct jfrf_writer *w, const jfrf_profile *profile)
{
    cJSON *object = cJSON_CreateObject();
    jfrf_json_add(w, object, "recording", jfrf_json_whole_recording(w, profile));
    jfrf_json_add(w, object, "profile", jfrf_json_summary(w, profile));
    return object;
}

static void add_change(struct jfrf_writer *w, cJSON *parent, const char *key,
                       const jfrf_change *change)
{
    cJSON *object = jfrf_json_add(w, parent, key, cJSON_CreateObject());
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
    jfrf_json_item(w, "before", side_object(w, d->before));
    jfrf_json_item(w, "after", side_object(w, d->after));
    jfrf_json_item(w, "matters", cJSON_CreateBool(jfrf_diff_matters(d)));
    write_totals(w, d);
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
        jfrf_json_item(w, NULL, object);
    }
    jfrf_json_close(w, ']');
    jfrf_json_warnings(w, &d->before->warnings.texts, &d->after->warnings.texts);
    jfrf_json_end(w);
}
