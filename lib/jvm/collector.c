#include "jvm/collector.h"

const struct jfrf_stat *jfrf_stat_named(const char *name)
{
    for (size_t i = 0; i < jfrf_collector_count; i++)
        for (const struct jfrf_stat *stat = jfrf_collectors[i]->stats; stat->name; stat++)
            if (*stat->name == *name && jfrf_equal(stat->name, name))
                return stat;
    return NULL;
}

static int64_t key_of(struct jfrf_open_chunk *open, struct jfrf_value event, const char *field,
                      enum jfrf_column column)
{
    if (!field)
        return 0;
    return column == JFRF_NAME_COLUMN     ? jfrf_symbol_of(open, event, field, JFRF_AS_NAME)
           : column == JFRF_METHOD_COLUMN ? jfrf_symbol_of(open, event, field, JFRF_AS_METHOD)
                                          : jfrf_integer_of(open, event, field);
}

static void feed_from_fields(struct jfrf_open_chunk *open, jfrf_stats *stats,
                             const struct jfrf_stat *stat)
{
    struct jfrf_context *context = open->chunk.context;
    const struct jfrf_count_columns columns = stat->type->columns;
    struct jfrf_aggregate *aggregate = NULL;
    JFRF_EACH_EVENT(each, open, stat->event) {
        if (!aggregate && !(aggregate = jfrf_stats_open(context, stats, stat)))
            return;
        struct jfrf_observation seen = {
            .value = stat->value ? jfrf_ns_of(open, each.event, stat->value) : 0};
        seen.symbol = (uint32_t)key_of(open, each.event, stat->symbol, columns.symbol);
        seen.number = key_of(open, each.event, stat->number, columns.number);
        if (columns.number == JFRF_BUCKET_COLUMN)
            seen.time_ns = jfrf_ns_of(open, each.event, "startTime");
        stat->type->add(context, aggregate, &seen);
    }
}

void jfrf_collect_chunk(struct jfrf_open_chunk *open, jfrf_stats *stats)
{
    const struct jfrf_window asked = open->window;
    struct jfrf_site_finder sites = {.open = open};
    const struct jfrf_collecting c = {open, stats, &sites};
    jfrf_skip_overwritten(&c);
    for (size_t i = 0; i < jfrf_collector_count; i++) {
        const struct jfrf_collector *collector = jfrf_collectors[i];
        for (const struct jfrf_stat *stat = collector->stats; stat->name; stat++)
            if (stat->event)
                feed_from_fields(open, stats, stat);
        if (collector->read)
            collector->read(&c);
    }
    jfrf_site_finder_release(&sites);
    open->window = asked;
}

void jfrf_read_some_stacks(const struct jfrf_collecting *c, const char *type,
                           jfrf_stack_reader *read)
{
    enum { MOST_STACKS = 2048 };
    const int64_t stride = jfrf_count_events(c->open, type) / MOST_STACKS + 1;
    int64_t seen = 0;
    JFRF_EACH_EVENT(each, c->open, type) {
        if (seen++ % stride)
            continue;
        jfrf_read_stack(c->sites, jfrf_stack_handle_of(c->open, each.event));
        read(c);
    }
}

/* The CPU sampler can seldom walk a thread that is inside the JVM, as when it fills in a stack
 * trace, but such work also allocates. */
void jfrf_read_some_samples(const struct jfrf_collecting *c, jfrf_stack_reader *read)
{
    static const char *const types[] = {"jdk.ExecutionSample", "jdk.CPUTimeSample",
                                        "jdk.ObjectAllocationSample",
                                        "jdk.ObjectAllocationInNewTLAB"};
    for (size_t i = 0; i < JFRF_COUNT(types); i++)
        jfrf_read_some_stacks(c, types[i], read);
}
