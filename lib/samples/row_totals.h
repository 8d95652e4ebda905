/* The totals of rows by line, class or package. A stack counts once in a row's total,
 * however many of its frames belong to that row. */
#ifndef JFRF_SAMPLES_ROW_TOTALS_H
#define JFRF_SAMPLES_ROW_TOTALS_H

#include "samples/sample_counts.h"

struct jfrf_row_totals {
    struct jfrf_symbols *symbols;
    jfrf_grouping by;
    JFRF_TABLE(struct jfrf_row_total) table;
    jfrf_ids of_frames; /* plus one */
    jfrf_ids open;      /* the rows of the current stack, root first */
};

/* Call this whenever the symbols have been reset. */
void jfrf_row_totals_start(struct jfrf_row_totals *rows, struct jfrf_symbols *symbols,
                           jfrf_grouping by);
void jfrf_row_totals_release(struct jfrf_context *context, struct jfrf_row_totals *rows);

/* `counted` is all that has been counted so far. Entering fails if memory has run out. */
bool jfrf_row_totals_enter(struct jfrf_row_totals *rows, uint32_t frame, jfrf_amount counted);
void jfrf_row_totals_leave(struct jfrf_row_totals *rows, size_t kept, jfrf_amount counted);

void jfrf_row_totals_add_leaf(const struct jfrf_row_totals *rows,
                              struct jfrf_pending_counts *pending, uint32_t type,
                              jfrf_amount amount);

/* Call this with every frame left. The totals start again from nothing. */
void jfrf_row_totals_flush(struct jfrf_row_totals *rows, struct jfrf_pending_counts *pending);

#endif
