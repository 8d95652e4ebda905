/* What an inspection holds of the methods that have a name. */
#ifndef JFRF_ANALYSIS_METHOD_INSPECTION_H
#define JFRF_ANALYSIS_METHOD_INSPECTION_H

#include "profile/class_lookup.h"
#include "profile/profile.h"

#include <jfrframes/method.h>

enum { JFRF_PLACE_KINDS = JFRF_PLACE_SITE + 1 };

typedef JFRF_ARRAY(jfrf_place) jfrf_places;

struct jfrf_inspected {
    jfrf_method method;           /* first, so that the public pointer leads here */
    uint32_t id;                  /* among the profile's symbols */
    const jfrf_java_method *code; /* NULL without a class that fits */
    jfrf_places places[JFRF_PLACE_KINDS];
    JFRF_ARRAY(jfrf_jit_events) jit_events;
    jfrf_texts notes;
};

struct jfrf_inspection {
    struct jfrf_context context;
    const struct jfrf_profile *profile;
    const char *name; /* as typed */
    jfrf_abi abi;
    struct jfrf_class_lookup classes;
    jfrf_texts warnings; /* those of `classes` that the profile lacks */
    bool is_partial;
    JFRF_ARRAY(struct jfrf_inspected) methods;
    jfrf_type_amount *shares; /* that the mixes point into */
    struct jfrf_arena arena;
};

/* Fills in the mixes and places. `positions` has, for each of the profile's methods, its position
 * in `methods` plus one, or 0. */
void jfrf_count_places(struct jfrf_inspection *inspection, const uint32_t *positions);

/* Adds what the method's class and descriptor tell: size, slots and storage. */
void jfrf_inspect_frame(struct jfrf_inspection *inspection, struct jfrf_inspected *m);

/* Adds a note that is safe to print. */
void jfrf_method_remark(struct jfrf_inspection *inspection, struct jfrf_inspected *m,
                        const char *format, ...) JFRF_PRINTF(3);

static inline jfrf_row jfrf_row_of_method(const jfrf_method *method)
{
    return (jfrf_row){method->class_name, method->name, method->descriptor,
                      .self = method->self.amount, .total = method->total.amount};
}

static inline jfrf_row jfrf_row_of_place(const jfrf_place *place)
{
    return (jfrf_row){place->class_name, place->name, place->descriptor, .line = place->line};
}

#endif
