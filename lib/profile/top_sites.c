#include "profile/top_sites.h"

/* Ties go by name, so that the result does not depend on what else was read. */
static bool outranks(const struct jfrf_count *a, const struct jfrf_count *b,
                     const struct jfrf_symbols *symbols)
{
    int order = jfrf_amount_order(a->amount, b->amount);
    if (!order && a->key.table == JFRF_CLASSES)
        order = strcmp(jfrf_name_at(symbols, (uint32_t)a->key.symbol),
                       jfrf_name_at(symbols, (uint32_t)b->key.symbol));
    else if (!order)
        order = jfrf_method_order(symbols, (uint32_t)a->key.symbol, (uint32_t)b->key.symbol);
    return order ? order < 0 : a->key.number < b->key.number;
}

/* Whatever the type of the leaf, and whatever a line called. */
static struct jfrf_count heaviest(const struct jfrf_sample_counts *samples,
                                  enum jfrf_count_table table, bool by_count,
                                  const struct jfrf_symbols *symbols)
{
    jfrf_counts rows = {0};
    JFRF_EACH(count, samples->counts) {
        const bool is_own_line = table == JFRF_APP_LINES && count->key.table == JFRF_CALLING_LINES;
        if ((count->key.table == table || is_own_line) && count->key.symbol)
            jfrf_counts_add(
                symbols->context, &rows,
                jfrf_count_key(table, (uint32_t)count->key.symbol, jfrf_line_of(count->key), 0),
                by_count ? (jfrf_amount){count->amount.count, count->amount.count} : count->amount);
    }
    struct jfrf_count best = {0};
    JFRF_EACH(row, rows)
        if (!best.key.symbol || outranks(row, &best, symbols))
            best = *row;
    JFRF_TABLE_RELEASE(symbols->context, rows);
    return best;
}

struct jfrf_top_sites jfrf_find_top_sites(const struct jfrf_sample_counts *samples,
                                          const struct jfrf_sampler_type *sampler,
                                          const struct jfrf_symbols *symbols)
{
    const bool by_count = sampler->ranks_by_count;
    const jfrf_amount all = jfrf_total_of(symbols->context, samples, JFRF_ALL);
    const uint64_t whole = by_count ? all.count : all.weight;
    const struct jfrf_count line = heaviest(samples, JFRF_APP_LINES, by_count, symbols),
                            class = heaviest(samples, JFRF_CLASSES, by_count, symbols);
    return (struct jfrf_top_sites){
        sampler->kind,
        all,
        .method = (uint32_t)line.key.symbol,
        .line = (int32_t)line.key.number,
        .line_share = jfrf_share(line.amount.weight, whole),
        .class_name = (uint32_t) class.key.symbol,
        .class_share = jfrf_share(class.amount.weight, whole),
    };
}
