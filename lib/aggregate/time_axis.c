#include "aggregate/time_axis.h"

unsigned jfrf_doublings_needed(jfrf_buckets *buckets, size_t most)
{
    JFRF_SORT(*buckets, jfrf_by_int64);
    for (unsigned doublings = 0;; doublings++) {
        size_t distinct = 1;
        for (size_t i = 1; i < buckets->count; i++)
            distinct += buckets->items[i] >> doublings != buckets->items[i - 1] >> doublings;
        if (distinct <= most)
            return doublings;
    }
}
