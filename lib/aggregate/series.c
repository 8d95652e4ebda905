#include "aggregate/aggregate.h"

enum { INTERVAL_MS = 1000, MOST_DOUBLINGS = 40 };

struct jfrf_time_axis jfrf_series_axis(const struct jfrf_aggregate *series)
{
    return (struct jfrf_time_axis){INTERVAL_MS, series->series_doublings};
}

static void add_to_bucket(struct jfrf_context *context, struct jfrf_aggregate *to, int64_t bucket,
                          jfrf_amount amount)
{
    const struct jfrf_count_key key = jfrf_count_key(0, 0, bucket, 0);
    const size_t known = to->counts.count;
    const uint32_t id = JFRF_FIND_OR_ADD(context, to->counts, &key);
    if (id == JFRF_NONE)
        return;
    jfrf_amount *kept = &to->counts.items[id].amount;
    if (to->type == &jfrf_floor && id != known)
        *kept = (jfrf_amount){kept->count + amount.count, JFRF_MIN(kept->weight, amount.weight)};
    else
        jfrf_amount_add(kept, amount);
}

/* `to` has buckets at least as wide. */
static void add_all(struct jfrf_context *context, struct jfrf_aggregate *to,
                    const struct jfrf_aggregate *from)
{
    JFRF_EACH(count, from->counts)
        add_to_bucket(context, to,
                      count->key.number >> (to->series_doublings - from->series_doublings),
                      count->amount);
}

static void widen(struct jfrf_context *context, struct jfrf_aggregate *series, unsigned doublings)
{
    struct jfrf_aggregate wider = {series->type, .series_doublings = doublings};
    add_all(context, &wider, series);
    jfrf_aggregate_release(context, series);
    *series = wider;
}

static void bound(struct jfrf_context *context, struct jfrf_aggregate *series)
{
    if (series->counts.count <= JFRF_MOST_SERIES_BUCKETS)
        return;
    jfrf_buckets buckets = {0};
    JFRF_EACH(count, series->counts)
        (void)JFRF_PUSH(context, buckets, count->key.number);
    widen(context, series,
          series->series_doublings + jfrf_doublings_needed(&buckets, JFRF_MOST_SERIES_BUCKETS));
    JFRF_RELEASE(context, buckets);
}

static void add(struct jfrf_context *context, struct jfrf_aggregate *to,
                const struct jfrf_observation *o)
{
    int64_t bucket = jfrf_floor_divide(o->time_ns, JFRF_SECOND) >> to->series_doublings;
    add_to_bucket(context, to, bucket, jfrf_amount_of(o));
    bound(context, to);
}

static void merge(struct jfrf_aggregate *to, const struct jfrf_aggregate *from,
                  struct jfrf_translation *translation)
{
    struct jfrf_context *context = translation->to->context;
    if (to->series_doublings < from->series_doublings)
        widen(context, to, from->series_doublings);
    add_all(context, to, from);
    bound(context, to);
}

static void encode(const struct jfrf_encoder *encoder, const struct jfrf_aggregate *from)
{
    jfrf_put_varint(encoder->out, from->series_doublings);
    jfrf_encode_counts(encoder, from->type->columns, &from->counts);
}

static void decode(struct jfrf_decoder *d, struct jfrf_aggregate *empty)
{
    empty->series_doublings = (unsigned)jfrf_decode_below(d, MOST_DOUBLINGS);
    jfrf_decode_counts(d, empty->type->columns, &empty->counts);
    const int64_t last = INT64_MAX / JFRF_SECOND >> empty->series_doublings;
    JFRF_EACH(count, empty->counts)
        if (count->key.number > last || count->key.number < -last - 2)
            jfrf_cursor_fail(&d->cursor, d->cursor.pos);
}

const struct jfrf_aggregate_type jfrf_series = {add, merge, encode, decode,
                                                .columns.number = JFRF_BUCKET_COLUMN};
const struct jfrf_aggregate_type jfrf_floor = {add, merge, encode, decode,
                                               .columns.number = JFRF_BUCKET_COLUMN};

static struct jfrf_peak heaviest_stretch(const struct jfrf_aggregate *series, int64_t buckets)
{
    const struct jfrf_time_axis axis = jfrf_series_axis(series);
    struct jfrf_peak peak = {.length_ms = buckets * jfrf_bucket_width_ms(axis)};
    double most = -1;
    JFRF_EACH(first, series->counts) {
        double sum = 0;
        JFRF_EACH(other, series->counts) {
            int64_t distance = other->key.number - first->key.number;
            sum += distance >= 0 && distance < buckets ? (double)other->amount.weight : 0;
        }
        const int64_t start_ms = jfrf_bucket_start_ms(axis, first->key.number);
        if (sum > most || (sum == most && start_ms < peak.start_ms)) {
            most = sum;
            peak.start_ms = start_ms;
            peak.per_second = sum * 1000 / (double)peak.length_ms;
        }
    }
    return peak;
}

double jfrf_series_peak_rate(const struct jfrf_aggregate *series, int64_t window_ms)
{
    const int64_t buckets = window_ms / jfrf_bucket_width_ms(jfrf_series_axis(series));
    return heaviest_stretch(series, JFRF_MAX(buckets, 1)).per_second;
}

struct jfrf_peak jfrf_series_worst_stretch(const struct jfrf_aggregate *series, int64_t covered_ms)
{
    enum { STRETCH_MS = 10000 };
    const struct jfrf_peak unknown = {.per_second = -1};
    if (!series)
        return unknown;
    const int64_t width_ms = jfrf_bucket_width_ms(jfrf_series_axis(series)),
                  buckets = (STRETCH_MS + width_ms - 1) / width_ms;
    return covered_ms < 2 * buckets * width_ms ? unknown : heaviest_stretch(series, buckets);
}
