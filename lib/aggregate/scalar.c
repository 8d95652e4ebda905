#include "aggregate/aggregate.h"

static int64_t bounded(int64_t value)
{
    const int64_t bound = INT64_MAX / 2;
    return value > bound ? bound : JFRF_MAX(value, -bound);
}

static void take(struct jfrf_aggregate *to, int64_t value)
{
    value = bounded(value);
    int64_t old = to->scalar.is_known ? to->scalar.value : value;
    to->scalar.value = to->type == &jfrf_sum     ? bounded(to->scalar.value + JFRF_MAX(value, 0))
                       : to->type == &jfrf_least ? JFRF_MIN(old, value)
                       : to->type == &jfrf_most  ? JFRF_MAX(old, value)
                                                 : value;
    to->scalar.is_known = true;
}

static void add(struct jfrf_context *context, struct jfrf_aggregate *to,
                const struct jfrf_observation *observation)
{
    (void)context;
    take(to, observation->value);
}

static void merge(struct jfrf_aggregate *to, const struct jfrf_aggregate *from,
                  struct jfrf_translation *translation)
{
    if (from->scalar.is_known)
        take(to, jfrf_translate_column(translation, to->type->columns.number, from->scalar.value));
}

static void encode(const struct jfrf_encoder *encoder, const struct jfrf_aggregate *from)
{
    jfrf_encode_column(encoder, from->type->columns.number, from->scalar.value);
}

static void decode(struct jfrf_decoder *decoder, struct jfrf_aggregate *empty)
{
    take(empty, jfrf_decode_column(decoder, empty->type->columns.number));
}

#define SCALAR(column)                                                                             \
    {                                                                                              \
        add, merge, encode, decode, .columns.number = (column)                                     \
    }

const struct jfrf_aggregate_type jfrf_sum = SCALAR(JFRF_PLAIN_COLUMN),
                                 jfrf_least = SCALAR(JFRF_PLAIN_COLUMN),
                                 jfrf_most = SCALAR(JFRF_PLAIN_COLUMN),
                                 jfrf_latest = SCALAR(JFRF_PLAIN_COLUMN),
                                 jfrf_latest_name = SCALAR(JFRF_NAME_COLUMN);
