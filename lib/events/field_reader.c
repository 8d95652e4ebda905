#include "events/field_reader.h"

#include "frames/named_fields.h"
#include "request/filters.h"

/* What a value comes to. */
struct reading {
    bool is_there, passes;
    uint32_t pair; /* 0 unless it is kept */
};

/* A span or a constant serves many samples, so each is read about once. */
struct remembered {
    enum origin { NOWHERE, OWN_VALUE, SPAN, ROOT } origin;
    uint64_t place;
    struct reading reading;
};

enum { REMEMBERED = 256 };

struct jfrf_wanted_field {
    const char *name;
    uint32_t name_id;
    bool is_kept, is_endpoint;
    enum jfrf_sample_field slot;
    struct jfrf_field_path own;
    struct reading absent;
    struct remembered recent[REMEMBERED];
};

struct jfrf_field_path jfrf_path_to_text(struct jfrf_chunk *chunk, const struct jfrf_type *type,
                                         const char *name)
{
    const struct jfrf_field_path none = {0};
    if (!type || !jfrf_chunk_spend(chunk, chunk->bytes, type->field_count))
        return none;
    const struct jfrf_field *field = jfrf_field_named(type, name);
    if (field)
        return jfrf_field_has_text(field) ? (struct jfrf_field_path){{field}, 1} : none;
    const struct jfrf_field_path path = jfrf_path_compile(type, name);
    size_t steps = 1;
    for (; *name; name++)
        steps += *name == '.';
    return path.count == steps ? path : none;
}

static struct jfrf_value value_at(struct jfrf_chunk *chunk, struct jfrf_value event,
                                  const struct jfrf_field_path *path)
{
    return jfrf_path_follow(chunk, path, jfrf_member_at(chunk, event, path->steps[0]));
}

static void want(struct jfrf_field_reader *r, const char *name, bool is_kept)
{
    struct jfrf_open_chunk *open = r->open;
    struct jfrf_chunk *chunk = &open->chunk;
    if (!jfrf_chunk_spend(chunk, chunk->bytes, strlen(name)))
        return;
    JFRF_EACH(field, r->wanted) {
        if (jfrf_equal(field->name, name)) {
            field->is_kept |= is_kept;
            return;
        }
    }
    const size_t index = r->wanted.count;
    if (index == JFRF_MOST_NAMED_FIELDS || !JFRF_EXTEND(chunk->context, r->wanted, index + 1))
        return;
    struct jfrf_wanted_field *field = &r->wanted.items[index];
    field->name_id = jfrf_add_name(open->symbols, jfrf_bytes_of(name));
    field->name = name;
    field->is_kept = is_kept;
    field->is_endpoint = jfrf_equal(name, JFRF_ENDPOINT);
    field->slot = jfrf_sample_field_named(name);
    field->own = jfrf_path_to_text(chunk, r->event, name);
    field->absent.passes = jfrf_value_passes(open->request, name, "");
}

const struct jfrf_field *jfrf_first_context_id(const struct jfrf_type *event)
{
    const struct jfrf_field *f = event->fields, *end = f + event->field_count;
    while (f < end && !jfrf_equal(f->name, "spanId") && !jfrf_equal(f->name, "contextId"))
        f++;
    return f;
}

static void want_context(struct jfrf_field_reader *r)
{
    struct jfrf_chunk *chunk = &r->open->chunk;
    const struct jfrf_field *ids = jfrf_first_context_id(r->event);
    if (r->root_id)
        want(r, JFRF_OPERATION, true);
    for (uint32_t i = 0; i < r->event->field_count; i++)
        if (jfrf_is_own_context(ids, &r->event->fields[i]))
            want(r, r->event->fields[i].name, true);
    JFRF_EACH(type, r->spans->types) {
        if (!jfrf_chunk_spend(chunk, chunk->bytes, type->event->field_count))
            break;
        for (uint32_t i = 0; i < type->event->field_count; i++)
            if (jfrf_is_context_field(type, &type->event->fields[i]))
                want(r, type->event->fields[i].name, true);
    }
}

static int by_name(const void *a, const void *b)
{
    return strcmp(((const struct jfrf_wanted_field *)a)->name,
                  ((const struct jfrf_wanted_field *)b)->name);
}

void jfrf_field_reader_start(struct jfrf_field_reader *r, struct jfrf_open_chunk *open,
                             const struct jfrf_type *event)
{
    const struct jfrf_request *request = open->request;
    *r = (struct jfrf_field_reader){open, .event = event};
    if (!jfrf_request_reads_fields(request))
        return;
    r->spans = jfrf_spans_of(open);
    r->root_id = r->spans->root_type ? jfrf_field_named(event, JFRF_ROOT_ID_FIELD) : NULL;
    JFRF_EACH(condition, request->where)
        want(r, condition->field, false);
    JFRF_EACH(name, request->fields)
        want(r, *name, true);
    if (request->keeps_endpoint)
        want(r, JFRF_ENDPOINT, true);
    if (request->keeps_context)
        want_context(r);
    JFRF_SORT(r->wanted, by_name);
    r->is_needed = jfrf_request_selects_by_fields(request);
    JFRF_EACH(field, r->wanted)
        r->is_needed |= field->own.count || r->root_id || r->spans->all.count;
}

void jfrf_field_reader_release(struct jfrf_field_reader *r)
{
    if (r->open)
        JFRF_RELEASE(r->open->chunk.context, r->wanted);
}

static struct reading read_text(struct jfrf_field_reader *r, const struct jfrf_wanted_field *field,
                                struct jfrf_bytes text)
{
    struct jfrf_symbols *symbols = r->open->symbols;
    if (!text.size)
        return field->absent;
    struct reading reading = {true, jfrf_value_passes(r->open->request, field->name, text.bytes),
                              0};
    if (reading.passes && field->is_kept)
        reading.pair = r->keeps_every_value ? jfrf_add_exact_pair(symbols, field->name_id, text)
                                            : jfrf_add_pair(symbols, field->name_id, text);
    return reading;
}

/* Tells whether `*slot` has its reading already. Otherwise the caller must set that. */
static bool recall(struct jfrf_wanted_field *field, enum origin origin, uint64_t place,
                   struct reading **slot)
{
    struct remembered *known = &field->recent[(place * 0x9E3779B97F4A7C15 >> 32) % REMEMBERED];
    const bool is_known = known->origin == origin && known->place == place;
    known->origin = origin;
    known->place = place;
    *slot = &known->reading;
    return is_known;
}

static struct reading read_own(struct jfrf_field_reader *r, struct jfrf_wanted_field *field,
                               struct jfrf_value event)
{
    struct jfrf_chunk *chunk = &r->open->chunk;
    const struct jfrf_value first = jfrf_member_at(chunk, event, field->own.steps[0]);
    struct reading *slot;
    if (!first.field)
        return field->absent;
    if (!recall(field, OWN_VALUE, first.bits, &slot))
        *slot = read_text(r, field,
                          jfrf_value_as_text(r->open, jfrf_path_follow(chunk, &field->own, first)));
    return *slot;
}

static struct reading read_span(struct jfrf_field_reader *r, struct jfrf_wanted_field *field,
                                const struct jfrf_thread_span *span)
{
    struct jfrf_chunk *chunk = &r->open->chunk;
    struct reading *slot;
    if (recall(field, SPAN, span->offset, &slot))
        return *slot;
    const struct jfrf_span_type *type = jfrf_type_of_span(r->spans, span);
    const struct jfrf_field_path path = field->is_endpoint
                                            ? (struct jfrf_field_path){{type->endpoint}, 1}
                                            : jfrf_path_to_text(chunk, type->event, field->name);
    const struct jfrf_value value = value_at(chunk, jfrf_span_event(r->open, span), &path);
    return *slot = read_text(r, field, jfrf_value_as_text(r->open, value));
}

static struct reading read_root(struct jfrf_field_reader *r, struct jfrf_wanted_field *field,
                                struct jfrf_value event)
{
    struct jfrf_chunk *chunk = &r->open->chunk;
    const int64_t id = jfrf_value_integer(chunk, jfrf_member_at(chunk, event, r->root_id));
    struct reading *slot;
    if (recall(field, ROOT, (uint64_t)id, &slot))
        return *slot;
    const struct jfrf_field_path path = jfrf_path_to_text(chunk, r->spans->root_type, field->name);
    const struct jfrf_value value = value_at(chunk, jfrf_root_event(r->open, id), &path);
    return *slot = read_text(r, field, jfrf_value_as_text(r->open, value));
}

static struct reading read_field(struct jfrf_field_reader *r, struct jfrf_wanted_field *field,
                                 struct jfrf_value event, const struct jfrf_open_spans *around)
{
    struct reading reading = read_own(r, field, event);
    if (!reading.is_there && field->is_endpoint) {
        const struct jfrf_thread_span *request = jfrf_request_among(r->spans, around);
        reading = request ? read_span(r, field, request) : reading;
    }
    for (size_t i = 0; !reading.is_there && !field->is_endpoint && i < around->count; i++)
        reading = read_span(r, field, around->items[i]);
    return !reading.is_there && r->root_id ? read_root(r, field, event) : reading;
}

/* -1 if there is none. */
static int64_t longest_span_ns(const struct jfrf_open_spans *around)
{
    int64_t longest = -1;
    for (size_t i = 0; i < around->count; i++)
        longest = JFRF_MAX(longest, jfrf_span_duration(around->items[i]));
    return longest;
}

void jfrf_read_named_fields(struct jfrf_field_reader *r, uint32_t offset, uint32_t thread,
                            int64_t time_ns, struct jfrf_field_values *values)
{
    struct jfrf_open_chunk *open = r->open;
    const struct jfrf_value event = jfrf_event_value(&open->chunk, r->event, offset);
    struct jfrf_open_spans around;
    jfrf_spans_at(r->spans, thread, time_ns, &around);
    uint32_t pairs[JFRF_MOST_NAMED_FIELDS];
    size_t count = 0;
    const int64_t longest_ns = longest_span_ns(&around);
    bool passes = !open->request->has_slower_than || longest_ns >= open->request->slower_than_ns;
    for (size_t i = 0; passes && i < r->wanted.count; i++) {
        struct jfrf_wanted_field *field = &r->wanted.items[i];
        const uint32_t fixed = field->slot < JFRF_SAMPLE_FIELDS ? values->names[field->slot] : 0;
        if (fixed) {
            passes =
                jfrf_value_passes(open->request, field->name, jfrf_name_at(open->symbols, fixed));
            continue;
        }
        const struct reading reading = read_field(r, field, event, &around);
        passes = reading.passes;
        if (reading.pair)
            pairs[count++] = reading.pair;
    }
    values->passes = passes;
    if (longest_ns >= 0 && jfrf_request_saves_fields(open->request))
        values->longest_span = jfrf_span_length(longest_ns);
    values->named = passes ? jfrf_add_pairs(open->symbols, (struct jfrf_pairs){pairs, count}) : 0;
}
