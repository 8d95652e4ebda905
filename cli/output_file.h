/* A file of -o or --keep, which is replaced only once the new one is whole. */
#ifndef CLI_OUTPUT_FILE_H
#define CLI_OUTPUT_FILE_H

#include <limits.h>
#include <signal.h>
#include <stdbool.h>

/* Starts as zeros. Once opened it must last as long as the process, and may be opened again. */
struct output_file {
    char target[PATH_MAX], unfinished[PATH_MAX];
    volatile sig_atomic_t has_unfinished;
    struct output_file *opened_before;
};

/* Returns a descriptor, or -1 with `errno` set. An exit or a signal removes what was written of
 * the file. A device, a pipe or an open descriptor is written in place. */
int open_output_file(struct output_file *file, const char *path);

/* Closes it and puts it in place. False, with `errno` set, on failure. */
bool keep_output_file(struct output_file *file, int fd);

/* Whether both exist, and are one file. */
bool is_same_file(const char *a, const char *b);

#endif
