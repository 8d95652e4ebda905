/* Brings two profiles to one kind of samples. A stuck JVM runs no Java code, so its main measure is
 * seldom that of a healthy one. */
#ifndef JFRF_ANALYSIS_DIFF_SIDES_H
#define JFRF_ANALYSIS_DIFF_SIDES_H

#include "profile/profile.h"

/* A profile as if it had been read for a kind of which it has no samples. It owns only its list of
 * samplers, and borrows the rest. */
struct jfrf_stand_in {
    struct jfrf_profile profile;
    struct jfrf_measure_counts no_samples;
};

/* Whether their main measures are of one kind and unit, as far as they have samples. */
bool jfrf_measure_alike(const struct jfrf_profile *a, const struct jfrf_profile *b);

/* Whether `side` has its main measure only for want of samples of the other's. */
bool jfrf_has_fallen_back(const struct jfrf_profile *side, const struct jfrf_profile *other);

/* Fills in a zeroed stand-in, which must not move afterwards, and returns its profile. */
const struct jfrf_profile *jfrf_stand_in_for(struct jfrf_stand_in *stand_in,
                                             struct jfrf_context *context,
                                             const struct jfrf_profile *side,
                                             const struct jfrf_profile *other);

void jfrf_stand_in_release(struct jfrf_context *context, struct jfrf_stand_in *stand_in);

#endif
