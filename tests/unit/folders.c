/* Folders, and several inputs at once. */
#include "support/files.h"
#include "support/inputs.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *make_folder(const char *name)
{
    const char *path = scratch_path(name);
    cr_assert_eq(mkdir(path, 0700), 0);
    return path;
}

Test(folders, recordings_are_found_at_any_depth_and_other_files_are_skipped)
{
    const char *top = make_folder("top");
    make_folder("top/nested");
    scratch_file("top/a.jfr", recording_of(1));
    scratch_file("top/nested/unnamed", packed_by(put_lz4, recording_of(2)));
    scratch_file("top/nested/b.zip", ZIP({"b.jfr", .content = recording_of(4)}));
    scratch_file("top/notes.txt", text_bytes("hello"));
    scratch_file("top/empty", (struct bytes){0});
    scratch_file("top/cut.log.gz", head_of(packed_by(put_gzip, text_bytes("a line of a log")), 20));
    cr_assert_eq(symlink(top, scratch_path("top/nested/loop")), 0);
    cr_assert_eq(mkfifo(scratch_path("top/fifo"), 0600), 0);
    expect_path(top, .samples = 7, .inputs = 3);

    scratch_file("top/page.jfr", text_bytes("<html>"));
    expect_path(top, .samples = 7, .says = "page.jfr: not a JFR recording");
    scratch_file("top/cut", head_of(recording_of(8), 40));
    expect_path(top, .status = 3, .samples = 7, .says = "top/cut: chunk 1");
}

Test(folders, one_without_recordings_is_refused)
{
    const char *top = make_folder("top");
    expect_path(top, .status = 1, .says = "top: there is no JFR recording in it");
    scratch_file("top/notes.txt", text_bytes("hello"));
    expect_path(top, .status = 1, .says = "top: there is no JFR recording in it");
}

Test(folders, files_are_read_in_the_byte_order_of_their_names)
{
    const char *const names[] = {"top/10", "top/9", "top/B", "top/a/z", "top/b", "top/ä"};
    const char *top = make_folder("top");
    make_folder("top/a");
    for (size_t i = 0; i < COUNT_OF(names); i++)
        scratch_file(names[i * 5 % COUNT_OF(names)], JOIN(recording_of(1), text_bytes("junk")));
    struct outcome outcome = run_command(top);
    const char *rest = outcome.err;
    for (size_t i = 0; i < COUNT_OF(names); i++)
        cr_assert((rest = strstr(rest, names[i])), "%s is out of order: %s", names[i], outcome.err);
    outcome_free(&outcome);
}

Test(folders, a_repository_is_one_input_whose_settings_carry_forward)
{
    const char *const names[] = {"top/2026_01_31_14_03_22.jfr", "top/2026_01_31_14_03_22_01.jfr",
                                 "top/2026_01_31_14_03_40.part"};
    const char *top = make_folder("top");
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        struct bytes file = {0};
        struct chunk *c =
            chunk_begin((struct layout){.start_ms = DEFAULT_START_MS + 10000 * (int64_t)i});
        if (!i)
            pose_as_hotspot(c, "7 ms");
        add_sample(c, (struct sample){FRAMES("a/B.main()V"), .times = 2});
        chunk_end(c, &file);
        scratch_file(names[i], kept(file));
    }
    cJSON *report = json_report(top);
    cr_expect_eq(json_int(report, "recording.inputs"), 1);
    cr_expect_eq(json_int(report, "profile.weight"), INT64_C(6) * 7000000);
    cJSON_Delete(report);
}

/* As JDK 8 and 11 leave it: only the version, the clock rate and the flags are written. */
static struct bytes open_chunk_with(uint64_t size, uint64_t offsets, uint64_t start_ns)
{
    const uint64_t fields[] = {size, offsets, offsets, start_ns, 0, 0, 1000000000};
    struct bytes out = {0};
    put_bytes(&out, "FLR\0\0\2\0\0", 8);
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        put_big_endian(&out, fields[i], 8);
    put_big_endian(&out, 1, 4);
    for (int i = 0; i < 100; i++)
        put_bytes(&out, "\x05\x65\x01\x02\x03", 5);
    return kept(out);
}

Test(folders, the_open_chunk_of_an_old_jvm_is_no_damage_whatever_its_header_holds)
{
    const struct bytes parts[] = {open_chunk_with(UINT64_MAX - 7, 99, 0),
                                  open_chunk_with(0, 0, 0),
                                  open_chunk_with(7, 1, 0),
                                  open_chunk_with(200, 99, 0),
                                  open_chunk_with(99999, 99, UINT64_C(1) << 61),
                                  {0}};
    const char *top = make_folder("top"), *says = "03_40.part: ";
    const struct bytes finished = recording_of(3);
    const char *first = scratch_file("top/2026_01_31_14_03_22.jfr", finished);
    const char *placeholder = scratch_file("top/2026_01_31_14_03_40_02.jfr", (struct bytes){0});
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        const char *part = scratch_file("top/2026_01_31_14_03_40.part", parts[i]);
        expect_path(top, .option = "--from=-11s", .samples = 3, .says = says);
        expect_path(part, .option = first, .samples = 3, .says = "still open");
        expect_path(part, .status = 1, .says = "still open");
        expect_input(ZIP({"2026_01_31_14_03_22.jfr", .content = finished},
                         {"2026_01_31_14_03_40.part", .content = parts[i]}),
                     .samples = 3, .says = says);
    }
    cr_assert_eq(rename(scratch_path("top/2026_01_31_14_03_40.part"),
                        scratch_path("top/2026_01_31_14_03_40_01.part")),
                 0);
    cJSON *report = json_report(top);
    cr_expect_eq(cJSON_GetArraySize(json_at(report, "warnings")), 1);
    cJSON_Delete(report);
    expect_path(placeholder, .option = first, .samples = 3, .says = "empty until its JVM finishes");

    const char *download = scratch_file("app.jfr.part", head_of(recording_of(1), 200));
    expect_path(download, .option = first, .status = 3, .samples = 3, .says = "cut short");
}

Test(folders, among_several_inputs_one_that_cannot_be_read_is_named)
{
    const char *good = scratch_file("good.jfr", recording_of(3)),
               *missing = scratch_path("missing");
    const char *other = scratch_file("other", text_bytes("hello"));
    expect_path(missing, .option = good, .status = 3, .samples = 3,
                .says = "missing: No such file");
    expect_path(good, .option = other, .status = 3, .samples = 3, .says = "other: not a JFR");
    expect_path(missing, .option = other, .status = 1, .says = "missing: No such file");
}

static struct bytes ten_seconds_of(int64_t pid, int64_t from_second)
{
    struct bytes file = {0};
    struct chunk *c =
        chunk_begin((struct layout){.start_ms = DEFAULT_START_MS + 1000 * from_second});
    add_event(c, "jdk.JVMInformation",
              FIELDS({"jvmStartTime", v_int(DEFAULT_START_MS)}, {"pid", v_int(pid)}));
    add_sample(c, (struct sample){FRAMES("a/B.main()V"), .at_ms = 5000});
    chunk_end(c, &file);
    return kept(file);
}

Test(folders, only_recordings_of_one_jvm_at_one_time_are_said_to_overlap)
{
    const char *top = make_folder("top");
    scratch_file("top/a.jfr", ten_seconds_of(1, 0));
    scratch_file("top/b.jfr", ten_seconds_of(2, 0));
    scratch_file("top/c.jfr", ten_seconds_of(1, 10));
    scratch_file("top/d.jfr", ten_seconds_of(3, 0));
    expect_path(top, .samples = 4);
    scratch_file("top/e.jfr", ten_seconds_of(2, 9));
    expect_path(top, .samples = 5, .says = "e.jfr cover the same JVM and time");
}

Test(folders, a_time_before_the_end_counts_from_a_repositorys_last_chunk)
{
    const char *top = make_folder("top");
    scratch_file("top/2026_01_31_14_03_00.jfr", ten_seconds_of(1, 0));
    scratch_file("top/2026_01_31_14_03_10.jfr", ten_seconds_of(1, 10));
    expect_path(top, .option = "--from=-6s", .samples = 1);
    expect_path(top, .option = "--from=-16s", .samples = 2);
    expect_pipe(ten_seconds_of(1, 0), .option = "--from=-6s", .status = 2,
                .says = "a time before the end needs a plain file");
}
