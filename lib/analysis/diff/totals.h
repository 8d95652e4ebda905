/* How much a JVM did in a second, and its vital signs, before and after. Shares alone can't tell
 * that all of it fell. */
#ifndef JFRF_ANALYSIS_DIFF_TOTALS_H
#define JFRF_ANALYSIS_DIFF_TOTALS_H

#include "profile/profile.h"

#include <jfrframes/analysis.h>

/* Every list opens with the JVM's load. */
enum { JFRF_CPU_TOTAL, JFRF_ALLOCATION_TOTAL, JFRF_PAUSE_TOTAL, JFRF_LOAD_TOTALS };

typedef JFRF_ARRAY(jfrf_total_change) jfrf_total_changes;

/* Fills an empty list, and tells whether the move in the main measures' total matters. */
bool jfrf_compare_totals(struct jfrf_context *context, const struct jfrf_profile *before,
                         const struct jfrf_profile *after, jfrf_total_changes *totals);

enum { JFRF_HEAP_VITAL, JFRF_PAUSE_VITAL, JFRF_THREADS_VITAL, JFRF_VITALS };

void jfrf_compare_vitals(const jfrf_findings *before, const jfrf_findings *after,
                         jfrf_vital_change changes[JFRF_VITALS]);

/* Which events are on, and their thresholds, differ between writers and between releases. */
bool jfrf_record_alike(const jfrf_recording *a, const jfrf_recording *b);

/* Whether both are known, and differ by `least` and by more than runs of one program do. */
bool jfrf_has_moved(double before, double after, double least);

/* 1 if an amount rose by more than chance explains, given the time that was
 * recorded; -1 if it fell so; otherwise 0. */
int jfrf_direction_in(jfrf_unit unit, const jfrf_recording *before, const jfrf_recording *after,
                      jfrf_amount was, jfrf_amount now);

/* The same, of the main measures. */
int jfrf_rate_direction(const struct jfrf_profile *before, const struct jfrf_profile *after,
                        jfrf_amount was, jfrf_amount now);

/* Standard errors. A table has hundreds of rows, and neighbouring samples are not independent, so
 * the usual two would raise false alarms. */
static inline bool jfrf_is_noise(double moved, double variance)
{
    const double limit = 4;
    return moved * moved <= limit * limit * variance;
}

#endif
