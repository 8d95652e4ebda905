/* Carries ids from one set of symbols into another, interning each at most once. */
#ifndef JFRF_FRAMES_TRANSLATION_H
#define JFRF_FRAMES_TRANSLATION_H

#include "frames/symbols.h"

struct jfrf_translation {
    struct jfrf_symbols *to;
    const struct jfrf_symbols *from;
    /* The new id plus one, by old id. All NULL if the two sets are the same. */
    uint32_t *names, *types, *methods, *frames, *stacks, *threads, *fields, *pairs;
    jfrf_ids scratch;
};

/* After false, it may only be released. */
bool jfrf_translation_init(struct jfrf_translation *translation, struct jfrf_symbols *to,
                           const struct jfrf_symbols *from);
void jfrf_translation_release(struct jfrf_translation *translation);

/* For code that takes a translation, when there is only one set. It needs no releasing. */
static inline struct jfrf_translation jfrf_same_symbols(struct jfrf_symbols *symbols)
{
    return (struct jfrf_translation){.to = symbols, .from = symbols};
}

uint32_t jfrf_translate_name(struct jfrf_translation *translation, uint32_t id);
uint32_t jfrf_translate_type(struct jfrf_translation *translation, uint32_t id);
uint32_t jfrf_translate_method(struct jfrf_translation *translation, uint32_t id);
struct jfrf_frame_key jfrf_translate_frame_key(struct jfrf_translation *translation, uint32_t id);
uint32_t jfrf_translate_stack(struct jfrf_translation *translation, uint32_t id);
uint32_t jfrf_translate_thread(struct jfrf_translation *translation, uint32_t id);
uint32_t jfrf_translate_pair(struct jfrf_translation *translation, uint32_t id);
uint32_t jfrf_translate_fields(struct jfrf_translation *translation, uint32_t id);

/* Translates methods ahead of their use, which is faster together. It changes no result. */
void jfrf_translate_methods(struct jfrf_translation *translation, const jfrf_ids *methods);

/* Stacks that are not interned yet, each as a change to the one before. They are numbered from 1,
 * and 0 is the empty stack. */
struct jfrf_stack_list {
    jfrf_stack_changes changes;
    jfrf_ids frames; /* the fresh ones of each, root first */
};

/* Interns them, and gives the id of each number. False if memory ran out. */
bool jfrf_translate_stack_list(struct jfrf_translation *translation,
                               const struct jfrf_stack_list *list, jfrf_ids *ids);

#endif
