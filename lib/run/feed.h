/* The feeding side of a reader. Bytes go through the unpacker and the splitter into the pipeline,
 * and this keeps track of which file and input they belong to. */
#ifndef JFRF_RUN_FEED_H
#define JFRF_RUN_FEED_H

#include "input/unpacker.h"
#include "run/outputs.h"
#include "run/pipeline.h"

/* How a file came to be read. */
enum jfrf_file_role {
    JFRF_NAMED_FILE, /* it should be a recording */
    JFRF_FOUND_FILE, /* in a folder or an archive, where other files are skipped */
};

struct jfrf_file {
    const char *name;
    enum jfrf_file_role role;
    enum jfrf_output_role output;
    uint64_t chunks;
    uint64_t found_before; /* the feed's `chunks_and_problems` when it began */
    bool has_content;
};

struct jfrf_feed {
    struct jfrf_context *context;
    struct jfrf_pipeline *pipeline;
    struct jfrf_unpacker unpacker;
    struct jfrf_splitter splitter;
    struct jfrf_byte_sink byte_sink;
    struct jfrf_chunk_sink chunk_sink;
    struct jfrf_arena names;
    const char *last_name;

    JFRF_ARRAY(struct jfrf_file) files; /* those that are open: a file, its member, and so on */
    uint64_t chunks_and_problems;       /* to tell when a folder had none */
    bool has_origin;
    struct jfrf_origin origin;
    int64_t known_end_ns;   /* of the input, if its headers were read first; otherwise 0 */
    jfrf_error passed_over; /* why a file that might have been a recording was not opened */
    jfrf_error refusal;
    struct jfrf_flush flush; /* a follower sets it for each chunk */
};

/* The feed must not move afterwards. */
void jfrf_feed_init(struct jfrf_feed *feed, struct jfrf_pipeline *pipeline);
void jfrf_feed_release(struct jfrf_feed *feed);

/* Between these, bytes go to `unpacker`. An input is one file or several. */
void jfrf_feed_begin_file(struct jfrf_feed *feed, const char *name, enum jfrf_file_role role,
                          enum jfrf_output_role output);
void jfrf_feed_end_file(struct jfrf_feed *feed);
void jfrf_feed_end_input(struct jfrf_feed *feed, const char *name);

/* Before any bytes of a file, this hands its chunks over whole, one a call, so that they are read
 * in parallel. It returns the chunk's size, or 0 where the rest must go to `unpacker`. The source
 * must last until jfrf_pipeline_await_reads(). */
uint64_t jfrf_feed_whole_chunk(struct jfrf_feed *feed, const struct jfrf_seekable *source);

/* Reports a loss, in its turn among the chunks' own. */
void jfrf_feed_problem(struct jfrf_feed *feed, const char *name, const jfrf_error *error);

/* Says why a file adds nothing, though nothing is wrong with it. */
void jfrf_feed_remark(struct jfrf_feed *feed, const char *name, const char *text);

/* Reports damage to the file or member that is open, unless that seems to be no recording. */
void jfrf_feed_damage(struct jfrf_feed *feed, const jfrf_error *error);

/* Ends the whole read with JFRF_INVALID_ARGUMENT, for an option that an input cannot honour. */
void jfrf_feed_refuse(struct jfrf_feed *feed, const char *format, ...) JFRF_PRINTF(2);

#endif
