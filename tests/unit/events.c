/* Any event: through records, `jfrframes events` and `jfrframes info`. */
#include "support/inputs.h"
#include "support/outputs.h"
#include "support/reports.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <string.h>

static const char *every_field_type(struct layout layout)
{
    struct chunk *c = chunk_begin(layout);
    declare_type(c, "t.Point", "x:int y:int");
    declare_event(c, "t.All",
                  "z:boolean b:byte c:char s:short i:int l:long u:long@Unsigned f:float d:double "
                  "text:java.lang.String none:java.lang.String wait:long@Timespan=MILLISECONDS "
                  "ticks:long@Timespan=TICKS never:long@Timespan=TICKS "
                  "at:long@Timestamp=MILLISECONDS_SINCE_EPOCH bits:long@DataAmount=BITS "
                  "list:int[] point:t.Point shared:t.Point* lost:t.Point* "
                  "stackTrace:jdk.types.StackTrace*");
    const struct value list[] = {v_int(7), v_int(-8)};
    struct value stack = v_stack(c, FRAME_LIST("a/B.leaf()V:3[Inlined]", "a/B.main()V"), false);
    add_event(c, "t.All",
              FIELDS({"startTime", v_time(c, 1500)}, {"z", v_int(1)}, {"b", v_int(-3)},
                     {"c", v_int(0xE9)}, {"s", v_int(-2)}, {"i", v_int(-5)},
                     {"l", v_int(INT64_MIN)}, {"u", v_int(-1)}, {"f", v_real(1.5)},
                     {"d", v_real(0.1)}, {"text", v_sized_text("a\0\033\"", 4)},
                     {"wait", v_int(61500)}, {"ticks", v_span(c, 250)}, {"never", v_int(INT64_MIN)},
                     {"at", v_int(86400000)}, {"bits", v_int(20)}, {"list", v_array(list, 2)},
                     {"point", v_struct({"y", v_int(4)})}, {"shared", v_struct({"x", v_int(9)})},
                     {"lost", v_missing()}, {"stackTrace", stack}));
    return save_chunks("all.jfr", c);
}

#define expect_field(read, type, path, expected)                                                   \
    do {                                                                                           \
        type got;                                                                                  \
        cr_expect(jfrf_record_##read(&event, path, &got) == JFRF_OK && got == (expected), path);   \
    } while (0)

static void expect_numbers(jfrf_record event)
{
    expect_field(boolean, bool, "z", true);
    expect_field(integer, int64_t, "b", -3);
    expect_field(integer, int64_t, "c", 0xE9);
    expect_field(integer, int64_t, "s", -2);
    expect_field(integer, int64_t, "i", -5);
    expect_field(integer, int64_t, "l", INT64_MIN);
    expect_field(real, double, "u", 0x1p64);
    expect_field(real, double, "f", 1.5);
    expect_field(real, double, "d", 0.1);
    expect_field(bytes, double, "bits", 2.5);
    expect_field(nanoseconds, int64_t, "wait", 61500 * MS);
    expect_field(nanoseconds, int64_t, "ticks", 250 * MS);
    expect_field(nanoseconds, int64_t, "at", 86400000 * MS);
    expect_field(nanoseconds, int64_t, "startTime", (DEFAULT_START_MS + 1500) * MS);
    expect_field(length, size_t, "list", 2);
    expect_field(integer, int64_t, "list.1", -8);
    expect_field(integer, int64_t, "point.y", 4);
    expect_field(integer, int64_t, "shared.x", 9);
}

static void expect_refusals(const jfrf_record *event)
{
    int64_t number = 1;
    for (const char *const *path = ARGS("nothing", "list.2", "list.x", "list.-1", "i.x", ".i",
                                        "list.18446744073709551616");
         *path; path++)
        cr_expect_eq(jfrf_record_integer(event, *path, &number), JFRF_NOT_FOUND, "%s", *path);
    for (const char *const *path = ARGS("", "z", "d", "text", "list", "point"); *path; path++)
        cr_expect_eq(jfrf_record_integer(event, *path, &number), JFRF_INVALID_ARGUMENT);
    cr_expect_eq(number, 0);
    cr_expect_eq(jfrf_record_integer(event, NULL, &number), JFRF_INVALID_ARGUMENT);
    cr_expect_eq(jfrf_record_integer(event, "i", NULL), JFRF_INVALID_ARGUMENT);
    cr_expect_eq(jfrf_record_nanoseconds(event, "i", &number), JFRF_INVALID_ARGUMENT);
    cr_expect_eq(jfrf_record_boolean(event, "i", &(bool){0}), JFRF_INVALID_ARGUMENT);
    cr_expect_eq(jfrf_record_length(event, "text", &(size_t){0}), JFRF_INVALID_ARGUMENT);
    cr_expect_eq(jfrf_record_text(event, "i", &(const char *){0}, NULL), JFRF_INVALID_ARGUMENT);
    cr_expect_eq(jfrf_record_text(event, "none", &(const char *){0}, NULL), JFRF_NULL_VALUE);
    cr_expect_eq(jfrf_record_integer(event, "lost.x", &number), JFRF_NULL_VALUE);
    cr_expect_eq(jfrf_record_nanoseconds(event, "never", &number), JFRF_NULL_VALUE);
}

static void expect_declaration(const jfrf_chunk_view *chunk, const jfrf_type *type)
{
    size_t i = 0;
    while (jfrf_chunk_type(chunk, i) && jfrf_chunk_type(chunk, i) != type)
        i++;
    cr_expect(jfrf_chunk_type(chunk, i) && jfrf_type_is_event(type));
    cr_expect_str_eq(jfrf_type_name(type), "t.All");
    for (i = 0; strcmp(jfrf_type_field_name(type, i), "list") != 0;)
        cr_expect_not(jfrf_type_field_is_array(type, i++));
    cr_expect(jfrf_type_field_is_array(type, i));
    cr_expect_str_eq(jfrf_type_name(jfrf_type_field_type(type, i)), "int");
    cr_expect(jfrf_type_field_name(type, 21) && !jfrf_type_field_name(type, 22));
}

static bool check_records(void *calls, jfrf_chunk_view *chunk)
{
    jfrf_record event, frame;
    cr_assert_eq(jfrf_chunk_next_event(chunk, &event), JFRF_OK);
    expect_declaration(chunk, jfrf_record_type(&event));
    expect_numbers(event);
    expect_refusals(&event);

    const char *text, *method, *type;
    size_t size;
    cr_assert(!jfrf_record_text(&event, "text", &text, &size));
    cr_assert(!jfrf_record_get(&event, "stackTrace.frames.0", &frame));
    cr_assert(!jfrf_record_text(&frame, "method.name", &method, NULL));
    cr_assert(!jfrf_record_text(&frame, "type", &type, NULL));
    cr_expect(size == 4 && memcmp(text, "a\0\033\"", 5) == 0);
    cr_expect_str_eq(method, "leaf");
    cr_expect_str_eq(type, "Inlined");
    cr_expect_eq(jfrf_chunk_next_event(chunk, &event), JFRF_END);
    return ++*(uint64_t *)calls;
}

Test(events, records_give_every_field_type_in_any_layout)
{
    uint64_t calls = 0;
    for (uint64_t seed = 0; seed < 20; seed++) {
        jfrf_reader *reader = new_reader((jfrf_options){.detail = JFRF_DETAIL_FACTS,
                                                        .event = "All",
                                                        .user = &calls,
                                                        .on_chunk = check_records});
        jfrf_reader_add_path(reader, every_field_type(random_layout(seed)), NULL);
        jfrf_profile_free(finish_reader(reader));
    }
    cr_expect_eq(calls, 20);
}

static int64_t integer_at(const jfrf_record *record, jfrf_path *path)
{
    jfrf_record value;
    int64_t number;
    cr_assert(!jfrf_record_at(record, path, &value) && !jfrf_record_integer(&value, "", &number));
    return number;
}

static void expect_lines(jfrf_chunk_view *chunk, const jfrf_record *stack, int64_t first)
{
    jfrf_path *line = jfrf_chunk_path(chunk, "lineNumber");
    jfrf_record frames, frame;
    cr_assert(!jfrf_record_get(stack, "frames", &frames));
    for (const size_t *i = (const size_t[]){1, 0, 2, 2, 0, 3}; *i < 3; i++) {
        cr_assert(!jfrf_record_element(&frames, *i, &frame));
        cr_expect_eq(integer_at(&frame, line), first + 1000 * (int64_t)*i);
    }
    cr_expect_eq(jfrf_record_element(&frames, 3, &frame), JFRF_NOT_FOUND);
    cr_expect_eq(jfrf_record_element(stack, 0, &frame), JFRF_INVALID_ARGUMENT);
    cr_expect_eq(jfrf_record_at(stack, line, &frame), JFRF_NOT_FOUND);
    cr_expect_eq(jfrf_record_at(stack, NULL, &frame), JFRF_INVALID_ARGUMENT);
}

enum { MANY_EVENTS = 400 }; /* so that paths come to remember their constants */

static bool check_compiled_paths(void *events, jfrf_chunk_view *chunk)
{
    jfrf_path *number = jfrf_chunk_path(chunk, "n"), *trace = jfrf_chunk_path(chunk, "stackTrace"),
              *root_line = jfrf_chunk_path(chunk, "stackTrace.frames.2.lineNumber");
    uint32_t ids[4];
    jfrf_record event, stack;
    for (int n = 0; n < MANY_EVENTS; n++, ++*(int *)events) {
        const int i = n % 4;
        cr_assert(!jfrf_chunk_next_event(chunk, &event) && !jfrf_record_at(&event, trace, &stack));
        cr_expect_eq(integer_at(&event, number), i);
        cr_expect_eq(integer_at(&event, root_line), 2001 + i / 2);
        expect_lines(chunk, &stack, 1 + i / 2);
        ids[i] = jfrf_record_id(&stack);
    }
    cr_expect(ids[0] && ids[0] == ids[1] && ids[1] != ids[2] && ids[2] == ids[3]);
    cr_expect(!jfrf_record_at(&event, number, &stack) && !jfrf_record_id(&stack));
    cr_expect(!jfrf_chunk_path(chunk, NULL) && !jfrf_chunk_path(NULL, "n") &&
              !jfrf_record_id(NULL));
    return true;
}

Test(events, a_compiled_path_serves_every_type_in_any_layout)
{
    const char *const *stacks[] = {FRAME_LIST("a/B.c()V:1", "a/B.b()V:1001", "a/B.a()V:2001"),
                                   FRAME_LIST("a/B.c()V:2", "a/B.b()V:1002", "a/B.a()V:2002")};
    for (uint64_t seed = 0; seed < 8; seed++) {
        struct chunk *c = chunk_begin(random_layout(seed));
        declare_event(c, "t.A", "n:int stackTrace:jdk.types.StackTrace*");
        declare_event(c, "t.B", "stackTrace:jdk.types.StackTrace* text:java.lang.String n:long");
        for (int n = 0, i = 0; n < MANY_EVENTS; i = ++n % 4)
            add_event(c, i % 2 ? "t.B" : "t.A",
                      FIELDS({"n", v_int(i)}, {"stackTrace", v_stack(c, stacks[i / 2], false)}));
        int events = 0;
        jfrf_reader *reader = new_reader((jfrf_options){
            .detail = JFRF_DETAIL_FACTS, .user = &events, .on_chunk = check_compiled_paths});
        jfrf_reader_add_path(reader, save_chunks("a.jfr", c), NULL);
        jfrf_profile_free(finish_reader(reader));
        cr_expect_eq(events, MANY_EVENTS);
    }
}

Test(events, values_are_spelt_as_java_spells_them)
{
    expect_exit(0,
                "{\"type\":\"t.All\",\"values\":{\"startTime\":\"2023-11-14T22:13:21.500Z\","
                "\"z\":true,\"b\":-3,\"c\":\"\u00E9\",\"s\":-2,\"i\":-5,"
                "\"l\":-9223372036854775808,\"u\":18446744073709551615,\"f\":1.5,\"d\":0.1,"
                "\"text\":\"a\\u0000\\u001b\\\"\",\"none\":null,\"wait\":\"PT1M1.5S\","
                "\"ticks\":\"PT0.25S\",\"never\":\"PT-2562047788015215H-30M-8S\","
                "\"at\":\"1970-01-02T00:00Z\",\"bits\":20,\"list\":[7,-8],"
                "\"point\":{\"x\":0,\"y\":4},\"shared\":{\"x\":9,\"y\":0},\"lost\":null,",
                "events", every_field_type(PLAIN_LAYOUT));
}

Test(events, times_are_in_the_recordings_zone_and_have_seconds_only_where_needed)
{
    static const struct {
        int64_t ms;
        const char *text;
    } times[] = {
        {0, "\"1969-12-31T20:30-03:30\""},
        {1, "\"1969-12-31T20:30:00.001-03:30\""},
        {-1, "\"1969-12-31T20:29:59.999-03:30\""},
        {7000, "\"1969-12-31T20:30:07-03:30\""},
        {253402313400000, "\"+10000-01-01T00:00-03:30\""},
    };
    struct chunk *c = chunk_begin((struct layout){.zone_ms = -210 * 60000});
    declare_event(c, "t.At", "at:long@Timestamp=MILLISECONDS_SINCE_EPOCH");
    for (size_t i = 0; i < COUNT_OF(times); i++)
        add_event(c, "t.At", FIELDS({"at", v_int(times[i].ms)}));
    const char *path = save_chunks("times.jfr", c);
    for (size_t i = 0; i < COUNT_OF(times); i++)
        expect_exit(0, times[i].text, "events", path);
}

static const char *mixed_events(void)
{
    struct chunk *c = chunk_begin(PLAIN_LAYOUT);
    add_sample(c, (struct sample){FRAMES("A.a()V", "A.b()V", "A.c()V", "A.d()V", "A.e()V", "A.f()V",
                                         "A.g()V")});
    add_sample(c, (struct sample){
                      .event = "jdk.ThreadPark", .thread = "worker", .at_ms = 3000, .times = 2});
    add_sample(c, (struct sample){.thread = "worker", .at_ms = 6000, .times = 4});
    return save_chunks("mixed.jfr", c);
}

#define count_in_events(word, ...) count_in_output(word, ARGS("events", __VA_ARGS__))

static int count_in_output(const char *word, const char *const *arguments)
{
    struct outcome outcome = run_with((struct streams){0}, arguments);
    cr_expect(outcome.status == 0 && !*outcome.err, "%s", outcome.err);
    int count = 0;
    for (const char *at = outcome.out; (at = strstr(at, word)); at++)
        count++;
    outcome_free(&outcome);
    return count;
}

Test(events, are_chosen_by_type_thread_and_time)
{
    const char *path = mixed_events();
    cr_expect_eq(count_in_events("\n", path), 7);
    cr_expect_eq(count_in_events("\n", path, "--event", "jdk.Thread*"), 2);
    cr_expect_eq(count_in_events("\n", path, "--event", "ExecutionSample"), 5);
    cr_expect_eq(count_in_events("\n", path, "--event", "*Sample,Thread?ark,jdk.ThreadPark"), 7);
    cr_expect_eq(count_in_events("\n", path, "--thread", "^work"), 6);
    cr_expect_eq(count_in_events("\n", path, "--from", "1s", "--to", "-5s"), 2);
    expect_exit(0, "keeps no event out of 7", "events", path, "--thread", "nobody");
    expect_exit(0, "no.Such", "events", path, "--event", "no.Such");
    expect_exit(2, "events takes no --include", "events", path, "--include", "A");
    expect_exit(2, "it has json, ndjson", "events", path, "-f", "csv");
}

Test(events, stacks_have_five_frames_unless_asked)
{
    const char *path = mixed_events();
    cr_expect_eq(count_in_events("\"type\":\"JIT compiled\"", path), 5);
    cr_expect_eq(count_in_events("lineNumber", path, "--stack-depth", "2"), 2);
    cr_expect_eq(count_in_events("lineNumber", path, "--stack-depth", "0"), 7);
}

static const char *ring_of(uint64_t nodes, const char *fields)
{
    struct chunk *c = chunk_begin(PLAIN_LAYOUT);
    declare_type(c, "t.Node", fields);
    declare_event(c, "t.Ring", "node:t.Node*");
    for (uint64_t id = 1; id <= nodes; id++) {
        struct value next = v_key(id % nodes + 1);
        define_constant(c, "t.Node", id, v_struct({"id", v_int(id)}, {"next", next}));
    }
    add_event(c, "t.Ring", FIELDS({"node", v_key(1)}));
    add_event(c, "t.Ring", FIELDS({"node", v_key(2)}));
    add_event(c, "t.Ring", FIELDS({"node", v_null()}));
    return save_chunks("ring.jfr", c);
}

Test(events, a_constant_that_leads_back_to_itself_ends_in_null)
{
    const char *path = ring_of(2, "id:int next:t.Node*");
    expect_exit(0, "{\"id\":1,\"next\":{\"id\":2,\"next\":null}}}}\n", "events", path);
    expect_exit(0, "{\"id\":2,\"next\":{\"id\":1,\"next\":null}}}}\n", "events", path);
}

Test(events, an_endless_chain_is_damage_that_spares_other_events)
{
    const char *path = ring_of(5000, "id:int next:t.Node*");
    expect_exit(3, "nested too deeply", "events", path);
    expect_exit(3, "\"node\":null}}\n", "events", path);
}

Test(events, a_saved_profile_has_none)
{
    expect_exit(0, "", "-f", jfrf_format_describe(JFRF_FORMAT_SAVED)->name, "-o",
                scratch_path("saved"), mixed_events());
    expect_exit(2, "use the recording", "events", scratch_path("saved"));
}

/* Both streams of a shell command, which must succeed. */
static const char *shell(const char *program, const char *rest, const char *path)
{
    char command[8192];
    snprintf(command, sizeof command, "exec 2>&1; in='%s'; { '%s/%s' %s", path, BUILD_DIR, program,
             rest);
    FILE *pipe = popen(command, "r"); /* NOLINT(cert-env33-c): the test made the command */
    cr_assert(pipe);
    struct bytes out = {0};
    put_bytes(&out, command, fread(command, 1, sizeof command, pipe));
    cr_expect_eq(pclose(pipe), 0, "%s", out.data);
    return (const char *)kept(out).data;
}

Test(events, end_quietly_under_head)
{
    cr_expect_str_eq(shell("jfrframes",
                           "events \"$in\"; echo \" $?\" >&2; } | head -c 8 >/dev/null",
                           SAMPLE_PATH("orders.jfr")),
                     " 0\n");
}

Test(info, lists_chunks_writers_and_events)
{
    struct bytes first = recording_with((struct layout){.start_ms = DEFAULT_START_MS}, 1200);
    struct chunk *c =
        chunk_begin((struct layout){FORMAT_2_0, .start_ms = DEFAULT_START_MS + 10000});
    pose_as_async_profiler(c, "cpu", "10000000");
    declare_event(c, "t.Odd\033[2J", "");
    add_raw_event(c, type_id(c, "t.Odd\033[2J"), "\x01", 1);
    struct bytes second = {0};
    chunk_end(c, &second);
    const char *path = scratch_file("two.jfr", JOIN(first, kept(second)));

    cJSON *info = json_report("info", path);
    cr_expect_str_eq(json_text(info, "schema"), "jfrframes-info/1");
    const cJSON *jvm = json_row(info, "chunks", "version", "2.1");
    const cJSON *profiler = json_row(info, "chunks", "version", "2.0");
    cr_expect_str_eq(json_text(jvm, "writer"), "JVM");
    cr_expect(strstr(json_text(profiler, "writer"), "async-profiler"));
    cr_expect_eq(json_int(jvm, "bytes"), (int64_t)first.size);
    cr_expect_eq(json_int(profiler, "offset"), (int64_t)first.size);
    cr_expect_eq(json_int(profiler, "start_ms"), DEFAULT_START_MS + 10000);
    cr_expect_eq(json_int(profiler, "duration_ms"), 10000);
    const cJSON *odd = json_row(info, "recording.events", "type", "t.Odd\033[2J");
    cr_expect(json_int(odd, "count") == 1 && json_int(odd, "bytes") >= 3);
    cJSON_Delete(info);

    for (const char *const *words = ARGS("2.1      2023-11-14 22:13:20", "2 in all", " 1,200 ");
         *words; words++)
        expect_exit(0, *words, "info", path);
    cr_expect_eq(count_in_output("\033", ARGS("info", path)), 0);
    expect_exit(0, "--top 0 lists them all", "info", "--top", "1", path);
    expect_exit(2, "it has text, json", "info", "-f", "pprof", path);
}

Test(examples, a_pushed_stream_gives_the_report)
{
    struct chunk *c = jvm_chunk();
    add_leaves(c, "a/B.pushed()V", 3, 0);
    struct bytes packed = packed_by(put_zstd, kept(read_file(save_chunks("plain.jfr", c))));
    cr_expect(strstr(shell("samples/02-push", "<\"$in\"; }", scratch_file("packed", packed)),
                     "B.pushed"));
}

Test(examples, own_samples_give_collapsed_stacks)
{
    cr_expect_str_eq(shell("samples/03-own-samples", "; }", ""),
                     "shop.Main.main_[0];shop.Report.pack_[j] 25\n"
                     "shop.Main.main_[0];shop.Report.pack_[j];deflate 75\n");
}

Test(examples, the_backend_writes_a_stack_and_a_span_id_once)
{
    struct chunk *c = jvm_chunk();
    declare_type(c, "jdk.jfr.Contextual", "");
    declare_event(c, "shop.Request",
                  "duration:long@Timespan=TICKS eventThread:java.lang.Thread* "
                  "spanId:long@Contextual");
    add_event(c, "shop.Request",
              FIELDS({"startTime", v_time(c, 0)}, {"duration", v_span(c, 50)},
                     {"eventThread", v_thread(c, "main")}, {"spanId", v_int(71)}));
    add_sample(c, (struct sample){FRAMES("shop/Till.sell()V"), .at_ms = 1, .times = 2});
    const char *said =
        shell("samples/06-backend", "\"$in\" 2>/dev/null; } | grep -Eo '^[a-z]+|shop.*|spanId.*'",
              save_chunks("shop.jfr", c));
    cr_expect_str_eq(
        said, "chunk\nmethod\nshop.Till.sell\nstack\nthread\ncontext\nspanId=71\nsample\nsample\n");
}

Test(examples, a_custom_event_is_read_by_its_fields)
{
    struct chunk *c = jvm_chunk();
    declare_event(c, "shop.Order",
                  "duration:long@Timespan=TICKS stackTrace:jdk.types.StackTrace* "
                  "customer:java.lang.String");
    add_event(c, "shop.Order",
              FIELDS({"duration", v_span(c, 12)}, {"customer", v_text("web")},
                     {"stackTrace", v_stack(c, FRAME_LIST("shop/Till.sell()V"), false)}));
    add_event(c, "shop.Order", FIELDS({"customer", v_null()}));
    cr_expect_str_eq(shell("samples/04-custom-event", "\"$in\" shop.Order customer; }",
                           save_chunks("shop.jfr", c)),
                     "12.000 ms web in sell\n0.000 ms - in -\n");
}
