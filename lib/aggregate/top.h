/* The heaviest few of an aggregate that counts by key. Ties go by name, and never by id, so the
 * result does not depend on what else was read. */
#ifndef JFRF_AGGREGATE_TOP_H
#define JFRF_AGGREGATE_TOP_H

#include "aggregate/aggregate.h"

enum { JFRF_TOP_COUNTS = 32 };

/* A key's `type`, for the sum of those that were not kept. It keeps their `number`. */
enum { JFRF_REST = 1 };

/* Fills an empty aggregate with the heaviest keys, heaviest first, and then with the rest. */
void jfrf_keep_top(struct jfrf_context *context, struct jfrf_aggregate *empty,
                   const struct jfrf_aggregate *from, const struct jfrf_symbols *symbols);

#endif
