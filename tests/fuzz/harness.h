/* What the libFuzzer targets share. `./dev fuzz` makes a target of each fuzz_NAME.c, which
 * defines the first two functions below. */
#ifndef TESTS_FUZZ_HARNESS_H
#define TESTS_FUZZ_HARNESS_H

#include "support/bytes.h"

#include <stdbool.h>

enum { CHOICE_BYTES = 4 }; /* at the end of an input, they choose the options */

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
/* Calls save_seed(). It runs at the start if $SEED_FOLDER names a folder. */
void make_seeds(void);

/* Both take `content` over. The second appends the bytes from which read_recording() takes its
 * options. */
void save_seed(struct bytes *content);
void save_recording_seed(struct bytes *content);

#define HAS_PREFIX(data, size, literal) has_prefix(data, size, literal, sizeof(literal) - 1)
bool has_prefix(const uint8_t *data, size_t size, const char *prefix, size_t prefix_size);

/* Reads all but the last few bytes, which choose the options, and writes every format that suits
 * them. Aborts where the library breaks a promise. */
void read_recording(const uint8_t *data, size_t size);

#endif
