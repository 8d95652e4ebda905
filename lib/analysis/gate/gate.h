/* The conditions of --fail-on. */
#ifndef JFRF_ANALYSIS_GATE_GATE_H
#define JFRF_ANALYSIS_GATE_GATE_H

#include "analysis/findings.h"

enum jfrf_answer { JFRF_PASSES, JFRF_WITHIN_NOISE, JFRF_UNJUDGED, JFRF_HOLDS };

/* What a whole JVM does in a second. */
enum jfrf_gated_total {
    JFRF_GATED_PAUSES,
    JFRF_GATED_CORES,
    JFRF_GATED_ALLOC,
    JFRF_GATED_WAITING,
    JFRF_GATED_TOTALS
};

struct jfrf_condition {
    enum { JFRF_ON_FINDINGS, JFRF_ON_FRAMES, JFRF_ON_METHODS, JFRF_ON_TOTAL } subject;
    enum { JFRF_IS_ABOVE, JFRF_IS_BELOW, JFRF_RISES } test;
    double limit; /* in percent, or points */

    size_t rank; /* of the one rule that it names */
    bool is_any_warning;
    jfrf_frame_kind kind;
    regex_t pattern;
    bool has_callees; /* `total:` and not `self:` */
    enum jfrf_gated_total total;
};

/* After a success, release the condition. */
jfrf_status jfrf_condition_parse(const char *text, bool has_before,
                                 struct jfrf_condition *condition, jfrf_error *error);
void jfrf_condition_release(struct jfrf_condition *condition);

/* One condition on one input. */
struct jfrf_judging {
    struct jfrf_context *context;
    const struct jfrf_condition *condition;
    const struct jfrf_profile *profile;
    const struct jfrf_input_summary *input;
    const struct jfrf_profile *before; /* NULL unless the condition is a rise */
    jfrf_error why;
};

/* Notes why, and returns `answer`. */
enum jfrf_answer jfrf_answer(struct jfrf_judging *j, enum jfrf_answer answer, const char *format,
                             ...) JFRF_PRINTF(3);

/* Each side has samples of one kind. */
enum jfrf_answer jfrf_judge_methods(struct jfrf_judging *j);
enum jfrf_answer jfrf_judge_total(struct jfrf_judging *j);

#endif
