/* What findings say of the heap: how it grows, who allocates, and what stays. */
#ifndef JFRF_ANALYSIS_HEAP_WORDS_H
#define JFRF_ANALYSIS_HEAP_WORDS_H

#include "analysis/live_heap.h"
#include "analysis/rule.h"

/* "by about 5 MiB/s, from 26 MiB to 114 MiB in 16 s" */
const char *jfrf_growth_phrase(struct jfrf_rule_input *c, const struct jfrf_live_heap *heap);

/* " Cart.add:12 allocates 60% of the bytes, and 80% are byte[].", as far as it is known. */
const char *jfrf_allocator_sentence(struct jfrf_rule_input *c);

/* ": see --profile alloc", if that has anything to show. */
const char *jfrf_see_allocations(const struct jfrf_rule_input *c);

/* The commonest line, class and path from a root of the sampled old objects, as far as those were
 * recorded. Each sentence starts with a space. */
const char *jfrf_old_objects_sentences(struct jfrf_rule_input *c,
                                       const struct jfrf_live_heap *heap);

/* Whether any sample tells where old objects were made, and the view of that line. */
bool jfrf_knows_old_lines(const struct jfrf_rule_input *c);
jfrf_view jfrf_view_of_old_objects(const struct jfrf_rule_input *c);

#endif
