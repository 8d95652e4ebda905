/* A table for people: names, then columns of figures, and perhaps one of words. */
#ifndef JFRF_OUTPUT_TEXT_TABLE_H
#define JFRF_OUTPUT_TEXT_TABLE_H

#include "output/text/terminal.h"

struct jfrf_head {
    const char *name;
    size_t width;
    unsigned rank; /* a narrow table gives up the highest ranks first, and never 0 */
    bool is_words; /* which are set to the left, and bring their own gap */
};

struct jfrf_text_table {
    struct jfrf_writer *w;
    const struct jfrf_head *heads; /* ends in one without a name */
    size_t narrowest_name, widest_name;

    size_t name_end;
    unsigned highest_rank;        /* that is shown */
    const struct jfrf_head *next; /* in the row */
    size_t end;                   /* of the row's last cell */
};

/* Takes the first four members, sets the others, and writes the title and the heads. */
void jfrf_begin_table(struct jfrf_text_table *table, const char *title);

/* The caller goes on with a name, up to `name_end`, then the cells, and ends the line. */
void jfrf_begin_row(struct jfrf_text_table *table);

void jfrf_say_figure(struct jfrf_text_table *table, unsigned style, const char *text);

/* The same, after a "~". */
void jfrf_say_estimate(struct jfrf_text_table *table, const char *text);

/* Moves to the column of words, and tells whether the table has room for it. */
bool jfrf_begin_words(struct jfrf_text_table *table);

#endif
