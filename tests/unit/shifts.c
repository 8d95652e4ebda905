/* A shift of samples under unchanged code is noise, in diff's headlines and in a gate alike. */
#include "support/reports.h"

#include <criterion/criterion.h>
#include <string.h>

#define MAIN "a/App.main()V:1"
#define FIND "java/util/regex/Matcher.find()Z"
#define START "java/util/regex/Pattern$Start.match()Z"
#define COMPILE "java/util/regex/Pattern.compile()V"
#define PARSE(line) "a/App.parse()V:" #line

/* A stack, and its percentage of a thousand samples. */
struct part {
    unsigned percent;
    const char *frames[5];
};

#define run_of(name, ...) run_with_parts(name, (const struct part[]){__VA_ARGS__, {0}})
static const char *run_with_parts(const char *name, const struct part *parts)
{
    struct chunk *c = jvm_chunk();
    unsigned rest = 100;
    for (; parts->percent; parts++) {
        add_sample(c, (struct sample){parts->frames, .times = 10 * parts->percent});
        rest -= parts->percent;
    }
    if (rest)
        add_sample(c, (struct sample){FRAMES("a/App.rest()V:2", MAIN), .times = 10 * rest});
    return save_chunks(name, c);
}

static void expect_noise(const char *one, const char *other)
{
    expect_exit(0, "No share, tier or warning has changed", "diff", one, other);
    for (int turn = 0; turn < 2; turn++)
        expect_exit(0, "No share, tier or warning has changed", "diff", "--fail-on", "self:.>+10",
                    turn ? other : one, turn ? one : other);
}

Test(shifts, library_methods_may_trade_samples_under_an_unchanged_line)
{
    const char *a = run_of("a.jfr", {40, {FIND, PARSE(7), MAIN}}),
               *b = run_of("b.jfr", {10, {FIND, PARSE(7), MAIN}},
                           {30, {START, FIND, PARSE(7), MAIN}});
    expect_noise(a, b);
    expect_exit(0, "+30.0 noise", "diff", a, b);
    expect_exit(0, "passes for", "diff", "--fail-on", "total:Start>+10", a, b);
    expect_exit(0, "Start.match went from 0.0% to 30.0%, but", "diff", "--fail-on", "self:.>+10", a,
                b);
    for (const char *const *by = ARGS("--by=line", "--by=class", "--by=package"); *by; by++)
        expect_exit(0, "No share", "diff", *by, a, b);
}

Test(shifts, a_library_method_that_rose_with_its_line_is_named_with_it)
{
    const char *a = run_of("a.jfr", {20, {FIND, PARSE(7), MAIN}}),
               *b = run_of("b.jfr", {10, {FIND, PARSE(7), MAIN}}, {50, {COMPILE, PARSE(7), MAIN}});
    expect_exit(4, "Pattern.compile went from 0.0% to 50.0%, chiefly under App.parse:7", "diff",
                "--fail-on", "self:.>+10", a, b);
    expect_exit(0, "from 0% to 50% of the samples, chiefly under App.parse:7.", "diff", a, b);

    cJSON *diff = run_for_json(0, ARGS("diff", a, b));
    cr_expect_str_eq(json_text(json_row(diff, "rows", "name", "compile"), "site"), "App.parse:7");
    cJSON_Delete(diff);
}

Test(shifts, only_the_part_of_a_rise_that_is_no_shift_is_held_against_the_limit)
{
    const char *a = run_of("a.jfr", {30, {FIND, PARSE(7), MAIN}}),
               *b = run_of("b.jfr", {44, {START, FIND, PARSE(7), MAIN}});
    /* Of 125 samples, 25 new ones take the line from 30 of 100 to 55, which is 44%. */
    expect_exit(4, "Start.match", "diff", "--fail-on", "self:Start>+19", a, b);
    expect_exit(0, "passes", "diff", "--fail-on", "self:Start>+21", a, b);
}

Test(shifts, a_line_that_moved_down_its_file_is_unchanged)
{
    expect_noise(run_of("a.jfr", {40, {FIND, PARSE(7), MAIN}}),
                 run_of("b.jfr", {40, {START, FIND, PARSE(9), MAIN}}));
}

Test(shifts, a_library_method_may_vanish_into_the_line_that_calls_it)
{
    expect_noise(run_of("a.jfr", {40, {FIND, PARSE(7), MAIN}}),
                 run_of("b.jfr", {40, {PARSE(7), MAIN}}));
}

Test(shifts, a_method_may_trade_samples_with_one_that_is_inlined_in_it)
{
    expect_noise(run_of("a.jfr", {10, {PARSE(7), MAIN}},
                        {40, {"a/App.digit()V:3[Inlined]", PARSE(7), MAIN}}),
                 run_of("b.jfr", {30, {PARSE(7), MAIN}},
                        {20, {"a/App.digit()V:3[Inlined]", PARSE(7), MAIN}}));
}

Test(shifts, methods_that_are_compiled_apart_do_not_trade)
{
    expect_exit(
        4, "a.App.parse went from 10.0% to 30.0%", "diff", "--fail-on", "self:.>+10",
        run_of("a.jfr", {10, {PARSE(7), MAIN}}, {40, {"a/App.digit()V:3", PARSE(7), MAIN}}),
        run_of("b.jfr", {30, {PARSE(7), MAIN}}, {20, {"a/App.digit()V:3", PARSE(7), MAIN}}));
}

static const char *jdk11_run(const char *name, unsigned in_parse, unsigned in_digit)
{
    struct chunk *c = chunk_begin((struct layout){.format = FORMAT_2_0});
    pose_as_hotspot(c, "10 ms");
    add_sample(c, (struct sample){FRAMES(PARSE(7), MAIN), .times = in_parse});
    add_sample(c, (struct sample){FRAMES("a/App.digit()V:3", PARSE(7), MAIN), .times = in_digit});
    add_sample(c, (struct sample){FRAMES("a/App.rest()V:2", MAIN), .times = 500});
    return save_chunks(name, c);
}

Test(shifts, any_method_may_be_inlined_where_the_writer_does_not_tell)
{
    expect_noise(jdk11_run("a.jfr", 100, 400), jdk11_run("b.jfr", 300, 200));
}

Test(shifts, a_lambda_with_another_number_is_the_same_code)
{
    expect_noise(run_of("a.jfr", {40, {"a/App.lambda$main$1()V:5", MAIN}}),
                 run_of("b.jfr", {40, {"a/App.lambda$main$2()V:6", MAIN}}));
}

Test(shifts, a_library_method_may_lose_its_inlining_but_not_its_compiled_code)
{
    const char *inlined = run_of("a.jfr", {40, {FIND "[Inlined]", PARSE(7), MAIN}});
    expect_noise(inlined, run_of("b.jfr", {40, {FIND, PARSE(7), MAIN}}));
    expect_exit(0, "Matcher.find fell back to the interpreter", "diff", inlined,
                run_of("c.jfr", {40, {FIND "[Interpreted]", PARSE(7), MAIN}}));
}

Test(shifts, a_rise_of_a_kind_of_frame_is_taken_as_it_is)
{
    expect_exit(4, "from 0.0% to 40.0%", "diff", "--fail-on", "INLINED>+5",
                run_of("a.jfr", {40, {FIND, PARSE(7), MAIN}}),
                run_of("b.jfr", {40, {FIND "[Inlined]", PARSE(7), MAIN}}));
}

Test(shifts, a_rise_that_is_spread_over_a_library_is_told_of_its_caller)
{
    const char *a = run_of("a.jfr", {8, {FIND, PARSE(7), MAIN}}),
               *b = run_of("b.jfr", {12, {FIND, PARSE(7), MAIN}}, {4, {START, PARSE(7), MAIN}},
                           {4, {COMPILE, PARSE(8), MAIN}});
    expect_exit(0, "Grew: a.App.parse with the library code that it calls, from 8.0% to 20%",
                "diff", a, b);
}

/* All of the samples are under one line, so its share can't move. */
static const char *one_line_run(const char *name, unsigned in_find, unsigned in_start)
{
    struct chunk *c = jvm_chunk();
    add_sample(c, (struct sample){FRAMES(FIND, PARSE(7), MAIN), .times = in_find});
    const char *line = PARSE(7);
    if (in_start)
        add_sample(c, (struct sample){FRAMES(START, FIND, line, MAIN), .times = in_start});
    return save_chunks(name, c);
}

Test(shifts, a_line_that_has_most_samples_changed_if_they_came_faster_than_by_chance)
{
    expect_exit(4, "Start.match went from 0.0% to 40.0%", "diff", "--fail-on", "self:.>+10",
                one_line_run("a.jfr", 600, 0), one_line_run("b.jfr", 600, 400));
    expect_noise(one_line_run("c.jfr", 60, 0), one_line_run("d.jfr", 60, 40));
}

/* A condition on methods makes the command keep whole stacks. */
Test(shifts, short_stacks_give_the_verdicts_of_whole_ones)
{
    const char *const *runs =
        ARGS(SAMPLE_PATH("orders-jdk11.jfr.zst"), SAMPLE_PATH("orders-jdk17.jfr.zst"),
             SAMPLE_PATH("orders.jfr"), SAMPLE_PATH("healthy-ap.jfr.zst"));
    for (const char *const *run = runs; run[1]; run++) {
        for (const char *const *by = ARGS("--by=method", "--by=line"); *by; by++) {
            struct outcome brief = run_command("diff", "--json", *by, run[0], run[1]),
                           whole = run_command("diff", "--json", *by, "--fail-on", "self:.>+100",
                                               run[0], run[1]);
            cr_expect(strstr(brief.out, "\"matters\":true"), "%s", brief.err);
            cr_expect(strcmp(brief.out, whole.out) == 0, "%s differs %s", run[1], *by);
            outcome_free(&brief);
            outcome_free(&whole);
        }
    }
}
