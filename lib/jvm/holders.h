/* What the holder of a lock or a connection does while others wait for it. No event says so, but
 * the holder's stack passes through the method in which the others wait, at that line or later.
 * A holder in another method shows by its timing: the waits end when its own call does. */
#ifndef JFRF_JVM_HOLDERS_H
#define JFRF_JVM_HOLDERS_H

#include "jvm/collector.h"
#include "jvm/wait_groups.h"

/* Adds to "waits.holders", for the waiters at one stack, whose site has the name `site`. */
void jfrf_collect_holders(const struct jfrf_collecting *c, struct jfrf_wait_groups *waits,
                          const struct jfrf_wait_stack *waiters, uint32_t site);

#endif
