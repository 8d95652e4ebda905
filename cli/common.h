/* The steps that the commands share. */
#ifndef CLI_COMMON_H
#define CLI_COMMON_H

#include "arguments.h"

/* Exits if nothing can be read. */
jfrf_profile *read_recordings(struct arguments *arguments, char **paths, size_t count);
jfrf_profile *read_open_recording(struct arguments *arguments, const char *name, int fd);

/* Says the warnings and the conditions that fail, and frees both profiles. `before` may be NULL. */
enum exit_status conclude(const struct arguments *arguments, jfrf_profile *profile,
                          jfrf_profile *before);

#endif
