/* What the builder wrote is what the command reads, however it was laid out. */
#include "support/builder.h"
#include "support/command.h"
#include "support/figures.h"
#include "support/files.h"

#include <criterion/criterion.h>
#include <stdio.h>

static const struct {
    const char *recorded, *reported;
} methods[] = {
    {"java/util/HashMap.put(I)V", "java.util.HashMap.put(I)V"},
    {"java/util/HashMap.put(J)V", "java.util.HashMap.put(J)V"},
    {"Main.main([Ljava/lang/String;)V", "Main.main([Ljava/lang/String;)V"},
    {"a/Größe.<init>()V", "a.Größe.<init>()V"},
    {"a/注文.𝛑()D", "a.注文.𝛑()D"},
};

static const struct {
    const char *recorded, *id;
} types[] = {
    {"Interpreted", "INTERPRETED"}, {"JIT compiled", "JIT_COMPILED"}, {"Inlined", "INLINED"},
    {"Native", "NATIVE"},           {"C1 compiled", "C1 COMPILED"},   {"", "UNKNOWN"},
};

enum { MAX_DEPTH = 12 };

static void add_random_sample(struct chunk *c, uint64_t *random, cJSON *figures)
{
    char texts[MAX_DEPTH][96];
    const char *frames[MAX_DEPTH + 1] = {0};
    bool seen[COUNT_OF(methods)] = {0};
    unsigned times = 1 + (unsigned)random_below(random, 3);
    size_t depth = random_below(random, MAX_DEPTH + 1);
    bool truncated = depth && !random_below(random, 5);

    add_figure(figures, times, "samples");
    add_figure(figures, depth ? 0 : times, "samples_without_stack");
    add_figure(figures, truncated ? times : 0, "samples_truncated");
    for (size_t i = 0; i < depth; i++) {
        size_t m = random_below(random, COUNT_OF(methods));
        size_t t = random_below(random, COUNT_OF(types));
        int line = (int)random_below(random, 300) - 1;
        snprintf(texts[i], sizeof texts[i], "%s:%d@%d[%s]", methods[m].recorded, line, line * 100,
                 types[t].recorded);
        frames[i] = texts[i];
        add_figure(figures, times, "frames %s", types[t].id);
        add_figure(figures, i ? 0 : times, "leaves %s", types[t].id);
        add_figure(figures, i ? 0 : times, "self %s", methods[m].reported);
        add_figure(figures, seen[m] ? 0 : times, "total %s", methods[m].reported);
        seen[m] = true;
    }
    add_sample(c, (struct sample){.frames = frames, .truncated = truncated, .times = times});
}

/* Each chunk has a layout of its own, so no id, key or field order carries over. */
static void add_random_chunks(struct bytes *file, uint64_t seed, size_t chunks, cJSON *figures)
{
    for (size_t i = 0; i < chunks; i++) {
        struct layout layout = random_layout(random_below(&seed, UINT64_MAX));
        layout.start_ms = DEFAULT_START_MS + 10000 * (int64_t)i;
        struct chunk *c = chunk_begin(layout);
        pose_as_hotspot(c, "20 ms");
        for (int n = 0; n < 20; n++)
            add_random_sample(c, &seed, figures);
        chunk_end(c, file);
    }
}

static void expect_read_as(struct bytes file, const cJSON *figures, const char *jobs,
                           const char *context)
{
    cJSON *report = json_report("--jobs", jobs, scratch_file("random.jfr", file));
    expect_profile(report, figures, context);
    cJSON_Delete(report);
}

Test(layouts, any_layout_gives_the_samples_that_were_written)
{
    for (unsigned seed = 0; seed < 60; seed++) {
        struct bytes file = {0};
        cJSON *figures = cJSON_CreateObject();
        add_random_chunks(&file, seed, 1 + seed % 3, figures);
        char context[32];
        snprintf(context, sizeof context, "seed %u", seed);
        expect_read_as(file, figures, "2", context);
        cJSON_Delete(figures);
        bytes_free(&file);
    }
}

Test(layouts, many_chunks_add_up_in_any_container_with_any_number_of_jobs)
{
    struct bytes plain = {0}, gzip = {0}, zstd = {0};
    cJSON *figures = cJSON_CreateObject();
    add_random_chunks(&plain, 1000, 40, figures);
    put_gzip(&gzip, plain);
    put_zstd(&zstd, plain);
    for (const char *const *jobs = ARGS("1", "2", "7"); *jobs; jobs++) {
        expect_read_as(plain, figures, *jobs, "plain");
        expect_read_as(gzip, figures, *jobs, "gzip");
        expect_read_as(zstd, figures, *jobs, "zstd");
    }
    cJSON_Delete(figures);
    bytes_free(&plain);
    bytes_free(&gzip);
    bytes_free(&zstd);
}

static cJSON *report_on(struct chunk *c)
{
    struct bytes file = {0};
    chunk_end(c, &file);
    cJSON *report = json_report(scratch_file("built.jfr", file));
    bytes_free(&file);
    return report;
}

Test(layouts, the_earliest_definition_of_a_key_holds)
{
    /* Keys that are far apart are indexed in another way. */
    const struct layout layouts[] = {{.checkpoints = 1}, {.checkpoints = 20}, {.key_step = 1000}};
    for (size_t i = 0; i < COUNT_OF(layouts); i++) {
        struct chunk *c = chunk_begin(layouts[i]);
        add_sample(c, (struct sample){FRAMES("A.first()V")});
        struct value key = intern_constant(c, "jdk.types.Symbol", v_text("first"));
        define_constant(c, "jdk.types.Symbol", (uint64_t)key.integer, v_text("second"));
        cJSON *report = report_on(c);
        cr_expect(json_row(report, "methods", "name", "first"), "layout %zu", i);
        cJSON_Delete(report);
    }
}

Test(layouts, undefined_keys_and_event_types_lose_no_sample)
{
    struct chunk *c = chunk_begin(PLAIN_LAYOUT);
    add_event(c, "jdk.ExecutionSample", FIELDS({"stackTrace", v_missing()}));
    add_raw_event(c, 732, "\xff\xff\xff", 3);
    add_sample(c, (struct sample){FRAMES("?[Inlined]", "A.main()V"), .times = 2});
    cJSON *report = report_on(c);
    cr_expect_eq(json_int(report, "profile.samples"), 3);
    cr_expect_eq(json_int(report, "profile.samples_without_stack"), 1);
    cr_expect_eq(json_int(json_row(report, "methods", "name", "[unknown]"), "self"), 2);
    cJSON_Delete(report);
}

Test(layouts, an_open_chunk_is_read_with_a_warning)
{
    struct chunk *c = chunk_begin((struct layout){.state = 5});
    pose_as_hotspot(c, "20 ms");
    add_sample(c, (struct sample){FRAMES("A.main()V"), .times = 4});
    cJSON *report = report_on(c);
    cr_expect_eq(json_int(report, "profile.samples"), 4);
    cr_expect_eq(cJSON_GetArraySize(json_at(report, "warnings")), 1);
    cJSON_Delete(report);
}
