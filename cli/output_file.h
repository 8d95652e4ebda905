/* A file of -o or --keep, which is replaced only once the new one is whole. */
#ifndef CLI_OUTPUT_FILE_H
#define CLI_OUTPUT_FILE_H

#include <stdbool.h>

/* Returns a descriptor, or -1 with `errno` set. An exit or a signal removes what was
 * written of the file. A device, a pipe or an open descriptor is written in place. */
int open_output_file(const char *path);

/* Closes it and puts it in place. False, with `errno` set, on failure. */
bool keep_output_file(int fd);

#endif
