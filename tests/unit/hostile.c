/* Small files that invite endless or quadratic work. */
#include "support/builder.h"
#include "support/legacy_builder.h"
#include "support/outputs.h"
#include "support/reports.h"

#include <criterion/criterion.h>
#include <jfrframes.h>
#include <stdio.h>

static struct chunk *chunk_with_a_sample(void)
{
    struct chunk *c = chunk_begin(PLAIN_LAYOUT);
    add_sample(c, (struct sample){FRAMES("A.main()V")});
    return c;
}

/* Expects a warning that holds `warning`, or with NULL none. */
static jfrf_profile *read_file_of(struct bytes *file, const char *warning)
{
    jfrf_options options = {.size = sizeof options, .by = JFRF_BY_CLASS, .memory_limit = 256 << 20};
    jfrf_profile *profile;
    jfrf_error error;
    cr_assert_eq(jfrf_read_buffer(file->data, file->size, &options, &profile, &error), JFRF_OK,
                 "%s", error.message);
    bytes_free(file);
    const char *first = jfrf_profile_warning(profile, 0);
    cr_expect(warning ? first && strstr(first, warning) : !first, "%s", first ? first : "none");
    return profile;
}

static jfrf_profile *read_chunk(struct chunk *c, const char *warning)
{
    struct bytes file = {0};
    chunk_end(c, &file);
    return read_file_of(&file, warning);
}

static void expect_samples(jfrf_profile *profile, uint64_t count)
{
    cr_expect_eq(jfrf_profile_summary(profile)->samples.count, count);
    cr_expect_eq(jfrf_profile_summary(profile)->without_stack.count, 0);
    jfrf_profile_free(profile);
}

static struct value long_text(void)
{
    static char text[1 << 19];
    return v_sized_text(memset(text, 'x', sizeof text), sizeof text);
}

Test(hostile, types_that_contain_each_other_end_at_the_nesting_limit)
{
    struct chunk *c = chunk_with_a_sample();
    declare_type(c, "Egg", "left:Hen right:Hen");
    declare_type(c, "Hen", "left:Egg right:Egg");
    define_constant(c, "Egg", 1, v_raw("", 0));
    expect_samples(read_chunk(c, "--limit nesting"), 1);
}

/* Each level has eight of the next, and the last is empty: 8 to the power of `levels` nothings. */
Test(hostile, a_tree_of_empty_types_takes_no_work_at_any_depth)
{
    for (int levels = 30; levels <= 36; levels++) {
        struct chunk *c = chunk_with_a_sample();
        for (int level = 0; level <= levels; level++) {
            char name[16], fields[256] = "", *end = fields;
            snprintf(name, sizeof name, "T%d", level);
            for (int i = 0; i < 8 && level < levels; i++)
                end += snprintf(end, 32, "f%d:T%d ", i, level + 1);
            declare_type(c, name, fields);
        }
        define_constant(c, "T0", 1, v_raw("", 0));
        expect_samples(read_chunk(c, NULL), 1);
    }
}

Test(hostile, an_endless_array_of_empty_elements_takes_no_work)
{
    struct chunk *c = chunk_with_a_sample();
    declare_type(c, "Nothing", "");
    declare_type(c, "Wrapper", "a:Nothing b:Nothing");
    declare_type(c, "Lists", "plain:Nothing[] wrapped:Wrapper[]");
    struct value endless = v_raw("\xff\xff\xff\xff\xff\xff\xff\xff\x7f", 9);
    define_constant(c, "Lists", 1, v_struct({"plain", endless}, {"wrapped", endless}));
    expect_samples(read_chunk(c, NULL), 1);
}

Test(hostile, an_endless_stack_of_empty_frames_allocates_nothing)
{
    struct chunk *c = chunk_begin(PLAIN_LAYOUT);
    declare_type(c, "jdk.types.StackFrame", "");
    struct value stack = v_struct({"frames", v_raw("\xff\xff\xff\xff\x07", 5)});
    add_event(c, "jdk.ExecutionSample", FIELDS({"stackTrace", stack}));
    jfrf_profile *profile = read_chunk(c, NULL);
    cr_expect_eq(jfrf_profile_summary(profile)->without_stack.count, 1);
    jfrf_profile_free(profile);
}

static void add_sample_in(struct chunk *c, struct value method)
{
    struct value frame = v_struct({"method", method});
    add_event(c, "jdk.ExecutionSample",
              FIELDS({"stackTrace", v_struct({"frames", v_array(&frame, 1)})}));
}

Test(hostile, names_that_refer_to_themselves_are_unknown)
{
    const char *const symbols[] = {"string:jdk.types.Symbol*", "string:java.lang.String"};
    for (size_t i = 0; i < COUNT_OF(symbols); i++) {
        struct chunk *c = chunk_begin(PLAIN_LAYOUT);
        declare_type(c, "jdk.types.Symbol", symbols[i]);
        define_constant(c, "java.lang.String", 7, v_key(7));
        define_constant(c, "jdk.types.Symbol", 7, v_struct({"string", v_key(7)}));
        define_constant(c, "java.lang.Class", 7,
                        v_struct({"classLoader", v_key(7)}, {"name", v_key(7)}));
        define_constant(c, "jdk.types.ClassLoader", 7, v_struct({"type", v_key(7)}));
        add_sample_in(c, v_struct({"type", v_key(7)}, {"name", v_key(7)}));
        jfrf_profile *profile = read_chunk(c, NULL);
        cr_expect_str_eq(jfrf_profile_row(profile, JFRF_TABLE_METHODS, 0)->name, "[unknown]");
        expect_samples(profile, 1);
    }
}

/* Spelt out, the last constant has 2 to the power of 200 leaves. */
Test(hostile, constants_that_double_at_each_step_are_not_expanded)
{
    struct chunk *c = chunk_begin(PLAIN_LAYOUT);
    declare_type(c, "jdk.types.Method", "type:jdk.types.Method* name:jdk.types.Method*");
    for (uint64_t key = 1; key <= 200; key++)
        define_constant(c, "jdk.types.Method", key,
                        v_struct({"type", v_key(key - 1)}, {"name", v_key(key - 1)}));
    add_sample_in(c, v_key(200));
    expect_samples(read_chunk(c, NULL), 1);
}

/* One sample, whose frames run through `methods` keys and as many lines. */
static void add_deep_sample(struct chunk *c, uint64_t depth, uint64_t methods, uint64_t key_step)
{
    struct bytes frames = {0};
    put_varint(&frames, depth, 1);
    for (uint64_t i = 0; i < depth; i++) {
        put_varint(&frames, (1 + i % methods) * key_step, 1);
        put_varint(&frames, i, 1);
        put_big_endian(&frames, 0, 2);
    }
    define_constant(c, "jdk.types.StackTrace", 1,
                    v_struct({"frames", v_raw(frames.data, frames.size)}));
    add_event(c, "jdk.ExecutionSample", FIELDS({"stackTrace", v_key(1)}));
    bytes_free(&frames);
}

Test(hostile, many_methods_that_share_any_long_name_meet_the_limit_on_references)
{
    const char *const shared[] = {"name", "descriptor", "type"};
    for (size_t i = 0; i < COUNT_OF(shared); i++) {
        struct chunk *c = chunk_begin(PLAIN_LAYOUT);
        define_constant(c, "jdk.types.Symbol", 1, long_text());
        define_constant(c, "java.lang.Class", 1, v_struct({"name", v_key(1)}));
        for (uint64_t key = 1; key <= 200; key++)
            define_constant(c, "jdk.types.Method", key, v_struct({shared[i], v_key(1)}));
        add_deep_sample(c, 200, 200, 1);
        jfrf_profile *profile = read_chunk(c, "--limit references");
        cr_expect_eq(jfrf_profile_summary(profile)->samples.count, 1);
        jfrf_profile_free(profile);
    }
}

Test(hostile, many_lines_in_a_class_with_a_long_name_meet_the_limit_on_references)
{
    struct chunk *c = chunk_begin(PLAIN_LAYOUT);
    define_constant(
        c, "jdk.types.Method", 1,
        v_struct({"type", v_struct({"name", long_text()})}, {"descriptor", v_text("()V")}));
    add_deep_sample(c, 60000, 1, 1);
    expect_samples(read_chunk(c, "--limit references"), 1);
}

/* It raises the chunk's budget, and packs to nothing. */
static void add_padding(struct chunk *c)
{
    static uint8_t padding[16 << 20];
    declare_event(c, "test.Padding", "");
    add_raw_event(c, type_id(c, "test.Padding"), padding, sizeof padding);
}

Test(hostile, padding_buys_no_more_methods_or_lines_with_a_long_name)
{
    const uint64_t method_counts[] = {1, 200};
    for (size_t i = 0; i < COUNT_OF(method_counts); i++) {
        struct chunk *c = chunk_begin(PLAIN_LAYOUT);
        add_padding(c);
        struct value type = intern_constant(c, "java.lang.Class", v_struct({"name", long_text()}));
        for (uint64_t key = 1; key <= method_counts[i]; key++)
            define_constant(c, "jdk.types.Method", key,
                            v_struct({"type", type}, {"descriptor", v_text("()V")}));
        add_deep_sample(c, i ? 200 : 2000, method_counts[i], 1);
        expect_samples(read_chunk(c, "--limit references"), 1);
    }
}

/* Samples of one method with a long name, which calls itself from one line. */
static const char *recursion_file(unsigned depth, unsigned samples)
{
    struct chunk *c = chunk_begin(PLAIN_LAYOUT);
    define_constant(c, "jdk.types.Method", 1, v_struct({"name", long_text()}));
    struct bytes frames = {0};
    put_varint(&frames, depth, 1);
    for (unsigned i = 0; i < depth; i++)
        put_big_endian(&frames, 0x01000000, 4);
    define_constant(c, "jdk.types.StackTrace", 1,
                    v_struct({"frames", v_raw(frames.data, frames.size)}));
    bytes_free(&frames);
    while (samples--)
        add_event(c, "jdk.ExecutionSample", FIELDS({"stackTrace", v_key(1)}));
    return save_chunks("long.jfr", c);
}

/* Spelt out, the stack has 30 GB. */
Test(hostile, a_deep_stack_of_a_long_name_is_small_or_refused_in_every_format)
{
    const char *path = recursion_file(60000, 1);
    const jfrf_format_info *info;
    for (jfrf_format format = 0; (info = jfrf_format_describe(format)); format++) {
        jfrf_options options = {sizeof options, .detail = info->detail, .memory_limit = 64 << 20};
        jfrf_profile *profile;
        jfrf_error error;
        cr_assert_eq(jfrf_read_path(path, &options, &profile, &error), JFRF_OK);
        struct bytes text = {0};
        jfrf_output output = {sizeof output, .format = format, .write = append_output,
                              .user = &text};
        jfrf_status status = jfrf_profile_write(profile, &output, &error);
        if (format == JFRF_FORMAT_COLLAPSED)
            cr_expect(status == JFRF_LIMIT_EXCEEDED &&
                      strstr(error.message, "--limit references") && !text.size);
        else
            cr_expect(status == JFRF_OK && text.size < 8 << 20, "%s", info->name);
        bytes_free(&text);
        jfrf_profile_free(profile);
    }
}

Test(hostile, a_long_name_is_written_as_often_as_the_limit_on_references_allows)
{
    /* The general way copies the name as it reads, which so low a limit would not allow. */
    cr_assert_eq(setenv("JFRFRAMES_WAYS", "fastest", true), 0);
    const char *path = recursion_file(3, 1);
    expect_exit(1, "--limit references", "-f", "collapsed", "--limit=references=1", path);
    struct outcome outcome = run_command("-f", "collapsed", "--limit=references=2", path);
    cr_expect_eq(strlen(outcome.out), 3 * (long_text().size + 1) + strlen("1\n"));
    outcome_free(&outcome);

    path = recursion_file(1, 7);
    expect_exit(3, "--limit references", "events", "--limit=references=3", path);
    expect_exit(0, "", "events", "--limit=references=4", path);
}

Test(hostile, a_frame_type_with_a_long_name_is_unknown)
{
    struct chunk *c = chunk_begin(PLAIN_LAYOUT);
    struct value frame = v_struct({"type", long_text()});
    add_event(c, "jdk.ExecutionSample",
              FIELDS({"stackTrace", v_struct({"frames", v_array(&frame, 1)})}));
    jfrf_profile *profile = read_chunk(c, "counts as UNKNOWN");
    cr_expect_eq(jfrf_profile_frame_type(profile, JFRF_UNKNOWN)->self.count, 1);
    expect_samples(profile, 1);
}

/* The steps defeat tables that take a key's low bits, fold its halves, or multiply it by the golden
 * ratio, whose inverse the third is. The last makes all keys equal. */
Test(hostile, keys_chosen_to_collide_are_all_found)
{
    enum { METHODS = 40000 };
    const uint64_t steps[] = {1ULL << 40, (1ULL << 32) + 1, 0xF1DE83E19937733D, 0};
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        struct chunk *c = chunk_begin(PLAIN_LAYOUT);
        struct value name = intern_constant(c, "jdk.types.Symbol", v_text("found"));
        for (uint64_t n = 1; n <= METHODS; n++)
            define_constant(c, "jdk.types.Method", n * steps[i], v_struct({"name", name}));
        add_deep_sample(c, METHODS, METHODS, steps[i]);
        jfrf_profile *profile = read_chunk(c, NULL);
        cr_expect_str_eq(jfrf_profile_row(profile, JFRF_TABLE_METHODS, 0)->name, "found");
        cr_expect_null(jfrf_profile_row(profile, JFRF_TABLE_METHODS, 1), "a key was not found");
        expect_samples(profile, 1);
    }
}

/* Conversion replaces each `object` by its fields, for every type that shares the struct. */
Test(hostile, old_types_that_share_many_empty_structs_are_refused)
{
    enum { MANY = 2000 };
    struct bytes fields = {0}, file = {0};
    for (int i = 0; i < MANY; i++)
        put_bytes(&fields, "object:14#0 ", strlen("object:14#0 "));
    struct legacy l = {0};
    legacy_producer(&l, "http://www.oracle.com/jrockit/jvm/");
    legacy_struct(&l, "");
    unsigned shared = legacy_struct(&l, (const char *)fields.data);
    for (unsigned id = 100; id < 100 + MANY; id++) {
        legacy_event_type(&l, id, "java/object_alloc_in_new_tla", 0, "");
        l.event_types.items.size -= 8; /* its struct's number, and an unused word */
        put_big_endian(&l.event_types.items, (uint64_t)shared << 32, 8);
    }
    legacy_end(&l, &file);
    jfrf_profile *profile;
    jfrf_error error;
    cr_assert_eq(jfrf_read_buffer(file.data, file.size, NULL, &profile, &error), JFRF_CORRUPT);
    cr_expect(strstr(error.message, "more fields than"), "%s", error.message);
    bytes_free(&fields);
    bytes_free(&file);
}

Test(hostile, a_name_is_never_cut_inside_a_character)
{
    struct chunk *c = chunk_begin(PLAIN_LAYOUT);
    add_event(c, "jdk.JVMInformation", FIELDS({"jvmVersion", v_text("() for os1注文注文注文-x")}));
    add_sample_in(c, v_struct({"type", v_class("[L注文")}, {"descriptor", v_text("()V")}));
    jfrf_profile *profile = read_chunk(c, NULL);
    cr_expect_str_eq(jfrf_profile_row(profile, JFRF_TABLE_METHODS, 0)->class_name, "L注文[]");
    cr_expect_str_eq(jfrf_profile_summary(profile)->recording->os, "os1");
    expect_samples(profile, 1);
}
