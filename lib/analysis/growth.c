#include "analysis/growth.h"

#include "aggregate/top.h"

/* A burst, a step or a start-up leaves one of this many parts flat. */
enum { PARTS = 4, FEWEST_LEVELS = 3 };
static const double shortest_seconds = 6;

/* Of the mean rise of a part. Load varies, but a last part that adds less is levelling off. */
static const double least_rise = 0.25, least_last_rise = 0.5;

/* Something always rises for a moment, so a stretch that starts late must be long. */
static const double shortest_late_seconds = 30;

/* A large application takes this long to load its classes and fill its pools. */
static const double start_up_seconds = 300;

static double seconds_from(const struct jfrf_gauge *gauge, size_t first)
{
    return jfrf_last_level(gauge).time - gauge->items[first].time;
}

static bool is_long_enough(const struct jfrf_gauge *gauge, size_t first, double seconds)
{
    return first + FEWEST_LEVELS <= gauge->count && seconds_from(gauge, first) >= seconds;
}

bool jfrf_can_show_growth(const struct jfrf_gauge *gauge)
{
    return is_long_enough(gauge, 0, shortest_seconds);
}

/* What is given back later was no growth, so a level counts as the lowest from there on. */
static double floor_from(const struct jfrf_gauge *gauge, size_t first)
{
    double lowest = gauge->items[first].value;
    for (size_t i = first; i < gauge->count; i++)
        lowest = JFRF_MIN(lowest, gauge->items[i].value);
    return lowest;
}

static double peak_until(const struct jfrf_gauge *gauge, size_t last)
{
    double peak = 0;
    for (size_t i = 0; i <= last; i++)
        peak = JFRF_MAX(peak, gauge->items[i].value);
    return peak;
}

static bool rises_throughout(const struct jfrf_gauge *gauge, size_t first, double per_second)
{
    const size_t steps = gauge->count - 1 - first, parts = JFRF_MIN(steps, (size_t)PARTS);
    for (size_t part = 0; part < parts; part++) {
        const size_t from = first + steps * part / parts, to = first + steps * (part + 1) / parts;
        const double mean = per_second * (gauge->items[to].time - gauge->items[from].time);
        if (floor_from(gauge, to) - floor_from(gauge, from) <
            mean * (part + 1 == parts ? least_last_rise : least_rise))
            return false;
    }
    return true;
}

struct jfrf_growth jfrf_find_growth(const struct jfrf_gauge *gauge, double least)
{
    /* The growth may follow a start-up, or begin as late as the last quarter. */
    enum { EIGHTHS = 8, LAST_EARLY = 2, LAST = 6 };
    for (size_t eighth = 0; eighth <= LAST; eighth++) {
        const size_t first = gauge->count * eighth / EIGHTHS;
        if (!is_long_enough(gauge, first,
                            eighth <= LAST_EARLY ? shortest_seconds : shortest_late_seconds))
            break;
        const struct jfrf_level *from = &gauge->items[first], *to = &gauge->items[gauge->count - 1];
        const double gain = to->value - from->value, seconds = seconds_from(gauge, first);
        /* Climbing back to an earlier peak is part of a cycle. */
        if (to->value - peak_until(gauge, first) >= JFRF_MAX(least, gain / 2) &&
            rises_throughout(gauge, first, gain / seconds))
            return (struct jfrf_growth){from->time, seconds, from->value,
                                        to->value,  gain,    gain / seconds};
    }
    return (struct jfrf_growth){0};
}

struct jfrf_growth jfrf_growth_in(const jfrf_stats *stats, const char *series)
{
    const struct jfrf_gauge gauge = jfrf_gauge_of(stats, series);
    return jfrf_find_growth(&gauge, 1);
}

bool jfrf_grows_after_start_up(const jfrf_stats *stats, const struct jfrf_growth *growth)
{
    /* In a long recording from the JVM's start, most of the stretch comes after that. */
    const double started = (double)jfrf_stat_or(stats, "process.start_ms", 0) / 1000;
    return started > 0 && growth->start + growth->seconds / PARTS - started >= start_up_seconds;
}

struct jfrf_gain jfrf_gain_of(const jfrf_counts *before, const struct jfrf_count *after)
{
    if (after->key.type == JFRF_REST)
        return (struct jfrf_gain){0};
    struct jfrf_gain gain = {(uint32_t)after->key.symbol, (double)after->amount.count,
                             (double)after->amount.weight};
    for (size_t i = 0; i < JFRF_MIN(before->count, (size_t)JFRF_TOP_COUNTS); i++) {
        if (before->items[i].key.symbol == after->key.symbol) {
            gain.count -= (double)before->items[i].amount.count;
            gain.weight -= (double)before->items[i].amount.weight;
        }
    }
    return gain;
}
