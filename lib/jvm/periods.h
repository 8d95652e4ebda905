/* How often the JVM's own recorder took samples, as a chunk's settings tell. */
#ifndef JFRF_JVM_PERIODS_H
#define JFRF_JVM_PERIODS_H

#include "events/open_chunk.h"

struct jfrf_period {
    int64_t from_ns, period_ns;
};

typedef JFRF_ARRAY(struct jfrf_period) jfrf_periods;

/* Appends the periods of one event type in time order, each different from the one before. */
void jfrf_read_periods(struct jfrf_open_chunk *open, const char *event, jfrf_periods *periods);

/* Whether a jdk.ActiveSetting is the one with this name of an event type, which may be NULL. */
bool jfrf_is_setting(struct jfrf_open_chunk *open, struct jfrf_value setting,
                     const struct jfrf_type *event, const char *name);

#endif
