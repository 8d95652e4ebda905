/* Makes the page's rows of a profile's samples, and labels them as its tables would. */
#ifndef JFRF_OUTPUT_HTML_GATHER_H
#define JFRF_OUTPUT_HTML_GATHER_H

#include "output/html/rows.h"

/* A measure that has samples, and kept their stacks. */
struct jfrf_page_measure {
    const jfrf_measure *measure;
    jfrf_page_rows rows;
    bool is_thinned;
    size_t kept; /* of the rows */
};

struct jfrf_gathered {
    JFRF_ARRAY(struct jfrf_page_measure) measures; /* the main one first */
    struct jfrf_page_axis axis;
};

struct jfrf_gathered jfrf_gather(struct jfrf_writer *writer, const jfrf_profile *profile,
                                 struct jfrf_dictionary *labels);

void jfrf_gathered_release(struct jfrf_context *context, struct jfrf_gathered *gathered);

#endif
