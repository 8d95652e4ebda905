/* What a recording lacks is said. */
#include "support/reports.h"

#include <criterion/criterion.h>
#include <string.h>

#define RUN "a/App.run()V"

/* `words` are in the finding's message; NULL if there must be no such finding. The same must hold
 * whichever profile is shown, and for the saved profile. */
static void expect_note(const char *code, const char *words, const char *path)
{
    const char *saved = scratch_path("saved.jfrp");
    expect_exit(0, "", "-o", saved, path);
    cJSON *reports[] = {json_report(path), json_report("--profile", "io", path), json_report(saved),
                        NULL};
    for (size_t i = 0; reports[i]; i++) {
        const cJSON *finding = json_row(reports[i], "findings", "code", code);
        cr_expect_eq(!finding, !words, "%s is %s in report %zu", code, words ? "missing" : "raised",
                     i);
        if (finding && words)
            cr_expect(strstr(json_text(finding, "message"), words), "no \"%s\" in: %s", words,
                      json_text(finding, "message"));
        cJSON_Delete(reports[i]);
    }
}

#define recorded(key, ...) recorded_of(key, ARGS(__VA_ARGS__))
static double recorded_of(const char *key, const char *const *arguments)
{
    cJSON *report = run_for_json(0, arguments);
    double value = cJSON_GetNumberValue(json_at(json_at(report, "recording"), key));
    cJSON_Delete(report);
    return value;
}

#define warning_count(...) warning_count_of(ARGS(__VA_ARGS__))
static int warning_count_of(const char *const *arguments)
{
    cJSON *report = run_for_json(0, arguments);
    int count = cJSON_GetArraySize(json_at(report, "warnings"));
    cJSON_Delete(report);
    return count;
}

/* On a machine of 4 processors. */
static void add_load(struct chunk *c, int64_t ms, double cores)
{
    add_event(c, "jdk.CPUInformation", FIELDS({"hwThreads", v_int(4)}));
    add_event(c, "jdk.CPULoad",
              FIELDS({"startTime", v_time(c, ms)}, {"jvmUser", v_real(cores / 4)}));
}

static void add_pause(struct chunk *c, int64_t at_ms, int64_t ms)
{
    add_event(c, "jdk.GarbageCollection",
              FIELDS({"startTime", v_time(c, at_ms)}, {"sumOfPauses", v_span(c, ms)}));
}

static const char *save_loads(struct chunk *c, double first)
{
    add_load(c, 2000, 3); /* file order is not time order */
    add_load(c, 1000, first);
    add_load(c, 3000, 0);
    add_load(c, 4000, -4);
    return save_chunks("a.jfr", c);
}

Test(gaps, the_jvms_first_load_is_left_out_if_it_is_a_placeholder)
{
    cr_expect_eq(recorded("cores_user", save_loads(jvm_chunk(), 0)), 1.5);
    cr_expect_eq(recorded("cores_user", "--from", "2500ms", save_loads(jvm_chunk(), 0)), 0);
    cr_expect_eq(recorded("cores_user", save_loads(jvm_chunk(), 3)), 2);
    cr_expect_eq(recorded("cores_user", save_loads(profiler_chunk("cpu"), 0)), 1);
}

struct in_memory {
    int64_t opened_ms; /* when the first of the events that open a chunk was written */
    unsigned notes;    /* of 1 KiB each */
    bool is_on_disk, has_no_samples;
};

/* Ten seconds at one core. The samples, and one long pause, are from the last three. */
static const char *save_in_memory(struct in_memory how)
{
    struct chunk *c = chunk_begin(PLAIN_LAYOUT);
    declare_event(c, "jdk.ActiveRecording", "name:java.lang.String disk:boolean");
    declare_event(c, "a.Note", "text:java.lang.String");
    add_event(c, "jdk.ActiveRecording",
              FIELDS({"startTime", v_time(c, how.opened_ms)}, {"disk", v_int(how.is_on_disk)}));
    add_setting(c, "jdk.ExecutionSample", "enabled", "true");
    add_setting(c, "jdk.ExecutionSample", "period", "10 ms");
    char text[1025] = "";
    memset(text, 'x', sizeof text - 1);
    for (unsigned i = 0; i < how.notes; i++)
        add_event(c, "a.Note", FIELDS({"startTime", v_time(c, 8000 + i)}, {"text", v_text(text)}));
    for (int64_t ms = 7000; ms < 9500 && !how.has_no_samples; ms += 10)
        add_leaves(c, RUN, 1, ms);
    for (int64_t ms = 500; ms < 10000; ms += 1000)
        add_load(c, ms, 1);
    add_pause(c, 9000, 600);
    return save_chunks("a.jfr", c);
}

Test(gaps, an_overwritten_recording_says_so_and_is_judged_on_what_survives)
{
    const char *path = save_in_memory((struct in_memory){9900, .notes = 600});
    expect_note("overwritten", "Only the last 3 s of 10 s survive", path);
    expect_warnings("gc-pauses", path);
    expect_note("gc-pauses", "20% of the time", path);
    expect_exit(0, "", "--fail-on", "unsampled-cpu", path);
    expect_total(250, 2500 * MS, path);
    cr_expect_eq(recorded("duration_ms", path), 3000);
    cr_expect_eq(recorded("start_ms", path), DEFAULT_START_MS + 7000);
    cr_expect_eq(recorded("duration_ms", "--from", "8s", path), 2000);

    path = save_in_memory((struct in_memory){9900, 600, .has_no_samples = true});
    expect_note("overwritten", "Only the last 2 s of 10 s survive", path);
    expect_exit(4, "can't be judged", "--fail-on", "unsampled-cpu", path);
}

Test(gaps, a_slow_start_is_not_taken_for_overwriting)
{
    expect_note("overwritten", NULL, save_in_memory((struct in_memory){2000, .notes = 600}));
    expect_note("overwritten", NULL, save_in_memory((struct in_memory){9900, .notes = 400}));
    const char *path = save_in_memory((struct in_memory){9900, 600, .is_on_disk = true});
    expect_note("overwritten", NULL, path);
    expect_warnings("unsampled-cpu", path);
}

Test(gaps, dropped_events_are_told_and_the_sampler_is_not_blamed_for_them)
{
    struct chunk *c = jvm_chunk();
    declare_event(c, "jdk.DataLoss", "amount:long@DataAmount=BYTES");
    for (int64_t ms = 1000; ms <= 3000; ms += 1000)
        add_event(c, "jdk.DataLoss", FIELDS({"startTime", v_time(c, ms)}, {"amount", v_int(8192)}));
    add_load(c, 5000, 4);
    const char *path = save_chunks("a.jfr", c);
    expect_note("dropped-events", "at least 24 KiB in 3 buffers", path);
    expect_warnings("", path);
    expect_warnings("unsampled-cpu", "--from", "4s", path);
}

static const char *save_until(int64_t last_ms)
{
    struct chunk *c = jvm_chunk();
    add_pause(c, 1000, 1100);
    add_load(c, last_ms, 0.2);
    return save_chunks("a.jfr", c);
}

Test(gaps, a_clock_that_its_events_contradict_is_told_and_does_not_inflate_pauses)
{
    const char *path = save_until(12500);
    expect_note("wrong-clock", "2.5 s past the end of their chunk. Times and durations may be 25%",
                path);
    cr_expect_float_eq(recorded("gc_pause_share", path), 1100.0 / 12500, 1e-4);
    expect_warnings("", path);

    path = save_until(10600);
    expect_note("wrong-clock", NULL, path);
    expect_warnings("gc-pauses", path);
}

Test(gaps, a_saved_profile_of_version_1_is_not_judged_on_them)
{
    const char *const *codes =
        ARGS("overwritten", "dropped-events", "wrong-clock", "throttled-io", "other-sampler");
    const char *whole = save_chunks("a.jfr", jvm_chunk());
    for (; *codes; codes++) {
        expect_exit(0, "", "--fail-on", *codes, whole);
        expect_exit(4, "can't be judged", "--fail-on", *codes,
                    SOURCE_DIR "/tests/saved/version-1.jfrp");
    }
}

/* The JVM's counter grows by `counted` in 8 s. */
static struct chunk *throwing(int64_t counted, unsigned events, const char *throttle)
{
    struct chunk *c = jvm_chunk();
    declare_event(c, "jdk.ExceptionStatistics", "throwables:long");
    for (int64_t last = 0; last < 2 && counted; last++)
        add_event(c, "jdk.ExceptionStatistics",
                  FIELDS({"startTime", v_time(c, 1000 + last * 8000)},
                         {"throwables", v_int(7777 + last * counted)}));
    if (events)
        add_sample(c, (struct sample){FRAMES(RUN), .event = "jdk.JavaExceptionThrow", .at_ms = 2000,
                                      .times = events});
    if (throttle)
        add_setting(c, "jdk.JavaExceptionThrow", "throttle", throttle);
    return c;
}

static void expect_missed(const char *words, struct chunk *c)
{
    expect_note("missed-exceptions", words, save_chunks("a.jfr", c));
}

Test(gaps, throttled_exceptions_have_their_true_total)
{
    expect_missed("at least 20,000 exceptions, 2,500 a second, but throttled their events to "
                  "300/s and kept 360",
                  throwing(20000, 360, "300/s"));
    expect_missed(NULL, throwing(380, 360, "300/s"));
    expect_missed("has only 360 events", throwing(20000, 360, "off"));
    expect_missed("at or near the JVM's throttle of 300/s", throwing(0, 300, "300/s"));
    expect_missed(NULL, throwing(0, 200, "300/s"));
}

static struct chunk *with_errors(struct chunk *c, unsigned count)
{
    declare_event(c, "jdk.JavaErrorThrow",
                  "eventThread:java.lang.Thread* stackTrace:jdk.types.StackTrace*");
    add_sample(c, (struct sample){FRAMES(RUN), .event = "jdk.JavaErrorThrow", .at_ms = 2000,
                                  .times = count});
    return c;
}

Test(gaps, exceptions_are_counted_when_their_events_were_off)
{
    expect_missed("at least 1,000 exceptions, 125 a second, but jdk.JavaExceptionThrow, which",
                  throwing(1000, 0, NULL));
    expect_missed("at least 1,990 exceptions", with_errors(throwing(2000, 0, NULL), 10));

    /* A trickle is told only to one who asks. */
    const char *path = save_chunks("a.jfr", throwing(999, 0, NULL));
    expect_note("missed-exceptions", NULL, path);
    expect_exit(0, "the JVM counted at least 999 exceptions", "--profile", "exceptions", path);
    path = save_chunks("a.jfr", with_errors(throwing(50, 0, NULL), 2));
    expect_exit(0, "only Errors were recorded, but the JVM counted at least 48", "--profile",
                "exceptions", path);
    cr_expect_eq(warning_count(path), 0);
}

/* For four seconds, `rate` reads end in each. */
static struct chunk *reading(unsigned rate, const char *throttle)
{
    struct chunk *c = jvm_chunk();
    add_setting(c, "jdk.SocketRead", "throttle", throttle);
    for (int64_t second = 0; second < 4; second++)
        add_sample(c,
                   (struct sample){FRAMES(RUN), .event = "jdk.SocketRead", .times = rate,
                                   .with = FIELDS({"duration", v_span(c, second * 1000 + 500)})});
    return c;
}

static void expect_throttled(const char *words, struct chunk *c)
{
    expect_note("throttled-io", words, save_chunks("a.jfr", c));
}

Test(gaps, io_at_its_throttle_is_a_lower_bound)
{
    expect_throttled(
        "jdk.SocketRead was at or near the JVM's throttle of 100/s for 40% of the time",
        reading(80, "100/s"));
    expect_throttled(NULL, reading(79, "100/s"));
    expect_throttled("of 600/m", reading(120, "600/m"));
    for (const char *const *none = ARGS("off", "", "100/", "100/x", "1/ms"); *none; none++)
        expect_throttled(NULL, reading(100, *none));

    struct chunk *raised = reading(100, "100/s");
    add_setting(raised, "jdk.SocketRead", "throttle", "300/s");
    expect_throttled(NULL, raised);
}

/* Ten seconds of the same JVM. */
static struct chunk *chunk_at(int64_t second)
{
    struct chunk *c = chunk_begin((struct layout){.start_ms = DEFAULT_START_MS + second * 1000});
    pose_as_hotspot(c, "10 ms");
    add_steady_leaves(c, RUN, 1);
    return c;
}

Test(gaps, a_window_gives_the_report_its_start_and_end)
{
    const char *path = save_chunks("a.jfr", chunk_at(0), chunk_at(10));
    cr_expect_eq(recorded("start_ms", "--from", "13s", path), DEFAULT_START_MS + 13000);
    cr_expect_eq(recorded("end_ms", "--to", "4s", path), DEFAULT_START_MS + 4000);
    expect_exit(0, "7 s from 2023-11-14 22:13:33 UTC", "--from", "13s", path);
    expect_exit(0, "runs from 2023-11-14 22:13:20 to 2023-11-14 22:13:40", "--from", "13s",
                "--thread", "none", path);

    const char *early = save_chunks("early.jfr", chunk_at(-100));
    cr_expect_eq(recorded("start_ms", "--from", "2023-11-14T22:13:25Z", early, path),
                 DEFAULT_START_MS + 5000);
}

Test(gaps, a_window_that_changes_the_sampler_says_so)
{
    struct chunk *profiler = profiler_chunk("cpu"); /* attached for two seconds */
    add_leaves(profiler, RUN, 1, 7000);
    add_leaves(profiler, RUN, 1, 9000);
    const char *path = save_chunks("a.jfr", chunk_at(0), profiler);
    expect_note("other-sampler", NULL, path);
    expect_exit(0, "", "--fail-on", "other-sampler", "--from", "1s", path);
    expect_total(2, 20 * MS, "--from", "7s", path);

    const char *saved = scratch_path("window.jfrp");
    expect_exit(0, "", "--from", "7s", "-o", saved, path);
    expect_exit(4, "holds", "--fail-on", "other-sampler", "--from", "7s", path);
    cJSON *report = json_report(saved);
    cr_expect(strstr(json_text(json_row(report, "findings", "code", "other-sampler"), "message"),
                     "cpu profile comes from the profiler's jdk.ExecutionSample, but for the whole "
                     "recording from the JVM's"));
    cJSON_Delete(report);
}

Test(gaps, joined_dumps_of_one_recording_are_warned_of)
{
    const char *path = save_chunks("a.jfr", chunk_at(0), chunk_at(0), chunk_at(10), chunk_at(0),
                                   chunk_at(10), chunk_at(20));
    const char *saved = scratch_path("a.jfrp"), *words = "which is counted twice (30 s in all)";
    expect_exit(0, words, "-o", saved, path);
    expect_exit(0, words, saved);
    cr_expect_eq(warning_count(saved), 1);
    cr_expect_eq(warning_count("--from", "20s", path), 0);
}

Test(gaps, chunks_out_of_order_or_of_other_jvms_and_writers_are_no_repeats)
{
    cr_expect_eq(warning_count(save_chunks("a.jfr", chunk_at(20), chunk_at(0), chunk_at(10))), 0);
    cr_expect_eq(warning_count(save_chunks("a.jfr", chunk_at(0), profiler_chunk("cpu"))), 0);
    struct chunk *other = chunk_at(0);
    add_event(other, "jdk.JVMInformation", FIELDS({"pid", v_int(7)}));
    cr_expect_eq(warning_count(save_chunks("a.jfr", chunk_at(0), other)), 0);
}
