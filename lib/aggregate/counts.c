#include "aggregate/counts.h"

JFRF_INLINE void add(struct jfrf_context *context, jfrf_counts *counts,
                     const struct jfrf_count_key *key, jfrf_amount amount)
{
    uint32_t id = JFRF_FIND_OR_ADD(context, *counts, key);
    if (id != JFRF_NONE)
        jfrf_amount_add(&counts->items[id].amount, amount);
}

void jfrf_counts_add(struct jfrf_context *context, jfrf_counts *counts, struct jfrf_count_key key,
                     jfrf_amount amount)
{
    add(context, counts, &key, amount);
}

jfrf_amount jfrf_counts_get(const struct jfrf_context *context, const jfrf_counts *counts,
                            struct jfrf_count_key key)
{
    uint32_t id = JFRF_FIND(context, *counts, &key);
    return id == JFRF_NONE ? (jfrf_amount){0} : counts->items[id].amount;
}

jfrf_amount jfrf_counts_sum(const jfrf_counts *counts)
{
    jfrf_amount sum = {0};
    JFRF_EACH(count, *counts)
        jfrf_amount_add(&sum, count->amount);
    return sum;
}

void jfrf_pending_flush(struct jfrf_pending_counts *p)
{
    if (p->count)
        JFRF_PREFETCH_KEYS(p->context, *p->target, p->items, p->count);
    for (size_t i = 0; i < p->count; i++)
        add(p->context, p->target, &p->items[i].key, p->items[i].amount);
    p->count = 0;
}
