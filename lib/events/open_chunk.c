#include "events/open_chunk.h"

void jfrf_open_chunk_init(struct jfrf_open_chunk *open, struct jfrf_context *context,
                          const struct jfrf_request *request)
{
    *open = (struct jfrf_open_chunk){.request = request, .text.context = context};
    jfrf_chunk_init(&open->chunk, context);
}

void jfrf_open_chunk_release(struct jfrf_open_chunk *open)
{
    jfrf_resolver_release(open->chunk.context, &open->resolver);
    jfrf_spans_release(open->chunk.context, &open->spans);
    jfrf_chunk_release(&open->chunk);
    jfrf_buffer_release(&open->text);
}

const char *jfrf_profiler_name_in(struct jfrf_open_chunk *open, struct jfrf_value recording)
{
    const char *name = jfrf_text_of(open, recording, "name");
    return jfrf_starts_with(name, "async-profiler") || jfrf_starts_with(name, "java-profiler")
               ? name
               : NULL;
}

static bool is_written_by_profiler(struct jfrf_open_chunk *open)
{
    JFRF_EACH_UNFILTERED(each, open, "jdk.ActiveRecording")
    if (jfrf_profiler_name_in(open, each.event))
        return true;
    /* Older profilers name themselves only in their first chunk, but always declare this type. */
    return jfrf_type_named(&open->chunk.types, "profiler.types.LogLevel");
}

bool jfrf_open_chunk_start(struct jfrf_open_chunk *open, const uint8_t *bytes, size_t size,
                           struct jfrf_window window, struct jfrf_symbols *symbols)
{
    open->window = window;
    open->symbols = symbols;
    open->spans.is_indexed = false;
    /* The cap on frame types is applied in input order, when chunks merge. */
    bool is_readable =
        jfrf_chunk_open(&open->chunk, bytes, size) &&
        jfrf_symbols_reset(symbols, open->chunk.context,
                           jfrf_limit_infos[JFRF_LIMIT_FRAME_TYPES].highest) &&
        jfrf_resolver_start(&open->resolver, &open->chunk, symbols, open->request->raw_names);
    open->is_profiler = is_readable && is_written_by_profiler(open);
    return is_readable;
}

struct jfrf_event_iterator jfrf_events_named(struct jfrf_open_chunk *open, const char *type,
                                             bool is_timed)
{
    /* What happened over time is skipped along with the samples. */
    bool is_read = !is_timed || jfrf_request_wants_samples(open->request);
    return (struct jfrf_event_iterator){
        open, is_read ? jfrf_type_named(&open->chunk.types, type) : NULL,
        .checks_time = is_timed && !jfrf_window_is_all(open->window)};
}

int64_t jfrf_count_events(struct jfrf_open_chunk *open, const char *type)
{
    struct jfrf_event_iterator each = jfrf_events_named(open, type, true);
    if (!each.checks_time)
        return (int64_t)jfrf_contents_of(&open->chunk, each.type)->events.count;
    int64_t count = 0;
    while (jfrf_iterator_next(&each))
        count++;
    return count;
}

int64_t jfrf_earliest(struct jfrf_open_chunk *open, const char *type)
{
    int64_t first = INT64_MAX;
    JFRF_EACH_UNFILTERED(each, open, type)
    {
        int64_t time = jfrf_ns_of(open, each.event, "startTime");
        first = JFRF_MIN(first, time);
    }
    return first;
}

bool jfrf_iterator_next(struct jfrf_event_iterator *it)
{
    struct jfrf_open_chunk *open = it->open;
    const jfrf_ids *offsets = &jfrf_contents_of(&open->chunk, it->type)->events;
    while (it->next < offsets->count) {
        it->event = jfrf_event_value(&open->chunk, it->type, offsets->items[it->next++]);
        if (!it->checks_time ||
            jfrf_window_holds(open->window, jfrf_ns_of(open, it->event, "startTime")))
            return true;
    }
    return false;
}
