/* A small recording with something of everything that a profile keeps. */
#ifndef TESTS_VARIED_H
#define TESTS_VARIED_H

#include "support/builder.h"

/* Appends one chunk. The seed picks its writer and the kinds of samples beside those of the CPU. */
void put_varied_chunk(struct bytes *file, struct layout layout, uint64_t seed);

#endif
