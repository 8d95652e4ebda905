/* Amounts by key. One set of counts can hold several tables, which its keys tell apart, so that
 * merging and saving are the same loop for all of them. */
#ifndef JFRF_AGGREGATE_COUNTS_H
#define JFRF_AGGREGATE_COUNTS_H

#include "base/quantity.h"
#include "frames/translation.h"

#include <jfrframes/profile.h>

struct jfrf_count {
    struct jfrf_count_key {
        int64_t number;
        uint64_t symbol : 32, type : 16, table : 16; /* one word, to be stored and hashed as one */
    } key;
    jfrf_amount amount;
};

typedef JFRF_TABLE(struct jfrf_count) jfrf_counts;     /* each key once */
typedef JFRF_ARRAY(struct jfrf_count) jfrf_count_list; /* a key may repeat */

/* What a key's `symbol` or `number` holds. */
enum jfrf_column { JFRF_PLAIN_COLUMN, JFRF_NAME_COLUMN, JFRF_METHOD_COLUMN, JFRF_BUCKET_COLUMN };

struct jfrf_count_columns {
    enum jfrf_column symbol, number;
};

JFRF_INLINE void jfrf_amount_add(jfrf_amount *sum, jfrf_amount amount)
{
    sum->count += amount.count;
    sum->weight = jfrf_add_weights(sum->weight, amount.weight);
}

/* For sorting: the heavier first, then the commoner. */
static inline int jfrf_amount_order(jfrf_amount a, jfrf_amount b)
{
    return a.weight != b.weight ? JFRF_ORDER(b.weight, a.weight) : JFRF_ORDER(b.count, a.count);
}

JFRF_INLINE struct jfrf_count_key jfrf_count_key(unsigned table, uint32_t symbol, int64_t number,
                                                 uint32_t type)
{
    return (struct jfrf_count_key){number, symbol, (uint16_t)type, (uint16_t)table};
}

void jfrf_counts_add(struct jfrf_context *context, jfrf_counts *counts, struct jfrf_count_key key,
                     jfrf_amount amount);
jfrf_amount jfrf_counts_get(const struct jfrf_context *context, const jfrf_counts *counts,
                            struct jfrf_count_key key);
jfrf_amount jfrf_counts_sum(const jfrf_counts *counts);

/* Counts on their way into a large set, which takes them faster together than one by one. */
struct jfrf_pending_counts {
    struct jfrf_context *context;
    jfrf_counts *target;
    size_t count;
    struct jfrf_count items[JFRF_MOST_PREFETCHED];
};

void jfrf_pending_flush(struct jfrf_pending_counts *pending);

JFRF_INLINE void jfrf_pending_add(struct jfrf_pending_counts *pending, unsigned table,
                                  uint32_t symbol, int64_t number, uint32_t type,
                                  jfrf_amount amount)
{
    pending->items[pending->count++] =
        (struct jfrf_count){jfrf_count_key(table, symbol, number, type), amount};
    if (pending->count == JFRF_COUNT(pending->items))
        jfrf_pending_flush(pending);
}

/* A name or a method gets its id in the other symbols. Any other value stays. */
static inline int64_t jfrf_translate_column(struct jfrf_translation *translation,
                                            enum jfrf_column column, int64_t value)
{
    return column == JFRF_NAME_COLUMN     ? jfrf_translate_name(translation, (uint32_t)value)
           : column == JFRF_METHOD_COLUMN ? jfrf_translate_method(translation, (uint32_t)value)
                                          : value;
}

#endif
