/* The order in which a chunk's stacks share the most frames with their neighbours. */
#ifndef JFRF_FORMAT_STACKS_ORDER_H
#define JFRF_FORMAT_STACKS_ORDER_H

#include "format/stacks/decoder.h"

void jfrf_stacks_arrange(const struct jfrf_stack_decoder *decoder, jfrf_ids *handles);

#endif
