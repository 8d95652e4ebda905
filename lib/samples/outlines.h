/* An outline is the few frames of a stack that can make its site, whatever the main class is. That
 * is known only when the input ends, since a profiler names it in its first chunk alone.
 *
 * For each top package of own code, it has the innermost line, what that calls, and the next other
 * method out. */
#ifndef JFRF_SAMPLES_OUTLINES_H
#define JFRF_SAMPLES_OUTLINES_H

#include "frames/translation.h"

enum { JFRF_OUTLINED_PACKAGES = 8 }; /* the innermost ones */

/* An outline that has become a site has these frames, with method 0 for one that is missing. */
enum { JFRF_SITE_CALLER, JFRF_SITE_LINE, JFRF_SITE_CALLEE, JFRF_SITE_FRAMES };

struct jfrf_outline {
    size_t depth;
    struct jfrf_frame_key frames[3 * JFRF_OUTLINED_PACKAGES]; /* root first; a method and a line */
};

uint32_t jfrf_add_outline(struct jfrf_symbols *symbols, const struct jfrf_frame_key *frames,
                          size_t depth);
void jfrf_get_outline(const struct jfrf_symbols *symbols, uint32_t id,
                      struct jfrf_outline *outline);
uint32_t jfrf_translate_outline(struct jfrf_translation *translation, uint32_t id);

#endif
