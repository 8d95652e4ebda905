/* Looks a profile's methods up on its class path, and keeps what went wrong. */
#ifndef JFRF_PROFILE_CLASS_LOOKUP_H
#define JFRF_PROFILE_CLASS_LOOKUP_H

#include "profile/profile.h"

#include <jfrframes/bytecode.h>

struct jfrf_class_lookup {
    struct jfrf_context *context;
    const struct jfrf_symbols *symbols;
    const struct jfrf_request *request;
    JFRF_ARRAY(jfrf_classpath *) entries; /* each alone, so that a bad one costs no other */
    JFRF_ARRAY(jfrf_error) warnings;      /* any status but JFRF_OK is damage */
    struct jfrf_interned messages;
    bool is_optional; /* no figure rests on the classes that follow, so their damage loses none */
};

/* 21 of "OpenJDK 64-Bit Server VM 21.0.2", and 8 of "1.8.0_472"; 0 if there is none. */
unsigned jfrf_java_release(const char *jvm);

/* Opens the class path that the profile was asked for with, which may be empty. */
void jfrf_class_lookup_open(struct jfrf_class_lookup *classes, struct jfrf_context *context,
                            const struct jfrf_profile *profile);

/* NULL if the method is not to be had, and then `why` says so. Damage also becomes a warning. */
const jfrf_java_method *jfrf_class_lookup_find(struct jfrf_class_lookup *classes, uint32_t method,
                                               jfrf_error *why);

/* Keeps a warning, once. */
void jfrf_class_lookup_warn(struct jfrf_class_lookup *classes, jfrf_status status,
                            const char *format, ...) JFRF_PRINTF(3);

void jfrf_class_lookup_release(struct jfrf_class_lookup *classes);

/* A step of finishing, before the tables are built. It gives each input's hot methods their
 * `code_size`, and goes on to jfrf_map_source_lines(). */
void jfrf_use_classpath(struct jfrf_profile *profile);

/* Gives counts and frames the lines that their classes' source maps tell. */
void jfrf_map_source_lines(struct jfrf_profile *profile, struct jfrf_class_lookup *classes);

#endif
