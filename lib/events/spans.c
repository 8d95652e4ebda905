#include "events/spans.h"

#include "base/quantity.h"
#include "events/chunk_events.h"
#include "events/field_text.h"

static bool is_chosen(const struct jfrf_request *request, const struct jfrf_type *event)
{
    JFRF_EACH(list, request->span)
        if (jfrf_event_is_listed(*list, event->name))
            return true;
    return false;
}

/* Early writers of these two lack the annotation. */
static bool is_contextual(const struct jfrf_type *event, const struct jfrf_field *field)
{
    return field->is_contextual ||
           (jfrf_equal(field->name, "tag") && jfrf_equal(event->name, "profiler.Span")) ||
           (jfrf_equal(field->name, "method") && jfrf_equal(event->name, "jdk.MethodTrace"));
}

bool jfrf_is_context_field(const struct jfrf_span_type *type, const struct jfrf_field *field)
{
    return jfrf_field_has_text(field) &&
           (type->is_chosen || field == type->endpoint || is_contextual(type->event, field));
}

static bool is_text(const struct jfrf_field *field)
{
    const struct jfrf_type *type = field->type;
    if (type->primitive == JFRF_STRUCT && type->field_count == 1)
        type = type->fields->type;
    return !field->is_array && type->primitive == JFRF_STRING;
}

bool jfrf_is_span_type(const struct jfrf_open_chunk *open, const struct jfrf_type *event,
                       struct jfrf_span_type *type)
{
    *type = (struct jfrf_span_type){event, .is_chosen = is_chosen(open->request, event)};
    bool is_span = type->is_chosen;
    for (const struct jfrf_field *f = event->fields; f < event->fields + event->field_count; f++) {
        bool is_context = type->is_chosen || is_contextual(event, f);
        is_span |= is_context;
        if (is_context && !type->endpoint && is_text(f))
            type->endpoint = f;
    }
    if (!is_span || !jfrf_field_named(event, "duration"))
        return false;
    const struct jfrf_field *named = jfrf_field_named(event, JFRF_ENDPOINT);
    type->names_endpoint = named;
    if (named || jfrf_equal(event->name, "jdk.MethodTrace"))
        type->endpoint = named;
    return true;
}

static void add_spans(struct jfrf_open_chunk *open, struct jfrf_spans *spans, uint32_t type)
{
    struct jfrf_chunk *chunk = &open->chunk;
    const struct jfrf_type *event = spans->types.items[type].event;
    const struct jfrf_field *start = jfrf_field_named(event, "startTime"),
                            *duration = jfrf_field_named(event, "duration"),
                            *thread = jfrf_field_named(event, jfrf_thread_field(event));
    JFRF_EACH(offset, jfrf_contents_of(chunk, event)->events) {
        struct jfrf_value value = jfrf_event_value(chunk, event, *offset);
        struct jfrf_value on = jfrf_member_at(chunk, value, thread);
        if (!jfrf_resolve(chunk, on).field)
            continue;
        struct jfrf_thread_span span = {
            .start_ns = jfrf_value_ns(chunk, jfrf_member_at(chunk, value, start)),
            .thread = jfrf_resolve_as(&open->resolver, on, JFRF_AS_THREAD),
            .type = type,
            .offset = *offset};
        int64_t length = jfrf_value_ns(chunk, jfrf_member_at(chunk, value, duration));
        if (length >= 0 && !__builtin_add_overflow(span.start_ns, length, &span.end_ns))
            (void)JFRF_PUSH(chunk->context, spans->all, span);
    }
}

/* Of two with the same times, the outer one is written last. */
static int outer_first(const void *left, const void *right)
{
    const struct jfrf_thread_span *a = left, *b = right;
    if (a->thread != b->thread)
        return JFRF_ORDER(a->thread, b->thread);
    if (a->start_ns != b->start_ns)
        return JFRF_ORDER(a->start_ns, b->start_ns);
    return a->end_ns != b->end_ns ? JFRF_ORDER(b->end_ns, a->end_ns)
                                  : JFRF_ORDER(b->offset, a->offset);
}

static void link_spans(struct jfrf_spans *spans)
{
    struct jfrf_thread_span *all = spans->all.items;
    uint32_t around[JFRF_DEEPEST_SPAN], kept = 0;
    size_t depth = 0;
    JFRF_EACH(span, spans->all) {
        while (depth && (all[around[depth - 1]].thread != span->thread ||
                         all[around[depth - 1]].end_ns <= span->end_ns))
            depth--;
        if (depth == JFRF_DEEPEST_SPAN) {
            spans->too_deep++;
            continue;
        }
        span->outer = depth ? around[depth - 1] : JFRF_NONE;
        around[depth++] = kept;
        all[kept++] = *span;
    }
    spans->all.count = kept;
}

static void index_roots(struct jfrf_open_chunk *open, struct jfrf_spans *spans)
{
    struct jfrf_chunk *chunk = &open->chunk;
    const struct jfrf_type *type = jfrf_type_named(&chunk->types, JFRF_ROOT_EVENT);
    JFRF_EACH(offset, jfrf_contents_of(chunk, type)->events) {
        int64_t id =
            jfrf_integer_of(open, jfrf_event_value(chunk, type, *offset), JFRF_ROOT_ID_FIELD);
        uint32_t root = id ? JFRF_FIND_OR_ADD(chunk->context, spans->roots, &id) : JFRF_NONE;
        if (root != JFRF_NONE)
            spans->roots.items[root].offset = *offset;
    }
    spans->root_type = spans->roots.count ? type : NULL;
}

const struct jfrf_spans *jfrf_spans_of(struct jfrf_open_chunk *open)
{
    struct jfrf_spans *spans = &open->spans;
    struct jfrf_chunk *chunk = &open->chunk;
    if (spans->is_indexed)
        return spans;
    spans->is_indexed = true;
    spans->types.count = spans->all.count = spans->too_deep = 0;
    JFRF_TABLE_CLEAR(chunk->context, spans->roots);
    JFRF_EACH(event, chunk->types.table) {
        struct jfrf_span_type type;
        if (jfrf_contents_of(chunk, event)->events.count && jfrf_is_span_type(open, event, &type) &&
            JFRF_PUSH(chunk->context, spans->types, type))
            add_spans(open, spans, (uint32_t)spans->types.count - 1);
    }
    JFRF_SORT(spans->all, outer_first);
    link_spans(spans);
    index_roots(open, spans);
    return spans;
}

void jfrf_spans_release(struct jfrf_context *context, struct jfrf_spans *spans)
{
    JFRF_RELEASE(context, spans->types);
    JFRF_RELEASE(context, spans->all);
    JFRF_TABLE_RELEASE(context, spans->roots);
}

jfrf_amount jfrf_span_time_within(const struct jfrf_spans *spans, struct jfrf_window window)
{
    jfrf_amount sum = {0};
    JFRF_EACH(span, spans->all) {
        const int64_t from_ns = JFRF_MAX(span->start_ns, window.from_ns),
                      to_ns = JFRF_MIN(span->end_ns, window.to_ns);
        if (span->outer == JFRF_NONE && from_ns < to_ns)
            sum = (jfrf_amount){sum.count + 1,
                                jfrf_add_weights(sum.weight, (uint64_t)(to_ns - from_ns))};
    }
    return sum;
}

void jfrf_spans_at(const struct jfrf_spans *spans, uint32_t thread, int64_t time_ns,
                   struct jfrf_open_spans *found)
{
    const struct jfrf_thread_span *all = spans->all.items;
    size_t low = 0;
    for (size_t high = spans->all.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (all[middle].thread != thread ? all[middle].thread < thread
                                         : all[middle].start_ns <= time_ns)
            low = middle + 1;
        else
            high = middle;
    }
    found->count = 0;
    for (uint32_t i = (uint32_t)low - 1;
         i != JFRF_NONE && all[i].thread == thread && found->count < JFRF_DEEPEST_SPAN;) {
        if (all[i].end_ns < time_ns)
            i = all[i].outer;
        else
            found->items[found->count++] = &all[i--];
    }
}

const struct jfrf_thread_span *jfrf_request_among(const struct jfrf_spans *spans,
                                                  const struct jfrf_open_spans *found)
{
    const struct jfrf_thread_span *request = NULL;
    for (size_t i = 0; i < found->count; i++) {
        const struct jfrf_span_type *type = jfrf_type_of_span(spans, found->items[i]);
        if (type->names_endpoint)
            return found->items[i];
        if (type->endpoint && !request)
            request = found->items[i];
    }
    return request;
}

struct jfrf_value jfrf_span_event(struct jfrf_open_chunk *open, const struct jfrf_thread_span *span)
{
    return jfrf_event_value(&open->chunk, jfrf_type_of_span(&open->spans, span)->event,
                            span->offset);
}

uint32_t jfrf_span_endpoint(struct jfrf_open_chunk *open, const struct jfrf_thread_span *span)
{
    return jfrf_value_as_name(open,
                              jfrf_member_at(&open->chunk, jfrf_span_event(open, span),
                                             jfrf_type_of_span(&open->spans, span)->endpoint));
}

struct jfrf_value jfrf_root_event(struct jfrf_open_chunk *open, int64_t root_id)
{
    const struct jfrf_spans *spans = jfrf_spans_of(open);
    uint32_t root = JFRF_FIND(open->chunk.context, spans->roots, &root_id);
    return root == JFRF_NONE
               ? JFRF_ABSENT
               : jfrf_event_value(&open->chunk, spans->root_type, spans->roots.items[root].offset);
}
