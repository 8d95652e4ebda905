/* One pass counts every kind of profile, and each is what asking for that kind alone gives. */
#include "support/inputs.h"
#include "support/outputs.h"
#include "support/reports.h"

#include <criterion/criterion.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>

static void add_allocations(struct chunk *c, const char *frame, const char *class_name,
                            unsigned times, int64_t size)
{
    add_sample(c, (struct sample){FRAMES("java/util/Arrays.copyOf()V:1", frame), .times = times,
                                  .event = "jdk.ObjectAllocationInNewTLAB", .thread = "alloc-1",
                                  .with = FIELDS({"objectClass", v_class(class_name)},
                                                 {"tlabSize", v_int(size)})});
}

static void add_contention(struct chunk *c, unsigned times, int64_t ms)
{
    add_sample(c, (struct sample){FRAMES("a/Till.enter()V:70"), .event = "jdk.JavaMonitorEnter",
                                  .thread = "lock-1", .times = times,
                                  .with = FIELDS({"duration", v_span(c, ms)},
                                                 {"monitorClass", v_class("a/Till")})});
}

static void add_old_object(struct chunk *c, bool has_size)
{
    declare_type(c, "jdk.types.OldObject", "address:long type:java.lang.Class*");
    declare_event(c, "jdk.OldObjectSample",
                  has_size ? "eventThread:java.lang.Thread* stackTrace:jdk.types.StackTrace* "
                             "object:jdk.types.OldObject* objectSize:long@DataAmount=BYTES"
                           : "eventThread:java.lang.Thread* stackTrace:jdk.types.StackTrace* "
                             "object:jdk.types.OldObject*");
    add_sample(c, (struct sample){FRAMES("a/Cache.put()V:50"), .event = "jdk.OldObjectSample",
                                  .thread = "live-1",
                                  .with = FIELDS({"object", v_struct({"type", v_class("a/Entry")})},
                                                 {has_size ? "objectSize" : NULL, v_int(48)})});
}

/* What every_kind() holds, with each measure's heaviest site, class and pool. */
static const struct {
    const char *name, *unit;
    jfrf_profile_kind kind;
    int32_t line;
    jfrf_amount all;
    const char *class_name, *pool;
} kinds[] = {
    {"cpu", "nanoseconds", JFRF_PROFILE_CPU, 10, {301, 3010 * MS}, NULL, "main"},
    {"wall", "nanoseconds", JFRF_PROFILE_WALL, 20, {6, 300 * MS}, NULL, "wall"},
    {"native", "nanoseconds", JFRF_PROFILE_NATIVE, 30, {4, 80 * MS}, NULL, "native"},
    {"alloc", "bytes", JFRF_PROFILE_ALLOC, 40, {5, 3 << 20}, "byte[]", "alloc"},
    {"live", "bytes", JFRF_PROFILE_LIVE, 50, {1, 48}, "a.Entry", "live"},
    {"malloc", "bytes", JFRF_PROFILE_MALLOC, 60, {2, 512}, NULL, "malloc"},
    {"lock", "nanoseconds", JFRF_PROFILE_LOCK, 70, {278, 139000 * MS}, "a.Till", "lock"},
    {"io", "nanoseconds", JFRF_PROFILE_IO, 80, {3, 120 * MS}, NULL, "io"},
    {"exceptions", "events", JFRF_PROFILE_EXCEPTIONS, 90, {7, 7}, "a.Oops", "exceptions"},
};

/* Its JVM pauses for a fifth of the time, and its hottest method stays interpreted. */
static const char *every_kind(const char *name)
{
    struct chunk *c = jvm_chunk();
    add_steady_leaves(c, "a/B.slow()V:10[Interpreted]", 20);
    add_steady_leaves(c, "a/B.fast()V:11", 10);
    add_sample(c, (struct sample){.frames = NULL});
    add_sample(c, (struct sample){FRAMES("a/B.nap()V:20"), .event = "profiler.WallClockSample",
                                  .thread = "wall-1", .state = "STATE_SLEEPING", .times = 2,
                                  .with = FIELDS({"samples", v_int(3)})});
    add_sample(c, (struct sample){FRAMES("a/B.call()V:30"), .event = "jdk.NativeMethodSample",
                                  .thread = "native-1", .times = 4});
    add_allocations(c, "a/B.make()V:40", "[B", 1, 2 << 20);
    add_allocations(c, "a/B.make()V:41", "a/Order", 4, 256 << 10);
    add_old_object(c, true);
    declare_event(c, "profiler.Malloc",
                  "eventThread:java.lang.Thread* stackTrace:jdk.types.StackTrace* "
                  "size:long@DataAmount=BYTES");
    add_sample(c, (struct sample){FRAMES("a/B.grow()V:60"), .event = "profiler.Malloc", .times = 2,
                                  .thread = "malloc-1", .with = FIELDS({"size", v_int(256)})});
    add_contention(c, 278, 500);
    add_sample(c, (struct sample){FRAMES("a/B.load()V:80"), .event = "jdk.FileRead", .times = 3,
                                  .thread = "io-1", .with = FIELDS({"duration", v_span(c, 40)})});
    add_sample(c, (struct sample){FRAMES("a/B.fail()V:90"), .event = "jdk.JavaExceptionThrow",
                                  .thread = "exceptions-1", .times = 7,
                                  .with = FIELDS({"thrownClass", v_class("a/Oops")})});
    for (int64_t ms = 200; ms <= 800; ms += 200)
        add_event(c, "jdk.GarbageCollection",
                  FIELDS({"startTime", v_time(c, 10 * ms)}, {"name", v_text("G1Full")},
                         {"sumOfPauses", v_span(c, ms)}, {"longestPause", v_span(c, ms)}));
    return save_chunks(name, c);
}

static bool is_true(const cJSON *object, const char *path)
{
    return cJSON_IsTrue(json_at(object, path));
}

static const cJSON *measure_in(const cJSON *report, const char *kind)
{
    const cJSON *measure = json_row(report, "measures", "kind", kind);
    cr_assert(measure, "there is no %s measure", kind);
    return measure;
}

static void expect_equal(const cJSON *a, const char *in_a, const cJSON *b, const char *in_b,
                         const char *what)
{
    cr_expect(cJSON_Compare(json_at(a, in_a), json_at(b, in_b), true), "%s: %s", what, in_a);
}

/* Drops the notes that are about the samples shown, and not about the JVM. */
static cJSON *with_only_judgements(cJSON *report)
{
    for (const char *const *code = ARGS("unrecorded-types", "idle-waits"); *code; code++) {
        cJSON *note = (cJSON *)json_row(report, "findings", "code", *code);
        cJSON_Delete(cJSON_DetachItemViaPointer(cJSON_GetObjectItem(report, "findings"), note));
    }
    return report;
}

/* Compares each measure of the default report with the report of `--profile` for its kind. */
static void expect_measures_equal_profiles(const char *path, const char *option)
{
    static const char *const same[][2] = {
        {"unit", "profile.unit"},
        {"samples", "profile.samples"},
        {"weight", "profile.weight"},
        {"samples_without_stack", "profile.samples_without_stack"},
        {"application_lines", "application_lines"},
        {"classes", "classes"},
        {"pools", "pools"}};
    cJSON *report = with_only_judgements(json_report(path, option));
    cr_expect(json_at(report, "measures")->child, "%s", path);
    for (const cJSON *m = json_at(report, "measures")->child; m; m = m->next) {
        const char *kind = json_text(m, "kind");
        cJSON *alone = with_only_judgements(json_report("--profile", kind, path, option));
        for (size_t i = 0; i < COUNT_OF(same); i++)
            expect_equal(m, same[i][0], alone, same[i][1], kind);
        expect_equal(report, "findings", alone, "findings", kind);
        cr_expect(is_true(measure_in(alone, kind), "main"));
        cr_expect(!is_true(m, "main") || cJSON_Compare(report, alone, true), "%s: %s", path, kind);
        cJSON_Delete(alone);
    }
    cJSON_Delete(report);
}

Test(measures, the_json_has_every_kind_that_was_recorded)
{
    cJSON *report = json_report(every_kind("a.jfr"));
    cr_assert_eq(cJSON_GetArraySize(json_at(report, "measures")), COUNT_OF(kinds));
    const cJSON *m = json_at(report, "measures")->child;
    for (size_t i = 0; i < COUNT_OF(kinds); i++, m = m->next) {
        cr_expect_str_eq(json_text(m, "kind"), kinds[i].name);
        cr_expect_str_eq(json_text(m, "unit"), kinds[i].unit);
        cr_expect_eq(json_int(m, "samples"), (int64_t)kinds[i].all.count, "%s", kinds[i].name);
        cr_expect_eq(json_int(m, "weight"), (int64_t)kinds[i].all.weight, "%s", kinds[i].name);
        cr_expect_eq(json_int(m, "samples_without_stack"), i == 0);
        cr_expect_eq(is_true(m, "main"), i == 0);
        cr_expect(is_true(m, "complete") && !is_true(m, "estimated"));
        cr_expect_eq(json_int(json_at(m, "application_lines")->child, "line"), kinds[i].line);
        cr_expect(strstr(json_text(json_at(m, "pools")->child, "name"), kinds[i].pool));
        if (kinds[i].class_name)
            cr_expect_str_eq(json_text(json_at(m, "classes")->child, "name"), kinds[i].class_name);
    }
    cJSON_Delete(report);
}

Test(measures, each_equals_the_profile_of_its_kind_and_has_the_same_findings)
{
    const char *path = every_kind("a.jfr");
    for (const char *const *option =
             ARGS("--by=line", "--app=java.", "--thread=alloc|main", "--exclude=make", "--from=3s");
         *option; option++)
        expect_measures_equal_profiles(path, *option);
    expect_measures_equal_profiles(SAMPLE_PATH("orders.jfr"), NULL);
    expect_measures_equal_profiles(SAMPLE_PATH("healthy-ap.jfr.zst"), NULL);
}

Test(measures, findings_have_their_figures_whichever_samples_are_shown)
{
    const char *path = every_kind("a.jfr");
    for (const char *const *option =
             ARGS("--profile=cpu", "--profile=alloc", "--event=jdk.FileRead",
                  "--event=jdk.ExecutionSample", "--event=jdk.GarbageCollection");
         *option; option++) {
        cJSON *report = json_report(*option, path);
        const cJSON *gc = json_row(report, "findings", "code", "gc-pauses");
        const cJSON *hot = json_row(report, "findings", "code", "interpreted-hot-method");
        cr_assert(gc && hot, "%s", *option);
        cr_expect_float_eq(json_at(gc, "figures.share")->valuedouble, 0.2, 1e-6);
        cr_expect_eq(json_int(gc, "figures.pauses_ns"), 2000 * MS);
        cr_expect_eq(json_int(gc, "figures.collections"), 4);
        cr_expect_eq(json_int(gc, "figures.longest_pause_ns"), 800 * MS);
        cr_expect_not(cJSON_HasObjectItem(json_at(gc, "figures"), "peak_share"), "it is too short");
        cr_expect_float_eq(json_at(hot, "figures.share")->valuedouble, 200.0 / 300, 1e-4);
        cJSON_Delete(report);
        expect_exit(4, "holds", *option, "--fail-on=interpreted-hot-method", path);
    }
}

/* async-profiler writes a running thread as an execution sample, and batches the idle ones. */
Test(measures, the_default_has_the_wall_clock_samples_of_both_events)
{
    struct chunk *chunks[] = {profiler_chunk("wall"), profiler_chunk("wall")};
    add_sample(chunks[0], (struct sample){FRAMES("a/B.work()V"), .times = 2});
    for (size_t i = 0; i < 2; i++) {
        add_sample(chunks[i],
                   (struct sample){FRAMES("a/B.work()V"), .state = "STATE_RUNNABLE", .times = 4});
        add_sample(chunks[i], (struct sample){FRAMES("a/B.nap()V"), .state = "STATE_SLEEPING",
                                              .event = "profiler.WallClockSample", .times = 5,
                                              .with = FIELDS({"samples", v_int(9)})});
    }
    const char *path = save_chunks("wall.jfr", chunks[0], chunks[1]);
    expect_total(100, 1000 * MS, path);
    expect_rows("methods", "a.B.nap=90, a.B.work=10", path);
    expect_measures_equal_profiles(path, NULL);
}

static jfrf_profile *profile_of(const char *path, jfrf_options options)
{
    jfrf_reader *reader = new_reader(options);
    cr_assert_eq(jfrf_reader_add_path(reader, path, NULL), JFRF_OK);
    return finish_reader(reader);
}

static bool is_amount(jfrf_amount found, jfrf_amount expected)
{
    return found.count == expected.count && found.weight == expected.weight;
}

static bool has_same_rows(const jfrf_measure *measure, const jfrf_profile *alone, jfrf_table table)
{
    for (size_t i = 0;; i++) {
        const jfrf_row *a = jfrf_measure_row(measure, table, i),
                       *b = jfrf_profile_row(alone, table, i);
        if (!a || !b)
            return a == b;
        if (strcmp(a->class_name, b->class_name) != 0 || strcmp(a->name, b->name) != 0 ||
            a->line != b->line || !is_amount(a->self, b->self) || !is_amount(a->total, b->total))
            return false;
    }
}

static void expect_same_tables(const jfrf_measure *m, const jfrf_profile *alone)
{
    for (jfrf_table table = 0; table <= JFRF_TABLE_CLASSES; table++) {
        bool needs_stacks = table == JFRF_TABLE_METHODS || table == JFRF_TABLE_ROWS ||
                            table == JFRF_TABLE_RUNNING_METHODS;
        cr_expect(needs_stacks && !m->has_tables ? !jfrf_measure_row(m, table, 0)
                                                 : has_same_rows(m, alone, table),
                  "kind %d, table %d", m->kind, table);
    }
    const jfrf_bucket *bucket;
    size_t i = 0;
    for (; (bucket = jfrf_profile_bucket(alone, i)); i++) {
        const jfrf_bucket *own = jfrf_measure_bucket(m, i);
        cr_expect(own && own->start_ms == bucket->start_ms && is_amount(own->self, bucket->self));
    }
    cr_expect(i && !jfrf_measure_bucket(m, i));
    const jfrf_type_share *share;
    for (i = 0; (share = jfrf_profile_frame_type(alone, i)); i++) {
        const jfrf_type_share *own = jfrf_measure_frame_type(m, i);
        cr_expect(m->has_tables ? own && is_amount(own->self, share->self) &&
                                      is_amount(own->frames, share->frames)
                                : !own);
    }
}

Test(measures, the_library_keeps_a_digest_or_the_tables_of_the_others)
{
    const char *path = every_kind("a.jfr");
    const jfrf_grouping groupings[] = {JFRF_BY_METHOD, JFRF_BY_LINE, JFRF_BY_THREAD, JFRF_BY_INPUT};
    for (size_t way = 0; way < 2 * COUNT_OF(groupings); way++) {
        const jfrf_grouping by = groupings[way / 2];
        const jfrf_others others = way % 2 ? JFRF_OTHERS_TABLES : JFRF_OTHERS_DIGEST;
        jfrf_profile *all = profile_of(
            path, (jfrf_options){.profile = JFRF_PROFILE_IO, .by = by, .others = others});
        for (size_t i = 0; i < COUNT_OF(kinds); i++) {
            const jfrf_measure *m = jfrf_profile_measure(all, i);
            cr_assert(m && m == jfrf_profile_measure_of(all, kinds[i].kind));
            cr_expect(is_amount(m->samples, kinds[i].all) && is_amount(m->unfiltered, m->samples));
            cr_expect_eq(m->is_main, m->kind == JFRF_PROFILE_IO);
            cr_expect_eq(m->has_tables, m->is_main || others == JFRF_OTHERS_TABLES);
            cr_expect_eq(m->bucket_ms, 1000);
            jfrf_profile *alone = profile_of(
                path, (jfrf_options){.profile = m->kind, .by = by, .others = JFRF_OTHERS_NONE});
            expect_same_tables(m, alone);
            jfrf_profile_free(alone);
        }
        cr_expect_null(jfrf_profile_measure(all, COUNT_OF(kinds)));
        jfrf_profile_free(all);
    }
}

Test(measures, without_the_others_what_needs_them_is_unknown_or_not_judged)
{
    jfrf_profile *profile =
        profile_of(every_kind("a.jfr"),
                   (jfrf_options){.profile = JFRF_PROFILE_LOCK, .others = JFRF_OTHERS_NONE});
    cr_expect_eq(jfrf_profile_measure(profile, 0)->kind, JFRF_PROFILE_LOCK);
    cr_expect_null(jfrf_profile_measure(profile, 1));
    cr_expect_null(jfrf_profile_measure_of(profile, JFRF_PROFILE_CPU));
    cr_expect_lt(jfrf_profile_summary(profile)->recording->allocated_bytes_per_second, 0);
    cJSON *report = cJSON_Parse(output_text(profile, JFRF_FORMAT_JSON));
    cr_expect(json_row(report, "findings", "code", "gc-pauses"));
    cr_expect(json_row(report, "findings", "code", "not-judged"));
    cr_expect_null(json_row(report, "findings", "code", "interpreted-hot-method"));
    cr_expect_null(json_row(report, "findings", "code", "few-samples"));
    cJSON_Delete(report);
    jfrf_profile_free(profile);
}

Test(measures, what_is_null_or_out_of_range_gives_null)
{
    cr_expect_null(jfrf_profile_measure(NULL, 0));
    cr_expect_null(jfrf_profile_measure_of(NULL, JFRF_PROFILE_CPU));
    cr_expect_null(jfrf_measure_row(NULL, JFRF_TABLE_ROWS, 0));
    cr_expect_null(jfrf_measure_bucket(NULL, 0));
    cr_expect_null(jfrf_measure_frame_type(NULL, 0));

    const char *path = scratch_file("cpu.jfr", recording_of(3));
    jfrf_profile *profile = profile_of(path, (jfrf_options){.profile = JFRF_PROFILE_ALLOC});
    const jfrf_measure *cpu = jfrf_profile_measure(profile, 0);
    cr_assert(cpu && cpu->kind == JFRF_PROFILE_CPU && !cpu->is_main);
    cr_expect_null(jfrf_profile_measure(profile, 1), "the main one was not recorded");
    cr_expect_null(jfrf_profile_measure(profile, SIZE_MAX));
    const int absent[] = {JFRF_PROFILE_AUTO, JFRF_PROFILE_ALLOC, JFRF_PROFILE_EVENT, 99, -1};
    for (size_t i = 0; i < COUNT_OF(absent); i++)
        cr_expect_null(jfrf_profile_measure_of(profile, (jfrf_profile_kind)absent[i]));
    cr_expect(jfrf_measure_row(cpu, JFRF_TABLE_POOLS, 0));
    cr_expect_null(jfrf_measure_row(cpu, JFRF_TABLE_POOLS, SIZE_MAX));
    cr_expect_null(jfrf_measure_row(cpu, (jfrf_table)99, 0));
    cr_expect_null(jfrf_measure_row(cpu, (jfrf_table)-1, 0));
    cr_expect_null(jfrf_measure_bucket(cpu, SIZE_MAX));
    cr_expect_null(jfrf_measure_frame_type(cpu, SIZE_MAX));
    jfrf_profile_free(profile);

    jfrf_options options = {sizeof options, .others = (jfrf_others)(JFRF_OTHERS_NONE + 1)};
    cr_expect_eq(jfrf_read_path(path, &options, &profile, NULL), JFRF_INVALID_ARGUMENT);
}

enum { TURNS = 1024, BYTES_A_TURN = 10000 };

/* A loop of eight allocations, whose lines 1, 2 and 3 take 60%, 30% and 10% of the bytes. */
static const char *allocating_loop(const char *name, unsigned turns)
{
    struct chunk *c = jvm_chunk();
    add_leaves(c, "a/B.f()V", 1, 0);
    for (unsigned i = 0; i < turns; i++) {
        add_allocations(c, "a/B.make()V:1", "[B", 1, 6000);
        add_allocations(c, "a/B.make()V:2", "[I", 2, 1500);
        add_allocations(c, "a/B.make()V:3", "[J", 5, 200);
    }
    return save_chunks(name, c);
}

static void expect_loop(const jfrf_profile *profile, uint64_t turns, bool is_estimated)
{
    const jfrf_measure *m = jfrf_profile_measure_of(profile, JFRF_PROFILE_ALLOC);
    const jfrf_amount all = {8 * turns, BYTES_A_TURN * turns};
    cr_expect_eq(m->is_estimated, is_estimated);
    cr_expect(m->is_complete && is_amount(m->samples, all));
    const double shares[] = {0.6, 0.3, 0.1};
    jfrf_amount sum = {0};
    for (size_t i = 0; i < COUNT_OF(shares); i++) {
        const jfrf_row *row = jfrf_measure_row(m, JFRF_TABLE_APPLICATION_LINES, i);
        cr_assert(row && row->line == (int32_t)i + 1);
        /* Two standard errors of a few hundred picks. */
        cr_expect_float_eq((double)row->self.weight / (double)all.weight, shares[i],
                           is_estimated ? 0.06 : 1e-9);
        sum.count += row->self.count;
        sum.weight += row->self.weight;
    }
    cr_expect(is_amount(sum, all));
}

Test(measures, a_digest_of_very_many_events_has_exact_totals_and_estimated_rows)
{
    const char *path = allocating_loop("many.jfr", TURNS + 1);
    const jfrf_options ways[] = {{0},
                                 {.from = "0s"},
                                 {.profile = JFRF_PROFILE_ALLOC},
                                 {.others = JFRF_OTHERS_TABLES},
                                 {.detail = JFRF_DETAIL_ALL},
                                 {.thread = ARGS("alloc|main")}};
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        jfrf_profile *profile = profile_of(path, ways[i]);
        expect_loop(profile, TURNS + 1, i < 2);
        jfrf_profile_free(profile);
    }
    cJSON *report = json_report(path);
    cr_expect(is_true(measure_in(report, "alloc"), "estimated"));
    cr_expect_not(is_true(measure_in(report, "cpu"), "estimated"));
    cJSON_Delete(report);

    jfrf_profile *fewer = profile_of(allocating_loop("fewer.jfr", TURNS), (jfrf_options){0});
    expect_loop(fewer, TURNS, false);
    jfrf_profile_free(fewer);
}

Test(measures, samples_in_another_unit_leave_a_measure_incomplete_in_any_order)
{
    const char *paths[2];
    for (size_t i = 0; i < 2; i++) {
        struct chunk *c = jvm_chunk();
        add_leaves(c, "a/B.f()V", 1, 0);
        add_old_object(c, i);
        paths[i] = save_chunks(i ? "sized.jfr" : "unsized.jfr", c);
    }
    for (size_t i = 0; i < 2; i++) {
        cJSON *report = json_report(paths[i], paths[!i]);
        const cJSON *live = measure_in(report, "live");
        cr_expect_not(is_true(live, "complete"));
        cr_expect_str_eq(json_text(live, "unit"), "bytes");
        cr_expect(json_int(live, "samples") == 1 && json_int(live, "weight") == 48);
        cr_expect(is_true(measure_in(report, "cpu"), "complete"));
        cJSON_Delete(report);
        expect_exit(0, "live at least 1 sample", paths[i], paths[!i]);
    }
}

/* Whether the text has these words, wherever its lines are broken. */
static bool has_words(char *text, const char *words)
{
    char *to = text;
    for (const char *from = text; *from; from++)
        if (*from != '\n' && (*from != ' ' || (to > text && to[-1] != ' ')))
            *to++ = *from;
    *to = '\0';
    return strstr(text, words);
}

Test(measures, the_text_gives_the_magnitude_of_each_other_kind)
{
    const char *path = every_kind("a.jfr");
    struct outcome outcome = run_command(path);
    cr_expect(has_words(outcome.out, "Also recorded (--profile): wall 6 samples, native 4 samples, "
                                     "alloc 3 MiB, live 1 sample, "
                                     "malloc 512 B, lock 139 s, io 120 ms, exceptions 7"),
              "%s", outcome.out);
    outcome_free(&outcome);
    expect_exit(0, "Also recorded (--profile): cpu 301 samples, native", "--profile=wall", path);
}

static bool note_thread(void *seen, const jfrf_sample *sample)
{
    put_format(seen, "%s %d %d, ", sample->thread, (int)sample->java_thread_id,
               (int)sample->os_thread_id);
    return true;
}

Test(measures, threads_of_one_name_keep_their_ids_and_share_a_row)
{
    struct chunk *c = jvm_chunk();
    for (int i = 0; i < 3; i++)
        add_event(c, "jdk.ExecutionSample",
                  FIELDS({"startTime", v_time(c, i)},
                         {"stackTrace", v_stack(c, FRAME_LIST("a/B.f()V"), false)},
                         {"sampledThread",
                          v_struct({"javaName", v_text("twin")}, {"javaThreadId", v_int(7 + i % 2)},
                                   {"osThreadId", v_int(900 + i % 2)})}));
    const char *path = save_chunks("twins.jfr", c), *saved = scratch_path("twins.jfrp");
    struct bytes seen = {0};
    jfrf_profile_free(profile_of(path, (jfrf_options){.on_sample = note_thread, .user = &seen}));
    cr_expect_str_eq((const char *)seen.data, "twin 7 900, twin 8 901, twin 7 900, ");
    bytes_free(&seen);
    expect_rows("rows", "twin=3", "--by=thread", path);
    expect_exit(0, "", "-o", saved, path);
    expect_rows("rows", "twin=3", "--by=thread", saved);
}

static const char *stretch(const char *name, int64_t start_s, int64_t seconds)
{
    struct layout layout = {.start_ms = DEFAULT_START_MS + start_s * 1000,
                            .duration_ms = seconds * 1000};
    struct chunk *c = chunk_begin(layout);
    pose_as_hotspot(c, "10 ms");
    add_leaves(c, "a/B.f()V", 1, 0);
    return save_chunks(name, c);
}

Test(measures, inputs_that_overlap_are_named_even_if_they_are_not_neighbours)
{
    const char *a = stretch("a.jfr", 0, 100), *b = stretch("b.jfr", 10, 5),
               *c = stretch("c.jfr", 50, 5), *after = stretch("d.jfr", 100, 5);
    cJSON *report = json_report(c, after, b, a);
    const cJSON *warnings = json_at(report, "warnings");
    cr_assert_eq(cJSON_GetArraySize(warnings), 2);
    for (int i = 0; i < 2; i++) {
        const char *warning = cJSON_GetArrayItem(warnings, i)->valuestring;
        cr_expect(strstr(warning, a) && strstr(warning, i ? c : b) && strstr(warning, "twice"));
    }
    cJSON_Delete(report);
}

Test(measures, the_padding_of_options_from_1_0_is_not_read_as_an_option)
{
    const size_t used = offsetof(jfrf_options, omit_lines) + sizeof(bool);
    jfrf_options options = {.size = (used + sizeof(size_t) - 1) / sizeof(size_t) * sizeof(size_t)};
    memset((char *)&options + used, 0xA5, sizeof options - used);
    jfrf_profile *profile;
    jfrf_error error;
    cr_assert_eq(jfrf_read_path(every_kind("a.jfr"), &options, &profile, &error), JFRF_OK, "%s",
                 error.message);
    const jfrf_measure *alloc = jfrf_profile_measure_of(profile, JFRF_PROFILE_ALLOC);
    cr_expect(alloc && !alloc->has_tables);
    jfrf_profile_free(profile);
}

Test(measures, frames_without_a_size_are_laid_out_as_in_1_0)
{
    const struct {
        const char *class_name, *name, *descriptor, *type_id;
        const void *type;
        int32_t line, bci;
    } frames[] = {{"a.B", "leaf", "()V", "INLINED", NULL, 3, 0},
                  {"a.B", "root", "()V", "INTERPRETED", NULL, 4, 0}};
    cr_expect_eq(sizeof *frames, JFRF_FRAME_SIZE_1_0);
    const jfrf_sample sample = {sizeof sample, .frames = (const void *)frames, .frame_count = 2};
    cr_expect_eq((const void *)jfrf_sample_frame(&sample, 1), (const void *)&frames[1]);
    jfrf_reader *reader = new_reader((jfrf_options){.detail = JFRF_DETAIL_STACKS});
    cr_assert_eq(jfrf_reader_add_sample(reader, &sample, NULL), JFRF_OK);
    jfrf_profile *profile = finish_reader(reader);
    cr_expect_str_eq(output_text(profile, JFRF_FORMAT_COLLAPSED), "a.B.root_[0];a.B.leaf_[i] 1\n");
    jfrf_profile_free(profile);
}

Test(measures, an_own_sample_keeps_its_time_beside_a_profile_saved_with_another_interval)
{
    const char *saved = scratch_path("fine.jfrp");
    expect_exit(0, "", "--interval=100ms", "-o", saved, stretch("a.jfr", 0, 10));
    const jfrf_frame frame = {"a.B", "own", .descriptor = "()V"};
    const jfrf_sample sample = {sizeof sample, .time_ns = (DEFAULT_START_MS + 5000) * MS,
                                .frames = &frame, .frame_count = 1};
    for (int place = 0; place < 2; place++) {
        jfrf_reader *reader = new_reader((jfrf_options){0});
        for (int i = 0; i < 2; i++)
            cr_assert_eq(i == place ? jfrf_reader_add_sample(reader, &sample, NULL)
                                    : jfrf_reader_add_path(reader, saved, NULL),
                         JFRF_OK);
        jfrf_profile *profile = finish_reader(reader);
        cr_assert(jfrf_profile_bucket(profile, 1) && !jfrf_profile_bucket(profile, 2));
        cr_expect_eq(jfrf_profile_bucket(profile, 0)->start_ms, DEFAULT_START_MS);
        cr_expect_eq(jfrf_profile_bucket(profile, 1)->start_ms, DEFAULT_START_MS + 5000);
        jfrf_profile_free(profile);
    }
}

Test(measures, the_values_of_an_option_can_be_listed_and_each_is_taken)
{
    expect_exit(0, "method\nline\nclass\npackage\nthread\npool\ninput\n", "--list=by");
    expect_exit(0, "chunk-size\n", "--list", "limit");
    expect_exit(0, "\ngc-pauses\n", "--list", "fail-on");
    expect_exit(2, "not 'top'", "--list=top");
    expect_exit(2, "not 'nothing'", "--list=nothing");

    struct outcome listed = run_command("--list=profile");
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        cr_expect(strstr(listed.out, kinds[i].name));
    const char *path = stretch("a.jfr", 0, 1);
    for (char *rest = listed.out, *kind; (kind = strtok_r(rest, "\n", &rest));)
        expect_exit(0, "", "--profile", kind, path);
    outcome_free(&listed);
    listed = run_command("--list=fail-on");
    for (char *rest = listed.out, *code; (code = strtok_r(rest, "\n", &rest));)
        cr_expect_eq(jfrf_condition_check(code, false, NULL), JFRF_OK, "%s", code);
    outcome_free(&listed);
}

/* Every format that the options allow, one after another. */
static struct bytes outputs_by(const char *ways, const char *path, jfrf_options options)
{
    cr_assert_eq(setenv("JFRFRAMES_WAYS", ways, true), 0);
    options.jobs = 1;
    jfrf_profile *profile = profile_of(path, options);
    struct bytes all = {0};
    put_bytes(&all, "", 0);
    const jfrf_format_info *info;
    for (jfrf_format format = 0; (info = jfrf_format_describe(format)); format++) {
        jfrf_output output = {sizeof output, append_output, &all, .format = format};
        if (info->detail <= options.detail)
            cr_assert_eq(jfrf_profile_write(profile, &output, NULL), JFRF_OK);
    }
    jfrf_profile_free(profile);
    return all;
}

static void expect_ways_agree(const char *pattern)
{
    const jfrf_options variants[] = {
        {.by = JFRF_BY_LINE},
        {.detail = JFRF_DETAIL_TICKS, .interval = "100ms"},
        {.detail = JFRF_DETAIL_STACKS, .omit_lines = true, .raw_names = true},
        {.detail = JFRF_DETAIL_THREADS, .profile = JFRF_PROFILE_ALLOC, .by = JFRF_BY_PACKAGE},
        {.by = JFRF_BY_THREAD, .exclude = ARGS("HashMap"), .from = "1s"},
    };
    glob_t files;
    cr_assert_eq(glob(pattern, 0, NULL, &files), 0);
    for (size_t i = 0; i < files.gl_pathc * COUNT_OF(variants); i++) {
        const char *path = files.gl_pathv[i / COUNT_OF(variants)];
        const size_t variant = i % COUNT_OF(variants);
        struct bytes expected = outputs_by("fastest", path, variants[variant]);
        for (const char *const *ways = ARGS("portable", "general"); *ways; ways++) {
            struct bytes found = outputs_by(*ways, path, variants[variant]);
            cr_expect(found.size == expected.size && !memcmp(found.data, expected.data, found.size),
                      "%s, %s, variant %zu", path, *ways, variant);
            bytes_free(&found);
        }
        bytes_free(&expected);
    }
    globfree(&files);
}

Test(measures, the_short_ways_change_no_byte_of_output_for_the_samples)
{
    expect_ways_agree(SAMPLE_PATH("*.jfr*"));
}

Test(measures, the_short_ways_change_no_byte_of_output_for_the_scenarios)
{
    expect_ways_agree(SOURCE_DIR "/tests/scenarios/*.jfr*");
}
