/* Saved profiles answer as their recordings do, or refuse. */
#include "support/files.h"
#include "support/inputs.h"
#include "support/outputs.h"
#include "support/reports.h"
#include "support/varied.h"

#include <criterion/criterion.h>
#include <jfrframes.h>
#include <stdio.h>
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
        if (!info->is_binary && info->detail != JFRF_DETAIL_TICKS) /* page.c compares pages */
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

static void expect_same_report(const char *option, const char *const *inputs, const char *saved)
{
    expect_same(ARGS(option, "--json", "--top=0"), inputs, ARGS(saved));
}

Test(saved, any_profile_or_sampler_can_be_chosen_afterwards)
{
    const char *const *inputs = ARGS(varied("a.jfr", 0), varied("b.jfr", 3), varied("c.jfr", 6));
    for (const char *const *saved_with =
             ARGS("--interval=1s", "--profile=lock", "--event=jdk.ObjectAllocationSample");
         *saved_with; saved_with++) {
        save("all.jfrp", *saved_with, "a.jfr", "b.jfr", "c.jfr");
        for (const char *const *option =
                 ARGS("--profile=cpu", "--profile=wall", "--profile=native", "--profile=alloc",
                      "--profile=live", "--profile=lock", "--profile=io", "--profile=exceptions",
                      "--event=jdk.ExecutionSample", "--event=jdk.CPUTimeSample",
                      "--event=jdk.ThreadPark", "--event=jdk.ObjectAllocationInNewTLAB",
                      "--event=no.Such");
             *option; option++) {
            expect_same_report(*option, inputs, "all.jfrp");
            expect_same(ARGS(*option, "--format=collapsed", "--weights"), inputs, ARGS("all.jfrp"));
        }
    }
}

Test(saved, real_recordings_have_the_same_findings_under_any_profile)
{
    const char *const *inputs =
        ARGS(SAMPLE_PATH("orders.jfr"), SOURCE_DIR "/tests/scenarios/gc-pauses.jfr.zst",
             SOURCE_DIR "/tests/scenarios/recompilation.jfr.zst");
    save("all.jfrp", inputs[0], inputs[1], inputs[2]);
    for (const char *const *option = ARGS("--profile=cpu", "--profile=alloc", "--profile=lock");
         *option; option++) {
        expect_same_report(*option, inputs, "all.jfrp");
        expect_status(4, "holds", ARGS(*option, "--fail-on=recompilation", "all.jfrp"));
    }
}

/* A profiler's blind spots, which findings name, don't hold for the caller. */
Test(saved, own_samples_stay_the_callers_under_the_name_of_a_known_event)
{
    const jfrf_frame frame = {"a.B", "f", "()V", .type_id = "INLINED"};
    const jfrf_sample sample = {sizeof sample, "jdk.ExecutionSample", .frames = &frame,
                                .frame_count = 1};
    jfrf_reader *reader = new_reader((jfrf_options){.detail = JFRF_DETAIL_ALL});
    cr_assert_eq(jfrf_reader_add_sample(reader, &sample, NULL), JFRF_OK);
    jfrf_profile *own = finish_reader(reader), *loaded;
    struct bytes file = output_of(own, JFRF_FORMAT_SAVED);
    cr_assert_eq(jfrf_read_buffer(file.data, file.size, NULL, &loaded, NULL), JFRF_OK);
    cr_expect_str_eq(output_text(loaded, JFRF_FORMAT_JSON), output_text(own, JFRF_FORMAT_JSON));
    jfrf_profile_free(own);
    jfrf_profile_free(loaded);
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
    for (cJSON *finding = json_at(report, "findings")->child; finding; finding = finding->next) {
        cJSON_DeleteItemFromObject(finding, "inputs");
        cJSON_DeleteItemFromObject(finding, "scope");
    }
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

Test(saved, different_intervals_merge_in_any_order_to_the_coarsest)
{
    save("a.jfrp", "--interval=300ms", long_run("a.jfr", 0, 40));
    save("b.jfrp", "--interval=100ms", long_run("b.jfr", 50, 30));
    save("c.jfrp", "--interval=4s", long_run("c.jfr", 90, 20));
    save("ba.jfrp", "b.jfrp", "a.jfrp");
    cJSON *expected = tables_of(ARGS("--interval=4s", "a.jfr", "b.jfr", "c.jfr"));
    cJSON *first = tables_of(ARGS("a.jfrp", "b.jfrp", "c.jfrp"));
    const char *const *const orders[] = {
        ARGS("a.jfrp", "c.jfrp", "b.jfrp"), ARGS("b.jfrp", "a.jfrp", "c.jfrp"),
        ARGS("b.jfrp", "c.jfrp", "a.jfrp"), ARGS("c.jfrp", "a.jfrp", "b.jfrp"),
        ARGS("c.jfrp", "b.jfrp", "a.jfrp"), ARGS("c.jfrp", "ba.jfrp"),
        ARGS("b.jfr", "a.jfrp", "c.jfrp")};
    for (size_t i = 0; i < COUNT_OF(orders); i++) {
        cJSON *found = tables_of(orders[i]);
        cr_expect(cJSON_Compare(first, found, true), "order %zu", i);
        cJSON_Delete(found);
    }
    /* A bucket of 300 ms can straddle two of 4 s, so only the timeline may differ. */
    int64_t samples = 0;
    for (const cJSON *bucket = json_at(first, "timeline")->child; bucket; bucket = bucket->next) {
        samples += json_int(bucket, "self");
        cr_expect_eq(json_int(bucket, "start_ms") % 4000, 0);
    }
    cr_expect_eq(samples, 40 + 30 + 20);
    cJSON_DeleteItemFromObject(first, "timeline");
    cJSON_DeleteItemFromObject(expected, "timeline");
    cr_expect(cJSON_Compare(expected, first, true));
    cJSON_Delete(expected);
    cJSON_Delete(first);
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
    expect_refusal("--interval", "--interval=1s", "a.jfrp", "fine.jfrp");
    expect_refusal("--event jdk.CPULoad", "--event=jdk.CPULoad", "a.jfrp");
    save("load.jfrp", "--event=jdk.CPULoad", "a.jfr");
    expect_same_report("--event=jdk.CPULoad", ARGS("a.jfr"), "load.jfrp");

    save("event.jfrp", "--event=jdk.JavaExceptionThrow", "a.jfr");
    save("profile.jfrp", "--profile=exceptions", "a.jfr");
    save("both.jfrp", "event.jfrp", "profile.jfrp");
    expect_same_report("--profile=exceptions", ARGS("a.jfr"), "event.jfrp");
    expect_refusal("--event", "--event=jdk.JavaExceptionThrow", "both.jfrp");
}

Test(saved, saving_again_keeps_the_samplers_that_an_event_stood_in_for)
{
    struct chunk *c = jvm_chunk();
    add_allocation(c, "jdk.ObjectAllocationInNewTLAB", "tlabSize");
    add_allocation(c, "jdk.ObjectAllocationOutsideTLAB", "allocationSize");
    end_as(c, "a.jfr");
    save("once.jfrp", "--event=jdk.ObjectAllocationOutsideTLAB", "a.jfr");
    save("twice.jfrp", "once.jfrp");
    for (const char *const *path = ARGS("once.jfrp", "twice.jfrp"); *path; path++) {
        expect_total(1, 4096, *path);
        expect_total(2, 8192, "--profile=alloc", *path);
    }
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

enum { VERSION_OFFSET = 5, MINOR_OFFSET = 6, HEADER_SIZE = 20 };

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
        bool is_minor_version = i == MINOR_OFFSET || i == MINOR_OFFSET + 1;
        cr_expect_eq(status_of(plain) == JFRF_OK, is_minor_version, "change at %zu", i);
        plain.data[i] ^= 0x10;
    }
}

Test(saved, damage_is_named_and_other_inputs_are_still_read)
{
    struct bytes plain = unpacked_profile();
    expect_input(head_of(plain, 10), .status = 1, .says = "ends inside a saved profile's header");
    expect_input(head_of(plain, 100), .status = 1, .says = "the saved profile is cut short");
    expect_input(overwritten(plain, VERSION_OFFSET, 1, 3), .status = 1,
                 .says = "saved profile version 3.0 is unknown");
    expect_input(JOIN(overwritten(plain, 50, 1, 0xFE), recording_of(5)), .status = 3, .samples = 5,
                 .says = "its checksum is wrong");
}

static struct bytes with_header(unsigned major, unsigned minor, struct bytes body)
{
    struct bytes file = {0};
    put_bytes(&file, "JFRP", 4);
    put_big_endian(&file, major, 2);
    put_big_endian(&file, minor, 2);
    put_big_endian(&file, HEADER_SIZE + body.size, 8);
    put_big_endian(&file, crc32_z(0, body.data, body.size), 4);
    put_bytes(&file, body.data, body.size);
    return kept(file);
}

static struct bytes number_list(const uint64_t *numbers, size_t count)
{
    struct bytes out = {0};
    for (size_t i = 0; i < count; i++)
        put_varint(&out, numbers[i], 0);
    return kept(out);
}

#define NUMBERS(...)                                                                               \
    number_list((const uint64_t[]){__VA_ARGS__},                                                   \
                sizeof((uint64_t[]){__VA_ARGS__}) / sizeof(uint64_t))

static struct bytes string(const char *text)
{
    return JOIN(NUMBERS(strlen(text)), text_bytes(text));
}

static struct bytes section(const char *name, struct bytes content)
{
    return JOIN(string(name), NUMBERS(content.size), content);
}

/* The names of the file that is written by hand, in the order of their ids. */
enum { A_JFR = 1, A_B, F, TO_VOID, MAIN, SAMPLE, CPU, NANOSECONDS, NEW_EVENT, NEW_KIND };

/* Five samples of 20 ms in the first stack and thread, in the fourth bucket. */
static struct bytes sampler(uint64_t event, uint64_t kind, uint64_t interval_ms)
{
    return NUMBERS(event, kind, NANOSECONDS, 2, 5, 20 * MS, 1000 * MS, interval_ms, 0, 0, 0, 6, 1,
                   1, 0, 0, 0, 5, 100 * MS);
}

/* `tail` ends each section. */
static struct bytes symbol_sections(struct bytes tail)
{
    struct bytes names = NUMBERS(NEW_KIND);
    for (const char *const *name = ARGS("a.jfr", "a.B", "f", "()V", "main", "jdk.ExecutionSample",
                                        "cpu", "nanoseconds", "jdk.NewSample", "energy");
         *name; name++)
        names = JOIN(names, string(*name));
    return JOIN(section("names", JOIN(names, tail)),
                section("methods", JOIN(NUMBERS(1, A_B, F, TO_VOID, 0), tail)),
                section("frames", JOIN(NUMBERS(1, 0, JFRF_INTERPRETED, 12, 0), tail)),
                section("stacks", JOIN(NUMBERS(1, 0, 1, 0), tail)),
                section("threads", JOIN(NUMBERS(1, MAIN, 2, 4), tail)),
                section("fields", JOIN(NUMBERS(1, 0, 0), tail)));
}

static struct bytes input_section(struct bytes sections)
{
    return section("input", JOIN(NUMBERS(A_JFR, 0, 0), sections));
}

#define SETTINGS section("settings", NUMBERS(0, 0, 0))
#define SYMBOLS symbol_sections(text_bytes(""))

Test(saved, what_a_later_release_adds_is_passed_over)
{
    const struct bytes tail = text_bytes("\xFF more"), unknown = section("later.thing", tail);
    const struct bytes plain =
        JOIN(SETTINGS, SYMBOLS,
             input_section(JOIN(section("recording.chunks", NUMBERS(6)),
                                section("sampler", sampler(SAMPLE, CPU, 1000)))));
    const struct bytes later = JOIN(
        unknown, section("settings", JOIN(NUMBERS(1 << 20, 0, 0), tail)), unknown,
        symbol_sections(tail),
        input_section(JOIN(unknown, section("recording.chunks", JOIN(NUMBERS(6), tail)),
                           section("sampler", sampler(NEW_EVENT, NEW_KIND, 1000)),
                           section("sampler", sampler(NEW_EVENT, CPU, 1000)),
                           section("sampler", JOIN(sampler(SAMPLE, CPU, 1000), tail)), unknown)),
        unknown);
    scratch_file("plain.jfrp", with_header(2, 0, plain));
    scratch_file("later.jfrp", with_header(2, 7, later));
    cJSON *report = json_report("plain.jfrp");
    cr_expect_eq(json_int(report, "recording.chunks"), 3);
    cr_expect_eq(json_int(json_at(report, "timeline")->child, "start_ms"), 3000);
    cJSON_Delete(report);
    expect_total(5, 100 * MS, "plain.jfrp");
    expect_rows("application_lines", "a.B.f:12=5", "plain.jfrp");
    expect_same_report("--by=thread", ARGS("plain.jfrp"), "later.jfrp");
}

Test(saved, a_right_checksum_does_not_vouch_for_the_body)
{
    const struct bytes no_inputs = NUMBERS(0, 1, 0, 0, 0, 0, 0, 0, 0, 0);
    expect_input(with_header(1, 0, no_inputs), .status = 1, .says = "has no inputs");
    expect_input(with_header(1, 0, JOIN(head_of(no_inputs, 9), NUMBERS(1, 7, 0, 0, 0, 0, 0))),
                 .status = 1, .says = "the saved profile is damaged at byte 31");
    expect_input(with_header(1, 1, no_inputs), .status = 1, .says = "version 1.1 is unknown");
    expect_input(with_header(2, 0, JOIN(SETTINGS, SYMBOLS)), .status = 1, .says = "has no inputs");

    const struct bytes good = section("sampler", sampler(SAMPLE, CPU, 1000));
    const struct bytes bodies[] = {
        JOIN(SYMBOLS, input_section(good)), /* which would answer --from with every sample */
        JOIN(SETTINGS, SYMBOLS, SETTINGS, input_section(good)),
        JOIN(SETTINGS, input_section(good), SYMBOLS),
        JOIN(SETTINGS, SYMBOLS, input_section(JOIN(good, good))),
        JOIN(SETTINGS, SYMBOLS, input_section(head_of(good, good.size - 1))),
        JOIN(SETTINGS, SYMBOLS, input_section(section("sampler", sampler(SAMPLE, CPU, 0)))),
        JOIN(SETTINGS, SYMBOLS, input_section(section("sampler", sampler(99, CPU, 1000)))),
        JOIN(SETTINGS, SYMBOLS, input_section(JOIN(section("gc.pause_ns", text_bytes("")), good))),
        JOIN(SETTINGS, section("stacks", NUMBERS(1, 0, 1, 99)), SYMBOLS, input_section(good)),
    };
    for (size_t i = 0; i < COUNT_OF(bodies); i++)
        cr_expect_eq(status_of(with_header(2, 0, bodies[i])), JFRF_CORRUPT, "body %zu", i);
}

/* Each interval is kept apart until the end, and searched for by every later input. */
Test(saved, thousands_of_intervals_meet_a_limit)
{
    for (int differ = 0; differ < 2; differ++) {
        struct bytes body = {0}, start = JOIN(SETTINGS, SYMBOLS);
        put_bytes(&body, start.data, start.size);
        for (uint64_t i = 0; i < 2000; i++) {
            struct bytes input =
                input_section(section("sampler", sampler(SAMPLE, CPU, differ ? 1 + i : 1)));
            put_bytes(&body, input.data, input.size);
        }
        scratch_file("many.jfrp", with_header(2, 0, kept(body)));
        expect_status(differ ? 3 : 0, differ ? "--limit references" : "",
                      ARGS("--limit=references=1", "many.jfrp"));
    }
}

/* What version-1.jfrp and version-2.jfrp in tests/saved were saved from. */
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

#define KEPT(name) (SOURCE_DIR "/tests/saved/" name ".jfrp")

Test(saved, both_versions_stay_readable)
{
    save_with_every_feature("today.jfrp");
    expect_every_feature("today.jfrp");
    expect_every_feature(KEPT("version-1"));
    expect_every_feature(KEPT("version-2"));
    expect_status(3, "damaged", ARGS("-o", "again.jfrp", "--raw-names", KEPT("version-1")));
    expect_every_feature("again.jfrp");
}

/* Its JVM pauses for a fifth of the time, and its hottest method stays interpreted. */
static const char *troubled(const char *name, int64_t start_s)
{
    struct chunk *c = chunk_begin((struct layout){.start_ms = DEFAULT_START_MS + start_s * 1000});
    pose_as_hotspot(c, "10 ms");
    add_steady_leaves(c, "a/B.slow()V:10[Interpreted]", 20);
    add_steady_leaves(c, "a/B.fast()V:11", 10);
    add_allocation(c, "jdk.ObjectAllocationInNewTLAB", "tlabSize");
    add_allocation(c, "jdk.ObjectAllocationOutsideTLAB", "allocationSize");
    add_sample(c, (struct sample){FRAMES("a/B.enter()V"), .event = "jdk.JavaMonitorEnter",
                                  .times = 3, .with = FIELDS({"duration", v_span(c, 40)})});
    add_event(c, "jdk.GarbageCollection",
              FIELDS({"name", v_text("G1Full")}, {"sumOfPauses", v_span(c, 2000)},
                     {"longestPause", v_span(c, 1500)}));
    end_as(c, name);
    return name;
}

/* Release 1.0.0 saved these from troubled("old.jfr", 0): with no option, with `--profile alloc
 * --interval 100ms`, and with `--event jdk.JavaMonitorEnter`. */
#define OLD_CPU KEPT("version-1-cpu")
#define OLD_ALLOC KEPT("version-1-alloc")
#define OLD_EVENT KEPT("version-1-event")

static void expect_same_tables(const char *const *inputs, const char *const *saved)
{
    cJSON *expected = run_for_json(0, inputs), *found = run_for_json(0, saved);
    for (const char *const *key = ARGS(
             "profile.kind", "profile.samples", "profile.weight", "frame_types", "methods",
             "application_lines", "pools", "states", "classes", "timeline", "recording.duration_ms",
             "recording.gc_pause_share", "recording.allocated_bytes_per_second");
         *key; key++)
        cr_expect(cJSON_Compare(json_at(expected, *key), json_at(found, *key), true), "%s of %s",
                  *key, saved[0]);
    cJSON_Delete(expected);
    cJSON_Delete(found);
}

Test(saved, version_1_opens_whole_and_can_be_saved_again)
{
    const struct {
        const char *path, *choice, *interval;
        int64_t samples, weight;
    } files[] = {{OLD_CPU, "--profile=cpu", "--interval=1s", 300, 3000 * MS},
                 {OLD_ALLOC, "--profile=alloc", "--interval=100ms", 2, 8192},
                 {OLD_EVENT, "--event=jdk.JavaMonitorEnter", "--interval=1s", 3, 120 * MS}};
    troubled("old.jfr", 0);
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        const char *const *direct = ARGS(files[i].choice, files[i].interval, "old.jfr");
        expect_total(files[i].samples, files[i].weight, files[i].path);
        expect_same_tables(direct, ARGS(files[i].path));
        expect_same_tables(direct, ARGS(files[i].path, files[i].choice));
        save("again.jfrp", files[i].path);
        expect_same_report("--by=line", ARGS(files[i].path), "again.jfrp");
        expect_same_report(files[i].choice, ARGS(files[i].path), "again.jfrp");
    }
    expect_warnings("interpreted-hot-method, gc-pauses", OLD_CPU);
}

Test(saved, version_1_merges_with_version_2_and_with_recordings)
{
    save("new.jfrp", troubled("new.jfr", 20));
    save("both.jfrp", "new.jfrp", OLD_CPU);
    const char *const *direct = ARGS(troubled("old.jfr", 0), "new.jfr");
    expect_same_tables(direct, ARGS(OLD_CPU, "new.jfrp"));
    expect_same_tables(direct, ARGS("new.jfr", OLD_CPU));
    expect_same_tables(direct, ARGS("both.jfrp"));
    expect_same_tables(ARGS("--profile=alloc", "old.jfr", "new.jfr"),
                       ARGS(OLD_ALLOC, "new.jfrp", "--profile=alloc"));

    cJSON *report = json_report("both.jfrp");
    const cJSON *alloc = json_row(report, "measures", "kind", "alloc");
    cr_expect(cJSON_IsTrue(json_at(json_row(report, "measures", "kind", "cpu"), "complete")));
    cr_expect(cJSON_IsFalse(json_at(alloc, "complete")));
    cr_expect_eq(json_int(alloc, "weight"), 8192);
    cJSON_Delete(report);
    expect_exit(0, "alloc at least 8 KiB", "both.jfrp");
    expect_refusal("--profile alloc", "--profile=alloc", "both.jfrp");
}

Test(saved, version_1_refuses_by_name_what_it_lacks)
{
    const struct {
        const char *path, *option, *value;
    } requests[] = {{OLD_CPU, "--profile", "alloc"},
                    {OLD_CPU, "--event", "jdk.JavaMonitorEnter"},
                    {OLD_CPU, "--event", "jdk.GarbageCollection"},
                    {OLD_ALLOC, "--profile", "cpu"},
                    {OLD_ALLOC, "--event", "jdk.ObjectAllocationInNewTLAB"},
                    {OLD_ALLOC, "--event", "jdk.ObjectAllocationOutsideTLAB"},
                    {OLD_EVENT, "--profile", "cpu"}};
    for (size_t i = 0; i < COUNT_OF(requests); i++) {
        char says[80];
        snprintf(says, sizeof says, "can't answer %s %s", requests[i].option, requests[i].value);
        expect_refusal(says, requests[i].option, requests[i].value, requests[i].path);
        save("again.jfrp", requests[i].path);
        expect_refusal(says, requests[i].option, requests[i].value, "again.jfrp");
    }
    expect_total(0, 0, "--profile=io", OLD_CPU); /* none were recorded */
}

Test(saved, what_version_1_lacks_is_not_judged)
{
    cJSON *report = json_report(OLD_ALLOC);
    const cJSON *gc = json_row(report, "findings", "code", "gc-pauses");
    cr_assert(gc && json_row(report, "findings", "code", "not-judged"));
    cr_expect_null(json_row(report, "findings", "code", "few-samples"));
    cr_expect_eq(json_int(gc, "figures.pauses_ns"), 2000 * MS);
    cr_expect_not(cJSON_HasObjectItem(json_at(gc, "figures"), "longest_pause_ns"));
    cJSON_Delete(report);
    expect_status(4, "gc-pauses holds", ARGS("--fail-on=gc-pauses", OLD_ALLOC));
    expect_status(4, "can't be judged for old.jfr: the CPU samples were not kept",
                  ARGS("--fail-on=truncated-stacks", OLD_ALLOC));
    expect_status(0, "", ARGS("--fail-on=truncated-stacks", OLD_CPU));
    save("new.jfrp", "--profile=alloc", troubled("new.jfr", 0));
    expect_status(0, "", ARGS("--fail-on=truncated-stacks", "new.jfrp"));
}

/* Release 1.0.0 saved version-1-wall.jfrp from this, and left out the batched samples. */
static const char *split_wall_clock(const char *name)
{
    struct chunk *c = profiler_chunk("wall");
    add_sample(c, (struct sample){FRAMES("a/B.work()V"), .state = "STATE_RUNNABLE", .times = 4});
    add_sample(c, (struct sample){FRAMES("a/B.nap()V"), .state = "STATE_SLEEPING",
                                  .event = "profiler.WallClockSample",
                                  .with = FIELDS({"samples", v_int(9)})});
    end_as(c, name);
    return name;
}

Test(saved, a_measure_of_which_version_1_kept_a_part_is_not_complete)
{
    save("new.jfrp", split_wall_clock("wall.jfr"));
    for (int is_new = 0; is_new < 2; is_new++) {
        cJSON *report = json_report(is_new ? "new.jfrp" : KEPT("version-1-wall"));
        const cJSON *wall = json_row(report, "measures", "kind", "wall");
        cr_expect_eq(json_int(wall, "samples"), is_new ? 13 : 4);
        cr_expect_eq(cJSON_IsTrue(json_at(wall, "complete")), is_new);
        cJSON_Delete(report);
    }
}
