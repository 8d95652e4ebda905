/* A chunk of format 0.9 on its way to format 2, and the steps that take it there. */
#ifndef JFRF_FORMAT_LEGACY_CHUNK_H
#define JFRF_FORMAT_LEGACY_CHUNK_H

#include "base/buffer.h"
#include "format/header.h"

/* How a value is encoded, numbered as in the file. */
enum jfrf_legacy_data {
    JFRF_LEGACY_BOOLEAN,
    JFRF_LEGACY_I8,
    JFRF_LEGACY_U8,
    JFRF_LEGACY_I16,
    JFRF_LEGACY_U16,
    JFRF_LEGACY_I32,
    JFRF_LEGACY_U32,
    JFRF_LEGACY_I64,
    JFRF_LEGACY_U64,
    JFRF_LEGACY_FLOAT,
    JFRF_LEGACY_DOUBLE,
    JFRF_LEGACY_UTF8,
    JFRF_LEGACY_UTF16,
    JFRF_LEGACY_ARRAY, /* once read, a field has `is_array` instead of this */
    JFRF_LEGACY_STRUCT,
    JFRF_LEGACY_STRUCT_ARRAY, /* and of this */
};

/* What a value means, numbered as in the file. Any other number is the id of a pool. */
enum jfrf_legacy_content {
    JFRF_LEGACY_PLAIN,
    JFRF_LEGACY_BYTES,
    JFRF_LEGACY_EPOCH_MS,
    JFRF_LEGACY_MS,
    JFRF_LEGACY_NS,
    JFRF_LEGACY_TICKS,
    JFRF_LEGACY_ADDRESS,
    JFRF_LEGACY_THREAD,
    JFRF_LEGACY_JAVA_THREAD,
    JFRF_LEGACY_STACK,
    JFRF_LEGACY_CLASS,
    JFRF_LEGACY_PERCENTAGE,
};

enum jfrf_legacy_role {
    JFRF_LEGACY_COPIED,
    JFRF_LEGACY_EVENT_ID,    /* becomes the converted type's id */
    JFRF_LEGACY_PERIOD,      /* is followed by a setting's name and value */
    JFRF_LEGACY_THREAD_NAME, /* is followed by the rest of a modern thread */
    JFRF_LEGACY_ADDED,       /* this and the next have no bytes of their own in the input */
    JFRF_LEGACY_START_TIME,
};

struct jfrf_legacy_field {
    uint32_t name; /* among the chunk's `names`, like all names here */
    enum jfrf_legacy_data data;
    enum jfrf_legacy_role role;
    bool is_array;
    uint32_t content;
    uint32_t inner; /* of a struct, its index */
    uint32_t pool;  /* of a key, its pool's index; otherwise JFRF_NONE */
};

struct jfrf_legacy_struct {
    uint32_t name; /* 0 unless a field holds it */
    uint32_t first_field, field_count;
};

struct jfrf_legacy_event_type {
    uint32_t key;
    struct jfrf_legacy_struct layout; /* named by its path at first */
    uint32_t producer;                /* the URI */
    bool has_start, has_thread, has_stack;
};

struct jfrf_legacy_pool {
    uint32_t key;
    struct jfrf_legacy_struct layout;
    enum jfrf_legacy_data key_data;
    bool wraps_thread; /* a reference to it is converted to one to the thread inside */
    uint32_t first_constant, constant_count;
};

/* One definition of a key. Its position among all of them, plus one, is its key in format 2. */
struct jfrf_legacy_constant {
    uint64_t key;
    int64_t time; /* of its checkpoint */
    uint32_t pool, offset;
    uint32_t partner; /* the new key of a wrapper's thread, or of a thread's JavaThread */
    uint32_t group;   /* the new key of a JavaThread's group */
};

struct jfrf_legacy_chunk {
    struct jfrf_context *context;
    const uint8_t *bytes;
    size_t size, metadata_offset;
    jfrf_error *problem;
    size_t *problem_offset;
    uint64_t budget; /* values that may still be visited, for an empty struct takes no bytes */

    uint64_t start_ms, end_ms, start_ticks, ticks_per_second, last_checkpoint;
    int32_t zone_ms;
    struct jfrf_interned names;
    JFRF_ARRAY(struct jfrf_legacy_field) fields;
    JFRF_ARRAY(struct jfrf_legacy_struct) structs;
    JFRF_TABLE(struct jfrf_legacy_event_type) event_types;
    JFRF_TABLE(struct jfrf_legacy_pool) pools;
    uint32_t thread_pool; /* its index, or JFRF_NONE */

    JFRF_ARRAY(struct jfrf_legacy_constant) constants; /* by pool, key and time */
};

/* These keep the first problem. */
void jfrf_legacy_damaged(struct jfrf_legacy_chunk *chunk, const uint8_t *at, const char *what);
void jfrf_legacy_exceeds(struct jfrf_legacy_chunk *chunk, const uint8_t *at, enum jfrf_limit limit);

/* legacy_metadata.c: reads the clock and the types as recorded. */
bool jfrf_legacy_read_metadata(struct jfrf_legacy_chunk *chunk);

/* legacy_names.c: gives types and fields the names and shapes that they have today. */
bool jfrf_legacy_modernise(struct jfrf_legacy_chunk *chunk);

/* legacy_constants.c: lists each checkpoint's definitions, and then orders them for lookups. */
void jfrf_legacy_add_checkpoint(struct jfrf_legacy_chunk *chunk, struct jfrf_cursor payload);
void jfrf_legacy_order_constants(struct jfrf_legacy_chunk *chunk);

/* The new key of what `key` meant at `time`, or 0. */
uint32_t jfrf_legacy_resolve(const struct jfrf_legacy_chunk *chunk, uint32_t pool, uint64_t key,
                             int64_t time);

/* legacy_values.c: converts values from the cursor to `out`, or steps over them if that is NULL. */
struct jfrf_legacy_copy {
    struct jfrf_legacy_chunk *chunk;
    struct jfrf_cursor c;
    struct jfrf_buffer *out;
    int64_t time;                                /* at which keys are resolved */
    const struct jfrf_legacy_constant *constant; /* that is being converted, if any */
    uint64_t depth;
};

void jfrf_legacy_copy_field(struct jfrf_legacy_copy *copy, const struct jfrf_legacy_field *field);
void jfrf_legacy_copy_struct(struct jfrf_legacy_copy *copy, struct jfrf_legacy_struct layout);

/* legacy_declarations.c: writes the strings and elements of a metadata event of format 2. */
void jfrf_legacy_write_types(struct jfrf_legacy_chunk *chunk, struct jfrf_buffer *out);

/* Type ids in format 2. The lower ones go to primitives and annotations. */
static inline uint64_t jfrf_legacy_event_id(size_t index)
{
    return 32 + index;
}

static inline uint64_t jfrf_legacy_pool_id(const struct jfrf_legacy_chunk *chunk, size_t index)
{
    return jfrf_legacy_event_id(chunk->event_types.count) + index;
}

static inline uint64_t jfrf_legacy_struct_id(const struct jfrf_legacy_chunk *chunk, size_t index)
{
    return jfrf_legacy_pool_id(chunk, chunk->pools.count) + index;
}

static inline bool jfrf_legacy_is_integer(enum jfrf_legacy_data data)
{
    return data >= JFRF_LEGACY_I8 && data <= JFRF_LEGACY_U64;
}

static inline uint64_t jfrf_legacy_read_integer(struct jfrf_cursor *c, enum jfrf_legacy_data data)
{
    return jfrf_cursor_big_endian(c, (size_t)1 << (data - JFRF_LEGACY_I8) / 2);
}

static inline uint32_t jfrf_legacy_read_u32(struct jfrf_cursor *c)
{
    return (uint32_t)jfrf_cursor_big_endian(c, 4);
}

/* Reads a count that the remaining bytes could hold. */
static inline uint32_t jfrf_legacy_read_count(struct jfrf_cursor *c)
{
    const uint8_t *start = c->pos;
    uint32_t count = jfrf_legacy_read_u32(c);
    return count <= jfrf_cursor_left(c) ? count : jfrf_cursor_fail(c, start);
}

static inline uint32_t jfrf_legacy_name(struct jfrf_legacy_chunk *chunk, const char *text)
{
    return jfrf_intern(chunk->context, &chunk->names, text, strlen(text));
}

static inline const char *jfrf_legacy_text(const struct jfrf_legacy_chunk *chunk, uint32_t name)
{
    return jfrf_interned_at(&chunk->names, name).bytes;
}

#endif
