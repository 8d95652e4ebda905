/* The rows of `--by field`. */
#ifndef JFRF_PROFILE_FIELD_ROWS_H
#define JFRF_PROFILE_FIELD_ROWS_H

#include "profile/tables.h"

/* Adds JFRF_ROWS_BY_NAME, from the counts by pair. */
void jfrf_name_field_rows(struct jfrf_sample_counts *samples, struct jfrf_symbols *symbols);

/* Gives their durations to the rows whose events all have one. */
void jfrf_time_field_rows(jfrf_row_list *rows, const struct jfrf_sample_counts *samples,
                          struct jfrf_symbols *symbols);

#endif
