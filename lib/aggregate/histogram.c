/* A range of values is known by its highest one. There are eight ranges to each doubling. */
#include "aggregate/aggregate.h"
#include "aggregate/ranges.h"

static void add_to_range(struct jfrf_context *context, struct jfrf_aggregate *to, int64_t value,
                         jfrf_amount amount)
{
    const int64_t range = jfrf_range_of(JFRF_MAX(value, 0), 8);
    jfrf_counts_add(context, &to->counts, jfrf_count_key(0, 0, range, 0), amount);
}

static void add(struct jfrf_context *context, struct jfrf_aggregate *to,
                const struct jfrf_observation *o)
{
    add_to_range(context, to, o->value, jfrf_amount_of(o));
    to->histogram_most = JFRF_MAX(to->histogram_most, o->value);
}

static void merge(struct jfrf_aggregate *to, const struct jfrf_aggregate *from,
                  struct jfrf_translation *translation)
{
    JFRF_EACH(range, from->counts)
        add_to_range(translation->to->context, to, range->key.number, range->amount);
    to->histogram_most = JFRF_MAX(to->histogram_most, from->histogram_most);
}

static void encode(const struct jfrf_encoder *encoder, const struct jfrf_aggregate *from)
{
    jfrf_encode_signed(encoder->out, from->histogram_most);
    jfrf_encode_counts(encoder, from->type->columns, &from->counts);
}

static void decode(struct jfrf_decoder *decoder, struct jfrf_aggregate *empty)
{
    empty->histogram_most = jfrf_decode_signed(decoder);
    jfrf_decode_counts(decoder, empty->type->columns, &empty->counts);
}

const struct jfrf_aggregate_type jfrf_histogram = {add, merge, encode, decode,
                                                   .columns.number = JFRF_PLAIN_COLUMN};

int64_t jfrf_histogram_quantile(const struct jfrf_aggregate *histogram, double share)
{
    double wanted = share * (double)jfrf_counts_sum(&histogram->counts).count;
    int64_t quantile = histogram->histogram_most;
    JFRF_EACH(range, histogram->counts) {
        double within = 0;
        JFRF_EACH(other, histogram->counts)
            within += other->key.number <= range->key.number ? (double)other->amount.count : 0;
        if (within >= wanted)
            quantile = JFRF_MIN(quantile, range->key.number);
    }
    return quantile;
}
