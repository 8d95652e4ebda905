/* Bytes that can be read at any offset: a regular file, or memory. */
#ifndef JFRF_INPUT_STORE_H
#define JFRF_INPUT_STORE_H

#include "base/context.h"

struct jfrf_store {
    const uint8_t *bytes; /* or NULL, for a file */
    int fd;
    uint64_t start; /* of the store in its file */
    uint64_t size;
};

/* False if `fd` is not a regular file. The store begins at its current position. */
bool jfrf_store_of_file(int fd, struct jfrf_store *store);

/* Returns how many bytes it read: fewer than `size` at the end, or with `errno` set on failure. */
size_t jfrf_store_read(const struct jfrf_store *store, uint64_t offset, void *out, size_t size);

#endif
