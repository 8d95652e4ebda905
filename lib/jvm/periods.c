#include "jvm/periods.h"

#include "base/quantity.h"

bool jfrf_is_setting(struct jfrf_open_chunk *open, struct jfrf_value setting,
                     const struct jfrf_type *event, const char *name)
{
    return event && (uint64_t)jfrf_integer_of(open, setting, "id") == event->key &&
           jfrf_equal(jfrf_text_of(open, setting, "name"), name);
}

/* Among settings of one moment, the last in the file counts, and qsort() may not keep that. */
struct listed_period {
    struct jfrf_period period;
    size_t position;
};

static int by_time(const void *a, const void *b)
{
    const struct listed_period *x = a, *y = b;
    int order = JFRF_ORDER(x->period.from_ns, y->period.from_ns);
    return order ? order : JFRF_ORDER(x->position, y->position);
}

void jfrf_read_periods(struct jfrf_open_chunk *open, const char *event, jfrf_periods *periods)
{
    struct jfrf_context *context = open->chunk.context;
    const struct jfrf_type *type = jfrf_type_named(&open->chunk.types, event);
    JFRF_ARRAY(struct listed_period) listed = {0};
    JFRF_EACH_UNFILTERED(each, open, "jdk.ActiveSetting")
    {
        int64_t ns;
        if (!jfrf_is_setting(open, each.event, type, "period") ||
            !jfrf_parse_duration(jfrf_text_of(open, each.event, "value"), 1, &ns) || !ns)
            continue;
        /* The setting keeps what was asked for, but the sampler sleeps whole milliseconds. */
        struct jfrf_period period = {jfrf_ns_of(open, each.event, "startTime"),
                                     JFRF_MAX(ns / JFRF_MILLISECOND, 1) * JFRF_MILLISECOND};
        (void)JFRF_PUSH(context, listed, (struct listed_period){period, listed.count});
    }
    JFRF_SORT(listed, by_time);
    JFRF_EACH(next, listed)
        if (next == listed.items || next->period.period_ns != next[-1].period.period_ns)
            (void)JFRF_PUSH(context, *periods, next->period);
    JFRF_RELEASE(context, listed);
}
