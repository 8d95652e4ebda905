#include "analysis/endpoints.h"

#include "aggregate/ranges.h"

jfrf_amount jfrf_endpoint_sum(const struct jfrf_endpoint_counts *endpoint,
                              enum jfrf_endpoint_table table, unsigned first, unsigned end)
{
    jfrf_amount sum = {0};
    JFRF_EACH(count, *endpoint)
        if (count->key.table == table && jfrf_band_in(count->key) >= first &&
            jfrf_band_in(count->key) < end)
            jfrf_amount_add(&sum, count->amount);
    return sum;
}

uint64_t jfrf_endpoint_most(const struct jfrf_endpoint_counts *endpoint,
                            enum jfrf_endpoint_table table, unsigned first)
{
    uint64_t most = 0;
    JFRF_EACH(count, *endpoint)
        if (count->key.table == table && jfrf_band_in(count->key) >= first)
            most = JFRF_MAX(most, count->amount.weight);
    return most;
}

/* The mean of the range that holds the request of that rank. */
static uint64_t percentile(const struct jfrf_endpoint_counts *endpoint, uint64_t requests,
                           unsigned percent)
{
    const uint64_t rank = jfrf_percentile_rank(requests, percent);
    uint64_t seen = 0;
    JFRF_EACH(range, *endpoint)
        if (range->key.table == JFRF_DURATIONS && range->amount.count &&
            (seen += range->amount.count) >= rank)
            return range->amount.weight / range->amount.count;
    return 0;
}

static uint64_t time_in(const struct jfrf_endpoint_counts *endpoint, enum jfrf_endpoint_table table)
{
    return jfrf_endpoint_sum(endpoint, table, 0, JFRF_BANDS).weight;
}

static jfrf_endpoint figures_of(const struct jfrf_endpoint_counts *e,
                                const struct jfrf_symbols *symbols)
{
    const uint32_t name = (uint32_t)e->items->key.symbol;
    const jfrf_amount all = jfrf_endpoint_sum(e, JFRF_DURATIONS, 0, JFRF_BANDS);
    const uint64_t cpu_ns = time_in(e, JFRF_TIME_RUNNING),
                   running_ns = cpu_ns ? cpu_ns : time_in(e, JFRF_TIME_AWAKE),
                   recorded_ns = time_in(e, JFRF_TIME_WAITING),
                   asleep_ns = time_in(e, JFRF_TIME_ASLEEP),
                   seen_ns = JFRF_MAX(recorded_ns, asleep_ns),
                   waiting_ns = JFRF_MIN(seen_ns, all.weight);
    return (jfrf_endpoint){name ? jfrf_name_at(symbols, name) : "[other]",
                           all.count,
                           percentile(e, all.count, 50),
                           percentile(e, all.count, 99),
                           jfrf_endpoint_most(e, JFRF_LONGEST_REQUEST, 0),
                           all.weight,
                           JFRF_MIN(running_ns, all.weight - waiting_ns),
                           waiting_ns};
}

static int by_key(const void *left, const void *right)
{
    const struct jfrf_count_key *a = left, *b = right;
    if (a->symbol != b->symbol)
        return JFRF_ORDER((uint32_t)a->symbol, (uint32_t)b->symbol);
    if (a->table != b->table)
        return JFRF_ORDER(a->table, b->table);
    return a->number != b->number ? JFRF_ORDER(a->number, b->number) : JFRF_ORDER(a->type, b->type);
}

static int most_time_first(const void *left, const void *right)
{
    const jfrf_endpoint *a = &((const struct jfrf_endpoint_counts *)left)->figures,
                        *b = &((const struct jfrf_endpoint_counts *)right)->figures;
    return a->total_ns != b->total_ns ? JFRF_ORDER(b->total_ns, a->total_ns)
                                      : strcmp(a->name, b->name);
}

struct jfrf_endpoints jfrf_endpoints_of(struct jfrf_context *context, const jfrf_stats *stats,
                                        const struct jfrf_symbols *symbols)
{
    struct jfrf_endpoints found = {0};
    JFRF_EACH(count, *jfrf_stat_counts(stats, "requests.by_endpoint"))
        (void)JFRF_PUSH(context, found.counts, *count);
    JFRF_SORT(found.counts, by_key);
    for (size_t first = 0, end = 0; first < found.counts.count; first = end) {
        const struct jfrf_count *counts = found.counts.items;
        while (end < found.counts.count && counts[end].key.symbol == counts[first].key.symbol)
            end++;
        struct jfrf_endpoint_counts endpoint = {counts + first, .count = end - first};
        endpoint.figures = figures_of(&endpoint, symbols);
        if (endpoint.figures.count)
            (void)JFRF_PUSH(context, found.all, endpoint);
    }
    JFRF_SORT(found.all, most_time_first);
    return found;
}

void jfrf_endpoints_release(struct jfrf_context *context, struct jfrf_endpoints *endpoints)
{
    JFRF_RELEASE(context, endpoints->all);
    JFRF_RELEASE(context, endpoints->counts);
}
