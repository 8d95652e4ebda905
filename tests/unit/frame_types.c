#include "support/builder.h"
#include "support/command.h"
#include "support/files.h"

#include <criterion/criterion.h>
#include <jfrframes.h>
#include <stdio.h>
#include <string.h>

static jfrf_frame_types *table;

static void make_table(void)
{
    cr_assert_eq(jfrf_frame_types_new(0, NULL, &table), JFRF_OK);
}

static void free_table(void)
{
    jfrf_frame_types_free(table);
}

TestSuite(frame_types, .init = make_table, .fini = free_table);

static const jfrf_frame_type *look_up(jfrf_frame_types *in, const char *text)
{
    const jfrf_frame_type *type;
    cr_assert_eq(jfrf_frame_types_lookup(in, text, &type), JFRF_OK, "%s", text);
    return type;
}

Test(frame_types, the_seven_constants_are_found_by_id_or_spelling_in_any_case)
{
    const char *const words[JFRF_FRAME_KINDS][3] = {
        {"JIT_COMPILED", "JIT Compiled", "JIT compiled"},
        {"INTERPRETED", "Interpreted", "interpreted"},
        {"INLINED", "Inlined", "iNLINED"},
        {"NATIVE", "Native", "native"},
        {"CPP", "C++", "cpp"},
        {"KERNEL", "Kernel", "kernel"},
        {"UNKNOWN", "Unknown", "unknown"},
    };
    for (jfrf_frame_kind kind = 0; kind < JFRF_FRAME_KINDS; kind++) {
        const jfrf_frame_type *type = jfrf_frame_type_of_kind(kind);
        cr_expect_str_eq(jfrf_frame_type_id(type), words[kind][0]);
        cr_expect_str_eq(jfrf_frame_type_name(type), words[kind][1]);
        cr_expect_eq(jfrf_frame_type_kind(type), kind);
        cr_expect_eq(jfrf_frame_type_is_unknown(type), kind == JFRF_UNKNOWN);
        for (size_t i = 0; i < COUNT_OF(words[kind]); i++)
            cr_expect_eq(look_up(table, words[kind][i]), type, "%s", words[kind][i]);
    }
}

Test(frame_types, a_missing_type_is_unknown)
{
    const jfrf_frame_type *unknown = jfrf_frame_type_of_kind(JFRF_UNKNOWN);
    cr_expect_eq(look_up(table, NULL), unknown);
    cr_expect_eq(look_up(table, ""), unknown);
    cr_expect_eq(jfrf_frame_type_of_kind((jfrf_frame_kind)99), unknown);
    cr_expect(jfrf_frame_type_equal(NULL, unknown));
    cr_expect_eq(jfrf_frame_type_hash(NULL), jfrf_frame_type_hash(unknown));
}

Test(frame_types, other_text_becomes_one_new_type_with_a_kind)
{
    const struct {
        const char *text, *id;
        jfrf_frame_kind kind;
    } cases[] = {
        {"C1 compiled", "C1 COMPILED", JFRF_JIT_COMPILED},
        {"Optimized", "OPTIMIZED", JFRF_JIT_COMPILED},
        {"AOT compiled", "AOT COMPILED", JFRF_JIT_COMPILED},
        {"jit", "JIT", JFRF_JIT_COMPILED},
        {"jit_inlined", "JIT_INLINED", JFRF_INLINED},
        {"Native stub", "NATIVE STUB", JFRF_UNKNOWN},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const jfrf_frame_type *type = look_up(table, cases[i].text);
        cr_expect_str_eq(jfrf_frame_type_id(type), cases[i].id);
        cr_expect_eq(jfrf_frame_type_kind(type), cases[i].kind);
        cr_expect_eq(jfrf_frame_type_is_unknown(type), cases[i].kind == JFRF_UNKNOWN);
        cr_expect_eq(look_up(table, cases[i].id), type);
        cr_expect_not(jfrf_frame_type_equal(type, jfrf_frame_type_of_kind(cases[i].kind)));
    }
}

Test(frame_types, equality_and_hash_hold_across_tables)
{
    jfrf_frame_types *second;
    cr_assert_eq(jfrf_frame_types_new(0, NULL, &second), JFRF_OK);
    const jfrf_frame_type *mine = look_up(table, "Stub"), *other = look_up(second, "Adapter");
    const jfrf_frame_type *same = look_up(second, "stub");
    cr_expect(jfrf_frame_type_equal(mine, same));
    cr_expect_eq(jfrf_frame_type_hash(mine), jfrf_frame_type_hash(same));
    cr_expect_not(jfrf_frame_type_equal(mine, other));
    cr_expect_neq(jfrf_frame_type_hash(mine), jfrf_frame_type_hash(other));
    cr_expect_eq(look_up(table, "Kernel"), look_up(second, "Kernel"));
    jfrf_frame_types_free(second);
}

Test(frame_types, past_the_cap_of_100_new_text_is_unknown_and_old_types_stay)
{
    const jfrf_frame_type *first = look_up(table, "tier 1"), *extra;
    for (int i = 2; i <= 100; i++) {
        char text[24];
        snprintf(text, sizeof text, "TIER %d", i);
        cr_expect_str_eq(jfrf_frame_type_id(look_up(table, text)), text);
    }
    cr_expect_eq(jfrf_frame_types_lookup(table, "tier 101", &extra), JFRF_LIMIT_EXCEEDED);
    cr_expect_eq(extra, jfrf_frame_type_of_kind(JFRF_UNKNOWN));
    cr_expect_eq(look_up(table, "Tier 1"), first);
    cr_expect_str_eq(jfrf_frame_type_id(first), "TIER 1");
}

Test(frame_types, a_recording_past_the_cap_keeps_its_samples_and_warns)
{
    struct bytes file = {0};
    struct chunk *c = chunk_begin(PLAIN_LAYOUT);
    add_sample(c, (struct sample){FRAMES("A.a()V[One]")});
    add_sample(c, (struct sample){FRAMES("A.a()V[Two]")});
    add_sample(c, (struct sample){FRAMES("A.a()V[Three]")});
    chunk_end(c, &file);
    cJSON *report =
        run_for_json(3, ARGS("--limit", "frame-types=2", scratch_file("types.jfr", file)));
    cr_expect_eq(cJSON_GetArraySize(json_at(report, "frame_types")), JFRF_FRAME_KINDS + 2);
    cr_expect_eq(json_int(json_row(report, "frame_types", "id", "UNKNOWN"), "self"), 1);
    char *warnings = cJSON_Print(json_at(report, "warnings"));
    cr_expect(strstr(warnings, "--limit frame-types"), "%s", warnings);
    cJSON_free(warnings);
    cJSON_Delete(report);
    bytes_free(&file);
}
