/* Numbers as people read them. Nothing here depends on the locale. */
#ifndef JFRF_BASE_QUANTITY_H
#define JFRF_BASE_QUANTITY_H

#include <stdbool.h>
#include <stdint.h>

#define JFRF_MILLISECOND INT64_C(1000000)
#define JFRF_SECOND INT64_C(1000000000)

/* Returned by value, so that `jfrf_percent(x).text` can be an argument of printf. */
struct jfrf_words {
    char text[48];
};

struct jfrf_words jfrf_fixed(double value, int decimals); /* 1.50 */
struct jfrf_words jfrf_trimmed(double value);             /* 1.5, with up to six decimals */
struct jfrf_words jfrf_grouped(uint64_t value);           /* 24,526 */
struct jfrf_words jfrf_percent(double share);             /* 78% or 1.5%, from 0.78 or 0.015 */
struct jfrf_words jfrf_duration(uint64_t ns);             /* 20 ms, 1.5 s, 3 min 20 s */

/* Waits add up over threads, so they are not told in minutes and hours, as if on a clock. */
struct jfrf_words jfrf_summed_duration(uint64_t ns);

struct jfrf_words jfrf_byte_size(uint64_t bytes); /* 1.5 MiB */

/* 2026-01-31 14:03:22, at a zone's offset from UTC. */
struct jfrf_words jfrf_date_time(int64_t epoch_ms, int64_t zone_ms);

/* Reads "20 ms", "1.5s" or "2h". A number with no unit is in `bare_unit` ns, unless that is 0. */
bool jfrf_parse_duration(const char *text, int64_t bare_unit, int64_t *ns);

/* Reads digits with an optional fraction, and moves `*text` past them. */
bool jfrf_parse_number(const char **text, double *value);

/* The same with K, M or G after it, as powers of 1024. */
bool jfrf_parse_size(const char **text, double *value);

static inline const char *jfrf_plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

/* Weights stop here, and not at a wrong sum. It is also the most that pprof can hold. */
#define JFRF_MOST_WEIGHT ((uint64_t)INT64_MAX)

static inline uint64_t jfrf_add_weights(uint64_t a, uint64_t b)
{
    uint64_t sum = a + b;
    return (a | b | sum) > JFRF_MOST_WEIGHT ? JFRF_MOST_WEIGHT : sum;
}

static inline uint64_t jfrf_multiply_weight(uint64_t weight, uint64_t factor)
{
    uint64_t product;
    return __builtin_mul_overflow(weight, factor, &product) || product > JFRF_MOST_WEIGHT
               ? JFRF_MOST_WEIGHT
               : product;
}

static inline double jfrf_share(uint64_t part, uint64_t whole)
{
    return whole ? (double)part / (double)whole : 0;
}

/* Converts without undefined behaviour: what is out of range, or no number, becomes a bound. */
static inline int64_t jfrf_clamp(double value)
{
    const double bound = 4e18; /* two such values still add up without overflow */
    return (int64_t)(value >= bound ? bound : value > -bound ? value : -bound);
}

static inline int64_t jfrf_floor_divide(int64_t value, int64_t divisor)
{
    return value / divisor - (value % divisor < 0);
}

#endif
