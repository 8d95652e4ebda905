/* A radix sort, for where qsort() would take much of the time. */
#ifndef JFRF_BASE_SORT_H
#define JFRF_BASE_SORT_H

#include <stddef.h>
#include <stdint.h>

struct jfrf_keyed {
    uint32_t key, value;
};

/* Sorts by key, keeping the order of equal ones. `spare` has room for as many items. */
void jfrf_sort_keyed(struct jfrf_keyed *items, struct jfrf_keyed *spare, size_t count);

#endif
