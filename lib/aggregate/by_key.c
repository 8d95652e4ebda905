#include "aggregate/aggregate.h"

static void add(struct jfrf_context *context, struct jfrf_aggregate *to,
                const struct jfrf_observation *o)
{
    jfrf_counts_add(context, &to->counts, jfrf_count_key(0, o->symbol, o->number, 0),
                    jfrf_amount_of(o));
}

static void merge(struct jfrf_aggregate *to, const struct jfrf_aggregate *from,
                  struct jfrf_translation *t)
{
    struct jfrf_count_columns columns = to->type->columns;
    JFRF_EACH(count, from->counts) {
        int64_t symbol = jfrf_translate_column(t, columns.symbol, (uint32_t)count->key.symbol);
        int64_t number = jfrf_translate_column(t, columns.number, count->key.number);
        jfrf_counts_add(t->to->context, &to->counts, jfrf_count_key(0, (uint32_t)symbol, number, 0),
                        count->amount);
    }
}

static void encode(const struct jfrf_encoder *encoder, const struct jfrf_aggregate *from)
{
    jfrf_encode_counts(encoder, from->type->columns, &from->counts);
}

static void decode(struct jfrf_decoder *decoder, struct jfrf_aggregate *empty)
{
    jfrf_decode_counts(decoder, empty->type->columns, &empty->counts);
}

#define BY(symbol, number)                                                                         \
    {                                                                                              \
        add, merge, encode, decode, {JFRF_##symbol##_COLUMN, JFRF_##number##_COLUMN}, true         \
    }

const struct jfrf_aggregate_type jfrf_by_name = BY(NAME, PLAIN), jfrf_by_two_names = BY(NAME, NAME),
                                 jfrf_by_method_and_number = BY(METHOD, PLAIN),
                                 jfrf_by_method_and_name = BY(METHOD, NAME);

static void keep_most(struct jfrf_context *context, struct jfrf_aggregate *to, uint32_t name,
                      uint64_t value)
{
    const struct jfrf_count_key key = jfrf_count_key(0, name, 0, 0);
    const uint32_t id = JFRF_FIND_OR_ADD(context, to->counts, &key);
    if (id != JFRF_NONE)
        to->counts.items[id].amount =
            (jfrf_amount){1, JFRF_MAX(to->counts.items[id].amount.weight, value)};
}

static void add_most(struct jfrf_context *context, struct jfrf_aggregate *to,
                     const struct jfrf_observation *o)
{
    keep_most(context, to, o->symbol, jfrf_amount_of(o).weight);
}

static void merge_most(struct jfrf_aggregate *to, const struct jfrf_aggregate *from,
                       struct jfrf_translation *t)
{
    JFRF_EACH(count, from->counts)
        keep_most(t->to->context, to, jfrf_translate_name(t, (uint32_t)count->key.symbol),
                  count->amount.weight);
}

const struct jfrf_aggregate_type jfrf_most_by_name = {
    add_most, merge_most, encode, decode, {JFRF_NAME_COLUMN, JFRF_PLAIN_COLUMN}, true};
