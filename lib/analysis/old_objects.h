/* What the sampled old objects say of a heap that grows or is full. */
#ifndef JFRF_ANALYSIS_OLD_OBJECTS_H
#define JFRF_ANALYSIS_OLD_OBJECTS_H

#include "analysis/live_heap.h"
#include "analysis/rule.h"

/* Their commonest line, class and path from a root, as far as those were recorded. Each sentence
 * starts with a space. */
const char *jfrf_old_objects_sentences(struct jfrf_rule_input *c,
                                       const struct jfrf_live_heap *heap);

#endif
