/* The columns that a field's rows have if their events have durations. They replace the bars. */
#ifndef JFRF_OUTPUT_TEXT_DURATIONS_H
#define JFRF_OUTPUT_TEXT_DURATIONS_H

#include "output/text/terminal.h"

size_t jfrf_timed_name_end(const struct jfrf_writer *w);
void jfrf_say_duration_titles(struct jfrf_writer *w);
void jfrf_say_durations(struct jfrf_writer *w, const jfrf_row *row);

#endif
