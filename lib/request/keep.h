/* How much is kept of a measure. */
#ifndef JFRF_REQUEST_KEEP_H
#define JFRF_REQUEST_KEEP_H

#include <jfrframes/options.h>

/* What groups of samples are told apart by. */
enum jfrf_dimension {
    JFRF_STACK = 1 << 0,
    JFRF_CLASS_FIELDS = 1 << 1, /* the fields of samples that have a class */
    JFRF_ALL_FIELDS = 1 << 2,
    JFRF_THREAD_NAME = 1 << 3,
    JFRF_THREAD_ID = 1 << 4,
    JFRF_TIME = 1 << 5,
    JFRF_NAMED_FIELDS = 1 << 6, /* those that the request keeps, with the state and the class */
};

enum {
    JFRF_STACK_DIMENSIONS = JFRF_STACK | JFRF_CLASS_FIELDS,
    JFRF_THREAD_DIMENSIONS = JFRF_STACK_DIMENSIONS | JFRF_THREAD_NAME | JFRF_NAMED_FIELDS,
    JFRF_ALL_DIMENSIONS = JFRF_THREAD_DIMENSIONS | JFRF_ALL_FIELDS | JFRF_THREAD_ID | JFRF_TIME,
};

struct jfrf_keep {
    bool digest;         /* totals, sites, classes, threads and time; without it, nothing */
    bool methods;        /* the tables that need every frame of a stack */
    unsigned dimensions; /* of the groups; 0 keeps none */
};

#define JFRF_KEEP_ALL ((struct jfrf_keep){true, true, JFRF_ALL_DIMENSIONS})

#endif
