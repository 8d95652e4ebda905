/* Stretches of time, and the one that `from` and `to` name. */
#ifndef JFRF_REQUEST_WINDOW_H
#define JFRF_REQUEST_WINDOW_H

#include <stdbool.h>
#include <stdint.h>

struct jfrf_moment {
    enum {
        JFRF_NO_MOMENT,
        JFRF_INSTANT,
        JFRF_LOCAL_DATE,
        JFRF_TIME_OF_DAY,
        JFRF_AFTER_START,
        JFRF_BEFORE_END
    } form;
    int64_t ns;
};

/* An input's place in time. Where its end can't be known beforehand, that of its first chunk. */
struct jfrf_origin {
    int64_t start_ns, end_ns, zone_ms;
};

struct jfrf_window {
    int64_t from_ns, to_ns; /* `to_ns` is excluded */
};

#define JFRF_ALL_TIME ((struct jfrf_window){INT64_MIN, INT64_MAX})
#define JFRF_NO_TIME ((struct jfrf_window){INT64_MAX, INT64_MIN})

bool jfrf_moment_parse(const char *text, struct jfrf_moment *moment);

struct jfrf_window jfrf_window_of(struct jfrf_moment from, struct jfrf_moment to,
                                  struct jfrf_origin origin);

static inline bool jfrf_window_holds(struct jfrf_window window, int64_t ns)
{
    return ns >= window.from_ns && (ns < window.to_ns || window.to_ns == INT64_MAX);
}

static inline bool jfrf_window_is_all(struct jfrf_window window)
{
    return window.from_ns == INT64_MIN && window.to_ns == INT64_MAX;
}

/* How much of the time from `start_ns` to `end_ns` is in the window. */
static inline int64_t jfrf_time_within(struct jfrf_window window, int64_t start_ns, int64_t end_ns)
{
    int64_t from = start_ns > window.from_ns ? start_ns : window.from_ns;
    int64_t to = end_ns < window.to_ns ? end_ns : window.to_ns, length;
    return to <= from ? 0 : __builtin_sub_overflow(to, from, &length) ? INT64_MAX : length;
}

/* 0 if the end is not after the start. */
static inline int64_t jfrf_time_between(int64_t start_ns, int64_t end_ns)
{
    return jfrf_time_within(JFRF_ALL_TIME, start_ns, end_ns);
}

static inline uint64_t jfrf_length_of(struct jfrf_window window)
{
    return (uint64_t)jfrf_time_between(window.from_ns, window.to_ns);
}

/* The shortest that holds both. */
static inline struct jfrf_window jfrf_window_around(struct jfrf_window a, struct jfrf_window b)
{
    return (struct jfrf_window){a.from_ns < b.from_ns ? a.from_ns : b.from_ns,
                                a.to_ns > b.to_ns ? a.to_ns : b.to_ns};
}

#endif
