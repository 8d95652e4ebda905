/* The Java heap. */
#include "jvm/collector.h"

static const struct jfrf_stat stats[] = {
    /* By each writer's allocation samples. The job on a chunk adds these, having counted those. */
    {"heap.jvm_allocated_bytes", .type = &jfrf_sum},
    {"heap.profiler_allocated_bytes", .type = &jfrf_sum},
    {0},
};

const struct jfrf_collector jfrf_heap_collector = {stats, NULL};
