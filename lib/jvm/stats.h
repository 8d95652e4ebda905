/* What is known of a JVM beside its samples: of one chunk, of an input, or of all of them.
 *
 * A stat is an aggregate with a name, such as "gc.pause_ns". The collector that declares it is the
 * file under collectors/ that the name starts with. `.ci/check-stats` finds misspelt names. */
#ifndef JFRF_JVM_STATS_H
#define JFRF_JVM_STATS_H

#include "aggregate/aggregate.h"

struct jfrf_stat {
    const char *name; /* saved profiles store it, so it never changes its meaning or type */
    const struct jfrf_aggregate_type *type;

    /* Where one event's fields feed it as they are. Otherwise its collector's code does. */
    const char *event, *value, *symbol, *number;
};

/* NULL if no collector declares it. */
const struct jfrf_stat *jfrf_stat_named(const char *name);

struct jfrf_kept_stat {
    const struct jfrf_stat *stat;
    struct jfrf_aggregate aggregate;
};

/* Those that something was added to. Zeroed, it is empty. */
typedef JFRF_ARRAY(struct jfrf_kept_stat) jfrf_stats;

/* The aggregate, added if need be, for the caller to add to. NULL if memory has run out. */
struct jfrf_aggregate *jfrf_stats_open(struct jfrf_context *context, jfrf_stats *stats,
                                       const struct jfrf_stat *stat);

void jfrf_stats_observe(struct jfrf_context *context, jfrf_stats *stats, const char *name,
                        const struct jfrf_observation *observation);

static inline void jfrf_stats_add(struct jfrf_context *context, jfrf_stats *stats, const char *name,
                                  int64_t value)
{
    jfrf_stats_observe(context, stats, name, &(struct jfrf_observation){.value = value});
}

/* `from` follows `to` in time, so its latest values take over. */
void jfrf_stats_merge(jfrf_stats *to, const jfrf_stats *from, struct jfrf_translation *translation);

/* A copy of bounded size, which keeps the top of each count by key. It can't be merged. */
jfrf_stats jfrf_stats_summarize(const jfrf_stats *stats, struct jfrf_symbols *symbols);

void jfrf_stats_release(struct jfrf_context *context, jfrf_stats *stats);

/* NULL if nothing is known of it. */
const struct jfrf_aggregate *jfrf_stat(const jfrf_stats *stats, const char *name);

static inline int64_t jfrf_stat_or(const jfrf_stats *stats, const char *name, int64_t otherwise)
{
    const struct jfrf_aggregate *found = jfrf_stat(stats, name);
    return found ? found->scalar.value : otherwise;
}

/* Never NULL. */
static inline const jfrf_counts *jfrf_stat_counts(const jfrf_stats *stats, const char *name)
{
    static const jfrf_counts none;
    const struct jfrf_aggregate *found = jfrf_stat(stats, name);
    return found ? &found->counts : &none;
}

static inline const char *jfrf_stat_text(const jfrf_stats *stats, const char *name,
                                         const struct jfrf_symbols *symbols)
{
    return jfrf_name_at(symbols, (uint32_t)jfrf_stat_or(stats, name, 0));
}

/* The first count whose `symbol` is this name, or NULL. */
static inline const struct jfrf_count *
jfrf_count_named(const jfrf_counts *counts, const struct jfrf_symbols *symbols, const char *name)
{
    JFRF_EACH(count, *counts)
        if (jfrf_equal(jfrf_name_at(symbols, (uint32_t)count->key.symbol), name))
            return count;
    return NULL;
}

/* Whether the events of a type, by its name, give their fields to others, as spans do. */
static inline bool jfrf_lends_fields(const struct jfrf_context *context, const jfrf_stats *stats,
                                     uint32_t type)
{
    const jfrf_counts *spans = jfrf_stat_counts(stats, "fields.spans");
    return jfrf_counts_get(context, spans, jfrf_count_key(0, type, false, 0)).count ||
           jfrf_counts_get(context, spans, jfrf_count_key(0, type, true, 0)).count;
}

/* Whether the JVM's own recorder wrote any of the chunks, and not only a profiler. */
static inline bool jfrf_has_jvm_chunks(const jfrf_stats *stats)
{
    return jfrf_stat(stats, "recording.jvm_span_ns");
}

/* Then readings over time, such as of the heap, have no trend. */
static inline bool jfrf_is_of_several_jvms(const jfrf_stats *stats)
{
    return jfrf_stat_or(stats, "process.first_start_ms", 0) !=
           jfrf_stat_or(stats, "process.last_start_ms", 0);
}

#endif
