/* The conditions on methods and on totals. */
#include "support/heap.h"
#include "support/outputs.h"
#include "support/reports.h"

#include <criterion/criterion.h>
#include <string.h>

#define MIB (INT64_C(1) << 20)

/* `price` has its percentage, a tenth is in its recursion through `round`, and `Cart` the rest. */
static const char *shop_run(const char *name, unsigned percent, unsigned samples)
{
    struct chunk *c = jvm_chunk();
    add_sample(c, (struct sample){FRAMES("a/Shop.price()V:3", "a/Shop.main()V:1"),
                                  .times = percent * samples / 100});
    add_sample(c, (struct sample){FRAMES("a/Shop.round()V:9", "a/Shop.price()V:4",
                                         "a/Shop.price()V:5", "a/Shop.main()V:1"),
                                  .times = samples / 10});
    add_sample(c, (struct sample){FRAMES("a/Cart.<init>()V:7", "a/Shop.main()V:2"),
                                  .times = (90 - percent) * samples / 100});
    return save_chunks(name, c);
}

Test(gates, each_matching_method_is_judged_alone)
{
    const char *path = shop_run("a.jfr", 40, 1000);
    expect_exit(0, "", "--fail-on", "self:Shop>40", "--fail-on", "total:price>50", path);
    expect_exit(4, "a.jfr: a.Shop.price has 40.0%\n", "--fail-on", "self:Shop>39.9", path);
    expect_exit(4, "a.Shop.price has 50.0%", "--fail-on", "total: ^a\\.Shop\\.price$ > 49%", path);
    expect_exit(4, "a.Cart.<init> has 50.0%; a.Shop.price has 40.0%\n", "--fail-on", "self:.>30",
                path);
    expect_exit(4, "a.Cart.<init> has", "--fail-on", "self:<init>>30", path);
    expect_exit(4, "; and more", "--fail-on", "total:.>5", path);
    expect_exit(0, "", "--fail-on", "self:main>0", path);
    expect_exit(4, "a.Shop.price has 80.0%", "--fail-on", "self:price>50", "--include", "price",
                path);
}

Test(gates, a_healthy_input_cannot_hide_a_hot_method)
{
    expect_exit(4, "sick.jfr: a.Shop.price has 80.0%\n", "--fail-on", "self:price>30",
                shop_run("well.jfr", 10, 9000), shop_run("sick.jfr", 80, 100));
}

Test(gates, they_work_with_every_command_and_change_no_output)
{
    const char *path = shop_run("a.jfr", 40, 1000), *saved = scratch_path("a.jfrp");
    expect_exit(4, "has 40.0%", "method", "--fail-on", "self:price>30", "Shop.price", path);
    expect_exit(4, "has 40.0%", "--fail-on", "self:price>30", "-o", saved, path);
    expect_exit(4, "has 40.0%", "--fail-on", "self:price>30", "--by", "thread", saved);
    expect_exit(4, "has 40.0%", "--fail-on", "self:price>30", "--by", "sample", "-f", "csv", path);
    for (const char *const *format = ARGS("text", "json", "collapsed"); *format; format++) {
        struct outcome plain = run_command("-f", *format, path),
                       gated = run_command("-f", *format, "--fail-on", "self:.>99", path);
        cr_expect_str_eq(gated.out, plain.out);
        outcome_free(&plain);
        outcome_free(&gated);
    }
}

Test(gates, a_rise_of_a_method_needs_enough_samples_to_fail)
{
    const char *base = shop_run("base.jfr", 20, 1000), *slow = shop_run("slow.jfr", 40, 1000);
    expect_exit(4, "a.Shop.price went from 20.0% to 40.0%\n", "diff", "--fail-on", "self:.>+19",
                base, slow);
    expect_exit(4, "went from 30.0% to 50.0%", "diff", "--fail-on", "total:price>+19", base, slow);
    expect_exit(0, "", "diff", "--fail-on", "self:.>+20", base, slow);
    expect_exit(0, "", "diff", "--fail-on", "self:price>+0", slow, base);
    expect_exit(0, "passes for", "diff", "--fail-on", "self:.>+10", base,
                shop_run("brief.jfr", 40, 50));
}

Test(gates, a_method_needs_samples_and_a_match_to_be_judged)
{
    const char *path = shop_run("a.jfr", 40, 1000), *few = shop_run("few.jfr", 40, 10);
    expect_exit(4, "no method in the samples matches", "--fail-on", "self:prize>30", path);
    expect_exit(4, "fewer than 20 samples\n", "--fail-on", "self:.>99", few);
    expect_exit(4, "in the earlier profile", "diff", "--fail-on", "self:.>+10", few, path);
}

Test(gates, a_mistyped_one_is_refused_with_the_cause)
{
    static const char *const cases[][2] = {{"self:>5", "pattern is empty"},
                                           {"self:price", "needs '>'"},
                                           {"self:(>5", "not a regular"},
                                           {"self:*>5", "not a regular"},
                                           {"total:price>101", "can't pass 100"},
                                           {"pauses<5", "only a kind of frame"},
                                           {"cores>2", "only a rise"},
                                           {"alloc>+50", "only a rise"},
                                           {"waiting>+x%", "end in a number"},
                                           {"cores>+25%", "needs diff"},
                                           {"self:.>+10", "needs diff"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_exit(2, cases[i][1], "--fail-on", cases[i][0], scratch_path("missing.jfr"));
}

/* Each adds so many units to one second. */

static void add_centicores(struct chunk *c, int64_t ms, int units)
{
    add_event(c, "jdk.CPUInformation", FIELDS({"hwThreads", v_int(4)}));
    add_event(c, "jdk.CPULoad",
              FIELDS({"startTime", v_time(c, ms)}, {"jvmUser", v_real(units / 400.0)}));
}

static void add_centicores_on_a_full_machine(struct chunk *c, int64_t ms, int units)
{
    add_event(c, "jdk.CPUInformation", FIELDS({"hwThreads", v_int(4)}));
    add_event(c, "jdk.CPULoad",
              FIELDS({"startTime", v_time(c, ms)}, {"jvmUser", v_real(units / 400.0)},
                     {"machineTotal", v_real(1)}));
}

static void add_mebibytes(struct chunk *c, int64_t ms, int units)
{
    add_sample(c,
               (struct sample){FRAMES("a/Shop.make()V:3"), .event = "jdk.ObjectAllocationInNewTLAB",
                               .at_ms = ms, .times = (unsigned)units,
                               .with = FIELDS({"tlabSize", v_int(MIB)})});
}

static void add_lock_ms(struct chunk *c, int64_t ms, int units)
{
    add_sample(c, (struct sample){FRAMES("a/Shop.pay()V:3"), .event = "jdk.JavaMonitorEnter",
                                  .at_ms = ms, .with = FIELDS({"duration", v_span(c, units)})});
}

static void add_pause_ms(struct chunk *c, int64_t ms, int units)
{
    add_event(c, "jdk.GarbageCollection",
              FIELDS({"startTime", v_time(c, ms)}, {"sumOfPauses", v_span(c, units)}));
}

typedef void adder(struct chunk *c, int64_t ms, int units);

/* Each second has `usual` units, but for one with `odd_one`. */
static const char *timed_run(const char *name, adder *add, int seconds, int usual, int odd_second,
                             int odd_one)
{
    struct chunk *c = chunk_begin((struct layout){.duration_ms = INT64_C(1000) * seconds});
    pose_as_hotspot(c, "10 ms");
    for (int64_t second = 0; second < seconds; second++) {
        add_leaves(c, "a/Shop.main()V", 30, 1000 * second);
        add(c, 1000 * second, second == odd_second ? odd_one : usual);
    }
    return save_chunks(name, c);
}

static const char *steady_run(const char *name, adder *add, int units)
{
    return timed_run(name, add, 10, units, 0, units);
}

/* From 40 units to 100. */
static const struct {
    adder *add;
    const char *below, *above, *words;
} totals[] = {
    {add_centicores, "cores>+149%", "cores>+151%", "CPU load went from 0.40 to 1.00 cores"},
    {add_mebibytes, "alloc>+149%", "alloc>+151%",
     "allocation went from 40 MiB to 100 MiB a second"},
    {add_lock_ms, "waiting>+149%", "waiting>+151%", "waiting went from 40 ms to 100 ms a second"},
    {add_pause_ms, "pauses>+5.9", "pauses>+6.1", "pauses went from 4.0% to 10% of the time"},
};

Test(gates, a_steady_rise_of_a_total_holds_just_past_its_limit)
{
    for (size_t i = 0; i < COUNT_OF(totals); i++) {
        const char *a = steady_run("a.jfr", totals[i].add, 40),
                   *b = steady_run("b.jfr", totals[i].add, 100);
        expect_exit(4, totals[i].words, "diff", "--fail-on", totals[i].below, a, b);
        expect_exit(0, "", "diff", "--fail-on", totals[i].above, a, b);
        expect_exit(0, "", "diff", "--fail-on", totals[i].below, b, a);
    }
}

Test(gates, the_same_rise_is_noise_if_it_came_in_one_second)
{
    for (size_t i = 0; i < COUNT_OF(totals); i++) {
        const int scale = totals[i].add == add_centicores ? 1 : 2; /* a load can't pass 4 cores */
        for (int second = 0; second < 10; second += 5)
            expect_exit(0, "but it varies as much within the runs", "diff", "--fail-on",
                        totals[i].below, steady_run("a.jfr", totals[i].add, 20 * scale),
                        timed_run("b.jfr", totals[i].add, 10, 20 * scale, second, 320 * scale));
    }
}

Test(gates, a_burst_in_warming_up_hides_no_rise)
{
    expect_exit(4, "allocation went from 40 MiB", "diff", "--fail-on", "alloc>+50%",
                steady_run("a.jfr", add_mebibytes, 40),
                timed_run("b.jfr", add_mebibytes, 10, 100, 1, 1000));
}

Test(gates, a_trifle_passes_however_large_a_part_it_is)
{
    expect_exit(0, "but that is a trifle", "diff", "--fail-on", "waiting>+50%",
                steady_run("a.jfr", add_lock_ms, 1), steady_run("b.jfr", add_lock_ms, 15));
}

Test(gates, a_total_must_double_if_other_processes_kept_the_machine_full)
{
    const char *crowded = steady_run("crowded.jfr", add_centicores_on_a_full_machine, 40),
               *more = steady_run("more.jfr", add_centicores, 75);
    expect_exit(0, "kept the machine full", "diff", "--fail-on", "cores>+25%", crowded, more);
    expect_exit(0, "No share, tier or warning", "diff", crowded, more);
    expect_exit(4, "Rose: CPU time", "diff", "--fail-on", "cores>+25%", crowded,
                steady_run("twice.jfr", add_centicores, 85));
    expect_exit(4, "Rose: CPU time", "diff", "--fail-on", "cores>+25%",
                steady_run("alone.jfr", add_centicores, 40), more);
}

Test(gates, waiting_can_rise_from_none)
{
    expect_exit(4, "to 500 ms a second", "diff", "--fail-on", "waiting>+50%",
                steady_run("a.jfr", add_centicores, 40), steady_run("b.jfr", add_lock_ms, 500));
}

Test(gates, pauses_are_a_percentage_of_the_time)
{
    const char *path = steady_run("a.jfr", add_pause_ms, 60);
    expect_exit(4, "pauses took 6.0% of the time", "--fail-on", "pauses>5.9", path);
    expect_exit(0, "", "--fail-on", "pauses>6.1", path, steady_run("none.jfr", add_centicores, 40));
}

Test(gates, a_total_needs_a_record_and_a_timeline_to_be_judged)
{
    const char *load = steady_run("load.jfr", add_centicores, 40),
               *none = steady_run("none.jfr", add_pause_ms, 1);
    expect_exit(4, "it has no record of CPU load", "diff", "--fail-on", "cores>+25%", load, none);
    expect_exit(4, "earlier profile has no record", "diff", "--fail-on", "cores>+25%", none, load);
    expect_exit(4, "too short to tell noise", "diff", "--fail-on", "cores>+25%", load,
                timed_run("brief.jfr", add_centicores, 2, 100, 0, 100));

    struct chunk *off = jvm_chunk();
    add_setting(off, "jdk.JavaMonitorEnter", "enabled", "false");
    add_leaves(off, "a/Shop.main()V", 30, 0);
    expect_exit(4, "no record of waiting", "diff", "--fail-on", "waiting>+50%", load,
                save_chunks("off.jfr", off));
}

static jfrf_profile *read_with(const char *path, jfrf_options options)
{
    jfrf_reader *reader = new_reader(options);
    cr_assert_eq(jfrf_reader_add_path(reader, path, NULL), JFRF_OK);
    return finish_reader(reader);
}

static jfrf_status judge(const char *condition, const jfrf_profile *before,
                         const jfrf_profile *after, jfrf_verdict *verdict)
{
    jfrf_findings *findings = NULL;
    jfrf_diff *diff = NULL;
    jfrf_status status = jfrf_diff_new(before, after, &diff, NULL);
    if (!status)
        status = jfrf_findings_new(after, &findings, NULL);
    if (!status)
        status = jfrf_condition_judge(condition, findings, before, verdict, NULL);
    jfrf_findings_free(findings);
    jfrf_diff_free(diff);
    return status;
}

Test(gates, the_library_refuses_a_profile_with_too_little_detail)
{
    jfrf_profile *profile = read_with(shop_run("a.jfr", 40, 1000), (jfrf_options){0});
    jfrf_verdict verdict = {.size = sizeof verdict};
    cr_expect_eq(judge("self:.>30", profile, profile, &verdict), JFRF_INVALID_ARGUMENT);
    cr_expect_eq(jfrf_condition_detail("INTERPRETED>5"), JFRF_DETAIL_TABLES);
    jfrf_profile_free(profile);
}

/* Each allocation of the comparison and of the gate fails in turn. */
static void sweep(const char *condition, const char *before_path, const char *after_path)
{
    struct heap heap = {0};
    const jfrf_options options = {
        .allocator = heap_allocator(&heap), .jobs = 1, .detail = jfrf_condition_detail(condition)};
    jfrf_profile *before = read_with(before_path, options), *after = read_with(after_path, options);
    const size_t blocks = heap.blocks, first_call = heap.calls;
    jfrf_verdict truth = {.size = sizeof truth};
    cr_assert(judge(condition, before, after, &truth) == JFRF_OK && truth.fails);
    for (size_t call = heap.calls - first_call; call > 0; call--) {
        heap.failing_call = heap.calls + call;
        jfrf_verdict verdict = {.size = sizeof verdict};
        const jfrf_status status = judge(condition, before, after, &verdict);
        cr_assert(status ? status == JFRF_OUT_OF_MEMORY : strcmp(verdict.reason, truth.reason) == 0,
                  "allocation %zu", call);
        cr_assert_eq(heap.blocks, blocks, "a leak after allocation %zu failed", call);
    }
    jfrf_profile_free(before);
    jfrf_profile_free(after);
}

Test(gates, running_out_of_memory_is_an_error_and_no_verdict)
{
    sweep("total:.>+10", shop_run("a.jfr", 20, 1000), shop_run("b.jfr", 40, 1000));
    sweep("cores>+25%", steady_run("a.jfr", add_centicores, 40),
          steady_run("b.jfr", add_centicores, 100));
}
