/* The parts of the text report that other text outputs use too. */
#ifndef JFRF_OUTPUT_REPORT_H
#define JFRF_OUTPUT_REPORT_H

#include "output/terminal.h"

/* The input's name, the JVM, the writer and the time. */
void jfrf_report_recording(struct jfrf_writer *w, const jfrf_profile *profile);

/* That, then the samples, the filters and the load. */
void jfrf_report_heading(struct jfrf_writer *w, const jfrf_profile *profile);

/* The other samplers and profiles that the input has. */
void jfrf_report_alternatives(struct jfrf_writer *w, const jfrf_profile *profile);

void jfrf_report_timeline(struct jfrf_writer *w, const jfrf_profile *profile);

#endif
