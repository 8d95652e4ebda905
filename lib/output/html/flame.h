/* The call trees of the page, as JSON. A tree is a flat array of boxes, parents first:
 *
 *     boxes back to the parent, name, number of parts, then a key and a weight for each part
 *
 * A part is the samples in a box that agree in their key, whose digits are, from the highest:
 * the profile, whether the stack ends here, the type of the leaf and the type of this frame. */
#ifndef JFRF_OUTPUT_HTML_FLAME_H
#define JFRF_OUTPUT_HTML_FLAME_H

#include "output/writer.h"

/* Types after these count as their kind. */
enum { JFRF_FLAME_TYPES = 16 };

struct jfrf_flame_subject {
    const jfrf_profile *profiles[2]; /* the second only in a diff */
    const jfrf_frame_type *types[JFRF_FLAME_TYPES];
    size_t type_count;
};

/* Offers the next type in the order of every list of types. */
static inline void jfrf_flame_add_type(struct jfrf_flame_subject *subject,
                                       const jfrf_frame_type *type)
{
    if (subject->type_count < JFRF_FLAME_TYPES)
        subject->types[subject->type_count++] = type;
}

void jfrf_write_flame(struct jfrf_writer *writer, const struct jfrf_flame_subject *subject);

#endif
