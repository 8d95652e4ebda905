/* What the command says and returns when its input, output or arguments are wrong. */
#include "support/builder.h"
#include "support/command.h"
#include "support/files.h"

#include <criterion/criterion.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static const char orders[] = SAMPLE_PATH("orders.jfr");

static void expect_failure(struct outcome outcome, int status, const char *subject,
                           const char *cause)
{
    cr_expect_eq(outcome.status, status, "status %d: %s", outcome.status, outcome.err);
    cr_expect(strstr(outcome.err, subject) && strstr(outcome.err, cause), "no '%s' or '%s' in: %s",
              subject, cause, outcome.err);
    cr_expect_str_empty(outcome.out);
    outcome_free(&outcome);
}

static const char *text_file(const char *name, const char *text)
{
    return scratch_file(name, (struct bytes){(uint8_t *)text, strlen(text), 0});
}

static void add_chunk(struct bytes *file, unsigned number)
{
    struct chunk *c = chunk_begin((struct layout){.start_ms = DEFAULT_START_MS + 10000 * number});
    pose_as_hotspot(c, "20 ms");
    add_sample(c, (struct sample){FRAMES("A.main()V"), .times = 1U << number});
    chunk_end(c, file);
}

Test(bad_input, what_is_no_recording_is_named_with_the_cause)
{
    expect_failure(run_command(scratch_path("gone.jfr")), 1, "gone.jfr", "No such file");
    expect_failure(run_command(text_file("zero.jfr", "")), 1, "zero.jfr", "empty");
    expect_failure(run_command(text_file("heap.jfr", "JAVA PROFILE 1.0.2")), 1, "heap.jfr",
                   "not a JFR recording");
    expect_failure(run_command("-"), 1, "standard input", "empty");
}

Test(bad_input, an_unknown_version_is_named)
{
    struct bytes file = {0};
    add_chunk(&file, 1);
    file.data[5] = 7;
    expect_failure(run_command(scratch_file("new.jfr", file)), 1, "new.jfr", "version 7.1");
    bytes_free(&file);
}

Test(bad_input, a_damaged_chunk_is_located_and_the_others_are_reported)
{
    struct bytes file = {0};
    add_chunk(&file, 1);
    size_t start = file.size;
    add_chunk(&file, 2);
    size_t end = file.size;
    add_chunk(&file, 3);
    enum { HEADER = 68 };
    memset(file.data + start + HEADER, 0xFF, end - start - HEADER);

    struct outcome outcome = run_command("--json", scratch_file("torn.jfr", file));
    cr_expect_eq(outcome.status, 3);
    const char place[] = "torn.jfr: chunk 2, offset ", *said = strstr(outcome.err, place);
    cr_assert(said, "%s", outcome.err);
    size_t offset = strtoul(said + strlen(place), NULL, 16);
    cr_expect(offset >= start && offset < end, "%s", outcome.err);
    cr_expect(strstr(outcome.out, place), "the JSON lacks the warning");

    cJSON *report = cJSON_Parse(outcome.out);
    cr_expect_eq(json_int(report, "profile.samples"), 2 + 8);
    cr_expect(cJSON_IsTrue(json_at(report, "recording.partial")));
    cJSON_Delete(report);
    outcome_free(&outcome);
    bytes_free(&file);
}

Test(bad_input, a_broken_event_is_lost_once_however_often_it_is_read)
{
    static const char event[] = "jdk.ObjectAllocationSample";
    struct bytes file = {0};
    for (unsigned chunk = 0; chunk < 2; chunk++) {
        struct chunk *c = chunk_begin(PLAIN_LAYOUT);
        pose_as_hotspot(c, "20 ms");
        add_sample(c, (struct sample){FRAMES("A.main()V"), .event = event});
        cr_assert_lt(type_id(c, event), 0x80); /* so the size and the id take a byte each */
        add_raw_event(c, type_id(c, event), "\x80\x80\x80", 3);
        chunk_end(c, &file);
    }
    struct outcome outcome = run_command("-j1", "--profile=alloc", scratch_file("a.jfr", file));
    const char *first = strstr(outcome.err, "lost 5 bytes there");
    cr_expect(first && strstr(first + 1, "lost 5 bytes there"), "%s", outcome.err);
    outcome_free(&outcome);
    bytes_free(&file);
}

Test(bad_input, a_time_before_the_end_counts_from_the_last_chunk_despite_damage_before_it)
{
    enum { VERSION = 5, SIZE_HIGH = 8, SIZE_LOW = 15 };
    static const struct {
        unsigned chunk, byte;
    } flaws[] = {{0, VERSION}, {0, SIZE_HIGH}, {1, 0}, {1, VERSION}, {1, SIZE_HIGH}, {1, SIZE_LOW}};
    for (size_t i = 0; i < COUNT_OF(flaws); i++) {
        struct bytes file = {0};
        for (unsigned chunk = 0; chunk < 4; chunk++) {
            size_t start = file.size;
            add_chunk(&file, chunk);
            if (chunk == flaws[i].chunk)
                file.data[start + flaws[i].byte] ^= 0x10;
        }
        cJSON *report = run_for_json(3, ARGS("--from", "-15s", scratch_file("torn.jfr", file)));
        cr_expect_eq(json_int(report, "profile.samples"), 8, "flaw %zu", i);
        cJSON_Delete(report);
        bytes_free(&file);
    }
}

Test(bad_input, an_option_that_would_change_nothing_is_refused)
{
    expect_failure(run_command("-fcollapsed", "--top", "0", orders), 2, "--top", "no tables");
    expect_failure(run_command("-fpprof", "--by", "method", orders), 2, "--by", "no tables");
    expect_failure(run_command("-fsaved", "--by", "line", orders), 2, "--by", "no tables");
    expect_failure(run_command("events", "--event", "A", "--event", "B", orders), 2, "--event",
                   "only once");
}

Test(bad_input, a_report_does_not_replace_its_recording)
{
    struct bytes file = {0};
    add_chunk(&file, 1);
    const char *path = scratch_file("only.jfr", file);
    expect_failure(run_command("--json", "-o", path, path), 2, "only.jfr", "is an input");
    struct bytes left = read_file(path);
    cr_expect(left.size == file.size && memcmp(left.data, file.data, file.size) == 0);
    bytes_free(&left);
    bytes_free(&file);
}

Test(bad_input, an_unreadable_input_among_several_is_named_and_the_rest_reported)
{
    struct outcome outcome = run_command(scratch_path("gone.jfr"), orders);
    cr_expect_eq(outcome.status, 3);
    cr_expect(strstr(outcome.err, "gone.jfr") && strstr(outcome.out, "TaxRules"));
    outcome_free(&outcome);
}

Test(bad_input, wrong_usage_says_what_is_wrong)
{
    expect_failure(run_with((struct streams){0}, ARGS(NULL)), 2, "recording", "--help");
    expect_failure(run_command("--colour", orders), 2, "--colour", "--help");
    expect_failure(run_command(orders, "--top"), 2, "--top", "argument");
    expect_failure(run_command("--top", "-1", orders), 2, "--top", "whole number");
    expect_failure(run_command("--jobs", "2x", orders), 2, "--jobs", "'2x'");
    expect_failure(run_command("--format", "xls", orders), 2, "'xls'", "json");
    expect_failure(run_command("-o", scratch_path("a.xls"), orders), 2, "a.xls", "--format");
    expect_failure(run_command("--limit", "size=1", orders), 2, "size=1", "chunk-size");
}

Test(output, a_full_disk_is_an_error)
{
    const struct streams full = {.out = "/dev/full"};
    expect_failure(run_with(full, ARGS(orders)), 1, "standard output", "No space left");
    expect_failure(run_with(full, ARGS("--json", orders)), 1, "standard output", "No space left");
    expect_failure(run_with(full, ARGS("--help")), 1, "standard output", "No space left");
}

Test(output, a_closed_pipe_ends_quietly)
{
    int ends[2];
    cr_assert_eq(pipe(ends), 0);
    close(ends[0]);
    char path[32];
    snprintf(path, sizeof path, "/dev/fd/%d", ends[1]);
    struct outcome outcome = run_with((struct streams){.out = path}, ARGS(orders));
    cr_expect_eq(outcome.status, 0);
    cr_expect_str_empty(outcome.err);
    outcome_free(&outcome);
}

static void expect_start(const char *path, const char *start)
{
    struct bytes content = read_file(path);
    cr_expect(strncmp((char *)content.data, start, strlen(start)) == 0, "%.80s", content.data);
    bytes_free(&content);
}

static void expect_no_unfinished_file(void)
{
    glob_t found;
    cr_expect_eq(glob(scratch_path(".tmp-*"), 0, NULL, &found), GLOB_NOMATCH);
    globfree(&found);
}

Test(output, a_file_is_replaced_at_once_and_keeps_its_mode)
{
    const char *path = text_file("report.json", "old"), *held = scratch_path("held");
    cr_assert(link(path, held) == 0 && chmod(path, 0640) == 0);
    struct outcome outcome = run_command("-o", path, orders);
    cr_expect(outcome.status == 0 && !*outcome.out, "%s", outcome.err);
    expect_start(path, "{");
    expect_start(held, "old"); /* whoever has the old file never sees half a report */
    struct stat status;
    cr_expect(stat(path, &status) == 0 && (status.st_mode & 0777) == 0640);
    expect_no_unfinished_file();
    outcome_free(&outcome);
}

Test(output, a_failure_to_read_or_write_leaves_the_old_file)
{
    const char *path = text_file("report.json", "old");
    expect_failure(run_command("-o", path, scratch_path("gone.jfr")), 1, "gone.jfr", "No such");
    expect_failure(run_command("-o", scratch_path("no/a.json"), orders), 1, "no/a.json", "No such");

    struct rlimit usual;
    cr_assert_eq(getrlimit(RLIMIT_FSIZE, &usual), 0);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){1000, usual.rlim_max});
    struct outcome outcome = run_command("-o", path, orders);
    setrlimit(RLIMIT_FSIZE, &usual);
    expect_failure(outcome, 1, "report.json", "File too large");
    expect_start(path, "old");
    expect_no_unfinished_file();
}
