/* Findings on real JVMs. tests/scenarios/record gives each program a known fault, or none. */
#include "support/reports.h"

#include <criterion/criterion.h>

#define SCENARIO(name) SOURCE_DIR "/tests/scenarios/" name ".jfr.zst"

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
