/* Text for people: styles, paragraphs, and names that fit their column. Whatever came from a
 * recording goes through jfrf_put_printable(), here or before it gets here. */
#ifndef JFRF_OUTPUT_TEXT_TERMINAL_H
#define JFRF_OUTPUT_TEXT_TERMINAL_H

#include "base/quantity.h"
#include "output/writer.h"

/* The frame kinds are styles too. */
enum jfrf_style { JFRF_PLAIN_STYLE = JFRF_FRAME_KINDS, JFRF_BOLD, JFRF_DIM, JFRF_ALARM, JFRF_GOOD };

/* Appends formatted text in a style, with control characters spelt out. */
void jfrf_say(struct jfrf_writer *w, unsigned style, const char *format, ...) JFRF_PRINTF(3);

/* The same, as a paragraph that is wrapped to the width and ends the line. It goes on from the
 * current column, and its further lines are indented. */
void jfrf_paragraph(struct jfrf_writer *w, unsigned style, size_t indent, const char *format, ...)
    JFRF_PRINTF(4);

/* Appends as much of a printable text as fits on the line. */
void jfrf_say_cut(struct jfrf_writer *w, unsigned style, const char *text);

/* Appends a text in at most `room` columns, without its middle if need be. */
void jfrf_say_ends(struct jfrf_writer *w, const char *text, size_t room);

/* The same, up to the column `end`. */
void jfrf_say_name(struct jfrf_writer *w, const char *name, size_t end);

size_t jfrf_columns_of(const char *text);

/* The columns that the current line takes up. */
size_t jfrf_column(const struct jfrf_writer *w);

void jfrf_pad_to(struct jfrf_writer *w, size_t column);
void jfrf_end_line(struct jfrf_writer *w);

/* A blank line, then a title. The caller may add column heads, and ends the line. */
void jfrf_heading(struct jfrf_writer *w, const char *title);

/* Appends a row's name in at most `room` columns. Packages are shortened first, then dropped, and
 * only then is the rest cut. */
void jfrf_say_row(struct jfrf_writer *w, const jfrf_row *row, size_t room);

#endif
