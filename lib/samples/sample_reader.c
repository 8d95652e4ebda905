#include "samples/sample_reader.h"

static const struct jfrf_field *need(struct jfrf_sample_reader *r, const char *name)
{
    return jfrf_event_rows_need(&r->rows, jfrf_field_named(r->rows.type, name));
}

static void need_keys(struct jfrf_sample_reader *r, const struct jfrf_sampler_type *sampler)
{
    const struct jfrf_type *event = r->rows.type;
    r->stack = need(r, "stackTrace");
    r->duration = need(r, r->open->request->by_field ? "duration" : NULL);
    jfrf_field_reader_start(&r->named, r->open, event);

    r->paths[JFRF_STATE_FIELD] = jfrf_path_compile(event, "state");
    r->paths[JFRF_CLASS_FIELD] = jfrf_path_compile(event, sampler->class_path);
    for (size_t i = 0; i < JFRF_SAMPLE_FIELDS; i++)
        jfrf_event_rows_need(&r->rows, r->paths[i].steps[0]);
    r->fixed.names[JFRF_STATE_FIELD] =
        jfrf_add_name(r->open->symbols, jfrf_bytes_of(sampler->state));
}

void jfrf_sample_reader_start(struct jfrf_sample_reader *r, const struct jfrf_sample_source *source,
                              const jfrf_ids *offsets, enum jfrf_sample_keys keys)
{
    struct jfrf_open_chunk *open = source->open;
    const struct jfrf_type *event = source->event;
    const struct jfrf_sampler_type *sampler = source->sampler;
    *r = (struct jfrf_sample_reader){open, {.chunk = &open->chunk, .type = event}, .keys = keys};
    r->length = need(r, source->is_estimated ? sampler->length_field : NULL);
    r->time = need(r, "startTime");
    r->count = need(r, sampler->count_field);
    r->weight = need(r, sampler->weight_field);
    r->factor = need(r, sampler->factor_field);
    if (keys != JFRF_NO_KEYS)
        r->thread = need(r, jfrf_thread_field(event));
    if (keys == JFRF_ALL_KEYS)
        need_keys(r, sampler);
    if (source->joined) {
        offsets = &source->joined->firsts;
        r->repeats = source->joined->repeats.items;
    }
    jfrf_event_rows_start(&r->rows,
                          offsets ? offsets : &jfrf_contents_of(&open->chunk, event)->events);
}

static void convert_times(struct jfrf_sample_reader *r)
{
    struct jfrf_chunk *chunk = &r->open->chunk;
    const size_t count = r->rows.count, width = r->rows.width;
    for (size_t i = 0; i < count; i++)
        r->samples[i].offset = r->rows.offsets[i];
    if (jfrf_field_is_plain(r->time, JFRF_LONG) && r->time->time_unit == JFRF_AT_TICKS) {
        const uint64_t *ticks = jfrf_column_of(&r->rows, r->time);
        for (size_t i = 0; i < count; i++)
            r->samples[i].time_ns = jfrf_ticks_to_epoch_ns(chunk, ticks[i * width]);
        return;
    }
    for (size_t i = 0; i < count; i++)
        r->samples[i].time_ns = r->time ? jfrf_value_ns(chunk, jfrf_row_value(&r->rows, i, r->time))
                                        : chunk->header.start_ns;
}

static void convert_lengths(struct jfrf_sample_reader *r)
{
    for (size_t i = 0; i < r->rows.count; i++) {
        int64_t length = jfrf_value_ns(&r->open->chunk, jfrf_row_value(&r->rows, i, r->length));
        r->samples[i].length_ns = JFRF_MAX(length, 0);
    }
}

static void convert_durations(struct jfrf_sample_reader *r)
{
    for (size_t i = 0; i < r->rows.count; i++) {
        int64_t ns = jfrf_value_ns(&r->open->chunk, jfrf_row_value(&r->rows, i, r->duration));
        r->samples[i].duration_ns = JFRF_MAX(ns, 0);
    }
}

static jfrf_amount amount_of(const struct jfrf_sample_reader *r, size_t row)
{
    struct jfrf_chunk *chunk = &r->open->chunk;
    const struct jfrf_event_rows *rows = &r->rows;
    int64_t count = r->count ? jfrf_value_integer(chunk, jfrf_row_value(rows, row, r->count)) : 1;
    int64_t weight = r->weight ? jfrf_value_ns(chunk, jfrf_row_value(rows, row, r->weight)) : count;
    if (r->factor)
        weight = jfrf_clamp((double)weight *
                            jfrf_value_real(chunk, jfrf_row_value(rows, row, r->factor)));
    return (jfrf_amount){(uint64_t)JFRF_MAX(count, 0), (uint64_t)JFRF_MAX(weight, 0)};
}

/* Tells whether every event stands for some samples. */
static bool convert_amounts(struct jfrf_sample_reader *r)
{
    const size_t count = r->rows.count, width = r->rows.width;
    bool all_count = true;
    if (!r->count && !r->factor && !r->weight) {
        for (size_t i = 0; i < count; i++)
            r->samples[i].amount = (jfrf_amount){1, 1};
    } else if (!r->count && !r->factor && jfrf_field_is_plain(r->weight, JFRF_LONG) &&
               !r->weight->time_unit) {
        const uint64_t *weights = jfrf_column_of(&r->rows, r->weight);
        for (size_t i = 0; i < count; i++)
            r->samples[i].amount =
                (jfrf_amount){1, (uint64_t)JFRF_MAX((int64_t)weights[i * width], 0)};
    } else {
        for (size_t i = 0; i < count; i++) {
            r->samples[i].amount = amount_of(r, i);
            all_count &= r->samples[i].amount.count > 0;
        }
    }
    return all_count;
}

static void convert_stacks(struct jfrf_sample_reader *r)
{
    uint32_t positions[JFRF_ROWS_AT_ONCE];
    const struct jfrf_type *type = r->open->resolver.stacks.type;
    if (jfrf_field_is_key(r->stack) && r->stack->type == type)
        jfrf_pool_find_all(&r->open->chunk, type, jfrf_column_of(&r->rows, r->stack), r->rows.width,
                           r->rows.count, positions);
    else
        memset(positions, 0xFF, sizeof positions);
    for (size_t i = 0, count = r->rows.count; i < count; i++)
        r->samples[i].stack = positions[i];
}

static void convert_symbols(struct jfrf_sample_reader *r, const struct jfrf_field_path *path,
                            enum jfrf_role role, uint32_t *ids)
{
    struct jfrf_open_chunk *open = r->open;
    const struct jfrf_field *field = path->steps[0];
    if (path->count == 1 && jfrf_field_is_key(field)) {
        jfrf_pool_find_all(&open->chunk, field->type, jfrf_column_of(&r->rows, field),
                           r->rows.width, r->rows.count, ids);
        jfrf_resolve_all(&open->resolver, field, role, ids, r->rows.count);
        return;
    }
    for (size_t i = 0; i < r->rows.count; i++)
        ids[i] = jfrf_resolve_as(
            &open->resolver,
            jfrf_path_follow(&open->chunk, path, jfrf_row_value(&r->rows, i, field)), role);
}

static void convert_fields(struct jfrf_sample_reader *r)
{
    static const enum jfrf_role roles[JFRF_SAMPLE_FIELDS] = {
        [JFRF_STATE_FIELD] = JFRF_AS_NAME, [JFRF_CLASS_FIELD] = JFRF_AS_CLASS};
    struct jfrf_field_values values[JFRF_ROWS_AT_ONCE] = {0};
    const size_t count = r->rows.count;
    for (size_t field = 0; field < JFRF_SAMPLE_FIELDS; field++) {
        uint32_t names[JFRF_ROWS_AT_ONCE];
        const bool has_path = r->paths[field].count;
        if (has_path)
            convert_symbols(r, &r->paths[field], roles[field], names);
        for (size_t i = 0; i < count; i++)
            values[i].names[field] = has_path ? names[i] : r->fixed.names[field];
    }
    for (size_t i = 0; r->named.is_needed && i < count; i++)
        jfrf_read_named_fields(&r->named, r->samples[i].offset, r->samples[i].thread,
                               r->samples[i].time_ns, &values[i]);
    for (size_t i = 0; i < count; i++)
        r->samples[i].fields = i && memcmp(&values[i], &values[i - 1], sizeof *values) == 0
                                   ? r->samples[i - 1].fields
                                   : jfrf_add_fields(r->open->symbols, values[i]);
}

static void convert_threads(struct jfrf_sample_reader *r)
{
    uint32_t threads[JFRF_ROWS_AT_ONCE];
    convert_symbols(r, &(struct jfrf_field_path){{r->thread}, 1}, JFRF_AS_THREAD, threads);
    for (size_t i = 0, count = r->rows.count; i < count; i++)
        r->samples[i].thread = threads[i];
}

/* A first that is damaged has no row. */
static void find_repeats(struct jfrf_sample_reader *r)
{
    for (size_t i = 0; i < r->rows.count; i++) {
        while (r->repeats->offset != r->rows.offsets[i])
            r->repeats++;
        r->samples[i].repeats = r->repeats->amount.count ? r->repeats : NULL;
    }
}

size_t jfrf_read_samples(struct jfrf_sample_reader *r)
{
    size_t count = 0;
    while (!count && jfrf_event_rows_next(&r->rows)) {
        convert_times(r);
        if (r->length)
            convert_lengths(r);
        if (r->duration)
            convert_durations(r);
        if (r->keys != JFRF_NO_KEYS)
            convert_threads(r);
        if (r->keys == JFRF_ALL_KEYS) {
            convert_stacks(r);
            convert_fields(r);
        }
        if (r->repeats)
            find_repeats(r);
        if (convert_amounts(r))
            count = r->rows.count;
        else
            for (size_t i = 0; i < r->rows.count; i++)
                if (r->samples[i].amount.count)
                    r->samples[count++] = r->samples[i];
    }
    return count;
}
