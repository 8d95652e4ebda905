/* The parts of the text report that other text outputs use too. */
#ifndef JFRF_OUTPUT_TEXT_REPORT_H
#define JFRF_OUTPUT_TEXT_REPORT_H

#include "output/text/terminal.h"

void jfrf_report_labels(struct jfrf_writer *w);

/* The input's name, the labels, the JVM, the writer and the time. */
void jfrf_report_recording(struct jfrf_writer *w, const jfrf_profile *profile);

/* That, then the samples, the filters and the load. */
void jfrf_report_heading(struct jfrf_writer *w, const jfrf_profile *profile);

/* The other samplers and profiles that the input has. */
void jfrf_report_alternatives(struct jfrf_writer *w, const jfrf_profile *profile);

/* `label` leads a warning: "Warning", "New warning". */
void jfrf_report_finding(struct jfrf_writer *w, const jfrf_finding *finding, const char *label,
                         size_t input_count);

/* Those about what the writer can't record stand beside the frame types, and the others on top. */
void jfrf_report_findings(struct jfrf_writer *w, const jfrf_profile *profile,
                          const jfrf_findings *findings, bool about_types);

void jfrf_report_timeline(struct jfrf_writer *w, const jfrf_profile *profile);

#endif
