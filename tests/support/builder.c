/* Lays out a chunk: header, checkpoints, events and metadata. */
#include "support/builder_internal.h"

#include <stdlib.h>

enum { HEADER_BYTES = 68, CHECKPOINT_EVENT = 1, COMPRESSED_INTEGERS = 1, NS_PER_MS = 1000000 };

#define OR_DEFAULT(member, fallback) ((member) = (member) ? (member) : (fallback))
#define PICK(random, ...)                                                                          \
    ((const uint64_t[]){__VA_ARGS__})[random_below(                                                \
        random, sizeof((const uint64_t[]){__VA_ARGS__}) / sizeof(uint64_t))]

struct layout random_layout(uint64_t seed)
{
    struct layout layout = {.seed = seed, .field_order = FIELDS_ALL_SHUFFLED};
    layout.format = (unsigned)PICK(&seed, FORMAT_2_1, FORMAT_2_0, FORMAT_1_0);
    layout.first_type_id = PICK(&seed, 2, 100, 16380, 1 << 28);
    layout.type_id_step = PICK(&seed, 1, 3, 1000);
    layout.first_key = PICK(&seed, 0, 120, 1ULL << 32, 1ULL << 56, UINT64_MAX - 2);
    layout.key_step = PICK(&seed, 1, 1 << 16, 0x9e3779b97f4a7c15);
    layout.null_key = PICK(&seed, 0, 1ULL << 63);
    layout.varint_width = (unsigned)PICK(&seed, 1, 1, 1, 2, 5, 8, 9);
    layout.size_width = (unsigned)PICK(&seed, 1, 4, 5, 8);
    layout.strings = (enum string_encoding)random_below(&seed, STRINGS_MIXED + 1);
    layout.pooled_frames = PICK(&seed, false, false, true);
    layout.checkpoints = (unsigned)PICK(&seed, 1, 2, 7);
    layout.repeat_constants = PICK(&seed, false, true);
    layout.constants_first = PICK(&seed, false, true);
    layout.metadata_first = PICK(&seed, false, true);
    layout.start_ticks = (int64_t)PICK(&seed, 0, 12345, 1ULL << 50);
    layout.ticks_per_second = (int64_t)PICK(&seed, 1000000, 1000000000, 4000000000);
    return layout;
}

struct chunk *chunk_begin(struct layout layout)
{
    OR_DEFAULT(layout.first_type_id, 2);
    OR_DEFAULT(layout.type_id_step, 1);
    OR_DEFAULT(layout.key_step, 1);
    OR_DEFAULT(layout.size_width, 1);
    OR_DEFAULT(layout.checkpoints, 1);
    OR_DEFAULT(layout.start_ms, DEFAULT_START_MS);
    OR_DEFAULT(layout.duration_ms, 10000);
    OR_DEFAULT(layout.ticks_per_second, 1000000000);

    struct chunk *c = malloc(sizeof *c);
    require(c, "out of memory");
    *c = (struct chunk){
        .layout = layout, .constants_end = &c->constants, .running_state = "STATE_RUNNABLE"};
    return c;
}

/* Writes the pools of the constants numbered from `first` up to `end`. */
static void put_pools(const struct chunk *c, struct bytes *out, size_t first, size_t end)
{
    struct bytes pools = {0};
    size_t pool_count = 0;
    for (const struct declared_type *type = c->types; type; type = type->next) {
        struct bytes entries = {0};
        size_t entry_count = 0;
        const struct constant *constant = c->constants;
        for (size_t i = 0; i < end; i++, constant = constant->next) {
            if (i >= first && constant->type == type) {
                put_number(c, &entries, constant->key);
                put_bytes(&entries, constant->value.data, constant->value.size);
                entry_count++;
            }
        }
        if (entry_count) {
            put_number(c, &pools, type->id);
            put_number(c, &pools, entry_count);
            put_bytes(&pools, entries.data, entries.size);
            pool_count++;
        }
        bytes_free(&entries);
    }
    put_number(c, out, pool_count);
    put_bytes(out, pools.data, pools.size);
    bytes_free(&pools);
}

/* Yields the offset of the last checkpoint. */
static size_t put_checkpoints(const struct chunk *c, struct bytes *body)
{
    size_t previous = 0, parts = c->layout.checkpoints;
    for (size_t i = 0; i < parts + c->layout.repeat_constants; i++) {
        size_t offset = HEADER_BYTES + body->size;
        struct bytes payload = {0};
        put_number(c, &payload, (uint64_t)c->layout.start_ticks);
        put_number(c, &payload, 0); /* duration */
        put_number(c, &payload, previous ? previous - offset : 0);
        put_big_endian(&payload, 0, 1); /* mask */
        if (i < parts)
            put_pools(c, &payload, c->constant_count * i / parts,
                      c->constant_count * (i + 1) / parts);
        else
            put_pools(c, &payload, 0, c->constant_count);
        put_event(c, body, CHECKPOINT_EVENT, payload.data, payload.size);
        bytes_free(&payload);
        previous = offset;
    }
    return previous;
}

static void chunk_free(struct chunk *c)
{
    while (c->types) {
        struct declared_type *type = c->types;
        c->types = type->next;
        free(type->name);
        free(type->declaration);
        free(type);
    }
    while (c->constants) {
        struct constant *constant = c->constants;
        c->constants = constant->next;
        bytes_free(&constant->value);
        free(constant);
    }
    bytes_free(&c->events);
    free(c);
}

void chunk_end(struct chunk *c, struct bytes *file)
{
    const struct layout *layout = &c->layout;
    struct bytes body = {0};
    size_t checkpoint = 0, metadata = HEADER_BYTES;
    if (layout->metadata_first)
        put_metadata(c, &body);
    if (layout->constants_first)
        checkpoint = put_checkpoints(c, &body);
    put_bytes(&body, c->events.data, c->events.size);
    if (!layout->constants_first)
        checkpoint = put_checkpoints(c, &body);
    if (!layout->metadata_first) {
        metadata += body.size;
        put_metadata(c, &body);
    }

    put_bytes(file, "FLR", 4);
    put_big_endian(file, layout->format == FORMAT_1_0 ? 1 : 2, 2);
    put_big_endian(file, layout->format == FORMAT_2_1, 2);
    put_big_endian(file, HEADER_BYTES + body.size, 8);
    put_big_endian(file, checkpoint, 8);
    put_big_endian(file, metadata, 8);
    put_big_endian(file, (uint64_t)layout->start_ms * NS_PER_MS, 8);
    put_big_endian(file, (uint64_t)layout->duration_ms * NS_PER_MS, 8);
    put_big_endian(file, (uint64_t)layout->start_ticks, 8);
    put_big_endian(file, (uint64_t)layout->ticks_per_second, 8);
    put_big_endian(file, layout->state, 1);
    put_big_endian(file, COMPRESSED_INTEGERS, 3);
    put_bytes(file, body.data, body.size);
    bytes_free(&body);
    chunk_free(c);
}
