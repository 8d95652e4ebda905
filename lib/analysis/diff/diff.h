#ifndef JFRF_ANALYSIS_DIFF_DIFF_H
#define JFRF_ANALYSIS_DIFF_DIFF_H

#include "analysis/diff/shares.h"
#include "analysis/diff/sides.h"
#include "analysis/diff/totals.h"
#include "analysis/diff/waits.h"

typedef JFRF_ARRAY(jfrf_finding) jfrf_finding_list;

struct jfrf_diff {
    struct jfrf_context context;
    const struct jfrf_profile *before, *after; /* one may be the stand-in's */
    struct jfrf_stand_in stand_in;
    jfrf_findings *findings_before, *findings_after;
    double evidence_before, evidence_after; /* what the samples are worth, in even ones */
    bool has_main_moved;                    /* the total of the measure that the rows divide */
    bool has_few_samples;                   /* on a side, so that no share says anything */
    jfrf_total_changes totals;
    jfrf_vital_change vitals[JFRF_VITALS];
    jfrf_wait_changes waits;
    JFRF_ARRAY(jfrf_type_change) frame_types;
    JFRF_ARRAY(jfrf_row_change) rows;
    JFRF_ARRAY(jfrf_tier_change) tier_changes;
    /* A method of the user's, with the library code that it calls. */
    struct jfrf_caller_change {
        const jfrf_row *method;
        jfrf_change change;
    } grown_caller;
    jfrf_finding_list new_findings, gone_findings;
    struct jfrf_arena arena; /* of the rows' sites */
};

/* Whether any share or tier changed in a way that matters. */
bool jfrf_shares_matter(const struct jfrf_diff *diff);

/* Whether shares of this kind mean the same in both. */
bool jfrf_kind_is_comparable(const jfrf_recording *a, const jfrf_recording *b,
                             jfrf_frame_kind kind);

#endif
