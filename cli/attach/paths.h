/* Paths as another process sees them. It may own every folder on the way, and the system would
 * follow its absolute links from our root, to files that it has no right to. */
#ifndef CLI_ATTACH_PATHS_H
#define CLI_ATTACH_PATHS_H

#include "process.h"

/* A descriptor that is fit for fchdir(). -1, with `errno` set, on failure. */
int open_path_of(const struct process *process, const char *path);

/* As open_regular_file(). The second is for a file in the working folder. */
FILE *open_file_of(const struct process *process, const char *path);
FILE *open_unless_link(const char *name);

#endif
