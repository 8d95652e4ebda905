#include "samples/spread.h"

/* Rounded up. A product of over 64 bits is divided bit by bit, as it is built. */
static uint64_t part_of(uint64_t whole, uint64_t part_ns, uint64_t length_ns)
{
    uint64_t product, quotient = 0, rest = 0;
    if (!__builtin_mul_overflow(whole, part_ns, &product))
        return product / length_ns + (product % length_ns != 0);
    for (int bit = 63; bit >= 0; bit--) {
        quotient = 2 * quotient + 2 * rest / length_ns;
        rest = 2 * rest % length_ns + (whole >> bit & 1) * part_ns;
        quotient += rest / length_ns;
        rest %= length_ns;
    }
    return quotient + (rest != 0);
}

struct jfrf_read_sample jfrf_split_sample(struct jfrf_read_sample *sample, int64_t time_ns)
{
    const uint64_t part_ns = (uint64_t)time_ns - (uint64_t)sample->time_ns,
                   length_ns = (uint64_t)sample->length_ns;
    struct jfrf_read_sample first = *sample;
    first.length_ns = (int64_t)part_ns;
    first.amount = (jfrf_amount){part_of(sample->amount.count, part_ns, length_ns),
                                 part_of(sample->amount.weight, part_ns, length_ns)};
    sample->time_ns = time_ns;
    sample->length_ns -= first.length_ns;
    sample->amount.count -= first.amount.count;
    sample->amount.weight -= first.amount.weight;
    return first;
}

bool jfrf_clip_long_sample(struct jfrf_read_sample *sample, struct jfrf_window window)
{
    if (jfrf_sample_end_ns(sample) <= window.from_ns || sample->time_ns >= window.to_ns ||
        window.from_ns >= window.to_ns)
        return false;
    if (sample->time_ns < window.from_ns) {
        jfrf_split_sample(sample, window.from_ns);
        sample->amount.count |= !sample->amount.count && sample->amount.weight;
    }
    if (jfrf_sample_end_ns(sample) > window.to_ns)
        *sample = jfrf_split_sample(sample, window.to_ns);
    return sample->amount.count;
}
