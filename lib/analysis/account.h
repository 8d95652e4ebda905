/* Where a profile's time went: its vital signs, its busy pools, their waits, and its requests. */
#ifndef JFRF_ANALYSIS_ACCOUNT_H
#define JFRF_ANALYSIS_ACCOUNT_H

#include "profile/profile.h"

#include <jfrframes/analysis.h>

struct jfrf_account {
    jfrf_vitals vitals;
    JFRF_ARRAY(jfrf_pool_time) pools;
    JFRF_ARRAY(jfrf_wait) waits;
    JFRF_ARRAY(jfrf_endpoint) endpoints;
};

/* Negative if it is unknown. */
static inline double jfrf_cores_used(const jfrf_recording *recording)
{
    return recording->cores_user + recording->cores_system;
}

/* The share of the time in pauses of any kind; negative if none was recorded. */
double jfrf_pause_share(const jfrf_recording *recording, const jfrf_stats *stats);

/* Fills in a zeroed account, whose texts are the profile's or the arena's. */
void jfrf_account_for_time(struct jfrf_account *account, const struct jfrf_profile *profile,
                           struct jfrf_context *context, struct jfrf_arena *arena);

#endif
