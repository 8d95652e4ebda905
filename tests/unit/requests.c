/* The requests of each endpoint, and the note on the slow ones. */
#include "support/reports.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ROOT "com/shop/Server.serve()V:5", "java/lang/Thread.run()V"
#define IN_CART "com/shop/Cart.total()V:12", ROOT
#define IN_TAX "com/shop/Tax.lookup()V:30", "com/shop/Cart.total()V:14", ROOT
#define READ "java/net/Socket$SocketInputStream.read()I", "com/shop/Db.query()V:7"
#define SPAN_FIELDS "duration:long@Timespan=TICKS eventThread:java.lang.Thread* "

/* It lasts 1,000 s, and has a type of request. */
static struct chunk *long_chunk(void)
{
    struct chunk *c = chunk_begin((struct layout){.duration_ms = 1000000});
    declare_type(c, "jdk.jfr.Contextual", "");
    declare_event(c, "shop.Request", SPAN_FIELDS "route:java.lang.String@Contextual");
    return c;
}

static struct chunk *of_jvm(void)
{
    struct chunk *c = long_chunk();
    pose_as_hotspot(c, "10 ms");
    return c;
}

static void add_span(struct chunk *c, const char *type, const char *field, const char *value,
                     int64_t at_ms, int64_t ms)
{
    add_event(c, type,
              FIELDS({"startTime", v_time(c, at_ms)}, {"duration", v_span(c, ms)},
                     {"eventThread", v_thread(c, "main")}, {field, v_text(value)}));
}

static void add_request(struct chunk *c, const char *route, int64_t at_ms, int64_t ms)
{
    add_span(c, "shop.Request", "route", route, at_ms, ms);
}

static void add_read(struct chunk *c, const char *const *frames, int64_t at_ms, int64_t ms)
{
    add_sample(c,
               (struct sample){frames, .event = "jdk.SocketRead", .at_ms = at_ms,
                               .with = FIELDS({"duration", v_span(c, ms)},
                                              {"host", v_text("acmedb")}, {"port", v_int(5432)})});
}

static int64_t figure(const cJSON *report, const char *endpoint, const char *key)
{
    const cJSON *row = json_row(report, "requests", "endpoint", endpoint);
    cr_assert(row, "no row for %s", endpoint);
    return json_int(row, key);
}

static int endpoints_in(const cJSON *report)
{
    return cJSON_GetArraySize(json_at(report, "requests"));
}

static const char *saved_from(const char *path)
{
    const char *saved = scratch_path("saved.jfrp");
    expect_exit(0, "", path, "-o", saved);
    return saved;
}

/* The note has all the words, for the recording and its saved profile. Without any, there is none.
 */
static void expect_note(const char *const *words, const char *path)
{
    for (const char *const *file = ARGS(path, saved_from(path)); *file; file++) {
        cJSON *report = json_report(*file);
        const cJSON *note = json_row(report, "findings", "code", "slow-requests");
        cr_assert_eq(!note, !words, "%s", note ? json_text(note, "message") : "no note");
        for (const char *const *word = words; word && *word; word++)
            cr_expect(strstr(json_text(note, "message"), *word) ||
                          strstr(json_text(note, "advice"), *word),
                      "no \"%s\" in: %s %s", *word, json_text(note, "message"),
                      json_text(note, "advice"));
        cJSON_Delete(report);
    }
}

typedef void extra_work(struct chunk *c, int64_t at_ms);

/* 100 requests run for 10 ms, one a second. Every `step`th then does more for 150 ms. */
static const char *save_checkouts(struct chunk *c, int step, extra_work *extra)
{
    for (int i = 1; i <= 100; i++) {
        add_request(c, "/checkout", i * 1000, i % step ? 10 : 160);
        add_sample(c, (struct sample){FRAMES(IN_CART), .at_ms = i * 1000 + 5});
        if (i % step == 0 && extra)
            extra(c, i * 1000 + 10);
    }
    return save_chunks("a.jfr", c);
}

static void compute(struct chunk *c, int64_t at_ms)
{
    add_sample(c, (struct sample){FRAMES(IN_TAX), .at_ms = at_ms + 1, .times = 15});
}

static void query(struct chunk *c, int64_t at_ms)
{
    add_read(c, FRAME_LIST(READ, IN_TAX), at_ms, 150);
}

Test(requests, an_endpoint_has_its_count_percentiles_and_times)
{
    struct chunk *c = of_jvm();
    for (int64_t i = 1; i <= 200; i++)
        add_request(c, "/search", i * 1000, i);
    add_request(c, "/login", 0, 500);
    add_sample(c, (struct sample){FRAMES(IN_CART), .at_ms = 100, .times = 7});
    add_sample(c, (struct sample){FRAMES(IN_CART), .at_ms = 100, .thread = "other"});
    add_sample(c, (struct sample){FRAMES(IN_CART), .at_ms = 600});
    add_read(c, FRAME_LIST(READ, ROOT), 200, 120);
    add_read(c, FRAME_LIST(READ, ROOT), 700, 120);
    const char *path = save_chunks("a.jfr", c);
    for (const char *const *file = ARGS(path, saved_from(path)); *file; file++) {
        cJSON *report = json_report(*file);
        cr_expect_eq(endpoints_in(report), 2);
        cr_expect_eq(figure(report, "/search", "count"), 200);
        cr_expect_eq(figure(report, "/search", "total_ns"), 20100 * MS);
        cr_expect_eq(figure(report, "/search", "longest_ns"), 200 * MS);
        cr_expect_leq(llabs(figure(report, "/search", "p50_ns") - 100 * MS), 3 * MS);
        cr_expect_leq(llabs(figure(report, "/search", "p99_ns") - 198 * MS), 6 * MS);
        cr_expect_eq(figure(report, "/search", "running_ns"), 0);
        cr_expect_eq(figure(report, "/login", "running_ns"), 70 * MS);
        cr_expect_eq(figure(report, "/login", "waiting_ns"), 120 * MS);
        cJSON_Delete(report);
    }
    expect_exit(0, "1   500 ms   500 ms   500 ms   ~70 ms  ~120 ms\n", path);
    expect_exit(0, "For more endpoints", path, "--top", "1");
    expect_exit(0, "name=\"/search\"} 20.1\n", path, "-f", "prometheus");

    cJSON *report = json_report(path, "--from", "10.5s", "--to", "20.5s");
    cr_expect_eq(endpoints_in(report), 1);
    cr_expect_eq(figure(report, "/search", "total_ns"), 155 * MS);
    cJSON_Delete(report);
}

Test(requests, traced_methods_and_steps_are_none)
{
    struct chunk *c = of_jvm();
    declare_event(c, "jdk.MethodTrace", SPAN_FIELDS "method:java.lang.String@Contextual");
    declare_event(c, "shop.Call", SPAN_FIELDS "endpoint:java.lang.String@Contextual");
    add_span(c, "jdk.MethodTrace", "method", "Cart.total", 0, 100);
    add_span(c, "shop.Call", "endpoint", "/outer", 1000, 100);
    add_request(c, "step", 1010, 50);
    cJSON *report = json_report(save_chunks("a.jfr", c));
    cr_expect_eq(endpoints_in(report), 1);
    cr_expect_eq(figure(report, "/outer", "count"), 1);
    cJSON_Delete(report);
}

Test(requests, the_option_span_makes_them_of_any_event)
{
    struct chunk *c = of_jvm();
    declare_event(c, "shop.Job", SPAN_FIELDS "name:java.lang.String");
    for (int i = 1; i <= 100; i++) {
        add_span(c, "shop.Job", "name", "import", i * 1000, i % 10 ? 10 : 160);
        if (i % 10 == 0)
            compute(c, i * 1000);
    }
    const char *path = save_chunks("a.jfr", c);
    cJSON *without = json_report(path), *with = json_report(path, "--span", "shop.Job");
    cr_expect_eq(endpoints_in(without), 0);
    cr_expect_eq(figure(with, "import", "count"), 100);
    cr_expect_str_eq(json_text(json_row(with, "findings", "code", "slow-requests"), "advice"),
                     "See --span 'shop.Job' --where 'endpoint=^import$' --slower-than 100ms.");
    cJSON_Delete(without);
    cJSON_Delete(with);
}

Test(requests, past_200_endpoints_the_lightest_are_one)
{
    struct chunk *chunks[] = {of_jvm(), of_jvm(), NULL};
    for (int i = 0; i < 900; i++) {
        char route[32];
        snprintf(route, sizeof route, "/user/%d", i);
        add_request(chunks[i % 2], route, i * 1000, i + 1);
    }
    cJSON *report = json_report(save_chunk_list("a.jfr", chunks));
    cr_expect_eq(endpoints_in(report), 201);
    cr_expect_eq(figure(report, "/user/700", "total_ns"), 701 * MS);
    cr_expect_eq(figure(report, "[other]", "count"), 700);
    cr_expect_eq(figure(report, "[other]", "total_ns"), 700 * 701 / 2 * MS);
    cJSON_Delete(report);
}

Test(requests, the_note_names_the_line_that_only_the_slow_ones_run)
{
    const char *path = save_checkouts(of_jvm(), 10, compute);
    expect_note(ARGS("10 of the 100 requests of /checkout take 100 ms or more",
                     "160 ms on average, against 10 ms", "about 150 ms running at Tax.lookup:30",
                     "See --where 'endpoint=^/checkout$' --slower-than 100ms."),
                path);
    expect_total(160, 1600 * MS, path, "--where", "endpoint=^/checkout$", "--slower-than", "100ms");
}

Test(requests, thinned_samples_keep_their_time)
{
    cJSON *report = json_report(save_checkouts(of_jvm(), 5, compute));
    const char *note = json_text(json_row(report, "findings", "code", "slow-requests"), "message"),
               *about = strstr(note, "about ");
    cr_expect(about && labs(strtol(about + strlen("about "), NULL, 10) - 150) <= 4, "%s", note);
    cJSON_Delete(report);
}

Test(requests, the_note_names_a_wait_and_its_peer)
{
    expect_note(ARGS("150 ms in a socket read from acmedb:5432, at Db.query:7 from Tax.lookup:30",
                     "--profile io"),
                save_checkouts(of_jvm(), 10, query));
}

static void pause_in_query(struct chunk *c, int64_t at_ms)
{
    query(c, at_ms);
    add_event(c, "jdk.GCPhasePause",
              FIELDS({"startTime", v_time(c, at_ms + 5)}, {"duration", v_span(c, 140)}));
}

Test(requests, a_pause_is_blamed_and_not_the_wait_that_it_lengthens)
{
    struct chunk *c = of_jvm();
    declare_event(c, "jdk.GCPhasePause", "duration:long@Timespan=TICKS");
    expect_note(ARGS("140 ms stopped by the garbage collector", "not at fault"),
                save_checkouts(c, 10, pause_in_query));
}

Test(requests, the_note_takes_a_cause_and_a_minority_of_several)
{
    expect_note(NULL, save_checkouts(of_jvm(), 10, NULL));
    expect_note(NULL, save_checkouts(of_jvm(), 25, compute));
    expect_note(NULL, save_checkouts(of_jvm(), 2, compute));
}

Test(requests, warming_up_is_no_news)
{
    struct chunk *c = of_jvm();
    for (int i = 0; i < 100; i++) {
        add_request(c, "/checkout", i * 200, i < 10 ? 160 : 10);
        if (i < 10)
            compute(c, i * 200);
    }
    expect_note(NULL, save_chunks("a.jfr", c));
}

/* Each duration is half as common as one that is 20 ms shorter. Only long waits leave events. */
Test(requests, the_tail_of_a_healthy_queue_is_no_news)
{
    struct chunk *c = of_jvm();
    for (int i = 1; i < 1000; i++) {
        const int64_t ms = 5 + 20 * __builtin_ctz((unsigned)i);
        add_request(c, "/orders", i * 1000, ms);
        if (ms >= 20)
            add_read(c, FRAME_LIST(READ, IN_CART), i * 1000, ms);
    }
    expect_note(NULL, save_chunks("a.jfr", c));
}

static void sleep_in_batch(struct chunk *c, int64_t at_ms)
{
    add_sample(c, (struct sample){FRAMES(READ, IN_TAX), .event = "profiler.WallClockSample",
                                  .state = "STATE_SLEEPING", .at_ms = at_ms + 1,
                                  .with = FIELDS({"samples", v_int(3)})});
}

static struct chunk *of_profiler(const char *interval_ns)
{
    struct chunk *c = long_chunk();
    pose_as_async_profiler(c, "cpu", interval_ns);
    add_setting(c, "jdk.ExecutionSample", "wall", "50000000");
    return c;
}

Test(requests, a_wall_clock_tells_where_they_wait)
{
    const char *path = save_checkouts(of_profiler("10000000"), 10, sleep_in_batch);
    expect_note(ARGS("about 150 ms waiting at Db.query:7 from Tax.lookup:30", "--profile wall"),
                path);
    cJSON *report = json_report(path);
    cr_expect_eq(figure(report, "/checkout", "running_ns"), 1000 * MS);
    cr_expect_eq(figure(report, "/checkout", "waiting_ns"), 1500 * MS);
    cJSON_Delete(report);
}

Test(requests, each_input_is_weighed_by_its_own_period)
{
    struct chunk *fine = of_profiler("1000000"), *coarse = of_profiler("20000000");
    for (struct chunk **c = (struct chunk *[]){fine, coarse, NULL}; *c; c++) {
        add_request(*c, "/search", 0, 900);
        add_sample(*c, (struct sample){FRAMES(IN_CART), .at_ms = 1, .times = 10});
    }
    cJSON *report = json_report(save_chunks("a.jfr", fine), save_chunks("b.jfr", coarse));
    cr_expect_eq(figure(report, "/search", "running_ns"), 210 * MS);
    cJSON_Delete(report);
}

Test(requests, redacting_hides_endpoints_and_peers)
{
    struct chunk *c = of_jvm();
    add_request(c, "lookup", 0, 10); /* as a method is called */
    const char *path = save_checkouts(c, 10, query), *saved = scratch_path("redacted.jfrp");
    expect_exit(0, "", path, "--redact", "-o", saved);
    for (int is_saved = 0; is_saved < 2; is_saved++) {
        cJSON *report = is_saved ? json_report(saved) : json_report(path, "--redact");
        char *text = cJSON_PrintUnformatted(report);
        cr_expect(!strstr(text, "checkout") && !strstr(text, "acmedb"), "%s", text);
        cr_expect(strstr(text, "from host-1:5432, at Db.query:7 from Tax.lookup:30"), "%s", text);
        cr_expect_eq(figure(report, "endpoint-1", "count") + figure(report, "endpoint-2", "count"),
                     101);
        cJSON_free(text);
        cJSON_Delete(report);
    }
}
