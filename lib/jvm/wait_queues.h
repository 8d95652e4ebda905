/* Tells a queue that serves as a pool from one that holds work. Their stacks can be the same. */
#ifndef JFRF_JVM_WAIT_QUEUES_H
#define JFRF_JVM_WAIT_QUEUES_H

#include "jvm/wait_groups.h"

/* Changes the kind of those waits to JFRF_QUEUE_WAIT. */
void jfrf_find_pooling_queues(struct jfrf_wait_groups *waits);

#endif
