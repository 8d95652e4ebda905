/* I/O in calls that are too short to leave events, as the JVM's native samples show it. */
#ifndef JFRF_JVM_WAIT_SAMPLES_H
#define JFRF_JVM_WAIT_SAMPLES_H

#include "jvm/collector.h"
#include "jvm/wait_groups.h"

/* Adds to the waits that were read from events. The amounts are samples, and estimated time. */
void jfrf_add_sampled_waits(const struct jfrf_collecting *c, struct jfrf_wait_groups *waits);

#endif
