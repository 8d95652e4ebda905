/* Methods by what a person types. */
#ifndef JFRF_ANALYSIS_METHOD_NAMES_H
#define JFRF_ANALYSIS_METHOD_NAMES_H

#include "profile/profile.h"

/* Whether `typed` is the end of the method's name, from the start of a package, class or method. */
bool jfrf_method_is_named(const struct jfrf_symbols *symbols, uint32_t method, const char *typed,
                          struct jfrf_buffer *scratch);

/* Appends a few of the profile's methods that `typed` may have meant, with commas between. If
 * none is near, it appends the hottest and returns false. */
bool jfrf_put_near_names(struct jfrf_buffer *out, const struct jfrf_profile *profile,
                         const char *typed);

#endif
