/* The JVMs of a repository, in one output. */
#ifndef JFRF_OUTPUT_WATCHED_JVMS_H
#define JFRF_OUTPUT_WATCHED_JVMS_H

#include "output/writer.h"
#include "profile/counters.h"

#include <time.h>

struct jfrf_watched_jvm {
    char id[64];           /* in printable ASCII */
    jfrf_profile *profile; /* or NULL, and then `problem` says why */
    jfrf_error problem;
    const struct jfrf_counters *counters;
    bool is_recording;
};

struct jfrf_watched_jvms {
    const jfrf_options *options;
    time_t now;
    JFRF_ARRAY(struct jfrf_watched_jvm) jvms;
};

jfrf_status jfrf_write_watched_jvms(struct jfrf_writer *writer, const struct jfrf_watched_jvms *all,
                                    jfrf_error *error);

/* In export/prometheus.c. */
void jfrf_write_watched_metrics(struct jfrf_writer *writer, const struct jfrf_watched_jvms *all);

#endif
