/* The follower, on a repository that the test writes as a JVM would. */
#include "support/files.h"
#include "support/inputs.h"
#include "support/outputs.h"
#include "support/repository.h"

#include <criterion/criterion.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static jfrf_follower *follower;

static void stop(void)
{
    jfrf_follower_free(follower);
}

TestSuite(follower, .fini = stop);

static void follow(jfrf_options options)
{
    options.size = sizeof options;
    cr_assert_eq(jfrf_follower_new(scratch_path("."), &options, &follower, NULL), JFRF_OK);
}

/* -1 while there is nothing. */
static int64_t samples_after(jfrf_status poll)
{
    cr_expect_eq(jfrf_follower_poll(follower, NULL), poll);
    jfrf_profile *profile;
    jfrf_status status = jfrf_follower_snapshot(follower, &profile, NULL);
    if (status == JFRF_NOT_FOUND)
        return -1;
    cr_assert_eq(status, JFRF_OK);
    const jfrf_summary *summary = jfrf_profile_summary(profile);
    cr_expect(!summary->is_partial && summary->input_count == 1);
    int64_t samples = (int64_t)summary->samples.count;
    jfrf_profile_free(profile);
    return samples;
}

static bool count_sample(void *count, const jfrf_sample *sample)
{
    *(uint64_t *)count += sample->count;
    cr_expect_eq(jfrf_follower_poll(follower, NULL), JFRF_INVALID_ARGUMENT);
    cr_expect_eq(jfrf_follower_snapshot(follower, &(jfrf_profile *){0}, 0), JFRF_INVALID_ARGUMENT);
    jfrf_follower_free(follower);
    return true;
}

Test(follower, counts_each_event_once_across_rotation_and_deletion)
{
    uint64_t streamed = 0;
    follow((jfrf_options){.detail = JFRF_DETAIL_ALL, .user = &streamed, .on_sample = count_sample});
    cr_expect_eq(samples_after(JFRF_OK), -1);
    start_jvm(0, getpid());
    close(creat(chunk_path(1, "jfr"), 0600));
    cr_expect_eq(samples_after(JFRF_OK), -1);
    flush(1, 1, OPEN);
    cr_expect_eq(samples_after(JFRF_OK), 1);
    cr_expect_eq(streamed, 1);
    flush(1, 2, OPEN);
    cr_expect_eq(samples_after(JFRF_OK), 2);
    flush(2, 10, OPEN);
    cr_expect_eq(samples_after(JFRF_OK), 12);
    cr_expect_eq(streamed, 12);

    flush(1, 3, FINISHED);
    unlink(chunk_path(1, "jfr"));
    flush(2, 20, FINISHED);
    flush(3, 100, OPEN);
    cr_expect_eq(samples_after(JFRF_OK), 123);
    cr_expect_eq(samples_after(JFRF_OK), 123);
    cr_expect_eq(streamed, 123);
    flush(3, 200, FINAL);
    cr_expect_eq(samples_after(JFRF_END), 223);
    cr_expect_eq(samples_after(JFRF_END), 223);
    cr_expect_eq(streamed, 223);
}

Test(follower, takes_the_newest_jvm_and_ends_when_its_folder_goes)
{
    start_jvm(0, pose_as_jvm());
    flush(1, 500, FINISHED);
    start_jvm(1, getpid());
    flush(1, 1, OPEN);
    follow((jfrf_options){0});
    cr_expect_eq(samples_after(JFRF_OK), 1);
    flush(1, 4, FINISHED);
    cr_assert(!unlink(chunk_path(1, "jfr")) && !rmdir(jvm_folder()));
    cr_expect_eq(samples_after(JFRF_END), 4);
}

Test(follower, takes_silence_for_death_where_it_cannot_see_the_process)
{
    start_jvm(0, INT32_MAX);
    flush(1, 7, OPEN);
    follow((jfrf_options){0});
    leave_untouched(chunk_path(1, "jfr"), -1); /* the next flush */
    cr_expect_eq(samples_after(JFRF_OK), 7);
    leave_untouched(chunk_path(1, "jfr"), 60);
    leave_untouched(jvm_folder(), 60);
    cr_expect_eq(samples_after(JFRF_END), 7);
}

Test(follower, passes_over_a_dead_jvm_and_waits_for_the_next)
{
    start_jvm(0, INT32_MAX);
    flush(1, 500, OPEN);
    follow((jfrf_options){0});
    cr_expect_eq(samples_after(JFRF_OK), -1);
    cr_expect_null(jfrf_follower_folder(follower, NULL));
    start_jvm(1, INT32_MAX);
    flush(1, 3, OPEN);
    cr_expect_eq(samples_after(JFRF_OK), 3);
}

Test(follower, takes_a_live_jvm_before_a_newer_dead_one)
{
    start_jvm(0, pose_as_jvm());
    flush(1, 3, OPEN);
    start_jvm(1, INT32_MAX);
    flush(1, 500, OPEN);
    follow((jfrf_options){0});
    cr_expect_eq(samples_after(JFRF_OK), 3);
}

/* As a second begins, a file's time can be ahead of time(). */
Test(follower, a_write_just_before_the_search_is_no_sign_of_life)
{
    start_jvm(0, INT32_MAX);
    flush(1, 500, OPEN);
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    for (const time_t second = now.tv_sec; now.tv_sec == second;)
        clock_gettime(CLOCK_REALTIME, &now);
    cr_assert_eq(utimensat(AT_FDCWD, chunk_path(1, "jfr"), (struct timespec[]){now, now}, 0), 0);
    follow((jfrf_options){0});
    cr_expect_null(jfrf_follower_folder(follower, NULL));
}

/* In a container, each restart has the same process id. */
Test(follower, a_dead_jvm_does_not_live_on_in_the_id_of_the_next)
{
    start_jvm(0, pose_as_jvm());
    flush(1, 500, OPEN);
    start_jvm(1, getpid());
    flush(1, 3, OPEN);
    follow((jfrf_options){0});
    size_t others;
    cr_expect(strstr(jfrf_follower_folder(follower, &others), "_14_03_01_"));
    cr_expect_eq(others, 0);
}

Test(follower, an_open_chunk_is_a_warning_only_once_its_jvm_is_dead)
{
    start_jvm(0, pose_as_jvm());
    flush(1, 3, OPEN);
    expect_path(jvm_folder(), .samples = 3);
    start_jvm(1, INT32_MAX);
    flush(1, 4, OPEN);
    expect_path(jvm_folder(), .samples = 4, .says = "still open");
}

/* A chunk of ten seconds, or what is flushed of it, with a sample in the middle of each. */
static void flush_seconds(int number, int seconds)
{
    struct chunk *c = begin_flush(number, 10000, seconds * 1000);
    for (int second = 0; second < seconds; second++)
        add_sample(c, (struct sample){FRAMES("a/B.run()V"), .at_ms = second * 1000 + 500});
    end_flush(c, number, seconds < 10 ? OPEN : FINISHED);
}

Test(follower, a_window_moves_on_with_each_flush_and_cuts_into_chunks)
{
    static const struct {
        const char *text;
        int seconds;
    } windows[] = {{"3s", 3}, {"10s", 10}, {"25s", 25}, {"10m", 600}};
    for (int w = 0; w < 4; w++) {
        jfrf_follower_free(follower);
        follow((jfrf_options){.window = windows[w].text});
        start_jvm(w, INT32_MAX);
        for (int now = 1; now <= 60; now++) {
            const int chunk = (now - 1) / 10;
            flush_seconds(chunk, now - chunk * 10);
            cr_expect_eq(samples_after(JFRF_OK),
                         now < windows[w].seconds ? now : windows[w].seconds, "%s at %d s",
                         windows[w].text, now);
            if (now % 10 == 0)
                unlink(chunk_path(chunk, "jfr"));
        }
        cr_assert(!rmdir(jvm_folder()));
    }
}

Test(follower, a_window_is_also_the_end_of_a_recording)
{
    start_jvm(0, INT32_MAX);
    flush_seconds(0, 10);
    flush_seconds(1, 10);
    expect_path(jvm_folder(), .samples = 14, .option = "--window=14s");
    expect_path(jvm_folder(), .status = 2, .says = "not a duration", .option = "--window=soon");
}

static void begin_part(int part, int chunk)
{
    close(creat(chunk_path(part, "part"), 0600));
    close(creat(chunk_path(chunk, "jfr"), 0600));
}

static void rename_part(int part, int chunk)
{
    cr_assert(!unlink(chunk_path(chunk, "jfr")) &&
              !rename(chunk_path(part, "part"), chunk_path(chunk, "jfr")));
}

Test(follower, waits_for_a_jvm_that_never_flushes_and_renames_its_chunks)
{
    follow((jfrf_options){0});
    start_jvm(0, getpid());
    cr_expect_eq(samples_after(JFRF_OK), -1);
    cr_assert(!rmdir(jvm_folder()));
    cr_expect_eq(samples_after(JFRF_OK), -1);

    start_jvm(1, pose_as_jvm());
    begin_part(1, 1);
    for (const char *const *extension = ARGS("part", "jfr"); *extension; extension++)
        leave_untouched(chunk_path(1, *extension), 3600);
    leave_untouched(jvm_folder(), 3600);
    cr_expect_eq(samples_after(JFRF_OK), -1);
    flush_to(chunk_path(1, "part"), 1, 5, FINISHED);
    cr_expect_eq(samples_after(JFRF_OK), -1, "its header may be half written");
    rename_part(1, 1);
    cr_expect_eq(samples_after(JFRF_OK), 5);

    begin_part(1, 2);
    cr_expect_eq(samples_after(JFRF_OK), 5);
    flush_to(chunk_path(1, "part"), 2, 20, FINISHED);
    rename_part(1, 2);
    cr_assert(!unlink(chunk_path(2, "jfr")));
    cr_expect_eq(samples_after(JFRF_OK), 25);
}

Test(follower, needs_a_folder)
{
    cr_expect_eq(jfrf_follower_new(scratch_path("gone"), NULL, &follower, NULL), JFRF_IO_ERROR);
    cr_expect_eq(jfrf_follower_new(SAMPLE_PATH("orders.jfr"), NULL, &follower, 0), JFRF_IO_ERROR);
}

Test(follower, refuses_a_time_before_the_end_at_once)
{
    jfrf_options options = {sizeof options, .from = "-1m"};
    cr_expect_eq(jfrf_follower_new(".", &options, &follower, NULL), JFRF_INVALID_ARGUMENT);
}

Test(follower, the_command_writes_a_last_report_when_the_jvm_ends)
{
    start_jvm(0, getpid());
    flush(0, 3, FINISHED);
    flush(1, 4, FINAL);
    const char *path = scratch_path("report.json");
    struct outcome outcome =
        run_command("--follow", jvm_folder(), "--refresh", "0.5s", "--json", "-o", path);
    cr_assert_eq(outcome.status, 0, "%s", outcome.err);
    outcome_free(&outcome);
    cJSON *report = cJSON_Parse((const char *)kept(read_file(path)).data);
    cr_expect_eq(json_int(report, "profile.samples"), 7);
    cJSON_Delete(report);

    outcome = run_command("--follow", jvm_folder(), "--refresh", "9ms");
    cr_expect(outcome.status == 2 && strstr(outcome.err, "from 10ms up"), "%s", outcome.err);
    outcome_free(&outcome);
}
