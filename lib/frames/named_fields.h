/* The fields that samples have by name, such as `endpoint`. A *pair* is a name with one value. */
#ifndef JFRF_FRAMES_NAMED_FIELDS_H
#define JFRF_FRAMES_NAMED_FIELDS_H

#include "frames/symbols.h"

#define JFRF_OTHER_VALUES "[other]"
#define JFRF_NO_VALUE "[none]"

enum { JFRF_MOST_NAMED_FIELDS = 32 }; /* of one sample */

struct jfrf_pairs {
    const uint32_t *ids; /* in the order of their names' text, and each name once */
    size_t count;
};

/* 0 for an empty value. Past the limit on a name's values, each new one is JFRF_OTHER_VALUES. */
uint32_t jfrf_add_pair(struct jfrf_symbols *symbols, uint32_t name, struct jfrf_bytes value);

/* The same with no limit, for symbols that last only as long as a chunk. */
uint32_t jfrf_add_exact_pair(struct jfrf_symbols *symbols, uint32_t name, struct jfrf_bytes value);

/* Gives the `named` of a sample's fields. */
static inline uint32_t jfrf_add_pairs(struct jfrf_symbols *symbols, struct jfrf_pairs pairs)
{
    return jfrf_intern(symbols->context, &symbols->pair_lists, pairs.ids,
                       pairs.count * sizeof *pairs.ids);
}

static inline struct jfrf_pairs jfrf_pairs_at(const struct jfrf_symbols *symbols, uint32_t fields)
{
    struct jfrf_bytes list =
        jfrf_interned_at(&symbols->pair_lists, symbols->fields.items[fields].key.named);
    return (struct jfrf_pairs){(const void *)list.bytes, list.size / sizeof(uint32_t)};
}

static inline struct jfrf_pair jfrf_pair_at(const struct jfrf_symbols *symbols, uint32_t pair)
{
    return symbols->pairs.items[pair].key;
}

static inline const char *jfrf_pair_name(const struct jfrf_symbols *symbols, uint32_t pair)
{
    return jfrf_name_at(symbols, jfrf_pair_at(symbols, pair).name);
}

static inline const char *jfrf_pair_value(const struct jfrf_symbols *symbols, uint32_t pair)
{
    return jfrf_name_at(symbols, jfrf_pair_at(symbols, pair).value);
}

/* A duration rounded down to two digits, as a number from 1 that grows with it. */
static inline uint16_t jfrf_span_length(int64_t ns)
{
    unsigned zeros = 0;
    for (; ns >= 100; ns /= 10)
        zeros++;
    return (uint16_t)(1 + 100 * zeros + (unsigned)ns);
}

/* The field called `state` or `class`, which every sample has room for; else JFRF_SAMPLE_FIELDS. */
enum jfrf_sample_field jfrf_sample_field_named(const char *name);

/* The value of any of a sample's fields, among the names; 0 if it has none. */
uint32_t jfrf_value_of_field(const struct jfrf_symbols *symbols, uint32_t fields, const char *name);

#endif
