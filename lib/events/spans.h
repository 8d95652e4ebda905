/* A span is an event whose fields hold for its thread while it lasts: one with a field annotated
 * jdk.jfr.Contextual, a profiler.Span, a jdk.MethodTrace, or one of a type that `--span` names.
 * A chunk's spans are indexed when they are first asked for. */
#ifndef JFRF_EVENTS_SPANS_H
#define JFRF_EVENTS_SPANS_H

#include "format/value.h"
#include "request/window.h"

#include <jfrframes/profile.h>

struct jfrf_open_chunk;

#define JFRF_ENDPOINT "endpoint"

/* Spans that are nested deeper are left out. */
enum { JFRF_DEEPEST_SPAN = 64 };

struct jfrf_span_type {
    const struct jfrf_type *event;
    const struct jfrf_field *endpoint; /* NULL unless its spans are requests */
    bool names_endpoint;               /* that field is called `endpoint` */
    bool is_chosen;                    /* by `--span` */
};

struct jfrf_thread_span {
    int64_t start_ns, end_ns; /* both are inside it, and their difference does not overflow */
    uint32_t thread;          /* among the chunk's symbols */
    uint32_t type, offset;    /* in `types`; and of its event */
    uint32_t outer;           /* the last one before it that ends later, or JFRF_NONE */
};

struct jfrf_spans {
    bool is_indexed;
    JFRF_ARRAY(struct jfrf_span_type) types; /* those that have events */
    JFRF_ARRAY(struct jfrf_thread_span) all; /* by thread and start, whatever the time filter */
    uint64_t too_deep;

    /* Datadog's samples name their request by an id, which an event of `root_type` describes. */
    const struct jfrf_type *root_type; /* NULL if there is no such event */
    JFRF_TABLE(struct {
        int64_t key;
        uint32_t offset;
    })
    roots;
};

#define JFRF_ROOT_EVENT "datadog.Endpoint"
#define JFRF_ROOT_ID_FIELD "localRootSpanId"

const struct jfrf_spans *jfrf_spans_of(struct jfrf_open_chunk *open);
void jfrf_spans_release(struct jfrf_context *context, struct jfrf_spans *spans);

/* Tells whether a type's events are spans, and describes it. It needs no index. */
bool jfrf_is_span_type(const struct jfrf_open_chunk *open, const struct jfrf_type *event,
                       struct jfrf_span_type *type);

/* Whether a span's field describes what happens inside it. Any other is found only by name. */
bool jfrf_is_context_field(const struct jfrf_span_type *type, const struct jfrf_field *field);

/* How many of the outermost spans reach into a window, and their time in it. */
jfrf_amount jfrf_span_time_within(const struct jfrf_spans *spans, struct jfrf_window window);

struct jfrf_open_spans {
    const struct jfrf_thread_span *items[JFRF_DEEPEST_SPAN]; /* innermost first */
    size_t count;
};

void jfrf_spans_at(const struct jfrf_spans *spans, uint32_t thread, int64_t time_ns,
                   struct jfrf_open_spans *found);

/* The innermost span with a field `endpoint`, or else the innermost request, or NULL. */
const struct jfrf_thread_span *jfrf_request_among(const struct jfrf_spans *spans,
                                                  const struct jfrf_open_spans *found);

static inline const struct jfrf_span_type *jfrf_type_of_span(const struct jfrf_spans *spans,
                                                             const struct jfrf_thread_span *span)
{
    return &spans->types.items[span->type];
}

static inline int64_t jfrf_span_duration(const struct jfrf_thread_span *span)
{
    return span->end_ns - span->start_ns;
}

/* Its fields are read as any event's, and spelt by events/field_text.h. */
struct jfrf_value jfrf_span_event(struct jfrf_open_chunk *open,
                                  const struct jfrf_thread_span *span);

/* A name among the chunk's symbols; 0 if the span is no request, or its endpoint is empty. */
uint32_t jfrf_span_endpoint(struct jfrf_open_chunk *open, const struct jfrf_thread_span *span);

/* The datadog.Endpoint for a sample's JFRF_ROOT_ID_FIELD, or an absent value. */
struct jfrf_value jfrf_root_event(struct jfrf_open_chunk *open, int64_t root_id);

#endif
