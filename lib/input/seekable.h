/* Bytes that can be read at any offset: a regular file, or memory. */
#ifndef JFRF_INPUT_SEEKABLE_H
#define JFRF_INPUT_SEEKABLE_H

#include "base/context.h"

struct jfrf_seekable {
    const uint8_t *bytes; /* or NULL, for a file */
    int fd;
    uint64_t start; /* of the source in its file */
    uint64_t size;
};

/* False if `fd` is not a regular file. The source begins at its current position. */
bool jfrf_seekable_of_file(int fd, struct jfrf_seekable *source);

/* Returns how many bytes it read: fewer than `size` at the end, or with `errno` set on failure. */
size_t jfrf_seekable_read(const struct jfrf_seekable *source, uint64_t offset, void *out,
                          size_t size);

/* The same, with the help of idle threads. */
size_t jfrf_seekable_read_in_parts(struct jfrf_context *context, const struct jfrf_seekable *source,
                                   uint64_t offset, void *out, size_t size);

#endif
