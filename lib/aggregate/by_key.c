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
