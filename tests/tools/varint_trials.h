/* Holds a varint skipper to a plain loop. It needs only libc, so that it also runs under qemu. */
#ifndef TESTS_VARINT_TRIALS_H
#define TESTS_VARINT_TRIALS_H

#include "base/varints.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { TRIAL_BYTES = 330 };

static const uint8_t *skip_one_plainly(const uint8_t *pos, const uint8_t *end)
{
    for (int length = 1; pos < end; length++)
        if (*pos++ < 0x80 || length == 9)
            return pos;
    return NULL;
}

/* Tries every count, up to one too many. The copy ends where a sanitizer sees an overrun. */
static bool skips_plainly(jfrf_varint_skipper *skip, const uint8_t *bytes, size_t size)
{
    uint8_t *start = malloc(size);
    if (!start)
        return false;
    const uint8_t *end = (uint8_t *)memcpy(start, bytes, size) + size, *wanted = start;
    uint64_t count = 0;
    while (wanted && skip(start, end, count) == wanted) {
        wanted = skip_one_plainly(wanted, end);
        count++;
    }
    bool agrees = !wanted && !skip(start, end, count) && !skip(start, end, UINT64_MAX);
    if (!agrees)
        fprintf(stderr, "skipping %u varints in %zu bytes differs\n", (unsigned)count, size);
    free(start);
    return agrees;
}

/* A run of high bytes at every place. From nine on, it hides the end of a varint. */
static bool skips_long_varints_across_blocks(jfrf_varint_skipper *skip)
{
    static const size_t runs[] = {7, 8, 9, 10, 17, 18, 19, 63, 64, 65, 130};
    uint8_t bytes[TRIAL_BYTES];
    for (size_t r = 0; r < sizeof runs / sizeof *runs; r++) {
        for (size_t at = 0; at < 140; at++) {
            memset(bytes, 1, sizeof bytes);
            memset(bytes + at, 0xFF, runs[r]);
            if (!skips_plainly(skip, bytes, sizeof bytes) ||
                !skips_plainly(skip, bytes, at + runs[r]))
                return false;
        }
    }
    return true;
}

/* From no high bytes to all. */
static bool skips_random_bytes(jfrf_varint_skipper *skip)
{
    uint8_t bytes[TRIAL_BYTES];
    uint64_t state = 2;
    for (size_t trial = 0; trial < 3000; trial++) {
        for (size_t i = 0; i < sizeof bytes; i++) {
            state = state * 6364136223846793005U + 1442695040888963407U;
            bytes[i] = (uint8_t)((state >> 40 & 0x7F) | (state >> 60 < trial % 17 ? 0x80 : 0));
        }
        if (!skips_plainly(skip, bytes, 1 + trial % sizeof bytes))
            return false;
    }
    return true;
}

#endif
