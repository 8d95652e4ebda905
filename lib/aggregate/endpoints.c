#include "aggregate/endpoints.h"

#include "aggregate/ranges.h"

/* Past this many counts, a place must have a hundredth of its band's time to stay. */
enum { MOST_COUNTS = 1 << 14, LEAST_PART = 100 };

const int64_t jfrf_band_starts_ms[JFRF_BANDS] = {0,    10,   20,   50,    100,   200,  500,
                                                 1000, 2000, 5000, 10000, 20000, 50000};

unsigned jfrf_band_of(int64_t duration_ns)
{
    unsigned band = 0;
    while (band + 1 < JFRF_BANDS && duration_ns >= jfrf_band_starts_ms[band + 1] * JFRF_MILLISECOND)
        band++;
    return band;
}

static enum jfrf_column number_column(struct jfrf_count_key key)
{
    return key.table >= JFRF_RUNNING_AT ? JFRF_NAME_COLUMN : JFRF_PLAIN_COLUMN;
}

static void take(struct jfrf_context *context, jfrf_counts *counts, struct jfrf_count_key key,
                 jfrf_amount amount)
{
    const uint32_t id = JFRF_FIND_OR_ADD(context, *counts, &key);
    if (id == JFRF_NONE)
        return;
    jfrf_amount *kept = &counts->items[id].amount;
    if (key.table < JFRF_DURATIONS)
        kept->weight = JFRF_MAX(kept->weight, JFRF_MIN(amount.weight, JFRF_MOST_WEIGHT));
    else
        jfrf_amount_add(kept, amount);
}

static void add(struct jfrf_context *context, struct jfrf_aggregate *to,
                const struct jfrf_observation *o)
{
    const uint64_t ns = jfrf_amount_of(o).weight, start_ns = (uint64_t)JFRF_MAX(o->time_ns, 0);
    const uint64_t weights[] = {[JFRF_LONGEST_REQUEST] = ns,
                                [JFRF_LAST_START] = start_ns,
                                [JFRF_FIRST_START] = JFRF_MOST_WEIGHT - start_ns,
                                [JFRF_DURATIONS] = ns};
    const unsigned band = jfrf_band_of(o->value);
    const int64_t range = jfrf_range_of((int64_t)ns, 32);
    for (unsigned table = 0; table < JFRF_COUNT(weights); table++)
        take(context, &to->counts,
             jfrf_count_key(table, o->symbol, table == JFRF_DURATIONS ? range : 0, band),
             (jfrf_amount){1, weights[table]});
}

struct ranked {
    struct jfrf_count count;
    const char *name;
};

static int heaviest_first(const void *left, const void *right)
{
    const struct ranked *a = left, *b = right;
    const int order = jfrf_amount_order(a->count.amount, b->count.amount);
    return order ? order : strcmp(a->name, b->name);
}

void jfrf_keep_heaviest_endpoints(const struct jfrf_symbols *symbols, jfrf_counts *times)
{
    struct jfrf_context *context = symbols->context;
    if (times->count <= JFRF_MOST_ENDPOINTS)
        return;
    JFRF_ARRAY(struct ranked) all = {0};
    JFRF_EACH(time, *times)
        (void)JFRF_PUSH(context, all,
                        (struct ranked){*time, jfrf_name_at(symbols, (uint32_t)time->key.symbol)});
    JFRF_SORT(all, heaviest_first);
    all.count = JFRF_MIN(all.count, (size_t)JFRF_MOST_ENDPOINTS);
    JFRF_TABLE_RELEASE(context, *times);
    JFRF_EACH(kept, all)
        jfrf_counts_add(context, times, kept->count.key, kept->count.amount);
    JFRF_RELEASE(context, all);
}

static jfrf_counts add_up_durations(struct jfrf_context *context, const jfrf_counts *counts,
                                    bool by_band)
{
    jfrf_counts times = {0};
    JFRF_EACH(count, *counts)
        if (count->key.table == JFRF_DURATIONS && count->key.symbol)
            jfrf_counts_add(context, &times,
                            jfrf_count_key(0, (uint32_t)count->key.symbol, 0,
                                           by_band ? jfrf_band_in(count->key) : 0),
                            count->amount);
    return times;
}

static void drop_the_lightest(struct jfrf_context *context, jfrf_counts *counts,
                              const jfrf_counts *endpoints)
{
    jfrf_counts bands = add_up_durations(context, counts, true), kept = {0};
    JFRF_EACH(count, *counts) {
        struct jfrf_count_key key = count->key;
        const uint32_t endpoint = (uint32_t)key.symbol;
        const jfrf_amount band =
            jfrf_counts_get(context, &bands, jfrf_count_key(0, endpoint, 0, jfrf_band_in(key)));
        if (!jfrf_counts_get(context, endpoints, jfrf_count_key(0, endpoint, 0, 0)).count)
            key.symbol = 0;
        /* Samples of an unknown period are judged as if it were the usual one. */
        const uint64_t ns = count->amount.weight
                                ? count->amount.weight
                                : jfrf_multiply_weight(count->amount.count, 10 * JFRF_MILLISECOND);
        if (key.table < JFRF_RUNNING_AT || (key.symbol && ns >= band.weight / LEAST_PART))
            take(context, &kept, key, count->amount);
    }
    JFRF_TABLE_RELEASE(context, bands);
    JFRF_TABLE_RELEASE(context, *counts);
    *counts = kept;
}

static void merge(struct jfrf_aggregate *to, const struct jfrf_aggregate *from,
                  struct jfrf_translation *t)
{
    struct jfrf_context *context = t->to->context;
    JFRF_EACH(count, from->counts) {
        struct jfrf_count_key key = count->key;
        key.symbol = jfrf_translate_name(t, (uint32_t)key.symbol);
        key.number = jfrf_translate_column(t, number_column(key), key.number);
        take(context, &to->counts, key, count->amount);
    }
    jfrf_counts endpoints = add_up_durations(context, &to->counts, false);
    if (endpoints.count > JFRF_MOST_ENDPOINTS || to->counts.count > MOST_COUNTS) {
        jfrf_keep_heaviest_endpoints(t->to, &endpoints);
        drop_the_lightest(context, &to->counts, &endpoints);
    }
    JFRF_TABLE_RELEASE(context, endpoints);
}

static void encode(const struct jfrf_encoder *e, const struct jfrf_aggregate *from)
{
    jfrf_put_varint(e->out, from->counts.count);
    JFRF_EACH(count, from->counts) {
        jfrf_put_varint(e->out, count->key.table);
        jfrf_put_varint(e->out, count->key.type);
        jfrf_encode_column(e, JFRF_NAME_COLUMN, (uint32_t)count->key.symbol);
        jfrf_encode_column(e, number_column(count->key), count->key.number);
        jfrf_encode_amount(e->out, count->amount);
    }
}

static void decode(struct jfrf_decoder *d, struct jfrf_aggregate *empty)
{
    for (size_t left = jfrf_cursor_count(&d->cursor); left && !d->cursor.failed_at; left--) {
        struct jfrf_count_key key = {0};
        key.table = (uint16_t)jfrf_decode_below(d, JFRF_ENDPOINT_TABLES);
        key.type = (uint16_t)jfrf_decode_below(d, jfrf_band_and_height(0, JFRF_HEIGHTS));
        key.symbol = (uint32_t)jfrf_decode_column(d, JFRF_NAME_COLUMN);
        key.number = jfrf_decode_column(d, number_column(key));
        take(d->context, &empty->counts, key, jfrf_decode_amount(d));
    }
}

const struct jfrf_aggregate_type jfrf_by_endpoint = {add, merge, encode, decode,
                                                     .columns.symbol = JFRF_NAME_COLUMN};
