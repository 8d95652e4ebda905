/* From -o and -f to the destinations, and to what the reader must keep for their formats. */
#ifndef CLI_OUTPUT_PLAN_H
#define CLI_OUTPUT_PLAN_H

#include "arguments.h"

/* The flags tell whether --format and --by were given. Exits on wrong usage. */
void plan_outputs(struct arguments *arguments, bool has_format, bool has_by);

#endif
