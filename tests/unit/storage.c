/* The expected places are those of the three ABIs' specifications. */
#include "support/bytes.h"

#include <criterion/criterion.h>
#include <jfrframes.h>
#include <stdio.h>

static jfrf_native_call call;

static void expect_places(const char *descriptor, jfrf_abi abi, const char *expected)
{
    cr_assert_eq(jfrf_native_call_arrange(descriptor, abi, &call, NULL), JFRF_OK);
    char text[300] = "";
    for (size_t i = 0; i < call.count; i++)
        snprintf(strchr(text, 0), sizeof text - strlen(text), "%s ",
                 call.arguments[i].storage.debug_name);
    snprintf(strchr(text, 0), sizeof text - strlen(text), "> %s", call.result.storage.debug_name);
    cr_expect_str_eq(text, expected);
}

Test(storage, sysv_fills_each_bank_on_its_own)
{
    expect_places("(IDJF[DZBS)D", JFRF_ABI_SYSV,
                  "rdi rsi rdx xmm0 rcx xmm1 r8 r9 Stack@0 Stack@8 > xmm0");
    cr_expect_str_eq(jfrf_storage_to_text(call.arguments[0].storage).text,
                     "{type=integer, segment_mask_or_size=15, index_or_offset=7, debug_name=rdi}");
    cr_expect_str_eq(jfrf_storage_to_text(call.arguments[9].storage).text,
                     "{type=stack, segment_mask_or_size=8, index_or_offset=8, debug_name=Stack@8}");
    cr_expect(call.arguments[1].kind == 'L' && call.arguments[6].kind == 'L');
    cr_expect(call.arguments[7].kind == 'Z' && call.result.kind == 'D');
}

Test(storage, win64_goes_by_position)
{
    expect_places("(FIDI)La/B;", JFRF_ABI_WIN64, "rcx rdx xmm2 r9 Stack@0 Stack@8 > rax");
}

Test(storage, aapcs64_keeps_sizes_in_slots_of_eight_bytes)
{
    expect_places("(IIIIIIFBC)V", JFRF_ABI_AAPCS64,
                  "r0 r1 r2 r3 r4 r5 r6 r7 v0 Stack@0 Stack@8 > ");
    cr_expect_eq(call.arguments[9].storage.segment_mask_or_size, 1);
    cr_expect_eq(call.arguments[10].storage.segment_mask_or_size, 2);
    cr_expect_eq(call.result.kind, 'V');
}

Test(storage, the_longest_call_fits)
{
    char integers[256] = "", descriptor[260];
    memset(integers, 'I', 255);
    snprintf(descriptor, sizeof descriptor, "(%s)V", integers);
    cr_assert_eq(jfrf_native_call_arrange(descriptor, JFRF_ABI_WIN64, &call, NULL), JFRF_OK);
    cr_assert_eq(call.count, JFRF_MOST_NATIVE_ARGUMENTS);
    cr_expect_str_eq(call.arguments[256].storage.debug_name, "Stack@2016");
}

Test(storage, equality_and_hash_take_in_every_member_and_nothing_else)
{
    const jfrf_storage values[] = {
        {JFRF_STORAGE_VECTOR, 1, 0, "xmm0"}, {JFRF_STORAGE_INTEGER, 1, 0, "xmm0"},
        {JFRF_STORAGE_VECTOR, 3, 0, "xmm0"}, {JFRF_STORAGE_VECTOR, 1, -1, "xmm0"},
        {JFRF_STORAGE_VECTOR, 1, 0, "v0"},
    };
    const jfrf_storage with_stray_bytes = {JFRF_STORAGE_VECTOR, 1, 0, "xmm0\0stray"};
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        cr_expect_eq(jfrf_storage_equal(values[i], with_stray_bytes), i == 0);
        cr_expect_eq(jfrf_storage_hash(values[i]) == jfrf_storage_hash(with_stray_bytes), i == 0);
    }
}

Test(storage, the_machine_gives_the_abi)
{
    cr_expect_eq(jfrf_abi_of_machine("linux", "amd64"), JFRF_ABI_SYSV);
    cr_expect_eq(jfrf_abi_of_machine("bsd", "amd64"), JFRF_ABI_SYSV);
    cr_expect_eq(jfrf_abi_of_machine("windows", "amd64"), JFRF_ABI_WIN64);
    cr_expect_eq(jfrf_abi_of_machine("linux", "aarch64"), JFRF_ABI_AAPCS64);
    cr_expect_eq(jfrf_abi_of_machine("bsd", "aarch64"), JFRF_ABI_UNKNOWN);
    cr_expect_eq(jfrf_abi_of_machine("linux", "ppc64le"), JFRF_ABI_UNKNOWN);
    cr_expect_eq(jfrf_abi_of_machine(NULL, NULL), JFRF_ABI_UNKNOWN);
}

Test(storage, wrong_calls_give_a_status)
{
    const jfrf_status statuses[] = {
        jfrf_native_call_arrange(NULL, JFRF_ABI_SYSV, &call, NULL),
        jfrf_native_call_arrange("()V", JFRF_ABI_SYSV, NULL, NULL),
        jfrf_native_call_arrange("(I", JFRF_ABI_SYSV, &call, NULL),
        jfrf_native_call_arrange("()V", JFRF_ABI_UNKNOWN, &call, NULL),
        jfrf_native_call_arrange("()V", (jfrf_abi)-1, &call, NULL),
    };
    for (size_t i = 0; i < COUNT_OF(statuses); i++)
        cr_expect_eq(statuses[i], JFRF_INVALID_ARGUMENT, "call %zu", i);

    jfrf_storage rubbish;
    memset(&rubbish, 'x', sizeof rubbish);
    cr_expect_str_eq(jfrf_storage_to_text(rubbish).text,
                     "{type=?, segment_mask_or_size=30840, index_or_offset=2021161080, "
                     "debug_name=xxxxxxxxxxxxxxxxxxxx}");
}
