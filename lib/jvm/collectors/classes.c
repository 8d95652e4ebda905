/* How many classes are loaded, and by what kinds of loader. */
#include "jvm/chunk_times.h"
#include "jvm/collector.h"
#include "request/frame_words.h"

#define TOTALS "jdk.ClassLoadingStatistics"
#define LOADER "jdk.ClassLoaderStatistics"

static const struct jfrf_stat stats[] = {
    {"classes.live_over_time", .type = &jfrf_series},
    {"classes.unloaded_over_time", &jfrf_series, TOTALS, .value = "unloadedClassCount"},
    /* Loaders by their class, with the classes that they hold; the boot loader has no name. A chunk
     * starts as the last one ended, so the two sums differ by what the whole input gained. */
    {"classes.at_chunk_starts", .type = &jfrf_by_name},
    {"classes.at_chunk_ends", .type = &jfrf_by_name},
    /* CPU and allocation samples in which a program's own loader defines a class, by line with
     * caller. Only where many classes are gained. */
    {"classes.defining_sites", .type = &jfrf_by_name},
    {0},
};

/* One listing of the loaders takes less than this, and the next comes later. */
static const int64_t listing_ns = 400 * JFRF_MILLISECOND;

/* If a program's own loaders gain fewer classes in a chunk, the samples are not worth reading. */
static const double least_gain = 200;

static struct jfrf_observation read_loader(struct jfrf_open_chunk *open, struct jfrf_value event)
{
    const struct jfrf_value loader = jfrf_member(&open->chunk, event, "classLoader");
    const uint32_t name = jfrf_symbol_of(open, loader, "type", JFRF_AS_CLASS);
    return (struct jfrf_observation){
        jfrf_clamp((double)jfrf_integer_of(open, event, "classCount") +
                   (double)jfrf_integer_of(open, event, "hiddenClassCount") +
                   (double)jfrf_integer_of(open, event, "anonymousClassCount")),
        .symbol = jfrf_equal(jfrf_name_at(open->symbols, name), JFRF_UNKNOWN_NAME) ? 0 : name};
}

/* Returns how many classes the program's own loaders gained. */
static double read_loaders(const struct jfrf_collecting *c)
{
    const struct jfrf_window all = jfrf_time_of_events(c->open, LOADER);
    if (jfrf_time_between(all.from_ns, all.to_ns) < 2 * listing_ns)
        return 0;
    double gain = 0;
    JFRF_EACH_EVENT(each, c->open, LOADER) {
        const int64_t time_ns = jfrf_ns_of(c->open, each.event, "startTime");
        const bool is_at_start = time_ns < all.from_ns + listing_ns;
        if (!is_at_start && time_ns <= all.to_ns - listing_ns)
            continue;
        const struct jfrf_observation loader = read_loader(c->open, each.event);
        jfrf_observe(c, is_at_start ? "classes.at_chunk_starts" : "classes.at_chunk_ends", loader);
        if (loader.symbol &&
            !jfrf_starts_with(jfrf_name_at(c->open->symbols, loader.symbol), "jdk.internal."))
            gain += is_at_start ? -(double)loader.value : (double)loader.value;
    }
    return gain;
}

static void read_sample(const struct jfrf_collecting *c)
{
    JFRF_EACH(frame, c->sites->frames) {
        const struct jfrf_frame_names m = jfrf_names_of(c->open->symbols, frame);
        if (!jfrf_starts_with(m.name, "defineClass"))
            continue;
        /* The class path's loader defines a class once, at whatever line first uses it. */
        if (jfrf_equal(m.class_name, "jdk.internal.loader.BuiltinClassLoader"))
            return;
        if (jfrf_equal(m.class_name, "java.lang.ClassLoader")) {
            jfrf_collect_site(c, "classes.defining_sites");
            return;
        }
    }
}

static void read_all(const struct jfrf_collecting *c)
{
    struct jfrf_open_chunk *open = c->open;
    JFRF_EACH_EVENT(each, open, TOTALS) {
        const double live = (double)jfrf_integer_of(open, each.event, "loadedClassCount") -
                            (double)jfrf_integer_of(open, each.event, "unloadedClassCount");
        jfrf_collect_at(c, "classes.live_over_time", jfrf_ns_of(open, each.event, "startTime"),
                        jfrf_clamp(live));
    }
    if (read_loaders(c) >= least_gain)
        jfrf_read_some_samples(c, read_sample);
}

const struct jfrf_collector jfrf_classes_collector = {stats, read_all};
