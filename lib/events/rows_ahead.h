/* Where events are very many, idle threads decode their rows ahead of the thread that reads them.
 * They take only the short way, and leave it each batch that needs more. */
#ifndef JFRF_EVENTS_ROWS_AHEAD_H
#define JFRF_EVENTS_ROWS_AHEAD_H

#include "events/event_rows.h"

/* For rows that have just started. NULL if no help is worth having, or to be had. */
struct jfrf_rows_ahead *jfrf_rows_ahead_new(const struct jfrf_event_rows *rows);

/* Call it for each batch in turn. Tells whether it has moved `rows` on to that. */
bool jfrf_rows_ahead_take(struct jfrf_rows_ahead *ahead, struct jfrf_event_rows *rows);

/* Accepts NULL. */
void jfrf_rows_ahead_free(struct jfrf_rows_ahead *ahead);

#endif
