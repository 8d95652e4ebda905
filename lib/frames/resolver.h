/* Turns a chunk's constants into symbols, each constant at most once. */
#ifndef JFRF_FRAMES_RESOLVER_H
#define JFRF_FRAMES_RESOLVER_H

#include "format/stacks/decoder.h"
#include "frames/symbols.h"

/* What a value is resolved as. A file could use one constant in several roles. */
enum jfrf_role {
    JFRF_AS_NAME = 1, /* any text, such as a thread state */
    JFRF_AS_CLASS,    /* gives a name; arrays are spelt `byte[]` */
    JFRF_AS_LIBRARY,  /* gives a name: the "class" of code that is not Java */
    JFRF_AS_THREAD,
    JFRF_AS_METHOD,
    JFRF_AS_FRAME_TYPE,
    JFRF_ROLES
};

struct jfrf_resolved {
    uint32_t id;
    uint8_t role;
    bool has_lines;       /* a method that is Java */
    bool has_short_names; /* of a method: its frames cost nothing from the reference budget */
};

struct jfrf_resolver {
    struct jfrf_chunk *chunk;
    struct jfrf_symbols *symbols;
    bool keeps_raw_names;
    bool has_all_methods; /* so the decoder's cache of them changes no more */
    struct jfrf_stack_decoder stacks;
    JFRF_ARRAY(struct jfrf_resolved) resolved; /* by handle */
    struct jfrf_resolved absent[JFRF_ROLES];
    const struct jfrf_type *standard_method; /* NULL unless methods are laid out as standard */
    uint32_t foreign_descriptors[2];         /* names */
    uint64_t long_name_bytes;                /* that have been charged for */
    struct jfrf_buffer text;
};

/* Prepares for a chunk that has just been opened. The resolver must not move afterwards. */
bool jfrf_resolver_start(struct jfrf_resolver *resolver, struct jfrf_chunk *chunk,
                         struct jfrf_symbols *symbols, bool keeps_raw_names);
void jfrf_resolver_release(struct jfrf_context *context, struct jfrf_resolver *resolver);

struct jfrf_resolved jfrf_resolve_value(struct jfrf_resolver *resolver, struct jfrf_value value,
                                        enum jfrf_role role);

static inline uint32_t jfrf_resolve_as(struct jfrf_resolver *resolver, struct jfrf_value value,
                                       enum jfrf_role role)
{
    return jfrf_resolve_value(resolver, value, role).id;
}

/* For a position in the pool of a field's type, or JFRF_NONE. */
struct jfrf_resolved jfrf_resolve_constant(struct jfrf_resolver *resolver,
                                           const struct jfrf_field *field, uint32_t position,
                                           enum jfrf_role role);

/* Replaces positions in the pool of a field's type, or JFRF_NONE, with what they resolve as. */
void jfrf_resolve_all(struct jfrf_resolver *resolver, const struct jfrf_field *field,
                      enum jfrf_role role, uint32_t *positions, size_t count);

/* Pays for a method or frame whose long names outputs will spell out again, and tells whether the
 * limit on references allows that. */
bool jfrf_charge_for_long_names(struct jfrf_resolver *resolver, size_t size);

/* Says that the methods of this many stacks will be resolved next. */
void jfrf_expect_methods(struct jfrf_resolver *resolver, size_t stacks);

/* Resolves ahead of time what it cheaply can of the pool that names methods. */
void jfrf_resolve_method_names(struct jfrf_resolver *resolver);

#endif
