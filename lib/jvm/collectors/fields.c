/* Which fields and spans there are. They are listed only for a request that can use them. */
#include "events/field_reader.h"
#include "events/field_text.h"
#include "jvm/collector.h"

static const struct jfrf_stat stats[] = {
    /* By event type and field. A weight counts the chunks whose samples did not keep the field. */
    {"fields.names", .type = &jfrf_by_two_names},
    /* The types that give their fields to other events, and whether a profiler wrote them. The
     * weight is 0 for one that is joined by an id, and so has no duration. */
    {"fields.spans", .type = &jfrf_by_name},
    {"fields.span_ns", .type = &jfrf_sum}, /* of the outermost spans */
    /* Those of them that began in an earlier chunk of their input, and their time there. */
    {"fields.cut_spans", .type = &jfrf_sum},
    {"fields.cut_span_ns", .type = &jfrf_sum},
    {0},
};

static void list_field(const struct jfrf_collecting *c, uint32_t type, const char *name,
                       bool is_kept)
{
    struct jfrf_open_chunk *open = c->open;
    if (jfrf_chunk_spend(&open->chunk, open->chunk.bytes, strlen(name)))
        jfrf_collect_by(c, "fields.names", type, jfrf_add_name(open->symbols, jfrf_bytes_of(name)),
                        !is_kept && !jfrf_is_among(&open->request->fields, name));
}

static void list_path(const struct jfrf_collecting *c, const struct jfrf_type *event, uint32_t type,
                      const char *name)
{
    if (jfrf_path_to_text(&c->open->chunk, event, name).count > 1)
        list_field(c, type, name, false);
}

/* Other reports are spared the many types that can only be counted by the option `event`. */
static bool may_have_samples(const struct jfrf_request *request, const struct jfrf_type *event)
{
    return !jfrf_request_wants_samples(request) || request->event || request->where.count ||
           request->by_field || jfrf_field_named(event, "stackTrace");
}

static void list_type(const struct jfrf_collecting *c, const struct jfrf_type *event)
{
    struct jfrf_open_chunk *open = c->open;
    const struct jfrf_request *request = open->request;
    struct jfrf_span_type span;
    const bool is_span = jfrf_is_span_type(open, event, &span),
               is_root = jfrf_equal(event->name, JFRF_ROOT_EVENT);
    if ((!is_span && !is_root && !may_have_samples(request, event)) ||
        !jfrf_chunk_spend(&open->chunk, open->chunk.bytes, strlen(event->name)))
        return;
    const uint32_t type = jfrf_add_name(open->symbols, jfrf_bytes_of(event->name));
    if (is_span || is_root)
        jfrf_collect_by(c, "fields.spans", type, open->is_profiler, is_span);
    if (is_span && span.endpoint && !span.names_endpoint)
        list_field(c, type, JFRF_ENDPOINT, request->keeps_endpoint);
    const struct jfrf_field *ids = jfrf_first_context_id(event);
    for (const struct jfrf_field *f = event->fields; f < event->fields + event->field_count; f++) {
        const bool is_context = is_span   ? jfrf_is_context_field(&span, f)
                                : is_root ? jfrf_is_root_context(f->name)
                                          : jfrf_is_own_context(ids, f);
        if (jfrf_field_has_text(f))
            list_field(c, type, f->name,
                       request->keeps_context &&
                           (is_context || jfrf_equal(f->name, JFRF_ENDPOINT)));
    }
    JFRF_EACH(name, request->fields)
        list_path(c, event, type, *name);
    JFRF_EACH(condition, request->where)
        list_path(c, event, type, condition->field);
}

static void read_all(const struct jfrf_collecting *c)
{
    struct jfrf_open_chunk *open = c->open;
    const struct jfrf_request *request = open->request;
    if (jfrf_request_wants_samples(request) && !jfrf_request_reads_fields(request) &&
        !request->span.count)
        return;
    JFRF_EACH(event, open->chunk.types.table)
        if (jfrf_contents_of(&open->chunk, event)->events.count)
            list_type(c, event);
    if (jfrf_request_reads_fields(request) && jfrf_spans_of(open)->all.count)
        jfrf_collect(c, "fields.span_ns",
                     (int64_t)jfrf_span_time_within(&open->spans, open->window).weight);
}

const struct jfrf_collector jfrf_fields_collector = {stats, read_all};
