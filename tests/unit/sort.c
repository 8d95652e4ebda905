#include "base/sort.h"

#include "support/bytes.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

static int by_key_then_place(const void *a, const void *b)
{
    const struct jfrf_keyed *x = a, *y = b;
    return x->key != y->key ? (x->key > y->key) - (x->key < y->key)
                            : (x->value > y->value) - (x->value < y->value);
}

Test(sort, gives_the_order_of_qsort_and_keeps_that_of_equal_keys)
{
    static const size_t counts[] = {0, 1, 2, 3, 31, 32, 33, 255, 256, 257, 1000};
    static const uint32_t masks[] = {0, 3, 0xFF00, 0xF0000000, 0x81818181, UINT32_MAX};
    struct jfrf_keyed items[1000], spare[1000], expected[1000];
    uint64_t random = 1;
    for (size_t trial = 0; trial < COUNT_OF(counts) * COUNT_OF(masks); trial++) {
        size_t count = counts[trial / COUNT_OF(masks)];
        uint32_t mask = masks[trial % COUNT_OF(masks)];
        for (uint32_t i = 0; i < count; i++)
            items[i] = expected[i] =
                (struct jfrf_keyed){(uint32_t)random_below(&random, UINT64_C(1) << 32) & mask, i};
        qsort(expected, count, sizeof *expected, by_key_then_place);
        jfrf_sort_keyed(items, spare, count);
        cr_expect(memcmp(items, expected, count * sizeof *items) == 0, "%zu keys under %x", count,
                  mask);
    }
}
