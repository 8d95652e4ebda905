/* What a report says, for the text, the JSON and the page alike. Each function writes to an empty
 * buffer, and leaves it so if there is nothing to say. */
#ifndef JFRF_OUTPUT_REPORT_WORDS_H
#define JFRF_OUTPUT_REPORT_WORDS_H

#include "profile/profile.h"

#include <jfrframes/analysis.h>

/* The JVM, the writer and the time. */
void jfrf_put_origin(struct jfrf_buffer *text, const jfrf_profile *profile);

/* Their number, weight and samplers. */
void jfrf_put_samples(struct jfrf_buffer *text, const jfrf_profile *profile);

/* What share of the profile they keep. */
void jfrf_put_filters(struct jfrf_buffer *text, const jfrf_profile *profile);

/* How much of a wall-clock profile is running. */
void jfrf_put_wall_clock(struct jfrf_buffer *text, const jfrf_profile *profile);

/* How to record samples, if there were none. */
void jfrf_put_no_samples(struct jfrf_buffer *text, const jfrf_profile *profile);

/* The warnings that no input had the evidence for, each with what would give it. Here and below,
 * `findings` may be NULL. */
void jfrf_put_unjudged(struct jfrf_buffer *text, const jfrf_findings *findings);

/* That there are no warnings, if some were looked for; or else "". */
const char *jfrf_verdict_words(const jfrf_findings *findings);

/* Whether a warning is about the JVM, and not about the recording. */
bool jfrf_report_has_cause(const jfrf_findings *findings);

/* Whether threads wait enough, inside their tasks, for a report to show where. */
bool jfrf_report_is_about_waiting(const jfrf_profile *profile, const jfrf_findings *findings);

#endif
