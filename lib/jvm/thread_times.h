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

#endif
