/* The table of `by` as rows that each stand alone: what CSV and NDJSON both spell out. */
#ifndef JFRF_OUTPUT_EXPORT_FLAT_ROWS_H
#define JFRF_OUTPUT_EXPORT_FLAT_ROWS_H

#include "output/writer.h"

struct jfrf_flat_field {
    const char *column;
    const char *text;
    bool is_number;
};

/* Takes each field in turn, which is borrowed until it returns, and NULL at the end of a row. */
typedef void jfrf_field_writer(struct jfrf_writer *writer, size_t index,
                               const struct jfrf_flat_field *field);

/* Hands over one row, for the sake of its `column`s. */
void jfrf_write_flat_heading(struct jfrf_writer *writer, const jfrf_profile *profile,
                             jfrf_field_writer *write);
void jfrf_write_flat_rows(struct jfrf_writer *writer, const jfrf_profile *profile,
                          jfrf_field_writer *write);

bool jfrf_is_column(const char *name);

#endif
