/* Reading class files, whole and damaged, and their disassembly. */
#include "bytecode/instructions.h"
#include "support/classes.h"

#include <criterion/criterion.h>

static jfrf_error error;

/* Takes `bytes` over. */
static jfrf_status status_of(struct bytes bytes)
{
    jfrf_class *java_class;
    jfrf_status status = jfrf_class_read(bytes.data, bytes.size, NULL, &java_class, &error);
    cr_expect_eq(java_class == NULL, status != JFRF_OK);
    jfrf_class_free(java_class);
    bytes_free(&bytes);
    return status;
}

static jfrf_class *class_of(const struct class_method *methods, size_t count)
{
    struct bytes bytes = {0};
    put_class(&bytes, "a/B$C", methods, count);
    jfrf_class *java_class;
    cr_assert_eq(jfrf_class_read(bytes.data, bytes.size, NULL, &java_class, &error), JFRF_OK, "%s",
                 error.message);
    bytes_free(&bytes);
    return java_class;
}

static void expect_corrupt(struct class_method method, const char *words)
{
    struct bytes bytes = {0};
    put_class(&bytes, "a/B", &method, 1);
    cr_expect_eq(status_of(bytes), JFRF_CORRUPT, "%s", words);
    cr_expect(strstr(error.message, words) && strstr(error.message, "run"), "%s", error.message);
}

Test(class_files, methods_are_found_by_name_and_descriptor)
{
    const struct class_method methods[] = {
        {CODE(OP_RETURN), .name = "f"},
        {CODE(OP_NOP, OP_RETURN), "f", "(I)V", JFRF_METHOD_STATIC, .max_locals = 3},
        {.name = "\xED\xA0\xBD\xED\xB8\x80", .flags = JFRF_METHOD_NATIVE}, /* modified UTF-8 */
    };
    jfrf_class *java_class = class_of(methods, COUNT_OF(methods));
    const jfrf_java_method *method;
    cr_assert_eq(jfrf_class_find_method(java_class, "f", "(I)V", &method, NULL), JFRF_OK);
    cr_expect_eq(method, jfrf_class_method(java_class, 1));
    cr_expect_str_eq(method->class_name, "a.B$C");
    cr_expect(method->code_size == 2 && method->max_locals == 3 && method->max_stack == 4);
    cr_expect_eq(method->flags, JFRF_METHOD_STATIC);
    cr_assert_eq(jfrf_class_find_method(java_class, "\U0001F600", "()V", &method, NULL), JFRF_OK);
    cr_expect_eq(method->code_size, 0);
    cr_expect_null(jfrf_class_method(java_class, 3));
    cr_expect_eq(jfrf_class_find_method(java_class, "f", "(J)V", &method, &error), JFRF_NOT_FOUND);
    cr_expect_str_eq(error.message, "a.B$C has no method f(J)V");
    jfrf_class_free(java_class);
}

Test(class_files, a_later_version_is_blamed_only_when_it_cannot_be_read)
{
    enum { MAJOR_VERSION = 7, FIRST_TAG = 10 };
    for (uint8_t version = 45; version <= 70; version++) {
        struct bytes sound = example_class(), strange = example_class();
        sound.data[MAJOR_VERSION] = strange.data[MAJOR_VERSION] = version;
        strange.data[FIRST_TAG] = 99;
        cr_expect_eq(status_of(sound), JFRF_OK);
        cr_expect_eq(status_of(strange), version <= 69 ? JFRF_CORRUPT : JFRF_UNSUPPORTED);
    }
}

Test(class_files, every_cut_is_noticed)
{
    struct bytes whole = example_class();
    for (size_t size = 0; size < whole.size; size++) {
        struct bytes cut = example_class();
        cut.size = size;
        cr_expect_eq(status_of(cut), size < 4 ? JFRF_CORRUPT : JFRF_TRUNCATED, "at %zu", size);
    }
    bytes_free(&whole);
}

Test(class_files, malformed_instructions_are_refused_with_their_index)
{
    const struct bytes codes[] = {
        CODE(OP_NOP, 202),
        CODE(OP_NOP, OP_SIPUSH, 0),
        CODE(OP_NOP, OP_WIDE),
        CODE(OP_NOP, OP_WIDE, OP_NOP),
        CODE(OP_NOP, OP_WIDE, OP_WIDE, OP_ALOAD, U2(0)),
        CODE(OP_NOP, OP_TABLESWITCH, 0, 0, U4(-1), U4(1), U4(0)),
        CODE(OP_NOP, OP_TABLESWITCH, 0, 0, U4(-1), U4(INT32_MIN), U4(INT32_MAX), U4(-1)),
        CODE(OP_NOP, OP_LOOKUPSWITCH, 0, 0, U4(-1), U4(-1)),
        CODE(OP_NOP, OP_LOOKUPSWITCH, 0, 0, U4(-1), U4(INT32_MAX)),
    };
    for (size_t i = 0; i < COUNT_OF(codes); i++)
        expect_corrupt((struct class_method){.code = codes[i]}, "index 1: the instruction is");
}

Test(class_files, branches_slots_and_handlers_must_fit_the_code)
{
    const struct bytes branches[] = {
        CODE(OP_GOTO, U2(-1)),
        CODE(OP_GOTO, U2(1)),
        CODE(OP_JSR, U2(3)),
        CODE(OP_GOTO_W, U4(1 << 16)),
        CODE(OP_LOOKUPSWITCH, 0, 0, 0, U4(0), U4(1), U4(0), U4(INT32_MAX)),
    };
    for (size_t i = 0; i < COUNT_OF(branches); i++)
        expect_corrupt((struct class_method){.code = branches[i]}, "leads to no instruction");

    const struct bytes slots[] = {CODE(OP_ALOAD, 8), CODE(OP_LSTORE, 7), CODE(OP_RET, 8),
                                  CODE(OP_WIDE, OP_IINC, U2(256), U2(1))};
    for (size_t i = 0; i < COUNT_OF(slots); i++)
        expect_corrupt((struct class_method){.code = slots[i]}, "past the method's locals");

    const struct bytes handlers[] = {CODE(HANDLER(1, 2, 2)), CODE(HANDLER(0, 1, 2)),
                                     CODE(HANDLER(0, 4, 2)), CODE(HANDLER(0, 2, 3))};
    for (size_t i = 0; i < COUNT_OF(handlers); i++)
        expect_corrupt(
            (struct class_method){CODE(OP_BIPUSH, 0, OP_RETURN), .handlers = handlers[i]},
            "a handler does not fit");
}

Test(class_files, code_has_at_most_65535_bytes)
{
    static uint8_t nops[65536];
    expect_corrupt((struct class_method){.code = {nops, sizeof nops, 0}}, "wrong size");
    jfrf_class *java_class = class_of(&(struct class_method){.code = {nops, 65535, 0}}, 1);
    cr_expect_eq(jfrf_class_method(java_class, 0)->code_size, 65535);
    jfrf_class_free(java_class);
}

Test(class_files, lines_and_variables_cover_their_ranges_in_any_order)
{
    const struct class_method built = {CODE(OP_NOP, OP_NOP, OP_NOP, OP_NOP, OP_NOP, OP_RETURN),
                                       .lines = CODE(LINE(3, 7), LINE(1, 40000)),
                                       .variables =
                                           VARIABLES({"late", 1, 4, 2}, {"this", 0, 0, 6},
                                                     {"early", 1, 1, 2}, {"unused", 0, 2, 0})};
    jfrf_class *java_class = class_of(&built, 1);
    const jfrf_java_method *method = jfrf_class_method(java_class, 0);
    const int32_t lines[] = {0, 40000, 40000, 7, 7, 7, 0};
    const char *const names[] = {"-", "early", "early", "-", "late", "late", "-"};
    for (uint32_t bci = 0; bci < COUNT_OF(lines); bci++) {
        const char *name = jfrf_slot_name(method, bci, 1);
        cr_expect_str_eq(name ? name : "-", names[bci]);
        cr_expect_eq(jfrf_line_of_index(method, bci), lines[bci]);
    }
    cr_assert_not_null(jfrf_slot_name(method, 3, 0), "an empty range hides nothing");
    cr_expect_str_eq(jfrf_slot_name(method, 3, 0), "this");
    cr_expect_null(jfrf_slot_name(method, 4, 2));
    cr_expect_null(jfrf_slot_name(method, 4, 65537));
    jfrf_class_free(java_class);
}

Test(class_files, every_form_of_operand_is_shown_as_printable_text)
{
    const struct {
        struct bytes code;
        const char *text;
    } cases[] = {
        {CODE(OP_ALOAD_3), "aload_3"},
        {CODE(OP_BIPUSH, 0xFF), "bipush -1"},
        {CODE(OP_SIPUSH, U2(-300)), "sipush -300"},
        {CODE(OP_WIDE, OP_ALOAD, U2(7)), "aload_w 7"},
        {CODE(OP_IINC, 1, 0xFE), "iinc 1, -2"},
        {CODE(OP_WIDE, OP_IINC, U2(1), U2(-1000)), "iinc_w 1, -1000"},
        {CODE(OP_GOTO_W, U4(5), OP_RETURN), "goto_w 5"},
        {CODE(OP_NEWARRAY, 11), "newarray long"},
        {CODE(OP_NEWARRAY, 12), "newarray ?"},
        {CODE(OP_MULTIANEWARRAY, U2(CONSTANT_CLASS), 2), "multianewarray a/B, 2"},
        {CODE(OP_INVOKEINTERFACE, U2(CONSTANT_METHOD), 1, 0), "invokeinterface a/B.f:()V"},
        {CODE(OP_INVOKEDYNAMIC, U2(CONSTANT_CALL_SITE), 0, 0), "invokedynamic #3:f:()V"},
        {CODE(OP_LDC, CONSTANT_STRING), "ldc \"\\\"\\n\\u001b\""},
        {CODE(OP_LDC, CONSTANT_INTEGER), "ldc -7"},
        {CODE(OP_LDC, CONSTANT_FLOAT), "ldc 0.1f"},
        {CODE(OP_LDC, CONSTANT_NAN), "ldc NaN"},
        {CODE(OP_LDC, CONSTANT_HANDLE), "ldc a/B.f:()V"},
        {CODE(OP_LDC, CONSTANT_CYCLE), "ldc <bad constant>"},
        {CODE(OP_LDC_W, U2(65535)), "ldc_w <bad constant>"},
        {CODE(OP_LDC2_W, U2(CONSTANT_LONG)), "ldc2_w 4294967296l"},
        {CODE(OP_LDC2_W, U2(CONSTANT_DOUBLE)), "ldc2_w -2.5d"},
        {CODE(OP_TABLESWITCH, 0, 0, 0, U4(25), U4(-1), U4(0), U4(0), U4(24), OP_NOP, OP_RETURN),
         "tableswitch { -1: 0, 0: 24, default: 25 }"},
        {CODE(OP_LOOKUPSWITCH, 0, 0, 0, U4(20), U4(1), U4(-9), U4(0), OP_RETURN),
         "lookupswitch { -9: 0, default: 20 }"},
    };
    struct jfrf_context context;
    jfrf_context_init(&context, NULL, 0);
    struct jfrf_buffer text = {.context = &context};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        jfrf_class *java_class = class_of(&(struct class_method){.code = cases[i].code}, 1);
        const jfrf_java_method *method = jfrf_class_method(java_class, 0);
        struct jfrf_instruction at = {0};
        cr_assert(jfrf_next_instruction(method, &at));
        jfrf_put_instruction(jfrf_buffer_reset(&text), method, &at);
        cr_expect_str_eq(jfrf_buffer_text(&text), cases[i].text);
        jfrf_class_free(java_class);
    }
    jfrf_buffer_release(&text);
}

Test(class_files, wrong_calls_give_a_status)
{
    jfrf_class *java_class = class_of(&(struct class_method){.code = CODE(OP_RETURN)}, 1), *other;
    const jfrf_java_method *method = jfrf_class_method(java_class, 0), *found;
    const jfrf_class *found_class;
    const jfrf_class_options no_size = {0};
    jfrf_classpath *classpath;
    jfrf_slot_map *map;
    jfrf_slots slots;
    const jfrf_status statuses[] = {
        jfrf_class_read(NULL, 1, NULL, &other, NULL),
        jfrf_class_read("", 0, NULL, NULL, NULL),
        jfrf_class_read("", 0, &no_size, &other, NULL),
        jfrf_class_find_method(NULL, "run", "()V", &found, NULL),
        jfrf_class_find_method(java_class, NULL, "()V", &found, NULL),
        jfrf_class_find_method(java_class, "run", NULL, &found, NULL),
        jfrf_class_find_method(java_class, "run", "()V", NULL, NULL),
        jfrf_classpath_open(NULL, NULL, &classpath, NULL),
        jfrf_classpath_open("", NULL, NULL, NULL),
        jfrf_classpath_open("", &no_size, &classpath, NULL),
        jfrf_classpath_find_class(NULL, "a.B", &found_class, NULL),
        jfrf_classpath_find_method(NULL, "a.B", "run", "()V", &found, NULL),
        jfrf_slot_map_new(NULL, &map, NULL),
        jfrf_slot_map_new(method, NULL, NULL),
        jfrf_live_references(NULL, 0, &slots, NULL),
        jfrf_argument_references(NULL, true, &slots, NULL),
        jfrf_argument_references("()V", true, NULL, NULL),
    };
    for (size_t i = 0; i < COUNT_OF(statuses); i++)
        cr_expect_eq(statuses[i], JFRF_INVALID_ARGUMENT, "call %zu", i);
    cr_expect(!other && !found && !found_class && !classpath && !map);
    cr_expect(!jfrf_class_method(NULL, 0) && !jfrf_slot_name(NULL, 0, 0));
    jfrf_class_free(java_class);
}
