/* The samples in the page, as `PackedSamples` of page/model/packed.d.ts: for each profile a tree,
 * and the rows of each of its measures. */
#ifndef JFRF_OUTPUT_HTML_SAMPLES_H
#define JFRF_OUTPUT_HTML_SAMPLES_H

#include "output/json/writer.h"

/* Leaves room for the rest of a page of 16 MiB. */
enum { JFRF_PAGE_SAMPLE_BYTES = 15 << 20 };

/* `after` is NULL but in a diff. Samples are thinned until their columns fit in `budget` bytes. */
cJSON *jfrf_pack_samples(struct jfrf_writer *writer, const jfrf_profile *profile,
                         const jfrf_profile *after, size_t budget);

#endif
