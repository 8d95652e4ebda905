/* How many exceptions there were, by the JVM's counter, and how many of them became events. */
#include "jvm/collector.h"

static const struct jfrf_stat stats[] = {
    /* Between each chunk's first and last readings, so a lower bound; and that time. */
    {"exceptions.created", .type = &jfrf_sum},
    {"exceptions.counted_ns", .type = &jfrf_sum},
    {"exceptions.created_over_time", .type = &jfrf_series},
    {"exceptions.events", .type = &jfrf_sum},
    /* CPU and allocation samples in an exception's constructor, by its class and site. Only where
     * there are many exceptions. */
    {"exceptions.sampled", .type = &jfrf_by_two_names},
    {"exceptions.sampled_calls", .type = &jfrf_by_two_names}, /* by line with caller, and class */
    {0},
};

/* Under this many a second, the samples are not worth reading. */
static const double least_rate = 2000;

struct reading {
    int64_t time_ns, throwables;
};

static int by_time(const void *a, const void *b)
{
    const struct reading *x = a, *y = b;
    return x->time_ns != y->time_ns ? JFRF_ORDER(x->time_ns, y->time_ns)
                                    : JFRF_ORDER(x->throwables, y->throwables);
}

static bool has_suffix(struct jfrf_bytes name, const char *suffix)
{
    const size_t size = strlen(suffix);
    return name.size >= size && jfrf_equal(name.bytes + name.size - size, suffix);
}

static bool constructs_exception(const struct jfrf_symbols *symbols, uint32_t method)
{
    const struct jfrf_method_key *key = jfrf_method_at(symbols, method);
    const struct jfrf_bytes owner = jfrf_interned_at(&symbols->names, key->class_name);
    return jfrf_equal(jfrf_name_at(symbols, key->name), "<init>") &&
           (has_suffix(owner, "Exception") || has_suffix(owner, "Error") ||
            has_suffix(owner, "Throwable"));
}

/* The outermost constructor is that of the class itself, and its caller is the site. */
static void read_sample(const struct jfrf_collecting *c)
{
    const struct jfrf_symbols *symbols = c->open->symbols;
    for (size_t i = 0; i < c->sites->frames.count; i++) {
        const uint32_t method = c->sites->frames.items[i].method;
        if (!constructs_exception(symbols, method))
            continue;
        const uint32_t thrown = jfrf_method_at(symbols, method)->class_name;
        c->sites->frames.count = i;
        const struct jfrf_site site = jfrf_find_site(c->sites);
        jfrf_collect_by(c, "exceptions.sampled", thrown, site.line, 1);
        jfrf_collect_by(c, "exceptions.sampled_calls", jfrf_line_and_caller(c->sites, site), thrown,
                        1);
        return;
    }
}

/* Returns the highest rate between two readings. */
static double read_intervals(const struct jfrf_collecting *c, const struct reading *readings,
                             size_t count)
{
    double peak = 0;
    for (const struct reading *from = readings, *to = from + 1; to < readings + count;
         from = to++) {
        const double created = (double)to->throwables - (double)from->throwables;
        const int64_t ns = jfrf_time_between(from->time_ns, to->time_ns);
        /* A series would make a burst of what a longer period has gathered. */
        if (ns <= 0 || ns > 10 * JFRF_SECOND)
            continue;
        jfrf_collect_at(c, "exceptions.created_over_time", to->time_ns, jfrf_clamp(created));
        peak = JFRF_MAX(peak, created * 1e9 / (double)ns);
    }
    return peak;
}

static void read_counter(const struct jfrf_collecting *c, const struct reading *readings,
                         size_t count)
{
    const struct reading first = readings[0], last = readings[count - 1];
    if (last.time_ns <= first.time_ns)
        return;
    /* The counter takes an Error twice. */
    double errors = (double)jfrf_count_events(c->open, "jdk.JavaErrorThrow");
    jfrf_collect(c, "exceptions.created",
                 jfrf_clamp((double)last.throwables - (double)first.throwables - errors));
    jfrf_collect(c, "exceptions.counted_ns", jfrf_time_between(first.time_ns, last.time_ns));
    jfrf_collect(c, "exceptions.events", jfrf_count_events(c->open, "jdk.JavaExceptionThrow"));
    if (read_intervals(c, readings, count) >= least_rate)
        jfrf_read_some_samples(c, read_sample);
}

static void read_all(const struct jfrf_collecting *c)
{
    struct jfrf_open_chunk *open = c->open;
    JFRF_ARRAY(struct reading) readings = {0};
    JFRF_EACH_EVENT(each, open, "jdk.ExceptionStatistics")
        (void)JFRF_PUSH(open->chunk.context, readings,
                        (struct reading){jfrf_ns_of(open, each.event, "startTime"),
                                         jfrf_integer_of(open, each.event, "throwables")});
    JFRF_SORT(readings, by_time);
    if (readings.count)
        read_counter(c, readings.items, readings.count);
    JFRF_RELEASE(open->chunk.context, readings);
}

const struct jfrf_collector jfrf_exceptions_collector = {stats, read_all};
