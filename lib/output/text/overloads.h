/* Tells apart the rows of a table that would look the same: overloads by their parameters, and
 * native symbols by their libraries. */
#ifndef JFRF_OUTPUT_TEXT_OVERLOADS_H
#define JFRF_OUTPUT_TEXT_OVERLOADS_H

#include "output/text/terminal.h"

/* Set `w` and leave the rest zero. Add every row that will be shown, before showing any. */
struct jfrf_overloads {
    struct jfrf_writer *w;
    struct jfrf_interned names;
    JFRF_ARRAY(struct jfrf_name_use) uses; /* by the id of the name */
};

void jfrf_overloads_add(struct jfrf_overloads *overloads, const jfrf_row *row);

/* Of the first `count` rows of a table. */
struct jfrf_overloads jfrf_overloads_in(struct jfrf_writer *w, const jfrf_measure *measure,
                                        jfrf_table table, size_t count);

/* As jfrf_put_row_name() and jfrf_say_row(), with what it takes to tell the row from the others:
 * `a.B.visit(Node, int):12`. */
void jfrf_put_distinct_name(struct jfrf_buffer *out, struct jfrf_overloads *overloads,
                            const jfrf_row *row);
void jfrf_say_distinct_row(struct jfrf_overloads *overloads, const jfrf_row *row, size_t room);

void jfrf_overloads_release(struct jfrf_overloads *overloads);

#endif
