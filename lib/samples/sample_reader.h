/* Reads a chunk's events of one source as samples, a few at a time. */
#ifndef JFRF_SAMPLES_SAMPLE_READER_H
#define JFRF_SAMPLES_SAMPLE_READER_H

#include "profile/chunk_job.h"

enum { JFRF_SAMPLES_AT_ONCE = 64 }; /* enough for their cache misses to overlap */

struct jfrf_read_sample {
    int64_t time_ns;
    struct jfrf_group_key key; /* without its bucket; the stack is a handle, or JFRF_NONE */
    jfrf_amount amount;        /* of at least one sample */
};

struct jfrf_sample_reader {
    struct jfrf_chunk_job *job;
    const struct jfrf_type *type;
    const uint32_t *next, *end; /* the events' offsets */
    size_t field_count;         /* up to the last that is needed */
    const struct jfrf_field *time, *stack, *count, *weight, *factor, *thread, *state, *class_name;
    bool wants_keys;
    uint32_t fixed_state;
    uint64_t lost_bytes;
    struct jfrf_read_sample samples[JFRF_SAMPLES_AT_ONCE];
};

/* Without `wants_keys`, samples get only their times and amounts. */
void jfrf_sample_reader_start(struct jfrf_sample_reader *reader, struct jfrf_chunk_job *job,
                              const struct jfrf_sampler_type *source, bool wants_keys);

/* Refills `samples`, and returns with how many: 0 at the end. */
size_t jfrf_read_samples(struct jfrf_sample_reader *reader);

#endif
