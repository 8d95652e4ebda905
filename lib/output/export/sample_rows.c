/* One flat row for each sample, written as the samples come. */
#include "base/word_lists.h"
#include "events/spans.h"
#include "output/export/flat_rows.h"
#include "output/json/writer.h"
#include "output/labels.h"

struct jfrf_sample_writer {
    struct jfrf_context context;
    struct jfrf_writer w;
    struct jfrf_buffer text;
};

static const char *const columns[] = {
    "time_ns", "profile",  "event",  "is_profiler", "thread", "thread_id",
    "state",   "class",    "count",  "weight",      "unit",   "leaf_type",
    "leaf",    "endpoint", "fields", "truncated",   "stack",  NULL,
};

/* A semicolon in a name is spelled out, as in collapsed stacks. */
static void put_name(struct jfrf_buffer *out, const char *name)
{
    for (size_t size; name[size = strcspn(name, ";")]; name += size + 1) {
        jfrf_put(out, name, size);
        jfrf_put_text(out, "\\u003b");
    }
    jfrf_put_text(out, name);
}

static void put_frame(struct jfrf_sample_writer *s, const jfrf_frame *frame)
{
    if (*frame->descriptor && *frame->class_name) {
        put_name(&s->text, frame->class_name);
        jfrf_put_char(&s->text, '.');
    }
    put_name(&s->text, frame->name);
    if (s->w.options.lines && frame->line > 0) {
        jfrf_put_char(&s->text, ':');
        jfrf_put_decimal(&s->text, (uint64_t)frame->line);
    }
}

/* The `count` frames at the leaf, callers first. */
static const char *frames_text(struct jfrf_sample_writer *s, const jfrf_sample *sample,
                               size_t count)
{
    jfrf_buffer_reset(&s->text);
    for (size_t i = count; i-- && jfrf_writer_allows(&s->w, s->text.count, count);) {
        put_frame(s, &sample->frames[i]);
        if (i)
            jfrf_put_char(&s->text, ';');
    }
    return jfrf_buffer_text(&s->text);
}

/* Text even in NDJSON: from an object, DuckDB silently drops the keys that its first rows lack. */
static void add_named_fields(struct jfrf_flat_line *line, const jfrf_sample *sample)
{
    cJSON *object = cJSON_CreateObject();
    for (size_t i = 0; i < sample->field_count; i++)
        jfrf_json_text(line->writer, object, sample->fields[i].name, sample->fields[i].value);
    char *text = cJSON_PrintUnformatted(object);
    if (text)
        jfrf_flat_text(line, text);
    else
        jfrf_context_stop(&line->writer->context, JFRF_OUT_OF_MEMORY);
    cJSON_free(text);
    cJSON_Delete(object);
}

static void write_row(struct jfrf_sample_writer *s, jfrf_field_writer *write,
                      const jfrf_sample *sample)
{
    struct jfrf_flat_line line = {&s->w, write, columns, 0};
    const jfrf_frame *leaf = jfrf_sample_frame(sample, 0);
    const char *endpoint = jfrf_sample_field(sample, JFRF_ENDPOINT);
    jfrf_flat_integer(&line, sample->time_ns);
    jfrf_flat_text(&line, jfrf_profile_kind_name(sample->profile));
    jfrf_flat_text(&line, sample->event);
    jfrf_flat_literal(&line, sample->is_profiler ? "true" : "false");
    jfrf_flat_text(&line, sample->thread);
    jfrf_flat_integer(&line, sample->java_thread_id);
    jfrf_flat_text(&line, sample->state);
    jfrf_flat_text(&line, sample->class_name);
    jfrf_flat_count(&line, sample->count);
    jfrf_flat_count(&line, sample->weight);
    jfrf_flat_text(&line, jfrf_unit_name(sample->unit));
    jfrf_flat_text(&line, leaf ? leaf->type_id : "");
    jfrf_flat_text(&line, frames_text(s, sample, sample->frame_count ? 1 : 0));
    jfrf_flat_text(&line, endpoint ? endpoint : "");
    add_named_fields(&line, sample);
    jfrf_flat_literal(&line, sample->is_truncated ? "true" : "false");
    jfrf_flat_text(&line, frames_text(s, sample, sample->frame_count));
    jfrf_flat_end(&line);
}

static jfrf_status check_output(const struct jfrf_writer *w, jfrf_error *error)
{
    if (w->options.format != JFRF_FORMAT_CSV && w->options.format != JFRF_FORMAT_NDJSON)
        return jfrf_fail(error, JFRF_INVALID_ARGUMENT, "samples are written as CSV or NDJSON");
    struct jfrf_label label;
    for (size_t i = 0; jfrf_label_at(w, i, &label); i++)
        if (jfrf_equals_any(label.key, columns))
            return jfrf_fail(error, JFRF_INVALID_ARGUMENT,
                             "label '%s': a sample has a column of this name; choose another",
                             label.key);
    return JFRF_OK;
}

/* Only the allocator and the limits are used. */
static jfrf_status context_of(const jfrf_options *options, struct jfrf_context *context,
                              jfrf_error *error)
{
    jfrf_options known;
    jfrf_status status = jfrf_copy_sized(&known, sizeof known, options, error);
    if (status)
        return status;
    if (known.omit_known_frames)
        return jfrf_fail(error, JFRF_INVALID_ARGUMENT,
                         "each row has its stack, so `omit_known_frames` can't be set");
    jfrf_context_init(context, known.allocator.resize ? &known.allocator : NULL,
                      known.memory_limit);
    struct jfrf_request request;
    status = jfrf_request_init(&request, context, &known, error);
    jfrf_request_release(context, &request);
    return status;
}

jfrf_status jfrf_sample_writer_new(const jfrf_options *options, const jfrf_output *output,
                                   jfrf_sample_writer **writer, jfrf_error *error)
{
    if (!writer)
        return JFRF_MISUSE(error, "`writer` is null");
    *writer = NULL;
    struct jfrf_context context;
    jfrf_status status = context_of(options, &context, error);
    if (status)
        return status;
    struct jfrf_sample_writer *s = jfrf_owner_new(&context, sizeof *s);
    if (!s)
        return jfrf_fail_memory(error);
    if ((status = jfrf_writer_begin(&s->w, &s->context, output, error)) ||
        (status = check_output(&s->w, error))) {
        jfrf_owner_free(s);
        return status;
    }
    s->text.context = &s->w.context;
    if (s->w.options.format == JFRF_FORMAT_CSV)
        write_row(s, jfrf_write_csv_column, &(jfrf_sample){0});
    *writer = s;
    return JFRF_OK;
}

bool jfrf_sample_writer_add(void *writer, const jfrf_sample *sample)
{
    struct jfrf_sample_writer *s = writer;
    if (!s)
        return false;
    if (!sample || sample->size != sizeof *sample || !sample->generation)
        jfrf_context_stop(&s->w.context, JFRF_INVALID_ARGUMENT);
    else
        write_row(s,
                  s->w.options.format == JFRF_FORMAT_CSV ? jfrf_write_csv_field
                                                         : jfrf_write_ndjson_field,
                  sample);
    return jfrf_writer_pump(&s->w);
}

jfrf_status jfrf_sample_writer_flush(jfrf_sample_writer *s, jfrf_error *error)
{
    return s ? jfrf_writer_flush(&s->w, error) : JFRF_MISUSE(error, "`writer` is null");
}

void jfrf_sample_writer_free(jfrf_sample_writer *s)
{
    if (!s)
        return;
    jfrf_buffer_release(&s->text);
    s->w.out.count = 0;
    (void)jfrf_writer_end(&s->w, NULL);
    jfrf_owner_free(s);
}
