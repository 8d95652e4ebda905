/* A chunk whose events can be read as symbols and numbers. It is used again for later chunks, and
 * must not move. */
#ifndef JFRF_EVENTS_OPEN_CHUNK_H
#define JFRF_EVENTS_OPEN_CHUNK_H

#include "events/spans.h"
#include "frames/resolver.h"
#include "request/request.h"

struct jfrf_open_chunk {
    const struct jfrf_request *request;
    struct jfrf_window window;
    struct jfrf_chunk chunk;
    struct jfrf_symbols *symbols; /* the chunk's own */
    struct jfrf_resolver resolver;
    bool is_profiler;        /* a profiler wrote it, and not the JVM's own recorder */
    struct jfrf_spans spans; /* see jfrf_spans_of() */
    struct jfrf_buffer text;
};

void jfrf_open_chunk_init(struct jfrf_open_chunk *open, struct jfrf_context *context,
                          const struct jfrf_request *request);
void jfrf_open_chunk_release(struct jfrf_open_chunk *open);

/* Borrows the bytes, and `symbols`, which it empties. Tells whether anything can be read. */
bool jfrf_open_chunk_start(struct jfrf_open_chunk *open, const uint8_t *bytes, size_t size,
                           struct jfrf_window window, struct jfrf_symbols *symbols);

/* The name by which a jdk.ActiveRecording says that a profiler wrote it, or NULL. */
const char *jfrf_profiler_name_in(struct jfrf_open_chunk *open, struct jfrf_value recording);

struct jfrf_event_iterator {
    struct jfrf_open_chunk *open;
    const struct jfrf_type *type;
    size_t next;
    bool checks_time;
    struct jfrf_value event;
};

struct jfrf_event_iterator jfrf_events_named(struct jfrf_open_chunk *open, const char *type,
                                             bool is_timed);
bool jfrf_iterator_next(struct jfrf_event_iterator *iterator);

/* Sets `each.event` to the events of one type that start within the time filter, in file order. */
#define JFRF_EACH_EVENT(each, open, type)                                                          \
    for (struct jfrf_event_iterator(each) = jfrf_events_named(open, type, true);                   \
         jfrf_iterator_next(&(each));)

/* How many those are. Without a time filter, none is decoded. */
int64_t jfrf_count_events(struct jfrf_open_chunk *open, const char *type);

/* Like JFRF_EACH_EVENT, whatever the time filter, as for events that describe the JVM. */
#define JFRF_EACH_UNFILTERED(each, open, type)                                                     \
    for (struct jfrf_event_iterator(each) = jfrf_events_named(open, type, false);                  \
         jfrf_iterator_next(&(each));)

/* When the first of those starts, or INT64_MAX. */
int64_t jfrf_earliest(struct jfrf_open_chunk *open, const char *type);

/* An event's fields, by name. One that is missing reads as 0, or as no text. */

static inline int64_t jfrf_integer_of(struct jfrf_open_chunk *open, struct jfrf_value event,
                                      const char *field)
{
    return jfrf_value_integer(&open->chunk, jfrf_member(&open->chunk, event, field));
}

static inline double jfrf_real_of(struct jfrf_open_chunk *open, struct jfrf_value event,
                                  const char *field)
{
    return jfrf_value_real(&open->chunk, jfrf_member(&open->chunk, event, field));
}

/* A time or a duration in nanoseconds; any other number as it is. */
static inline int64_t jfrf_ns_of(struct jfrf_open_chunk *open, struct jfrf_value event,
                                 const char *field)
{
    return jfrf_value_ns(&open->chunk, jfrf_member(&open->chunk, event, field));
}

static inline uint32_t jfrf_symbol_of(struct jfrf_open_chunk *open, struct jfrf_value event,
                                      const char *field, enum jfrf_role role)
{
    return jfrf_resolve_as(&open->resolver, jfrf_member(&open->chunk, event, field), role);
}

/* Valid until the next text is read. It is not interned, since it may be private. */
static inline const char *jfrf_text_of(struct jfrf_open_chunk *open, struct jfrf_value event,
                                       const char *field)
{
    jfrf_value_text(&open->chunk, jfrf_member(&open->chunk, event, field),
                    jfrf_buffer_reset(&open->text));
    return jfrf_buffer_text(&open->text);
}

static inline const char *jfrf_thread_field(const struct jfrf_type *event)
{
    return jfrf_field_named(event, "sampledThread") ? "sampledThread" : "eventThread";
}

#endif
