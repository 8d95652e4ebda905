/* Rows that each stand alone, such as the table of `by`: what CSV and NDJSON both spell out. */
#ifndef JFRF_OUTPUT_EXPORT_FLAT_ROWS_H
#define JFRF_OUTPUT_EXPORT_FLAT_ROWS_H

#include "output/writer.h"

struct jfrf_flat_field {
    const char *column;
    const char *text;
    bool is_literal; /* a number or boolean, which needs no quotes */
};

/* Takes each field in turn, which is borrowed until it returns, and NULL at the end of a row. */
typedef void jfrf_field_writer(struct jfrf_writer *writer, size_t index,
                               const struct jfrf_flat_field *field);

jfrf_field_writer jfrf_write_csv_column, jfrf_write_csv_field, jfrf_write_ndjson_field;

/* A row, as it is written. Each call gives the next of `columns`, and the end adds the labels. */
struct jfrf_flat_line {
    struct jfrf_writer *writer;
    jfrf_field_writer *write;
    const char *const *columns;
    size_t fields;
};

void jfrf_flat_text(struct jfrf_flat_line *line, const char *text);
void jfrf_flat_literal(struct jfrf_flat_line *line, const char *text);
void jfrf_flat_count(struct jfrf_flat_line *line, uint64_t count);
void jfrf_flat_integer(struct jfrf_flat_line *line, int64_t integer);
void jfrf_flat_end(struct jfrf_flat_line *line);

/* Hands over one row of zeros, as for the sake of its `column`s. */
void jfrf_write_flat_zeros(struct jfrf_writer *writer, const jfrf_profile *profile,
                           jfrf_field_writer *write);
void jfrf_write_flat_rows(struct jfrf_writer *writer, const jfrf_profile *profile,
                          jfrf_field_writer *write);

bool jfrf_is_column(const char *name);

#endif
