/* The watcher, on a repository that the test writes as JVMs would. */
#include "support/files.h"
#include "support/heap.h"
#include "support/inputs.h"
#include "support/outputs.h"
#include "support/repository.h"

#include <criterion/criterion.h>
#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

/* As in a container, where a folder's name tells nothing of its process. */
enum { UNSEEN = INT32_MAX };
#define FIRST "jvm_id=\"2026_01_31_14_03_01_2147483647\""
#define SECOND "jvm_id=\"2026_01_31_14_03_02_2147483647\""

static jfrf_watcher *watcher;
static const char *written;

static void stop(void)
{
    jfrf_watcher_free(watcher);
}

TestSuite(watcher, .fini = stop);

static void watch(jfrf_options options)
{
    options.size = sizeof options;
    cr_assert_eq(jfrf_watcher_new(scratch_path("."), &options, &watcher, NULL), JFRF_OK);
}

static jfrf_status try_refresh(jfrf_format format, const char *const *labels)
{
    struct bytes out = {0};
    const jfrf_output output = {sizeof output, .format = format, .write = append_output,
                                .user = &out, .label = labels};
    jfrf_status status = jfrf_watcher_poll(watcher, NULL);
    if (!status)
        status = jfrf_watcher_write(watcher, &output, NULL);
    append_output(&out, "", 1);
    written = (const char *)kept(out).data;
    return status;
}

static void refresh(void)
{
    cr_assert_eq(try_refresh(JFRF_FORMAT_PROMETHEUS, NULL), JFRF_OK);
}

/* Of the first series of that metric that has `labels`, or -1 if there is none. */
static double value_of(const char *metric, const char *labels)
{
    char start[64], line[512];
    snprintf(start, sizeof start, "\njfrframes_%s{", metric);
    for (const char *at = written; (at = strstr(at, start)); at++)
        if (sscanf(at + 1, "%511[^\n]", line) == 1 && strstr(line, labels))
            return strtod(strrchr(line, ' '), NULL);
    return -1;
}

#define expect_value(metric, labels, value)                                                        \
    cr_expect(fabs(value_of(metric, labels) - (value)) < 1e-6, "%s is %g", metric,                 \
              value_of(metric, labels))

static void fall_silent(int chunk, time_t seconds)
{
    leave_untouched(chunk_path(chunk, "jfr"), seconds);
    leave_untouched(jvm_folder(), seconds);
}

Test(watcher, each_live_jvm_has_its_own_series_and_a_dead_one_has_none)
{
    start_jvm(0, UNSEEN);
    flush(0, 500, OPEN);
    watch((jfrf_options){0});
    refresh();
    expect_value("watched_jvms", "", 0);
    cr_expect_null(strstr(written, "jvm_id"));

    start_jvm(1, UNSEEN);
    flush(0, 3, OPEN);
    start_jvm(2, UNSEEN);
    flush(0, 40, OPEN);
    refresh();
    expect_value("watched_jvms", "", 2);
    expect_value("samples_total", FIRST, 3);
    expect_value("samples_total", SECOND, 40);
    expect_value("up", SECOND, 1);

    fall_silent(0, 20);
    refresh();
    expect_value("up", SECOND, 0);
    fall_silent(0, 60);
    refresh();
    expect_value("up", FIRST, 1);
    cr_expect_null(strstr(written, SECOND));
}

Test(watcher, a_jvm_that_was_only_paused_keeps_its_counters)
{
    watch((jfrf_options){0});
    start_jvm(1, UNSEEN);
    flush(0, 3, FINISHED);
    flush(1, 4, OPEN);
    refresh();
    unlink(chunk_path(0, "jfr"));
    fall_silent(1, 60);
    refresh();
    expect_value("watched_jvms", "", 0);
    flush(1, 5, OPEN);
    refresh();
    expect_value("samples_total", FIRST, 8);
}

Test(watcher, a_jvm_that_exits_is_dropped_at_once)
{
    watch((jfrf_options){0});
    start_jvm(1, UNSEEN);
    flush(0, 3, OPEN);
    refresh();
    cr_expect_not_null(jfrf_watcher_jvm(watcher, 0));
    flush(0, 4, FINAL);
    for (int i = 0; i < 2; i++) {
        refresh();
        cr_expect_null(jfrf_watcher_jvm(watcher, 0));
    }
}

/* Each second has one sample: compiled until `regression_s`, and interpreted from then on. */
static void flush_minute(int minute, int seconds, int regression_s)
{
    struct chunk *c = begin_flush(minute, 60000, seconds * 1000);
    for (int second = 0; second < seconds; second++) {
        const char *leaf =
            minute * 60 + second < regression_s ? "a/B.fast()V" : "a/B.slow()V[Interpreted]";
        add_sample(c, (struct sample){FRAMES(leaf, "a/B.main()V"), .at_ms = second * 1000 + 500});
    }
    end_flush(c, minute, seconds < 60 ? OPEN : FINISHED);
}

Test(watcher, gauges_are_of_the_window_and_counters_of_the_whole_life)
{
    watch((jfrf_options){.window = "30s"});
    start_jvm(1, UNSEEN);
    for (int now = 10; now <= 150; now += 10) {
        const int minute = (now - 1) / 60;
        flush_minute(minute, now - minute * 60, 100);
        refresh();
        expect_value("samples", FIRST, now < 30 ? now : 30);
        expect_value("duration_seconds", FIRST, now < 30 ? now : 30);
        expect_value("samples_total", FIRST, now);
        expect_value("recorded_seconds_total", FIRST, now);
        expect_value("events_total", "jdk.ExecutionSample", now);
        expect_value("leaf_samples_total", "INTERPRETED", now < 100 ? 0 : now - 100);
    }
    expect_value("leaf_ratio", "INTERPRETED", 1);
    expect_value("self_ratio", "B.slow", 1);
    expect_value("total_ratio", "B.main", 1);
    expect_value("self_ratio", "B.main", -1);
    cr_expect_null(strstr(written, "B.fast"));
}

Test(watcher, writes_every_profile)
{
    watch((jfrf_options){.others = JFRF_OTHERS_TABLES});
    start_jvm(1, UNSEEN);
    struct chunk *c = begin_flush(0, 10000, 10000);
    add_sample(c, (struct sample){FRAMES("a/B.run()V"), .times = 5});
    add_sample(c, (struct sample){FRAMES("a/B.lock()V"), .event = "jdk.JavaMonitorEnter",
                                  .with = FIELDS({"duration", v_span(c, 1500)})});
    end_flush(c, 0, OPEN);
    refresh();
    expect_value("samples_total", "\"cpu\"", 5);
    expect_value("sampled_seconds_total", "\"lock\"", 1.5);
    expect_value("self_ratio", "\"lock\"," FIRST ",grouped_by=\"method\",name=\"a.B.lock\"", 1);
}

Test(watcher, gc_pauses_add_up_in_seconds)
{
    watch((jfrf_options){.window = "5s"});
    start_jvm(1, UNSEEN);
    for (int number = 0; number < 3; number++) {
        struct chunk *c = begin_flush(number, 10000, 10000);
        add_event(c, "jdk.GarbageCollection",
                  FIELDS({"name", v_text("G1New")}, {"sumOfPauses", v_span(c, 250)}));
        end_flush(c, number, FINISHED);
        refresh();
        expect_value("gc_pause_seconds_total", FIRST, 0.25 * (number + 1));
    }
}

Test(watcher, damage_shows_for_as_long_as_it_is_in_the_window)
{
    watch((jfrf_options){.window = "25s"});
    start_jvm(1, UNSEEN);
    flush(0, 40, FINISHED);
    struct stat file;
    cr_assert(!stat(chunk_path(0, "jfr"), &file) &&
              !truncate(chunk_path(0, "jfr"), file.st_size - 10));
    for (int number = 1; number <= 4; number++) {
        flush(number, 3, FINISHED);
        refresh();
        expect_value("partial", FIRST, number < 3);
    }
}

Test(watcher, one_jvms_damage_leaves_the_others_figures)
{
    watch((jfrf_options){0});
    start_jvm(1, UNSEEN);
    flush(0, 3, OPEN);
    start_jvm(2, UNSEEN);
    flush(0, 40, FINISHED);
    cr_assert(!truncate(chunk_path(0, "jfr"), 100));
    refresh();
    expect_value("samples", FIRST, 3);
    expect_value("partial", FIRST, 0);
    expect_value("partial", SECOND, 1);
}

/* Root may read any folder, so a file stands for one that is another user's. */
Test(watcher, a_folder_that_it_cannot_read_is_shown_as_such)
{
    watch((jfrf_options){0});
    scratch_file("2026_01_31_14_03_01_2147483647", text_bytes("x"));
    refresh();
    expect_value("up", FIRST, 0);
    expect_value("partial", FIRST, 1);
}

Test(watcher, a_redacted_report_names_no_folder_that_it_cannot_read)
{
    watch((jfrf_options){.redact = true});
    scratch_file("2026_01_31_14_03_01_2147483647", text_bytes("x"));
    cr_assert_eq(try_refresh(JFRF_FORMAT_TEXT, NULL), JFRF_OK);
    cr_expect_str_eq(written, "2026_01_31_14_03_01_2147483647: nothing of it can be read yet\n");
}

Test(watcher, json_is_an_array_of_reports_and_the_callers_label_wins)
{
    watch((jfrf_options){0});
    for (int jvm = 1; jvm <= 2; jvm++) {
        start_jvm(jvm, UNSEEN);
        flush(0, (unsigned)jvm * 10, OPEN);
    }
    cr_assert_eq(try_refresh(JFRF_FORMAT_JSON, ARGS("jvm_id=mine")), JFRF_OK);
    cJSON *reports = cJSON_Parse(written);
    cr_assert_eq(cJSON_GetArraySize(reports), 2);
    const cJSON *second = cJSON_GetArrayItem(reports, 1);
    cr_expect_eq(json_int(second, "profile.samples"), 20);
    cr_expect_str_eq(json_text(second, "labels.jvm_id"), "mine");
    cr_expect_str_eq(json_text(second, "labels.exported_jvm_id"), "2026_01_31_14_03_02_2147483647");
    cJSON_Delete(reports);
    cr_expect_eq(try_refresh(JFRF_FORMAT_PPROF, NULL), JFRF_INVALID_ARGUMENT);
}

static int open_files(void)
{
    int count = 0;
    for (int fd = 0; fd < 1024; fd++)
        count += fcntl(fd, F_GETFD) != -1;
    return count;
}

enum { CHUNK_MS = 600000, CHUNKS_A_DAY = 144 };

/* With a class and a thread that no other chunk has, as generated code and pools bring. */
static void flush_new_names(int number)
{
    char frame[48], thread[32];
    snprintf(frame, sizeof frame, "a/Generated%04d.run()V:%d", number, number);
    snprintf(thread, sizeof thread, "job%04dx", number);
    struct chunk *c = begin_flush(number, CHUNK_MS, CHUNK_MS);
    add_sample(c, (struct sample){FRAMES(frame), .thread = thread, .at_ms = CHUNK_MS - 1000});
    add_sample(c, (struct sample){FRAMES(frame), .event = "jdk.JavaMonitorEnter", .thread = thread,
                                  .with = FIELDS({"duration", v_span(c, 50)})});
    end_flush(c, number, FINISHED);
}

Test(watcher, a_week_of_chunks_leaves_its_memory_flat, .timeout = 600)
{
    static struct heap heap;
    watch((jfrf_options){
        .window = "25m", .others = JFRF_OTHERS_TABLES, .allocator = heap_allocator(&heap)});
    start_jvm(1, UNSEEN);
    size_t bytes_after_a_day = 0;
    int files_after_a_day = 0;
    for (int chunk = 0; chunk < 7 * CHUNKS_A_DAY; chunk++) {
        flush_new_names(chunk);
        cr_assert_eq(jfrf_watcher_poll(watcher, NULL), JFRF_OK);
        unlink(chunk_path(chunk, "jfr"));
        if ((chunk + 1) % 24 == 0)
            refresh();
        if (chunk + 1 == CHUNKS_A_DAY) {
            bytes_after_a_day = heap.bytes;
            files_after_a_day = open_files();
        }
    }
    expect_value("samples_total", "\"cpu\"", 7 * CHUNKS_A_DAY);
    expect_value("samples", "\"cpu\"", 3);
    cr_expect_leq(heap.bytes, bytes_after_a_day, "from %zu to %zu", bytes_after_a_day, heap.bytes);
    cr_expect_eq(open_files(), files_after_a_day);
}

Test(watcher, restarts_leave_nothing_behind)
{
    static struct heap heap;
    watch((jfrf_options){.window = "5m", .allocator = heap_allocator(&heap)});
    size_t bytes_after_twenty = 0;
    for (int jvm = 0; jvm < 60; jvm++) {
        start_jvm(jvm, UNSEEN);
        flush(0, 3, OPEN);
        refresh();
        expect_value("watched_jvms", "", 1);
        fall_silent(0, 60);
        bytes_after_twenty = jvm == 20 ? heap.bytes : bytes_after_twenty;
    }
    cr_expect_leq(heap.bytes, bytes_after_twenty);
}

Test(watcher, any_allocation_may_fail, .timeout = 600)
{
    start_jvm(1, pose_as_jvm());
    flush_minute(0, 60, 0);
    flush_minute(1, 2, 0);
    for (size_t failing = 1;; failing++) {
        struct heap heap = {.failing_call = failing};
        const jfrf_options options = {sizeof options, .window = "5s",
                                      .allocator = heap_allocator(&heap)};
        jfrf_status status = jfrf_watcher_new(scratch_path("."), &options, &watcher, NULL);
        if (!status)
            status = try_refresh(JFRF_FORMAT_PROMETHEUS, NULL);
        jfrf_watcher_free(watcher);
        watcher = NULL;
        cr_assert_eq(heap.blocks, 0, "call %zu", failing);
        cr_assert(status ? status == JFRF_OUT_OF_MEMORY
                         : value_of("samples_total", "\"cpu\"") == 62 &&
                               value_of("samples", "\"cpu\"") == 5,
                  "call %zu", failing);
        if (heap.calls < failing)
            break;
    }
}
