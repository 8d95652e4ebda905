/* When a chunk, and the events of one type in it, begin and end. */
#ifndef JFRF_JVM_CHUNK_TIMES_H
#define JFRF_JVM_CHUNK_TIMES_H

#include "events/open_chunk.h"

/* The chunk's time within the time filter. */
static inline struct jfrf_window jfrf_time_of_chunk(const struct jfrf_open_chunk *open)
{
    const struct jfrf_header *header = &open->chunk.header;
    return (struct jfrf_window){
        JFRF_MAX(header->start_ns, open->window.from_ns),
        JFRF_MIN(header->start_ns + header->duration_ns, open->window.to_ns)};
}

static inline uint64_t jfrf_chunk_ns(const struct jfrf_open_chunk *open)
{
    return jfrf_length_of(jfrf_time_of_chunk(open));
}

/* The starts of the first and the last within the time filter, or JFRF_NO_TIME. */
static inline struct jfrf_window jfrf_time_of_events(struct jfrf_open_chunk *open, const char *type)
{
    struct jfrf_window time = JFRF_NO_TIME;
    JFRF_EACH_EVENT(each, open, type) {
        const int64_t start_ns = jfrf_ns_of(open, each.event, "startTime");
        time = jfrf_window_around(time, (struct jfrf_window){start_ns, start_ns});
    }
    return time;
}

#endif
