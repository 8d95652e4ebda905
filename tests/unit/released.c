/* A saved profile as release 1.1.0 wrote it, which every later release must read. Never save it
 * again. In tests/, `--by field:host` saved it from spans/spans.jfr.zst and the recordings in
 * scenarios/ that are named after the findings below. The figures are counts and sums of what the
 * JDK's `jfr print --json` shows of those recordings. */
#include "support/reports.h"

#include <criterion/criterion.h>
#include <string.h>

#define RELEASED (SOURCE_DIR "/tests/saved/release-1.1.0.jfrp")

static const struct {
    const char *table, *key, *name, *path;
    int64_t value;
} figures[] = {
    {"inputs", "name", "spans/spans.jfr.zst", "bytes", 57985},
    {"inputs", "name", "spans/spans.jfr.zst", "samples", 207},
    {"inputs", "name", "scenarios/recompilation.jfr.zst", "samples", 381},
    {"inputs", "name", "scenarios/shop/vm-pauses.jfr.zst", "bytes", 135311},
    {"recording.events", "type", "jdk.GarbageCollection", "count", 587},
    {"methods", "name", "charge", "self_by_type.INTERPRETED", 255},
    {"methods", "name", "charge", "self_by_type.JIT_COMPILED", 90},

    {"measures", "kind", "cpu", "samples", 630},
    {"measures", "kind", "wall", "samples", 3374},
    {"measures", "kind", "native", "samples", 2004},
    {"measures", "kind", "alloc", "samples", 2085 + 513 + 23},
    {"measures", "kind", "live", "weight", 31577936},
    {"measures", "kind", "lock", "samples", 99},
    {"measures", "kind", "lock", "weight", 28494990411},
    {"measures", "kind", "io", "samples", 200},
    {"measures", "kind", "io", "weight", 52906119678},
    {"measures", "kind", "exceptions", "samples", 320},

    {"waits", "site", "Shop.charge:80", "waits", 97},
    {"waits", "on", "Shop$Ledger", "waited_ns", 28447774199},
    {"waits", "kind", "lock", "longest_ns", 599957690},
    {"waits", "site", "Shop.ask:100", "waited_ns", 5965253581},
    {"waits", "kind", "socket-read", "longest_ns", 116395382},

    {"requests", "endpoint", "/pay", "count", 60},
    {"requests", "endpoint", "/pay", "total_ns", 1781317614},
    {"requests", "endpoint", "/search", "longest_ns", 115950735},
    {"requests", "endpoint", "tax", "count", 24},

    {"findings", "code", "allocation-stalls", "figures.stalls", 830},
    {"findings", "code", "allocation-stalls", "figures.stalled_ns", 3780536309},
    {"findings", "code", "allocation-stalls", "figures.longest_stall_ns", 174093768},
    {"findings", "code", "deadlock", "figures.least_stuck_threads", 2},
    {"findings", "code", "exception-storm", "figures.least_exceptions", 2260956 - 406024},
    {"findings", "code", "heap-leak", "figures.limit_bytes", 83886080},
    {"findings", "code", "humongous-objects", "figures.pauses_ns", 585322131},
    {"findings", "code", "humongous-objects", "figures.full_collections", 35},
    {"findings", "code", "lock-contention", "figures.waited_ns", 28447774199},
    {"findings", "code", "recompilation", "figures.invalidated_compilations", 172 + 2},
    {"findings", "code", "thread-leak", "figures.first_threads", 26},
    {"findings", "code", "thread-leak", "figures.last_threads", 122},
    {"findings", "code", "vm-pauses", "figures.longest_pause_ns", 254908544},
};

static void expect_figures(const char *path)
{
    cJSON *report = json_report(path);
    cr_expect_eq(json_int(report, "recording.inputs"), 10);
    cr_expect_eq(cJSON_GetArraySize(json_at(report, "warnings")), 0);
    for (size_t i = 0; i < COUNT_OF(figures); i++) {
        const cJSON *row = json_row(report, figures[i].table, figures[i].key, figures[i].name);
        cr_expect(row && json_int(row, figures[i].path) == figures[i].value, "%s of %s in %s",
                  figures[i].path, figures[i].name, figures[i].table);
    }
    cJSON_Delete(report);
}

static void expect_fields(const char *path)
{
    cJSON *report = json_report("--profile=io", "--by=field:host", path);
    const cJSON *row = json_row(report, "rows", "name", "localhost");
    cr_assert(row);
    cr_expect_eq(json_int(row, "self"), 200);
    cr_expect_eq(json_int(row, "max_ns"), 3000491055);
    cJSON_Delete(report);

    /* `jfrconv --wall --latency 65` keeps as many. */
    report = json_report("--profile=wall", "--slower-than=65ms", path);
    cr_expect_eq(json_int(report, "profile.samples"), 176);
    cJSON_Delete(report);
}

Test(released, a_saved_profile_has_the_figures_of_its_recordings)
{
    expect_figures(RELEASED);
    expect_fields(RELEASED);
}

Test(released, a_saved_profile_loses_nothing_by_being_saved_again)
{
    const char *again = scratch_path("again.jfrp");
    expect_exit(0, "", "--by=field:host", "-o", again, RELEASED);
    expect_figures(again);
    expect_fields(again);
}

/* The lines are those of Shop.java in that release. */
Test(released, a_saved_profile_names_the_places_of_its_faults)
{
    struct outcome outcome = run_command(RELEASED);
    for (const char *const *name =
             ARGS("Shop.sell:112", "Shop.refund:119", "Shop.remember:124", "Shop.export:130",
                  "Shop.render:134", "Shop.remind:138", "Shop.parse:148", "NumberFormatException");
         *name; name++)
        cr_expect(strstr(outcome.out, *name), "%s", *name);
    outcome_free(&outcome);
}
