/* The rules on things that keep growing, on exceptions and on spikes, and their look-alikes. */
#include "support/reports.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <string.h>

#define MIB (INT64_C(1) << 20)
#define AT(c, second)                                                                              \
    {                                                                                              \
        "startTime", v_time(c, (int64_t)(second)*1000 + 600)                                       \
    }

enum { SECONDS = 21, HOUR = 3600 };

/* Of a JVM that is `age` seconds old. It starts `offset` seconds into its recording. */
static struct chunk *chunk_at(int64_t offset, int64_t seconds, int64_t age)
{
    struct chunk *c = chunk_begin((struct layout){.start_ms = DEFAULT_START_MS + offset * 1000,
                                                  .duration_ms = seconds * 1000});
    pose_as_hotspot(c, "20 ms");
    add_event(c, "jdk.JVMInformation",
              FIELDS({"jvmStartTime", v_int(DEFAULT_START_MS - age * 1000)}));
    const char *start = "stackTrace:jdk.types.StackTrace* thread:java.lang.Thread*";
    declare_event(c, "jdk.ThreadStart", start);
    declare_event(c, "jdk.ThreadEnd", start);
    declare_event(c, "jdk.JavaThreadStatistics", "activeCount:long");
    declare_event(c, "jdk.ClassLoadingStatistics", "loadedClassCount:long unloadedClassCount:long");
    declare_event(c, "jdk.ClassLoaderStatistics",
                  "classLoader:jdk.types.ClassLoader* classCount:long");
    declare_event(c, "jdk.DirectBufferStatistics", "maxCapacity:long totalCapacity:long");
    declare_event(c, "jdk.ResidentSetSize", "size:long");
    declare_event(c, "jdk.NativeMemoryUsage", "type:java.lang.String committed:long");
    declare_event(c, "jdk.GCHeapMemoryUsage", "used:long committed:long");
    declare_event(c, "jdk.ExceptionStatistics", "throwables:long");
    return c;
}

static struct chunk *young_jvm(void)
{
    return chunk_at(0, SECONDS, 1);
}

/* `words` are in the finding's message or advice; NULL if there must be no such finding. The same
 * must hold for the saved profile. */
static void expect_in_file(const char *code, const char *words, const char *path, int line)
{
    char saved[4096];
    snprintf(saved, sizeof saved, "%s.jfrp", path);
    expect_exit(0, "", path, "-o", saved);
    for (int i = 0; i < 2; i++) {
        cJSON *report = json_report(i ? saved : path);
        const cJSON *finding = json_row(report, "findings", "code", code);
        cr_expect_eq(!finding, !words, "line %d: %s is %s", line, code,
                     words ? "missing" : "raised");
        if (finding && words)
            cr_expect(strstr(json_text(finding, "message"), words) ||
                          strstr(json_text(finding, "advice"), words),
                      "line %d: no \"%s\" in: %s", line, words, json_text(finding, "message"));
        cJSON_Delete(report);
    }
}

#define expect_finding(code, words, ...)                                                           \
    expect_in_file(code, words, save_chunks("a.jfr", __VA_ARGS__), __LINE__)

#define START "java/lang/Thread.start()V:1"
#define BY_HAND FRAME_LIST(START, "a/Mail.send()V:7")
#define BY_POOL                                                                                    \
    FRAME_LIST(START, "java/util/concurrent/ThreadPoolExecutor.addWorker()V:1", "a/Mail.send()V:7")

struct starts {
    const char *const *frames;
    const char *before, *after; /* a thread's number, in its name */
    int each_second, from, until;
    bool do_end;
};

static struct chunk *with_threads(struct chunk *c, int seconds, struct starts starts)
{
    int live = 10, number = 0;
    for (int second = 0; second < seconds; second++) {
        const bool starts_some = second > starts.from && (!starts.until || second <= starts.until);
        for (int i = 0; starts_some && i < starts.each_second; i++) {
            char name[64];
            snprintf(name, sizeof name, "%s%d%s", starts.before, ++number,
                     starts.after ? starts.after : "");
            add_event(c, "jdk.ThreadStart",
                      FIELDS(AT(c, second), {"thread", v_thread(c, name)},
                             {"stackTrace",
                              starts.frames ? v_stack(c, starts.frames, false) : v_null()}));
            if (starts.do_end)
                add_event(c, "jdk.ThreadEnd", FIELDS(AT(c, second), {"thread", v_thread(c, name)}));
            live += !starts.do_end;
        }
        add_event(c, "jdk.JavaThreadStatistics",
                  FIELDS(AT(c, second), {"activeCount", v_int(live)}));
    }
    return c;
}

#define THREADS(...) with_threads(young_jvm(), SECONDS, (struct starts){__VA_ARGS__})

Test(growth, threads_that_keep_growing_are_named_with_their_site)
{
    expect_finding("thread-leak",
                   "from 10 to 30 in 20 s, and have not levelled off. Mail.send:7 started 20 named "
                   "\"mail-#\"",
                   THREADS(BY_HAND, "mail-", .each_second = 1));
    expect_finding("thread-leak", NULL, THREADS(BY_HAND, "mail-", .each_second = 1, .from = 1));
    expect_finding("thread-leak", "Mail.send:7 started 100 named \"pool-#-thread-#\"",
                   THREADS(BY_POOL, "pool-", "-thread-1", .each_second = 5));
    expect_finding("thread-leak", "100 new ones are named \"Timer-#\"",
                   THREADS(NULL, "Timer-", .each_second = 5));
}

Test(growth, churn_a_plateau_and_one_growing_pool_are_no_leak)
{
    expect_finding("thread-leak", NULL,
                   THREADS(BY_HAND, "mail-", .each_second = 5, .do_end = true));
    expect_finding("thread-leak", NULL, THREADS(BY_HAND, "mail-", .each_second = 5, .until = 16));
    expect_finding("thread-leak", NULL, THREADS(BY_POOL, "pool-1-thread-", .each_second = 14));
    expect_finding("thread-leak", NULL, THREADS(BY_POOL, "pool-", "-thread-2", .each_second = 2));
    expect_finding("thread-leak", "Share one pool with a bound",
                   THREADS(BY_POOL, "pool-1-thread-", .each_second = 15));
}

/* Twenty threads are gained, and on average `waiting` are in such an event. */
static struct chunk *piling_up(const char *event, const char *frame, int waiting)
{
    struct chunk *c = THREADS(BY_HAND, "mail-", .each_second = 1);
    for (int i = 1; i <= waiting; i++) {
        char name[32];
        snprintf(name, sizeof name, "mail-%d", i);
        for (int64_t ms = 0; ms < SECONDS * INT64_C(1000); ms += 1000)
            add_sample(c, (struct sample){FRAMES(frame, "a/Mail.deliver()V:9"), .event = event,
                                          .thread = name, .at_ms = ms,
                                          .with = FIELDS({"duration", v_span(c, 990)})});
    }
    return c;
}

Test(growth, threads_that_pile_up_behind_a_lock_or_a_peer_are_no_leak)
{
    static const char *const waits[][2] = {
        {"jdk.JavaMonitorEnter", "a/Mail.log()V:3"},
        {"jdk.SocketRead", "java/net/Socket$SocketInputStream.read()I"}};
    for (size_t i = 0; i < COUNT_OF(waits); i++) {
        expect_finding("thread-leak", "from 10 to 30", piling_up(waits[i][0], waits[i][1], 7));
        expect_finding("thread-leak", NULL, piling_up(waits[i][0], waits[i][1], 9));
    }
}

Test(growth, a_leak_may_begin_late_in_a_long_recording)
{
    expect_finding("thread-leak", "Mail.send:7 started 199",
                   with_threads(chunk_at(0, 600, 1), 600,
                                (struct starts){BY_HAND, "mail-", .each_second = 1, .from = 400}));
    expect_finding("thread-leak", NULL,
                   with_threads(chunk_at(0, 600, 1), 600,
                                (struct starts){BY_HAND, "mail-", .each_second = 5, .from = 580}));
}

/* Every `unloads` seconds, unless that is 0, all the new classes are unloaded. */
static struct chunk *with_classes(struct chunk *c, int each_second, int unloads)
{
    for (int second = 0; second < SECONDS; second++)
        add_event(c, "jdk.ClassLoadingStatistics",
                  FIELDS(AT(c, second), {"loadedClassCount", v_int(2000 + second * each_second)},
                         {"unloadedClassCount",
                          v_int(unloads ? second / unloads * unloads * each_second : 0)}));
    return c;
}

static void add_loaders(struct chunk *c, int second, const char *type, int loaders, int classes)
{
    for (int i = 0; i < loaders; i++)
        add_event(c, "jdk.ClassLoaderStatistics",
                  FIELDS(AT(c, second), {"classCount", v_int(classes)},
                         {"classLoader", type ? v_struct({"type", v_class(type)}) : v_null()}));
}

static struct chunk *gaining(struct chunk *c, int boot, const char *type, int loaders, int classes)
{
    add_loaders(c, 0, NULL, 1, 2000);
    add_loaders(c, SECONDS - 1, NULL, 1, 2000 + boot);
    add_loaders(c, SECONDS - 1, type, loaders, classes);
    return c;
}

Test(growth, loaders_that_keep_growing_are_named_by_their_class)
{
    expect_finding(
        "class-leak",
        "from 2,000 to 2,200 in 20 s, and have not levelled off. The recording gained 100 "
        "loaders of a.Script, with 200 classes",
        gaining(with_classes(young_jvm(), 10, 0), 0, "a/Script", 100, 2));
    expect_finding("class-leak", NULL,
                   gaining(with_classes(young_jvm(), 9, 0), 0, "a/Script", 90, 2));
    expect_finding("class-leak", "a.Proxies gained 2,000",
                   gaining(with_classes(young_jvm(), 100, 0), 0, "a/Proxies", 1, 2000));
}

#define DEFINE "java/lang/ClassLoader.defineClass()V:1"

static struct chunk *defining(unsigned by_script, unsigned by_plugin)
{
    struct chunk *c = gaining(with_classes(young_jvm(), 10, 0), 0, "a/Script", 100, 2);
    add_sample(c, (struct sample){FRAMES("java/lang/ClassLoader.defineClass1()V:1",
                                         "a/Script.define()V:4", "a/Rules.reload()V:8"),
                                  .times = by_script});
    add_sample(c, (struct sample){FRAMES(DEFINE, "a/Plugin.define()V:5"), .times = by_plugin});
    add_sample(
        c, (struct sample){FRAMES(DEFINE, "jdk/internal/loader/BuiltinClassLoader.defineClass()V:1",
                                  "a/App.main()V:2"),
                           .times = 20});
    return c;
}

Test(growth, a_class_leak_names_the_line_that_most_samples_define_classes_at)
{
    expect_finding("class-leak", "defineClass are at Script.define:4 from Rules.reload:8.",
                   defining(5, 4));
    static const unsigned unclear[][2] = {{4, 1}, {5, 5}};
    for (size_t i = 0; i < COUNT_OF(unclear); i++) {
        cJSON *report = json_report(save_chunks("a.jfr", defining(unclear[i][0], unclear[i][1])));
        const cJSON *finding = json_row(report, "findings", "code", "class-leak");
        cr_assert(finding);
        cr_expect_null(strstr(json_text(finding, "message"), "defineClass"));
        cJSON_Delete(report);
    }
}

Test(growth, start_up_reflection_and_unloaded_classes_are_no_leak)
{
    expect_finding("class-leak", NULL,
                   gaining(with_classes(young_jvm(), 100, 0), 400, "a/App", 1, 1600));
    expect_finding(
        "class-leak", "a.App gained 1,600",
        gaining(with_classes(chunk_at(0, SECONDS, HOUR), 100, 0), 400, "a/App", 1, 1600));
    expect_finding("class-leak", NULL,
                   gaining(with_classes(young_jvm(), 20, 0), 0,
                           "jdk/internal/reflect/DelegatingClassLoader", 400, 1));
    expect_finding("class-leak", NULL,
                   gaining(with_classes(young_jvm(), 100, 7), 0, "a/Script", 600, 1));
    expect_finding("class-leak", NULL,
                   gaining(with_classes(young_jvm(), 100, 11), 0, "a/Script", 900, 1));
}

static struct chunk *with_buffers(int first, int step, int limit, bool collects)
{
    struct chunk *c = young_jvm();
    for (int i = 0; i < 5; i++)
        add_event(c, "jdk.DirectBufferStatistics",
                  FIELDS(AT(c, i * 5), {"maxCapacity", v_int(limit * MIB)},
                         {"totalCapacity", v_int((first + i * step) * MIB)}));
    if (collects)
        add_event(c, "jdk.GarbageCollection", FIELDS(AT(c, 12), {"sumOfPauses", v_span(c, 1)}));
    return c;
}

Test(growth, direct_buffers_must_outlive_a_collection_or_approach_their_limit)
{
    expect_finding("native-memory",
                   "to 40 MiB in 20 s, without levelling off. At this rate, the "
                   "limit of 200 MiB is 100 s away",
                   with_buffers(8, 8, 200, true));
    expect_finding("native-memory", NULL, with_buffers(8, 7, 200, true));
    expect_finding("native-memory", NULL, with_buffers(8, 8, 200, false));
    expect_finding("native-memory", "may be garbage", with_buffers(8, 8, 160, false));
    expect_finding(
        "native-memory",
        "stay at 96 MiB of the 100 MiB allowed, by -XX:MaxDirectMemorySize or else by the heap",
        with_buffers(96, 0, 100, true));
    expect_finding("native-memory", NULL, with_buffers(94, 0, 100, true));
}

static struct chunk *with_kind(struct chunk *c, const char *kind)
{
    for (int second = 0; second < SECONDS; second++) {
        add_event(c, "jdk.NativeMemoryUsage",
                  FIELDS(AT(c, second), {"type", v_text("Symbol")}, {"committed", v_int(MIB)}));
        add_event(
            c, "jdk.NativeMemoryUsage",
            FIELDS(AT(c, second), {"type", v_text(kind)}, {"committed", v_int(second * MIB * 2)}));
    }
    return c;
}

Test(growth, tracked_memory_is_named_by_its_kind)
{
    expect_finding("native-memory", "\"Other\" gained 40 MiB", with_kind(young_jvm(), "Other"));
    expect_finding("native-memory", NULL, with_kind(young_jvm(), "Metaspace"));
    expect_finding("native-memory", "\"Metaspace\" gained 40 MiB",
                   with_kind(chunk_at(0, SECONDS, HOUR), "Metaspace"));
    expect_finding("native-memory", NULL, with_kind(chunk_at(0, SECONDS, HOUR), "Java Heap"));
}

static struct chunk *with_resident(struct chunk *c, int each_second, int heap_used)
{
    for (int second = 0; second < SECONDS; second++)
        add_event(c, "jdk.ResidentSetSize",
                  FIELDS(AT(c, second), {"size", v_int((100 + second * each_second) * MIB)}));
    add_event(c, "jdk.GCHeapMemoryUsage",
              FIELDS(AT(c, SECONDS - 1), {"used", v_int(heap_used * MIB)},
                     {"committed", v_int(1000 * MIB)}));
    return c;
}

static struct chunk *in_container(struct chunk *c, int limit)
{
    declare_event(c, "jdk.ContainerConfiguration", "memoryLimit:long");
    add_event(c, "jdk.ContainerConfiguration", FIELDS({"memoryLimit", v_int(limit * MIB)}));
    return c;
}

Test(growth, resident_size_allows_for_the_heap_and_for_start_up)
{
    expect_finding("native-memory", "At least 178 MiB of that is outside the heap",
                   with_resident(young_jvm(), 10, 20));
    expect_finding("native-memory", NULL, with_resident(young_jvm(), 10, 180));
    expect_finding("native-memory", NULL, with_resident(young_jvm(), 5, 20));
    expect_finding("native-memory", "At least 78 MiB",
                   with_resident(chunk_at(0, SECONDS, HOUR), 5, 20));
    expect_finding("native-memory", "96% of the container's limit",
                   in_container(with_resident(young_jvm(), 0, 20), 104));
    expect_finding("native-memory", NULL, in_container(with_resident(young_jvm(), 0, 20), 106));
}

static struct chunk *sampled_in(const char *call, const char *event, unsigned times,
                                struct chunk *c)
{
    add_sample(c, (struct sample){FRAMES(call, "a/Pages.keep()V:4", "a/Shop.order()V:8"),
                                  .event = event, .times = times});
    return c;
}

static void expect_no_line(struct chunk *c)
{
    cJSON *report = json_report(save_chunks("a.jfr", c));
    const cJSON *finding = json_row(report, "findings", "code", "native-memory");
    cr_assert(finding);
    cr_expect_null(strstr(json_text(finding, "message"), "Pages"), "%s",
                   json_text(finding, "message"));
    cJSON_Delete(report);
}

Test(growth, native_memory_names_the_line_that_samples_find_taking_it)
{
    const char *const direct = "java/nio/ByteBuffer.allocateDirect()V:1",
                      *const deflater = "java/util/zip/Deflater.<init>()V:1",
                      *const native = "jdk.NativeMethodSample";
    expect_finding(
        "native-memory",
        "Of 2 samples that make a direct buffer during fast growth, kept or not, over half are at "
        "Pages.keep:4 from Shop.order:8.",
        sampled_in(direct, NULL, 2, with_buffers(8, 8, 200, true)));
    expect_finding("native-memory",
                   "Of 3 samples that make a Deflater or Inflater during fast growth, kept or not, "
                   "over half are at "
                   "Pages.keep:4 from Shop.order:8.",
                   sampled_in(deflater, native, 3, with_resident(young_jvm(), 10, 20)));
    expect_no_line(sampled_in(direct, NULL, 1, with_buffers(8, 8, 200, true)));
    expect_no_line(sampled_in(deflater, native, 3, with_buffers(8, 8, 200, true)));
    expect_no_line(sampled_in("java/util/zip/Deflater.deflate()V:1", native, 3,
                              with_resident(young_jvm(), 10, 20)));
}

static bool says_buffers_are_not_judged(struct chunk *c)
{
    struct outcome result = run_command(save_chunks("a.jfr", c));
    const bool says = strstr(result.out, "native-memory (direct");
    outcome_free(&result);
    return says;
}

static struct chunk *with_two_readings(int first, int last)
{
    struct chunk *c = with_resident(young_jvm(), (last - first) / 10, 20);
    for (int i = 0; i < 2; i++)
        add_event(c, "jdk.DirectBufferStatistics",
                  FIELDS(AT(c, 10 + i * 10), {"maxCapacity", v_int(600 * MIB)},
                         {"totalCapacity", v_int((i ? last : first) * MIB)}));
    return c;
}

Test(growth, buffers_that_rise_without_a_collection_are_not_judged)
{
    expect_finding("native-memory", NULL, with_two_readings(150, 300));
    cr_expect(says_buffers_are_not_judged(with_two_readings(150, 300)));
    expect_exit(4, ".jfr: direct buffers grew", "--fail-on", "native-memory",
                save_chunks("a.jfr", with_two_readings(150, 300)));
    cr_expect(says_buffers_are_not_judged(with_buffers(8, 8, 200, false)));
    cr_expect_not(says_buffers_are_not_judged(with_two_readings(300, 300)));
    cr_expect_not(says_buffers_are_not_judged(with_buffers(8, 7, 200, true)));
    cr_expect_not(says_buffers_are_not_judged(young_jvm()));
}

Test(growth, a_thread_leak_explains_its_memory)
{
    expect_warnings(
        "thread-leak",
        save_chunks("a.jfr", with_resident(THREADS(BY_HAND, "mail-", .each_second = 50), 10, 20)));
}

Test(growth, a_thread_leak_explains_neither_buffers_nor_more_than_its_stacks)
{
    const struct starts few = {BY_HAND, "mail-", .each_second = 2};
    expect_finding("native-memory", "outside the heap",
                   with_resident(with_threads(young_jvm(), SECONDS, few), 10, 20));
    expect_finding("native-memory", "Direct buffers grew",
                   with_threads(with_buffers(8, 8, 200, true), SECONDS, few));
}

Test(growth, threads_that_end_in_a_later_chunk_are_no_leak)
{
    for (int ends = 0; ends <= 1; ends++) {
        struct chunk *later = chunk_at(SECONDS, 1, 1);
        for (int i = 1; ends && i <= 40; i++) {
            char name[64];
            snprintf(name, sizeof name, "mail-%d", i);
            add_event(later, "jdk.ThreadEnd",
                      FIELDS(AT(later, 0), {"thread", v_thread(later, name)}));
        }
        expect_finding("thread-leak", ends ? NULL : "started 40",
                       THREADS(BY_HAND, "mail-", .each_second = 2), later);
    }
}

/* The load is `high` cores in the readings from `first` up to `end`. */
static struct chunk *with_load(struct chunk *c, int seconds, double usual, double high, int first,
                               int end)
{
    add_event(c, "jdk.CPUInformation", FIELDS({"hwThreads", v_int(8)}));
    for (int second = 0; second < seconds; second++)
        add_event(
            c, "jdk.CPULoad",
            FIELDS(AT(c, second),
                   {"jvmUser", v_real((second >= first && second < end ? high : usual) / 8)}));
    return c;
}

static struct chunk *throwing(int rate, double cores, const char *constructor)
{
    struct chunk *c = with_load(young_jvm(), SECONDS, cores, 0, 0, 0);
    for (int second = 0; second < SECONDS; second++)
        add_event(c, "jdk.ExceptionStatistics",
                  FIELDS(AT(c, second), {"throwables", v_int(second * rate)}));
    if (constructor)
        add_sample(c, (struct sample){FRAMES("java/lang/Throwable.<init>()V:1", constructor,
                                             "a/Form.parse()V:9"),
                                      .times = 3});
    return c;
}

Test(growth, exceptions_are_a_storm_when_they_are_costly)
{
    expect_finding("exception-storm", "100,000 exceptions, 5,000 a second",
                   throwing(5000, 0.1, NULL));
    expect_finding("exception-storm", NULL, throwing(4999, 0.1, NULL));
    expect_finding("exception-storm", NULL, throwing(20000, 2, NULL));
    expect_finding("exception-storm", NULL, throwing(20000, 2, "java/lang/Throwable.<init>()V:1"));
    expect_finding("exception-storm",
                   "3 CPU or allocation samples caught a.BadException being made at Form.parse:9",
                   throwing(20000, 2, "a/BadException.<init>()V:2"));
    expect_finding("exception-storm", "0.30 cores", throwing(60000, 8, NULL));
    expect_finding("missed-exceptions", NULL, throwing(5000, 0.1, NULL));
}

Test(growth, a_storm_that_begins_late_has_its_own_rate)
{
    struct chunk *c = with_load(young_jvm(), SECONDS, 2, 0, 0, 0);
    for (int second = 0; second < SECONDS; second++)
        add_event(
            c, "jdk.ExceptionStatistics",
            FIELDS(AT(c, second), {"throwables", v_int(second > 8 ? (second - 8) * 150000 : 0)}));
    expect_finding("exception-storm", "90,000 a second on average, but about 150,000 in the 12 s",
                   c);
    expect_finding("exception-storm", "90,000 a second. Their", throwing(90000, 2, NULL));
}

Test(growth, a_storm_has_no_estimate_that_exceeds_the_cpu_used)
{
    expect_finding("exception-storm", "cost is 0.45 cores", throwing(90000, 0.5, NULL));
    expect_finding("exception-storm", "a second. That many may take much",
                   throwing(90000, 0.4, NULL));
}

Test(growth, a_storm_does_not_repeat_itself_as_a_symptom)
{
    const char *path = save_chunks("a.jfr", throwing(60000, 8, NULL));
    cJSON *report = json_report(path);
    const cJSON *storm = json_row(report, "findings", "code", "exception-storm");
    cr_assert(storm);
    const cJSON *symptom;
    cJSON_ArrayForEach(symptom, cJSON_GetObjectItem(storm, "symptoms"))
        cr_expect(!strstr(symptom->valuestring, "missed-exceptions"));
    cJSON_Delete(report);
    expect_exit(4, "missed-exceptions", "--fail-on", "missed-exceptions", path);
}

Test(growth, a_storm_is_named_by_its_events_if_it_has_any)
{
    struct chunk *c = throwing(20000, 2, NULL);
    add_sample(c, (struct sample){FRAMES("a/Form.parse()V:9"), .event = "jdk.JavaExceptionThrow",
                                  .times = 100, .with = FIELDS({"thrownClass", v_class("a/Bad")})});
    expect_finding("exception-storm", "100% are a.Bad, and 100% were made at Form.parse:9", c);
}

static struct chunk *with_burst(int per_second)
{
    struct chunk *c = chunk_at(0, 100, 1);
    for (int second = 0; second < 100; second++) {
        const int stormy = second < 50 ? 0 : second < 60 ? second - 50 : 10;
        add_event(c, "jdk.ExceptionStatistics",
                  FIELDS(AT(c, second), {"throwables", v_int(stormy * per_second)}));
    }
    return c;
}

Test(growth, a_storm_may_be_a_small_part_of_the_recording)
{
    expect_finding("exception-storm", "60,000 a second in its worst stretch", with_burst(60000));
    expect_finding("exception-storm", NULL, with_burst(40000));
}

static struct chunk *spiking(struct chunk *c, int seconds, double high, int first, int end)
{
    for (int second = first; second < end; second++)
        add_sample(c, (struct sample){FRAMES("java/util/Arrays.sort()V:5", "a/Rank.all()V:3"),
                                      .at_ms = second * 1000 + 100, .times = 20});
    return with_load(c, seconds, 0.2, high, first, end);
}

Test(growth, a_spike_has_its_time_and_its_line)
{
    expect_finding("cpu-spike",
                   "0.20 cores to 0.51 for 3 s, 10 s into the recording. About 100% of its samples "
                   "are under Rank.all:3, and the hottest method is Arrays.sort",
                   spiking(young_jvm(), SECONDS, 0.51, 10, 13));
    expect_finding("cpu-spike", NULL, spiking(young_jvm(), SECONDS, 0.49, 10, 13));
    expect_finding("cpu-spike", NULL, spiking(young_jvm(), SECONDS, 1, 10, 11));
    expect_finding("cpu-spike", "--from 910s --to 913s",
                   with_load(chunk_at(0, 900, 1), 900, 0.2, 0, 0, 0),
                   spiking(chunk_at(900, SECONDS, 1), SECONDS, 1, 10, 13));
}

Test(growth, a_spike_leads_to_its_samples)
{
    cJSON *report = json_report(save_chunks("a.jfr", spiking(young_jvm(), SECONDS, 1, 10, 13)));
    const cJSON *view = json_at(json_row(report, "findings", "code", "cpu-spike"), "view");
    cr_expect_str_eq(json_text(view, "profile"), "cpu");
    cr_expect_eq(json_int(view, "from_ms"), DEFAULT_START_MS + 10000);
    cr_expect_eq(json_int(view, "to_ms"), DEFAULT_START_MS + 13000);
    cr_expect_str_eq(json_text(view, "site"), "Rank.all:3");
    cJSON_Delete(report);
}

Test(growth, warming_up_is_no_spike)
{
    expect_finding("cpu-spike", NULL, spiking(young_jvm(), SECONDS, 2, 2, 6));
    expect_finding("cpu-spike", NULL, spiking(chunk_at(0, SECONDS, HOUR), SECONDS, 2, 0, 4));
    expect_finding("cpu-spike", NULL, with_load(young_jvm(), SECONDS, 0.2, 2, 10, 13));
    expect_finding("cpu-spike", "--from 10s --to 13s",
                   with_load(chunk_at(0, SECONDS, HOUR), SECONDS, 0.2, 2, 10, 13));
}
