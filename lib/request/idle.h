/* Tells a thread that waits for work from one that waits inside a task, by its stack alone. */
#ifndef JFRF_REQUEST_IDLE_H
#define JFRF_REQUEST_IDLE_H

#include "frames/symbols.h"

/* The frames are those of a parked thread, root first. In doubt, it is inside a task. */
bool jfrf_waits_for_work(const struct jfrf_symbols *symbols, const struct jfrf_frame_key *frames,
                         size_t depth, bool is_truncated);

/* Whether it is an executor's worker that has no task. */
bool jfrf_is_between_tasks(const struct jfrf_symbols *symbols, const struct jfrf_frame_key *frames,
                           size_t depth);

#endif
