/* Collapsed stacks. */
#include "support/files.h"
#include "support/inputs.h"

#include <criterion/criterion.h>

static struct chunk *profiler_chunk(void)
{
    struct chunk *c = chunk_begin(PLAIN_LAYOUT);
    pose_as_async_profiler(c, "cpu", "10000000");
    return c;
}

static const char *finish(struct chunk *c)
{
    struct bytes file = {0};
    chunk_end(c, &file);
    return scratch_file("input.jfr", kept(file));
}

static void expect_output(const char *const *arguments, const char *expected)
{
    struct outcome outcome = run_with((struct streams){0}, arguments);
    cr_expect_eq(outcome.status, 0, "%s", outcome.err);
    cr_expect_str_eq(outcome.out, expected);
    outcome_free(&outcome);
}

#define expect_stacks(expected, ...) expect_output(ARGS("-f", "collapsed", __VA_ARGS__), expected)

Test(collapsed, the_root_is_first_and_each_type_has_its_suffix)
{
    struct chunk *c = profiler_chunk();
    add_sample(c, (struct sample){FRAMES("kernel.schedule()L;[Kernel]", "libc/so.read()L;[Native]",
                                         "libjvm/so.Thread::run()L;[C++]", "a/B.i()V[Inlined]",
                                         "a/B.c1()V[C1 compiled]", "a/B.c2()V",
                                         "a/B.main()V[Interpreted]"),
                                  .times = 3});
    expect_stacks("a.B.main_[0];a.B.c2_[j];a.B.c1_[1];a.B.i_[i];Thread::run;read;schedule_[k] 3\n",
                  finish(c));
}

Test(collapsed, overloads_and_threads_share_a_line_and_lines_are_sorted)
{
    struct chunk *c = profiler_chunk();
    add_sample(c, (struct sample){FRAMES("a/B.z()V", "a/B.main()V")});
    add_sample(c, (struct sample){FRAMES("a/B.f(I)V", "a/B.main()V"), .times = 2});
    add_sample(c, (struct sample){FRAMES("a/B.f(J)V", "a/B.main()V"), .thread = "other"});
    add_sample(c, (struct sample){FRAMES("a/B.main()V")});
    add_sample(c, (struct sample){.frames = NULL});
    const char *path = finish(c);
    expect_stacks("a.B.main_[j] 1\na.B.main_[j];a.B.f_[j] 3\na.B.main_[j];a.B.z_[j] 1\n", path);
    expect_stacks("a.B.main_[j];a.B.f_[j] 1\n", "--thread", "other", path);
    expect_stacks("", "--thread", "nobody", path);
}

Test(collapsed, tiers_under_one_caller_merge_and_the_prevailing_one_is_named)
{
    static const char *const frames[] = {"a/B.f()V[Inlined]", "a/B.f()V[C1 compiled]",
                                         "a/B.f()V[Interpreted]", "a/B.f()V"};
    static const struct {
        unsigned times[4];
        const char *line;
    } cases[] = {
        {{2, 0, 0, 4}, "a.B.f_[i] 6\n"}, {{2, 0, 0, 5}, "a.B.f_[j] 7\n"},
        {{2, 4, 0, 0}, "a.B.f_[i] 6\n"}, {{0, 3, 3, 0}, "a.B.f_[1] 6\n"},
        {{0, 0, 3, 3}, "a.B.f_[0] 6\n"}, {{1, 2, 2, 0}, "a.B.f_[j] 5\n"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct chunk *c = profiler_chunk();
        for (size_t tier = 0; tier < COUNT_OF(frames); tier++)
            if (cases[i].times[tier])
                add_sample(c, (struct sample){FRAMES(frames[tier]), .times = cases[i].times[tier]});
        expect_stacks(cases[i].line, finish(c));
    }
}

Test(collapsed, each_caller_has_its_own_prevailing_tier)
{
    struct chunk *c = profiler_chunk();
    add_sample(c, (struct sample){FRAMES("a/B.f()V[Interpreted]", "a/B.cold()V")});
    add_sample(c, (struct sample){FRAMES("a/B.f()V", "a/B.hot()V"), .times = 9});
    expect_stacks("a.B.cold_[j];a.B.f_[0] 1\na.B.hot_[j];a.B.f_[j] 9\n", finish(c));
}

Test(collapsed, lines_are_added_where_known_and_weights_replace_counts)
{
    struct chunk *c = profiler_chunk();
    add_sample(c, (struct sample){FRAMES("a/B.f()V:7", "a/B.main()V"), .times = 2});
    add_sample(c, (struct sample){FRAMES("a/B.f()V:70000", "a/B.main()V")});
    const char *path = finish(c);
    expect_stacks("a.B.main_[j];a.B.f:7_[j] 2\na.B.main_[j];a.B.f:70000_[j] 1\n", "--lines", path);
    expect_stacks("a.B.main_[j];a.B.f_[j] 30000000\n", "--weights", path);
}

Test(collapsed, a_name_cannot_break_a_line_or_a_frame)
{
    struct chunk *c = profiler_chunk();
    add_sample(c, (struct sample){FRAMES("a/B.x 9\nforged;y\r\033\xff()V", "a/C;D.main()V")});
    expect_stacks("a.C\\u003bD.main_[j];a.B.x 9\\u000aforged\\u003by\\u000d\\u001b\uFFFD_[j] 1\n",
                  finish(c));
}

Test(collapsed, the_class_is_the_last_frame_of_allocations_and_locks)
{
    struct chunk *c = profiler_chunk();
    add_sample(c, (struct sample){
                      FRAMES("a/B.f()V"), .event = "jdk.ObjectAllocationInNewTLAB",
                      .with = FIELDS({"objectClass", v_class("[B")}, {"tlabSize", v_int(4096)}),
                      .times = 2});
    add_sample(c, (struct sample){FRAMES("a/B.f()V"), .event = "jdk.ObjectAllocationOutsideTLAB",
                                  .with = FIELDS({"objectClass", v_class("[[La/Big;")},
                                                 {"allocationSize", v_int(70000)})});
    add_sample(c, (struct sample){FRAMES("a/B.f()V"), .event = "jdk.JavaMonitorEnter",
                                  .with = FIELDS({"monitorClass", v_class("a/Lock")},
                                                 {"duration", v_span(c, 30)})});
    const char *path = finish(c);
    expect_stacks("a.B.f_[j];a.Big[][]_[k] 1\na.B.f_[j];byte[]_[i] 2\n", "--profile=alloc", path);
    expect_stacks("a.B.f_[j];a.Big[][]_[k] 70000\na.B.f_[j];byte[]_[i] 8192\n", "--profile=alloc",
                  "--weights", path);
    expect_stacks("a.B.f_[j];a.Lock_[i] 30000000\n", "--profile=lock", "--weights", path);
}

Test(collapsed, a_sampled_allocation_is_marked_as_one_outside_a_tlab)
{
    struct chunk *c = chunk_begin(PLAIN_LAYOUT);
    pose_as_hotspot(c, "20 ms");
    add_sample(c, (struct sample){FRAMES("a/B.f()V"), .event = "jdk.ObjectAllocationSample",
                                  .with = FIELDS({"objectClass", v_class("[B")})});
    expect_stacks("a.B.f_[j];byte[]_[k] 1\n", finish(c));
}
