/* Aggregates agree with plain sums over their observations, however those are split and saved. */
#include "aggregate/time_axis.h"
#include "aggregate/top.h"
#include "support/bytes.h"

#include <criterion/criterion.h>
#include <stdio.h>

enum { SEEDS = 12, MOST = 400, KEYS = 50, MOST_SERIES_BUCKETS = 128 };

static struct jfrf_context context;

static void start(void)
{
    jfrf_context_init(&context, NULL, 0);
}

static void end(void)
{
    cr_expect_eq(context.memory_used, 0);
}

TestSuite(aggregates, .init = start, .fini = end);

/* An observation whose names and methods are numbers below KEYS, and not yet ids. */
struct fact {
    int64_t value, symbol, number, time_ns;
};

struct facts {
    struct fact items[MOST];
    size_t count;
};

static const struct jfrf_aggregate_type *const scalars[] = {&jfrf_sum, &jfrf_least, &jfrf_most,
                                                            &jfrf_latest, NULL};
static const struct jfrf_aggregate_type *const keyed[] = {
    &jfrf_by_name, &jfrf_by_two_names, &jfrf_by_method_and_number, &jfrf_by_method_and_name, NULL};

/* Times span from a second to months, on both sides of the epoch. */
static struct facts random_facts(uint64_t seed)
{
    const int64_t span_ns = JFRF_SECOND << 2 * (seed % SEEDS);
    struct facts facts = {.count = seed ? MOST / 2 + random_below(&seed, MOST / 2) : 1};
    for (struct fact *f = facts.items; f < facts.items + facts.count; f++) {
        f->value = (int64_t)random_below(&seed, UINT64_C(1) << random_below(&seed, 40));
        f->symbol = (int64_t)random_below(&seed, KEYS);
        f->number = (int64_t)random_below(&seed, 3);
        f->time_ns = (int64_t)random_below(&seed, (uint64_t)span_ns) - span_ns / 3;
    }
    return facts;
}

/* An aggregate with symbols of its own, as a chunk's has. */
struct holder {
    struct jfrf_symbols symbols;
    struct jfrf_aggregate aggregate;
};

static void open_holder(struct holder *h, const struct jfrf_aggregate_type *type)
{
    *h = (struct holder){.aggregate.type = type};
    cr_assert(jfrf_symbols_reset(&h->symbols, &context, 0));
}

static void close_holder(struct holder *h)
{
    jfrf_aggregate_release(&context, &h->aggregate);
    jfrf_symbols_release(&h->symbols);
}

static int64_t id_of(struct holder *h, enum jfrf_column column, int64_t key)
{
    if (column != JFRF_NAME_COLUMN && column != JFRF_METHOD_COLUMN)
        return key;
    char text[32];
    snprintf(text, sizeof text, "key%02d", (int)key);
    uint32_t name = jfrf_add_name(&h->symbols, jfrf_bytes_of(text));
    return column == JFRF_NAME_COLUMN
               ? name
               : jfrf_add_method(&h->symbols, (struct jfrf_method_key){name, name, name});
}

static struct jfrf_count_key key_of(struct holder *h, const struct fact *f)
{
    struct jfrf_count_columns columns = h->aggregate.type->columns;
    uint32_t symbol = (uint32_t)id_of(h, columns.symbol, f->symbol);
    return jfrf_count_key(0, symbol, id_of(h, columns.number, f->number), 0);
}

static void add_facts(struct holder *h, const struct fact *facts, size_t count)
{
    for (const struct fact *f = facts; f < facts + count; f++) {
        struct jfrf_count_key key = key_of(h, f);
        h->aggregate.type->add(
            &context, &h->aggregate,
            &(struct jfrf_observation){f->value, key.symbol, key.number, .time_ns = f->time_ns});
    }
}

static void merge_and_close(struct holder *to, struct holder *from)
{
    struct jfrf_translation translation;
    cr_assert(jfrf_translation_init(&translation, &to->symbols, &from->symbols));
    to->aggregate.type->merge(&to->aggregate, &from->aggregate, &translation);
    jfrf_translation_release(&translation);
    close_holder(from);
}

/* Splits the facts at random, into parts that may be empty, and merges those as a tree. */
// NOLINTNEXTLINE(misc-no-recursion)
static void merge_facts(struct holder *h, const struct fact *facts, size_t count, uint64_t *seed,
                        unsigned depth)
{
    if (!depth) {
        add_facts(h, facts, count);
        return;
    }
    size_t cut = random_below(seed, 4) ? random_below(seed, count + 1) : count;
    struct holder later;
    open_holder(&later, h->aggregate.type);
    merge_facts(h, facts, cut, seed, depth - 1);
    merge_facts(&later, facts + cut, count - cut, seed, depth - 1);
    merge_and_close(h, &later);
}

/* Decodes into `to`, whose symbols the bytes use. Tells whether that took all of them. */
static bool decode(struct holder *to, const void *bytes, size_t size)
{
    struct jfrf_decoder decoder = {&context, .cursor = jfrf_cursor_over(bytes, size)};
    for (uint32_t id = 0; id < jfrf_interned_count(&to->symbols.names); id++)
        (void)JFRF_PUSH(&context, decoder.names, id);
    for (uint32_t id = 0; id < to->symbols.methods.count; id++)
        (void)JFRF_PUSH(&context, decoder.methods, id);
    to->aggregate.type->decode(&decoder, &to->aggregate);
    JFRF_RELEASE(&context, decoder.names);
    JFRF_RELEASE(&context, decoder.methods);
    return !decoder.cursor.failed_at && !jfrf_cursor_left(&decoder.cursor);
}

static void encode_and_decode(struct holder *empty, struct holder *from)
{
    struct jfrf_buffer bytes = {.context = &context};
    struct jfrf_translation translation;
    id_of(empty, JFRF_METHOD_COLUMN, KEYS); /* so that the two have different ids */
    cr_assert(jfrf_translation_init(&translation, &empty->symbols, &from->symbols));
    from->aggregate.type->encode(&(struct jfrf_encoder){&bytes, &translation}, &from->aggregate);
    cr_expect_not(decode(empty, bytes.items, bytes.count - 1));
    jfrf_aggregate_release(&context, &empty->aggregate);
    empty->aggregate = (struct jfrf_aggregate){.type = from->aggregate.type};
    cr_expect(decode(empty, bytes.items, bytes.count));
    jfrf_translation_release(&translation);
    jfrf_buffer_release(&bytes);
}

/* `check` gets the facts added one by one, merged from parts, and saved and loaded. */
static void check_every_way(const struct jfrf_aggregate_type *type,
                            void (*check)(struct holder *h, const struct facts *facts))
{
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        const struct facts facts = random_facts(seed);
        struct holder ways[3];
        uint64_t random = seed;
        for (size_t i = 0; i < COUNT_OF(ways); i++)
            open_holder(&ways[i], type);
        add_facts(&ways[0], facts.items, facts.count);
        merge_facts(&ways[1], facts.items, facts.count, &random, 3);
        encode_and_decode(&ways[2], &ways[1]);
        for (size_t i = 0; i < COUNT_OF(ways); i++) {
            check(&ways[i], &facts);
            close_holder(&ways[i]);
        }
    }
}

static bool is_amount(jfrf_amount found, jfrf_amount expected)
{
    return found.count == expected.count && found.weight == expected.weight;
}

static void count_if(bool holds, jfrf_amount *sum, const struct fact *f)
{
    sum->count += holds;
    sum->weight += holds ? (uint64_t)f->value : 0;
}

#define EACH_FACT(f, facts)                                                                        \
    for (const struct fact *(f) = (facts)->items; (f) < (facts)->items + (facts)->count; (f)++)

static void check_total(const jfrf_counts *counts, const struct facts *facts)
{
    jfrf_amount total = {0};
    EACH_FACT(f, facts)
    count_if(true, &total, f);
    cr_expect(is_amount(jfrf_counts_sum(counts), total));
}

static void check_scalar(struct holder *h, const struct facts *facts)
{
    int64_t sum = 0, least = INT64_MAX, most = INT64_MIN, latest = 0;
    EACH_FACT(f, facts)
    {
        sum += latest = f->value;
        least = JFRF_MIN(least, f->value);
        most = JFRF_MAX(most, f->value);
    }
    const int64_t expected[] = {sum, least, most, latest};
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        if (h->aggregate.type == scalars[i])
            cr_expect_eq(h->aggregate.scalar.value, expected[i], "scalar %zu", i);
}

Test(aggregates, scalars_are_the_sum_the_least_the_most_and_the_latest)
{
    for (size_t i = 0; scalars[i]; i++)
        check_every_way(scalars[i], check_scalar);
}

Test(aggregates, a_sum_stops_at_half_the_range_and_takes_nothing_negative)
{
    struct holder h;
    open_holder(&h, &jfrf_sum);
    add_facts(&h, (struct fact[]){{.value = 5}, {.value = INT64_MIN}}, 2);
    cr_expect_eq(h.aggregate.scalar.value, 5);
    add_facts(&h, (struct fact[]){{.value = INT64_MAX}, {.value = INT64_MAX}}, 2);
    cr_expect_eq(h.aggregate.scalar.value, INT64_MAX / 2);
    close_holder(&h);
}

Test(aggregates, the_latest_name_keeps_its_text_among_other_symbols)
{
    struct holder first, second, loaded;
    open_holder(&first, &jfrf_latest_name);
    open_holder(&second, &jfrf_latest_name);
    open_holder(&loaded, &jfrf_latest_name);
    add_facts(&first, &(struct fact){.value = id_of(&first, JFRF_NAME_COLUMN, 1)}, 1);
    add_facts(&second, &(struct fact){.value = id_of(&second, JFRF_NAME_COLUMN, 7)}, 1);
    merge_and_close(&first, &second);
    encode_and_decode(&loaded, &first);
    cr_expect_str_eq(jfrf_name_at(&loaded.symbols, (uint32_t)loaded.aggregate.scalar.value),
                     "key07");
    close_holder(&first);
    close_holder(&loaded);
}

static jfrf_amount amount_like(const struct facts *facts, const struct fact *f)
{
    jfrf_amount sum = {0};
    EACH_FACT(other, facts)
    count_if(other->symbol == f->symbol && other->number == f->number, &sum, other);
    return sum;
}

static void check_keys(struct holder *h, const struct facts *facts)
{
    size_t wrong = 0;
    EACH_FACT(f, facts)
    wrong += !is_amount(jfrf_counts_get(&context, &h->aggregate.counts, key_of(h, f)),
                        amount_like(facts, f));
    cr_expect_eq(wrong, 0);
    check_total(&h->aggregate.counts, facts);
}

Test(aggregates, each_key_has_its_count_and_sum)
{
    for (size_t i = 0; keyed[i]; i++)
        check_every_way(keyed[i], check_keys);
}

static int64_t bucket_of(const struct fact *f, unsigned doublings)
{
    const int64_t width = JFRF_SECOND << doublings;
    return f->time_ns / width - (f->time_ns % width < 0);
}

static size_t distinct_buckets(const struct facts *facts, unsigned doublings)
{
    size_t distinct = 0;
    EACH_FACT(f, facts)
    {
        const struct fact *first = facts->items;
        while (bucket_of(first, doublings) != bucket_of(f, doublings))
            first++;
        distinct += first == f;
    }
    return distinct;
}

static jfrf_amount amount_from(const struct facts *facts, unsigned doublings, int64_t first,
                               int64_t buckets)
{
    jfrf_amount sum = {0};
    EACH_FACT(f, facts)
    {
        int64_t bucket = bucket_of(f, doublings);
        count_if(bucket >= first && bucket < first + buckets, &sum, f);
    }
    return sum;
}

static void check_series(struct holder *h, const struct facts *facts)
{
    const unsigned doublings = h->aggregate.series_doublings;
    cr_expect_leq(h->aggregate.counts.count, MOST_SERIES_BUCKETS);
    cr_expect(!doublings || distinct_buckets(facts, doublings - 1) > MOST_SERIES_BUCKETS,
              "narrower buckets would do");
    size_t wrong = 0;
    uint64_t peaks[2] = {0};
    JFRF_EACH(count, h->aggregate.counts) {
        jfrf_amount own = amount_from(facts, doublings, count->key.number, 1);
        uint64_t of_four = amount_from(facts, doublings, count->key.number, 4).weight;
        wrong += !is_amount(count->amount, own);
        peaks[0] = JFRF_MAX(peaks[0], own.weight);
        peaks[1] = JFRF_MAX(peaks[1], of_four);
    }
    cr_expect_eq(wrong, 0);
    check_total(&h->aggregate.counts, facts);
    const int64_t seconds = INT64_C(1) << doublings;
    cr_expect_float_eq(jfrf_series_peak_rate(&h->aggregate, 1), (double)peaks[0] / (double)seconds,
                       0.01);
    cr_expect_float_eq(jfrf_series_peak_rate(&h->aggregate, 4000 * seconds),
                       (double)peaks[1] / (double)(4 * seconds), 0.01);
}

Test(aggregates, a_series_has_the_narrowest_buckets_that_fit_and_finds_its_peak)
{
    check_every_way(&jfrf_series, check_series);
}

static void check_quantiles(struct holder *h, const struct facts *facts)
{
    int64_t sorted[MOST];
    for (size_t i = 0; i < facts->count; i++)
        sorted[i] = facts->items[i].value;
    qsort(sorted, facts->count, sizeof *sorted, jfrf_by_int64);
    for (size_t part = 1; part <= 16; part++) {
        int64_t truth = sorted[(part * facts->count + 15) / 16 - 1];
        int64_t found = jfrf_histogram_quantile(&h->aggregate, (double)part / 16);
        cr_expect(found >= truth && found <= truth + truth / 8, "%zu sixteenths", part);
    }
    cr_expect_eq(jfrf_histogram_quantile(&h->aggregate, 1), sorted[facts->count - 1]);
    check_total(&h->aggregate.counts, facts);
}

Test(aggregates, a_quantile_is_at_most_an_eighth_too_high)
{
    check_every_way(&jfrf_histogram, check_quantiles);
}

/* How many keys are heavier, or as heavy and commoner, or else earlier by name. */
static size_t place_of(jfrf_amount amounts[KEYS][3], int64_t symbol, int64_t number)
{
    const jfrf_amount own = amounts[symbol][number];
    size_t place = 0;
    for (int64_t i = 0; i < 3 * (int64_t)KEYS; i++) {
        const jfrf_amount other = amounts[i / 3][i % 3];
        place += other.weight != own.weight ? other.weight > own.weight
                 : other.count != own.count ? other.count > own.count
                                            : i < 3 * symbol + number;
    }
    return place;
}

static void check_top(struct holder *h, const struct facts *facts)
{
    jfrf_amount amounts[KEYS][3] = {0}, rest[3] = {0};
    EACH_FACT(f, facts)
    count_if(true, &amounts[f->symbol][f->number], f);
    struct jfrf_aggregate top = {.type = h->aggregate.type};
    jfrf_keep_top(h->symbols.context, &top, &h->aggregate, &h->symbols);
    size_t wrong = 0;
    EACH_FACT(f, facts)
    {
        const struct jfrf_count expected = {key_of(h, f), amounts[f->symbol][f->number]};
        size_t place = place_of(amounts, f->symbol, f->number);
        count_if(place >= JFRF_TOP_COUNTS, &rest[f->number], f);
        wrong += place < JFRF_TOP_COUNTS &&
                 (place >= top.counts.count ||
                  memcmp(&top.counts.items[place], &expected, sizeof expected) != 0);
    }
    for (int64_t i = 0; i < 3; i++) {
        int64_t number = id_of(h, top.type->columns.number, i);
        wrong += !is_amount(
            jfrf_counts_get(&context, &top.counts, jfrf_count_key(0, 0, number, JFRF_REST)),
            rest[i]);
    }
    cr_expect_eq(wrong, 0);
    check_total(&top.counts, facts);
    jfrf_aggregate_release(&context, &top);
}

Test(aggregates, the_top_is_the_heaviest_in_order_and_then_the_rest)
{
    for (size_t i = 0; keyed[i]; i++)
        check_every_way(keyed[i], check_top);
}

Test(aggregates, ties_for_the_top_go_by_name_and_not_by_arrival)
{
    struct facts facts = {.count = 2 * (size_t)KEYS};
    for (int64_t i = 0; i < (int64_t)facts.count; i++)
        facts.items[i] = (struct fact){7, .symbol = i * 37 % KEYS, .number = 1 - i / KEYS};
    for (size_t i = 0; keyed[i]; i++) {
        struct holder h;
        open_holder(&h, keyed[i]);
        add_facts(&h, facts.items, facts.count);
        check_top(&h, &facts);
        close_holder(&h);
    }
}

Test(aggregates, decoding_refuses_what_is_out_of_range)
{
    static const struct {
        const struct jfrf_aggregate_type *type;
        uint8_t bytes[16];
        size_t size;
        bool is_valid;
    } cases[] = {
        {&jfrf_by_name, {1, 0, 0, 1, 1}, 5, true},
        {&jfrf_by_name, {1, 126, 0, 1, 1}, 5, false},              /* an undefined name */
        {&jfrf_by_name, {1, 1, 0, 1, 1}, 5, false},                /* a negative one */
        {&jfrf_by_method_and_number, {1, 126, 0, 1, 1}, 5, false}, /* an undefined method */
        {&jfrf_latest_name, {126}, 1, false},
        {&jfrf_series, {39, 0}, 2, true},
        {&jfrf_series, {64, 0}, 2, false},             /* too many doublings */
        {&jfrf_series, {33, 1, 0, 4, 1, 1}, 6, false}, /* a time beyond 64 bits */
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct holder h;
        open_holder(&h, cases[i].type);
        cr_expect_eq(decode(&h, cases[i].bytes, cases[i].size), cases[i].is_valid, "case %zu", i);
        close_holder(&h);
    }
}

Test(aggregates, a_bucket_goes_to_the_wider_one_in_which_it_starts)
{
    const struct jfrf_time_axis fine = {300, 1}, same = {300, 3}, other = {1000, 0};
    for (int64_t bucket = -9; bucket <= 9; bucket++) {
        int64_t start = 600 * bucket;
        int64_t in_same = start - 2400 * jfrf_rebucket(bucket, fine, same);
        int64_t in_other = start - 1000 * jfrf_rebucket(bucket, fine, other);
        cr_expect(in_same >= 0 && in_same < 2400 && in_other >= 0 && in_other < 1000);
    }
}
