/* Comparing two profiles, and the gate on one or two. */
#include "support/reports.h"

#include <criterion/criterion.h>
#include <jfrframes.h>
#include <string.h>

#define REST "a/App.rest()V"
#define COMPILED "a/App.hot()V"
#define INLINED "a/App.hot()V[Inlined]"
#define INTERPRETED "a/App.hot()V[Interpreted]"

/* Ten times as many samples as are given. */
static const char *run_of(const char *name, struct chunk *c, const char *frame, unsigned hot,
                          unsigned rest)
{
    add_steady_leaves(c, frame, hot);
    add_steady_leaves(c, REST, rest);
    return save_chunks(name, c);
}

static const char *jvm_run(const char *name, const char *frame, unsigned percent)
{
    return run_of(name, jvm_chunk(), frame, percent, 100 - percent);
}

static struct chunk *jdk11_chunk(void)
{
    struct chunk *c = chunk_begin((struct layout){.format = FORMAT_2_0});
    pose_as_hotspot(c, "10 ms");
    return c;
}

static const char no_change[] = "No share, tier or warning has changed";

Test(diff, it_leads_with_a_change_of_tier)
{
    const char *inlined = jvm_run("a.jfr", INLINED, 40), *compiled = jvm_run("b.jfr", COMPILED, 40);
    const char *interpreted = jvm_run("c.jfr", INTERPRETED, 40);
    expect_exit(0, "\n\nTier: a.App.hot lost its inlining", "diff", inlined, compiled);
    expect_exit(0, "a.App.hot is now inlined", "diff", compiled, inlined);
    expect_exit(0, "a.App.hot fell back to the interpreter", "diff", compiled, interpreted);
    expect_exit(0, "New warning interpreted-hot-method", "diff", compiled, interpreted);
    expect_exit(0, "Gone: interpreted-hot-method a.App.hot", "diff", interpreted, compiled);
}

Test(diff, no_tier_is_claimed_that_a_writer_cannot_record)
{
    const char *old = run_of("11.jfr", jdk11_chunk(), COMPILED, 40, 60);
    const char *recent = jvm_run("25.jfr", INLINED, 40);
    expect_exit(0, no_change, "diff", old, recent);
    expect_exit(0, no_change, "diff", recent, old);
    expect_exit(4, "did not record", "diff", "--fail-on", "INLINED>+90", old, recent);
    expect_exit(0, "fell back", "diff", old, jvm_run("b.jfr", INTERPRETED, 40));
}

Test(diff, shares_are_compared_and_the_same_move_is_noise_with_fewer_samples)
{
    const char *base = jvm_run("base.jfr", COMPILED, 40);
    expect_exit(0, no_change, "diff", base, run_of("long.jfr", jvm_chunk(), COMPILED, 400, 600));
    expect_exit(0, "Grew: a.App.hot, from 40% to 60%", "diff", base,
                jvm_run("b.jfr", COMPILED, 60));

    const char *brief = run_of("brief.jfr", jvm_chunk(), COMPILED, 3, 2);
    expect_exit(0, "+20.0 noise", "diff", base, brief);
    expect_exit(0, no_change, "diff", base, brief);
}

Test(diff, lambdas_match_across_runs)
{
    const char *a = jvm_run("a.jfr", "a/App$$Lambda$14+0x0000000800c03000.1500056228.run()V", 50);
    const char *b = jvm_run("b.jfr", "a/App$$Lambda/0x00007f5a14001a08.run()V", 50);
    expect_exit(0, no_change, "diff", a, b);
    expect_exit(0, "Grew", "diff", "--raw-names", a, b);
}

Test(diff, proxies_and_accessors_match_across_runs)
{
    static const char *const pairs[][2] = {
        {"jdk/proxy2/$Proxy31.f()V", "jdk/proxy3/$Proxy44.f()V"},
        {"a/E$$EnhancerByCGLIB$$1a2b3c4d.f()V", "a/E$$EnhancerByCGLIB$$9f8e7d6.f()V"},
        {"sun/reflect/GeneratedMethodAccessor1.f()V",
         "sun/reflect/GeneratedMethodAccessor57.f()V"}};
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        const char *a = jvm_run("a.jfr", pairs[i][0], 50), *b = jvm_run("b.jfr", pairs[i][1], 50);
        expect_exit(0, no_change, "diff", a, b);
        expect_exit(0, "Grew", "diff", "--raw-names", a, b);
    }
}

static void add_waits(struct chunk *c, const char *frame, unsigned times, int64_t ms)
{
    if (times)
        add_sample(c, (struct sample){FRAMES(frame), .event = "jdk.JavaMonitorEnter",
                                      .times = times, .with = FIELDS({"duration", v_span(c, ms)})});
}

/* Ten seconds with the same CPU samples, and `others` waits of 100 ms beside the log's. */
static const char *lock_run(const char *name, unsigned times, int64_t ms, unsigned others)
{
    struct chunk *c = jvm_chunk();
    add_waits(c, "a/Log.write()V", times, ms);
    add_waits(c, "a/Cache.get()V", others, 100);
    return run_of(name, c, COMPILED, 40, 60);
}

static void expect_no_words(const char *words, const char *const *arguments)
{
    struct outcome outcome = run_with((struct streams){0}, arguments);
    cr_expect(outcome.status == 0 && !strstr(outcome.out, words), "%s", outcome.out);
    outcome_free(&outcome);
}

Test(diff, contention_that_vanished_matters)
{
    const char *sick = lock_run("sick.jfr", 300, 500, 0), *well = lock_run("well.jfr", 0, 0, 0);
    static const char fell[] = "\nFell: Lock waits, from 15 s a second to none recorded.\n";
    expect_exit(0, fell, "diff", sick, well);
    expect_exit(0, fell, "diff", "--profile", "lock", sick, well);
    expect_exit(0, "Shrank: a.Log.write, from 100% to 0%", "diff", "--profile", "lock", sick, well);
    expect_no_words("noise", ARGS("diff", "--profile", "lock", sick, well));
    expect_exit(0, "Rose: Lock waits, from none recorded to 15 s a second", "diff", well, sick);
    expect_exit(0, fell, "diff", lock_run("long.jfr", 15, 10000, 0), well);

    cJSON *diff = run_for_json(0, ARGS("diff", sick, well));
    const cJSON *total = json_row(diff, "totals", "id", "lock");
    cr_expect(cJSON_IsTrue(json_at(diff, "matters")) && cJSON_IsTrue(json_at(total, "matters")));
    cr_expect_eq(json_int(total, "per_second_before"), 15000 * MS);
    cr_expect_eq(json_int(total, "per_second_after"), 0);
    cr_expect(cJSON_IsNull(json_at(json_row(diff, "totals", "id", "cpu"), "per_second_after")));
    cJSON_Delete(diff);
}

Test(diff, a_row_has_not_grown_because_another_vanished)
{
    const char *sick = lock_run("sick.jfr", 300, 500, 100), *well = lock_run("well.jfr", 0, 0, 100);
    expect_exit(0, "from 16 s to 1 s a second.\nShrank: a.Log.write", "diff", "--profile", "lock",
                sick, well);
    expect_no_words("Grew", ARGS("diff", "--profile", "lock", sick, well));
}

Test(diff, a_total_needs_evidence_and_size_to_matter)
{
    const char *none = lock_run("none.jfr", 0, 0, 0), *some = lock_run("some.jfr", 1000, 100, 0);
    expect_exit(0, no_change, "diff", none, lock_run("few.jfr", 5, 300, 0));
    expect_exit(0, no_change, "diff", none, lock_run("light.jfr", 300, 1, 0));
    expect_exit(0, no_change, "diff", some, lock_run("similar.jfr", 1400, 100, 0));
    expect_exit(0, "from 10 s to 16 s a second", "diff", some, lock_run("more.jfr", 1600, 100, 0));

    struct chunk *longer = chunk_begin((struct layout){.duration_ms = 30000});
    pose_as_hotspot(longer, "10 ms");
    add_waits(longer, "a/Log.write()V", 3000, 100);
    expect_exit(0, no_change, "diff", some, run_of("longer.jfr", longer, COMPILED, 40, 60));
    /* A profiler records no locks unless it is told to. */
    expect_no_words("Lock waits",
                    ARGS("diff", some, run_of("p.jfr", profiler_chunk("cpu"), COMPILED, 40, 60)));
}

/* Ten seconds, with `times` waits of 100 ms at one line. */
static const char *line_run(const char *name, const char *frame, unsigned times)
{
    struct chunk *c = jvm_chunk();
    add_waits(c, frame, times, 100);
    return run_of(name, c, COMPILED, 40, 60);
}

Test(diff, it_says_at_which_line_the_waiting_rose)
{
    const char *well = line_run("well.jfr", "a/Log.write()V:7", 10),
               *sick = line_run("sick.jfr", "a/Log.write()V:7", 400);
    expect_exit(0, "Rose: Time waiting for a lock at Log.write:7, from 100 ms to 4 s a second",
                "diff", well, sick);
    expect_exit(0, "Fell: Time waiting for a lock at Log.write:7", "diff", sick, well);
    expect_no_words("Time waiting", ARGS("diff", well, line_run("b.jfr", "a/Log.write()V:7", 50)));
    expect_no_words("Time waiting", ARGS("diff", "--thread", "main", well, sick));

    cJSON *diff = run_for_json(0, ARGS("diff", well, sick));
    const cJSON *wait = json_row(diff, "waits", "site", "Log.write:7");
    cr_expect(cJSON_IsTrue(json_at(wait, "matters")));
    cr_expect_eq(json_int(wait, "threads_after"), 4);
    cr_expect_eq(json_int(wait, "before.waited_ns"), 1000 * MS);
    cr_expect_str_eq(json_text(json_row(diff, "headlines", "kind", "wait"), "tone"), "worse");
    cJSON_Delete(diff);
}

Test(diff, a_line_that_shifted_is_the_same_site)
{
    const char *old = line_run("old.jfr", "a/Log.write()V:7", 400);
    expect_no_words("Time waiting", ARGS("diff", old, line_run("a.jfr", "a/Log.write()V:12", 400)));
    expect_exit(0, "at Log.flush:7, from none recorded to 4 s", "diff", old,
                line_run("b.jfr", "a/Log.flush()V:7", 400));
}

Test(diff, another_kind_of_wait_in_the_same_method_is_another_site)
{
    struct chunk *c = jvm_chunk();
    add_sample(c, (struct sample){FRAMES("java/io/FileOutputStream.write()V", "a/Log.write()V:8"),
                                  .event = "jdk.FileWrite", .times = 400,
                                  .with = FIELDS({"duration", v_span(c, 100)})});
    expect_exit(0, "at Log.write:8, from none recorded to 4 s", "diff",
                line_run("old.jfr", "a/Log.write()V:7", 400),
                run_of("new.jfr", c, COMPILED, 40, 60));
}

Test(diff, a_jvm_without_cpu_samples_is_compared_with_one_that_has_them)
{
    struct chunk *c = jvm_chunk();
    add_waits(c, "a/Log.write()V:7", 400, 100);
    const char *stuck = save_chunks("stuck.jfr", c), *well = line_run("well.jfr", "a/B.f()V", 1);
    expect_exit(0, "stuck.jfr: 0 CPU samples", "diff", well, stuck);
    expect_exit(0, "Rose: Time waiting for a lock at Log.write:7", "diff", well, stuck);
    expect_exit(0, "One side has no samples", "diff", stuck, well);
    expect_no_words("Frame types", ARGS("diff", well, stuck));
    expect_exit(0, "jfrframes-diff/1", "diff", "-f", "html", stuck, well);
    expect_exit(4, "can't be judged", "diff", "--fail-on", "INTERPRETED>+5", stuck, well);
}

#define SHOP(name) SOURCE_DIR "/tests/scenarios/shop/" name ".jfr.zst"

Test(diff, a_new_warning_leads_and_vital_signs_follow)
{
    expect_exit(0, "\n\nNew warning thread-leak", "diff", SHOP("light-contention"),
                SHOP("thread-leak"));
    expect_exit(0, "\nRose: Threads, from", "diff", SHOP("light-contention"), SHOP("thread-leak"));
    expect_exit(0, "\nRose: Live heap", "diff", SHOP("light-contention"), SHOP("heap-leak"));
    expect_exit(0, "\nFell: All pauses", "diff", SHOP("vm-pauses"), SHOP("light-contention"));
}

static const char *alloc_run(const char *name, const char *frame, unsigned times)
{
    struct chunk *c = jvm_chunk();
    add_sample(c, (struct sample){FRAMES(frame), .event = "jdk.ObjectAllocationInNewTLAB",
                                  .times = times, .with = FIELDS({"tlabSize", v_int(1 << 20)})});
    return run_of(name, c, COMPILED, 40, 60);
}

Test(diff, a_total_leads_and_a_handful_of_samples_make_no_headline)
{
    const char *much = alloc_run("much.jfr", "a/App.copy()V", 2000),
               *little = alloc_run("little.jfr", "a/App.log()V", 5);
    static const char fell[] = "\n\nFell: Allocation, from 200 MiB to 512 KiB a second.\n";
    expect_exit(0, fell, "diff", much, little);
    expect_exit(0, fell, "diff", "--profile", "alloc", much, little);
    expect_no_words("Grew", ARGS("diff", "--profile", "alloc", much, little));

    struct chunk *brief = jvm_chunk();
    add_leaves(brief, "a/App.other()V", 5, 0);
    expect_exit(0, "too few samples", "diff", much, save_chunks("brief.jfr", brief));
}

Test(diff, a_few_heavy_samples_count_as_few)
{
    /* Two waits hold 40% of the time, beside 60 others. */
    expect_no_words("Grew", ARGS("diff", "--profile", "lock", lock_run("a.jfr", 0, 0, 100),
                                 lock_run("b.jfr", 2, 2000, 60)));
}

Test(diff, a_warning_is_not_gone_if_it_could_not_be_judged_or_has_become_a_symptom)
{
    struct chunk *full = jvm_chunk();
    add_event(full, "jdk.CodeCacheFull", FIELDS({"startTime", v_time(full, 0)}));
    const char *sick = jvm_run("sick.jfr", INTERPRETED, 40);
    const char *afters[] = {run_of("brief.jfr", jvm_chunk(), COMPILED, 4, 6),
                            run_of("full.jfr", full, INTERPRETED, 40, 60)};
    for (size_t i = 0; i < COUNT_OF(afters); i++) {
        struct outcome outcome = run_command("diff", "--json", sick, afters[i]);
        cJSON *diff = cJSON_Parse(outcome.out);
        cr_expect_eq(cJSON_GetArraySize(json_at(diff, "gone_findings")), 0, "%s", afters[i]);
        cJSON_Delete(diff);
        outcome_free(&outcome);
    }
}

Test(diff, profiles_in_different_units_are_refused)
{
    expect_exit(2, "can't compare", "diff", jvm_run("a.jfr", COMPILED, 40),
                run_of("b.jfr", profiler_chunk("cache-misses"), COMPILED, 40, 60));
}

Test(gate, each_form_of_condition_holds_just_past_its_limit)
{
    const char *path = jvm_run("a.jfr", INTERPRETED, 20), *base = jvm_run("b.jfr", INTERPRETED, 15);
    expect_exit(0, "", "--fail-on", "INTERPRETED>20", "--fail-on", "INTERPRETED<20", path);
    expect_exit(4, "the share is 20.0%", "--fail-on", "interpreted > 19.9%", path);
    expect_exit(4, "JIT_COMPILED<81 holds", "--fail-on", "JIT_COMPILED<81", path);
    expect_exit(0, "", "--fail-on", "huge-method", path);
    expect_exit(4, "has the finding interpreted-hot-method", "--fail-on", "huge-method",
                "--fail-on", "warning", path);
    expect_exit(0, "", "--fail-on", "warning", jvm_run("well.jfr", COMPILED, 20));
    expect_exit(0, "", "diff", "--fail-on", "INTERPRETED>+5", base, path);
    expect_exit(4, "from 15.0% to 20.0%", "diff", "--fail-on", "INTERPRETED>+4.9", base, path);
}

Test(gate, a_healthy_input_cannot_hide_a_sick_one)
{
    const char *sick = jvm_run("sick.jfr", INTERPRETED, 30);
    const char *well = run_of("well.jfr", jvm_chunk(), COMPILED, 500, 500);
    expect_exit(4, "sick.jfr: the share is 30.0%", "--fail-on", "INTERPRETED>20", well, sick);
    expect_exit(4, "sick.jfr: the share is 30.0% (it fails for 2 inputs in all)", "--fail-on",
                "INTERPRETED>20", sick, well, jvm_run("other.jfr", INTERPRETED, 25));
}

Test(gate, it_fails_for_want_of_evidence)
{
    const char *empty = save_chunks("empty.jfr", jvm_chunk()),
               *well = jvm_run("a.jfr", COMPILED, 9);
    struct chunk *blind = profiler_chunk("cpu");
    add_setting(blind, "jdk.ActiveRecording", "cstack", "fp");
    const char *no_tiers = run_of("blind.jfr", blind, COMPILED, 50, 50);
    expect_exit(4, "no samples", "--fail-on", "INTERPRETED>20", well, empty);
    expect_exit(4, "no samples in the earlier profile", "diff", "--fail-on", "INTERPRETED>+5",
                empty, well);
    expect_exit(4, "fewer than 200", "--fail-on", "warning", empty);
    expect_exit(4, "did not record", "--fail-on", "INTERPRETED>20", no_tiers);
    expect_exit(4, "did not record", "--fail-on", "huge-method", no_tiers);
    expect_exit(4, "did not record", "--fail-on", "gc-pauses", well);
    expect_exit(4, "a filter", "--fail-on", "warning", "--thread", "main", well);
}

Test(gate, a_mistyped_condition_is_a_usage_error_before_anything_is_read)
{
    static const char *const wrong[] = {"",
                                        "huge",
                                        "INTERPRETED",
                                        "INTERPRETED>",
                                        "INTERPRETED>=5",
                                        "INTERPRETED>101",
                                        "INTERPRETED>5x",
                                        "SLOW>5",
                                        "INTERPRETED>+5"};
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        expect_exit(2, "'INTERPRETED>20'", "--fail-on", wrong[i], scratch_path("missing.jfr"));
}

Test(gate, a_condition_that_holds_outranks_a_damaged_input)
{
    const char *path = jvm_run("a.jfr", INTERPRETED, 30), *missing = scratch_path("missing.jfr");
    expect_exit(3, "missing.jfr", "--fail-on", "INTERPRETED>50", path, missing);
    expect_exit(4, "holds", "--fail-on", "INTERPRETED>20", path, missing);
}

static jfrf_profile *profile_of(const char *path)
{
    jfrf_profile *profile;
    jfrf_error error;
    cr_assert_eq(jfrf_read_path(path, NULL, &profile, &error), JFRF_OK, "%s", error.message);
    return profile;
}

Test(analysis_api, findings_diffs_and_verdicts_are_in_the_library)
{
    jfrf_profile *before = profile_of(jvm_run("a.jfr", INLINED, 10));
    jfrf_profile *after = profile_of(jvm_run("b.jfr", INTERPRETED, 40));
    jfrf_findings *findings;
    jfrf_diff *diff;
    cr_assert_eq(jfrf_findings_new(after, &findings, NULL), JFRF_OK);
    cr_assert_eq(jfrf_diff_new(before, after, &diff, NULL), JFRF_OK);

    const jfrf_finding *finding = jfrf_findings_at(findings, 0);
    cr_expect(finding->is_warning && !finding->methods[1] && !finding->symptoms[0]);
    cr_expect_str_eq(finding->methods[0], "a.App.hot");
    cr_expect_str_eq(jfrf_diff_new_finding(diff, 0)->code, "interpreted-hot-method");
    cr_expect_null(jfrf_diff_gone_finding(diff, 0));

    const jfrf_tier_change *tier = jfrf_diff_tier_change(diff, 0);
    cr_expect(jfrf_diff_matters(diff) && tier->from == JFRF_INLINED &&
              tier->to == JFRF_INTERPRETED);
    cr_expect(jfrf_diff_row(diff, 1)->self.matters && !jfrf_diff_row(diff, 2));
    cr_expect_str_eq(jfrf_diff_total(diff, 2)->id, "gc");
    cr_expect(!jfrf_diff_total(diff, 3) && !jfrf_diff_total(NULL, 0));
    cr_expect_str_eq(jfrf_diff_vital(diff, 2)->id, "threads");
    cr_expect(jfrf_diff_vital(diff, 2)->after < 0 && !jfrf_diff_vital(diff, 2)->matters);
    cr_expect(!jfrf_diff_vital(diff, 3) && !jfrf_diff_vital(NULL, 0));
    cr_expect(!jfrf_diff_wait(diff, 0) && !jfrf_diff_wait(NULL, 0));
    cr_expect_eq(jfrf_diff_frame_type(diff, JFRF_INTERPRETED)->self.after.count, 400);

    jfrf_verdict verdict = {.size = sizeof verdict};
    cr_expect_eq(jfrf_condition_judge("INTERPRETED>+39", findings, before, &verdict, NULL),
                 JFRF_OK);
    cr_expect(verdict.fails && strstr(verdict.reason, "to 40.0%"));
    cr_expect_eq(jfrf_condition_judge("INTERPRETED>40", findings, NULL, &verdict, NULL), JFRF_OK);
    cr_expect(!verdict.fails && !*verdict.reason);

    jfrf_diff_free(diff);
    jfrf_findings_free(findings);
    jfrf_profile_free(after);
    jfrf_profile_free(before);
}

Test(analysis_api, null_arguments_are_errors_or_empty)
{
    jfrf_findings *findings;
    jfrf_diff *diff;
    cr_expect_neq(jfrf_findings_new(NULL, &findings, NULL), JFRF_OK);
    cr_expect_neq(jfrf_diff_new(NULL, NULL, &diff, NULL), JFRF_OK);
    cr_expect_neq(jfrf_condition_check(NULL, true, NULL), JFRF_OK);
    cr_expect_neq(jfrf_condition_judge("warning", NULL, NULL, NULL, NULL), JFRF_OK);
    cr_expect(!jfrf_findings_at(NULL, 0) && !jfrf_diff_row(NULL, 0) && !jfrf_diff_matters(NULL));
    jfrf_findings_free(NULL);
    jfrf_diff_free(NULL);
}
