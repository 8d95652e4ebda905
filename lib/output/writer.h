/* What every output is written through. A failure to write stops the context, like any other. */
#ifndef JFRF_OUTPUT_WRITER_H
#define JFRF_OUTPUT_WRITER_H

#include "analysis/row_name.h"
#include "profile/profile.h"

#include <jfrframes/output.h>

struct jfrf_writer {
    struct jfrf_context context;
    jfrf_output options; /* with `top` and `width` filled in */
    struct jfrf_buffer out, scratch;
    jfrf_findings *findings;
    int write_errno;
    bool has_own_top, has_emitted;
    bool has_json_item; /* so the next one needs a comma */
};

/* The writer must not move afterwards, and needs no ending if this fails. */
jfrf_status jfrf_writer_begin(struct jfrf_writer *writer, const struct jfrf_context *parent,
                              const jfrf_output *output, jfrf_error *error);
jfrf_status jfrf_writer_end(struct jfrf_writer *writer, jfrf_error *error);

/* Passes all of `out` on, and says how the writing has gone. */
jfrf_status jfrf_writer_flush(struct jfrf_writer *writer, jfrf_error *error);

/* Passes `out` on if enough has gathered, and tells whether writing may go on. */
bool jfrf_writer_pump(struct jfrf_writer *writer);

/* Passes bytes on at once, ahead of what is in `out`. */
void jfrf_writer_emit(struct jfrf_writer *writer, const void *bytes, size_t size);

/* Tells whether jfrf_text_is_within_limit(), and otherwise ends the writing with that limit. */
bool jfrf_writer_allows(struct jfrf_writer *writer, uint64_t size, uint64_t items);

/* The profile's findings, made at the first call; NULL if memory has run out. */
const jfrf_findings *jfrf_writer_findings(struct jfrf_writer *writer, const jfrf_profile *profile);

/* The options as the caller gave them, for an output that is written inside this one. */
static inline jfrf_output jfrf_given_output(const struct jfrf_writer *writer)
{
    jfrf_output output = writer->options;
    output.size = sizeof output;
    output.top = writer->has_own_top ? output.top : 0;
    return output;
}

/* The rows of a table, unless the caller says otherwise. */
size_t jfrf_usual_top(jfrf_format format);

/* One file for each format, and a row for it in formats.c. */
typedef void jfrf_profile_writer(struct jfrf_writer *writer, const jfrf_profile *profile);
jfrf_profile_writer jfrf_write_collapsed, jfrf_write_saved, jfrf_write_report, jfrf_write_json;
jfrf_profile_writer jfrf_write_pprof, jfrf_write_prometheus, jfrf_write_csv, jfrf_write_ndjson;

typedef void jfrf_diff_writer(struct jfrf_writer *writer, const jfrf_diff *diff);
jfrf_diff_writer jfrf_write_diff_report, jfrf_write_diff_json;

typedef void jfrf_inspection_writer(struct jfrf_writer *writer, const jfrf_inspection *inspection);
jfrf_inspection_writer jfrf_write_method_report, jfrf_write_method_json;

#endif
