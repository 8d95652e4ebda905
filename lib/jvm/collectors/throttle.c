/* From JDK 25, the JVM keeps only so many exception and I/O events a second, and gives them no
 * weights. Nothing marks what it left out, so the only sign is a rate that is at the limit. */
#include "events/event_rows.h"
#include "jvm/collector.h"

static const struct jfrf_stat stats[] = {
    {"throttle.chunks", .type = &jfrf_sum}, /* that were looked at */
    /* By event type and its setting, such as "100/s": the time in which it was at that limit. */
    {"throttle.at_limit_ns", .type = &jfrf_by_two_names},
    {0},
};

static const char *const throttled[] = {"jdk.JavaExceptionThrow", "jdk.SocketRead",
                                        "jdk.SocketWrite", "jdk.FileRead", "jdk.FileWrite"};

/* The throttle picks at random, and so keeps from 80% to 120% of its limit when it is overrun. */
static const double near_limit = 0.8;

struct limit {
    const struct jfrf_type *type; /* NULL if it has no events */
    bool is_off;
    double events; /* in each period */
    int64_t period_ns;
    char setting[24];
};

/* "100/s" or "5/ms". The period becomes a second or more. */
static bool parse_limit(const char *text, struct limit *limit)
{
    char period[sizeof limit->setting + 1] = "1";
    const char *rest = text;
    if (strlen(text) >= sizeof limit->setting || !jfrf_parse_number(&rest, &limit->events) ||
        *rest++ != '/')
        return false;
    memcpy(period + 1, rest, strlen(rest) + 1);
    if (!jfrf_parse_duration(period, 0, &limit->period_ns) || limit->period_ns <= 0)
        return false;
    if (limit->period_ns < JFRF_SECOND) {
        limit->events *= 1e9 / (double)limit->period_ns;
        limit->period_ns = JFRF_SECOND;
    }
    memcpy(limit->setting, text, strlen(text) + 1);
    return true;
}

static double rate_of(const struct limit *limit)
{
    return limit->period_ns ? limit->events / (double)limit->period_ns : -1;
}

/* Where a setting changes within the chunk, the loosest holds. */
static void read_setting(struct jfrf_open_chunk *open, struct jfrf_value event, struct limit *limit)
{
    if (!jfrf_equal(jfrf_text_of(open, event, "name"), "throttle"))
        return;
    struct limit set = {limit->type, .is_off = limit->is_off};
    if (!parse_limit(jfrf_text_of(open, event, "value"), &set))
        limit->is_off = true;
    else if (rate_of(&set) > rate_of(limit))
        *limit = set;
}

/* The throttle sees an event when it ends. */
static int64_t count_full_periods(struct jfrf_open_chunk *open, const struct limit *limit)
{
    struct jfrf_chunk *chunk = &open->chunk;
    JFRF_TABLE(struct {
        int64_t key;
        uint32_t events;
    })
    periods = {0};
    struct jfrf_event_rows rows = {chunk, .type = limit->type};
    const struct jfrf_field *start = jfrf_field_named(limit->type, "startTime"),
                            *duration = jfrf_field_named(limit->type, "duration");
    jfrf_event_rows_need(&rows, start);
    jfrf_event_rows_need(&rows, duration);
    jfrf_event_rows_start(&rows, &jfrf_contents_of(chunk, limit->type)->events);
    for (uint32_t at = JFRF_NONE; jfrf_event_rows_next(&rows);) {
        for (size_t i = 0; i < rows.count; i++) {
            int64_t time = jfrf_value_ns(chunk, jfrf_row_value(&rows, i, start));
            int64_t length = jfrf_value_ns(chunk, jfrf_row_value(&rows, i, duration));
            int64_t period = jfrf_clamp((double)time + (double)length) / limit->period_ns;
            if (!jfrf_window_holds(open->window, time))
                continue;
            if (at == JFRF_NONE || periods.items[at].key != period)
                at = JFRF_FIND_OR_ADD(chunk->context, periods, &period);
            if (at != JFRF_NONE)
                periods.items[at].events++;
        }
    }
    jfrf_event_rows_release(&rows);
    int64_t full = 0;
    JFRF_EACH(period, periods)
        full += period->events >= near_limit * limit->events;
    JFRF_TABLE_RELEASE(chunk->context, periods);
    return full;
}

static void collect_limit(const struct jfrf_collecting *c, const struct limit *limit)
{
    struct jfrf_open_chunk *open = c->open;
    double events = (double)jfrf_contents_of(&open->chunk, limit->type)->events.count;
    int64_t full = events >= near_limit * limit->events ? count_full_periods(open, limit) : 0;
    jfrf_collect_by(c, "throttle.at_limit_ns",
                    jfrf_add_name(open->symbols, jfrf_bytes_of(limit->type->name)),
                    jfrf_add_name(open->symbols, jfrf_bytes_of(limit->setting)),
                    jfrf_clamp((double)full * (double)limit->period_ns));
}

static void read_all(const struct jfrf_collecting *c)
{
    struct jfrf_open_chunk *open = c->open;
    if (open->is_profiler || !jfrf_request_wants_samples(open->request))
        return;
    jfrf_collect(c, "throttle.chunks", 1);
    struct limit limits[JFRF_COUNT(throttled)] = {0};
    size_t count = 0;
    for (size_t i = 0; i < JFRF_COUNT(throttled); i++) {
        const struct jfrf_type *type = jfrf_type_named(&open->chunk.types, throttled[i]);
        if (jfrf_contents_of(&open->chunk, type)->events.count)
            limits[count++].type = type;
    }
    if (!count)
        return;
    JFRF_EACH_UNFILTERED(each, open, "jdk.ActiveSetting")
    {
        uint64_t id = (uint64_t)jfrf_integer_of(open, each.event, "id");
        for (size_t i = 0; i < count; i++)
            if (limits[i].type->key == id)
                read_setting(open, each.event, &limits[i]);
    }
    for (size_t i = 0; i < count; i++)
        if (limits[i].period_ns && !limits[i].is_off)
            collect_limit(c, &limits[i]);
}

const struct jfrf_collector jfrf_throttle_collector = {stats, read_all};
