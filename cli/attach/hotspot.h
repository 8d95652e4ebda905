/* Whether a process is a HotSpot JVM, and may be signalled. A JVM opens its attach socket on
 * SIGQUIT, which ends nearly any other process, and a JVM too before it has a handler. */
#ifndef CLI_ATTACH_HOTSPOT_H
#define CLI_ATTACH_HOTSPOT_H

#include "process.h"

enum readiness { READY, NOT_YET, NEVER };

/* Each only looks, and fills in `refusal` unless the result is READY. */
enum readiness check_is_hotspot(const struct process *process, struct refusal *refusal);
/* For a process that passed the first check. */
enum readiness check_takes_signal(const struct process *process, struct refusal *refusal);

/* The part of the second check that is worth repeating just before the signal. */
bool handles_quit(const struct process *process);

#endif
