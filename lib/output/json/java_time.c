#include "output/json/java_time.h"

#include "base/quantity.h"

#include <time.h>

static void put_padded(struct jfrf_buffer *out, char before, uint64_t value, size_t digits)
{
    char text[10] = {before};
    for (size_t i = digits; i; i--, value /= 10)
        text[i] = (char)('0' + value % 10);
    jfrf_put(out, text, digits + 1);
}

/* Trailing zeros go in steps of `step` digits. */
static void put_fraction(struct jfrf_buffer *out, uint64_t ns, size_t step)
{
    size_t digits = 9;
    for (uint64_t unit = step == 3 ? 1000 : 10; ns && ns % unit == 0; ns /= unit)
        digits -= step;
    if (ns)
        put_padded(out, '.', ns, digits);
}

static void put_duration(struct jfrf_buffer *out, bool is_negative, uint64_t seconds, uint64_t ns)
{
    const uint64_t parts[] = {seconds / 3600, seconds / 60 % 60, seconds % 60};
    jfrf_put_text(out, "PT");
    for (size_t i = 0; i < 3; i++) {
        if (!parts[i] && (i < 2 || (seconds && !ns)))
            continue;
        jfrf_put_text(out, is_negative ? "-" : "");
        jfrf_put_decimal(out, parts[i]);
        if (i == 2)
            put_fraction(out, ns, 1);
        jfrf_put_char(out, "HMS"[i]);
    }
}

static void put_timespan(struct jfrf_buffer *out, struct jfrf_chunk *chunk, struct jfrf_value value)
{
    static const uint64_t per_second[] = {[JFRF_FOR_TICKS] = JFRF_SECOND,
                                          [JFRF_FOR_NS] = JFRF_SECOND,
                                          [JFRF_FOR_US] = 1000000,
                                          [JFRF_FOR_MS] = 1000,
                                          [JFRF_FOR_S] = 1};
    int64_t number = jfrf_value_integer(chunk, value);
    if (number == INT64_MIN || number == INT64_MAX) { /* "not available" and "forever" */
        put_duration(out, number < 0, (uint64_t)number, number < 0 ? 0 : JFRF_SECOND - 1);
        return;
    }
    if (value.field->time_unit == JFRF_FOR_TICKS)
        number = jfrf_value_ns(chunk, value);
    uint64_t size = number < 0 ? -(uint64_t)number : (uint64_t)number,
             unit = per_second[value.field->time_unit];
    put_duration(out, number < 0, size / unit, size % unit * (JFRF_SECOND / unit));
}

static void put_zone(struct jfrf_buffer *out, int64_t seconds)
{
    uint64_t size = (uint64_t)(seconds < 0 ? -seconds : seconds);
    if (!size) {
        jfrf_put_char(out, 'Z');
        return;
    }
    put_padded(out, seconds < 0 ? '-' : '+', size / 3600, 2);
    put_padded(out, ':', size / 60 % 60, 2);
    if (size % 60)
        put_padded(out, ':', size % 60, 2);
}

static void put_timestamp(struct jfrf_buffer *out, struct jfrf_chunk *chunk,
                          struct jfrf_value value)
{
    int64_t number = jfrf_value_integer(chunk, value), unit = 1000,
            zone = chunk->types.zone_ms / 1000;
    bool is_available = number != INT64_MIN;
    if (value.field->time_unit == JFRF_AT_TICKS) {
        number = jfrf_value_ns(chunk, value);
        unit = JFRF_SECOND;
    }
    time_t seconds = (time_t)(jfrf_floor_divide(number, unit) + zone);
    uint64_t ns = (uint64_t)((number % unit + unit) % unit * (JFRF_SECOND / unit));
    struct tm t;
    if (!is_available || !gmtime_r(&seconds, &t)) {
        jfrf_put_text(out, "-999999999-01-01T00:00+18:00");
        return;
    }
    int year = t.tm_year + 1900;
    if (year >= 1000 && year <= 9999)
        jfrf_put_decimal(out, (uint64_t)year);
    else
        jfrf_putf(out, year < 0 || year > 9999 ? "%+05d" : "%04d", year);
    put_padded(out, '-', (uint64_t)t.tm_mon + 1, 2);
    put_padded(out, '-', (uint64_t)t.tm_mday, 2);
    put_padded(out, 'T', (uint64_t)t.tm_hour, 2);
    put_padded(out, ':', (uint64_t)t.tm_min, 2);
    if (t.tm_sec || ns)
        put_padded(out, ':', (uint64_t)t.tm_sec, 2);
    put_fraction(out, ns, 3);
    put_zone(out, zone);
}

void jfrf_put_java_time(struct jfrf_buffer *out, struct jfrf_chunk *chunk, struct jfrf_value value)
{
    if (value.field->time_unit >= JFRF_FOR_TICKS)
        put_timespan(out, chunk, value);
    else
        put_timestamp(out, chunk, value);
}
