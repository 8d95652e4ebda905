/* Whether other processes kept the machine full, so that they decided how much a JVM got done. */
#ifndef JFRF_ANALYSIS_CROWDING_H
#define JFRF_ANALYSIS_CROWDING_H

#include "profile/profile.h"

/* Both are shares of all processors, or negative if unknown. */
bool jfrf_is_crowded(double machine_share, double jvm_share);

/* Whether the machine was full, be it with this JVM's own threads. */
bool jfrf_machine_was_full(const jfrf_stats *stats);

/* Of any of the inputs, as a whole. */
bool jfrf_ran_crowded(const struct jfrf_input_summary *inputs, size_t count);

/* On a crowded machine, the totals of one program can differ by up to this factor. */
enum { JFRF_CROWDED_FACTOR = 2 };

/* Whether that explains a move in what was done in a second. */
bool jfrf_is_by_crowding(const struct jfrf_profile *a, const struct jfrf_profile *b, double before,
                         double after);

#endif
