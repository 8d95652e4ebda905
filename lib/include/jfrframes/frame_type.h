/* Frame types: the mode in which a frame ran. The set is open, since writers add their own. */
#ifndef JFRFRAMES_FRAME_TYPE_H
#define JFRFRAMES_FRAME_TYPE_H

#include "core.h"

/** The seven known types. Every other type belongs to one of them, its kind. */
typedef enum jfrf_frame_kind {
    JFRF_JIT_COMPILED,
    JFRF_INTERPRETED,
    JFRF_INLINED,
    JFRF_NATIVE,
    JFRF_CPP,
    JFRF_KERNEL,
    JFRF_UNKNOWN
} jfrf_frame_kind;

#define JFRF_FRAME_KINDS 7

/** An interned type. Within one table, equal types are the same pointer. */
typedef struct jfrf_frame_type jfrf_frame_type;

/** A table of types. Use it from one thread at a time. */
typedef struct jfrf_frame_types jfrf_frame_types;

/** One of the seven constants, which are static and in every table. UNKNOWN for a bad `kind`. */
JFRF_API const jfrf_frame_type *jfrf_frame_type_of_kind(jfrf_frame_kind kind);

/** Makes a table with room for `max_new_types` beyond the seven; 0 selects the default cap.
 *  `allocator` may be NULL. The caller frees `*table`. */
JFRF_API jfrf_status jfrf_frame_types_new(size_t max_new_types, const jfrf_allocator *allocator,
                                          jfrf_frame_types **table);

/** Frees a table and the types that it added. Accepts NULL. */
JFRF_API void jfrf_frame_types_free(jfrf_frame_types *table);

/** Finds the type for a recorded spelling ("JIT compiled", "C++") or an id, in any letter case.
 *  Any other text becomes a new type. NULL or empty text is UNKNOWN. `*type` lives as long as the
 *  table. Past the cap it is UNKNOWN, and the result is JFRF_LIMIT_EXCEEDED. */
JFRF_API jfrf_status jfrf_frame_types_lookup(jfrf_frame_types *table, const char *text,
                                             const jfrf_frame_type **type);

/* These take NULL for UNKNOWN. The strings live as long as the type. */
JFRF_API const char *jfrf_frame_type_id(const jfrf_frame_type *type);   /**< "JIT_COMPILED" */
JFRF_API const char *jfrf_frame_type_name(const jfrf_frame_type *type); /**< "JIT Compiled" */
JFRF_API jfrf_frame_kind jfrf_frame_type_kind(const jfrf_frame_type *type);
JFRF_API bool jfrf_frame_type_is_unknown(const jfrf_frame_type *type); /**< By its kind. */

/** Equality and hash go by id, so they hold across tables. */
JFRF_API bool jfrf_frame_type_equal(const jfrf_frame_type *a, const jfrf_frame_type *b);
JFRF_API uint64_t jfrf_frame_type_hash(const jfrf_frame_type *type);

#endif
