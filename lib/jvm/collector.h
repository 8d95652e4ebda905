/* Small helpers for reading the events that hold facts. */
#ifndef JFRF_JVM_COLLECTOR_H
#define JFRF_JVM_COLLECTOR_H

#include "profile/chunk_job.h"

/* For facts that the JVM and a profiler each have their own of. */
#define JFRF_WRITERS_FACT(job, name)                                                               \
    ((job)->is_profiler ? JFRF_FACT_PROFILER_##name : JFRF_FACT_JVM_##name)

struct jfrf_fact_reader {
    const char *event;
    void (*read)(struct jfrf_chunk_job *job, struct jfrf_value event);
    bool is_timed; /* it counts only within the time filter */
};

static inline int64_t jfrf_integer_of(struct jfrf_chunk_job *job, struct jfrf_value event,
                                      const char *field)
{
    return jfrf_value_integer(&job->chunk, jfrf_member(&job->chunk, event, field));
}

static inline int64_t jfrf_ns_of(struct jfrf_chunk_job *job, struct jfrf_value event,
                                 const char *field)
{
    return jfrf_value_ns(&job->chunk, jfrf_member(&job->chunk, event, field));
}

static inline uint32_t jfrf_symbol_of(struct jfrf_chunk_job *job, struct jfrf_value event,
                                      const char *field, enum jfrf_role role)
{
    return jfrf_resolve_as(&job->resolver, jfrf_member(&job->chunk, event, field), role);
}

/* Valid until the next text is read. It is not interned, since it may be private. */
static inline const char *jfrf_text_of(struct jfrf_chunk_job *job, struct jfrf_value event,
                                       const char *field)
{
    jfrf_value_text(&job->chunk, jfrf_member(&job->chunk, event, field),
                    jfrf_buffer_reset(&job->text));
    return jfrf_buffer_text(&job->text);
}

static inline void jfrf_note(struct jfrf_chunk_job *job, enum jfrf_fact fact, int64_t value)
{
    jfrf_fact_add(&job->part->facts, fact, value);
}

static inline void jfrf_note_name(struct jfrf_chunk_job *job, enum jfrf_fact fact,
                                  struct jfrf_span name)
{
    jfrf_note(job, fact, jfrf_add_name(job->symbols, name));
}

static inline void jfrf_read_events(struct jfrf_chunk_job *job,
                                    const struct jfrf_fact_reader *reader)
{
    const struct jfrf_type *type = jfrf_type_named(&job->chunk.types, reader->event);
    bool checks_time = reader->is_timed && jfrf_request_has_window(job->request);
    JFRF_EACH(offset, jfrf_contents_of(&job->chunk, type)->events) {
        struct jfrf_value event = jfrf_event_value(&job->chunk, type, *offset);
        if (!checks_time || jfrf_window_holds(job->window, jfrf_ns_of(job, event, "startTime")))
            reader->read(job, event);
    }
}

#endif
