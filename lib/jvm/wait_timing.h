/* A queue may be a pool or hold work, a semaphore may guard something or set a pace, and a lock may
 * only decide whose turn it is to wait for work. The stacks are the same, but the timing is not. */
#ifndef JFRF_JVM_WAIT_TIMING_H
#define JFRF_JVM_WAIT_TIMING_H

#include "jvm/wait_groups.h"

/* Changes the kind of such waits to JFRF_QUEUE_WAIT or JFRF_WORK_WAIT. */
void jfrf_tell_waits_by_timing(struct jfrf_wait_groups *waits);

/* Whether most waits at a stack end just after a wait at the line of `call` does. */
bool jfrf_waits_end_after(struct jfrf_wait_groups *waits, const struct jfrf_wait_stack *waiters,
                          const struct jfrf_wait_stack *call);

#endif
