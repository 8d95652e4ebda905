#include "aggregate/top.h"

struct ranking {
    const struct jfrf_symbols *symbols;
    struct jfrf_count_columns columns;
    const struct jfrf_count *best[JFRF_TOP_COUNTS + 1];
    size_t count;
};

static int column_order(const struct jfrf_symbols *symbols, enum jfrf_column column, int64_t a,
                        int64_t b)
{
    if (column == JFRF_NAME_COLUMN)
        return strcmp(jfrf_name_at(symbols, (uint32_t)a), jfrf_name_at(symbols, (uint32_t)b));
    if (column == JFRF_METHOD_COLUMN)
        return jfrf_method_order(symbols, (uint32_t)a, (uint32_t)b);
    return JFRF_ORDER(a, b);
}

static bool outranks(const struct ranking *r, const struct jfrf_count *a,
                     const struct jfrf_count *b)
{
    int order = jfrf_amount_order(a->amount, b->amount);
    if (!order)
        order = column_order(r->symbols, r->columns.symbol, (uint32_t)a->key.symbol,
                             (uint32_t)b->key.symbol);
    if (!order)
        order = column_order(r->symbols, r->columns.number, a->key.number, b->key.number);
    return order < 0;
}

static void rank(struct ranking *r, const struct jfrf_count *count)
{
    size_t place = r->count;
    for (; place && outranks(r, count, r->best[place - 1]); place--)
        r->best[place] = r->best[place - 1];
    r->best[place] = count;
    r->count = JFRF_MIN(r->count + 1, (size_t)JFRF_TOP_COUNTS);
}

void jfrf_keep_top(struct jfrf_context *context, struct jfrf_aggregate *empty,
                   const struct jfrf_aggregate *from, const struct jfrf_symbols *symbols)
{
    struct ranking ranking = {symbols, .columns = from->type->columns};
    JFRF_EACH(count, from->counts)
        rank(&ranking, count);
    for (size_t i = 0; i < ranking.count; i++)
        jfrf_counts_add(context, &empty->counts, ranking.best[i]->key, ranking.best[i]->amount);
    JFRF_EACH(count, from->counts)
        if (JFRF_FIND(context, empty->counts, &count->key) == JFRF_NONE)
            jfrf_counts_add(context, &empty->counts,
                            jfrf_count_key(0, 0, count->key.number, JFRF_REST), count->amount);
}
