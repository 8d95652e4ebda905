/* Most frames are decoded in one step and the rest in general. These lie on both sides of each
 * border between the two. */
#include "support/inputs.h"
#include "support/outputs.h"

#include <criterion/criterion.h>
#include <stdio.h>

enum { METHODS = 8, UNDEFINED = 3, NOT_JAVA = 5, STACKS = 12, DEPTH = 60 };

static const struct {
    uint64_t key;
    const char *recorded, *id;
} types[] = {
    {0, "Interpreted", "INTERPRETED"},     {127, "Inlined", "INLINED"},    {2, NULL, "UNKNOWN"},
    {128, "JIT compiled", "JIT_COMPILED"}, {127 << 7, "Native", "NATIVE"},
};

static const int32_t numbers[] = {0,       1,          127,     128,       16383, 16384,
                                  1 << 21, 0x0FFFFFFF, 1 << 28, INT32_MAX, -1,    INT32_MIN};

struct trial {
    uint64_t first_key, key_step, random;
    struct bytes expected, given;
};

static void define_pools(struct chunk *c, const struct trial *t)
{
    for (int is_repeat = 0; is_repeat < 2; is_repeat++) {
        for (unsigned i = 0; i < METHODS; i++) {
            char name[8];
            snprintf(name, sizeof name, "%s%u", is_repeat ? "late" : "m", i);
            if (i != UNDEFINED)
                define_constant(c, "jdk.types.Method", t->first_key + i * t->key_step,
                                v_struct({"type", v_class("A")}, {"name", v_text(name)},
                                         {"descriptor", v_text(i == NOT_JAVA ? "()L;" : "()V")}));
        }
        for (size_t i = 0; i < COUNT_OF(types); i++)
            if (types[i].recorded)
                define_constant(c, "jdk.types.FrameType", types[i].key,
                                v_text(is_repeat ? "Kernel" : types[i].recorded));
    }
}

/* Half of the picks are among the first two, which are short. */
static size_t pick(struct trial *t, size_t count)
{
    return random_below(&t->random, random_below(&t->random, 2) ? 2 : count);
}

static void put_number(struct trial *t, struct bytes *out, uint64_t number)
{
    static const unsigned widths[] = {1, 1, 1, 1, 1, 1, 1, 1, 2, 4, 5, 8, 9};
    put_varint(out, number, widths[pick(t, COUNT_OF(widths))]);
}

static void put_frame(struct trial *t, struct bytes *stack)
{
    /* One key lies before the pool's, and one after. */
    int method = (int)random_below(&t->random, METHODS + 2) - 1;
    int32_t line = numbers[pick(t, COUNT_OF(numbers))], bci = numbers[pick(t, COUNT_OF(numbers))];
    size_t type = pick(t, COUNT_OF(types));
    put_number(t, stack, t->first_key + (uint64_t)method * t->key_step);
    put_number(t, stack, (uint32_t)line);
    put_number(t, stack, (uint64_t)(int64_t)bci);
    put_number(t, stack, types[type].key);

    bool is_defined = method >= 0 && method < METHODS && method != UNDEFINED;
    bool has_lines = is_defined && method != NOT_JAVA;
    put_format(&t->expected, is_defined ? "m%d" : "[unknown]", method);
    put_format(&t->expected, ":%d@%d %s\n", has_lines && line > 0 ? line : 0,
               has_lines && bci >= 0 ? bci : -1, types[type].id);
}

/* The chunk ends with its last stack, and is read into a block of just its size. */
static struct bytes recording_for(struct trial *t)
{
    struct chunk *c = chunk_begin((struct layout){.metadata_first = true, .checkpoints = 100});
    make_large(c);
    define_pools(c, t);
    struct value thread = v_thread(c, "main");
    struct bytes stack = {0}, file = {0};
    for (uint64_t key = 1; key <= STACKS; key++) {
        add_event(c, "jdk.ExecutionSample",
                  FIELDS({"sampledThread", thread}, {"stackTrace", v_key(key)}));
        stack.size = 0;
        put_big_endian(&stack, false, 1);
        put_varint(&stack, DEPTH, 1);
        for (int i = 0; i < DEPTH; i++)
            put_frame(t, &stack);
        define_constant(c, "jdk.types.StackTrace", key, v_raw(stack.data, stack.size));
    }
    chunk_end(c, &file);
    require(memcmp(file.data + file.size - stack.size, stack.data, stack.size) == 0,
            "the chunk does not end with a stack");
    bytes_free(&stack);
    chunk_end(chunk_begin(PLAIN_LAYOUT), &file);
    return file;
}

static bool log_frames(void *log, const jfrf_sample *sample)
{
    const jfrf_frame *frame;
    for (size_t i = 0; (frame = jfrf_sample_frame(sample, i)); i++)
        put_format(log, "%s:%d@%d %s\n", frame->name, frame->line, frame->bci, frame->type_id);
    return true;
}

static void try_keys(uint64_t key_step)
{
    const unsigned bits[] = {3, 7, 14, 21, 28, 56, 63};
    for (size_t i = 0; i < COUNT_OF(bits) + 3; i++) {
        const uint64_t others[] = {0, UINT64_MAX - 3, UINT64_MAX - (METHODS - 1)};
        struct trial t = {i < COUNT_OF(bits) ? (UINT64_C(1) << bits[i]) - 4
                                             : others[i - COUNT_OF(bits)],
                          key_step, .random = i + key_step};
        struct bytes file = recording_for(&t);
        jfrf_reader *reader =
            new_reader((jfrf_options){.jobs = 1, .on_sample = log_frames, .user = &t.given});
        cr_assert_eq(jfrf_reader_add_buffer(reader, "frames", file.data, file.size, NULL), JFRF_OK);
        jfrf_profile_free(finish_reader(reader));
        cr_expect(t.given.size && strcmp((char *)t.given.data, (char *)t.expected.data) == 0,
                  "the frames differ with keys from %#llx", (unsigned long long)t.first_key);
        bytes_free(&file);
        bytes_free(&t.given);
        bytes_free(&t.expected);
    }
}

Test(standard_frames, with_keys_in_a_row)
{
    try_keys(1);
}

Test(standard_frames, with_gaps_between_keys)
{
    try_keys(3);
}

Test(standard_frames, with_keys_far_apart)
{
    try_keys(1000);
}

Test(standard_frames, the_bytes_before_a_stack_are_not_a_shared_frame)
{
    /* The first stack's end and the second's key, flag and depth spell the first's leaf. */
    static const uint8_t first[] = {0, 2, 1, 2, 0, 1, 1, 5, 6, 1}, second[] = {0, 1, 1, 5, 6, 1};
    struct chunk *c = chunk_begin(PLAIN_LAYOUT);
    define_constant(c, "jdk.types.FrameType", 1, v_text("Inlined"));
    define_constant(c, "jdk.types.Method", 1,
                    v_struct({"name", v_text("m")}, {"descriptor", v_text("()V")}));
    define_constant(c, "jdk.types.StackTrace", 1, v_raw(first, sizeof first));
    define_constant(c, "jdk.types.StackTrace", 2, v_raw(second, sizeof second));
    for (uint64_t key = 1; key <= 2; key++)
        add_event(c, "jdk.ExecutionSample", FIELDS({"stackTrace", v_key(key)}));
    struct bytes file = {0}, log = {0};
    chunk_end(c, &file);
    jfrf_reader *reader = new_reader((jfrf_options){.on_sample = log_frames, .user = &log});
    cr_assert_eq(jfrf_reader_add_buffer(reader, "frames", file.data, file.size, NULL), JFRF_OK);
    jfrf_profile_free(finish_reader(reader));
    cr_expect_str_eq((char *)log.data, "m:2@0 INLINED\nm:5@6 INLINED\nm:5@6 INLINED\n");
    bytes_free(&file);
    bytes_free(&log);
}

Test(standard_frames, the_earliest_definition_holds_for_methods_that_are_cached_in_advance)
{
    enum { MANY = 300 }; /* stacks, which are decoded in several runs */
    struct chunk *c = chunk_begin(PLAIN_LAYOUT);
    for (uint64_t key = 1; key <= MANY; key++) {
        define_constant(c, "jdk.types.Method", key, v_struct({"name", v_text("early")}));
        define_constant(c, "jdk.types.Method", key, v_struct({"name", v_text("late")}));
        struct value frame = v_struct({"method", v_key(key)}, {"type", v_text("Native")});
        add_event(c, "jdk.ExecutionSample",
                  FIELDS({"stackTrace", v_struct({"frames", v_array(&frame, 1)})}));
    }
    struct bytes file = {0};
    chunk_end(c, &file);
    jfrf_profile *profile;
    cr_assert_eq(jfrf_read_buffer(file.data, file.size, NULL, &profile, NULL), JFRF_OK);
    const jfrf_row *row = jfrf_profile_row(profile, JFRF_TABLE_METHODS, 0);
    cr_expect_str_eq(row->name, "early");
    cr_expect_eq(row->self.count, MANY);
    jfrf_profile_free(profile);
    bytes_free(&file);
}
