#include "base/sort.h"

enum { FEW = 32, DIGITS = 4, RADIX = 256 };

static void sort_few(struct jfrf_keyed *items, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        struct jfrf_keyed item = items[i];
        size_t place = i;
        for (; place && items[place - 1].key > item.key; place--)
            items[place] = items[place - 1];
        items[place] = item;
    }
}

void jfrf_sort_keyed(struct jfrf_keyed *items, struct jfrf_keyed *spare, size_t count)
{
    if (count <= FEW) {
        sort_few(items, count);
        return;
    }
    uint32_t places[DIGITS][RADIX] = {0};
    for (size_t i = 0; i < count; i++)
#pragma GCC unroll 4
        for (unsigned digit = 0; digit < DIGITS; digit++)
            places[digit][items[i].key >> 8 * digit & 0xFF]++;

    for (unsigned digit = 0; digit < DIGITS; digit++) {
        const struct jfrf_keyed *from = digit % 2 ? spare : items;
        struct jfrf_keyed *to = digit % 2 ? items : spare;
        uint32_t *place = places[digit];
        for (uint32_t value = 0, sum = 0; value < RADIX; value++) {
            sum += place[value];
            place[value] = sum - place[value];
        }
        for (size_t i = 0; i < count; i++)
            to[place[from[i].key >> 8 * digit & 0xFF]++] = from[i];
    }
}
