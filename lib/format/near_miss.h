/* Files that people take for recordings. */
#ifndef JFRF_FORMAT_NEAR_MISS_H
#define JFRF_FORMAT_NEAR_MISS_H

#include <stddef.h>
#include <stdint.h>

enum { JFRF_NEAR_MISS_BYTES = 512 };

/* What a file that starts with these bytes seems to be, and what to do about it; or NULL. */
const char *jfrf_near_miss(const uint8_t *bytes, size_t size);

#endif
