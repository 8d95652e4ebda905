/* Methods that are laid out as usual, and names in ASCII, are resolved in their own way. Any others
 * must come out as well. */
#include "support/inputs.h"
#include "support/outputs.h"

#include <criterion/criterion.h>

#define TYPE "type:java.lang.Class* "
#define NAME "name:jdk.types.Symbol* "
#define DESCRIPTOR "descriptor:jdk.types.Symbol* "

static bool log_leaf(void *log, const jfrf_sample *sample)
{
    const jfrf_frame *leaf = jfrf_sample_frame(sample, 0);
    put_format(log, "%s %s %s:%d\n", leaf->class_name, leaf->name, leaf->descriptor, leaf->line);
    return true;
}

static void add_leaf(struct chunk *c, struct value method)
{
    struct value frame =
        v_struct({"method", method}, {"lineNumber", v_int(7)}, {"type", v_text("Interpreted")});
    add_event(c, "jdk.ExecutionSample",
              FIELDS({"stackTrace", v_struct({"frames", v_array(&frame, 1)})}));
}

static jfrf_profile *read_leaves(struct chunk *c, const char *expected, const char *context)
{
    struct bytes file = {0}, log = {0};
    chunk_end(c, &file);
    jfrf_reader *reader = new_reader(
        (jfrf_options){.detail = JFRF_DETAIL_STACKS, .on_sample = log_leaf, .user = &log});
    cr_assert_eq(jfrf_reader_add_buffer(reader, "methods", file.data, file.size, NULL), JFRF_OK);
    jfrf_profile *profile = finish_reader(reader);
    cr_expect(log.size && strcmp((char *)log.data, expected) == 0, "%s: %.200s", context, log.data);
    bytes_free(&file);
    bytes_free(&log);
    return profile;
}

Test(method_pools, any_layout_gives_the_same_methods)
{
    static const char *const layouts[] = {
        TYPE NAME DESCRIPTOR "modifiers:int hidden:boolean",
        TYPE NAME DESCRIPTOR "modifiers:int",
        TYPE NAME DESCRIPTOR "modifiers:short",
        TYPE NAME DESCRIPTOR "hidden:boolean modifiers:int",
        TYPE DESCRIPTOR NAME "modifiers:int",
        "hidden:boolean " TYPE NAME DESCRIPTOR "modifiers:int",
        "type:java.lang.Class " NAME DESCRIPTOR "modifiers:int",
        TYPE "name:java.lang.String " DESCRIPTOR "modifiers:int",
        TYPE NAME "descriptor:java.lang.String modifiers:int",
        TYPE "name:java.lang.String* descriptor:java.lang.String* modifiers:int",
    };
    static const char *const methods[][3] = {{"a/B", "run", "(I)V"},
                                             {"lib/c.so.6", "read", "()L;"},
                                             {"", "do_idle", "(Lk;)L;"},
                                             {"run", NULL, "()V"}};
    enum { PUBLIC_NATIVE = 0x101 };
    for (size_t i = 0; i < COUNT_OF(layouts); i++) {
        struct chunk *c = chunk_begin(PLAIN_LAYOUT);
        declare_type(c, "jdk.types.Method", layouts[i]);
        for (size_t m = 0; m < COUNT_OF(methods); m++)
            add_leaf(c, v_struct({"type", v_class(methods[m][0])}, {"name", v_text(methods[m][1])},
                                 {"descriptor", v_text(methods[m][2])},
                                 {"modifiers", v_int(PUBLIC_NATIVE)}));
        jfrf_profile *profile =
            read_leaves(c, "a.B run (I)V:7\nlib/c.so.6 read :0\n do_idle :0\nrun [unknown] ()V:7\n",
                        layouts[i]);
        jfrf_inspection *inspection;
        cr_assert_eq(jfrf_inspection_new(profile, "a.B.run", 0, &inspection, NULL), JFRF_OK);
        cr_expect_eq(jfrf_inspection_method(inspection, 0)->flags, PUBLIC_NATIVE, "%s", layouts[i]);
        jfrf_inspection_free(inspection);
        jfrf_profile_free(profile);
    }
}

Test(method_pools, a_character_beyond_ascii_is_decoded_at_any_place_in_a_name)
{
    static const struct {
        const char *recorded;
        size_t size;
        enum string_encoding encoding;
        const char *given;
    } cases[] = {
        {"\0", 1, STRINGS_UTF8, "\uFFFD"},   {"\x80", 1, STRINGS_UTF8, "\uFFFD"},
        {"\xFF", 1, STRINGS_UTF8, "\uFFFD"}, {"é", 2, STRINGS_LATIN1, "é"},
        {"y", 1, STRINGS_LATIN1, "y"},       {"y", 1, STRINGS_UTF16, "y"},
        {"y", 1, STRINGS_POOLED, "y"},
    };
    static const char plain[] = "abcdefghijklmnopq";
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct chunk *c = chunk_begin((struct layout){.strings = cases[i].encoding});
        struct bytes expected = {0}, name = {0};
        for (int others = 0; others < (int)sizeof plain; others++) {
            for (int at = 0; at <= others; at++) {
                name.size = 0;
                put_bytes(&name, plain, (size_t)at);
                put_bytes(&name, cases[i].recorded, cases[i].size);
                put_bytes(&name, plain, (size_t)(others - at));
                add_leaf(c, v_struct({"type", v_class("A")},
                                     {"name", v_sized_text(name.data, name.size)},
                                     {"descriptor", v_text("()V")}));
                put_format(&expected, "A %.*s%s%.*s ()V:7\n", at, plain, cases[i].given,
                           others - at, plain);
            }
        }
        jfrf_profile_free(read_leaves(c, (char *)expected.data, cases[i].given));
        bytes_free(&expected);
        bytes_free(&name);
    }
}
