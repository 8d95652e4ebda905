/* What a recording holds: its chunks, and each event type's count, bytes and fields. */
#include "output/json/parts.h"
#include "output/text/report.h"

#include <stdio.h>

struct field {
    const char *event, *name;
    bool is_of_span;
    size_t position;
};

typedef JFRF_ARRAY(struct field) field_list;

static int spans_first(const void *a, const void *b)
{
    const struct field *x = a, *y = b;
    int order = JFRF_ORDER(y->is_of_span, x->is_of_span);
    order = order || x->event == y->event ? order : strcmp(x->event, y->event);
    return order ? order : JFRF_ORDER(x->position, y->position);
}

static field_list list_fields(struct jfrf_writer *w, const jfrf_profile *profile)
{
    field_list fields = {0};
    JFRF_EACH(field, *jfrf_stat_counts(&profile->stats, "fields.names"))
        (void)JFRF_PUSH(
            &w->context, fields,
            (struct field){jfrf_name_at(&profile->symbols, field->key.symbol),
                           jfrf_name_at(&profile->symbols, (uint32_t)field->key.number),
                           jfrf_lends_fields(&profile->context, &profile->stats, field->key.symbol),
                           fields.count});
    JFRF_SORT(fields, spans_first);
    return fields;
}

static void write_fields(struct jfrf_writer *w, const jfrf_profile *profile)
{
    field_list fields = list_fields(w, profile);
    jfrf_json_open(w, "fields", '[');
    JFRF_EACH(field, fields) {
        cJSON *object = cJSON_CreateObject();
        jfrf_json_text(w, object, "event", field->event);
        jfrf_json_text(w, object, "name", field->name);
        jfrf_json_flag(w, object, "span", field->is_of_span);
        jfrf_json_item(w, NULL, object);
    }
    jfrf_json_close(w, ']');
    JFRF_RELEASE(&w->context, fields);
}

static void write_json(struct jfrf_writer *w, const jfrf_profile *profile)
{
    jfrf_json_begin(w, "jfrframes-info/1");
    jfrf_json_labels(w);
    jfrf_json_item(w, "recording", jfrf_json_whole_recording(w, profile));
    jfrf_json_item(w, "samplers", jfrf_json_samplers(w, profile));
    jfrf_json_open(w, "chunks", '[');
    JFRF_EACH(chunk, profile->chunks) {
        char version[24];
        snprintf(version, sizeof version, "%u.%u", chunk->major_version, chunk->minor_version);
        cJSON *object = cJSON_CreateObject();
        jfrf_json_text(w, object, "file", chunk->file);
        jfrf_json_count(w, object, "number", chunk->number);
        jfrf_json_count(w, object, "offset", chunk->offset);
        jfrf_json_count(w, object, "bytes", chunk->bytes);
        jfrf_json_text(w, object, "version", version);
        jfrf_json_text(w, object, "writer", chunk->writer);
        jfrf_json_integer(w, object, "start_ms", chunk->start_ns / JFRF_MILLISECOND);
        jfrf_json_integer(w, object, "duration_ms", chunk->duration_ns / JFRF_MILLISECOND);
        jfrf_json_flag(w, object, "open", chunk->is_open);
        jfrf_json_item(w, NULL, object);
    }
    jfrf_json_close(w, ']');
    write_fields(w, profile);
    jfrf_json_warnings(w, &profile->warnings.texts, NULL);
    jfrf_json_end(w);
}

static void say_chunks(struct jfrf_writer *w, const jfrf_profile *profile)
{
    const jfrf_recording *r = &profile->recording;
    jfrf_heading(w, "Chunks");
    jfrf_say(w, JFRF_DIM, "  version  %-19s%12s%11s  writer", "start", "duration", "size");
    jfrf_end_line(w);
    size_t shown = JFRF_MIN(profile->chunks.count, w->options.top);
    for (size_t i = 0; i < shown; i++) {
        const jfrf_chunk_info *chunk = &profile->chunks.items[i];
        jfrf_say(w, JFRF_PLAIN_STYLE, "%6zu  %u.%-5u  %s%12s%11s  %s%s", i + 1,
                 chunk->major_version, chunk->minor_version,
                 jfrf_date_time(chunk->start_ns / JFRF_MILLISECOND, r->zone_ms).text,
                 jfrf_duration((uint64_t)chunk->duration_ns).text,
                 jfrf_byte_size(chunk->bytes).text, chunk->writer, chunk->is_open ? " (open)" : "");
        jfrf_end_line(w);
    }
    jfrf_pad_to(w, 2);
    jfrf_paragraph(w, JFRF_DIM, 2, "%s in all, of %s%s", jfrf_grouped(r->chunks).text,
                   jfrf_byte_size(r->bytes).text,
                   shown < profile->chunks.count ? "; --top 0 lists them all" : "");
}

static int commonest_first(const void *a, const void *b)
{
    const jfrf_event_count *x = a, *y = b;
    return x->count != y->count ? JFRF_ORDER(y->count, x->count) : strcmp(x->type, y->type);
}

static void say_events(struct jfrf_writer *w, const jfrf_profile *profile)
{
    size_t name_end = JFRF_MIN(w->options.width - 28, 52U);
    JFRF_ARRAY(jfrf_event_count) events = {0};
    JFRF_EACH(event, profile->events)
        (void)JFRF_PUSH(&w->context, events, *event);
    JFRF_SORT(events, commonest_first);
    jfrf_heading(w, "Events");
    jfrf_pad_to(w, name_end);
    jfrf_say(w, JFRF_DIM, "%13s%15s", "count", "bytes");
    jfrf_end_line(w);
    JFRF_EACH(event, events) {
        jfrf_pad_to(w, 2);
        jfrf_say_row(w, &(jfrf_row){"", event->type, .descriptor = ""}, name_end - 2);
        jfrf_pad_to(w, name_end);
        jfrf_say(w, JFRF_PLAIN_STYLE, " %12s %14s", jfrf_grouped(event->count).text,
                 jfrf_grouped(event->bytes).text);
        jfrf_end_line(w);
    }
    JFRF_RELEASE(&w->context, events);
}

static bool is_sampler(const jfrf_profile *profile, const char *event)
{
    JFRF_EACH(sampler, profile->samplers)
        if (jfrf_equal(sampler->event, event))
            return true;
    return false;
}

static bool is_jdk_event(const char *event)
{
    return jfrf_starts_with(event, "jdk.");
}

static void say_fields(struct jfrf_writer *w, const jfrf_profile *profile)
{
    field_list fields = list_fields(w, profile);
    struct jfrf_buffer names = {.context = &w->context};
    bool has_more = false;
    if (fields.count) {
        jfrf_heading(w, "Fields");
        jfrf_say(w, JFRF_DIM, "  for --by field:NAME and --where");
        jfrf_end_line(w);
    }
    JFRF_EACH(field, fields) {
        jfrf_putf(&names, "%s%s", names.count ? ", " : "", field->name);
        if (field + 1 < fields.items + fields.count && field[1].event == field->event)
            continue;
        if (w->options.top == JFRF_ALL_ROWS || field->is_of_span || !is_jdk_event(field->event) ||
            is_sampler(profile, field->event)) {
            jfrf_pad_to(w, 2);
            jfrf_paragraph(w, JFRF_PLAIN_STYLE, 6, "%s%s: %s", field->event,
                           field->is_of_span ? " (span)" : "", jfrf_buffer_text(&names));
        } else {
            has_more = true;
        }
        jfrf_buffer_reset(&names);
    }
    if (has_more) {
        jfrf_pad_to(w, 2);
        jfrf_paragraph(w, JFRF_DIM, 2, "--top 0 lists those of the JDK's other events");
    }
    jfrf_buffer_release(&names);
    JFRF_RELEASE(&w->context, fields);
}

static void write_text(struct jfrf_writer *w, const jfrf_profile *profile)
{
    jfrf_report_recording(w, profile);
    const char *lead = "Sampled: ";
    struct jfrf_buffer text = {.context = &w->context};
    JFRF_EACH(sampler, profile->samplers)
        if (sampler->period_ns)
            jfrf_putf(&text, "%s%s every %s%s", text.count ? ", " : lead, sampler->event,
                      jfrf_duration((uint64_t)sampler->period_ns).text,
                      sampler->is_period_assumed ? " (assumed)" : "");
    if (text.count)
        jfrf_paragraph(w, JFRF_PLAIN_STYLE, 2, "%s", jfrf_buffer_text(&text));
    jfrf_buffer_release(&text);
    say_chunks(w, profile);
    say_events(w, profile);
    say_fields(w, profile);
    jfrf_report_alternatives(w, profile);
}

jfrf_status jfrf_profile_write_info(const jfrf_profile *profile, const jfrf_output *output,
                                    jfrf_error *error)
{
    if (!profile)
        return JFRF_MISUSE(error, "`profile` is null");
    struct jfrf_writer w;
    jfrf_status status = jfrf_writer_begin(&w, &profile->context, output, error);
    if (status)
        return status;
    if (w.options.format != JFRF_FORMAT_TEXT && w.options.format != JFRF_FORMAT_JSON)
        return JFRF_MISUSE(error, "its `format` is text or JSON");
    (w.options.format == JFRF_FORMAT_JSON ? write_json : write_text)(&w, profile);
    return jfrf_writer_end(&w, error);
}
