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
    int fd;
    int failure; /* an errno */
};

/* Fills in how each `output` of the list is written, and how text should look there. Exits on
 * failure. */
void open_destinations(struct destination *first);

/* Wipes the screen, if that is where output goes. */
void clear_destination(struct destination *destination);

/* Puts the file in place if `status`, the result of writing, is JFRF_OK, and otherwise exits.
 * A pipe that its reader closed is no failure, and makes the result false. */
bool close_destination(struct destination *destination, jfrf_status status,
                       const jfrf_error *error);

#endif
