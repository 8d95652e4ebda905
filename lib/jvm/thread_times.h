/* The application's threads in a chunk: the pool of each, and how long it was alive. */
#ifndef JFRF_JVM_THREAD_TIMES_H
#define JFRF_JVM_THREAD_TIMES_H

#include "events/open_chunk.h"

struct jfrf_thread_time {
    uint32_t pool;            /* a name; 0 for the JVM's own threads, and those that are unknown */
    struct jfrf_window alive; /* empty for a virtual thread, whose start and end go unrecorded */
};

/* By the id of the thread. */
typedef JFRF_ARRAY(struct jfrf_thread_time) jfrf_thread_times;

void jfrf_read_thread_times(struct jfrf_open_chunk *open, jfrf_thread_times *times);

/* The chunk's time within the time filter. */
static inline struct jfrf_window jfrf_time_of_chunk(const struct jfrf_open_chunk *open)
{
    const struct jfrf_header *header = &open->chunk.header;
    return (struct jfrf_window){
        JFRF_MAX(header->start_ns, open->window.from_ns),
        JFRF_MIN(header->start_ns + header->duration_ns, open->window.to_ns)};
}

static inline uint64_t jfrf_length_of(struct jfrf_window time)
{
    return (uint64_t)jfrf_time_within(JFRF_ALL_TIME, time.from_ns, time.to_ns);
}

#endif
