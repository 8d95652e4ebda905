/* Writes recordings for tests. It shares no code with the library, and a consumer test holds it
 * to the JDK's reader.
 *
 *     struct bytes file = {0};
 *     struct chunk *c = chunk_begin(random_layout(seed));
 *     pose_as_hotspot(c, "20 ms");
 *     add_sample(c, (struct sample){FRAMES("a/B.leaf(I)V:12@3[Inlined]", "a/B.main()V")});
 *     add_event(c, "jdk.BooleanFlag", FIELDS({"name", v_text("UseCompiler")}, {"value",
 * v_int(0)})); chunk_end(c, &file);
 *
 * Values are encoded at once, so nothing that is passed needs to outlive its call. A type that is
 * used before it is declared comes from builder_types.c. Misuse aborts with a message. */
#ifndef TESTS_BUILDER_H
#define TESTS_BUILDER_H

#include "support/bytes.h"

#include <stdbool.h>

/* How a chunk is written, as opposed to what it says. Zero is a plain choice for every member. */
struct layout {
    enum { FORMAT_2_1, FORMAT_2_0, FORMAT_1_0 } format; /* 1.0 gets its own type names */
    uint64_t seed;                                      /* of the shuffles and of STRINGS_MIXED */
    enum {
        FIELDS_AS_DECLARED,
        FIELDS_SHUFFLED, /* but for startTime and duration, which the JDK needs first */
        FIELDS_ALL_SHUFFLED,
    } field_order;
    uint64_t first_type_id, type_id_step;
    uint64_t first_key, key_step;
    uint64_t null_key;     /* written for a null constant, and never given out */
    unsigned varint_width; /* pads every varint but event sizes */
    unsigned size_width;   /* pads event sizes */
    enum string_encoding strings;
    bool pooled_frames;    /* a stack holds keys of frames, as in JMC's writer */
    unsigned checkpoints;  /* constants are spread over these, in the order of their definition */
    bool repeat_constants; /* one more checkpoint defines them all again */
    bool constants_first, metadata_first; /* before the events, not after */
    uint8_t state;                        /* not 0 in an open chunk */
    int64_t start_ms, duration_ms;        /* DEFAULT_START_MS and 10 s */
    int64_t start_ticks, ticks_per_second;
    int zone_ms;
};

#define DEFAULT_START_MS INT64_C(1700000000000)
#define PLAIN_LAYOUT ((struct layout){0})

/* Any layout of a finished chunk, with the default start and duration. */
struct layout random_layout(uint64_t seed);

/* Values. A field's declaration decides their encoding. Where it wants a constant, any value but a
 * key is added to the pool, once. Where it wants a type of one field, that field's value will do.
 */

struct value {
    enum { IS_NULL, IS_INT, IS_REAL, IS_TEXT, IS_KEY, IS_STRUCT, IS_ARRAY, IS_RAW } kind;
    int64_t integer;
    double real;
    const void *data;
    size_t size;
};

/* Lists of these end with a NULL name. A field that is left out is null, zero or empty. */
struct named_value {
    const char *name;
    struct value value;
};

#define FIELDS(...) ((const struct named_value[]){__VA_ARGS__, {0}})
#define v_null() ((struct value){.kind = IS_NULL})
#define v_int(n) ((struct value){.kind = IS_INT, .integer = (int64_t)(n)})
#define v_real(x) ((struct value){.kind = IS_REAL, .real = (x)})
#define v_key(key) ((struct value){.kind = IS_KEY, .integer = (int64_t)(key)})
#define v_missing() v_key(0x7eadbeef) /* a key that no pool defines */
#define v_sized_text(text, n) ((struct value){.kind = IS_TEXT, .data = (text), .size = (n)})
#define v_raw(bytes, n) ((struct value){.kind = IS_RAW, .data = (bytes), .size = (n)})
#define v_array(values, n) ((struct value){.kind = IS_ARRAY, .data = (values), .size = (n)})
#define v_struct(...) ((struct value){.kind = IS_STRUCT, .data = FIELDS(__VA_ARGS__)})
#define v_class(name) v_struct({"name", v_text(name)})
struct value v_text(const char *text); /* NULL is the null string */

/* Chunks. */

struct chunk;

struct chunk *chunk_begin(struct layout layout);
/* Appends the chunk to `file` and frees it. */
void chunk_end(struct chunk *c, struct bytes *file);

/* `fields` is a list like "name:jdk.types.Symbol* sizes:long[] wait:long@Timespan=TICKS", where `*`
 * marks a constant, `[]` an array and `@` an annotation from jdk.jfr. */
void declare_type(struct chunk *c, const char *name, const char *fields);
/* As above, after a startTime field. */
void declare_event(struct chunk *c, const char *name, const char *fields);
uint64_t type_id(struct chunk *c, const char *name);

/* Defines a constant under a key of the caller's choice, even one that is taken. */
void define_constant(struct chunk *c, const char *type, uint64_t key, struct value value);
/* Yields the key of a constant, which is defined if it is new. */
struct value intern_constant(struct chunk *c, const char *type, struct value value);

void add_event(struct chunk *c, const char *type, const struct named_value *fields);
/* Adds an event of any type id, declared or not. */
void add_raw_event(struct chunk *c, uint64_t id, const void *payload, size_t size);

struct value v_time(const struct chunk *c, int64_t ms_into_chunk);
struct value v_span(const struct chunk *c, int64_t ms);

/* What JVMs and profilers write. */

/* Frames, leaf first, each as "class.method(descriptor):line@bci[type]". All but the method and
 * its descriptor may be left out. The type is then "JIT compiled"; "[]" is an undefined type, and
 * "?" in place of class, method and descriptor is an undefined method. */
#define FRAMES(...) .frames = FRAME_LIST(__VA_ARGS__)
#define FRAME_LIST(...) ((const char *const[]){__VA_ARGS__, NULL})

struct value v_stack(struct chunk *c, const char *const *frames, bool truncated);
struct value v_method(struct chunk *c, const char *method);
struct value v_thread(struct chunk *c, const char *name);

struct sample {
    const char *const *frames; /* NULL for no stack */
    bool truncated;
    const char *event;  /* jdk.ExecutionSample */
    const char *thread; /* main */
    const char *state;  /* STATE_RUNNABLE, or STATE_DEFAULT from async-profiler */
    int64_t at_ms;
    unsigned times;                 /* 1 */
    const struct named_value *with; /* the event's other fields */
};

/* Adds any event that has a stack. */
void add_sample(struct chunk *c, struct sample sample);
void add_setting(struct chunk *c, const char *event, const char *name, const char *value);
/* Each writes the events and frame types by which that writer is known. Call it first. */
void pose_as_hotspot(struct chunk *c, const char *period);
void pose_as_async_profiler(struct chunk *c, const char *event, const char *interval_ns);

#endif
