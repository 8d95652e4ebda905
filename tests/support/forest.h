/* Random stacks that have much in common, and a recording of samples in them. */
#ifndef TESTS_FOREST_H
#define TESTS_FOREST_H

#include "support/bytes.h"

#include <stdbool.h>

enum {
    FOREST_METHODS =
        40, /* 0 is undefined, those under 10 are the JDK's, and names rise with them */
    FOREST_LINES = 4,
    FOREST_STACKS = 300,
    FOREST_SAMPLES = 800,
    FOREST_PERIOD_NS = 20000000,
};

enum tier { IN_INTERPRETER, IN_C2, IN_CALLER, IN_C1, TIERS };

extern const char *const tier_ids[TIERS];
extern const int32_t forest_lines[FOREST_LINES];

struct forest_frame {
    unsigned method, line; /* the line is an index, and 0 if the method is undefined */
    int32_t bci;
    enum tier tier;
    unsigned spelling, width; /* which of the method's keys is written, and how padded */
};

struct forest_stack {
    struct forest_frame *frames; /* root first */
    size_t depth;
    bool is_truncated;
};

struct forest_sample {
    const struct forest_stack *stack; /* empty too where the event names none */
    bool is_in_worker;                /* or else in the thread "main" */
};

struct forest {
    struct forest_stack stacks[FOREST_STACKS];
    struct forest_sample samples[FOREST_SAMPLES];
    char names[FOREST_METHODS][16]; /* as "p.C1.m12" */
    struct bytes recording;
};

struct forest *forest_grow(uint64_t seed);
void forest_free(struct forest *forest);

#endif
