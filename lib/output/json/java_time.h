/* Times as java.time spells them, which is how `jfr print --json` has them. */
#ifndef JFRF_OUTPUT_JSON_JAVA_TIME_H
#define JFRF_OUTPUT_JSON_JAVA_TIME_H

#include "format/value.h"

/* Appends a timestamp (2026-01-31T14:03:22.500+01:00) or a timespan (PT1M2.5S), by its field. */
void jfrf_put_java_time(struct jfrf_buffer *out, struct jfrf_chunk *chunk, struct jfrf_value value);

#endif
