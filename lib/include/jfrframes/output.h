/* Writing a profile as a report, or for another program. */
#ifndef JFRFRAMES_OUTPUT_H
#define JFRFRAMES_OUTPUT_H

#include "analysis.h"
#include "method.h"

typedef enum jfrf_format {
    JFRF_FORMAT_TEXT,
    JFRF_FORMAT_JSON,
    JFRF_FORMAT_PPROF,
    JFRF_FORMAT_PROMETHEUS,
    JFRF_FORMAT_CSV,
    JFRF_FORMAT_NDJSON,
    JFRF_FORMAT_COLLAPSED,
    JFRF_FORMAT_SAVED,
    JFRF_FORMAT_HTML,
    JFRF_FORMAT_MARKDOWN
} jfrf_format;

typedef struct jfrf_format_info {
    const char *name;      /**< As on the command line. */
    const char *extension; /**< With its dot. */
    jfrf_detail detail;    /**< What to read with. HTML also takes JFRF_DETAIL_STACKS. */
    bool is_binary;
    bool has_diff;      /**< Whether jfrf_diff_write() takes it. */
    bool has_labels;    /**< Whether it shows an output's `label`. */
    size_t : 0;         /* release 1.0's padding */
    jfrf_others others; /**< The least that shows all it can. */
    bool has_watch;     /**< Whether jfrf_watcher_write() takes it. */
} jfrf_format_info;

/** Static, or NULL past the last format. */
JFRF_API const jfrf_format_info *jfrf_format_describe(jfrf_format format);

/** Takes the next bytes of the output. On failure it returns false, with `errno` set. */
typedef bool jfrf_write_callback(void *user, const void *bytes, size_t size);

/** A jfrf_write_callback for a `user` that is a `FILE *`. */
JFRF_API bool jfrf_write_to_stream(void *stream, const void *bytes, size_t size);

#define JFRF_ALL_ROWS SIZE_MAX

/** Zero is the default of every member but `write`. All is borrowed only during a call. */
typedef struct jfrf_output {
    size_t size; /**< sizeof this struct, so that it can grow. */
    jfrf_write_callback *write;
    void *user;
    jfrf_format format;
    size_t top;     /**< Rows in each table; 0 suits the format. */
    unsigned width; /**< Of text, in columns; 0 is 100. */
    bool color;     /**< In text, with ANSI escapes. */
    /** Tags such as "host=web1", for the formats with `has_labels`. Ends in NULL. */
    const char *const *label;
    bool lines;         /**< In collapsed stacks, with `:LINE` after each frame that has one. */
    bool weights;       /**< In collapsed stacks, in place of the counts of samples. */
    size_t stack_depth; /**< Of events; 0 is 5, as in the JDK, and JFRF_ALL_ROWS is all. */
} jfrf_output;

/** Checks a `label` list as writing does, so that a bad one can be refused before a long read.
 *  Keys are lower-case identifiers that no output uses itself, each given once. Values are UTF-8,
 *  not empty and without control characters. Accepts NULL. */
JFRF_API jfrf_status jfrf_labels_check(const char *const *labels, jfrf_error *error);

JFRF_API jfrf_status jfrf_profile_write(const jfrf_profile *profile, const jfrf_output *output,
                                        jfrf_error *error);

/** The chunks, and each event type's count and bytes, as text or JSON. */
JFRF_API jfrf_status jfrf_profile_write_info(const jfrf_profile *profile, const jfrf_output *output,
                                             jfrf_error *error);

/** The events that jfrf_chunk_next_event() has yet to yield, one JSON object a line. */
JFRF_API jfrf_status jfrf_chunk_write_events(jfrf_chunk_view *chunk, const jfrf_output *output,
                                             jfrf_error *error);

/** Writes a row for each sample, as CSV or NDJSON. */
typedef struct jfrf_sample_writer jfrf_sample_writer;

/** `options` are those that the samples will be read with. What `output` points to is borrowed
 *  until the caller frees `*writer`. */
JFRF_API jfrf_status jfrf_sample_writer_new(const jfrf_options *options, const jfrf_output *output,
                                            jfrf_sample_writer **writer, jfrf_error *error);
/** A jfrf_sample_callback for a `user` that is a writer, and only for the library's samples. After
 *  a failure it returns false, and flushing says why. */
JFRF_API bool jfrf_sample_writer_add(void *writer, const jfrf_sample *sample);
/** Passes on the rows that have gathered. Call it at least at the end. */
JFRF_API jfrf_status jfrf_sample_writer_flush(jfrf_sample_writer *writer, jfrf_error *error);
JFRF_API void jfrf_sample_writer_free(jfrf_sample_writer *writer); /**< Accepts NULL. */

JFRF_API jfrf_status jfrf_diff_write(const jfrf_diff *diff, const jfrf_output *output,
                                     jfrf_error *error);

/** As text or JSON. */
JFRF_API jfrf_status jfrf_inspection_write(const jfrf_inspection *inspection,
                                           const jfrf_output *output, jfrf_error *error);

#endif
