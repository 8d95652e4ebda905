/* Reads a chunk's events of one type as samples, a few at a time. */
#ifndef JFRF_SAMPLES_SAMPLE_READER_H
#define JFRF_SAMPLES_SAMPLE_READER_H

#include "events/event_rows.h"
#include "events/field_reader.h"
#include "samples/groups.h"
#include "samples/like_events.h"
#include "samples/sampler_types.h"

struct jfrf_read_sample {
    int64_t time_ns, length_ns;         /* its length is 0 unless it is spread over time */
    int64_t duration_ns;                /* as recorded, if the reader has `duration` */
    uint32_t offset;                    /* of its event */
    uint32_t stack, thread, fields;     /* the stack is a position in its pool, or JFRF_NONE */
    jfrf_amount amount;                 /* of at least one sample */
    const struct jfrf_repeats *repeats; /* NULL if it has none */
};

/* A chunk's events of one type, and how they are taken for samples. */
struct jfrf_sample_source {
    struct jfrf_open_chunk *open;
    const struct jfrf_type *event;
    const struct jfrf_sampler_type *sampler;
    bool is_estimated;                     /* otherwise they stay as recorded */
    const struct jfrf_like_events *joined; /* may be NULL; otherwise only the firsts are read */
};

enum jfrf_sample_keys { JFRF_NO_KEYS, JFRF_THREAD_KEY, JFRF_ALL_KEYS };

struct jfrf_sample_reader {
    struct jfrf_open_chunk *open;
    struct jfrf_event_rows rows;
    const struct jfrf_field *time, *length, *stack, *count, *weight, *factor, *thread;
    const struct jfrf_field *duration; /* only for rows by a field */
    struct jfrf_field_reader named;
    struct jfrf_field_path paths[JFRF_SAMPLE_FIELDS];
    struct jfrf_field_values fixed; /* where there is no path */
    enum jfrf_sample_keys keys;
    const struct jfrf_repeats *repeats; /* of the next sample */
    struct jfrf_read_sample samples[JFRF_ROWS_AT_ONCE];
};

/* Reads the events at `offsets`, in file order, or else all of the type. Samples get their times
 * and amounts, and only the `keys` that are asked for. */
void jfrf_sample_reader_start(struct jfrf_sample_reader *reader,
                              const struct jfrf_sample_source *source, const jfrf_ids *offsets,
                              enum jfrf_sample_keys keys);

/* Refills `samples`, and returns with how many: 0 at the end. */
size_t jfrf_read_samples(struct jfrf_sample_reader *reader);

static inline void jfrf_sample_reader_release(struct jfrf_sample_reader *reader)
{
    jfrf_event_rows_release(&reader->rows);
    jfrf_field_reader_release(&reader->named);
}

#endif
