/* What a thread in a dump waits for. An event proves that a wait ended, but one in a dump may be
 * meant to last. So in doubt, a thread is taken to wait for work. */
#ifndef JFRF_JVM_DUMP_WAITS_H
#define JFRF_JVM_DUMP_WAITS_H

#include "jvm/dump_symbols.h"
#include "jvm/wait_kinds.h"

/* By its text alone, which is cheap: whether a stack may be that of a wait inside a task. */
bool jfrf_may_wait_in_task(struct jfrf_bytes stack);

/* JFRF_NO_WAIT if the thread runs. Each leaves the stack in `c->sites`. */
enum jfrf_wait_kind jfrf_kind_of_dumped_wait(const struct jfrf_collecting *c,
                                             struct jfrf_bytes stack);

/* The same, but JFRF_WORK_WAIT unless the wait is one that ought to end soon. */
enum jfrf_wait_kind jfrf_kind_of_task_wait(const struct jfrf_collecting *c,
                                           struct jfrf_bytes stack);

#endif
