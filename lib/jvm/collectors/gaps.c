/* What a chunk lacks or gets wrong, though it is not damaged. */
#include "jvm/collector.h"

/* Each is 0 where there is no such gap, so that its absence means "not known". */
static const struct jfrf_stat stats[] = {
    {"gaps.overwritten_chunks", .type = &jfrf_sum},
    {"gaps.overwritten_ns", .type = &jfrf_sum}, /* within the time filter, and in no span */
    {"gaps.dropped_buffers", .type = &jfrf_sum},
    {"gaps.dropped_bytes", .type = &jfrf_sum},
    /* How far events run past their chunk's end: the most, and the most beside its length. */
    {"gaps.overrun_ns", .type = &jfrf_most},
    {"gaps.overrun_ppm", .type = &jfrf_most},
    {"gaps.jvm_late_ns", .type = &jfrf_sum}, /* the JVM's overruns within the time filter */
    {0},
};

/* A recording that is kept in memory loses its oldest buffers, and leaves no mark of it. But the
 * events that open every chunk are then found only at its end, where dumping wrote them again. */
static bool is_overwritten(struct jfrf_open_chunk *open)
{
    static const char *const openers[] = {"jdk.ActiveRecording", "jdk.JVMInformation",
                                          "jdk.OSInformation", "jdk.PhysicalMemory"};
    /* Half the least memory that a JVM takes. A short run with a slow start has fewer. */
    const uint64_t least_bytes = 512 << 10;
    const struct jfrf_header *header = &open->chunk.header;
    uint64_t bytes = 0;
    JFRF_EACH(contents, open->chunk.contents)
        bytes += contents->event_bytes;
    /* Before format 2, those events closed a chunk. */
    if (open->is_profiler || header->major < 2 || header->is_open ||
        header->duration_ns < JFRF_SECOND || bytes < least_bytes)
        return false;
    JFRF_EACH_UNFILTERED(each, open, "jdk.ActiveRecording")
    if (jfrf_integer_of(open, each.event, "disk")) /* from JDK 21 */
        return false;
    for (size_t i = 0; i < JFRF_COUNT(openers); i++) {
        int64_t first = jfrf_earliest(open, openers[i]);
        if (first != INT64_MAX && first >= header->start_ns + header->duration_ns / 10 * 9)
            return true;
    }
    return false;
}

/* One thread writes the CPU samples, so none is missing after the first. Failing those, the
 * bulkiest events are what went round the buffers. */
static int64_t first_surviving_time(struct jfrf_open_chunk *open)
{
    enum { FEWEST_SAMPLES = 20 };
    const struct jfrf_type *samples = jfrf_type_named(&open->chunk.types, "jdk.ExecutionSample");
    if (jfrf_contents_of(&open->chunk, samples)->events.count >= FEWEST_SAMPLES)
        return jfrf_earliest(open, samples->name);
    const struct jfrf_type *bulkiest = open->chunk.types.table.items;
    JFRF_EACH(type, open->chunk.types.table)
        if (jfrf_contents_of(&open->chunk, type)->event_bytes >
            jfrf_contents_of(&open->chunk, bulkiest)->event_bytes)
            bulkiest = type;
    return jfrf_earliest(open, bulkiest->name);
}

void jfrf_skip_overwritten(const struct jfrf_collecting *c)
{
    struct jfrf_open_chunk *open = c->open;
    const struct jfrf_header *header = &open->chunk.header;
    const bool is_lost = is_overwritten(open);
    const int64_t first_ns = is_lost ? first_surviving_time(open) : INT64_MIN;
    const int64_t from = JFRF_MIN(first_ns, header->start_ns + header->duration_ns);
    const int64_t lost_ns = jfrf_time_within(open->window, header->start_ns, from);
    jfrf_collect(c, "gaps.overwritten_chunks", is_lost);
    jfrf_collect(c, "gaps.overwritten_ns", lost_ns);
    open->window.from_ns = JFRF_MAX(open->window.from_ns, from);
}

/* A jdk.DataLoss can be dropped with the next buffer, so these are lower bounds. */
static void read_losses(const struct jfrf_collecting *c)
{
    jfrf_collect(c, "gaps.dropped_buffers", 0);
    JFRF_EACH_EVENT(each, c->open, "jdk.DataLoss") {
        jfrf_collect(c, "gaps.dropped_buffers", 1);
        jfrf_collect(c, "gaps.dropped_bytes", jfrf_integer_of(c->open, each.event, "amount"));
    }
}

/* The last of each type in the file is near enough to its latest. */
static int64_t find_latest(struct jfrf_open_chunk *open)
{
    int64_t latest = open->chunk.header.start_ns;
    JFRF_EACH(type, open->chunk.types.table) {
        const jfrf_ids *offsets = &jfrf_contents_of(&open->chunk, type)->events;
        if (!offsets->count)
            continue;
        struct jfrf_value last =
            jfrf_event_value(&open->chunk, type, offsets->items[offsets->count - 1]);
        int64_t time = jfrf_ns_of(open, last, "startTime");
        latest = JFRF_MAX(latest, time);
    }
    return latest;
}

/* A header can state too few ticks a second, and then all times and durations are stretched. */
static void read_clock(const struct jfrf_collecting *c)
{
    struct jfrf_open_chunk *open = c->open;
    const struct jfrf_header *header = &open->chunk.header;
    /* Events go on for a moment while a chunk is closed, and its two clocks drift a little. */
    const int64_t slack_ns = JFRF_SECOND / 2 + header->duration_ns / 50;
    const int64_t end = header->start_ns + header->duration_ns, latest = find_latest(open);
    const int64_t overrun = jfrf_time_between(end, latest);
    const bool is_wrong =
        overrun > slack_ns && header->duration_ns > 0 && !header->is_open && !header->is_unsealed;
    jfrf_collect(c, "gaps.overrun_ns", is_wrong ? overrun : 0);
    if (!is_wrong)
        return;
    jfrf_collect(c, "gaps.overrun_ppm",
                 jfrf_clamp((double)overrun / (double)header->duration_ns * 1e6 + 0.5));
    if (!open->is_profiler)
        jfrf_collect(c, "gaps.jvm_late_ns", jfrf_time_within(open->window, end, latest));
}

static void read_all(const struct jfrf_collecting *c)
{
    read_losses(c);
    read_clock(c);
}

const struct jfrf_collector jfrf_gaps_collector = {stats, read_all};
