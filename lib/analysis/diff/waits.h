/* At which sites the waiting rose or fell. */
#ifndef JFRF_ANALYSIS_DIFF_WAITS_H
#define JFRF_ANALYSIS_DIFF_WAITS_H

#include "analysis/findings.h"

typedef JFRF_ARRAY(jfrf_wait_change) jfrf_wait_changes;

/* Fills an empty list, which borrows from the findings. */
void jfrf_compare_waits(struct jfrf_context *context, const jfrf_findings *before,
                        const jfrf_findings *after, jfrf_wait_changes *changes);

/* The later side's, if it has one. */
static inline const jfrf_wait *jfrf_changed_wait(const jfrf_wait_change *change)
{
    return change->after ? change->after : change->before;
}

#endif
