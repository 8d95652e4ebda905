#include "samples/thinning.h"

#include "base/quantity.h"

/* The total is cut into equal parts, and this is where in one of them to pick. The place moves by
 * the golden ratio, so that it can't keep step with a program's loop. */
static uint64_t place_in(size_t part, uint64_t step)
{
    uint64_t fraction = (uint64_t)(part + 1) * 0x9E3779B97F4A7C15 >> 32;
    return part * step + (step >> 32) * fraction + ((step & UINT32_MAX) * fraction >> 32);
}

/* Each pick gets a count of one, and the rest go by how many of its size its weight makes. */
static void share_out_counts(struct jfrf_thinning *t, uint64_t total)
{
    const size_t picks = t->offsets.count;
    double extras[JFRF_MOST_PICKS], all = 0, so_far = 0;
    for (size_t i = 0; i < picks; i++) {
        double alike = (double)t->amounts[i].weight / (double)JFRF_MAX(t->weights.items[i], 1);
        all += extras[i] = JFRF_MAX(alike - 1, 1e-9);
    }
    const uint64_t spare = total - JFRF_MIN(total, picks);
    uint64_t given = 0;
    for (size_t i = 0; i < picks; i++) {
        so_far += extras[i];
        uint64_t due = (uint64_t)jfrf_clamp(so_far / all * (double)spare);
        due = i + 1 == picks ? spare : JFRF_MAX(given, JFRF_MIN(due, spare));
        t->amounts[i].count = 1 + due - given;
        given = due;
    }
}

void jfrf_thin(struct jfrf_thinning *t, jfrf_amount total, size_t most)
{
    const uint64_t step = total.weight / most;
    uint64_t reached = 0, place = place_in(0, step);
    size_t parts = 0, picks = 0;
    for (size_t i = 0; i < t->offsets.count && parts < most; i++) {
        reached += t->weights.items[i];
        if (JFRF_LIKELY(reached <= place))
            continue;
        size_t first = parts;
        while (parts < most && reached > place)
            place = place_in(++parts, step);
        t->offsets.items[picks] = t->offsets.items[i];
        t->weights.items[picks] = t->weights.items[i];
        t->amounts[picks++].weight = (parts - first) * step;
    }
    if (!picks) /* nothing weighs anything */
        t->amounts[picks++].weight = 0;
    t->amounts[picks - 1].weight += total.weight - parts * step;
    t->offsets.count = picks;
    share_out_counts(t, total.count);
}
