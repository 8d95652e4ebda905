/* The spans that have an endpoint. Each counts whole if it starts within the time filter. */
#include "aggregate/endpoints.h"
#include "jvm/request_time.h"

static const struct jfrf_stat stats[] = {
    {"requests.by_endpoint", .type = &jfrf_by_endpoint},
    {0},
};

/* This spares the index of spans for a chunk that has none, or only traced methods. */
static bool has_requests(struct jfrf_open_chunk *open)
{
    struct jfrf_span_type type;
    JFRF_EACH(event, open->chunk.types.table)
        if (jfrf_contents_of(&open->chunk, event)->events.count &&
            jfrf_is_span_type(open, event, &type) && type.endpoint)
            return true;
    return false;
}

/* Inside a span with a field `endpoint`, one without it is only a step of that request. */
static bool is_request(const struct jfrf_spans *spans, const struct jfrf_thread_span *span)
{
    const struct jfrf_span_type *type = jfrf_type_of_span(spans, span);
    for (uint32_t i = span->outer; i != JFRF_NONE && !type->names_endpoint;
         i = spans->all.items[i].outer)
        if (jfrf_type_of_span(spans, &spans->all.items[i])->names_endpoint)
            return false;
    return type->endpoint;
}

static void find_requests(struct jfrf_open_chunk *open, struct jfrf_request_span *requests)
{
    struct jfrf_context *context = open->chunk.context;
    const struct jfrf_spans *spans = jfrf_spans_of(open);
    jfrf_counts times = {0};
    for (size_t i = 0; i < spans->all.count; i++) {
        const struct jfrf_thread_span *span = &spans->all.items[i];
        const uint32_t endpoint =
            jfrf_window_holds(open->window, span->start_ns) && is_request(spans, span)
                ? jfrf_span_endpoint(open, span)
                : 0;
        if (!endpoint)
            continue;
        requests[i] = (struct jfrf_request_span){
            true, (uint8_t)jfrf_band_of(jfrf_span_duration(span)), endpoint};
        jfrf_counts_add(context, &times, jfrf_count_key(0, endpoint, 0, 0),
                        (jfrf_amount){1, (uint64_t)jfrf_span_duration(span)});
    }
    jfrf_keep_heaviest_endpoints(open->symbols, &times);
    for (size_t i = 0; i < spans->all.count; i++)
        if (!jfrf_counts_get(context, &times, jfrf_count_key(0, requests[i].endpoint, 0, 0)).count)
            requests[i].endpoint = 0;
    JFRF_TABLE_RELEASE(context, times);
}

static void count_requests(const struct jfrf_collecting *c,
                           const struct jfrf_request_span *requests, struct jfrf_aggregate *all)
{
    struct jfrf_context *context = c->open->chunk.context;
    const struct jfrf_spans *spans = jfrf_spans_of(c->open);
    for (size_t i = 0; i < spans->all.count; i++) {
        const struct jfrf_thread_span *span = &spans->all.items[i];
        if (!requests[i].is_counted)
            continue;
        all->type->add(context, all,
                       &(struct jfrf_observation){jfrf_span_duration(span), requests[i].endpoint,
                                                  .time_ns = span->start_ns});
        if (span->outer != JFRF_NONE && requests[span->outer].is_counted &&
            requests[span->outer].endpoint != requests[i].endpoint)
            jfrf_counts_add(
                context, &all->counts,
                jfrf_count_key(JFRF_INNER_REQUESTS, requests[span->outer].endpoint, 0, 0),
                (jfrf_amount){1, 0});
    }
}

static void read_all(const struct jfrf_collecting *c)
{
    struct jfrf_context *context = c->open->chunk.context;
    if (!jfrf_request_wants_samples(c->open->request) || !has_requests(c->open))
        return;
    JFRF_ARRAY(struct jfrf_request_span) requests = {0};
    struct jfrf_aggregate *all = jfrf_stats_open(context, c->stats, stats);
    const size_t spans = jfrf_spans_of(c->open)->all.count;
    if (all && spans && JFRF_EXTEND(context, requests, spans)) {
        find_requests(c->open, requests.items);
        count_requests(c, requests.items, all);
        jfrf_count_request_time(c, requests.items, &all->counts);
    }
    JFRF_RELEASE(context, requests);
}

const struct jfrf_collector jfrf_requests_collector = {stats, read_all};
