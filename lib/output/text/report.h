/* The parts of the text report that other text outputs use too. */
#ifndef JFRF_OUTPUT_TEXT_REPORT_H
#define JFRF_OUTPUT_TEXT_REPORT_H

#include "output/report_words.h"
#include "output/text/table.h"

/* Whether the user asked only what is wrong, and for no table in particular. */
static inline bool jfrf_is_default_report(const struct jfrf_writer *w, const jfrf_profile *profile)
{
    const struct jfrf_request *request = &profile->request;
    return !request->profile && !request->event && request->by == JFRF_BY_METHOD && !w->has_own_top;
}

void jfrf_report_labels(struct jfrf_writer *w);

/* The input's name, the labels, the JVM, the writer and the time. */
void jfrf_report_recording(struct jfrf_writer *w, const jfrf_profile *profile);

/* That, then the samples, the filters and the vital signs. */
void jfrf_report_heading(struct jfrf_writer *w, const jfrf_profile *profile);

/* The other samplers and profiles that the input has. */
void jfrf_report_alternatives(struct jfrf_writer *w, const jfrf_profile *profile);

/* `label` leads a warning: "Warning", "New warning". */
void jfrf_report_finding(struct jfrf_writer *w, const jfrf_finding *finding, const char *label);

/* Those about what the writer can't record stand beside the frame types, and the others on top. A
 * report without tables of the samples leaves out the notes on how far those can be trusted. */
enum jfrf_findings_part { JFRF_ALL_ON_TOP, JFRF_CAUSES_ON_TOP, JFRF_BESIDE_TYPES };
void jfrf_report_findings(struct jfrf_writer *w, const jfrf_profile *profile,
                          const jfrf_findings *findings, enum jfrf_findings_part part);

void jfrf_report_unjudged(struct jfrf_writer *w, const jfrf_findings *findings);

void jfrf_report_pools(struct jfrf_writer *w, const jfrf_findings *findings, size_t rows);
void jfrf_report_waits(struct jfrf_writer *w, const jfrf_findings *findings, size_t rows);

void jfrf_report_endpoints(struct jfrf_writer *w, const jfrf_findings *findings, size_t rows);

void jfrf_report_timeline(struct jfrf_writer *w, const jfrf_profile *profile);

#endif
