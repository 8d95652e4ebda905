/* The events' fields are decoded into a table, which is then converted a column at a time, so that
 * what a column's type calls for is decided once and not for each event. */
#include "samples/sample_reader.h"

#include "base/quantity.h"

struct table {
    const uint64_t *bits; /* `field_count` to a row */
    uint32_t ends[JFRF_SAMPLES_AT_ONCE];
    size_t rows;
};

static const struct jfrf_field *need(struct jfrf_sample_reader *r, const char *name)
{
    const struct jfrf_field *field = jfrf_field_named(r->type, name);
    if (field)
        r->field_count = JFRF_MAX(r->field_count, (size_t)(field - r->type->fields) + 1);
    return field;
}

void jfrf_sample_reader_start(struct jfrf_sample_reader *r, struct jfrf_chunk_job *job,
                              const struct jfrf_sampler_type *source, bool wants_keys)
{
    *r = (struct jfrf_sample_reader){
        .job = job, .type = jfrf_chunk_job_type_of(job, source), .wants_keys = wants_keys};
    r->time = need(r, "startTime");
    r->count = need(r, source->count_field);
    r->weight = need(r, source->weight_field);
    r->factor = need(r, source->factor_field);
    if (wants_keys) {
        r->stack = need(r, "stackTrace");
        r->state = need(r, "state");
        r->class_name = need(r, source->class_field);
        r->thread = need(r, jfrf_thread_field(r->type));
        r->fixed_state = jfrf_add_name(job->symbols, jfrf_span_of(source->state));
    }
    jfrf_ids events = jfrf_contents_of(&job->chunk, r->type)->events;
    size_t most_rows = JFRF_MIN(events.count, (size_t)JFRF_SAMPLES_AT_ONCE);
    if (events.count &&
        jfrf_chunk_spend(&job->chunk, job->chunk.bytes, events.count * r->field_count) &&
        JFRF_RESERVE(job->chunk.context, job->bits, most_rows * r->field_count + 1)) {
        r->next = events.items;
        r->end = events.items + events.count;
    }
}

/* The same events may be read several times, and are lost only once. */
static void lose_event(struct jfrf_sample_reader *r, uint32_t offset, uint32_t end)
{
    struct jfrf_chunk *chunk = &r->job->chunk;
    uint64_t *known = &chunk->contents.items[r->type->index].lost_bytes;
    jfrf_chunk_damaged(chunk, chunk->bytes + offset, "a %s runs past its size", r->type->name);
    r->lost_bytes += end - offset;
    if (r->lost_bytes > *known) {
        chunk->lost_bytes += r->lost_bytes - *known;
        *known = r->lost_bytes;
    }
}

/* The short way, for an event of under 128 bytes whose fields, as far as they are needed, are
 * varints that each fit a word. It returns the event's end, or NULL for any other. */
JFRF_INLINE const uint8_t *decode_short_event(jfrf_varint_extractor *extract, const uint8_t *event,
                                              uint64_t *bits, size_t count)
{
    const uint8_t *end = event + *event, *pos = event + 2 + (event[1] >> 7);
    if ((event[0] | pos[-1]) >= 0x80)
        return NULL;
    pos = jfrf_read_short_varints(extract, pos, bits, count);
    return pos && pos <= end ? end : NULL;
}

__attribute__((noinline)) static const uint8_t *decode_event(struct jfrf_sample_reader *r,
                                                             uint32_t offset, uint64_t *bits)
{
    struct jfrf_chunk *chunk = &r->job->chunk;
    struct jfrf_cursor c = jfrf_event_payload(chunk, offset);
    jfrf_read_fields(chunk, &c, r->type, r->field_count, bits);
    if (c.failed_at)
        lose_event(r, offset, (uint32_t)(c.end - chunk->bytes));
    return c.failed_at ? NULL : c.end;
}

JFRF_INLINE void decode_events(struct jfrf_sample_reader *r, struct table *table,
                               jfrf_varint_extractor *extract)
{
    const uint8_t *bytes = r->job->chunk.bytes;
    const size_t width = r->field_count, size = r->job->chunk.size;
    const uint32_t *next = r->next, *end = next + JFRF_MIN(r->end - next, JFRF_SAMPLES_AT_ONCE);
    const bool may_be_short = width <= r->type->leading_varints && (size - end[-1]) / 8 > width;
    uint64_t *bits = r->job->bits.items;
    uint32_t *row_end = table->ends;
    for (; next < end; next++) {
        __builtin_prefetch(bytes + *next + JFRF_READ_AHEAD);
        const uint8_t *event_end =
            may_be_short ? decode_short_event(extract, bytes + *next, bits, width) : NULL;
        if (JFRF_LIKELY(event_end) || (event_end = decode_event(r, *next, bits))) {
            *row_end++ = (uint32_t)(event_end - bytes);
            bits += width;
        }
    }
    r->next = next;
    table->bits = r->job->bits.items;
    table->rows = (size_t)(row_end - table->ends);
}

#ifdef JFRF_AVX2
JFRF_AVX2 static void decode_events_by_pext(struct jfrf_sample_reader *r, struct table *table)
{
    decode_events(r, table, jfrf_extract_pext);
}
#endif

static void fill_table(struct jfrf_sample_reader *r, struct table *table)
{
#ifdef JFRF_AVX2
    if (jfrf_has_fast_pext()) {
        decode_events_by_pext(r, table);
        return;
    }
#endif
    decode_events(r, table, jfrf_extract_portable);
}

JFRF_INLINE struct jfrf_value value_at(const struct jfrf_sample_reader *r,
                                       const struct table *table, size_t row,
                                       const struct jfrf_field *field)
{
    return jfrf_field_value(r->type, field, table->bits + row * r->field_count, table->ends[row]);
}

static const uint64_t *column_of(const struct jfrf_sample_reader *r, const struct table *table,
                                 const struct jfrf_field *field)
{
    return table->bits + (field - r->type->fields);
}

static void convert_times(struct jfrf_sample_reader *r, const struct table *table)
{
    struct jfrf_chunk *chunk = &r->job->chunk;
    const size_t rows = table->rows, width = r->field_count;
    if (jfrf_field_is_plain(r->time, JFRF_LONG) && r->time->time_unit == JFRF_AT_TICKS) {
        const uint64_t *ticks = column_of(r, table, r->time);
        for (size_t i = 0; i < rows; i++)
            r->samples[i].time_ns = jfrf_ticks_to_epoch_ns(chunk, ticks[i * width]);
        return;
    }
    for (size_t i = 0; i < rows; i++)
        r->samples[i].time_ns =
            r->time ? jfrf_value_ns(chunk, value_at(r, table, i, r->time)) : chunk->header.start_ns;
}

/* Tells whether every event stands for some samples. */
static bool convert_amounts(struct jfrf_sample_reader *r, const struct table *table)
{
    struct jfrf_chunk *chunk = &r->job->chunk;
    if (!r->count && !r->weight && !r->factor) {
        for (size_t i = 0, rows = table->rows; i < rows; i++)
            r->samples[i].amount = (jfrf_amount){1, 1};
        return true;
    }
    bool all_count = true;
    for (size_t i = 0; i < table->rows; i++) {
        int64_t count = r->count ? jfrf_value_integer(chunk, value_at(r, table, i, r->count)) : 1;
        int64_t weight = r->weight ? jfrf_value_ns(chunk, value_at(r, table, i, r->weight)) : count;
        if (r->factor)
            weight = jfrf_clamp((double)weight *
                                jfrf_value_real(chunk, value_at(r, table, i, r->factor)));
        r->samples[i].amount =
            (jfrf_amount){(uint64_t)JFRF_MAX(count, 0), (uint64_t)JFRF_MAX(weight, 0)};
        all_count &= count > 0;
    }
    return all_count;
}

static void convert_stacks(struct jfrf_sample_reader *r, const struct table *table, uint32_t *ids)
{
    const struct jfrf_type *type = r->job->resolver.stacks.type;
    if (!jfrf_field_is_key(r->stack) || r->stack->type != type) {
        memset(ids, 0xFF, table->rows * sizeof *ids);
        return;
    }
    jfrf_pool_find_all(&r->job->chunk, type, column_of(r, table, r->stack), r->field_count,
                       table->rows, ids);
}

static void convert_names(struct jfrf_sample_reader *r, const struct table *table,
                          const struct jfrf_field *field, enum jfrf_role role, uint32_t *ids)
{
    struct jfrf_resolver *resolver = &r->job->resolver;
    bool is_object = role == JFRF_AS_CLASS && jfrf_equal(field->type->name, "jdk.types.OldObject");
    if (jfrf_field_is_key(field) && !is_object) {
        jfrf_pool_find_all(&r->job->chunk, field->type, column_of(r, table, field), r->field_count,
                           table->rows, ids);
        jfrf_resolve_all(resolver, field, role, ids, table->rows);
        return;
    }
    for (size_t i = 0; i < table->rows; i++) {
        struct jfrf_value value = value_at(r, table, i, field);
        ids[i] = jfrf_resolve_as(
            resolver, is_object ? jfrf_member(&r->job->chunk, value, "type") : value, role);
    }
}

static void convert_keys(struct jfrf_sample_reader *r, const struct table *table)
{
    uint32_t stacks[JFRF_SAMPLES_AT_ONCE], threads[JFRF_SAMPLES_AT_ONCE];
    uint32_t states[JFRF_SAMPLES_AT_ONCE], classes[JFRF_SAMPLES_AT_ONCE];
    convert_stacks(r, table, stacks);
    convert_names(r, table, r->thread, JFRF_AS_THREAD, threads);
    if (r->state)
        convert_names(r, table, r->state, JFRF_AS_NAME, states);
    if (r->class_name)
        convert_names(r, table, r->class_name, JFRF_AS_CLASS, classes);
    for (size_t i = 0, rows = table->rows; i < rows; i++)
        r->samples[i].key = (struct jfrf_group_key){.stack = stacks[i],
                                                    .thread = threads[i],
                                                    .state = r->state ? states[i] : r->fixed_state,
                                                    .class_name = r->class_name ? classes[i] : 0};
}

size_t jfrf_read_samples(struct jfrf_sample_reader *r)
{
    size_t count = 0;
    while (!count && r->next != r->end) {
        struct table table;
        fill_table(r, &table);
        convert_times(r, &table);
        if (r->wants_keys)
            convert_keys(r, &table);
        if (convert_amounts(r, &table))
            count = table.rows;
        else
            for (size_t i = 0; i < table.rows; i++)
                if (r->samples[i].amount.count)
                    r->samples[count++] = r->samples[i];
    }
    return count;
}
