/* Objects of half a region or more, which G1 puts straight into the old generation. */
#include "jvm/collector.h"
#include "jvm/gc_causes.h"

static const struct jfrf_stat stats[] = {
    /* Of the collections that they caused, and of the full ones that those led to. */
    {"humongous.pauses", .type = &jfrf_series},
    {"humongous.full_collections", .type = &jfrf_sum},
    {"humongous.region_bytes", .type = &jfrf_latest},
    /* By line and class, with bytes. A sample has no size, so these may be smaller arrays. */
    {"humongous.sites", .type = &jfrf_by_two_names},
    {"humongous.calls", .type = &jfrf_by_two_names}, /* the same, with each line's caller */
    {0},
};

/* Allocation events are numerous, so they are read only where a warning is possible. */
enum { LEAST_COLLECTIONS = 2 };

static void observe_pause(const struct jfrf_collecting *c, struct jfrf_value event)
{
    jfrf_collect_at(c, "humongous.pauses", jfrf_ns_of(c->open, event, "startTime"),
                    jfrf_ns_of(c->open, event, "sumOfPauses"));
}

/* From JDK 17, a full collection has a cause of its own, which hides that of the one before it. The
 * VM thread writes those two, so they are in order. Returns how many there were. */
static size_t read_collections(const struct jfrf_collecting *c)
{
    struct jfrf_open_chunk *open = c->open;
    size_t count = 0;
    bool follows_one = false;
    JFRF_EACH_EVENT(each, open, "jdk.GarbageCollection") {
        const char *cause = jfrf_text_of(open, each.event, "cause");
        const bool is_caused = jfrf_gc_is_for_a_large_object(cause),
                   is_for_room = jfrf_gc_is_for_room(cause);
        if (!is_caused && !follows_one)
            continue;
        const char *name = jfrf_text_of(open, each.event, "name");
        const bool is_full = jfrf_equal(name, "G1Full") && is_for_room;
        if (!is_full && !jfrf_equal(name, "G1Old"))
            follows_one = is_caused;
        if (is_full)
            jfrf_collect(c, "humongous.full_collections", 1);
        if (is_full || is_caused) {
            observe_pause(c, each.event);
            count++;
        }
    }
    return count;
}

static int64_t region_size(struct jfrf_open_chunk *open)
{
    JFRF_EACH_UNFILTERED(each, open, "jdk.UnsignedLongFlag")
    if (jfrf_equal(jfrf_text_of(open, each.event, "name"), "G1HeapRegionSize"))
        return jfrf_integer_of(open, each.event, "value");
    return 0;
}

/* Adds an array's bytes by its class and stack. */
static void add_array(struct jfrf_open_chunk *open, jfrf_counts *arrays, struct jfrf_value event,
                      int64_t bytes)
{
    const uint32_t class_name = jfrf_symbol_of(open, event, "objectClass", JFRF_AS_CLASS);
    if (strchr(jfrf_name_at(open->symbols, class_name), '['))
        jfrf_counts_add(open->chunk.context, arrays,
                        jfrf_count_key(0, class_name, jfrf_stack_handle_of(open, event), 0),
                        (jfrf_amount){1, (uint64_t)bytes});
}

/* A sample weighs at least as much as its object. A thread's first also weighs all that the thread
 * allocated before the recording. */
static void add_sampled_arrays(struct jfrf_open_chunk *open, jfrf_counts *arrays, int64_t least)
{
    struct jfrf_context *context = open->chunk.context;
    jfrf_counts threads = {0};
    JFRF_EACH_EVENT(each, open, "jdk.ObjectAllocationSample") {
        const int64_t bytes = jfrf_integer_of(open, each.event, "weight");
        const struct jfrf_count_key thread = jfrf_count_key(
            0, 0, (int64_t)jfrf_member(&open->chunk, each.event, "eventThread").bits, 0);
        if (!jfrf_counts_get(context, &threads, thread).count)
            jfrf_counts_add(context, &threads, thread, (jfrf_amount){1, 0});
        else if (bytes >= least)
            add_array(open, arrays, each.event, bytes);
    }
    JFRF_TABLE_RELEASE(context, threads);
}

static void read_sites(const struct jfrf_collecting *c, int64_t least)
{
    struct jfrf_open_chunk *open = c->open;
    jfrf_counts arrays = {0};
    JFRF_EACH_EVENT(each, open, "jdk.ObjectAllocationOutsideTLAB") {
        const int64_t bytes = jfrf_integer_of(open, each.event, "allocationSize");
        if (bytes >= least)
            add_array(open, &arrays, each.event, bytes);
    }
    if (!arrays.count)
        add_sampled_arrays(open, &arrays, least);
    JFRF_EACH(array, arrays) {
        jfrf_read_stack(c->sites, (uint32_t)array->key.number);
        const struct jfrf_site site = jfrf_find_site(c->sites);
        struct jfrf_observation seen = {(int64_t)array->amount.weight, site.line,
                                        .number = (uint32_t)array->key.symbol};
        jfrf_observe(c, "humongous.sites", seen);
        seen.symbol = jfrf_line_and_caller(c->sites, site);
        jfrf_observe(c, "humongous.calls", seen);
    }
    JFRF_TABLE_RELEASE(open->chunk.context, arrays);
}

static void read_all(const struct jfrf_collecting *c)
{
    const int64_t region = read_collections(c) >= LEAST_COLLECTIONS ? region_size(c->open) : 0;
    if (region <= 0)
        return;
    jfrf_collect(c, "humongous.region_bytes", region);
    read_sites(c, region / 2);
}

const struct jfrf_collector jfrf_humongous_collector = {stats, read_all};
