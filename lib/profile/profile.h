/* A profile from the inside: inputs are added to it as they end, and then it is finished. */
#ifndef JFRF_PROFILE_PROFILE_H
#define JFRF_PROFILE_PROFILE_H

#include "profile/input_summary.h"

enum { JFRF_TABLES = JFRF_TABLE_CLASSES + 1 };

typedef JFRF_ARRAY(jfrf_row) jfrf_row_list;

/* The tally in the shape of the public accessors. */
struct jfrf_tables {
    jfrf_summary summary;
    jfrf_recording recording;
    JFRF_ARRAY(jfrf_type_share) frame_types;
    jfrf_row_list tables[JFRF_TABLES];
    JFRF_ARRAY(jfrf_bucket) timeline;
    JFRF_ARRAY(jfrf_sampler) samplers;
    JFRF_ARRAY(jfrf_event_count) events;
    struct jfrf_arena arena;
};

struct jfrf_profile {
    struct jfrf_context context;
    struct jfrf_request request;
    struct jfrf_symbols symbols;

    const struct jfrf_sampler_type
        *measure; /* gives the kind and unit; NULL while there are no samples */
    struct jfrf_sample_counts samples, fact_books;
    JFRF_ARRAY(struct jfrf_input_summary) inputs;
    JFRF_ARRAY(jfrf_chunk_info) chunks;
    uint64_t events_tried, events_given; /* before and after the filters, by chunk callbacks */

    unsigned saved_flags;   /* of all the saved profiles among the inputs */
    uint32_t saved_filters; /* a name: the filters that those were saved with */

    jfrf_texts warnings;
    uint64_t unlisted_warnings;
    jfrf_error first_problem;
    bool is_partial;
    const char *file;   /* being read; only ever compared */
    bool is_file_named; /* by a listed warning of a loss */

    struct jfrf_tables view;
};

jfrf_status jfrf_profile_new(const jfrf_options *options, struct jfrf_profile **profile,
                             jfrf_error *error);

/* Chooses the input's sampler and adds it. `part` has the profile's symbols, and is left empty. */
void jfrf_profile_add_input(struct jfrf_profile *profile, const char *name,
                            struct jfrf_input_counts *part);

/* The event type of a lane that has the profile's symbols. */
const char *jfrf_sampler_counts_event(const struct jfrf_sampler_counts *lane,
                                      const struct jfrf_profile *profile);

/* Whether samples were left out by anything but time, now or before they were saved. */
bool jfrf_profile_is_selected(const struct jfrf_profile *profile);

/* Any status but JFRF_OK means that something was lost. */
void jfrf_profile_warn(struct jfrf_profile *profile, jfrf_status status, const char *format, ...)
    JFRF_PRINTF(3);

jfrf_status jfrf_profile_finish(struct jfrf_profile *profile, jfrf_error *error);

/* By class, name, descriptor and line: how every table breaks ties. */
int jfrf_row_order(const jfrf_row *a, const jfrf_row *b);

/* The steps of finishing. */
void jfrf_tables_build(struct jfrf_profile *profile);
void jfrf_tables_release(struct jfrf_context *context, struct jfrf_tables *view);
void jfrf_profile_warn_of_whole(struct jfrf_profile *profile);

#endif
