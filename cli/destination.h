/* Where output goes: standard output, or the files of -o. */
#ifndef CLI_DESTINATION_H
#define CLI_DESTINATION_H

#include "output_file.h"

#include <jfrframes.h>

struct destination {
    struct destination *next;
    const char *path; /* NULL for standard output */
    jfrf_output output;
    struct output_file file;
    const jfrf_options *read_with; /* only under --by sample */
    jfrf_sample_writer *rows;      /* likewise, once it is open */
    int fd;
    int failure; /* an errno */
};

/* Fills in how each `output` of the list is written, and how text should look there. Exits on
 * failure. */
void open_destinations(struct destination *first);

/* Wipes the screen, if that is where output goes. */
void clear_destination(struct destination *destination);

/* The `on_sample` of --by sample. These two exit when writing fails, or a pipe's reader has had
 * enough. */
bool write_sample(void *destination, const jfrf_sample *sample);
void flush_samples(struct destination *destination);

/* Writes the profile, or the last rows of --by sample, and closes as below. */
bool write_profile(struct destination *destination, const jfrf_profile *profile);

/* Puts the file in place if `status`, the result of writing, is JFRF_OK, and otherwise exits.
 * A pipe that its reader closed is no failure, and makes the result false. */
bool close_destination(struct destination *destination, jfrf_status status,
                       const jfrf_error *error);

#endif
