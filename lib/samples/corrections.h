/* What must be known of all a source's events, or of their chunk, to weigh one of them. */
#ifndef JFRF_SAMPLES_CORRECTIONS_H
#define JFRF_SAMPLES_CORRECTIONS_H

#include "jvm/periods.h"
#include "samples/first_weights.h"

struct jfrf_corrections {
    struct jfrf_context *context;
    jfrf_periods periods;             /* if the chunk has several; weights then include them */
    jfrf_first_weights first_weights; /* in file order */
    bool has_older_snapshots;
    int64_t snapshot_ns;     /* of the one that counts */
    int64_t batch_period_ns; /* where a batch does not say how long it lasted; or 0 */
};

/* `stats` are the chunk's own. */
struct jfrf_corrections jfrf_find_corrections(const struct jfrf_sample_source *source,
                                              const jfrf_stats *stats);
void jfrf_corrections_release(struct jfrf_corrections *corrections);

/* As jfrf_read_samples(), with the samples corrected. */
size_t jfrf_read_corrected(struct jfrf_sample_reader *reader,
                           const struct jfrf_corrections *corrections);

#endif
