/* A measure's counts, sorted into the rows that the public accessors hand out. */
#ifndef JFRF_PROFILE_TABLES_H
#define JFRF_PROFILE_TABLES_H

#include "request/request.h"
#include "samples/sample_counts.h"

enum { JFRF_TABLES = JFRF_TABLE_OWN_LINES + 1 };

typedef JFRF_ARRAY(jfrf_row) jfrf_row_list;

struct jfrf_tables {
    jfrf_grouping by;
    JFRF_ARRAY(jfrf_type_share) frame_types;
    jfrf_row_list rows[JFRF_TABLES]; /* by method, JFRF_TABLE_METHODS stands for JFRF_TABLE_ROWS */
    JFRF_ARRAY(jfrf_bucket) timeline;
    struct jfrf_arena arena;
};

/* Fills zeroed tables. It adds the counts that follow from the threads' names to `samples`. */
void jfrf_tables_build(struct jfrf_tables *tables, const jfrf_measure *measure, jfrf_grouping by,
                       struct jfrf_sample_counts *samples, struct jfrf_symbols *symbols);

void jfrf_tables_release(struct jfrf_context *context, struct jfrf_tables *tables);

/* By class, name, descriptor, line and callee: how every table breaks ties. */
int jfrf_row_order(const jfrf_row *a, const jfrf_row *b);

#endif
