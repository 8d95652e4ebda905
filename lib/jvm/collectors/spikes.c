/* The process's CPU load over time, and what ran in each chunk's busiest stretch. */
#include "events/event_rows.h"
#include "jvm/chunk_times.h"
#include "jvm/collector.h"

/* Loads are in millicores, and each is placed at the middle of the second that it covers. */
static const struct jfrf_stat stats[] = {
    {"spikes.load_over_time", .type = &jfrf_series},
    /* Only the stretches that stand out, so its buckets stay narrow in a long recording. */
    {"spikes.high_load_over_time", .type = &jfrf_series},
    /* Their samples, by the second from the epoch that is in the middle of the stretch. */
    {"spikes.sites", .type = &jfrf_by_name},
    {"spikes.calls", .type = &jfrf_by_name}, /* each site with its caller */
    {"spikes.methods", .type = &jfrf_by_method_and_number},
    {0},
};

/* Over the chunk's quieter readings. The rule asks for more, over those of the whole input. */
static const double least_factor = 2, least_rise_millicores = 250;

enum { FEWEST_READINGS = 4, FEWEST_SAMPLES = 20, MOST_STACKS = 256 };

struct reading {
    int64_t time_ns, millicores;
};

typedef JFRF_ARRAY(struct reading) readings;

/* Of readings, with their load above the usual. */
struct stretch {
    size_t first, end;
    double excess;
};

static int by_load(const void *a, const void *b)
{
    const struct reading *x = a, *y = b;
    return JFRF_ORDER(x->millicores, y->millicores);
}

static int by_time(const void *a, const void *b)
{
    const struct reading *x = a, *y = b;
    return x->time_ns != y->time_ns ? JFRF_ORDER(x->time_ns, y->time_ns) : by_load(a, b);
}

static void observe_load(const struct jfrf_collecting *c, const char *stat, struct reading reading)
{
    const int64_t half = JFRF_SECOND / 2;
    jfrf_collect_at(c, stat, JFRF_MAX(reading.time_ns, half) - half, reading.millicores);
}

/* The first reading has none before it to differ from, and a negative one is an error. */
static readings read_loads(const struct jfrf_collecting *c)
{
    struct jfrf_open_chunk *open = c->open;
    readings loads = {0};
    double processors = 0;
    JFRF_EACH_UNFILTERED(each, open, "jdk.CPUInformation")
    processors = (double)jfrf_integer_of(open, each.event, "hwThreads");
    const int64_t first_ns = jfrf_earliest(open, "jdk.CPULoad");
    JFRF_EACH_EVENT(each, open, "jdk.CPULoad") {
        const double load =
            jfrf_real_of(open, each.event, "jvmUser") + jfrf_real_of(open, each.event, "jvmSystem");
        const struct reading reading = {jfrf_ns_of(open, each.event, "startTime"),
                                        jfrf_clamp(JFRF_MIN(load, 1) * processors * 1000 + 0.5)};
        if (processors > 0 && (load > 0 || (load == 0 && reading.time_ns != first_ns))) {
            observe_load(c, "spikes.load_over_time", reading);
            (void)JFRF_PUSH(open->chunk.context, loads, reading);
        }
    }
    return loads;
}

/* A stretch that opens the chunk has no known start, and is often a warm-up. Sorts by time. */
static struct stretch find_busiest(readings *loads)
{
    JFRF_SORT(*loads, by_load);
    const size_t quartile = loads->count / 4;
    const double usual = (double)loads->items[quartile].millicores,
                 high = JFRF_MAX(usual * least_factor, usual + least_rise_millicores);
    JFRF_SORT(*loads, by_time);
    struct stretch best = {0}, current = {0};
    for (size_t i = 0; i < loads->count; i++) {
        const double load = (double)loads->items[i].millicores;
        current = load >= high
                      ? (struct stretch){current.first, i + 1, current.excess + load - usual}
                      : (struct stretch){.first = i + 1};
        if (current.first && current.excess > best.excess)
            best = current;
    }
    return best;
}

/* Lists the samples within `window`, and returns how many others pass the time filter. */
static int64_t list_samples(struct jfrf_open_chunk *open, const struct jfrf_type *type,
                            struct jfrf_window window, jfrf_ids *offsets)
{
    struct jfrf_chunk *chunk = &open->chunk;
    struct jfrf_event_rows rows = {.chunk = chunk, .type = type};
    const struct jfrf_field *time =
        jfrf_event_rows_need(&rows, jfrf_field_named(type, "startTime"));
    if (time)
        jfrf_event_rows_start(&rows, &jfrf_contents_of(chunk, type)->events);
    int64_t outside = 0;
    while (jfrf_event_rows_next(&rows)) {
        for (size_t i = 0; i < rows.count; i++) {
            const int64_t time_ns = jfrf_value_ns(chunk, jfrf_row_value(&rows, i, time));
            if (jfrf_window_holds(window, time_ns))
                (void)JFRF_PUSH(chunk->context, *offsets, rows.offsets[i]);
            else
                outside += jfrf_window_holds(open->window, time_ns);
        }
    }
    jfrf_event_rows_release(&rows);
    return outside;
}

static void read_sample(const struct jfrf_collecting *c, struct jfrf_value event, int64_t weight,
                        int64_t second)
{
    const struct jfrf_site site = jfrf_site_of(c->sites, event);
    const size_t depth = c->sites->frames.count;
    if (!depth)
        return;
    const uint32_t leaf = c->sites->frames.items[depth - 1].method;
    jfrf_collect_by(c, "spikes.sites", site.line, second, weight);
    jfrf_collect_by(c, "spikes.calls", jfrf_line_and_caller(c->sites, site), second, weight);
    jfrf_collect_by(c, "spikes.methods", leaf, second, weight);
}

/* Unless the samples rise too, the load is of threads that they miss, such as the compilers'. */
static void read_samples(const struct jfrf_collecting *c, struct jfrf_window window)
{
    struct jfrf_open_chunk *open = c->open;
    const struct jfrf_type *type = jfrf_type_named(
        &open->chunk.types,
        jfrf_count_events(open, "jdk.CPUTimeSample") ? "jdk.CPUTimeSample" : "jdk.ExecutionSample");
    jfrf_ids offsets = {0};
    const int64_t outside = list_samples(open, type, window, &offsets),
                  inside = (int64_t)offsets.count;
    const int64_t inside_ns = (int64_t)jfrf_length_of(window),
                  all_ns = (int64_t)jfrf_chunk_ns(open);
    const double least_sample_factor = 1.5;
    const bool rises =
        inside >= FEWEST_SAMPLES && (double)inside * (double)(all_ns - inside_ns) >=
                                        least_sample_factor * (double)outside * (double)inside_ns;
    const int64_t stride = inside / MOST_STACKS + 1,
                  second = (window.from_ns + inside_ns / 2) / JFRF_SECOND;
    for (int64_t i = 0; rises && i < inside; i += stride)
        read_sample(c, jfrf_event_value(&open->chunk, type, offsets.items[i]), stride, second);
    JFRF_RELEASE(open->chunk.context, offsets);
}

static void read_all(const struct jfrf_collecting *c)
{
    readings loads = read_loads(c);
    const struct stretch busiest =
        loads.count >= FEWEST_READINGS ? find_busiest(&loads) : (struct stretch){0};
    if (busiest.end >= busiest.first + 2) {
        for (size_t i = busiest.first; i < busiest.end; i++)
            observe_load(c, "spikes.high_load_over_time", loads.items[i]);
        read_samples(c, (struct jfrf_window){loads.items[busiest.first - 1].time_ns,
                                             loads.items[busiest.end - 1].time_ns});
    }
    JFRF_RELEASE(c->open->chunk.context, loads);
}

const struct jfrf_collector jfrf_spikes_collector = {stats, read_all};
