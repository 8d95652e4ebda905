#include "profile/top_sites.h"

#include "profile/sample_sites.h"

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

/* Releases the rows. */
static struct jfrf_count heaviest(jfrf_counts rows, const struct jfrf_symbols *symbols)
{
    struct jfrf_count best = {0};
    JFRF_EACH(row, rows)
        if (row->key.symbol && (!best.key.symbol || outranks(row, &best, symbols)))
            best = *row;
    JFRF_TABLE_RELEASE(symbols->context, rows);
    return best;
}

static struct jfrf_count heaviest_class(const struct jfrf_sample_counts *samples, bool by_count,
                                        const struct jfrf_symbols *symbols)
{
    jfrf_counts rows = {0};
    JFRF_EACH(count, samples->counts)
        if (count->key.table == JFRF_CLASSES)
            jfrf_counts_add(
                symbols->context, &rows, jfrf_count_key(JFRF_CLASSES, count->key.symbol, 0, 0),
                by_count ? (jfrf_amount){count->amount.count, count->amount.count} : count->amount);
    return heaviest(rows, symbols);
}

/* The heaviest line, whatever it called; or that line's site that has over half of it. */
static struct jfrf_sample_site heaviest_site(const struct jfrf_sample_counts *samples,
                                             bool by_count, struct jfrf_symbols *symbols)
{
    jfrf_sample_sites sites = jfrf_sum_sites(samples, by_count, symbols);
    jfrf_counts rows = {0};
    JFRF_EACH(site, sites)
        jfrf_counts_add(symbols->context, &rows,
                        jfrf_count_key(JFRF_APP_LINES, site->key.method, site->key.line, 0),
                        site->amount);
    const struct jfrf_count line = heaviest(rows, symbols);
    struct jfrf_sample_site best = {{line.key.symbol, (int32_t)line.key.number, 0}, line.amount, 0};
    JFRF_EACH(site, sites)
        if (site->key.method == best.key.method && site->key.line == best.key.line &&
            site->amount.weight > line.amount.weight / 2)
            best = *site;
    JFRF_TABLE_RELEASE(symbols->context, sites);
    return best;
}

static uint32_t name_of(const struct jfrf_sample_site *site, struct jfrf_symbols *symbols)
{
    if (!site->key.method)
        return 0;
    struct jfrf_buffer *text = jfrf_buffer_reset(&symbols->scratch);
    jfrf_put_short_method(text, symbols, site->key.method, site->key.line);
    if (site->key.callee)
        jfrf_putf(text, JFRF_CALLS "%s", jfrf_name_at(symbols, (uint32_t)site->key.callee));
    if (site->caller)
        jfrf_putf(text, JFRF_CALLED_FROM "%s", jfrf_name_at(symbols, site->caller));
    return jfrf_add_name(symbols, jfrf_buffer_bytes(text));
}

struct jfrf_top_sites jfrf_find_top_sites(const struct jfrf_sample_counts *samples,
                                          const struct jfrf_sampler_type *sampler,
                                          struct jfrf_symbols *symbols)
{
    const bool by_count = sampler->ranks_by_count;
    const jfrf_amount all = jfrf_total_of(symbols->context, samples, JFRF_ALL);
    const uint64_t whole = by_count ? all.count : all.weight;
    const struct jfrf_sample_site site = heaviest_site(samples, by_count, symbols);
    const struct jfrf_count class = heaviest_class(samples, by_count, symbols);
    return (struct jfrf_top_sites){
        sampler->kind,
        all,
        .method = site.key.method,
        .site = name_of(&site, symbols),
        .line_share = jfrf_share(site.amount.weight, whole),
        .class_name = (uint32_t) class.key.symbol,
        .class_share = jfrf_share(class.amount.weight, whole),
    };
}
