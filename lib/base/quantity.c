#include "base/quantity.h"

#include "base/intern.h"
#include "base/unicode.h"

#include <inttypes.h>
#include <stdio.h>
#include <time.h>

JFRF_PRINTF(1) static struct jfrf_words words(const char *format, ...)
{
    struct jfrf_words result;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    return result;
}

struct jfrf_words jfrf_fixed(double value, int decimals)
{
    int64_t scale = 1;
    for (int i = 0; i < decimals; i++)
        scale *= 10;
    int64_t scaled = jfrf_clamp((value < 0 ? -value : value) * (double)scale + 0.5);
    const char *sign = value < 0 && scaled ? "-" : "";
    if (!decimals)
        return words("%s%" PRId64, sign, scaled);
    return words("%s%" PRId64 ".%0*" PRId64, sign, scaled / scale, decimals, scaled % scale);
}

struct jfrf_words jfrf_trimmed(double value)
{
    if (value > 1e12 || value < -1e12)
        return jfrf_fixed(value, 0);
    struct jfrf_words result = jfrf_fixed(value, 6);
    char *last = result.text + strlen(result.text) - 1;
    while (*last == '0')
        last--;
    last[*last != '.'] = '\0';
    return result;
}

struct jfrf_words jfrf_grouped(uint64_t value)
{
    if (value < 1000)
        return words("%" PRIu64, value);
    return words("%s,%03" PRIu64, jfrf_grouped(value / 1000).text, value % 1000);
}

/* Three figures at most, and no ".0". */
static struct jfrf_words brief(double value, const char *unit)
{
    bool is_whole = value >= 99.95 || jfrf_clamp(value * 10 + 0.5) % 10 == 0;
    return words("%s %s", jfrf_fixed(value, is_whole ? 0 : 1).text, unit);
}

struct jfrf_words jfrf_percent(double share)
{
    bool needs_tenths = (share > 0 && share < 0.0995) || (share >= 0.995 && share < 0.9995);
    return words("%s%%", jfrf_fixed(share * 100, needs_tenths).text);
}

struct jfrf_words jfrf_duration(uint64_t ns)
{
    uint64_t seconds = ns / JFRF_SECOND;
    if (seconds >= 3600)
        return words("%s h %" PRIu64 " min", jfrf_grouped(seconds / 3600).text, seconds / 60 % 60);
    if (seconds >= 120)
        return words("%" PRIu64 " min %" PRIu64 " s", seconds / 60, seconds % 60);
    if (seconds || !ns)
        return brief((double)ns / 1e9, "s");
    if (ns >= JFRF_MILLISECOND)
        return brief((double)ns / 1e6, "ms");
    return ns >= 1000 ? brief((double)ns / 1e3, "us") : brief((double)ns, "ns");
}

struct jfrf_words jfrf_summed_duration(uint64_t ns)
{
    if (ns < 10 * JFRF_SECOND)
        return jfrf_duration(ns);
    struct jfrf_words words = jfrf_grouped((ns / (JFRF_SECOND / 2) + 1) / 2);
    memcpy(words.text + strlen(words.text), " s", sizeof " s");
    return words;
}

struct jfrf_words jfrf_byte_size(uint64_t bytes)
{
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    size_t unit = bytes ? (size_t)(63 - __builtin_clzll(bytes)) / 10 : 0;
    return brief(jfrf_share(bytes, UINT64_C(1) << 10 * unit), units[unit]);
}

struct jfrf_words jfrf_date_time(int64_t epoch_ms, int64_t zone_ms)
{
    time_t seconds = (time_t)(jfrf_floor_divide(epoch_ms, 1000) + zone_ms / 1000);
    struct tm t;
    if (!gmtime_r(&seconds, &t))
        return words("0000-00-00 00:00:00");
    return words("%04d-%02d-%02d %02d:%02d:%02d", t.tm_year + 1900, t.tm_mon + 1, t.tm_mday,
                 t.tm_hour, t.tm_min, t.tm_sec);
}

bool jfrf_parse_number(const char **text, double *value)
{
    const char *pos = *text;
    double digits = 0, scale = 1;
    for (; jfrf_is_digit(*pos); pos++)
        digits = digits * 10 + (*pos - '0');
    if (pos[0] == '.' && jfrf_is_digit(pos[1])) {
        for (pos++; jfrf_is_digit(*pos); pos++) {
            digits = digits * 10 + (*pos - '0');
            scale *= 10;
        }
    }
    bool is_number = pos != *text && pos - *text < 40;
    *value = is_number ? digits / scale : 0;
    *text = pos;
    return is_number;
}

bool jfrf_parse_duration(const char *text, int64_t bare_unit, int64_t *ns)
{
    static const struct {
        const char *name;
        double ns;
    } units[] = {{"ns", 1},     {"us", 1e3}, {"ms", 1e6},   {"s", 1e9},
                 {"min", 60e9}, {"m", 60e9}, {"h", 3600e9}, {"d", 86400e9}};
    double total = 0;
    do { /* the parts of "1m30s" */
        double value, unit = (double)bare_unit;
        if (!jfrf_parse_number(&text, &value))
            return false;
        text += *text == ' ';
        for (size_t i = 0; i < JFRF_COUNT(units); i++) {
            if (jfrf_starts_with(text, units[i].name)) {
                unit = units[i].ns;
                text += strlen(units[i].name);
                break;
            }
        }
        if (unit == 0)
            return false;
        total += value * unit;
    } while (*text);
    *ns = jfrf_clamp(total + 0.5);
    return true;
}

bool jfrf_parse_size(const char **text, double *value)
{
    static const char suffixes[] = "KMG";
    if (!jfrf_parse_number(text, value))
        return false;
    const char *suffix = **text ? strchr(suffixes, jfrf_ascii_upper(**text)) : NULL;
    if (suffix) {
        *value *= 1 << 10 * (suffix - suffixes + 1);
        ++*text;
    }
    return true;
}
