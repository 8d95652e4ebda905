/* A kind of profile estimates the truth, and --event reports what was recorded. */
#include "support/reports.h"

#include <criterion/criterion.h>
#include <stdio.h>

#define MB INT64_C(1000000)

static void allocate(struct chunk *c, const char *thread, int64_t at_ms, int64_t weight)
{
    add_sample(c, (struct sample){FRAMES("a/B.make()V"), .event = "jdk.ObjectAllocationSample",
                                  .thread = thread, .at_ms = at_ms,
                                  .with = FIELDS({"weight", v_int(weight)})});
}

static struct chunk *chunk_with_totals(void)
{
    struct chunk *c = jvm_chunk();
    declare_event(c, "jdk.ThreadAllocationStatistics", "allocated:long thread:java.lang.Thread*");
    return c;
}

static void add_total(struct chunk *c, const char *thread, int64_t at_ms, int64_t bytes)
{
    add_event(c, "jdk.ThreadAllocationStatistics",
              FIELDS({"startTime", v_time(c, at_ms)}, {"thread", v_thread(c, thread)},
                     {"allocated", v_int(bytes)}));
}

Test(estimates, a_first_weight_loses_what_its_thread_allocated_before)
{
    struct chunk *c = chunk_with_totals();
    add_total(c, "old", 0, 4000 * MB);
    allocate(c, "old", 2000, 10 * MB); /* the file's order is not that of time */
    allocate(c, "old", 1000, 4003 * MB);
    allocate(c, "new", 3000, 50 * MB);
    const char *path = save_chunks("a.jfr", c);
    expect_total(3, 63 * MB, "--profile=alloc", path);
    expect_total(3, 4063 * MB, "--event=jdk.ObjectAllocationSample", path);
    cJSON *report = json_report(path);
    cr_expect_eq(json_int(report, "recording.allocated_bytes_per_second"), 63 * MB / 10);
    cJSON_Delete(report);
}

Test(estimates, a_first_weight_from_an_earlier_recording_is_held_to_the_threads_growth)
{
    struct chunk *c = chunk_with_totals();
    add_total(c, "main", 0, 4000 * MB);
    add_total(c, "main", 10000, 4025 * MB);
    allocate(c, "main", 1000, 900 * MB);
    allocate(c, "main", 2000, 20 * MB);
    expect_total(2, 25 * MB, "--profile=alloc", save_chunks("a.jfr", c));
}

Test(estimates, without_totals_a_first_weight_is_held_to_the_largest_later_one)
{
    struct chunk *c = jvm_chunk();
    allocate(c, "a", 1000, 900 * MB);
    allocate(c, "a", 2000, 20 * MB);
    allocate(c, "b", 3000, 7 * MB);
    expect_total(3, 47 * MB, "--profile=alloc", save_chunks("a.jfr", c));
}

Test(estimates, an_ordinary_first_weight_of_a_later_chunk_stays)
{
    struct chunk *c = chunk_with_totals();
    add_total(c, "main", 0, 4000 * MB);
    add_total(c, "main", 10000, 4021 * MB);
    allocate(c, "main", 1000, 9 * MB);
    allocate(c, "main", 2000, 20 * MB);
    expect_total(2, 29 * MB, "--profile=alloc", save_chunks("a.jfr", c));
}

#define PARK "jdk/internal/misc/Unsafe.park()V", "java/util/concurrent/locks/LockSupport.park()V"
#define AWAIT PARK, "java/util/concurrent/locks/AbstractQueuedSynchronizer$ConditionObject.await()V"
#define TAKE AWAIT, "java/util/concurrent/LinkedBlockingQueue.take()V"
#define THREAD "java/lang/Thread.run()V"
#define WORKER "java/util/concurrent/ThreadPoolExecutor.runWorker()V", THREAD

static void park(struct chunk *c, const char *const *frames, int64_t at_ms, int64_t ms)
{
    add_sample(c, (struct sample){frames, .event = "jdk.ThreadPark", .at_ms = at_ms,
                                  .with = FIELDS({"duration", v_span(c, ms)})});
}

Test(estimates, waiting_for_work_is_left_out_and_waiting_inside_a_task_stays)
{
    const char *const *const idle[] = {
        FRAME_LIST(TAKE, "java/util/concurrent/ThreadPoolExecutor.getTask()V", WORKER),
        FRAME_LIST(TAKE, "x/TaskQueue.take()V", "x/ThreadPoolExecutor.getTask()V", THREAD),
        FRAME_LIST(PARK, "java/util/concurrent/ForkJoinPool.awaitWork()V", THREAD),
        FRAME_LIST(TAKE, "a/Mailer.run()V", THREAD),
        FRAME_LIST(TAKE, "a/Consumer.run()V", WORKER),
        FRAME_LIST(PARK, "x/MpscQueue.parkUntilNext()V", "x/MpscQueue.poll()V", "a/Writer.run()V",
                   THREAD),
    };
    const char *const *const busy[] = {
        FRAME_LIST(PARK, "java/util/concurrent/locks/ReentrantLock.lock()V", "a/B.run()V", THREAD),
        FRAME_LIST(PARK, "java/util/concurrent/Semaphore.acquire()V", "a/B.run()V", WORKER),
        FRAME_LIST(PARK, "java/util/concurrent/FutureTask.get()V", "a/B.run()V", WORKER),
        FRAME_LIST(TAKE, "a/Handler.run()V", WORKER),
        FRAME_LIST(TAKE, "a/Pool.borrow()V", "a/Client.run()V", THREAD),
        FRAME_LIST(TAKE, "a/B.d()V", "a/B.c()V", "a/B.b()V", "a/B.a()V", THREAD),
        FRAME_LIST(AWAIT, "java/util/concurrent/ArrayBlockingQueue.put()V", "a/B.run()V", THREAD),
    };
    struct chunk *c = jvm_chunk();
    for (size_t i = 0; i < COUNT_OF(idle); i++)
        park(c, idle[i], 0, 1000);
    for (size_t i = 0; i < COUNT_OF(busy); i++)
        park(c, busy[i], 0, 1 << i);
    const char *path = save_chunks("a.jfr", c);
    expect_total(7, 127 * MS, "--profile=lock", path);
    expect_total(13, 6127 * MS, "--event=jdk.ThreadPark", path);
    expect_exit(0, "Waiting for work is left out: 6 s in 6 waits", "--profile=lock", path);

    const char *saved = scratch_path("a.jfrp");
    expect_exit(0, "", "-o", saved, path);
    expect_exit(0, "Waiting for work is left out: 6 s in 6 waits", "--profile=lock", saved);
    expect_exit(2, "can't answer --event", "--event=jdk.ThreadPark", saved);
    expect_exit(0, "", "-o", saved, "--event=jdk.ThreadPark", path);
    expect_total(13, 6127 * MS, saved);
    expect_total(7, 127 * MS, "--profile=lock", saved);
}

static struct chunk *chunk_of_jvm(int64_t start_s, int64_t pid)
{
    struct chunk *c = chunk_begin((struct layout){.start_ms = DEFAULT_START_MS + 1000 * start_s});
    add_event(c, "jdk.JVMInformation", FIELDS({"jvmStartTime", v_int(1)}, {"pid", v_int(pid)}));
    declare_type(c, "jdk.types.OldObject", "type:java.lang.Class*");
    declare_event(c, "jdk.OldObjectSample",
                  "eventThread:java.lang.Thread* stackTrace:jdk.types.StackTrace* objectSize:long "
                  "object:jdk.types.OldObject*");
    return c;
}

static struct chunk *with_objects(struct chunk *c, int64_t at_ms, const char *type, unsigned count,
                                  int64_t size)
{
    add_sample(c, (struct sample){.event = "jdk.OldObjectSample",
                                  .at_ms = at_ms,
                                  .times = count,
                                  .with = FIELDS({"objectSize", v_int(size)},
                                                 {"object", v_struct({"type", v_class(type)})})});
    return c;
}

Test(estimates, live_objects_are_those_of_each_jvms_last_snapshot)
{
    const char *path = save_chunks(
        "a.jfr", with_objects(chunk_of_jvm(0, 7), 9000, "A", 1, 10),
        with_objects(with_objects(chunk_of_jvm(10, 7), 9000, "A", 4, 10), 5000, "A", 2, 10),
        with_objects(chunk_of_jvm(20, 8), 9000, "A", 8, 10));
    expect_total(12, 120, "--profile=live", path);
    expect_total(2, 20, "--profile=live", "--to=16s", path);
    expect_total(15, 150, "--event=jdk.OldObjectSample", path);

    const char *early =
        save_chunks("early.jfr", with_objects(chunk_of_jvm(0, 7), 9000, "A", 1, 10));
    const char *late = save_chunks("late.jfr", with_objects(chunk_of_jvm(10, 7), 9000, "A", 2, 10));
    const char *other =
        save_chunks("other.jfr", with_objects(chunk_of_jvm(0, 8), 9000, "A", 4, 10));
    expect_total(6, 60, "--profile=live", early, other, late);
    expect_total(6, 60, "--profile=live", late, early, other);
    expect_total(4, 40, "--profile=live", late, early, late);
}

Test(estimates, the_jvms_live_samples_rank_by_count_even_without_stacks)
{
    struct chunk *c = with_objects(chunk_of_jvm(0, 7), 9000, "Buffer", 1, 900);
    const char *path = save_chunks("a.jfr", with_objects(c, 9000, "Leak", 4, 25));
    expect_rows("classes", "Leak=4, Buffer=1", "--profile=live", path);
    expect_rows("classes", "Buffer=1, Leak=4", "--event=OldObjectSample", path);
    expect_rows("rows", "main=5", "--profile=live", "--by=thread", path);
    expect_exit(0, "4   80%", "--profile=live", path);
    expect_exit(0, ",5,1000,1.000000,", "--profile=live", "--by=thread", "--format=csv", path);
    expect_exit(0, "name=\"main\"} 1\n", "--profile=live", "--by=thread", "--format=prometheus",
                path);
    cJSON *report = json_report("--profile=live", path);
    cr_expect_float_eq(
        json_at(json_row(report, "classes", "name", "Leak"), "self_share")->valuedouble, 0.1, 1e-6);
    cJSON_Delete(report);
}

Test(estimates, an_exception_belongs_to_the_line_that_made_it)
{
#define CONSTRUCTORS "java/lang/Throwable.<init>()V:1", "a/Oops.<init>(I)V:2", "a/Oops.<init>()V:3"
    struct chunk *c = jvm_chunk();
    const char *const *const stacks[] = {
        FRAME_LIST(CONSTRUCTORS, "a/B.often()V:10", "a/B.main()V"),
        FRAME_LIST(CONSTRUCTORS, "a/B.<init>()V:20", "a/B.main()V")};
    for (unsigned i = 0; i < 2; i++)
        add_sample(c, (struct sample){stacks[i], .event = "jdk.JavaExceptionThrow", .times = 3 - i,
                                      .with = FIELDS({"thrownClass", v_class("a/Oops")})});
    const char *path = save_chunks("a.jfr", c);
    expect_rows("application_lines", "a.B.often:10=3, a.B.<init>:20=2", "--profile=exceptions",
                path);
    expect_rows("methods", "a.B.often=3, a.B.<init>=2", "--profile=exceptions", path);
    expect_rows("methods", "java.lang.Throwable.<init>=5", "--event=JavaExceptionThrow", path);
}

static struct chunk *with_mallocs(struct chunk *c)
{
    declare_event(c, "profiler.Malloc",
                  "eventThread:java.lang.Thread* stackTrace:jdk.types.StackTrace* size:long");
    for (int64_t size = 16; size <= 4096; size *= 16)
        add_sample(c, (struct sample){FRAMES("a/B.f()V"), .event = "profiler.Malloc",
                                      .with = FIELDS({"size", v_int(size)})});
    return c;
}

Test(estimates, a_sampled_malloc_weighs_at_least_the_interval_in_later_chunks_too)
{
    struct chunk *first = with_mallocs(profiler_chunk("cpu"));
    struct chunk *second =
        with_mallocs(chunk_begin((struct layout){.start_ms = DEFAULT_START_MS + 10000}));
    declare_type(second, "profiler.types.LogLevel", "name:java.lang.String");
    add_setting(first, "profiler.Malloc", "nativemem", "1023");
    const char *path = save_chunks("a.jfr", first, second);
    expect_total(6, 2 * (1023 + 1023 + 4096), "--profile=malloc", path);
    expect_total(6, 2 * (16 + 256 + 4096), "--event=profiler.Malloc", path);
}

static void expect_timeline(const int64_t *weights, size_t count, const char *const *arguments)
{
    cJSON *report = run_for_json(0, arguments);
    const cJSON *bucket = json_at(report, "timeline")->child;
    cr_assert_eq((size_t)cJSON_GetArraySize(json_at(report, "timeline")), count);
    for (size_t i = 0; i < count; i++, bucket = bucket->next)
        cr_expect_eq(json_int(bucket, "self_weight"), weights[i], "bucket %zu", i);
    cJSON_Delete(report);
}

Test(estimates, a_wait_is_spread_over_its_length)
{
    struct chunk *c = jvm_chunk();
    add_sample(c, (struct sample){FRAMES("a/B.f()V"), .event = "jdk.SocketRead", .at_ms = 1500,
                                  .with = FIELDS({"duration", v_span(c, 2700)})});
    const char *path = save_chunks("a.jfr", c);
    expect_timeline((int64_t[]){500 * MS, 1000 * MS, 1000 * MS, 200 * MS}, 4,
                    ARGS("--profile=io", path));
    expect_total(1, 2700 * MS, "--profile=io", path);
    expect_total(1, 1500 * MS, "--profile=io", "--from=2s", "--to=3500ms", path);
    expect_total(0, 0, "--profile=io", "--from=4200ms", path);
    expect_total(0, 0, "--event=jdk.SocketRead", "--from=2s", path);

    /* 2,700 buckets of 1 ms become 338 of 8 ms, and the ends are partly filled. */
    int64_t weights[338];
    for (size_t i = 0; i < COUNT_OF(weights); i++)
        weights[i] = (i ? 8 : 4) * MS;
    expect_timeline(weights, COUNT_OF(weights), ARGS("--profile=io", "--interval=1ms", path));
}

Test(estimates, a_batch_of_wall_clock_samples_is_spread_over_its_length)
{
    struct chunk *c = profiler_chunk("wall");
    declare_event(c, "profiler.WallClockSample",
                  "sampledThread:java.lang.Thread* stackTrace:jdk.types.StackTrace* "
                  "state:jdk.types.ThreadState* samples:int timeSpan:long@Timespan=TICKS");
    add_sample(
        c, (struct sample){FRAMES("a/B.nap()V"), .event = "profiler.WallClockSample",
                           .with = FIELDS({"samples", v_int(600)}, {"timeSpan", v_span(c, 6000)})});
    const char *path = save_chunks("a.jfr", c);
    expect_total(600, 6000 * MS, path);
    expect_total(200, 2000 * MS, "--from=2s", "--to=4s", path);
}

static void set_period(struct chunk *c, int64_t at_ms, const char *period)
{
    add_event(c, "jdk.ActiveSetting",
              FIELDS({"startTime", v_time(c, at_ms)},
                     {"id", v_int(type_id(c, "jdk.ExecutionSample"))}, {"name", v_text("period")},
                     {"value", v_text(period)}));
}

Test(estimates, each_sample_has_the_period_of_its_time)
{
    struct chunk *c = chunk_begin(PLAIN_LAYOUT),
                 *next = chunk_begin((struct layout){.start_ms = DEFAULT_START_MS + 10000});
    set_period(c, 5000, "5 ms");
    set_period(c, 100, "20 ms");
    add_leaves(c, "a/B.f()V", 1, 50);
    add_leaves(c, "a/B.f()V", 2, 4999);
    add_leaves(c, "a/B.f()V", 4, 5000);
    add_leaves(next, "a/B.f()V", 8, 0);
    const char *path = save_chunks("a.jfr", c, next);
    expect_total(15, (3 * 20 + 12 * 5) * MS, path);
    expect_exit(0, "jdk.ExecutionSample every 8 ms", path);
}

Test(estimates, a_period_in_which_no_sample_was_taken_is_not_shown)
{
    struct chunk *c = chunk_begin(PLAIN_LAYOUT);
    set_period(c, 0, "10 ms");
    add_leaves(c, "a/B.f()V", 7, 100);
    set_period(c, 5000, "20 ms");
    expect_exit(0, "jdk.ExecutionSample every 10 ms", save_chunks("a.jfr", c));
}

Test(estimates, a_period_is_the_real_one_or_said_to_be_assumed)
{
    struct chunk *c = chunk_begin(PLAIN_LAYOUT);
    set_period(c, 0, "100 us");
    add_leaves(c, "a/B.f()V", 7, 0);
    const char *path = save_chunks("a.jfr", c);
    expect_total(7, 7 * MS, path);
    expect_exit(0, "jdk.ExecutionSample every 1 ms", path);

    c = chunk_begin(PLAIN_LAYOUT);
    add_leaves(c, "a/B.f()V", 7, 0);
    path = save_chunks("a.jfr", c);
    expect_exit(0, "assumed to be every 20 ms", path);
    expect_exit(0, "\"period_assumed\":true", "--json", path);
}

Test(estimates, the_profilers_marker_counts_as_truncation)
{
    struct chunk *c = profiler_chunk("cpu");
    for (unsigned i = 0; i < 300; i++) { /* so many that the marker comes in a later run */
        char leaf[32];
        snprintf(leaf, sizeof leaf, "a/B.f()V:%u", i + 1);
        add_sample(c, (struct sample){FRAMES(leaf, "a/B.g()V",
                                             i % 3 ? "a/B.main()V" : ".truncated()L;[Native]")});
    }
    const char *path = save_chunks("a.jfr", c);
    expect_exit(0, "\"samples_truncated\":100,", "--json", path);
    expect_exit(0, "a.B.g_[j];a.B.f_[j] 100\na.B.main_[j];a.B.g_[j];a.B.f_[j] 200\n",
                "--format=collapsed", path);
    expect_exit(0, "truncated;a.B.g", "--format=collapsed", "--event=jdk.ExecutionSample", path);
}

Test(estimates, native_samples_claim_no_total)
{
    struct chunk *c = jvm_chunk();
    add_sample(c, (struct sample){FRAMES("a/B.read()V"), .event = "jdk.NativeMethodSample"});
    const char *path = save_chunks("a.jfr", c);
    expect_exit(0, "1 native sample, of one thread at a time", path);
    expect_total(1, 20 * MS, path);
}

Test(estimates, any_event_with_a_duration_shows_its_time_and_has_a_short_name)
{
    struct chunk *c = jvm_chunk();
    declare_event(c, "com.example.Stall",
                  "duration:long@Timespan=TICKS eventThread:java.lang.Thread* "
                  "stackTrace:jdk.types.StackTrace*");
    add_sample(c, (struct sample){FRAMES("a/B.often()V"), .event = "com.example.Stall", .times = 3,
                                  .with = FIELDS({"duration", v_span(c, 10)})});
    add_sample(c, (struct sample){FRAMES("a/B.slow()V"), .event = "com.example.Stall",
                                  .with = FIELDS({"duration", v_span(c, 970)})});
    const char *path = save_chunks("a.jfr", c), *saved = scratch_path("a.jfrp");
    expect_exit(0, "", "--event=Stall", "-o", saved, path);
    for (const char *const *input = ARGS(path, saved); *input; input++) {
        expect_total(4, 4, "--event=Stall", *input);
        expect_exit(0, "4 events, lasting 1 s: com.example.Stall", "--event=Stall", *input);
        cJSON *report = json_report("--event=com.example.Stall", *input);
        const cJSON *site =
            json_at(json_row(report, "measures", "kind", "duration"), "application_lines")->child;
        cr_expect_str_eq(json_text(site, "name"), "slow");
        cr_expect_eq(json_int(site, "self_weight"), 970 * MS);
        cJSON_Delete(report);
    }
    expect_exit(2, "is not one of", "--profile=duration", path);
}

Test(estimates, weights_saturate_with_a_warning)
{
    struct chunk *c = jvm_chunk();
    for (const char *const *frame = FRAME_LIST("a/B.f()V", "a/B.g()V"); *frame; frame++)
        add_sample(c, (struct sample){FRAMES(*frame), .event = "jdk.ObjectAllocationOutsideTLAB",
                                      .times = 3,
                                      .with = FIELDS({"allocationSize", v_int(INT64_C(1) << 62)})});
    const char *path = save_chunks("a.jfr", c);
    expect_exit(0, "\"weight\":9223372036854775807,", "--json", path, path);
    expect_exit(0, "add up to more than 2^63 bytes", path);
    cJSON *report = json_report(path, path);
    for (const cJSON *row = json_at(report, "methods")->child; row; row = row->next)
        cr_expect_leq(json_at(row, "total_share")->valuedouble, 1);
    cJSON_Delete(report);
}
