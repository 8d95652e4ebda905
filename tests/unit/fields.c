/* Grouping and filtering by the fields of events and of the spans around them. */
#include "support/reports.h"

#include <criterion/criterion.h>
#include <string.h>

#define TIMED "duration:long@Timespan=TICKS eventThread:java.lang.Thread* "
#define BY_ENDPOINT "--by", "field:endpoint"

static struct chunk *with_spans(struct layout layout)
{
    struct chunk *c = chunk_begin(layout);
    pose_as_hotspot(c, "10 ms");
    declare_type(c, "jdk.jfr.Contextual", "");
    declare_event(c, "shop.Request", TIMED "endpoint:java.lang.String@Contextual status:int");
    declare_event(c, "shop.Job", TIMED "queue:java.lang.String");
    return c;
}

static void add_request(struct chunk *c, const char *thread, const char *endpoint, int64_t at_ms,
                        int64_t ms)
{
    add_event(c, "shop.Request",
              FIELDS({"startTime", v_time(c, at_ms)}, {"duration", v_span(c, ms)},
                     {"eventThread", v_thread(c, thread)}, {"endpoint", v_text(endpoint)},
                     {"status", v_int(ms < 100 ? 200 : 504)}));
}

static void add_read(struct chunk *c, const char *host, int64_t at_ms, int64_t ms)
{
    add_sample(
        c, (struct sample){FRAMES("a/Db.query()V"), .event = "jdk.SocketRead", .at_ms = at_ms,
                           .with = FIELDS({"duration", v_span(c, ms)}, {"host", v_text(host)})});
}

/* The counts are powers of two, so a sum tells which samples are in it. */
static const char *shop_in(struct layout layout)
{
    struct chunk *c = with_spans(layout);
    add_request(c, "main", "/tax", 1100, 50);
    add_request(c, "main", "/pay", 1000, 250);
    add_request(c, "main", "/search", 2000, 20);
    add_event(c, "shop.Job",
              FIELDS({"startTime", v_time(c, 3000)}, {"duration", v_span(c, 1000)},
                     {"eventThread", v_thread(c, "main")}, {"queue", v_text("mail")}));
    add_leaves(c, "a/Cart.total()V", 16, 1200);
    add_leaves(c, "a/Tax.lookup()V", 8, 1120);
    add_leaves(c, "a/Index.find()V", 4, 2010);
    add_leaves(c, "a/Mail.send()V", 2, 3500);
    add_sample(c, (struct sample){FRAMES("a/Cart.total()V"), .thread = "other", .at_ms = 1200});
    add_sample(c, (struct sample){FRAMES("a/Cart.total()V"),
                                  .event = "jdk.ObjectAllocationInNewTLAB", .at_ms = 1010,
                                  .with = FIELDS({"objectClass", v_class("a/Item")},
                                                 {"tlabSize", v_int(4096)})});
    add_read(c, "db", 1020, 30);
    add_read(c, "db", 2001, 10);
    add_read(c, "cache", 5000, 5);
    return save_chunks("shop.jfr", c);
}

static const char *shop(void)
{
    return shop_in(PLAIN_LAYOUT);
}

static void expect_quiet(const char *const *arguments)
{
    struct outcome outcome = run_with((struct streams){0}, arguments);
    cr_expect(outcome.status == 0 && !*outcome.err, "%s", outcome.err);
    outcome_free(&outcome);
}

static void expect_answers(const char *path)
{
    expect_rows("rows", "/pay=16, /tax=8, /search=4, [none]=3", BY_ENDPOINT, path);
    expect_rows("rows", "/pay=1", "--profile", "alloc", BY_ENDPOINT, path);
    expect_rows("rows", "a.Item=1", "--profile", "alloc", "--by", "field:class", path);
    expect_rows("rows", "/pay=1, /search=1, [none]=1", "--profile", "io", BY_ENDPOINT, path);
    expect_total(16, 160 * MS, "--where", "endpoint=^/pay", path);
    expect_total(20, 200 * MS, "--where", "endpoint=pay", "--where", "endpoint=search", path);
    expect_total(3, 30 * MS, "--where", "endpoint=^$", path);
    expect_total(4, 40 * MS, "--where", "endpoint=search", "--where", "state=RUNNABLE", path);
    expect_total(28, 280 * MS, "--slower-than", "20ms", path);
    expect_total(24, 240 * MS, "--slower-than", "250ms", path);
    expect_total(0, 0, "--slower-than", "260ms", path);
    expect_total(8, 80 * MS, "--slower-than", "100ms", "--where", "endpoint=tax", path);
}

Test(fields, the_innermost_span_on_a_samples_thread_gives_its_field)
{
    expect_answers(shop());
    expect_quiet(ARGS(BY_ENDPOINT, "--slower-than", "1ms", shop()));
    for (uint64_t seed = 1; seed <= 8; seed++)
        expect_rows("rows", "/pay=16, /tax=8, /search=4, [none]=3", BY_ENDPOINT,
                    shop_in(random_layout(seed)));
}

Test(fields, of_two_spans_with_the_same_times_the_first_written_is_the_inner)
{
    struct chunk *c = with_spans(PLAIN_LAYOUT);
    add_request(c, "main", "/inner", 1000, 50);
    add_request(c, "main", "/outer", 1000, 50);
    add_leaves(c, "a/B.f()V", 1, 1010);
    expect_rows("rows", "/inner=1", BY_ENDPOINT, save_chunks("a.jfr", c));
}

Test(fields, a_span_holds_at_its_start_and_at_its_end)
{
    struct chunk *c = with_spans(PLAIN_LAYOUT);
    add_request(c, "main", "/pay", 1000, 50);
    add_leaves(c, "a/B.f()V", 1, 999);
    add_leaves(c, "a/B.f()V", 8, 1000);
    add_leaves(c, "a/B.f()V", 4, 1050);
    add_leaves(c, "a/B.f()V", 2, 1051);
    expect_rows("rows", "/pay=12, [none]=3", BY_ENDPOINT, save_chunks("a.jfr", c));
}

Test(fields, any_field_of_a_span_or_of_the_event_can_be_named)
{
    expect_rows("rows", "504=16, 200=12, [none]=3", "--by", "field:status", shop());
    expect_total(4, 40 * MS, "--where", "status=200", "--where", "endpoint=search", shop());
    expect_rows("rows", "db=2, cache=1", "--event", "SocketRead", "--by", "field:host", shop());
    expect_total(1, 30 * MS, "--profile", "io", "--where", "host=db", "--slower-than", "100ms",
                 "--where", "endpoint=pay", shop());
}

Test(fields, any_event_with_a_duration_can_be_a_span)
{
    expect_rows("rows", "[none]=29, mail=2", "--span", "shop.Job", "--by", "field:queue", shop());
    expect_total(2, 20 * MS, "--span", "Job", "--slower-than", "1s", shop());
}

static struct chunk *with_roots(void)
{
    struct chunk *c = profiler_chunk("cpu");
    declare_event(c, "datadog.Endpoint", "endpoint:java.lang.String localRootSpanId:long");
    declare_event(c, "datadog.ExecutionSample",
                  "eventThread:java.lang.Thread* stackTrace:jdk.types.StackTrace* "
                  "state:jdk.types.ThreadState* weight:long spanId:long localRootSpanId:long");
    return c;
}

static void add_root(struct chunk *c, unsigned id)
{
    add_event(c, "datadog.Endpoint",
              FIELDS({"endpoint", v_text("GET /a")}, {"localRootSpanId", v_int(id)}));
}

static void add_samples_of_root(struct chunk *c, unsigned id, unsigned times)
{
    add_sample(c, (struct sample){FRAMES("a/B.f()V"), .event = "datadog.ExecutionSample",
                                  .times = times,
                                  .with = FIELDS({"weight", v_int(1)}, {"spanId", v_int(id + 10)},
                                                 {"localRootSpanId", v_int(id)})});
}

/* One of the ids equals the span's offset in the chunk. */
Test(fields, a_root_is_not_taken_for_a_span_that_lacks_the_field)
{
    struct chunk *c = with_roots();
    declare_event(c, "profiler.Span", TIMED "tag:java.lang.String");
    add_event(c, "profiler.Span",
              FIELDS({"startTime", v_time(c, 0)}, {"duration", v_span(c, 1000)},
                     {"eventThread", v_thread(c, "main")}, {"tag", v_text("")}));
    for (unsigned id = 1; id <= 1000; id++) {
        add_root(c, id);
        add_samples_of_root(c, id, 1);
    }
    expect_rows("rows", "GET /a=1000", BY_ENDPOINT, save_chunks("a.jfr", c));
}

Test(fields, a_profilers_ids_are_joined_to_their_endpoints)
{
    struct chunk *c = with_roots();
    add_root(c, 7);
    for (unsigned id = 6; id <= 7; id++)
        add_samples_of_root(c, id, id);
    const char *saved = scratch_path("a.jfrp"), *recording = save_chunks("a.jfr", c);
    expect_quiet(ARGS("-o", saved, recording));
    for (const char *const *path = ARGS(recording, saved); *path; path++) {
        expect_rows("rows", "GET /a=7, [none]=6", BY_ENDPOINT, *path);
        expect_rows("rows", "17=7, 16=6", "--by", "field:spanId", *path);
        expect_exit(0, "there are no spans", "--slower-than", "1ms", *path);
    }
}

/* The counts are those of `jfrconv --cpu --latency MS` and `--wall --latency MS`. */
Test(fields, slower_than_keeps_what_async_profilers_converter_does)
{
    static const struct {
        const char *duration;
        int64_t cpu, wall;
    } cases[] = {{"0ms", 146, 306}, {"12ms", 127, 285}, {"65ms", 59, 176}, {"75ms", 52, 147}};
    const char *path = SOURCE_DIR "/tests/spans/spans.jfr.zst";
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        for (int is_wall = 0; is_wall <= 1; is_wall++) {
            cJSON *report = json_report("--profile", is_wall ? "wall" : "cpu", "--slower-than",
                                        cases[i].duration, path);
            cr_expect_eq(json_int(report, "profile.samples"),
                         is_wall ? cases[i].wall : cases[i].cpu);
            cJSON_Delete(report);
        }
    }
}

/* Reads of 1 to 200 ms, in two chunks. */
static const char *reads(void)
{
    struct chunk *chunks[] = {jvm_chunk(), jvm_chunk(), NULL};
    for (int64_t ms = 1; ms <= 200; ms++)
        add_read(chunks[ms % 2], "db", 10 * ms, ms);
    return save_chunk_list("reads.jfr", chunks);
}

static void expect_durations(const char *path)
{
    cJSON *report = json_report("--profile", "io", "--by", "field:host", path);
    const cJSON *row = json_row(report, "rows", "name", "db");
    cr_expect_eq(json_int(row, "self"), 200);
    cr_expect(json_int(row, "p50_ns") >= 100 * MS && json_int(row, "p50_ns") <= 102 * MS);
    cr_expect(json_int(row, "p99_ns") >= 198 * MS && json_int(row, "p99_ns") <= 200 * MS);
    cr_expect_eq(json_int(row, "max_ns"), 200 * MS);
    cJSON_Delete(report);
}

Test(fields, rows_of_events_with_durations_have_percentiles)
{
    const char *path = reads(), *saved = scratch_path("reads.jfrp");
    expect_durations(path);
    expect_exit(0, "", "--by", "field:host", "-o", saved, path);
    expect_durations(saved);
    expect_exit(0, "count       p50       p99       max", "--by", "field:host", path);
    expect_exit(0,
                "longest_event_seconds{profile=\"io\",grouped_by=\"field:host\",name=\"db\"} 0.2\n",
                "-f", "prometheus", "--by", "field:host", path);
    expect_exit(0, "\"max_ns\":200000000", "-f", "ndjson", "--by", "field:host", path);

    cJSON *report = json_report(BY_ENDPOINT, shop());
    cr_expect(!cJSON_HasObjectItem(json_row(report, "rows", "name", "/pay"), "p50_ns"));
    cJSON_Delete(report);
}

/* The second input has no durations, and makes up for the read that the filter drops. */
Test(fields, saved_percentiles_leave_out_what_a_filter_drops)
{
    const char *timed = scratch_path("timed.jfrp"), *untimed = scratch_path("untimed.jfrp");
    struct chunk *first = jvm_chunk(), *second = jvm_chunk();
    add_read(first, "db", 0, 10);
    add_sample(
        first,
        (struct sample){FRAMES("a/Db.query()V"), .event = "jdk.SocketRead", .thread = "other",
                        .with = FIELDS({"duration", v_span(first, 900)}, {"host", v_text("db")})});
    add_read(second, "db", 0, 10);
    expect_quiet(ARGS("--by", "field:host", "-o", timed, save_chunks("a.jfr", first)));
    expect_quiet(ARGS("--field", "host", "-o", untimed, save_chunks("b.jfr", second)));
    cJSON *report = json_report("--by", "field:host", "--thread", "main", timed, untimed);
    const cJSON *row = json_row(report, "rows", "name", "db");
    cr_expect(json_int(row, "self") == 2 && !cJSON_HasObjectItem(row, "max_ns"));
    cJSON_Delete(report);
}

Test(fields, a_saved_profile_keeps_the_context_and_how_long_its_spans_were)
{
    const char *saved = scratch_path("shop.jfrp"), *again = scratch_path("again.jfrp");
    expect_quiet(ARGS("-o", saved, "-o", scratch_path("shop.html"), shop()));
    expect_answers(saved);
    expect_quiet(ARGS("-o", again, saved));
    expect_answers(again);
}

Test(fields, a_saved_profile_refuses_what_it_did_not_keep)
{
    const char *saved = scratch_path("shop.jfrp"), *old = SOURCE_DIR "/tests/saved/version-2.jfrp";
    expect_quiet(ARGS("-o", saved, shop()));
    expect_exit(2, "again with --by field:status", "--by", "field:status", saved);
    expect_exit(2, "again with --by field:host", "--profile", "io", "--where", "host=db", saved);
    expect_exit(2, "--span Job only if", "--span", "Job", saved);
    expect_exit(2, "two digits", "--slower-than", "125ms", saved);
    expect_exit(0, "there is no field nope", "--by", "field:nope", saved);
    expect_exit(2, "again with --by field:endpoint", BY_ENDPOINT, old);
    expect_exit(2, "has no spans", "--slower-than", "1s", old);

    expect_quiet(ARGS("--by", "field:host", "--span", "Job", "-o", saved, shop()));
    expect_total(2, 40 * MS, "--profile", "io", "--where", "host=db", saved);
    expect_rows("rows", "[none]=29, mail=2", "--span", "Job", "--by", "field:queue", saved);
}

Test(fields, a_saved_profile_has_a_path_only_if_it_was_saved_with_it)
{
    const char *saved = scratch_path("shop.jfrp"), *by = "--by=field:objectClass.name";
    expect_quiet(ARGS("-o", saved, shop()));
    expect_exit(2, "again with --by field:objectClass.name", "--profile=alloc", by, saved);
    expect_quiet(ARGS("--profile=alloc", by, "-o", saved, shop()));
    expect_rows("rows", "a/Item=1", "--profile=alloc", by, saved);
}

Test(fields, every_command_takes_the_filters)
{
    cJSON *method = json_report("method", "--where", "endpoint=tax", "lookup", shop());
    cr_expect_eq(json_int(method, "profile.samples"), 8);
    cJSON_Delete(method);

    cJSON *diff = json_report("diff", BY_ENDPOINT, "--slower-than", "100ms", shop(), shop());
    cr_expect(json_row(diff, "rows", "name", "/pay") && !json_row(diff, "rows", "name", "/search"));
    cJSON_Delete(diff);

    struct outcome events =
        run_command("events", "--event", "SocketRead", "--slower-than", "100ms", shop());
    cr_expect(strstr(events.out, "\"PT0.03S\"") && !strchr(events.out, '\n')[1], "%s", events.out);
    outcome_free(&events);
    expect_exit(0, "no field hots", "events", "--where", "hots=db", shop());
}

Test(fields, collapsed_stacks_have_the_value_as_their_root)
{
    expect_exit(0,
                "endpoint=/pay;a.Cart.total_[j] 16\nendpoint=/search;a.Index.find_[j] 4\n"
                "endpoint=/tax;a.Tax.lookup_[j] 8\nendpoint=[none];a.Cart.total_[j] 1\n",
                "-f", "collapsed", BY_ENDPOINT, shop());
    expect_exit(0, "state=STATE_RUNNABLE;a.Cart.total_[j] 17\n", "-f", "collapsed", "--by",
                "field:state", shop());
}

Test(fields, info_lists_them)
{
    expect_exit(0, "  shop.Request (span): endpoint, status\n", "info", shop());
    expect_exit(0, "  shop.Job: queue\n", "info", shop());
    expect_exit(0, "  jdk.ActiveSetting: id, name, value\n", "info", "--top", "0", shop());
    cJSON *info = json_report("info", shop());
    cr_expect_str_eq(json_text(json_row(info, "fields", "name", "host"), "event"),
                     "jdk.SocketRead");
    cr_expect(cJSON_IsTrue(json_at(json_row(info, "fields", "name", "status"), "span")));
    cJSON_Delete(info);
}

Test(fields, a_wrong_name_says_so)
{
    expect_exit(0, "no field endpont; these events and their spans have", "--by", "field:endpont",
                shop());
    expect_exit(0, "no field queue, but shop.Job has", "--where", "queue=mail", shop());
    expect_exit(0, "--span Nope names no events", "--span", "Nope", shop());
    expect_exit(0, "there are no spans", "--slower-than", "1s", reads());
    expect_exit(2, "not NAME=PATTERN", "--where", "endpoint", shop());
    expect_exit(2, "not a regular expression", "--where", "endpoint=(", shop());
    expect_exit(2, "not a duration", "--slower-than", "100", shop());
    expect_exit(2, "goes with a name", "--by", "field:", shop());
}

Test(fields, the_loss_of_a_span_across_chunks_is_stated)
{
    struct chunk *first = with_spans(PLAIN_LAYOUT),
                 *second = with_spans((struct layout){.start_ms = DEFAULT_START_MS + 10000,
                                                      .start_ticks = 10000 * MS});
    add_request(first, "main", "/old", -500, 600); /* nothing was recorded before it */
    add_leaves(first, "a/B.f()V", 1, 9900);
    add_request(second, "main", "/pay", -300, 900);
    add_leaves(second, "a/B.f()V", 2, 100);
    const char *path = save_chunks("cut.jfr", first, second), *saved = scratch_path("cut.jfrp"),
               *words = "1 span crossed the end of a chunk, so up to 300 ms before it";
    expect_rows("rows", "/pay=2, [none]=1", BY_ENDPOINT, path);
    expect_exit(0, words, BY_ENDPOINT, path);
    expect_exit(0, words, "-o", saved, path);
    expect_exit(0, words, "--slower-than", "100ms", saved);
    expect_quiet(ARGS("--by", "field:state", path));
}

Test(fields, spans_of_another_writer_are_said_not_to_apply)
{
    struct chunk *jvm = with_spans(PLAIN_LAYOUT), *profiler = profiler_chunk("cpu");
    add_request(jvm, "main", "/pay", 0, 1000);
    add_leaves(profiler, "a/B.f()V", 3, 500);
    const char *path = save_chunks("both.jfr", jvm, profiler);
    expect_exit(0, "no sample is inside a shop.Request", BY_ENDPOINT, path);
    expect_exit(0, "no sample is inside a shop.Request", "--slower-than", "1ms", path);
}

Test(fields, values_past_the_limit_are_counted_together_and_still_filter_exactly)
{
    struct chunk *chunks[] = {jvm_chunk(), jvm_chunk(), NULL};
    for (char host[] = "a"; *host <= 'f'; ++*host)
        add_read(chunks[*host > 'c'], host, 0, 10);
    const char *path = save_chunk_list("many.jfr", chunks), *saved = scratch_path("many.jfrp");
#define BY_TWO_HOSTS "--by", "field:host", "--limit", "field-values=2"
    expect_rows("rows", "[other]=4, a=1, b=1", BY_TWO_HOSTS, path);
    expect_rows("rows", "f=1", BY_TWO_HOSTS, "--where", "host=f", path);
    expect_exit(0, "the field host has too many values", BY_TWO_HOSTS, "-o", saved, path);
    expect_rows("rows", "[other]=4, a=1, b=1", BY_TWO_HOSTS, saved);
    expect_exit(0, "the field host has too many values", "--where", "host=f", saved);
}

Test(fields, a_long_value_is_cut_between_characters)
{
    char host[1100] = {0};
    memset(host, 'a', 1023);
    memcpy(host + 1023, "\xC3\xA9z", 4);
    struct chunk *c = jvm_chunk();
    add_read(c, host, 0, 10);
    cJSON *report =
        json_report("--by", "field:host", "--where", "host=z$", save_chunks("a.jfr", c));
    host[1023] = '\0';
    cr_expect(json_row(report, "rows", "name", host));
    cJSON_Delete(report);
}

Test(fields, a_label_may_have_dots_which_prometheus_lacks)
{
    expect_exit(0, ",service_name=\"shop\"", "-f", "prometheus", "--label", "service.name=shop",
                shop());
    expect_exit(2, "twice", "--label", "a.b=1", "--label", "a_b=2", shop());
    expect_exit(2, "themselves", "--label", "frame.type=1", shop());
}
