/* A collector turns a chunk's events on one topic into stats. Each is a file under collectors/ that
 * defines `jfrf_NAME_collector`, and a line in collectors/local.mk. */
#ifndef JFRF_JVM_COLLECTOR_H
#define JFRF_JVM_COLLECTOR_H

#include "base/word_lists.h"
#include "events/sites.h"
#include "jvm/stats.h"

struct jfrf_collecting {
    struct jfrf_open_chunk *open;
    jfrf_stats *stats;
    struct jfrf_site_finder *sites;
};

struct jfrf_collector {
    const struct jfrf_stat *stats; /* up to one without a name */
    /* Feeds those that name no event. May be NULL. */
    void (*read)(const struct jfrf_collecting *c);
};

/* `make` writes these. */
extern const struct jfrf_collector *const jfrf_collectors[];
extern const size_t jfrf_collector_count;

/* Runs every collector. */
void jfrf_collect_chunk(struct jfrf_open_chunk *open, jfrf_stats *stats);

/* Narrows the chunk's window to what survives of a recording that was kept in memory. */
void jfrf_skip_overwritten(const struct jfrf_collecting *c);

/* Takes the stack in `c->sites`. */
typedef void jfrf_stack_reader(const struct jfrf_collecting *c);

/* Calls `read` for up to a few thousand events of a type, evenly spread. */
void jfrf_read_some_stacks(const struct jfrf_collecting *c, const char *type,
                           jfrf_stack_reader *read);

/* The same for each type of CPU and allocation samples. */
void jfrf_read_some_samples(const struct jfrf_collecting *c, jfrf_stack_reader *read);

static inline void jfrf_observe(const struct jfrf_collecting *c, const char *stat,
                                struct jfrf_observation observation)
{
    jfrf_stats_observe(c->open->chunk.context, c->stats, stat, &observation);
}

static inline void jfrf_collect(const struct jfrf_collecting *c, const char *stat, int64_t value)
{
    jfrf_stats_add(c->open->chunk.context, c->stats, stat, value);
}

/* For a series. */
static inline void jfrf_collect_at(const struct jfrf_collecting *c, const char *stat,
                                   int64_t time_ns, int64_t value)
{
    jfrf_observe(c, stat, (struct jfrf_observation){value, .time_ns = time_ns});
}

/* For a stat by key. */
static inline void jfrf_collect_by(const struct jfrf_collecting *c, const char *stat,
                                   uint32_t symbol, int64_t number, int64_t value)
{
    jfrf_observe(c, stat, (struct jfrf_observation){value, symbol, .number = number});
}

/* Counts the stack in `c->sites` by its line with caller. */
static inline void jfrf_collect_site(const struct jfrf_collecting *c, const char *stat)
{
    jfrf_collect_by(c, stat, jfrf_line_and_caller(c->sites, jfrf_find_site(c->sites)), 0, 1);
}

static inline void jfrf_collect_text(const struct jfrf_collecting *c, const char *stat,
                                     struct jfrf_bytes text)
{
    jfrf_collect(c, stat, jfrf_add_name(c->open->symbols, text));
}

#endif
