#ifndef JFRF_JVM_PROFILER_EVENT_H
#define JFRF_JVM_PROFILER_EVENT_H

/* What async-profiler was told to sample. Saved profiles store these numbers. */
enum jfrf_profiler_event {
    JFRF_SAMPLES_CPU = 0,
    JFRF_SAMPLES_WALL = 1,
    JFRF_SAMPLES_CPU_AND_WALL = 2,
    JFRF_SAMPLES_COUNTER = 3
};

#endif
