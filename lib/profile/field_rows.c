#include "profile/field_rows.h"

#include "aggregate/ranges.h"
#include "frames/named_fields.h"

static uint32_t row_name(struct jfrf_symbols *symbols, uint32_t pair)
{
    return pair ? jfrf_pair_at(symbols, pair).value
                : jfrf_add_name(symbols, jfrf_bytes_of(JFRF_NO_VALUE));
}

void jfrf_name_field_rows(struct jfrf_sample_counts *samples, struct jfrf_symbols *symbols)
{
    for (size_t i = 0, end = samples->counts.count; i < end; i++) {
        const struct jfrf_count count = samples->counts.items[i];
        if (count.key.table == JFRF_FIELD_VALUES)
            jfrf_counts_add(symbols->context, &samples->counts,
                            jfrf_count_key(JFRF_ROWS_BY_NAME, row_name(symbols, count.key.symbol),
                                           0, count.key.type),
                            count.amount);
    }
}

struct range {
    uint32_t row; /* its name */
    uint64_t count, longest_ns;
};

static int by_row_and_duration(const void *a, const void *b)
{
    const struct range *x = a, *y = b;
    return x->row != y->row ? JFRF_ORDER(x->row, y->row) : JFRF_ORDER(x->longest_ns, y->longest_ns);
}

/* The ranges hold `count` events. */
static uint64_t percentile(const struct range *range, uint64_t count, unsigned percent)
{
    const uint64_t rank = jfrf_percentile_rank(count, percent);
    for (uint64_t seen = range->count; seen < rank; seen += range->count)
        range++;
    return range->longest_ns;
}

/* `first` is the first range that is not before the row's. */
static void time_row(jfrf_row *row, uint32_t name, const struct range *first,
                     const struct range *end)
{
    const struct range *range = first;
    uint64_t count = 0;
    for (; range < end && range->row == name; range++)
        count += range->count;
    if (!count || count != row->self.count)
        return;
    row->p50_ns = percentile(first, count, 50);
    row->p99_ns = percentile(first, count, 99);
    row->max_ns = range[-1].longest_ns;
}

void jfrf_time_field_rows(jfrf_row_list *rows, const struct jfrf_sample_counts *samples,
                          struct jfrf_symbols *symbols)
{
    JFRF_ARRAY(struct range) ranges = {0};
    JFRF_EACH(count, samples->counts)
        if (count->key.table == JFRF_FIELD_DURATIONS)
            (void)JFRF_PUSH(symbols->context, ranges,
                            (struct range){row_name(symbols, count->key.symbol),
                                           count->amount.count, count->amount.weight});
    JFRF_SORT(ranges, by_row_and_duration);
    for (size_t i = 0; ranges.count && i < rows->count; i++) {
        jfrf_row *row = &rows->items[i];
        const uint32_t name =
            jfrf_interned_find(symbols->context, &symbols->names, row->name, strlen(row->name));
        size_t first = 0;
        for (size_t end = ranges.count; first < end;) {
            const size_t middle = first + (end - first) / 2;
            if (ranges.items[middle].row < name)
                first = middle + 1;
            else
                end = middle;
        }
        time_row(row, name, ranges.items + first, ranges.items + ranges.count);
    }
    JFRF_RELEASE(symbols->context, ranges);
}
