/* A field's value as the text that samples are grouped and filtered by. */
#ifndef JFRF_EVENTS_FIELD_TEXT_H
#define JFRF_EVENTS_FIELD_TEXT_H

#include "events/open_chunk.h"

/* False for arrays, for most structs, and for the time, thread and stack that any event has. */
bool jfrf_field_has_text(const struct jfrf_field *field);

/* Text as it is, numbers in decimal, times in nanoseconds, and the name of a class, thread or
 * method. It is empty for a null, and valid until the next text is read. */
struct jfrf_bytes jfrf_value_as_text(struct jfrf_open_chunk *open, struct jfrf_value value);

/* The same among the chunk's names. */
uint32_t jfrf_value_as_name(struct jfrf_open_chunk *open, struct jfrf_value value);

#endif
