/* Whose time it is, and the filters, groups and timeline that narrow it down. */
#include "support/reports.h"

#include <criterion/criterion.h>
#include <string.h>

/* The counts are powers of two, so a sum tells which samples were kept. It starts at 22:13:20 UTC
 * on 2023-11-14. */
static const char *service(void)
{
    struct chunk *c = profiler_chunk("wall");
    add_sample(c, (struct sample){FRAMES("java/util/HashMap.get()V:5[Inlined]",
                                         "org/lib/Cache.find()V:20", "com/shop/Cart.add()V:30"),
                                  .thread = "http-1", .state = "STATE_RUNNABLE", .times = 8});
    add_sample(c,
               (struct sample){FRAMES("com/shop/Cart.add()V:31[Interpreted]"), .thread = "http-22",
                               .state = "STATE_RUNNABLE", .at_ms = 3000, .times = 4});
    add_sample(
        c, (struct sample){FRAMES("scala/Option.map()V:9[C1 compiled]", "com/shop/Till.pay()V:40"),
                           .thread = "main", .state = "STATE_PARKED", .at_ms = 6000, .times = 2});
    add_sample(c, (struct sample){FRAMES("java/lang/Thread.sleep()V[Native]"), .thread = "timer",
                                  .state = "STATE_SLEEPING", .at_ms = 9000});
    return save_chunks("service.jfr", c);
}

#define expect_kept(samples, ...) expect_total(samples, 10 * MS * (samples), __VA_ARGS__, service())

Test(filters, a_sample_is_charged_to_the_nearest_line_outside_the_runtimes)
{
    expect_rows("application_lines",
                "org.lib.Cache.find:20=8, com.shop.Cart.add:31=4, com.shop.Till.pay:40=2",
                service());
    expect_rows("application_lines",
                "com.shop.Cart.add:30=8, com.shop.Cart.add:31=4, scala.Option.map:9=2", "--app",
                "com.shop", "--app", "scala.", service());
}

Test(filters, the_report_leaves_trifles_out_of_its_smaller_tables_unless_asked)
{
    struct chunk *c = jvm_chunk();
    add_leaves(c, "a/App.hot()V:1", 100, 0);
    add_leaves(c, "a/App.trifle()V:2", 1, 0);
    const char *path = save_chunks("a.jfr", c);
    struct outcome usual = run_command(path);
    cr_expect(strstr(usual.out, "hot:1") && !strstr(usual.out, "trifle:2"), "%s", usual.out);
    outcome_free(&usual);
    expect_exit(0, "trifle:2", "--top", "20", path);
}

Test(filters, work_is_told_by_stacks_and_by_threads_names)
{
    struct chunk *c = profiler_chunk("cpu");
    add_sample(
        c, (struct sample){FRAMES("G1BarrierSet::enqueue()L;[C++]", "a/App.run()V"), .times = 16});
    add_sample(c,
               (struct sample){FRAMES("G1ParTask::work()L;[C++]"), .thread = "java", .times = 8});
    add_sample(c,
               (struct sample){FRAMES("memcpy()L;[Native]"), .thread = "GC Thread#3", .times = 4});
    add_sample(
        c, (struct sample){FRAMES("CompileBroker::loop()L;[C++]"), .thread = "java", .times = 2});
    add_sample(c, (struct sample){FRAMES("memcpy()L;[Native]"), .thread = "VM Periodic Tas"});
    expect_rows("work", "application=16, gc=12, jit=2, jvm=1", save_chunks("a.jfr", c));
}

Test(filters, rows_are_grouped_as_asked)
{
    const char *path = service();
    expect_rows("pools", "http-#=12, main=2, timer=1", path);
    expect_rows("rows", "http-#=12, main=2, timer=1", "--by", "pool", path);
    expect_rows("rows", "http-1=8, http-22=4, main=2, timer=1", "--by", "thread", path);
    expect_rows("rows", "java.util=8, com.shop=4, scala=2, java.lang=1", "--by", "package", path);
    expect_rows("rows", "java.util.HashMap=8, com.shop.Cart=4", "--by", "class", "--to", "5s",
                path);
    expect_rows("rows", "java.util.HashMap.get:5=8, com.shop.Cart.add:31=4", "--by", "line", "--to",
                "5s", path);
}

Test(filters, rows_by_input_keep_the_inputs_apart)
{
    struct chunk *c = profiler_chunk("wall");
    add_leaves(c, "a/App.run()V", 3, 0);
    const char *first = service(), *second = save_chunks("other.jfr", c);
    cJSON *report = json_report("--by", "input", first, second);
    cr_expect_eq(json_int(json_row(report, "rows", "name", first), "self"), 15);
    cr_expect_eq(json_int(json_row(report, "rows", "name", second), "self"), 3);
    cJSON_Delete(report);
}

Test(filters, each_filter_keeps_its_samples)
{
    expect_kept(12, "--thread", "^http-[0-9]+$");
    expect_kept(12, "--state", "running");
    expect_kept(3, "--state", "waiting");
    expect_kept(2, "--state", "parked");
    expect_kept(12, "--include", "shop\\.Cart\\.add");
    expect_kept(7, "--exclude", "Cache");
    expect_kept(4, "--type", "interpreted");
    expect_kept(9, "--type", "INLINED,NATIVE");
    expect_kept(2, "--type", "JIT_COMPILED");
}

Test(filters, repeats_are_alternatives_and_different_filters_must_all_hold)
{
    expect_kept(3, "--thread", "main", "--thread", "timer");
    expect_kept(4, "--include", "shop", "--exclude", "Cache", "--state", "running");
    expect_exit(0, "--thread http keeps 80% of the profile", "--thread", "http", service());
    expect_exit(0, "keeps no sample out of 15", "--thread", "nobody", service());
}

Test(filters, a_time_can_be_given_in_each_form)
{
    static const char *const sixth_second[] = {"6s",
                                               "6000ms",
                                               "-4s",
                                               "22:13:26",
                                               "2023-11-14T22:13:26Z",
                                               "2023-11-14T22:13:26",
                                               "2023-11-15T03:43:26+05:30",
                                               "2023-11-14T18:43:26-03:30"};
    for (size_t i = 0; i < COUNT_OF(sixth_second); i++) {
        expect_kept(3, "--from", sixth_second[i]);
        expect_kept(12, "--to", sixth_second[i]);
    }
    expect_kept(6, "--from", "1s", "--to", "-2s");
}

Test(filters, a_time_without_a_zone_is_in_that_of_the_recording)
{
    struct chunk *c = chunk_begin((struct layout){.zone_ms = 330 * 60000});
    pose_as_hotspot(c, "10 ms");
    add_leaves(c, "a/App.early()V", 2, 5000);
    add_leaves(c, "a/App.late()V", 1, 6000);
    const char *path = save_chunks("india.jfr", c);
    for (const char *const *time = ARGS("3:43:26", "2023-11-15 03:43:25.5", "2023-11-14T22:13:26Z");
         *time; time++)
        expect_total(1, 10 * MS, "--from", *time, path);
    expect_exit(0, "2023-11-15 03:43:20", path);
    expect_exit(0, "+05:30", path);
}

Test(filters, an_offset_counts_from_each_inputs_own_start)
{
    struct chunk *c = chunk_begin((struct layout){.start_ms = DEFAULT_START_MS + 3600000});
    pose_as_async_profiler(c, "wall", "10000000");
    add_leaves(c, "a/App.early()V", 32, 0);
    add_leaves(c, "a/App.late()V", 16, 7000);
    expect_kept(19, "--from", "5s", save_chunks("later.jfr", c));
}

Test(filters, a_mistake_is_a_usage_error_that_shows_a_valid_form)
{
    expect_exit(2, "A valid one is", "--thread", "*http", service());
    expect_exit(2, "A valid one is", "--include", "Cart(", service());
    expect_exit(2, "Valid ones are", "--from", "soon", service());
    expect_exit(2, "Valid ones are", "--to", "2023-02-30", service());
    expect_exit(2, "Valid ones are", "--interval", "0s", service());
    expect_exit(2, "give one of them", "--event", "ThreadPark", "--profile", "cpu", service());
    expect_exit(2, "takes no --lines", "--lines", service());
    expect_exit(2, "is after", "--from", "5s", "--to", "2s", service());
}

Test(filters, the_timeline_has_buckets_of_the_interval_with_their_types)
{
    cJSON *report = json_report("--interval", "5s", service());
    const cJSON *timeline = json_at(report, "timeline");
    cr_assert_eq(cJSON_GetArraySize(timeline), 2);
    cr_expect_eq(json_int(timeline->child, "self_by_type.INTERPRETED"), 4);
    cr_expect_eq(json_int(timeline->child->next, "start_ms"), DEFAULT_START_MS + 5000);
    cr_expect_eq(json_int(timeline->child->next, "self"), 3);
    cJSON_Delete(report);
}

Test(filters, a_long_timeline_widens_its_buckets_and_loses_no_sample)
{
    for (int64_t seconds = 512; seconds <= 513; seconds++) {
        struct chunk *c = chunk_begin((struct layout){.duration_ms = seconds * 1000});
        for (int64_t second = 0; second < seconds; second++)
            add_leaves(c, "a/App.run()V", 1, second * 1000);
        cJSON *report = json_report(save_chunks("long.jfr", c));
        int64_t samples = 0;
        for (const cJSON *b = json_at(report, "timeline")->child; b; b = b->next)
            samples += json_int(b, "self");
        cr_expect_eq(samples, seconds);
        cr_expect_eq(json_int(report, "profile.bucket_ms"), seconds == 512 ? 1000 : 2000);
        cJSON_Delete(report);
    }
}
