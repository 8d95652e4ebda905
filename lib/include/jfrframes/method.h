/* Inside one method: where its samples fell, who called it, and what its class file adds.
 *
 * An inspection borrows its profile, and must be freed before it. What its accessors return is
 * borrowed until then. Lists give NULL past their last item. */
#ifndef JFRFRAMES_METHOD_H
#define JFRFRAMES_METHOD_H

#include "bytecode.h"
#include "profile.h"
#include "storage.h"

typedef struct jfrf_inspection jfrf_inspection;

/** Samples by frame type. In a recursion, the innermost frame counts. A fixed value. */
typedef struct jfrf_mix {
    jfrf_amount amount;
    const jfrf_type_amount *by_type;
    size_t type_count;
} jfrf_mix;

/** Local slots, in ascending order. A fixed value. */
typedef struct jfrf_slot_list {
    bool is_known;
    size_t count;
    const uint16_t *slots;
    const char *const *names; /**< Of each, or "" without a LocalVariableTable. */
} jfrf_slot_list;

typedef enum jfrf_place_kind {
    JFRF_PLACE_CALLER,
    JFRF_PLACE_CALLEE,
    JFRF_PLACE_LINE,
    JFRF_PLACE_SITE /**< One bytecode index. */
} jfrf_place_kind;

typedef struct jfrf_place {
    const char *class_name, *name, *descriptor; /**< The other end of a call, or the method. */
    int32_t line;                               /**< Of a call, in its caller. 0 if unknown. */
    int32_t bci;                                /**< Of a site; otherwise -1. */
    jfrf_mix self, total;                       /**< Of a call, those of the called frame. */
    /* Of a site, given a class that fits. */
    jfrf_slot_list live_references;
    const char *instruction; /**< Such as "iinc 2, 1", or "". */
} jfrf_place;

typedef enum jfrf_jit_event_kind {
    JFRF_JIT_COMPILATION,
    JFRF_JIT_FAILURE,
    JFRF_JIT_DEOPTIMIZATION
} jfrf_jit_event_kind;

/** The events of one kind that agree in level and reason. */
typedef struct jfrf_jit_events {
    jfrf_jit_event_kind kind;
    int64_t level;      /**< Of compilations: 1 to 3 is C1, and 4 is C2. */
    const char *reason; /**< Of the others. */
    uint64_t count, duration_ns;
} jfrf_jit_events;

typedef struct jfrf_method {
    const char *class_name, *name, *descriptor;
    int32_t flags;     /**< The class file's access flags, or -1 if they are unknown. */
    int32_t code_size; /**< In bytes, or -1 without code from a class that fits. */
    jfrf_mix self, total;
    jfrf_slot_list argument_references;
    const jfrf_native_call *native_call; /**< NULL unless it is a Java native method. */
} jfrf_method;

/** Finds the methods whose `Class.method` ends in `name`, which may go on with the start of a
 *  descriptor. The profile needs JFRF_DETAIL_STACKS, and classes come from its `classpath`. An
 *  `abi` of JFRF_ABI_UNKNOWN is the recorded machine's. A name that matches nothing is no failure,
 *  nor is a bad class: see the warnings. The caller frees `*inspection`. */
JFRF_API jfrf_status jfrf_inspection_new(const jfrf_profile *profile, const char *name,
                                         jfrf_abi abi, jfrf_inspection **inspection,
                                         jfrf_error *error);

/** Hottest first: by self, then total, then class, name and descriptor. */
JFRF_API const jfrf_method *jfrf_inspection_method(const jfrf_inspection *inspection, size_t index);

/** Calls come largest first, and lines and sites in ascending order. */
JFRF_API const jfrf_place *jfrf_method_place(const jfrf_method *method, jfrf_place_kind kind,
                                             size_t index);

/** By kind, then level and reason. */
JFRF_API const jfrf_jit_events *jfrf_method_jit_events(const jfrf_method *method, size_t index);

/** What is left out and why, such as a class that was not found. */
JFRF_API const char *jfrf_method_note(const jfrf_method *method, size_t index);

/** A name that matches nothing, or a class that is damaged or doesn't fit, unless the profile's own
 *  warnings say so. Safe to print. */
JFRF_API const char *jfrf_inspection_warning(const jfrf_inspection *inspection, size_t index);

/** Whether a class was damaged, or an index lay past its method's code. */
JFRF_API bool jfrf_inspection_is_partial(const jfrf_inspection *inspection);

JFRF_API void jfrf_inspection_free(jfrf_inspection *inspection); /**< Accepts NULL. */

#endif
