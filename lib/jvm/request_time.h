/* What a chunk's requests spent their time on: running, waiting, or paused by the collector. */
#ifndef JFRF_JVM_REQUEST_TIME_H
#define JFRF_JVM_REQUEST_TIME_H

#include "jvm/collector.h"

struct jfrf_request_span {
    bool is_counted;
    uint8_t band;
    uint32_t endpoint; /* a name; 0 for the lightest of too many */
};

/* `requests` has an item for each of the chunk's spans. `counts` are those of jfrf_by_endpoint. */
void jfrf_count_request_time(const struct jfrf_collecting *c,
                             const struct jfrf_request_span *requests, jfrf_counts *counts);

#endif
