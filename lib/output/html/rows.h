/* The samples of one measure as the page has them. A row is those that agree in stack, labels and
 * tick; or else one sample that lasts into another tick. The columns are:
 *
 *     stacks            the number of the row's stack, less that of the row before
 *     ticks             that of its start; less that of the row before, if the stack is the same
 *     counts, weights
 *     lengths           0, or if it lasts: 1 for as long as its weight, and otherwise its ns plus 1
 *     offsets, periods  for each that lasts: its ns into its tick, and its weight's multiplier
 *     times             how many rows like it the row stands for
 *     labels            by name, the number of each row's text */
#ifndef JFRF_OUTPUT_HTML_ROWS_H
#define JFRF_OUTPUT_HTML_ROWS_H

#include "output/html/dictionary.h"

/* The sample's fields follow these. */
enum jfrf_row_label {
    JFRF_THREAD_LABEL,
    JFRF_POOL_LABEL,
    JFRF_WORK_LABEL,
    JFRF_OWN_LINE_LABEL,
    JFRF_ENDPOINT_LABEL,
    JFRF_FIELD_LABELS,
    JFRF_ROW_LABELS = JFRF_FIELD_LABELS + JFRF_SAMPLE_FIELDS
};

struct jfrf_page_row {
    int64_t start_ns, length_ns;
    jfrf_amount amount;
    uint64_t period;
    uint32_t stack; /* the symbols' id, and once the rows are sorted its place in the tree */
    uint32_t times; /* 0 if thinning has left it out */
    uint32_t labels[JFRF_ROW_LABELS];
};

typedef JFRF_ARRAY(struct jfrf_page_row) jfrf_page_rows;

/* Ticks are numbered from the epoch. */
struct jfrf_page_axis {
    int64_t tick_ns; /* 0 if the samples have no time */
    int64_t first, last;
};

/* Call this once `labels` are ranked. It joins the rows that the page can't tell apart. */
void jfrf_rows_sort(jfrf_page_rows *rows, const uint32_t *places,
                    const struct jfrf_dictionary *labels);

/* Keeps about `most` rows, so that each sum is right on average. Returns how many it kept. */
size_t jfrf_rows_thin(jfrf_page_rows *rows, size_t most);

/* `numbers` has those of the stacks, by place. */
void jfrf_rows_pack(const jfrf_page_rows *rows, const uint32_t *numbers, struct jfrf_page_axis axis,
                    struct jfrf_dictionary *labels, struct jfrf_packer *packer, cJSON *parent);

#endif
