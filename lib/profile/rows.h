/* The rows that a walk counts by line, class or package. A stack counts once in a row's total,
 * however many of its frames belong to that row. */
#ifndef JFRF_PROFILE_ROWS_H
#define JFRF_PROFILE_ROWS_H

#include "profile/tally.h"

struct jfrf_rows {
    struct jfrf_symbols *symbols;
    jfrf_grouping by;
    JFRF_TABLE(struct jfrf_walked_row) table;
    jfrf_ids of_frames; /* plus one */
    jfrf_ids levels;    /* the rows of the current stack, root first */
};

/* Call this whenever the symbols have been reset. */
void jfrf_rows_start(struct jfrf_rows *rows, struct jfrf_symbols *symbols, jfrf_grouping by);
void jfrf_rows_release(struct jfrf_context *context, struct jfrf_rows *rows);

/* `counted` is all that the walk has counted so far. Entering fails if memory has run out. */
bool jfrf_rows_enter(struct jfrf_rows *rows, uint32_t frame, jfrf_amount counted);
void jfrf_rows_leave(struct jfrf_rows *rows, size_t kept, jfrf_amount counted);

void jfrf_rows_post_leaf(const struct jfrf_rows *rows, struct jfrf_postings *postings,
                         uint32_t type, jfrf_amount amount);

/* Call this with every frame left. The totals start again from nothing. */
void jfrf_rows_post_totals(struct jfrf_rows *rows, struct jfrf_postings *postings);

#endif
