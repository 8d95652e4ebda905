/* Where output goes: standard output, or the file of -o. */
#ifndef CLI_DESTINATION_H
#define CLI_DESTINATION_H

#include "arguments.h"

/* Fills in how `arguments->output` is written, and how text should look there. Exits on failure. */
void open_destination(struct arguments *arguments);

/* Wipes the screen, if that is where output goes. */
void clear_destination(void);

/* Puts the file in place if `status`, the result of writing, is JFRF_OK, and otherwise exits.
 * A pipe that its reader closed is no failure, and makes the result false. */
bool close_destination(jfrf_status status, const jfrf_error *error);

#endif
