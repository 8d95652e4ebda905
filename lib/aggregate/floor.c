#include "aggregate/floor.h"

#include "aggregate/time_axis.h"

static void lower(struct jfrf_context *context, struct jfrf_aggregate *to, int64_t bucket,
                  jfrf_amount amount)
{
    JFRF_EACH(count, to->counts) {
        if (count->key.number == bucket) {
            count->amount.count += amount.count;
            count->amount.weight = JFRF_MIN(count->amount.weight, amount.weight);
            return;
        }
    }
    jfrf_counts_add(context, &to->counts, jfrf_count_key(0, 0, bucket, 0), amount);
}

static void widen(struct jfrf_context *context, struct jfrf_aggregate *floor, unsigned doublings)
{
    struct jfrf_aggregate wider = {floor->type, .series_doublings = doublings};
    JFRF_EACH(count, floor->counts)
        lower(context, &wider, count->key.number >> (doublings - floor->series_doublings),
              count->amount);
    jfrf_aggregate_release(context, floor);
    *floor = wider;
}

static void bound(struct jfrf_context *context, struct jfrf_aggregate *floor)
{
    while (floor->counts.count > JFRF_MOST_FLOOR_BUCKETS)
        widen(context, floor, floor->series_doublings + 1);
}

static void add(struct jfrf_context *context, struct jfrf_aggregate *to,
                const struct jfrf_observation *o)
{
    lower(context, to, jfrf_floor_divide(o->time_ns, JFRF_SECOND) >> to->series_doublings,
          jfrf_amount_of(o));
    bound(context, to);
}

static void merge(struct jfrf_aggregate *to, const struct jfrf_aggregate *from,
                  struct jfrf_translation *translation)
{
    struct jfrf_context *context = translation->to->context;
    if (to->series_doublings < from->series_doublings)
        widen(context, to, from->series_doublings);
    JFRF_EACH(count, from->counts) {
        lower(context, to, count->key.number >> (to->series_doublings - from->series_doublings),
              count->amount);
        bound(context, to);
    }
}

static void encode(const struct jfrf_encoder *encoder, const struct jfrf_aggregate *from)
{
    jfrf_series.encode(encoder, from);
}

static void decode(struct jfrf_decoder *decoder, struct jfrf_aggregate *empty)
{
    jfrf_series.decode(decoder, empty);
    if (empty->counts.count > JFRF_MOST_FLOOR_BUCKETS)
        jfrf_cursor_fail(&decoder->cursor, decoder->cursor.pos);
}

const struct jfrf_aggregate_type jfrf_floor = {add, merge, encode, decode,
                                               .columns.number = JFRF_BUCKET_COLUMN};
