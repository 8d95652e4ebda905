/* How many exceptions there were, by the JVM's counter, and how many of them became events. */
#include "jvm/collector.h"

static const struct jfrf_stat stats[] = {
    /* Between each chunk's first and last readings, so a lower bound; and the time between those.
     */
    {"exceptions.created", .type = &jfrf_sum},
    {"exceptions.counted_ns", .type = &jfrf_sum},
    {"exceptions.events", .type = &jfrf_sum},
    {0},
};

struct reading {
    int64_t time_ns, throwables;
};

static void read_all(const struct jfrf_collecting *c)
{
    struct jfrf_open_chunk *open = c->open;
    struct reading first = {INT64_MAX, 0}, last = {INT64_MIN, 0};
    JFRF_EACH_EVENT(each, open, "jdk.ExceptionStatistics") {
        struct reading reading = {jfrf_ns_of(open, each.event, "startTime"),
                                  jfrf_integer_of(open, each.event, "throwables")};
        first = reading.time_ns < first.time_ns ? reading : first;
        last = reading.time_ns > last.time_ns ? reading : last;
    }
    if (last.time_ns <= first.time_ns)
        return;
    /* The counter takes an Error twice. */
    double errors = (double)jfrf_count_events(open, "jdk.JavaErrorThrow");
    jfrf_collect(c, "exceptions.created",
                 jfrf_clamp((double)last.throwables - (double)first.throwables - errors));
    jfrf_collect(c, "exceptions.counted_ns",
                 jfrf_time_within(JFRF_ALL_TIME, first.time_ns, last.time_ns));
    jfrf_collect(c, "exceptions.events", jfrf_count_events(open, "jdk.JavaExceptionThrow"));
}

const struct jfrf_collector jfrf_exceptions_collector = {stats, read_all};
