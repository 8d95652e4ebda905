#include "analysis/live_heap.h"

#include "analysis/gauge.h"

/* Less than this is no trend. Young collections are noisier than old ones, so it takes more. */
static const double least_seconds = 5;
enum { LEAST_LIVE_READINGS = 3, LEAST_USED_READINGS = 5 };

/* A concurrent cycle leaves what was allocated meanwhile, which swings for several cycles. */
static const double least_concurrent_seconds = 15;

/* The live heap moves with the load, and G1 leaves garbage worth up to 5% of the heap. Over a long
 * stretch with many readings, less growth stands out. */
static const double least_growth_bytes = 8 << 20;
static const struct growth_bar {
    double of_start, of_limit;
} short_bar = {0.25, 0.05}, long_bar = {0.1, 0.01};
static const double long_seconds = 300;
enum { MANY_READINGS = 8 };

/* Each part of a stretch must have some of its even share of the growth. The last must have more,
 * since that is where a cache levels off. */
enum { PARTS = 5 };
static const double least_pace = 0.25, least_final_pace = 0.5;

/* A part rests on two readings, so noise can put it on either side of its bar. It may miss that by
 * a few times the noise, up to a share of the growth. Where it is that close, the slope of all the
 * late readings decides, and must be steeper if the part has missed. */
static const double noise_factor = 3, most_tolerance = 0.3;
static const double least_late_pace = 0.4, least_late_pace_after_miss = 0.75;
enum { LEAST_FOR_NOISE = 6 };

/* Growth is confirmed only by an old collection that comes at least this far into the stretch. */
static const double recent = 0.6;

/* A JVM is still starting until it has this share of its classes. */
static const double started_share = 0.8;

/* Growth slows from here on for lack of room, and not because it has ended. */
static const double nearly_full_share = 0.9;

/* A level's time becomes the middle of its bucket. */
static struct jfrf_gauge readings_of(const jfrf_stats *stats, const char *name)
{
    struct jfrf_gauge floor = jfrf_levels_of(stats, name);
    JFRF_EACH(level, floor)
        level->time += floor.bucket_seconds / 2;
    return floor;
}

/* It needs a reading. */
static double seconds_of(const struct jfrf_gauge *r)
{
    return jfrf_last_level(r).time - r->items->time;
}

static struct jfrf_gauge between(const struct jfrf_gauge *all, double from, double to)
{
    struct jfrf_gauge part = {0};
    JFRF_EACH(one, *all)
        if (one->time >= from && one->time <= to)
            part.items[part.count++] = *one;
    return part;
}

/* The line through the readings that no later one goes below: what was never freed again. */
static double kept_at(const struct jfrf_gauge *r, double time)
{
    struct jfrf_level later = jfrf_last_level(r);
    for (size_t i = r->count; i-- && later.time > time;) {
        const struct jfrf_level one = r->items[i];
        if (one.value > later.value)
            continue;
        if (one.time < time)
            return one.value +
                   (later.value - one.value) * (time - one.time) / (later.time - one.time);
        later = one;
    }
    return later.value;
}

static int by_value(const void *a, const void *b)
{
    return JFRF_ORDER(*(const double *)a, *(const double *)b);
}

/* The median distance of a reading from the line between its neighbours. */
static double noise_of(const struct jfrf_gauge *r)
{
    if (r->count < LEAST_FOR_NOISE)
        return 0;
    double distances[JFRF_MOST_SERIES_BUCKETS];
    const size_t count = r->count - 2;
    for (size_t i = 0; i < count; i++) {
        const struct jfrf_level a = r->items[i], b = r->items[i + 1], c = r->items[i + 2];
        const double off =
            b.value - a.value - (c.value - a.value) * (b.time - a.time) / (c.time - a.time);
        distances[i] = JFRF_MAX(off, -off);
    }
    qsort(distances, count, sizeof *distances, by_value);
    return distances[(count - 1) / 2];
}

/* By least squares. It needs two readings. */
static double slope_of(const struct jfrf_gauge *r)
{
    double mean = 0, products = 0, squares = 0;
    JFRF_EACH(one, *r)
        mean += (one->time - r->items->time) / (double)r->count;
    JFRF_EACH(one, *r) {
        const double offset = one->time - r->items->time - mean;
        products += offset * one->value;
        squares += offset * offset;
    }
    return products / squares;
}

static bool keeps_pace(const struct jfrf_gauge *r, double growth)
{
    const double start = r->items->time, seconds = seconds_of(r);
    double margin = growth;
    for (int part = 0; part < PARTS; part++) {
        const double grown = kept_at(r, start + seconds * (part + 1) / PARTS) -
                             kept_at(r, start + seconds * part / PARTS);
        const double bar = growth / PARTS * (part == PARTS - 1 ? least_final_pace : least_pace);
        margin = JFRF_MIN(margin, grown - bar);
    }
    const double tolerance = JFRF_MIN(noise_factor * noise_of(r), most_tolerance * growth);
    const struct jfrf_gauge late = between(r, start + recent * seconds, jfrf_last_level(r).time);
    if (margin >= tolerance || margin < -tolerance || late.count < LEAST_LIVE_READINGS)
        return margin >= 0;
    return slope_of(&late) >=
           growth / seconds * (margin < 0 ? least_late_pace_after_miss : least_late_pace);
}

/* Sets the heap's trend, if the readings rise throughout and by enough. */
static bool find_growth(struct jfrf_live_heap *heap, const struct jfrf_gauge *r)
{
    const double start = r->items->time, seconds = seconds_of(r);
    const double from = kept_at(r, start), to = jfrf_last_level(r).value, growth = to - from;
    const struct growth_bar bar =
        seconds >= long_seconds && r->count >= MANY_READINGS ? long_bar : short_bar;
    if (seconds < least_seconds || growth < least_growth_bytes || growth < bar.of_start * from ||
        growth < bar.of_limit * (double)heap->most_bytes || !keeps_pace(r, growth))
        return false;
    heap->trend = JFRF_GROWING;
    heap->seconds = seconds;
    heap->bytes_per_second = growth / seconds;
    heap->from_bytes = jfrf_clamp(from);
    heap->to_bytes = jfrf_clamp(to);
    return true;
}

/* Whether the young collections after the last old one show that the growth has stopped. */
static bool levels_off(const struct jfrf_live_heap *heap, const struct jfrf_gauge *used,
                       struct jfrf_level confirmed)
{
    const double seconds = jfrf_last_level(used).time - confirmed.time;
    return seconds >= JFRF_MAX(heap->seconds / PARTS, 2) &&
           jfrf_last_level(used).value - confirmed.value <
               least_pace * heap->bytes_per_second * seconds;
}

/* Whether an earlier old collection left nearly as much, so that the heap only goes up and down. */
static bool has_been_as_large(const struct jfrf_live_heap *heap, const struct jfrf_gauge *live,
                              struct jfrf_level confirmed)
{
    const double seconds = heap->seconds * 2 / PARTS;
    const double bar = confirmed.value - least_final_pace * heap->bytes_per_second * seconds;
    JFRF_EACH(one, *live)
        if (one->time <= confirmed.time - seconds && one->value > bar)
            return true;
    return false;
}

/* Where old collections are few, young ones give the shape. They only overstate the start, so the
 * growth up to an old one is a lower bound. */
static bool find_leak(struct jfrf_live_heap *heap, const struct jfrf_gauge *all_live,
                      const struct jfrf_gauge *all_used, double from, double to)
{
    const struct jfrf_gauge live = between(all_live, from, to), used = between(all_used, from, to);
    if (!live.count || !used.count || jfrf_last_level(&live).time < from + recent * (to - from))
        return false;
    const struct jfrf_gauge before = between(&used, from, jfrf_last_level(&live).time);
    struct jfrf_live_heap found = *heap;
    const bool grows = live.count >= LEAST_LIVE_READINGS &&
                               seconds_of(&live) >= JFRF_MAX((to - from) / 2, least_seconds)
                           ? find_growth(&found, &live)
                           : before.count >= LEAST_USED_READINGS && find_growth(&found, &before);
    if (!grows || levels_off(&found, &used, jfrf_last_level(&live)) ||
        has_been_as_large(&found, all_live, jfrf_last_level(&live)))
        return false;
    *heap = found;
    heap->is_upper_bound = false;
    return true;
}

static double end_of_start_up(const jfrf_stats *stats, const struct jfrf_gauge *used)
{
    const struct jfrf_gauge all = readings_of(stats, "heap.loaded_classes"),
                            classes = between(&all, all.items->time, jfrf_last_level(used).time);
    double time = used->items->time;
    JFRF_EACH(one, classes)
        if (one->value < started_share * jfrf_last_level(&classes).value)
            time = JFRF_MAX(time, one->time);
        else
            break;
    return time;
}

static double highest_of(const struct jfrf_gauge *r)
{
    double highest = 0;
    JFRF_EACH(one, *r)
        highest = JFRF_MAX(highest, one->value);
    return highest;
}

/* When a heap that ran out of room came close to that, or else the last reading. */
static double end_of_room(const struct jfrf_live_heap *heap, const jfrf_stats *stats,
                          const struct jfrf_gauge *live, const struct jfrf_gauge *used)
{
    const double top = highest_of(live), nearly_full = nearly_full_share * (double)heap->most_bytes;
    const bool is_nearly_full =
        nearly_full > 0 && top >= nearly_full_share * nearly_full &&
        (jfrf_last_level(used).value >= nearly_full || jfrf_stat(stats, "stalls.durations"));
    if (heap->is_full || is_nearly_full)
        JFRF_EACH(one, *live)
            if (one->value >= nearly_full_share * top)
                return one->time;
    return jfrf_last_level(used).time;
}

static void find_trend(struct jfrf_live_heap *heap, const jfrf_stats *stats,
                       const struct jfrf_gauge *live, const struct jfrf_gauge *used)
{
    const double start = end_of_start_up(stats, used), end = end_of_room(heap, stats, live, used);
    heap->ran_short = heap->is_full || end < jfrf_last_level(used).time;
    /* What was let go again, as by a job that failed, was no leak. */
    const double short_ns =
        heap->is_full ? (double)jfrf_stat_or(stats, "heap.first_futile_ns", INT64_MAX) : end * 1e9;
    heap->was_emptied =
        heap->ran_short && (double)jfrf_stat_or(stats, "heap.last_roomy_ns", 0) > short_ns;
    if (heap->was_emptied)
        return;
    const double shortest = jfrf_stat(stats, "heap.concurrent_cycles") && !heap->ran_short
                                ? least_concurrent_seconds
                                : 0;
    /* A leak may begin late, or follow faster growth. */
    static const double latest_shares[] = {1, 0.75, 0.5, 0.25, 0.125};
    for (size_t i = 0; i < JFRF_COUNT(latest_shares); i++)
        if ((end - start) * latest_shares[i] >= shortest &&
            find_leak(heap, live, used, end - (end - start) * latest_shares[i], end))
            return;

    const struct jfrf_gauge started = between(used, start, jfrf_last_level(used).time);
    if (started.count < LEAST_LIVE_READINGS || seconds_of(&started) < least_seconds)
        return;
    struct jfrf_live_heap found = *heap;
    if ((heap->is_upper_bound || live->count < LEAST_LIVE_READINGS) &&
        find_growth(&found, &started) &&
        !has_been_as_large(&found, live, jfrf_last_level(&started))) {
        *heap = found;
        heap->is_upper_bound = true;
        heap->bytes = heap->to_bytes;
        return;
    }
    const struct jfrf_gauge *best = heap->is_upper_bound ? &started : live;
    const double middle = started.items->time + seconds_of(&started) / 2;
    const struct jfrf_gauge late = between(best, middle, jfrf_last_level(best).time);
    const double grown = jfrf_last_level(best).value - kept_at(best, middle);
    if (late.count && best->count > 1 &&
        grown <= JFRF_MAX(least_growth_bytes / 2, long_bar.of_start * jfrf_last_level(best).value))
        heap->trend = JFRF_STEADY;
}

/* A heap that is still being sized can have a futile collection or two, but not near its limit. */
static bool is_full(const jfrf_stats *stats, int64_t most_bytes)
{
    const uint64_t futile = jfrf_counts_sum(jfrf_stat_counts(stats, "heap.futile_pauses")).count;
    const double left = (double)jfrf_stat_or(stats, "heap.futile_left_bytes", 0);
    return futile >= (left >= nearly_full_share * (double)most_bytes ? 2U : 3U);
}

struct jfrf_live_heap jfrf_live_heap_of(const struct jfrf_input_summary *input)
{
    const jfrf_stats *stats = &input->stats;
    const struct jfrf_gauge used = readings_of(stats, "heap.used_bytes"),
                            live = readings_of(stats, "heap.live_bytes");
    struct jfrf_live_heap heap = {.bytes = -1,
                                  .most_bytes = jfrf_stat_or(stats, "heap.most_bytes", -1)};
    if (!used.count)
        return heap;
    heap.is_full = is_full(stats, heap.most_bytes);
    heap.is_upper_bound =
        !live.count || jfrf_last_level(&live).time < used.items->time + seconds_of(&used) / 2;
    heap.bytes = jfrf_clamp(
        heap.is_upper_bound ? jfrf_last_level(&used).value
                            : JFRF_MIN(jfrf_last_level(&live).value, jfrf_last_level(&used).value));
    /* A bucket's least reading may be from before the heap filled, so the order must show it. */
    heap.has_recovered = heap.is_full && heap.bytes < heap.most_bytes / 2 &&
                         jfrf_stat_or(stats, "heap.last_roomy_ns", 0) >
                             jfrf_stat_or(stats, "heap.last_futile_ns", INT64_MAX) &&
                         !jfrf_is_of_several_jvms(stats);
    if (!jfrf_is_of_several_jvms(stats))
        find_trend(&heap, stats, &live, &used);
    if (jfrf_heap_leaks(&heap) && !heap.ran_short)
        heap.bytes = heap.to_bytes;
    /* Threads stall because a cycle's own time is enough to fill the heap with garbage. */
    if (heap.trend != JFRF_GROWING && !heap.is_full && jfrf_stat(stats, "stalls.durations"))
        heap.is_upper_bound = true;
    return heap;
}
