#include "support/classes.h"

#include <criterion/criterion.h>
#include <jfrframes.h>
#include <stdio.h>

static jfrf_error error;
static jfrf_class *java_class;
static jfrf_slot_map *map;

static void forget(void)
{
    jfrf_slot_map_free(map);
    jfrf_class_free(java_class);
}

TestSuite(slot_maps, .fini = forget);

/* Under a memory limit, which no method should come near. */
static jfrf_status analyse(struct class_method method)
{
    forget();
    struct bytes bytes = {0};
    put_class(&bytes, "a/B", &method, 1);
    jfrf_class_options options = {sizeof options, .memory_limit = 128 << 20};
    cr_assert_eq(jfrf_class_read(bytes.data, bytes.size, &options, &java_class, &error), JFRF_OK,
                 "%s", error.message);
    bytes_free(&bytes);
    return jfrf_slot_map_new(jfrf_class_method(java_class, 0), &map, &error);
}

static void analyse_code(struct bytes code)
{
    cr_assert_eq(analyse((struct class_method){code, .max_locals = 65535}), JFRF_OK);
}

static void expect_slots(const jfrf_slots *slots, const char *expected)
{
    char text[100] = "";
    for (uint32_t slot = 0; slot < slots->count; slot++)
        if (jfrf_slots_has(slots, slot))
            snprintf(strchr(text, 0), sizeof text - strlen(text), *text ? " %u" : "%u", slot);
    cr_expect_str_eq(text, expected);
}

static void expect_live(uint32_t bci, const char *expected)
{
    jfrf_slots slots;
    cr_assert_eq(jfrf_live_references(map, bci, &slots, &error), JFRF_OK, "%s", error.message);
    expect_slots(&slots, expected);
}

static void repeat(struct bytes *out, struct bytes part, size_t times)
{
    while (times--)
        put_bytes(out, part.data, part.size);
}

Test(slot_maps, long_and_double_arguments_take_two_slots)
{
    jfrf_slots slots;
    cr_assert_eq(jfrf_argument_references("(JLa/B;D[JI[[La;)V", false, &slots, NULL), JFRF_OK);
    expect_slots(&slots, "0 3 6 8");
    cr_expect_eq(slots.count, 9);
    cr_assert_eq(jfrf_argument_references("(JLa/B;)La/B;", true, &slots, NULL), JFRF_OK);
    expect_slots(&slots, "2");
}

Test(slot_maps, arguments_take_at_most_255_slots)
{
    char longs[128] = "", descriptor[140];
    memset(longs, 'J', 127);
    jfrf_slots slots;
    snprintf(descriptor, sizeof descriptor, "(%s[I)V", longs);
    cr_assert_eq(jfrf_argument_references(descriptor, true, &slots, NULL), JFRF_OK);
    expect_slots(&slots, "254");
    snprintf(descriptor, sizeof descriptor, "(%sJ)V", longs);
    cr_expect_eq(jfrf_argument_references(descriptor, true, &slots, NULL), JFRF_INVALID_ARGUMENT);
}

Test(slot_maps, malformed_descriptors_are_refused)
{
    const char *const bad[] = {"",     "V",     "(",     "()",   "(I",   "(V)V", "([)V",
                               "()[V", "(L;)V", "(La)V", "()VV", "(Q)V", "()La"};
    jfrf_slots slots;
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        cr_expect_eq(jfrf_argument_references(bad[i], true, &slots, NULL), JFRF_INVALID_ARGUMENT,
                     "%s", bad[i]);
}

Test(slot_maps, a_slot_lives_from_its_store_to_its_last_read_as_a_reference)
{
    analyse_code(CODE(OP_ALOAD_0, OP_ASTORE_1, OP_ILOAD, 2, OP_ALOAD_1, OP_ARETURN, OP_ALOAD_3));
    expect_live(0, "0");
    expect_live(1, "");
    expect_live(2, "1");
    expect_live(5, "");
    expect_live(6, "3");
}

Test(slot_maps, a_two_slot_store_kills_both_slots)
{
    analyse_code(CODE(OP_FSTORE, 2, OP_DSTORE, 3, OP_LSTORE_0, OP_ALOAD_0, OP_ALOAD_1, OP_ALOAD_2,
                      OP_ALOAD_3, OP_ALOAD, 4, OP_ALOAD, 5));
    expect_live(4, "2 3 4 5");
    expect_live(2, "2 5");
    expect_live(0, "5");
}

Test(slot_maps, wide_reaches_the_last_slot)
{
    analyse_code(CODE(OP_WIDE, OP_LSTORE, U2(255), OP_WIDE, OP_IINC, U2(9), U2(1), OP_WIDE,
                      OP_ALOAD, U2(256), OP_WIDE, OP_ALOAD, U2(65534), OP_ARETURN));
    expect_live(0, "65534");
    expect_live(4, "256 65534");
}

// clang-format off
Test(slot_maps, a_loop_carries_slots_back)
{
    analyse_code(CODE(/*  0 */ OP_ALOAD_1,
                      /*  1 */ OP_IFEQ, U2(9),
                      /*  4 */ OP_ASTORE_2,
                      /*  5 */ OP_GOTO_W, U4(-5),
                      /* 10 */ OP_ALOAD_2,
                      /* 11 */ OP_ARETURN));
    expect_live(4, "1");
    expect_live(5, "1 2");
    expect_live(10, "2");
}

Test(slot_maps, a_switch_leads_to_its_cases_and_no_further_at_any_alignment)
{
    for (unsigned bci = 0; bci < 8; bci++) {
        unsigned at = bci % 4, end = 24 - at; /* both switches end 24 bytes past the alignment */
        struct bytes code = {0};
        repeat(&code, CODE(OP_NOP), at);
        repeat(&code, CODE(bci < 4 ? OP_TABLESWITCH : OP_LOOKUPSWITCH), 1);
        repeat(&code, CODE(0), 3 - at);
        repeat(&code, bci < 4 ? CODE(U4(end + 2), U4(7), U4(8), U4(end + 4), U4(end + 6))
                              : CODE(U4(end + 2), U4(1), U4(7), U4(end + 6), U4(0)), 1);
        repeat(&code, CODE(OP_ALOAD_0, OP_ARETURN, OP_ALOAD_1, OP_ARETURN, OP_ALOAD_2, OP_ARETURN,
                           OP_ALOAD_3, OP_ARETURN), 1);
        analyse_code(code);
        expect_live(at, bci < 4 ? "1 2 3" : "1 3");
        bytes_free(&code);
    }
}

Test(slot_maps, a_handler_is_reached_before_the_instruction_writes)
{
    const struct class_method method = {
        CODE(/* 0 */ OP_ASTORE_1,
             /* 1 */ OP_ASTORE_2, /* covered */
             /* 2 */ OP_RETURN,
             /* 3 */ OP_ALOAD_1, OP_ALOAD_2, OP_ATHROW),
        .handlers = CODE(HANDLER(1, 2, 3))};
    cr_assert_eq(analyse(method), JFRF_OK);
    expect_live(0, "2");
    expect_live(1, "1 2");
    expect_live(2, "");
}

Test(slot_maps, a_subroutine_returns_to_each_of_its_callers)
{
    analyse_code(CODE(/*  0 */ OP_JSR, U2(13),
                      /*  3 */ OP_ALOAD_0, OP_ALOAD_3, OP_ARETURN,
                      /*  6 */ OP_JSR_W, U4(7),
                      /* 11 */ OP_ALOAD_1, OP_ARETURN,
                      /* 13 */ OP_ASTORE, 4,
                      /* 15 */ OP_ALOAD_2,
                      /* 16 */ OP_ASTORE_3,
                      /* 17 */ OP_RET, 4));
    expect_live(17, "0 1 3"); /* a return address is no reference */
    expect_live(0, "0 1 2");
    expect_live(3, "0 3");
}

Test(slot_maps, subroutines_that_share_a_slot_stay_apart)
{
    analyse_code(CODE(/*  0 */ OP_JSR, U2(10),
                      /*  3 */ OP_ALOAD_0,
                      /*  4 */ OP_ASTORE_1,
                      /*  5 */ OP_JSR, U2(11),
                      /*  8 */ OP_ALOAD_1, OP_ARETURN,
                      /* 10 */ OP_ASTORE_3,
                      /* 11 */ OP_IFEQ, U2(-6), /* as a break does */
                      /* 14 */ OP_RET, 3,
                      /* 16 */ OP_ASTORE_3,
                      /* 17 */ OP_RET, 3));
    expect_live(14, "0");
    expect_live(17, "1");
}

Test(slot_maps, a_ret_may_leave_two_subroutines)
{
    analyse_code(CODE(/*  0 */ OP_JSR, U2(5),
                      /*  3 */ OP_ALOAD_0, OP_ARETURN,
                      /*  5 */ OP_ASTORE_2,
                      /*  6 */ OP_JSR, U2(5),
                      /*  9 */ OP_ALOAD_1, OP_ARETURN,
                      /* 11 */ OP_ASTORE_3,
                      /* 12 */ OP_RET, 2));
    expect_live(0, "0");
    expect_live(12, "0");
}
// clang-format on

Test(slot_maps, an_index_that_is_no_instruction_is_named)
{
    analyse_code(CODE(OP_NOP, OP_SIPUSH, U2(0), OP_RETURN));
    jfrf_slots slots;
    cr_expect_eq(jfrf_live_references(map, 3, &slots, &error), JFRF_INVALID_ARGUMENT);
    cr_expect_str_eq(error.message, "a.B.run: index 3 is inside the sipush at 1");
    cr_expect_eq(jfrf_live_references(map, 65536, &slots, &error), JFRF_INVALID_ARGUMENT);
    cr_expect_str_eq(error.message, "a.B.run: index 65536 is past the code, which has 5 bytes");

    cr_assert_eq(analyse((struct class_method){.flags = JFRF_METHOD_NATIVE}), JFRF_OK);
    cr_expect_eq(jfrf_live_references(map, 0, &slots, NULL), JFRF_INVALID_ARGUMENT);
}

Test(slot_maps, thousands_of_live_slots_are_all_kept)
{
    enum { LOADS = 16000 };
    struct bytes code = {0};
    for (unsigned i = 0; i < LOADS; i++)
        repeat(&code, CODE(OP_WIDE, OP_ALOAD, U2(4 * i)), 1); /* the slot is the load's index */
    analyse_code(code);
    jfrf_slots slots;
    cr_assert_eq(jfrf_live_references(map, 1000, &slots, NULL), JFRF_OK);
    for (uint32_t slot = 0; slot <= 65536; slot++)
        if (jfrf_slots_has(&slots, slot) != (slot % 4 == 0 && slot >= 1000 && slot < 4 * LOADS))
            cr_assert_fail("slot %u", slot);
    bytes_free(&code);
}

static void expect_refusal(struct class_method method)
{
    cr_expect_eq(analyse(method), JFRF_LIMIT_EXCEEDED);
    cr_expect_str_eq(error.message, "a.B.run has too many paths for a slot map");
    cr_expect_null(map);
    bytes_free(&method.code);
    bytes_free(&method.handlers);
}

Test(slot_maps, too_many_handlers_are_refused)
{
    struct class_method method = {0};
    repeat(&method.code, CODE(OP_NOP), 65535);
    repeat(&method.handlers, CODE(HANDLER(0, 65535, 0)), 65535);
    expect_refusal(method);
}

Test(slot_maps, too_many_returns_to_too_many_callers_are_refused)
{
    struct class_method method = {0};
    for (unsigned left = 5000; left; left--)
        repeat(&method.code, CODE(OP_JSR, U2(3 * left)), 1);
    repeat(&method.code, CODE(OP_ASTORE_1), 1);
    repeat(&method.code, CODE(OP_IFEQ, U2(5), OP_RET, 1), 5000);
    repeat(&method.code, CODE(OP_RETURN), 1);
    expect_refusal(method);
}

Test(slot_maps, too_slow_a_walk_is_refused)
{
    struct class_method method = {.max_locals = 1000};
    for (unsigned slot = 0; slot < 1000; slot++)
        repeat(&method.code, CODE(OP_WIDE, OP_ALOAD, U2(slot)), 1);
    repeat(&method.code, CODE(OP_RETURN, OP_GOTO, U2(-4001)), 1);
    repeat(&method.code, CODE(OP_GOTO, U2(-3)), 20000); /* each pass gains one step */
    expect_refusal(method);
}
