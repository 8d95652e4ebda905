/* The JSON report. docs/json.md describes it, and the schema holds it to that. */
#include "base/quantity.h"
#include "output/json/parts.h"

static void write_frame_types(struct jfrf_writer *w, const jfrf_profile *profile)
{
    const jfrf_recording *recording = &profile->recording;
    uint64_t frames = 0;
    JFRF_EACH(share, profile->main->tables.frame_types)
        frames += share->frames.weight;
    jfrf_json_open(w, "frame_types", '[');
    JFRF_EACH(share, profile->main->tables.frame_types) {
        cJSON *object = cJSON_CreateObject();
        jfrf_json_frame_type(w, object, share->type);
        jfrf_json_flag(w, object, "recorded", jfrf_records(recording, share->type->kind));
        jfrf_json_amount(w, object, &jfrf_self_keys, share->self, recording->samples.weight);
        jfrf_json_count(w, object, "frames", share->frames.count);
        jfrf_json_real(w, object, "frames_share", jfrf_share(share->frames.weight, frames));
        jfrf_json_item(w, NULL, object);
    }
    jfrf_json_close(w, ']');
}

enum { WITH_METHOD = 1, WITH_LINE = 2, WITH_TOTAL = 4, UNCUT = 8, WITH_CALLS = 16 };

static const struct {
    const char *key;
    jfrf_table table;
    unsigned shape;
} tables[] = {
    {"methods", JFRF_TABLE_METHODS, WITH_METHOD | WITH_TOTAL},
    {"rows", JFRF_TABLE_ROWS, WITH_METHOD | WITH_LINE | WITH_TOTAL},
    {"application_lines", JFRF_TABLE_APPLICATION_LINES, WITH_METHOD | WITH_LINE},
    {"own_lines", JFRF_TABLE_OWN_LINES, WITH_METHOD | WITH_LINE | WITH_CALLS},
    {"running_methods", JFRF_TABLE_RUNNING_METHODS, WITH_METHOD},
    {"work", JFRF_TABLE_WORK, UNCUT},
    {"pools", JFRF_TABLE_POOLS, 0},
    {"states", JFRF_TABLE_STATES, UNCUT},
    {"classes", JFRF_TABLE_CLASSES, 0},
};

static cJSON *row_object(struct jfrf_writer *w, const jfrf_row *row, unsigned shape, uint64_t whole)
{
    cJSON *object = cJSON_CreateObject();
    if (shape & WITH_METHOD)
        jfrf_json_method(w, object, row);
    else
        jfrf_json_text(w, object, "name", row->name);
    if (shape & WITH_LINE)
        jfrf_json_integer(w, object, "line", row->line);
    if (shape & WITH_CALLS) {
        jfrf_json_text(w, object, "callee", row->callee);
        jfrf_json_text(w, object, "caller", row->caller);
    }
    jfrf_json_amount(w, object, &jfrf_self_keys, row->self, whole);
    if (shape & WITH_TOTAL)
        jfrf_json_amount(w, object, &jfrf_total_keys, row->total, whole);
    if (row->max_ns) {
        jfrf_json_count(w, object, "p50_ns", row->p50_ns);
        jfrf_json_count(w, object, "p99_ns", row->p99_ns);
        jfrf_json_count(w, object, "max_ns", row->max_ns);
    }
    jfrf_json_by_type(w, object, &jfrf_self_keys, row->self_by_type, row->type_count);
    return object;
}

static void write_tables(struct jfrf_writer *w, const jfrf_profile *profile)
{
    for (size_t t = 0; t < JFRF_COUNT(tables); t++) {
        jfrf_json_open(w, tables[t].key, '[');
        size_t shown = 0;
        JFRF_EACH(row, profile->main->tables.rows[tables[t].table]) {
            if (jfrf_stopped(&w->context) ||
                (shown++ == w->options.top && !(tables[t].shape & UNCUT)))
                break;
            jfrf_json_item(
                w, NULL,
                row_object(w, row, tables[t].shape,
                           jfrf_measure_whole(&profile->main->measure, tables[t].table).weight));
        }
        jfrf_json_close(w, ']');
    }
}

static void add_top_rows(struct jfrf_writer *w, cJSON *parent, const char *key,
                         const jfrf_measure *measure, jfrf_table table, unsigned shape)
{
    enum { USUAL_ROWS = 10 };
    const size_t top = w->has_own_top ? w->options.top : USUAL_ROWS;
    const uint64_t whole = jfrf_measure_whole(measure, table).weight;
    cJSON *rows = jfrf_json_array(w, parent, key);
    const jfrf_row *row;
    for (size_t i = 0; i < top && (row = jfrf_measure_row(measure, table, i)); i++)
        jfrf_json_add(w, rows, NULL, row_object(w, row, shape, whole));
}

static void write_measures(struct jfrf_writer *w, const jfrf_profile *profile)
{
    jfrf_json_open(w, "measures", '[');
    const jfrf_measure *measure;
    for (size_t i = 0; (measure = jfrf_profile_measure(profile, i)); i++) {
        cJSON *object = cJSON_CreateObject();
        jfrf_json_text(w, object, "kind", jfrf_profile_kind_name(measure->kind));
        jfrf_json_text(w, object, "unit", jfrf_unit_name(measure->unit));
        jfrf_json_flag(w, object, "main", measure->is_main);
        jfrf_json_count(w, object, "samples", measure->samples.count);
        jfrf_json_count(w, object, "weight", measure->samples.weight);
        jfrf_json_count(w, object, "samples_without_stack", measure->without_stack.count);
        jfrf_json_flag(w, object, "complete", measure->is_complete);
        jfrf_json_flag(w, object, "estimated", measure->is_estimated);
        jfrf_json_text(w, object, "ranked_by", measure->is_ranked_by_count ? "count" : "weight");
        add_top_rows(w, object, "application_lines", measure, JFRF_TABLE_APPLICATION_LINES,
                     WITH_METHOD | WITH_LINE);
        add_top_rows(w, object, "own_lines", measure, JFRF_TABLE_OWN_LINES,
                     WITH_METHOD | WITH_LINE | WITH_CALLS);
        add_top_rows(w, object, "classes", measure, JFRF_TABLE_CLASSES, 0);
        add_top_rows(w, object, "pools", measure, JFRF_TABLE_POOLS, 0);
        jfrf_json_item(w, NULL, object);
    }
    jfrf_json_close(w, ']');
}

static void write_timeline(struct jfrf_writer *w, const jfrf_profile *profile)
{
    jfrf_json_open(w, "timeline", '[');
    JFRF_EACH(bucket, profile->main->tables.timeline) {
        cJSON *object = cJSON_CreateObject();
        jfrf_json_integer(w, object, "start_ms", bucket->start_ms);
        jfrf_json_amount(w, object, &jfrf_self_keys, bucket->self,
                         profile->recording.samples.weight);
        jfrf_json_by_type(w, object, &jfrf_self_keys, bucket->self_by_type, bucket->type_count);
        jfrf_json_item(w, NULL, object);
    }
    jfrf_json_close(w, ']');
}

static void write_inputs(struct jfrf_writer *w, const jfrf_profile *profile)
{
    jfrf_json_open(w, "inputs", '[');
    JFRF_EACH(input, profile->inputs) {
        cJSON *object = jfrf_json_recording(w, &input->recording);
        jfrf_json_count(w, object, "samples",
                        input->is_in_profile ? input->shown.samples.count : 0);
        jfrf_json_item(w, NULL, object);
    }
    jfrf_json_close(w, ']');
}

void jfrf_write_json(struct jfrf_writer *w, const jfrf_profile *profile)
{
    jfrf_json_begin(w, "jfrframes/1");
    jfrf_json_labels(w);
    jfrf_json_item(w, "recording", jfrf_json_whole_recording(w, profile));
    jfrf_json_item(w, "profile", jfrf_json_summary(w, profile));
    jfrf_json_item(w, "words", jfrf_json_words(w, profile, jfrf_writer_findings(w, profile)));
    jfrf_json_open(w, "findings", '[');
    const jfrf_finding *finding;
    for (size_t i = 0; (finding = jfrf_findings_at(jfrf_writer_findings(w, profile), i)); i++)
        jfrf_json_item(w, NULL, jfrf_json_finding(w, finding));
    jfrf_json_close(w, ']');
    jfrf_json_account(w, jfrf_writer_findings(w, profile));
    write_frame_types(w, profile);
    write_tables(w, profile);
    write_timeline(w, profile);
    write_measures(w, profile);
    write_inputs(w, profile);
    jfrf_json_warnings(w, &profile->warnings.texts, NULL);
    jfrf_json_end(w);
}
