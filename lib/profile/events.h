/* Small helpers for reading the events that hold facts. */
#ifndef JFRF_PROFILE_EVENTS_H
#define JFRF_PROFILE_EVENTS_H

#include "profile/pass.h"

/* For facts that the JVM and a profiler each have their own of. */
#define JFRF_WRITERS_FACT(pass, name)                                                              \
    ((pass)->is_profiler ? JFRF_FACT_PROFILER_##name : JFRF_FACT_JVM_##name)

struct jfrf_fact_reader {
    const char *event;
    void (*read)(struct jfrf_pass *pass, struct jfrf_value event);
    bool is_timed; /* it counts only within the time filter */
};

static inline int64_t jfrf_integer_of(struct jfrf_pass *pass, struct jfrf_value event,
                                      const char *field)
{
    return jfrf_value_integer(&pass->chunk, jfrf_member(&pass->chunk, event, field));
}

static inline int64_t jfrf_ns_of(struct jfrf_pass *pass, struct jfrf_value event, const char *field)
{
    return jfrf_value_ns(&pass->chunk, jfrf_member(&pass->chunk, event, field));
}

static inline uint32_t jfrf_symbol_of(struct jfrf_pass *pass, struct jfrf_value event,
                                      const char *field, enum jfrf_role role)
{
    return jfrf_resolve_as(&pass->resolver, jfrf_member(&pass->chunk, event, field), role);
}

/* Valid until the next text is read. It is not interned, since it may be private. */
static inline const char *jfrf_text_of(struct jfrf_pass *pass, struct jfrf_value event,
                                       const char *field)
{
    jfrf_value_text(&pass->chunk, jfrf_member(&pass->chunk, event, field),
                    jfrf_buffer_reset(&pass->text));
    return jfrf_buffer_text(&pass->text);
}

static inline void jfrf_note(struct jfrf_pass *pass, enum jfrf_fact fact, int64_t value)
{
    jfrf_fact_add(&pass->part->facts, fact, value);
}

static inline void jfrf_note_name(struct jfrf_pass *pass, enum jfrf_fact fact,
                                  struct jfrf_span name)
{
    jfrf_note(pass, fact, jfrf_add_name(pass->symbols, name));
}

static inline void jfrf_read_events(struct jfrf_pass *pass, const struct jfrf_fact_reader *reader)
{
    const struct jfrf_type *type = jfrf_type_named(&pass->chunk.types, reader->event);
    bool checks_time = reader->is_timed && jfrf_request_has_window(pass->request);
    JFRF_EACH(offset, jfrf_contents_of(&pass->chunk, type)->events) {
        struct jfrf_value event = jfrf_event_value(&pass->chunk, type, *offset);
        if (!checks_time || jfrf_window_holds(pass->window, jfrf_ns_of(pass, event, "startTime")))
            reader->read(pass, event);
    }
}

#endif
