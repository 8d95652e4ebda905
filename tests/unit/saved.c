/* Saved profiles answer as their recordings do, or refuse. */
#include "support/files.h"
#include "support/inputs.h"
#include "support/varied.h"

#include <criterion/criterion.h>
#include <jfrframes.h>
#include <unistd.h>
#include <zlib.h>
#include <zstd.h>

/* Inputs are named in every output, so the tests use short names in a folder of their own. */
static void enter_scratch(void)
{
    cr_assert_eq(chdir(scratch_path(".")), 0);
}

TestSuite(saved, .init = enter_scratch);

static struct outcome run_joined(const char *const *first, const char *const *second)
{
    const char *all[24] = {0}, **next = all;
    while (*first)
        *next++ = *first++;
    while (*second)
        *next++ = *second++;
    return run_with((struct streams){0}, all);
}

static void expect_status(int status, const char *says, const char *const *arguments)
{
    struct outcome outcome = run_with((struct streams){0}, arguments);
    cr_expect(outcome.status == status && strstr(outcome.err, says), "%s: status %d, and %s", says,
              outcome.status, outcome.err);
    outcome_free(&outcome);
}

#define save(...) expect_status(0, "", ARGS("-o", __VA_ARGS__))
#define expect_refusal(says, ...) expect_status(2, says, ARGS(__VA_ARGS__))

static void expect_same(const char *const *options, const char *const *inputs,
                        const char *const *saved)
{
    struct outcome expected = run_joined(options, inputs), found = run_joined(options, saved);
    cr_assert(!expected.status && !found.status, "%s%s", expected.err, found.err);
    size_t same = 0;
    while (found.out[same] && found.out[same] == expected.out[same])
        same++;
    size_t from = same > 80 ? same - 80 : 0;
    cr_expect_eq(found.out[same], expected.out[same], "%s %s:\n%.160s\nis not\n%.160s", options[0],
                 inputs[0], found.out + from, expected.out + from);
    outcome_free(&expected);
    outcome_free(&found);
}

static const char *varied(const char *name, unsigned seed)
{
    struct bytes file = {0};
    for (unsigned chunk = 0; chunk < 3; chunk++) {
        struct layout layout = random_layout(seed + chunk);
        layout.start_ms = DEFAULT_START_MS + seed * 100000L + chunk * 10000L;
        put_varied_chunk(&file, layout, seed + 4 * chunk);
    }
    scratch_file(name, kept(file));
    return name;
}

Test(saved, every_format_equals_that_of_the_recordings)
{
    const char *const *inputs = ARGS(varied("a.jfr", 0), varied("b.jfr", 1), varied("c.jfr", 2));
    save("all.jfrp", "a.jfr", "b.jfr", "c.jfr");
    const jfrf_format_info *info;
    for (jfrf_format format = 0; (info = jfrf_format_describe(format)); format++)
        if (!info->is_binary)
            expect_same(ARGS("-f", info->name), inputs, ARGS("all.jfrp"));
    expect_same(ARGS("--format=collapsed", "--lines", "--weights"), inputs, ARGS("all.jfrp"));
}

Test(saved, every_filter_and_grouping_equals_that_of_the_recordings)
{
    const char *const *inputs = ARGS(varied("a.jfr", 0), varied("b.jfr", 1), varied("c.jfr", 2));
    save("all.jfrp", "--raw-names", "a.jfr", "b.jfr", "c.jfr");
    for (const char *const *option = ARGS(
             "--by=method", "--by=line", "--by=class", "--by=package", "--by=thread", "--by=pool",
             "--by=input", "--thread=pool", "--thread=nobody", "--state=running", "--state=waiting",
             "--state=SLEEPING", "--include=Lambda.run", "--exclude=leaf", "--type=INLINED",
             "--type=JIT_COMPILED", "--app=java.", "--interval=5s", "--raw-names", "--profile=cpu");
         *option; option++) {
        expect_same(ARGS(*option, "--json", "--top=0"), inputs, ARGS("all.jfrp"));
        if (!strstr(*option, "--by="))
            expect_same(ARGS(*option, "--format=collapsed"), inputs, ARGS("all.jfrp"));
    }
}

Test(saved, every_profile_and_filter_can_be_chosen_when_saving)
{
    const char *const *inputs = ARGS(varied("a.jfr", 0), varied("b.jfr", 3), varied("c.jfr", 6));
    for (const char *const *option =
             ARGS("--profile=wall", "--profile=native", "--profile=alloc", "--profile=lock",
                  "--profile=io", "--profile=exceptions", "--event=jdk.ThreadPark",
                  "--event=jdk.CPULoad", "--thread=main", "--from=4s", "--interval=100ms");
         *option; option++) {
        save("all.jfrp", *option, "a.jfr", "b.jfr", "c.jfr");
        const char *const *direct = ARGS(*option, inputs[0], inputs[1], inputs[2]);
        expect_same(ARGS("--format=csv", "--top=0"), direct, ARGS("all.jfrp"));
        bool is_filter = strstr(*option, "thread") || strstr(*option, "from");
        expect_same(ARGS("--json", "--top=0"), direct,
                    ARGS("all.jfrp", is_filter ? NULL : *option));
    }
}

/* One sample a second. */
static const char *long_run(const char *name, int64_t start_s, int64_t seconds)
{
    struct bytes file = {0};
    struct chunk *c = chunk_begin((struct layout){.start_ms = DEFAULT_START_MS + start_s * 1000,
                                                  .duration_ms = seconds * 1000});
    pose_as_hotspot(c, "20 ms");
    for (int64_t i = 0; i < seconds; i++)
        add_sample(c, (struct sample){FRAMES(i % 3 ? "a/B.f()V" : "a/B.g()V[Interpreted]"),
                                      .at_ms = i * 1000});
    chunk_end(c, &file);
    scratch_file(name, kept(file));
    return name;
}

static cJSON *tables_of(const char *const *inputs)
{
    cJSON *report = run_for_json(0, inputs);
    cJSON_DeleteItemFromObject(report, "inputs"); /* these are in the order given */
    for (cJSON *finding = json_at(report, "findings")->child; finding; finding = finding->next)
        cJSON_DeleteItemFromObject(finding, "inputs");
    return report;
}

Test(saved, merging_is_exact_in_any_order_as_a_tree_and_mixed_with_recordings)
{
    save("a.jfrp", long_run("a.jfr", 7, 400));
    save("b.jfrp", long_run("b.jfr", 301, 1100));
    save("c.jfrp", long_run("c.jfr", 5000, 450));
    save("d.jfrp", varied("d.jfr", 1));
    save("ca.jfrp", "c.jfrp", "a.jfrp");
    save("db.jfrp", "d.jfrp", "b.jfr");
    save("root.jfrp", "db.jfrp", "ca.jfrp");
    scratch_file("joined", JOIN(kept(read_file("ca.jfrp")), kept(read_file("db.jfrp"))));

    cJSON *expected = tables_of(ARGS("a.jfr", "b.jfr", "c.jfr", "d.jfr"));
    cr_expect_gt(json_int(expected, "profile.samples"), 400 + 1100 + 450);
    const char *const *const orders[] = {ARGS("a.jfrp", "b.jfrp", "c.jfrp", "d.jfrp"),
                                         ARGS("d.jfrp", "c.jfrp", "b.jfrp", "a.jfrp"),
                                         ARGS("b.jfrp", "d.jfr", "a.jfrp", "c.jfr"),
                                         ARGS("d.jfr", "ca.jfrp", "b.jfr"),
                                         ARGS("root.jfrp"),
                                         ARGS("joined")};
    for (size_t i = 0; i < COUNT_OF(orders); i++) {
        cJSON *found = tables_of(orders[i]);
        cr_expect(cJSON_Compare(expected, found, true), "order %zu", i);
        cJSON_Delete(found);
    }
    cJSON_Delete(expected);
    expect_same(ARGS("--json", "--interval=8s"), ARGS("b.jfr"), ARGS("b.jfrp"));
    expect_refusal("--interval", "--interval=3s", "b.jfrp");
}

static void add_allocation(struct chunk *c, const char *event, const char *size_field)
{
    add_sample(c, (struct sample){
                      FRAMES("a/B.make()V"), .event = event,
                      .with = FIELDS({"objectClass", v_class("[B")}, {size_field, v_int(4096)})});
}

static void end_as(struct chunk *c, const char *name)
{
    struct bytes file = {0};
    chunk_end(c, &file);
    scratch_file(name, kept(file));
}

Test(saved, what_was_not_kept_is_refused_by_name)
{
    struct chunk *c = chunk_begin(PLAIN_LAYOUT);
    pose_as_hotspot(c, "20 ms");
    add_sample(c, (struct sample){FRAMES("a/B.f()V")});
    add_sample(
        c, (struct sample){FRAMES("java/lang/Error.<init>()V"), .event = "jdk.JavaExceptionThrow"});
    add_allocation(c, "jdk.ObjectAllocationInNewTLAB", "tlabSize");
    add_allocation(c, "jdk.ObjectAllocationOutsideTLAB", "allocationSize");
    add_event(c, "jdk.CPULoad", FIELDS({"jvmUser", v_real(0.5)}));
    end_as(c, "a.jfr");

    save("a.jfrp", "a.jfr");
    expect_refusal("--from", "--from=1s", "a.jfrp");
    expect_refusal("--to", "--to=1s", "a.jfr", "a.jfrp");
    expect_refusal("--raw-names", "--raw-names", "a.jfrp");
    expect_refusal("--interval", "--interval=500ms", "a.jfrp");
    expect_refusal("--interval", "--interval=1500ms", "a.jfrp");
    save("fine.jfrp", "--interval=300ms", "a.jfr");
    expect_refusal("--interval", "fine.jfrp", "a.jfrp");
    expect_status(0, "", ARGS("info", "fine.jfrp", "a.jfrp")); /* it has no timeline */
    expect_refusal("--profile alloc", "--profile=alloc", "a.jfrp");
    expect_refusal("--event jdk.CPULoad", "--event=jdk.CPULoad", "a.jfrp");
    expect_same(ARGS("--json", "--profile=lock"), ARGS("a.jfr"), ARGS("a.jfrp"));

    save("a.jfrp", "--profile=alloc", "a.jfr");
    expect_refusal("--profile cpu", "--profile=cpu", "a.jfrp");
    expect_refusal("--event", "--event=jdk.ObjectAllocationInNewTLAB", "a.jfrp");
    save("a.jfrp", "--event=jdk.ObjectAllocationInNewTLAB", "a.jfr");
    expect_refusal("--profile alloc", "--profile=alloc", "a.jfrp");

    save("event.jfrp", "--event=jdk.JavaExceptionThrow", "a.jfr");
    save("profile.jfrp", "--profile=exceptions", "a.jfr");
    save("both.jfrp", "event.jfrp", "profile.jfrp");
    expect_refusal("--profile exceptions", "--profile=exceptions", "both.jfrp");
    expect_refusal("--event", "--event=jdk.JavaExceptionThrow", "both.jfrp");
}

Test(saved, diff_and_gates_take_them)
{
    save("a.jfrp", long_run("a.jfr", 0, 300));
    save("b.jfrp", varied("b.jfr", 2));
    expect_same(ARGS("diff", "--json"), ARGS("a.jfr", "b.jfr"), ARGS("a.jfrp", "b.jfrp"));
    expect_same(ARGS("diff", "--json"), ARGS("a.jfr", "b.jfr"), ARGS("a.jfr", "b.jfrp"));
    expect_status(4, "", ARGS("--fail-on=INTERPRETED>30", "a.jfrp"));
    expect_status(0, "", ARGS("--fail-on=INTERPRETED>40", "a.jfrp"));
}

enum { VERSION_OFFSET = 5, HEADER_SIZE = 20 };

static struct bytes unpacked_profile(void)
{
    static uint8_t plain[1 << 16];
    save("a.jfrp", varied("a.jfr", 0));
    struct bytes packed = kept(read_file("a.jfrp"));
    size_t size = ZSTD_decompress(plain, sizeof plain, packed.data, packed.size);
    cr_assert(!ZSTD_isError(size));
    return (struct bytes){plain, size, 0};
}

static jfrf_status status_of(struct bytes input)
{
    jfrf_profile *profile = NULL;
    jfrf_status status = jfrf_read_buffer(input.data, input.size, NULL, &profile, NULL);
    jfrf_profile_free(profile);
    return status;
}

Test(saved, every_cut_and_every_changed_byte_is_noticed)
{
    struct bytes plain = unpacked_profile();
    cr_assert_eq(status_of(plain), JFRF_OK);
    for (size_t i = 1; i < plain.size; i++) {
        cr_expect_neq(status_of((struct bytes){plain.data, i, 0}), JFRF_OK, "cut at %zu", i);
        plain.data[i] ^= 0x10;
        cr_expect_neq(status_of(plain), JFRF_OK, "change at %zu", i);
        plain.data[i] ^= 0x10;
    }
}

Test(saved, damage_is_named_and_other_inputs_are_still_read)
{
    struct bytes plain = unpacked_profile();
    expect_input(head_of(plain, 10), .status = 1, .says = "ends inside a saved profile's header");
    expect_input(head_of(plain, 100), .status = 1, .says = "the saved profile is cut short");
    expect_input(overwritten(plain, VERSION_OFFSET, 1, 2), .status = 1,
                 .says = "saved profile version 2.0 is unknown");
    expect_input(JOIN(overwritten(plain, 50, 1, 0xFE), recording_of(5)), .status = 3, .samples = 5,
                 .says = "its checksum is wrong");
}

static struct bytes with_header(const void *body, size_t size)
{
    struct bytes file = {0};
    put_bytes(&file, "JFRP\0\1\0\0", 8);
    put_big_endian(&file, HEADER_SIZE + size, 8);
    put_big_endian(&file, crc32_z(0, body, size), 4);
    put_bytes(&file, body, size);
    return kept(file);
}

Test(saved, a_right_checksum_does_not_vouch_for_the_body)
{
    const uint8_t no_inputs[10] = {0, 1}, undefined_name[16] = {0, 1, [9] = 1, 7};
    expect_input(with_header(no_inputs, sizeof no_inputs), .status = 1, .says = "has no inputs");
    expect_input(with_header(undefined_name, sizeof undefined_name), .status = 1,
                 .says = "the saved profile is damaged at byte 31");
}

/* What tests/saved/version-1.jfrp was saved from. */
static void save_with_every_feature(const char *path)
{
    struct chunk *c = chunk_begin(PLAIN_LAYOUT);
    pose_as_async_profiler(c, "cpu", "10000000");
    add_sample(c, (struct sample){FRAMES("a/Größe.f(I)V:12@3[C1 compiled]",
                                         "a/B$$Lambda$7/0x0000008001.run()V[Interpreted]"),
                                  .thread = "worker", .times = 5});
    add_sample(c,
               (struct sample){FRAMES("libc/so.read()L;[Native]"), .truncated = true, .times = 2});
    add_sample(c, (struct sample){.frames = NULL});
    add_sample(c, (struct sample){FRAMES("a/B.f()V"), .thread = "left out", .times = 4});
    end_as(c, "profiler.jfr");

    c = chunk_begin((struct layout){.start_ms = DEFAULT_START_MS + 20000});
    pose_as_hotspot(c, "20 ms");
    add_allocation(c, "jdk.ObjectAllocationOutsideTLAB", "allocationSize");
    struct value method = v_method(c, "a/B.make()V"), id = v_int(9);
    add_event(c, "jdk.GarbageCollection",
              FIELDS({"name", v_text("G1New")}, {"sumOfPauses", v_span(c, 7)}));
    add_event(c, "jdk.Compilation", FIELDS({"compileId", id}, {"method", method}));
    add_event(c, "jdk.CompilationFailure",
              FIELDS({"compileId", id}, {"failureMessage", v_text("out of nodes")}));
    declare_event(c, "jdk.Deoptimization", "method:jdk.types.Method* reason:java.lang.String");
    add_event(c, "jdk.Deoptimization",
              FIELDS({"method", method}, {"reason", v_text("null_check")}));
    end_as(c, "alloc.jfr");

    save("alloc.jfrp", "--raw-names", "--event=jdk.ObjectAllocationOutsideTLAB", "alloc.jfr");
    scratch_file("cut.jfr", head_of(recording_of(1), 30));
    expect_status(3, "cut.jfr",
                  ARGS("-o", path, "--raw-names", "--thread=main|worker", "profiler.jfr",
                       "alloc.jfrp", long_run("long.jfr", 100, 600), "cut.jfr"));
}

static void expect_every_feature(const char *path)
{
    struct outcome outcome = run_command("-f", "collapsed", "--lines", "--weights", path);
    cr_expect(strstr(outcome.err, "was saved from damaged input: cut.jfr"), "%s", outcome.err);
    cr_expect_str_eq(outcome.out, "a.B$$Lambda.run_[0];a.Größe.f:12_[1] 50000000\n"
                                  "a.B.f_[j] 8000000000\na.B.g_[0] 4000000000\nread 20000000\n");
    outcome_free(&outcome);
    outcome = run_command("-f", "collapsed", "--raw-names", "--thread=worker", path);
    cr_expect(strstr(outcome.out, "0x0000008001.run_[0];a.Größe.f_[1] 5\n"), "%s", outcome.out);
    outcome_free(&outcome);
    outcome = run_command("-f", "collapsed", "--profile=alloc", "--weights", path);
    cr_expect_str_eq(outcome.out, "a.B.make_[j];byte[]_[k] 4096\n");
    outcome_free(&outcome);

    cJSON *report = run_for_json(3, ARGS(path));
    cr_expect_eq(json_int(report, "profile.samples"), 608);
    cr_expect_eq(json_int(report, "profile.samples_without_stack"), 1);
    cr_expect_eq(json_int(report, "profile.samples_truncated"), 2);
    cr_expect_eq(json_int(report, "recording.chunks"), 3);
    cr_expect_eq(json_int(report, "recording.start_ms"), DEFAULT_START_MS);
    cr_expect_eq(json_int(report, "recording.end_ms"), DEFAULT_START_MS + 700000);
    const cJSON *events = json_row(report, "recording.events", "type", "jdk.ExecutionSample");
    cr_expect_eq(json_int(events, "count"), 612);
    cr_expect_eq(cJSON_GetArraySize(json_at(report, "timeline")), 1 + 600 / 2);
    cJSON_Delete(report);
}

Test(saved, version_1_stays_readable)
{
    save_with_every_feature("today.jfrp");
    expect_every_feature("today.jfrp");
    expect_every_feature(SOURCE_DIR "/tests/saved/version-1.jfrp");
}
