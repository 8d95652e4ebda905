/* Carries ids from one set of symbols into another, interning each at most once. */
#ifndef JFRF_FRAMES_TRANSLATION_H
#define JFRF_FRAMES_TRANSLATION_H

#include "frames/symbols.h"

struct jfrf_translation {
    struct jfrf_symbols *to;
    const struct jfrf_symbols *from;
    /* The new id plus one, by old id. All NULL if the two sets are the same. */
    uint32_t *names, *types, *methods, *frames, *stacks;
    jfrf_ids scratch;
};

/* After false, it may only be released. */
bool jfrf_translation_init(struct jfrf_translation *translation, struct jfrf_symbols *to,
                           const struct jfrf_symbols *from);
void jfrf_translation_release(struct jfrf_translation *translation);

/* For a chunk's symbols. Methods are translated faster together, so name those that will be needed
 * and then call the second, which also translates the listed stacks. False if memory ran out. */
static inline void jfrf_translation_foresee(struct jfrf_translation *translation, uint32_t method)
{
    translation->methods[method] = JFRF_NONE;
}
bool jfrf_translate_foreseen(struct jfrf_translation *translation);

uint32_t jfrf_translate_name(struct jfrf_translation *translation, uint32_t id);
uint32_t jfrf_translate_type(struct jfrf_translation *translation, uint32_t id);
uint32_t jfrf_translate_method(struct jfrf_translation *translation, uint32_t id);
uint32_t jfrf_translate_stack(struct jfrf_translation *translation, uint32_t id);

#endif
