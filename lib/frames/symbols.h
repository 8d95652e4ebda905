/* Interned names, methods, frames, stacks, threads and fields. Each chunk is counted with symbols
 * of its own, which are translated into the profile's when it is merged. Id 0 always exists: the
 * empty name, the unknown method, its frame, the empty stack, no thread, no fields. */
#ifndef JFRF_FRAMES_SYMBOLS_H
#define JFRF_FRAMES_SYMBOLS_H

#include "format/stacks/run.h"
#include "frames/frame_types.h"

#define JFRF_UNKNOWN_NAME "[unknown]"

struct jfrf_method_key {
    uint32_t class_name, name, descriptor; /* no descriptor: the code is not Java */
};

struct jfrf_method_record {
    struct jfrf_method_key key;
    uint16_t modifiers; /* the class file's access flags; also 0 if the writer has none */
};

struct jfrf_stack {
    const uint32_t *frames; /* leaf first */
    size_t depth;
    bool is_truncated;
};

struct jfrf_thread {
    int64_t java_id, os_id; /* 0 if unknown */
    uint64_t name;
};

/* What a sample says beside its stack, thread and time. */
enum jfrf_sample_field { JFRF_STATE_FIELD, JFRF_CLASS_FIELD, JFRF_SAMPLE_FIELDS };

struct jfrf_field_values {
    uint32_t names[JFRF_SAMPLE_FIELDS];
    uint32_t named;        /* its other fields: see frames/named_fields.h */
    uint16_t passes;       /* the filters on fields and spans, if the request has any */
    uint16_t longest_span; /* around it, for saving: see jfrf_span_length(); or 0 */
};

struct jfrf_pair {
    uint32_t name, value;
};

struct jfrf_field_name {
    uint32_t key, values; /* a name, and how many pairs have it */
    bool has_others;      /* more values than were kept */
};

struct jfrf_symbols {
    struct jfrf_context *context;
    struct jfrf_type_table types;
    struct jfrf_interned names, stacks;
    struct jfrf_interned outlines; /* see samples/outlines.h */

    JFRF_TABLE(struct jfrf_method_record) methods;
    JFRF_TABLE(struct { struct jfrf_frame_key key; }) frames;
    JFRF_TABLE(struct { struct jfrf_thread key; }) threads;
    JFRF_TABLE(struct { struct jfrf_field_values key; }) fields;
    JFRF_TABLE(struct { struct jfrf_pair key; }) pairs;
    JFRF_TABLE(struct jfrf_field_name) field_names;
    struct jfrf_interned pair_lists;
    struct jfrf_buffer scratch;
};

/* Makes zeroed or used symbols empty. After false, they may only be released. */
bool jfrf_symbols_reset(struct jfrf_symbols *symbols, struct jfrf_context *context,
                        uint64_t type_cap);
void jfrf_symbols_release(struct jfrf_symbols *symbols);

/* `text` is valid UTF-8. Names are C strings, so a NUL in it becomes U+FFFD. */
uint32_t jfrf_add_name(struct jfrf_symbols *symbols, struct jfrf_bytes text);

/* For text that may be NULL, or not UTF-8: a path, or a caller's. */
uint32_t jfrf_add_foreign_name(struct jfrf_symbols *symbols, const char *text);

/* A class name with dots. Unless `is_raw`, it loses what differs from run to run. */
uint32_t jfrf_add_class_name(struct jfrf_symbols *symbols, struct jfrf_bytes text, bool is_raw);

uint32_t jfrf_add_method(struct jfrf_symbols *symbols, struct jfrf_method_key method);

/* Modifiers are no part of a method's identity: it keeps the first that are not 0. */
uint32_t jfrf_add_method_with(struct jfrf_symbols *symbols, struct jfrf_method_key method,
                              uint16_t modifiers);

uint32_t jfrf_add_frame(struct jfrf_symbols *symbols, struct jfrf_frame_key frame);

uint32_t jfrf_add_thread(struct jfrf_symbols *symbols, struct jfrf_thread thread);
uint32_t jfrf_add_fields(struct jfrf_symbols *symbols, struct jfrf_field_values values);

/* Many frames, whose cache misses then overlap. */
void jfrf_add_frames(struct jfrf_symbols *symbols, const struct jfrf_frame_key *frames,
                     size_t count, uint32_t *ids);

uint32_t jfrf_intern_stack(struct jfrf_context *context, struct jfrf_interned *stacks,
                           jfrf_ids *frames, bool is_truncated);

static inline uint32_t jfrf_add_stack(struct jfrf_symbols *symbols, jfrf_ids *frames,
                                      bool is_truncated)
{
    return jfrf_intern_stack(symbols->context, &symbols->stacks, frames, is_truncated);
}

static inline const char *jfrf_name_at(const struct jfrf_symbols *symbols, uint32_t id)
{
    return jfrf_interned_at(&symbols->names, id).bytes;
}

static inline const struct jfrf_method_key *jfrf_method_at(const struct jfrf_symbols *symbols,
                                                           uint32_t id)
{
    return &symbols->methods.items[id].key;
}

/* Names are matched, sorted and printed in full for each row, however many rows share them. */
static inline size_t jfrf_size_of_names(const struct jfrf_symbols *symbols,
                                        const struct jfrf_method_key *method)
{
    const struct jfrf_interned *names = &symbols->names;
    return jfrf_interned_at(names, method->class_name).size +
           jfrf_interned_at(names, method->name).size +
           jfrf_interned_at(names, method->descriptor).size;
}

JFRF_INLINE void jfrf_prefetch_names(const struct jfrf_symbols *symbols, uint32_t method)
{
    __builtin_prefetch(jfrf_name_at(symbols, jfrf_method_at(symbols, method)->class_name));
    __builtin_prefetch(jfrf_name_at(symbols, jfrf_method_at(symbols, method)->name));
}

static inline const struct jfrf_frame_key *jfrf_frame_at(const struct jfrf_symbols *symbols,
                                                         uint32_t id)
{
    return &symbols->frames.items[id].key;
}

static inline const struct jfrf_thread *jfrf_thread_at(const struct jfrf_symbols *symbols,
                                                       uint32_t id)
{
    return &symbols->threads.items[id].key;
}

static inline uint32_t jfrf_thread_name(const struct jfrf_symbols *symbols, uint32_t id)
{
    return (uint32_t)jfrf_thread_at(symbols, id)->name;
}

/* The name that one of a sample's fields holds. */
static inline uint32_t jfrf_field_at(const struct jfrf_symbols *symbols, uint32_t fields,
                                     enum jfrf_sample_field field)
{
    return symbols->fields.items[fields].key.names[field];
}

static inline const char *jfrf_field_text(const struct jfrf_symbols *symbols, uint32_t fields,
                                          enum jfrf_sample_field field)
{
    return jfrf_name_at(symbols, jfrf_field_at(symbols, fields, field));
}

static inline jfrf_frame_kind jfrf_kind_at(const struct jfrf_symbols *symbols, uint32_t type)
{
    return type < JFRF_FRAME_KINDS ? (jfrf_frame_kind)type
                                   : jfrf_type_table_at(&symbols->types, type)->kind;
}

static inline struct jfrf_stack jfrf_stack_in(const struct jfrf_interned *stacks, uint32_t id)
{
    struct jfrf_bytes entry = jfrf_interned_at(stacks, id);
    const uint32_t *words =
        (const void *)entry.bytes; /* the frames, then whether it is truncated */
    size_t depth = id ? entry.size / sizeof *words - 1 : 0;
    return (struct jfrf_stack){words, depth, id && words[depth]};
}

static inline struct jfrf_stack jfrf_stack_at(const struct jfrf_symbols *symbols, uint32_t id)
{
    return jfrf_stack_in(&symbols->stacks, id);
}

/* Appends `Class.method`, or the bare symbol of code that is not Java. */
void jfrf_put_method(struct jfrf_buffer *out, const struct jfrf_symbols *symbols, uint32_t method);

/* The same without the package, and with `:line` unless that is 0. */
void jfrf_put_short_method(struct jfrf_buffer *out, const struct jfrf_symbols *symbols,
                           uint32_t method, int32_t line);

/* By class, name and descriptor. */
int jfrf_method_order(const struct jfrf_symbols *symbols, uint32_t a, uint32_t b);

#endif
