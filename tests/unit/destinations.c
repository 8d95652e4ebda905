/* No output destroys anything. */
#include "support/inputs.h"
#include "support/reports.h"

#include <criterion/criterion.h>
#include <fcntl.h>
#include <jfrframes.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* Each test has a process of its own, and works in its scratch folder. */
static void enter_scratch_folder(void)
{
    cr_assert_eq(chdir(scratch_path("")), 0);
    cr_assert_eq(mkdir("d", 0700), 0);
    scratch_file("in.jfr", recording_of(3));
}

TestSuite(destinations, .init = enter_scratch_folder);

#define STACK "a.B.main_[j];a.B.leaf_[j]" /* of recording_of() */

/* In the script, "$0" is the command. Yields the exit status. */
static int run_script(const char *script)
{
    pid_t child = fork();
    if (!child) {
        execl("/bin/sh", "sh", "-c", script, BUILD_DIR "/jfrframes", NULL);
        _exit(127);
    }
    int status;
    cr_assert(child > 0 && waitpid(child, &status, 0) == child && WIFEXITED(status));
    return WEXITSTATUS(status);
}

static void expect_content(const char *path, struct bytes expected)
{
    struct bytes found = kept(read_file(path));
    cr_expect(found.size == expected.size && memcmp(found.data, expected.data, found.size) == 0,
              "%s has: %.200s", path, found.data);
}

static void expect_silence(struct outcome outcome)
{
    cr_expect(outcome.status == 0 && !*outcome.err, "status %d: %s", outcome.status, outcome.err);
    outcome_free(&outcome);
}

Test(destinations, an_open_descriptor_is_appended_to_under_any_name)
{
    const char *const scripts[] = {
        "\"$0\" -f collapsed -o /dev/stdout in.jfr >> log",
        "\"$0\" -f collapsed -o /dev/stderr in.jfr 2>> log",
        "\"$0\" -f collapsed -o /dev/fd/7 in.jfr 7>> log",
        "ln -s /dev/stdout d/link; \"$0\" -f collapsed -o d/link in.jfr >> log",
        "exec 7>> log; (exec 7>&-; \"$0\" -f collapsed -o /proc/$$/fd/7 in.jfr); exit $?",
    };
    for (size_t i = 0; i < COUNT_OF(scripts); i++) {
        scratch_file("log", text_bytes("old\n"));
        cr_expect_eq(run_script(scripts[i]), 0, "%s", scripts[i]);
        expect_content("log", text_bytes("old\n" STACK " 3\n"));
    }
}

Test(destinations, an_open_descriptor_keeps_its_position_for_the_next_writer)
{
    cr_expect_eq(run_script("(echo a; \"$0\" -f collapsed -o /dev/stdout in.jfr; echo b) > log"),
                 0);
    expect_content("log", text_bytes("a\n" STACK " 3\nb\n"));
}

Test(destinations, a_report_replaces_no_recording_however_that_is_reached)
{
    const struct bytes whole = recording_of(2);
    const struct bytes contents[] = {whole, packed_by(put_zstd, whole), head_of(whole, 40),
                                     ZIP({"member", .content = whole})};
    cr_assert(mkdir("links", 0700) == 0 && symlink("../d/a", "links/a") == 0);
    for (size_t i = 0; i < COUNT_OF(contents); i++) {
        scratch_file("d/a", contents[i]);
        expect_exit(2, "d/a is an input", "--json", "-o", "d/a", "d");
        expect_exit(2, "d/a is an input", "--json", "-o", "links/a", "d");
        expect_exit(2, "links/a is an input", "events", "-o", "d/a", "links");
        expect_exit(2, "d/a is an input", "diff", "-o", "d/a", "in.jfr", "d");
        cr_expect_eq(run_script("\"$0\" --json -o d/a in.jfr - < d/a 2> log"), 2);
        expect_content("d/a", contents[i]);
    }
}

Test(destinations, nor_a_followed_chunk_or_a_jar_on_the_class_path)
{
    const char chunk[] = "d/2026_01_31_14_03_22.jfr";
    const struct bytes recording = recording_of(2), jar = ZIP({"a", .content = text_bytes("a")});
    scratch_file(chunk, recording);
    expect_exit(2, "is an input", "--json", "-o", chunk, "--follow", "d");
    expect_content(chunk, recording);
    scratch_file("app.jar", jar);
    expect_exit(2, "class path", "--json", "-o", "app.jar", "--classpath", "d:app.jar", "in.jfr");
    expect_content("app.jar", jar);
}

Test(destinations, the_last_report_in_the_folder_is_replaced_without_a_word)
{
    scratch_file("d/a.jfr", recording_of(2));
    scratch_file("d/a.jfr.collapsed", text_bytes("old"));
    expect_silence(run_command("-o", "d/a.jfr.collapsed", "d"));
    expect_content("d/a.jfr.collapsed", text_bytes(STACK " 2\n"));
}

Test(destinations, the_library_guards_the_outputs_that_it_is_told_of)
{
    jfrf_options options = {.size = sizeof options, .outputs = ARGS("gone", "./in.jfr")};
    jfrf_profile *profile;
    jfrf_error error;
    cr_expect_eq(jfrf_read_path(".", &options, &profile, &error), JFRF_INVALID_ARGUMENT);
    cr_expect_str_eq(error.message, "./in.jfr is an input, which the output would replace");
}

/* Its name comes between those of the other files. */
#define ALL "d/m.jfrp"

/* Twice, for the second run has nothing to add. */
static void save_folder_and_expect(int64_t samples, int64_t inputs)
{
    for (int run = 0; run < 2; run++) {
        expect_silence(run_command("-o", ALL, "d"));
        expect_path(ALL, .samples = samples, .inputs = inputs);
    }
}

Test(destinations, a_saved_profile_in_its_own_folder_counts_each_recording_once)
{
    const struct bytes last = recording_of(2);
    scratch_file("d/a.jfr", recording_of(1));
    scratch_file("d/z.jfr", last);
    save_folder_and_expect(3, 2);

    cr_assert(unlink("d/a.jfr") == 0 && unlink("d/z.jfr") == 0);
    save_folder_and_expect(3, 2);
    scratch_file("d/renamed.gz", packed_by(put_gzip, last));
    scratch_file("d/a.jfr", recording_of(4));
    save_folder_and_expect(7, 3);

    expect_silence(run_command("-o", "d/other.jfrp", "in.jfr"));
    save_folder_and_expect(10, 4);
    expect_silence(run_command("-o", ALL, ALL, "in.jfr", "d/a.jfr", ALL));
    expect_path(ALL, .samples = 10, .inputs = 4);
}

static struct bytes chunk_of_jvm(int64_t pid, int64_t from_second, unsigned samples)
{
    struct bytes file = {0};
    struct chunk *c =
        chunk_begin((struct layout){.start_ms = DEFAULT_START_MS + 1000 * from_second});
    add_event(c, "jdk.JVMInformation",
              FIELDS({"jvmStartTime", v_int(DEFAULT_START_MS)}, {"pid", v_int(pid)}));
    add_sample(c, (struct sample){FRAMES("a/B.main()V"), .times = samples});
    add_sample(c, (struct sample){FRAMES("a/B.main()V"), .thread = "other"});
    chunk_end(c, &file);
    return kept(file);
}

Test(destinations, a_recording_that_has_grown_takes_the_place_of_what_was_saved_of_it)
{
    scratch_file("d/2026_01_31_14_03_00.jfr", chunk_of_jvm(1, 0, 9));
    save_folder_and_expect(10, 1);
    scratch_file("d/2026_01_31_14_03_10.jfr", chunk_of_jvm(1, 10, 19));
    save_folder_and_expect(30, 1);
}

Test(destinations, another_jvm_at_the_same_time_takes_the_place_of_nothing)
{
    scratch_file("d/a.jfr", chunk_of_jvm(1, 0, 9));
    save_folder_and_expect(10, 1);
    scratch_file("d/a.jfr", chunk_of_jvm(2, 0, 9));
    save_folder_and_expect(20, 2);
}

Test(destinations, nor_does_what_another_filter_kept_of_the_same_recording)
{
    scratch_file("both.jfr", chunk_of_jvm(1, 0, 9));
    expect_silence(run_command("--thread=main", "-o", ALL, "both.jfr"));
    expect_silence(run_command("--thread=other", "-o", "d/other.jfrp", "both.jfr"));
    expect_exit(0, "", "-o", ALL, "d");
    expect_total(10, 10 * 20 * MS, ALL);
}

Test(destinations, a_saved_profile_that_cannot_be_read_is_not_replaced)
{
    scratch_file("d/a.jfr", recording_of(1));
    expect_silence(run_command("-o", ALL, "in.jfr"));
    const struct bytes saved = kept(read_file(ALL));
    const struct bytes bad[] = {
        head_of(saved, saved.size - 9),
        {(uint8_t *)"JFRP\0\x63\0\0\0\0\0\0\0\0\0\x14\0\0\0\0", 20, 0}, /* of version 99 */
        {(uint8_t *)"JFRP\0\x01\0\0\0\0\0\0\0\0\0\x14\0\0\0\1", 20, 0}, /* with a wrong checksum */
    };
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        scratch_file(ALL, bad[i]);
        expect_exit(2, "it is not replaced", "-o", ALL, "d");
        expect_content(ALL, bad[i]);
    }
}

Test(destinations, a_replaced_file_keeps_its_owner_and_group)
{
    enum { OWNER = 4711, GROUP = 4712 };
    scratch_file("out.collapsed", text_bytes("old"));
    cr_assert_eq(chmod("out.collapsed", 0640), 0);
    if (chown("out.collapsed", OWNER, GROUP) != 0)
        cr_skip_test("only root can give a file away");
    expect_silence(run_command("-o", "out.collapsed", "in.jfr"));
    expect_content("out.collapsed", text_bytes(STACK " 3\n"));
    struct stat status;
    cr_assert_eq(stat("out.collapsed", &status), 0);
    cr_expect(status.st_uid == OWNER && status.st_gid == GROUP && (status.st_mode & 0777) == 0640);
}

static bool is_link(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0 && S_ISLNK(status.st_mode);
}

Test(destinations, links_stay_links_whether_or_not_their_file_is_there)
{
    cr_assert(symlink("d/second", "first") == 0 && symlink("real", "d/second") == 0);
    for (int run = 0; run < 2; run++) {
        expect_silence(run_command("-f", "collapsed", "-o", "first", "in.jfr"));
        cr_expect(is_link("first") && is_link("d/second"));
        expect_content("d/real", text_bytes(STACK " 3\n"));
    }
    cr_assert(symlink("loop", "loop") == 0 && symlink("gone/real", "astray") == 0);
    expect_exit(1, "loop: Too many", "-o", "loop", "in.jfr");
    expect_exit(1, "astray: No such", "-o", "astray", "in.jfr");
    cr_expect(is_link("loop") && is_link("astray"));
}

Test(destinations, a_name_may_be_as_long_as_the_system_allows)
{
    char name[257] = "";
    memset(name, 'n', 255);
    expect_silence(run_command("-f", "collapsed", "-o", name, "in.jfr"));
    expect_content(name, text_bytes(STACK " 3\n"));
    name[255] = 'n';
    expect_exit(1, "too long", "-o", name, "in.jfr");
}

Test(destinations, an_option_that_a_later_one_overrides_is_named)
{
    expect_exit(0, "--profile alloc is ignored", "--profile=alloc", "--profile=cpu", "in.jfr");
    expect_exit(0, "--json is ignored, for --format csv", "--json", "-f", "csv", "in.jfr");
    expect_silence(run_command("--json", "-f", "json", "--by=line", "--by=line", "--thread=main",
                               "--thread=other", "in.jfr"));
}

Test(destinations, the_abbreviations_of_release_1_0_keep_their_meaning)
{
    expect_exit(2, "takes no --refresh", "--re", "1s", "in.jfr");
    expect_exit(2, "takes no --weights", "--w", "in.jfr");
    expect_exit(2, "info takes no --profile", "info", "--p", "cpu", "in.jfr");
}

/* Standard input can be read only once. */
Test(destinations, several_outputs_of_one_pass_equal_those_of_separate_runs)
{
    cr_expect_eq(run_script("in=" SOURCE_DIR
                            "/tests/scenarios/shop/lock-contention.jfr.zst; set -e;"
                            "all='a.txt a.json a.html a.collapsed a.pb.gz a.prom a.csv a.jfrp';"
                            "\"$0\" $(printf ' -o %s' $all) - <$in;"
                            "for f in $all; do \"$0\" -o d/$f - <$in; cmp $f d/$f >&2; done"),
                 0);
}

Test(destinations, among_several_an_option_goes_to_the_outputs_that_take_it)
{
    expect_exit(0, "", "-f", "collapsed", "-o", "plain", "-o", "a.json", "--label", "host=web1",
                "--top", "1", "in.jfr");
    expect_content("plain", text_bytes(STACK " 3\n"));
    cr_expect_eq(run_script("grep -q '\"host\": *\"web1\"' a.json"), 0);
    expect_exit(2, "takes no --lines", "-o", "a.json", "-o", "a.csv", "--lines", "in.jfr");
    expect_exit(2, "only one --output", "events", "-o", "a.json", "-o", "b.json", "in.jfr");
}

Test(destinations, one_bad_output_of_several_leaves_no_file)
{
    expect_exit(1, "No such file", "-o", "d/a.json", "-o", "d/b.csv", "-o", "none/c.txt", "in.jfr");
    expect_exit(2, "in.jfr", "-f", "csv", "-o", "d/a.json", "-o", "in.jfr", "in.jfr");
    cr_expect_eq(rmdir("d"), 0);
}
