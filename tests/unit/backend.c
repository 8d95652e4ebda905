/* What a profiler's backend gets from `on_sample`: several profiles, ids and fields. */
#include "support/inputs.h"
#include "support/outputs.h"
#include "support/reports.h"

#include <criterion/criterion.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define WORK FRAMES("a/App.work()V:7")
#define CPU JFRF_PROFILE_BIT(JFRF_PROFILE_CPU)
#define WALL JFRF_PROFILE_BIT(JFRF_PROFILE_WALL)
#define ALLOC JFRF_PROFILE_BIT(JFRF_PROFILE_ALLOC)
#define LOCK JFRF_PROFILE_BIT(JFRF_PROFILE_LOCK)
#define MAIN JFRF_PROFILE_BIT(JFRF_PROFILE_AUTO)
#define add(c, type, ...)                                                                          \
    add_sample(c, (struct sample){WORK, .event = (type), .with = FIELDS(__VA_ARGS__)})

static char logged[4096];
static jfrf_profile *profile;

#define LOG(...) snprintf(logged + strlen(logged), sizeof logged - strlen(logged), __VA_ARGS__)

static bool log_weight(void *user, const jfrf_sample *sample)
{
    (void)user;
    const bool is_time = sample->unit == JFRF_UNIT_NANOSECONDS;
    LOG("%s=%" PRIu64 "%s ", jfrf_profile_kind_name(sample->profile),
        sample->weight / (is_time ? MS : 1), is_time ? "ms" : "");
    return true;
}

static jfrf_status stream(const char *path, jfrf_options options)
{
    *logged = '\0';
    jfrf_profile_free(profile);
    options.size = sizeof options;
    options.on_sample = options.on_sample ? options.on_sample : log_weight;
    return jfrf_read_path(path, &options, &profile, NULL);
}

#define expect_stream(path, expected, ...)                                                         \
    do {                                                                                           \
        cr_assert_eq(stream(path, (jfrf_options){__VA_ARGS__}), JFRF_OK);                          \
        cr_expect_str_eq(logged, expected, "%s", logged);                                          \
    } while (0)

static bool has_warning(const char *words)
{
    const char *warning;
    for (size_t i = 0; (warning = jfrf_profile_warning(profile, i)); i++)
        if (strstr(warning, words))
            return true;
    return false;
}

static const char *rival_samplers(void)
{
    struct chunk *c = jvm_chunk();
    add_sample(c, (struct sample){WORK});
    add(c, "jdk.CPUTimeSample", {"samplingPeriod", v_span(c, 4)});
    add(c, "jdk.ObjectAllocationInNewTLAB", {"tlabSize", v_int(4000)});
    add(c, "jdk.ObjectAllocationOutsideTLAB", {"allocationSize", v_int(90000)});
    add(c, "jdk.ObjectAllocationSample", {"weight", v_int(555)});
    add(c, "jdk.JavaMonitorEnter", {"duration", v_span(c, 30)});
    return save_chunks("rivals.jfr", c);
}

Test(backend, each_profile_comes_from_one_sampler_at_any_detail)
{
    const char *path = rival_samplers();
    for (jfrf_detail detail = JFRF_DETAIL_FACTS; detail <= JFRF_DETAIL_TICKS; detail++) {
        expect_stream(path, "cpu=4ms alloc=4000 alloc=90000 lock=30ms ", .detail = detail,
                      .profiles = CPU | ALLOC | LOCK);
        expect_stream(path, "cpu=4ms ", .detail = detail, .profiles = MAIN);
        expect_stream(path, "cpu=4ms cpu=10ms ", .detail = detail);
        expect_stream(path, "lock=30ms alloc=555 ", .detail = detail, .profiles = MAIN | LOCK,
                      .event = "jdk.ObjectAllocationSample");
    }
}

Test(backend, a_profilers_settings_split_cpu_from_wall_clock)
{
    struct chunk *c = profiler_chunk("cpu");
    add_setting(c, "jdk.ExecutionSample", "wall", "200000000");
    add_sample(c, (struct sample){WORK, .state = "STATE_DEFAULT"});
    add_sample(c, (struct sample){WORK, .state = "STATE_SLEEPING"});
    const char *path = save_chunks("a.jfr", c);
    expect_stream(path, "cpu=10ms wall=200ms ", .profiles = CPU | WALL);
    expect_stream(path, "wall=200ms ", .profiles = WALL);
}

Test(backend, two_writers_of_the_same_time_give_one_or_a_warning)
{
    for (int profiler_is_first = 0; profiler_is_first < 2; profiler_is_first++) {
        struct chunk *jvm = jvm_chunk(), *profiler = profiler_chunk("alloc");
        add(jvm, "jdk.ObjectAllocationInNewTLAB", {"tlabSize", v_int(1000)});
        add(profiler, "jdk.ObjectAllocationInNewTLAB", {"tlabSize", v_int(1024)});
        const char *path = profiler_is_first ? save_chunks("a.jfr", profiler, jvm)
                                             : save_chunks("a.jfr", jvm, profiler);
        expect_stream(path, profiler_is_first ? "alloc=1024 " : "alloc=1000 alloc=1024 ",
                      .profiles = ALLOC);
        cr_expect_eq(has_warning("both were given"), !profiler_is_first);
    }
}

Test(backend, nothing_is_silently_empty)
{
    const char *path = rival_samplers(), *list = "ExecutionSample,jdk.JavaMonitor*";
    expect_stream(path, "cpu=10ms lock=30ms ", .detail = JFRF_DETAIL_FACTS, .event = list);
    expect_stream(path, "", .detail = JFRF_DETAIL_FACTS, .profiles = WALL);
    cr_expect(has_warning("there are no wall samples"));
    expect_stream(path, "", .detail = JFRF_DETAIL_FACTS, .event = "jdk.Nothing");
    cr_expect(has_warning("jdk.Nothing"));
    expect_stream(path, "", .detail = JFRF_DETAIL_FACTS, .thread = ARGS("nobody"));
    cr_expect(has_warning("nobody"));

    const jfrf_options refused[] = {
        {.event = list},
        {.profiles = JFRF_PROFILE_BIT(JFRF_PROFILE_UNFREED)},
        {.profiles = JFRF_PROFILE_BIT(30)},
        {.detail = JFRF_DETAIL_FACTS, .profiles = CPU, .profile = JFRF_PROFILE_ALLOC},
    };
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        cr_expect_eq(stream(path, refused[i]), JFRF_INVALID_ARGUMENT, "%zu", i);
    const jfrf_options no_callback = {sizeof no_callback, .profiles = CPU};
    cr_expect_eq(jfrf_read_path(path, &no_callback, &profile, NULL), JFRF_INVALID_ARGUMENT);
}

enum { STACKS = 40, DEEPEST = 6, SAMPLES = 300 };

/* A caller that keeps only what the ids allow. A method's name is one letter. */
struct cache {
    uint64_t generation;
    char methods[64], threads[8], stacks[2 * STACKS + 1][DEEPEST + 1], last[DEEPEST + 1];
    char (*expected)[DEEPEST + 1]; /* by the sample's time */
    size_t samples, with_frames;
};

static void cache_stack(struct cache *cache, const jfrf_sample *sample)
{
    char *stack = cache->last;
    for (size_t depth = sample->shared_frames; depth < sample->frame_count; depth++) {
        const size_t i = sample->frame_count - 1 - depth;
        cr_assert_lt(sample->method_ids[i], sizeof cache->methods);
        char *method = &cache->methods[sample->method_ids[i]];
        if (!*method)
            *method = *jfrf_sample_frame(sample, i)->name;
        stack[depth] = *method;
    }
    stack[sample->frame_count] = '\0';
    if (!*cache->stacks[sample->stack_id])
        memcpy(cache->stacks[sample->stack_id], stack, sizeof cache->last);
    cache->with_frames++;
}

static bool check_ids(void *user, const jfrf_sample *sample)
{
    struct cache *cache = user;
    cr_assert_geq(sample->generation, cache->generation);
    if (sample->generation > cache->generation)
        memset(cache, 0, offsetof(struct cache, expected));
    cache->generation = sample->generation;
    cr_assert(sample->stack_id < COUNT_OF(cache->stacks) &&
              sample->thread_id < sizeof cache->threads);
    if (sample->frame_count)
        cache_stack(cache, sample);
    if (!cache->threads[sample->thread_id])
        cache->threads[sample->thread_id] = *sample->thread;
    const int64_t ms = sample->time_ns / MS - DEFAULT_START_MS;
    cr_assert_str_eq(cache->stacks[sample->stack_id], cache->expected[ms]);
    cr_assert_eq(cache->threads[sample->thread_id], 'x' + ms % 3);
    cache->samples++;
    return true;
}

static void add_random_samples(struct chunk *c, uint64_t seed, int first_ms,
                               char (*expected)[DEEPEST + 1])
{
    static const char *const methods[] = {"p/C.a()V", "p/C.b()V:3", "p/C.c()V:4", "p/C.b()V:9"};
    for (int ms = first_ms; ms < first_ms + SAMPLES; ms++) {
        uint64_t bits = ((seed + (uint64_t)ms * 7) % STACKS + seed) * 0x9E3779B97F4A7C15 >> 32;
        const size_t depth = bits % DEEPEST + 1;
        const char *frames[DEEPEST + 1] = {0};
        for (size_t i = 0; i < depth; i++) {
            frames[depth - 1 - i] = methods[(bits >>= 2) % 4];
            expected[ms][i] = frames[depth - 1 - i][strlen("p/C.")];
        }
        add_sample(c, (struct sample){frames, .at_ms = ms,
                                      .event = ms % 3 ? NULL : "jdk.JavaMonitorEnter",
                                      .thread = (char[]){(char)('x' + ms % 3), 0}});
    }
}

Test(backend, ids_and_shared_frames_rebuild_every_stack_in_any_layout)
{
    for (uint64_t seed = 1; seed <= 12; seed++) {
        char expected[2 * SAMPLES][DEEPEST + 1] = {0};
        struct chunk *chunks[2];
        for (int i = 0; i < 2; i++) {
            chunks[i] = chunk_begin(random_layout(seed + 100 * (uint64_t)i));
            pose_as_hotspot(chunks[i], "10 ms");
            add_random_samples(chunks[i], seed + (uint64_t)i, i * SAMPLES, expected);
        }
        const char *path = save_chunks("a.jfr", chunks[0], chunks[1]);
        for (int omits = 0; omits < 2; omits++) {
            struct cache cache = {.expected = expected};
            expect_stream(path, "", .detail = JFRF_DETAIL_FACTS, .profiles = CPU | LOCK,
                          .jobs = 1 + (unsigned)seed % 3, .omit_known_frames = omits,
                          .on_sample = check_ids, .user = &cache);
            cr_expect(cache.samples == 2 * SAMPLES && cache.generation == 2);
            cr_expect(omits ? cache.with_frames <= 4 * STACKS : cache.with_frames == 2 * SAMPLES);
        }
    }
}

static bool log_fields(void *user, const jfrf_sample *sample)
{
    (void)user;
    for (size_t i = 0; i < sample->field_count; i++) {
        LOG("%s=%s ", sample->fields[i].name, sample->fields[i].value);
        cr_expect_eq(jfrf_sample_field(sample, sample->fields[i].name), sample->fields[i].value);
    }
    cr_expect_null(jfrf_sample_field(sample, "nothing"));
    LOG("| ");
    return true;
}

static const char *two_requests(void)
{
    struct chunk *c = jvm_chunk();
    declare_type(c, "jdk.jfr.Contextual", "");
    declare_event(c, "shop.Request",
                  "duration:long@Timespan=TICKS eventThread:java.lang.Thread* "
                  "endpoint:java.lang.String@Contextual spanId:long@Contextual");
    for (int i = 0; i < 2; i++) {
        add_event(c, "shop.Request",
                  FIELDS({"startTime", v_time(c, 100 * i)}, {"duration", v_span(c, 50)},
                         {"eventThread", v_thread(c, "main")},
                         {"endpoint", v_text(i ? "=\"pay\"\n" : "/cart")},
                         {"spanId", v_int(70 + i)}));
        add_sample(c, (struct sample){FRAMES("a/B.le;af()V:3[Inlined]", "a/B.main()V:9"),
                                      .at_ms = 100 * i + 10, .truncated = i});
    }
    add_sample(c, (struct sample){.at_ms = 900});
    return save_chunks("requests.jfr", c);
}

Test(backend, a_sample_has_the_fields_of_its_span_past_any_limit_on_values)
{
    const char *path = two_requests();
    expect_stream(path, "endpoint=/cart spanId=70 | endpoint==\"pay\"\n spanId=71 | | ",
                  .on_sample = log_fields, .context_fields = true, .limit = ARGS("field-values=1"));
    expect_stream(path, "spanId=70 | ", .on_sample = log_fields, .fields = ARGS("spanId"),
                  .where = ARGS("endpoint=cart"), .detail = JFRF_DETAIL_FACTS);
    expect_stream(path, "| | | ", .on_sample = log_fields);
}

Test(backend, fields_are_not_carried_into_the_next_generation)
{
    struct chunk *chunks[] = {jvm_chunk(), jvm_chunk()};
    for (int i = 0; i < 2; i++)
        add(chunks[i], "jdk.SocketRead", {"host", v_text(i ? "cache" : "db")});
    expect_stream(save_chunks("a.jfr", chunks[0], chunks[1]), "host=db | host=cache | ",
                  .on_sample = log_fields, .fields = ARGS("host"), .detail = JFRF_DETAIL_FACTS);
}

Test(sample_rows, a_semicolon_in_a_class_is_no_end_of_a_frame)
{
    struct chunk *c = jvm_chunk();
    add_sample(c, (struct sample){FRAMES("a/C;D.run()V", "a/B.main()V")});
    expect_exit(0, "\"a.B.main;a.C\\u003bD.run\"\n", "--by", "sample", "-fcsv",
                save_chunks("a.jfr", c));
}

Test(sample_rows, csv_has_a_row_for_each_sample)
{
    const char *path = two_requests();
    expect_exit(0,
                "time_ns,profile,event,is_profiler,thread,thread_id,state,class,count,weight,unit,"
                "leaf_type,"
                "leaf,endpoint,fields,truncated,stack,host\n1700000000010000000,\"cpu\",",
                "--by", "sample", "-fcsv", "--label", "host=a", path);
    expect_exit(
        0,
        ",1,10000000,\"nanoseconds\",\"INLINED\",\"a.B.le\\u003baf:3\",\"'=\"\"pay\"\"\\u000a\","
        "\"{\"\"endpoint\"\":\"\"=\\\"\"pay\\\"\"\\n\"\",\"\"spanId\"\":\"\"71\"\"}\",true,"
        "\"a.B.main:9;a.B.le\\u003baf:3\"\n",
        "--by", "sample", "-fcsv", "--lines", path);
    expect_exit(
        0,
        "\"leaf\":\"\",\"endpoint\":\"\",\"fields\":\"{}\",\"truncated\":false,\"stack\":\"\"}\n",
        "--by", "sample", "-fndjson", path);
    const char *own_field = "{\\\"tlabSize\\\":\\\"4000\\\"}";
    expect_exit(0, own_field, "--by=sample", "-fndjson", "--profile=alloc", "--field=tlabSize",
                rival_samplers());
}

Test(sample_rows, refuse_what_they_have_no_place_for)
{
    const char *path = two_requests();
    expect_exit(2, "CSV or NDJSON", "--by", "sample", path);
    expect_exit(2, "no --top", "--by", "sample", "-fcsv", "--top", "3", path);
    expect_exit(2, "diff takes no --by sample", "diff", "--by", "sample", path, path);
    expect_exit(2, "a column of this name", "--by", "sample", "-fcsv", "--label", "stack=a", path);
    expect_exit(2, "redacted", "--by", "sample", "-fcsv", "--redact", path);
    expect_exit(2, "takes no --field", "--field", "spanId", path);
    expect_exit(4, "INLINED", "--by", "sample", "-fcsv", "--fail-on", "INLINED>5", path);
    path = SAMPLE_PATH("orders.jfr");
    struct outcome full =
        run_with((struct streams){.out = "/dev/full"}, ARGS("--by", "sample", "-fcsv", path));
    cr_expect(full.status == 1 && strstr(full.err, "No space left"), "%s", full.err);
    outcome_free(&full);
}

Test(sample_rows, a_writer_refuses_wrong_calls)
{
    struct bytes out = {0};
    const jfrf_output csv = {sizeof csv, append_output, &out, .format = JFRF_FORMAT_CSV};
    const jfrf_options omitting = {sizeof omitting, .on_sample = jfrf_sample_writer_add,
                                   .omit_known_frames = true};
    jfrf_sample_writer *writer;
    cr_expect_eq(jfrf_sample_writer_new(&omitting, &csv, &writer, NULL), JFRF_INVALID_ARGUMENT);
    cr_expect_eq(jfrf_sample_writer_new(NULL, NULL, &writer, NULL), JFRF_INVALID_ARGUMENT);
    cr_expect_eq(jfrf_sample_writer_flush(NULL, NULL), JFRF_INVALID_ARGUMENT);
    cr_assert_eq(jfrf_sample_writer_new(NULL, &csv, &writer, NULL), JFRF_OK);
    cr_expect_not(jfrf_sample_writer_add(writer, &(jfrf_sample){.size = sizeof(jfrf_sample)}));
    cr_expect_eq(jfrf_sample_writer_flush(writer, NULL), JFRF_INVALID_ARGUMENT);
    jfrf_sample_writer_free(writer);
    jfrf_sample_writer_free(NULL);
}
