#include "samples/timed_samples.h"

enum { MOST_TICKS = 1 << 15 };

/* Past this many samples, ticks widen to join them, but not until they are very few. */
enum { MOST_SAMPLES = 4 << 20, FEWEST_TICKS = 512 };

/* Times and widths stay within this, so that no sum of two overflows. */
#define FARTHEST_NS INT64_C(4000000000000000000)

/* 20 ms, 40 ms, 200 ms, 1 s, 2 s and so on. Each is a multiple of the last, and they fit the
 * buckets of saved profiles. */
static int64_t wider(int64_t tick_ns)
{
    return tick_ns *
           (tick_ns == 40 * JFRF_MILLISECOND || tick_ns == 200 * JFRF_MILLISECOND ? 5 : 2);
}

static bool has_more_ticks(struct jfrf_tick_range range, int64_t most)
{
    return jfrf_floor_divide(range.last_ns, range.tick_ns) -
               jfrf_floor_divide(range.first_ns, range.tick_ns) >=
           most;
}

struct jfrf_tick_range jfrf_tick_range_of_both(struct jfrf_tick_range a, struct jfrf_tick_range b)
{
    if (!a.tick_ns || !b.tick_ns)
        return a.tick_ns ? a : b;
    struct jfrf_tick_range both = {JFRF_MAX(a.tick_ns, b.tick_ns), JFRF_MIN(a.first_ns, b.first_ns),
                                   JFRF_MAX(a.last_ns, b.last_ns)};
    while (has_more_ticks(both, MOST_TICKS))
        both.tick_ns = wider(both.tick_ns);
    return both;
}

struct jfrf_timed_sample jfrf_timed_at(const struct jfrf_timed_samples *samples, size_t index)
{
    return index < samples->brief.count
               ? (struct jfrf_timed_sample){samples->brief.items[index], .period = 1}
               : samples->lasting.items[index - samples->brief.count];
}

struct jfrf_timed_sample jfrf_timed_in_ticks(struct jfrf_timed_sample s, int64_t tick_ns)
{
    const int64_t start_ns = jfrf_floor_divide(s.group.key.bucket, tick_ns) * tick_ns;
    if (s.group.key.bucket + s.length_ns > start_ns + tick_ns)
        return s;
    s.group.key.bucket = start_ns;
    s.group.amount.weight = jfrf_multiply_weight(s.group.amount.weight, s.period);
    return (struct jfrf_timed_sample){s.group, .period = 1};
}

static void store(struct jfrf_context *context, struct jfrf_timed_samples *to,
                  struct jfrf_timed_sample sample)
{
    sample = jfrf_timed_in_ticks(sample, to->range.tick_ns);
    to->range.first_ns = JFRF_MIN(to->range.first_ns, sample.group.key.bucket);
    if (sample.length_ns) {
        (void)JFRF_PUSH(context, to->lasting, sample);
        return;
    }
    const uint32_t id = JFRF_FIND_OR_ADD(context, to->brief, &sample.group.key);
    if (id != JFRF_NONE)
        jfrf_amount_add(&to->brief.items[id].amount, sample.group.amount);
}

static void set_range(struct jfrf_context *context, struct jfrf_timed_samples *samples,
                      struct jfrf_tick_range range)
{
    if (range.tick_ns == samples->range.tick_ns) {
        samples->range = range;
        return;
    }
    struct jfrf_timed_samples widened = {.range = range};
    for (size_t i = 0; i < jfrf_timed_count(samples); i++)
        store(context, &widened, jfrf_timed_at(samples, i));
    jfrf_timed_release(context, samples);
    *samples = widened;
}

void jfrf_timed_add(struct jfrf_context *context, struct jfrf_timed_samples *to,
                    struct jfrf_timed_sample sample, int64_t tick_ns)
{
    int64_t *start_ns = &sample.group.key.bucket;
    *start_ns = JFRF_MAX(JFRF_MIN(*start_ns, FARTHEST_NS), -FARTHEST_NS);
    sample.length_ns = JFRF_MIN(sample.length_ns, FARTHEST_NS - *start_ns);
    const struct jfrf_tick_range own = {JFRF_MIN(tick_ns, FARTHEST_NS), *start_ns,
                                        *start_ns + JFRF_MAX(sample.length_ns - 1, 0)};
    set_range(context, to, jfrf_tick_range_of_both(to->range.tick_ns ? to->range : own, own));
    store(context, to, sample);
    while (jfrf_timed_count(to) > MOST_SAMPLES && has_more_ticks(to->range, FEWEST_TICKS)) {
        struct jfrf_tick_range range = to->range;
        range.tick_ns = wider(range.tick_ns);
        set_range(context, to, range);
    }
}

void jfrf_timed_release(struct jfrf_context *context, struct jfrf_timed_samples *samples)
{
    JFRF_TABLE_RELEASE(context, samples->brief);
    JFRF_RELEASE(context, samples->lasting);
    samples->range = (struct jfrf_tick_range){0};
}
