/* Saved profiles, whose format docs/saved-profiles.md specifies. A saved input has its stats, and
 * the groups of each sampler. Loading counts those as if they had come from a chunk. */
#ifndef JFRF_SAVED_SAVED_H
#define JFRF_SAVED_SAVED_H

#include "profile/profile.h"

enum jfrf_saved_flag {
    JFRF_SAVED_RAW_NAMES = 1,
    JFRF_SAVED_SELECTED = 2, /* by a filter other than time */
    JFRF_SAVED_PARTIAL = 4,
};

enum jfrf_saved_sampler_flag {
    JFRF_SAVED_BY_PROFILER = 1,
    JFRF_SAVED_COUNTED = 2,
    JFRF_SAVED_BY_EVENT = 4,
    JFRF_SAVED_MIXED = 8,
    JFRF_SAVED_BY_CALLER = 16, /* its event's name is the caller's choice, and means nothing */
    JFRF_SAVED_ADJUSTED = 32,
    JFRF_SAVED_DURATIONS = 64,
};

/* Appends a profile that has JFRF_DETAIL_ALL, unpacked. */
void jfrf_profile_save(const struct jfrf_profile *profile, struct jfrf_buffer *out);

typedef void jfrf_input_callback(void *user, const char *name, struct jfrf_input_counts *input);

/* Gets each input that has been loaded, to add it to the profile or leave it. */
struct jfrf_input_sink {
    void *user;
    jfrf_input_callback *add;
};

/* Loads the inputs of an unpacked saved profile. JFRF_INVALID_ARGUMENT means that it can't answer
 * the request, and other failures are damage. `error` is not NULL. */
jfrf_status jfrf_profile_load(struct jfrf_profile *profile, const char *name, const uint8_t *bytes,
                              size_t size, struct jfrf_input_sink sink, jfrf_error *error);

#endif
