#include "request/window.h"

#include "base/context.h"
#include "base/quantity.h"
#include "base/unicode.h"

#include <string.h>
#include <time.h>

#define DAY (86400 * JFRF_SECOND)

/* Reads `before`, unless that is NUL, then a number of two digits up to `highest`. */
static bool read_part(const char **text, char before, int highest, int *value)
{
    const char *pos = *text;
    if ((before && *pos++ != before) || !jfrf_is_digit(pos[0]) || !jfrf_is_digit(pos[1]))
        return false;
    *value = (pos[0] - '0') * 10 + (pos[1] - '0');
    if (*value > highest)
        return false;
    *text = pos + 2;
    return true;
}

/* 9:05, 14:03:22 or 14:03:22.5 */
static bool read_clock(const char **text, int64_t *ns)
{
    int hour, minute, second = 0;
    double fraction = 0;
    if (jfrf_is_digit(**text) && (*text)[1] == ':')
        hour = *(*text)++ - '0';
    else if (!read_part(text, 0, 23, &hour))
        return false;
    if (!read_part(text, ':', 59, &minute))
        return false;
    if (read_part(text, ':', 60, &second) && **text == '.' && !jfrf_parse_number(text, &fraction))
        return false;
    *ns = ((hour * 60 + minute) * 60 + second) * JFRF_SECOND + jfrf_clamp(fraction * 1e9 + 0.5);
    return true;
}

static bool read_date(const char **text, int64_t *ns)
{
    int century, year, month, day;
    if (!read_part(text, 0, 20, &century) || century < 19 || !read_part(text, 0, 99, &year) ||
        !read_part(text, '-', 12, &month) || !read_part(text, '-', 31, &day))
        return false;
    struct tm date = {.tm_year = century * 100 + year - 1900, .tm_mon = month - 1, .tm_mday = day};
    *ns = (int64_t)timegm(&date) * JFRF_SECOND;
    return date.tm_mon == month - 1; /* February 30th would have become March */
}

static bool parse_iso(const char *text, struct jfrf_moment *moment)
{
    int64_t clock = 0;
    if (!read_date(&text, &moment->ns))
        return false;
    if (*text && (!strchr("Tt ", *text++) || !read_clock(&text, &clock)))
        return false;
    moment->ns += clock;
    moment->form = *text ? JFRF_INSTANT : JFRF_LOCAL_DATE;
    if (*text == '+' || *text == '-') {
        int sign = *text++ == '-' ? -1 : 1, hours, minutes = 0;
        if (!read_part(&text, 0, 23, &hours) ||
            (*text && !read_part(&text, *text == ':' ? ':' : 0, 59, &minutes)))
            return false;
        moment->ns -= JFRF_SECOND * 60 * sign * (hours * 60 + minutes);
    } else if (jfrf_ascii_upper(*text) == 'Z') {
        text++;
    }
    return !*text;
}

bool jfrf_moment_parse(const char *text, struct jfrf_moment *moment)
{
    const char *rest = text;
    if (parse_iso(text, moment))
        return true;
    moment->form = JFRF_TIME_OF_DAY;
    if (read_clock(&rest, &moment->ns))
        return !*rest;
    moment->form = *text == '-' ? JFRF_BEFORE_END : JFRF_AFTER_START;
    text += *text == '-' || *text == '+';
    return jfrf_parse_duration(text, strcmp(text, "0") == 0, &moment->ns);
}

/* A time of day means its first occurrence in the recording, or else the nearest one outside. */
static int64_t nearest_occurrence(int64_t utc_time_of_day, struct jfrf_origin origin)
{
    int64_t before =
        jfrf_floor_divide(origin.start_ns - utc_time_of_day, DAY) * DAY + utc_time_of_day;
    return origin.start_ns - before < before + DAY - origin.end_ns || before == origin.start_ns
               ? before
               : before + DAY;
}

static int64_t resolve(struct jfrf_moment moment, struct jfrf_origin origin, int64_t otherwise)
{
    int64_t zone_ns = origin.zone_ms * JFRF_MILLISECOND;
    switch (moment.form) {
    case JFRF_INSTANT:
        return moment.ns;
    case JFRF_LOCAL_DATE:
        return moment.ns - zone_ns;
    case JFRF_TIME_OF_DAY:
        return nearest_occurrence(moment.ns - zone_ns, origin);
    case JFRF_AFTER_START:
        return origin.start_ns + moment.ns;
    case JFRF_BEFORE_END:
        return origin.end_ns - moment.ns;
    default:
        return otherwise;
    }
}

struct jfrf_window jfrf_window_of(struct jfrf_moment from, struct jfrf_moment to,
                                  struct jfrf_origin origin)
{
    return (struct jfrf_window){resolve(from, origin, INT64_MIN), resolve(to, origin, INT64_MAX)};
}
