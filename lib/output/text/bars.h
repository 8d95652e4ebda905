/* The frame types of some samples, as a bar and in words. */
#ifndef JFRF_OUTPUT_TEXT_BARS_H
#define JFRF_OUTPUT_TEXT_BARS_H

#include "output/text/terminal.h"

/* A bar of `width` columns, of which the shares fill their part of `whole`. Each kind has its own
 * shade as well as its own colour, so that a pasted report keeps its meaning. */
void jfrf_bar(struct jfrf_writer *w, const jfrf_type_amount *shares, size_t count, uint64_t whole,
              size_t width);

/* Appends the largest shares in words, as many as fit: "inlined 80%, JIT 20%". */
void jfrf_say_mix(struct jfrf_writer *w, const jfrf_type_amount *shares, size_t count, size_t room);

enum { JFRF_BAR = 10 };

/* A table has a name, `figures` columns of numbers, and a bar and a mix if there is room. */
struct jfrf_columns {
    size_t name_end, bar, mix;
};
struct jfrf_columns jfrf_table_columns(const struct jfrf_writer *w, size_t figures);

/* Appends the bar and the mix, and ends the line. */
void jfrf_end_row(struct jfrf_writer *w, struct jfrf_columns columns,
                  const jfrf_type_amount *shares, size_t count, uint64_t whole);

const char *jfrf_short_type_name(const jfrf_frame_type *type);

#endif
