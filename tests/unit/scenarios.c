/* Findings on real JVMs. tests/scenarios/record gives each program a known fault, or none. */
#include "support/reports.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

#define SCENARIO(name) SOURCE_DIR "/tests/scenarios/" name ".jfr.zst"
#define SHOP(name) SCENARIO("shop/" name)

Test(scenarios, each_fault_raises_its_own_warning_and_no_other)
{
    expect_warnings("warm-up", SCENARIO("warm-up"));
    expect_warnings("recompilation", SCENARIO("recompilation"));
    expect_warnings("code-cache", SCENARIO("code-cache"));
    expect_warnings("gc-pauses", SCENARIO("gc-pauses"));
    expect_warnings("unsampled-cpu", SCENARIO("unsampled-cpu"));
    /* Its one busy thread got 0.27 cores of a full machine. */
    expect_warnings("huge-method, cpu-starved", SCENARIO("huge-method"));
    expect_warnings("interpreted-hot-method", SCENARIO("excluded-method"));
    expect_warnings("jit-disabled", SCENARIO("no-compiler"));
    expect_warnings("c1-only", SCENARIO("c1-only"));
    expect_warnings("truncated-stacks", SCENARIO("deep-stacks"));
}

Test(scenarios, a_warning_names_the_method_at_fault)
{
    expect_exit(0, "huge-method: Generated.lex is", SCENARIO("huge-method"));
    expect_exit(0, "Scenarios.advance stays interpreted", SCENARIO("excluded-method"));
    expect_exit(0, "Scenarios.charge", SCENARIO("recompilation"));
}

Test(scenarios, healthy_runs_pass_the_gate_and_differ_in_nothing_that_matters)
{
    expect_exit(0, "", "--fail-on", "warning", SCENARIO("healthy"), SCENARIO("healthy-again"),
                SCENARIO("healthy-jdk11"));
    expect_exit(0, "No share, tier or warning has changed", "diff", SCENARIO("healthy"),
                SCENARIO("healthy-again"));
}

Test(scenarios, excluding_a_method_shows_in_a_diff_across_jdks)
{
    expect_exit(4, "Scenarios.advance fell back to the interpreter", "diff", "--fail-on",
                "INTERPRETED>+5", SCENARIO("healthy-jdk11"), SCENARIO("excluded-method"));
}

/* The first warning, or NULL. Any recording may have been made on a busy machine. */
static const cJSON *first_cause(const cJSON *report)
{
    for (const cJSON *finding = json_at(report, "findings")->child; finding;
         finding = finding->next)
        if (strcmp(json_text(finding, "severity"), "warning") == 0 &&
            strcmp(json_text(finding, "code"), "cpu-starved") != 0)
            return finding;
    return NULL;
}

Test(scenarios, the_first_warning_is_the_cause_and_names_its_place)
{
    /* The lines are those of Shop.java. */
    static const struct {
        const char *path, *code, *names[2];
    } faults[] = {
#define FAULT(code, ...)                                                                           \
    {                                                                                              \
        SHOP(code), code,                                                                          \
        {                                                                                          \
            __VA_ARGS__                                                                            \
        }                                                                                          \
    }
        FAULT("lock-contention", "Shop.charge:80", "Shop.ask:100"),
        FAULT("pool-exhausted", "Shop.borrowConnection:91", "Shop.ask:100"),
        FAULT("slow-io", "Shop.ask:100", "Shop.quote:95"),
        FAULT("pinned-threads", "Shop.reserve:105"),
        FAULT("deadlock", "Shop.sell:112", "Shop.refund:119"),
        FAULT("heap-leak", "Shop.remember:124", "long[]"),
        {SHOP("default-leak"), "heap-leak", {"of them at Shop.remember:124", "long[]"}},
        FAULT("humongous-objects", "Shop.export:130", "byte[]"),
        FAULT("allocation-stalls", "Shop.render:134", "char[]"),
        FAULT("thread-leak", "Shop.remind:138", "reminder"),
        FAULT("exception-storm", "Shop.parse:148", "NumberFormatException"),
        /* The JVM records no stack for these two. */
        FAULT("class-leak", "java.net.URLClassLoader"),
        FAULT("vm-pauses", "ThreadDump", "watchdog"),
#undef FAULT
    };
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) {
        cJSON *report = json_report(faults[i].path);
        const cJSON *cause = first_cause(report);
        cr_assert(cause, "no warning of %s", faults[i].code);
        const char *message = json_text(cause, "message");
        cr_expect_str_eq(json_text(cause, "code"), faults[i].code, "%s: %s", faults[i].code,
                         message);
        for (size_t n = 0; n < 2 && faults[i].names[n]; n++)
            cr_expect(strstr(message, faults[i].names[n]), "no %s in: %s", faults[i].names[n],
                      message);
        cJSON_Delete(report);
    }
}

/* The JDK's `jfr summary` finds no jdk.ExecutionSample in it. */
Test(scenarios, a_cause_is_not_followed_by_tables_of_threads_that_idle_in_native_code)
{
    struct outcome plain = run_command(SHOP("default-leak")),
                   native = run_command("--profile", "native", SHOP("default-leak"));
    cr_expect(strstr(plain.out, "There are no CPU samples. See --profile native."));
    cr_expect_null(strstr(plain.out, "Net.accept"));
    cr_expect(strstr(native.out, "Net.accept"));
    outcome_free(&plain);
    outcome_free(&native);
}

Test(scenarios, what_only_looks_like_a_fault_raises_no_warning)
{
    for (const char *const *path =
             ARGS(SHOP("full-cache"), SHOP("virtual-threads"), SHOP("light-contention"));
         *path; path++) {
        cJSON *report = json_report(*path);
        const cJSON *cause = first_cause(report);
        cr_expect_null(cause, "%s: %s", *path, cause ? json_text(cause, "message") : "");
        cJSON_Delete(report);
    }
}

/* From `jfr print --json --events jdk.JavaMonitorEnter`, for the monitor class Shop$Ledger. */
Test(scenarios, the_waits_for_a_lock_are_those_that_the_jdk_prints)
{
    cJSON *report = json_report(SHOP("lock-contention"));
    const cJSON *cause = first_cause(report);
    cr_assert(cause);
    cr_expect_eq(json_int(cause, "figures.waits"), 97);
    cr_expect_eq(json_int(cause, "figures.waited_ns"), 28447774199);
    cr_expect_eq(json_int(cause, "figures.longest_wait_ns"), 599957690);
    cJSON_Delete(report);
}

Test(scenarios, the_manual_shows_what_the_command_prints)
{
    static const struct {
        const char *page, *recording;
    } examples[] = {
        {SOURCE_DIR "/README.md", SHOP("lock-contention")},
        {SOURCE_DIR "/docs/guide.md", SHOP("lock-contention")},
        {SOURCE_DIR "/docs/guide.md", SHOP("heap-leak")},
        {SOURCE_DIR "/docs/findings.md", SAMPLE_PATH("orders.jfr")},
    };
    setenv("COLUMNS", "100", 1);
    for (size_t i = 0; i < sizeof examples / sizeof *examples; i++) {
        struct bytes page = read_file(examples[i].page);
        struct outcome outcome = run_command(examples[i].recording);
        const char *after_path = strstr(outcome.out, "\nOpenJDK");
        cr_expect(after_path && memmem(page.data, page.size, after_path, strlen(after_path)),
                  "%s lacks:\n%s", examples[i].page, outcome.out);
        outcome_free(&outcome);
        bytes_free(&page);
    }
}

Test(scenarios, a_period_outside_the_recording_gets_no_verdict)
{
    const char *path = SOURCE_DIR "/samples/orders.jfr";
    struct outcome outcome = run_command("--from", "1h", path);
    cr_expect(strstr(outcome.out, "0 CPU samples") && !strstr(outcome.out, "No warnings") &&
                  !strstr(outcome.out, "Record for"),
              "%s", outcome.out);
    outcome_free(&outcome);
}

Test(scenarios, a_filtered_heading_has_no_unfiltered_counts)
{
    const char *path = SOURCE_DIR "/samples/orders.jfr";
    expect_exit(0, ": 89 jdk.JavaMonitorEnter, 3 jdk.ThreadPark", "--profile", "lock", path);
    expect_exit(0, ": jdk.JavaMonitorEnter, jdk.ThreadPark", "--profile", "lock", "--thread",
                "main", path);
}

Test(scenarios, an_idle_jvm_with_virtual_threads_is_told_how_to_see_their_parks)
{
    expect_exit(0, "Thread.dump_to_file", "--json", SHOP("virtual-threads"));
}

Test(scenarios, a_gate_on_a_rule_that_needs_no_samples_says_what_it_lacks)
{
    expect_exit(4, "lock-contention.jfr.zst: too few collections", "--fail-on", "heap-leak",
                SHOP("lock-contention"));
}
