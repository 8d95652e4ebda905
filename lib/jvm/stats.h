/* The few things, beside samples, that are kept of each chunk and then of each input. */
#ifndef JFRF_JVM_STATS_H
#define JFRF_JVM_STATS_H

#include "frames/translation.h"

/* Each with how two values merge. Saved profiles store each under the name that it has here. */
#define JFRF_FACT_LIST(X)                                                                          \
    X(CHUNKS, SUM)                                                                                 \
    X(BYTES, SUM)                                                                                  \
    X(JVM_SPAN_NS, SUM)      /* of the JVM's own chunks, within the time filter */                 \
    X(PROFILER_SPAN_NS, SUM) /* of a profiler's, which may cover the same time */                  \
    X(JVM_ALLOCATED, SUM)                                                                          \
    X(PROFILER_ALLOCATED, SUM)                                                                     \
    X(JVM_LOAD_READINGS, SUM)                                                                      \
    X(JVM_USER_PPM, SUM) /* millionths of the processors, as that writer counts them */            \
    X(JVM_SYSTEM_PPM, SUM)                                                                         \
    X(PROFILER_LOAD_READINGS, SUM)                                                                 \
    X(PROFILER_USER_PPM, SUM)                                                                      \
    X(PROFILER_SYSTEM_PPM, SUM)                                                                    \
    X(GC_PAUSE_NS, SUM)                                                                            \
    X(CODE_CACHE_FULL, SUM)                                                                        \
    X(LOST_SAMPLES, SUM)                                                                           \
    X(START_NS, LEAST)                                                                             \
    X(FIRST_SLICES, LEAST) /* a container's running totals */                                      \
    X(FIRST_THROTTLED, LEAST)                                                                      \
    X(CODE_CACHE_FREE_PPM, LEAST)                                                                  \
    X(END_NS, MOST)                                                                                \
    X(LAST_SLICES, MOST)                                                                           \
    X(CODE_CACHE_EVER_FULL, MOST) /* times since the JVM started */                                \
    X(LAST_THROTTLED, MOST)                                                                        \
    X(JVM_FORMAT, MOST) /* 21 for version 2.1 */                                                   \
    X(ZONE_MS, LATEST)                                                                             \
    X(JVM_START_MS, LATEST)                                                                        \
    X(PID, LATEST)                                                                                 \
    X(JVM_PROCESSORS, LATEST)                                                                      \
    X(PROFILER_PROCESSORS, LATEST)                                                                 \
    X(ALLOWED_MILLICORES, LATEST)                                                                  \
    X(CODE_CACHE_SIZE, LATEST)                                                                     \
    X(USE_COMPILER, LATEST)                                                                        \
    X(TIERED_COMPILATION, LATEST)                                                                  \
    X(TOP_TIER, LATEST)                                                                            \
    X(SKIPS_HUGE_METHODS, LATEST)                                                                  \
    X(RECORDS_GC, MOST) /* whether the events were ever enabled */                                 \
    X(RECORDS_CPU, MOST)                                                                           \
    X(JVM_CPU_PERIOD, LATEST)                                                                      \
    X(JVM_NATIVE_PERIOD, LATEST)                                                                   \
    X(PROFILER_EVENT, LATEST) /* enum jfrf_profiler_event */                                       \
    X(PROFILER_INTERVAL, LATEST)                                                                   \
    X(PROFILER_WALL_INTERVAL, LATEST)                                                              \
    X(PROFILER_DEPTH, LATEST)                                                                      \
    X(PROFILER_SEES_TIERS, LATEST)                                                                 \
    X(PROFILER_SEES_KERNEL, LATEST)                                                                \
    X(DATADOG_CPU_PERIOD, LATEST)                                                                  \
    X(DATADOG_WALL_PERIOD, LATEST)                                                                 \
    X(JVM_NAME, NAME)                                                                              \
    X(PROFILER_NAME, NAME)                                                                         \
    X(OS_NAME, NAME)                                                                               \
    X(ARCHITECTURE, NAME)

#define JFRF_FACT_ENUMERATOR(name, rule) JFRF_FACT_##name,
enum jfrf_fact { JFRF_FACT_LIST(JFRF_FACT_ENUMERATOR) JFRF_FACTS };

enum jfrf_fact_rule { JFRF_SUM, JFRF_LEAST, JFRF_MOST, JFRF_LATEST, JFRF_NAME /* the latest */ };

struct jfrf_fact_info {
    const char *name;
    enum jfrf_fact_rule rule;
};

extern const struct jfrf_fact_info jfrf_fact_infos[JFRF_FACTS];

/* What async-profiler was told to sample. */
enum jfrf_profiler_event {
    JFRF_SAMPLES_CPU,
    JFRF_SAMPLES_WALL,
    JFRF_SAMPLES_CPU_AND_WALL,
    JFRF_SAMPLES_COUNTER
};

struct jfrf_facts {
    uint64_t known; /* a bit for each */
    int64_t values[JFRF_FACTS];
};

_Static_assert(JFRF_FACTS <= 64, "`known` has a bit for each fact");

static inline bool jfrf_fact_known(const struct jfrf_facts *facts, enum jfrf_fact fact)
{
    return facts->known >> fact & 1;
}

static inline int64_t jfrf_fact_or(const struct jfrf_facts *facts, enum jfrf_fact fact,
                                   int64_t otherwise)
{
    return jfrf_fact_known(facts, fact) ? facts->values[fact] : otherwise;
}

/* Merges one value by the fact's rule. Values are kept within half the range of their type, so that
 * any two can be added or subtracted. */
void jfrf_fact_add(struct jfrf_facts *facts, enum jfrf_fact fact, int64_t value);

void jfrf_facts_merge(struct jfrf_facts *to, const struct jfrf_facts *from,
                      struct jfrf_translation *translation);

#endif
