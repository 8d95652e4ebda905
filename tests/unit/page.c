/* The data in the HTML report. tests/page has the tests in a browser. */
#include "output/html/rows.h"
#include "support/builder.h"
#include "support/command.h"
#include "support/files.h"
#include "support/inputs.h"
#include "support/outputs.h"

#include <criterion/criterion.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum { STACKS = 60, DEEPEST = 6, METHODS = 3, TICK_MS = 20, LONGEST = 1 << 14 };

/* Root first. A letter is a method, which is interpreted if it is a capital. */
struct drawn_stack {
    char letters[DEEPEST + 1];
    unsigned times, at_ms;
    const char *thread;
};

static const char *record(const char *name, const struct drawn_stack *stacks, size_t count)
{
    struct bytes file = {0};
    struct chunk *c = chunk_begin(PLAIN_LAYOUT);
    pose_as_hotspot(c, "10 ms");
    for (size_t i = 0; i < count; i++) {
        char texts[DEEPEST][32];
        const char *frames[DEEPEST + 1] = {0};
        size_t depth = strlen(stacks[i].letters);
        for (size_t level = 0; level < depth; level++) {
            char letter = stacks[i].letters[level];
            snprintf(texts[level], sizeof *texts, "C.%c()V:%zu%s", letter | 0x20, i + 1,
                     letter & 0x20 ? "" : "[Interpreted]");
            frames[depth - 1 - level] = texts[level];
        }
        add_sample(c, (struct sample){.frames = frames,
                                      .times = stacks[i].times,
                                      .at_ms = stacks[i].at_ms,
                                      .thread = stacks[i].thread});
    }
    chunk_end(c, &file);
    const char *path = scratch_file(name, file);
    bytes_free(&file);
    return path;
}

static void draw_stacks(unsigned seed, struct drawn_stack *stacks)
{
    for (size_t i = 0; i < STACKS; i++) {
        stacks[i] = (struct drawn_stack){.times = 1 + (unsigned)rand_r(&seed) % 3};
        stacks[i].at_ms = (unsigned)rand_r(&seed) % 100;
        stacks[i].thread = rand_r(&seed) % 2 ? "main" : "worker";
        for (int level = rand_r(&seed) % DEEPEST; level >= 0; level--)
            stacks[i].letters[level] = "abcABC"[rand_r(&seed) % (2 * METHODS)];
    }
}

static cJSON *data_in(const char *page)
{
    static const char opening[] = "id=\"data\">";
    const char *start = strstr(page, opening) + strlen(opening);
    cJSON *data = cJSON_ParseWithLength(start, strcspn(start, "<"));
    cr_assert_not_null(data, "the data is not whole before the first `<`");
    return data;
}

static cJSON *data_of(struct outcome page)
{
    cr_assert_eq(page.status, 0, "%s", page.err);
    cJSON *data = data_in(page.out);
    outcome_free(&page);
    return data;
}

static const cJSON *side_of(const cJSON *data, int index)
{
    return cJSON_GetArrayItem(json_at(data, "samples.sides"), index);
}

struct column {
    uint8_t bytes[LONGEST];
    uLongf size, at;
};

static struct column column_at(const cJSON *object, const char *path)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    struct column packed = {0}, plain = {.size = LONGEST};
    unsigned value = 0, bits = 0;
    for (const char *digit = json_text(object, path); *digit && *digit != '='; digit++) {
        value = (value << 6 | (unsigned)(strchr(digits, *digit) - digits)) & 0xffff;
        bits += 6;
        if (bits >= 8)
            packed.bytes[packed.size++] = (uint8_t)(value >> (bits -= 8));
    }
    cr_assert_eq(uncompress(plain.bytes, &plain.size, packed.bytes, packed.size), Z_OK);
    return plain;
}

static uint64_t take(struct column *column)
{
    uint64_t value = 0;
    for (unsigned shift = 0;; shift += 7) {
        cr_assert_lt(column->at, column->size);
        const uint8_t byte = column->bytes[column->at++];
        value |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return value;
    }
}

static const char *text_at(const struct column *texts, uint64_t index)
{
    const char *text = (const char *)texts->bytes;
    while (index--)
        text += strlen(text) + 1;
    return text;
}

/* Spells each stack of a tree with the first letters of its methods, as drawn_stack does. */
static void read_tree(const cJSON *data, int side, char (*stacks)[DEEPEST + 1])
{
    const cJSON *tree = json_at(side_of(data, side), "tree");
    struct column dropped = column_at(tree, "dropped"), added = column_at(tree, "added"),
                  calls = column_at(tree, "calls"), methods = column_at(tree, "methods"),
                  types = column_at(tree, "types"), names = column_at(data, "samples.methods");
    char callees[128][2 * METHODS + 1] = {""}, path[DEEPEST + 2] = "^";
    for (size_t depth = 0; added.at < added.size; stacks++) {
        depth -= take(&dropped);
        for (uint64_t left = take(&added); left; left--) {
            char *known = callees[(size_t)path[depth]];
            uint64_t call = take(&calls);
            if (!call) {
                call = strlen(known) + 1;
                known[call - 1] = *text_at(&names, 2 * take(&methods) + 1);
                known[call - 1] ^= take(&types) == JFRF_INTERPRETED ? 0x20 : 0;
            }
            path[++depth] = known[call - 1];
        }
        snprintf(*stacks, sizeof *stacks, "%.*s", (int)depth, path + 1);
    }
}

/* Each drawn stack has a line of its own, and so a row. */
static void check_rows(const cJSON *data, int side, const struct drawn_stack *drawn, size_t count)
{
    char stacks[STACKS][DEEPEST + 1];
    read_tree(data, side, stacks);
    cr_assert_eq(json_int(side_of(data, side), "axis.startMs"), DEFAULT_START_MS);
    cr_assert_eq(json_int(side_of(data, side), "axis.tickMs"), TICK_MS);
    const cJSON *rows = json_at(side_of(data, side), "profiles")->child;
    struct column steps = column_at(rows, "stacks"), ticks = column_at(rows, "ticks"),
                  counts = column_at(rows, "counts"), weights = column_at(rows, "weights"),
                  threads = column_at(rows, "labels.thread"),
                  lines = column_at(rows, "labels.own-line"),
                  labels = column_at(data, "samples.labels");
    uint64_t seen = 0;
    for (uint64_t stack = 0, tick = 0; steps.at < steps.size;) {
        const uint64_t step = take(&steps),
                       index =
                           strtoul(strchr(text_at(&labels, take(&lines)), ':') + 1, NULL, 10) - 1;
        stack += step;
        tick = (step ? 0 : tick) + take(&ticks);
        cr_assert(index < count && !(seen >> index & 1));
        seen |= UINT64_C(1) << index;
        cr_assert_str_eq(stacks[stack], drawn[index].letters);
        cr_assert_str_eq(text_at(&labels, take(&threads)), drawn[index].thread);
        cr_assert_eq(tick, drawn[index].at_ms / TICK_MS);
        cr_assert_eq(take(&counts), drawn[index].times);
        cr_assert_eq(take(&weights), drawn[index].times * UINT64_C(10000000));
    }
    cr_assert_eq(seen, (UINT64_C(1) << count) - 1);
}

Test(page, every_sample_is_in_the_row_of_its_stack_thread_and_tick)
{
    for (unsigned seed = 1; seed <= 8; seed++) {
        struct drawn_stack stacks[STACKS];
        draw_stacks(seed, stacks);
        cJSON *data = data_of(run_command("-f", "html", record("a.jfr", stacks, STACKS)));
        check_rows(data, 0, stacks, STACKS);
        cJSON_Delete(data);
    }
}

Test(page, a_diff_has_the_samples_of_both_profiles)
{
    struct drawn_stack stacks[STACKS];
    draw_stacks(10, stacks);
    const char *a = record("a.jfr", stacks, 30), *b = record("b.jfr", stacks + 30, 30);
    cJSON *data = data_of(run_command("diff", "-f", "html", a, b));
    cr_expect_str_eq(json_text(data, "diff.schema"), "jfrframes-diff/1");
    check_rows(data, 0, stacks, 30);
    check_rows(data, 1, stacks + 30, 30);
    cJSON_Delete(data);
}

Test(page, neither_jobs_nor_the_order_of_inputs_changes_the_samples)
{
    struct drawn_stack stacks[STACKS];
    draw_stacks(9, stacks);
    const char *a = record("a.jfr", stacks, 30), *b = record("b.jfr", stacks + 30, 30);
    const char *sample = SAMPLE_PATH("orders.jfr");
    cJSON *one = data_of(run_command("-f", "html", "-j", "1", a, b, sample)),
          *other = data_of(run_command("-f", "html", "-j", "4", sample, b, a));
    cr_expect(cJSON_Compare(json_at(one, "samples"), json_at(other, "samples"), true));
    cJSON_Delete(one);
    cJSON_Delete(other);
}

static const char *save(struct chunk *c)
{
    struct bytes file = {0};
    chunk_end(c, &file);
    return scratch_file("a.jfr", kept(file));
}

Test(page, names_cannot_end_the_data_and_cut_stacks_share_a_root)
{
    struct chunk *c = chunk_begin(PLAIN_LAYOUT);
    add_sample(c, (struct sample){FRAMES("C.</script><!--()V"), .truncated = true});
    cJSON *data = data_of(run_command("-f", "html", save(c)));
    const struct column names = column_at(data, "samples.methods");
    cr_expect_str_eq(text_at(&names, 1), "[truncated]");
    cr_expect_str_eq(text_at(&names, 3), "</script><!--");
    cr_expect_str_eq(json_text(json_at(data, "report.methods")->child, "name"), "</script><!--");
    cJSON_Delete(data);
}

static const char *waits_of(int64_t duration_ms)
{
    struct chunk *c = chunk_begin((struct layout){.duration_ms = duration_ms});
    for (int64_t i = 0; i < 2; i++)
        add_sample(c, (struct sample){
                          FRAMES("a/Till.enter()V:7"), .event = "jdk.JavaMonitorEnter", .at_ms = 5,
                          .with = FIELDS({"duration", v_span(c, i ? 3 : duration_ms - 9)})});
    return save(c);
}

Test(page, ticks_widen_with_the_recording_and_a_long_wait_stays_one_row)
{
    static const struct {
        int64_t minutes, tick_ms;
    } cases[] = {{10, 20}, {20, 40}, {60, 200}, {8 * 60, 1000}, {24 * 60, 4000}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const int64_t ms = cases[i].minutes * 60000;
        cJSON *data = data_of(run_command("-f", "html", waits_of(ms)));
        cr_expect_eq(json_int(side_of(data, 0), "axis.tickMs"), cases[i].tick_ms);
        cr_expect_eq(json_int(side_of(data, 0), "axis.ticks"), ms / cases[i].tick_ms);
        const cJSON *rows = json_at(side_of(data, 0), "profiles")->child;
        struct column weights = column_at(rows, "weights"), offsets = column_at(rows, "offsets");
        cr_expect_eq(json_int(rows, "rows"), 2);
        cr_expect_eq(take(&weights), 3000000);
        cr_expect_eq(take(&weights), (uint64_t)(ms - 9) * 1000000);
        cr_expect_eq(take(&offsets), 5000000);
        cJSON_Delete(data);
    }
}

static const char *orders_as(jfrf_format format, jfrf_detail detail, size_t *size)
{
    jfrf_reader *reader = new_reader((jfrf_options){.detail = detail, .interval = "130ms"});
    cr_assert_eq(jfrf_reader_add_path(reader, SAMPLE_PATH("orders.jfr"), NULL), JFRF_OK);
    jfrf_profile *profile = finish_reader(reader);
    const struct bytes out = output_of(profile, format);
    jfrf_profile_free(profile);
    *size = out.size;
    return (const char *)out.data;
}

Test(page, ticks_change_no_other_output)
{
    for (jfrf_format format = 0; format < JFRF_FORMAT_HTML; format++) {
        size_t size, expected_size;
        const char *found = orders_as(format, JFRF_DETAIL_TICKS, &size),
                   *expected = orders_as(format, JFRF_DETAIL_ALL, &expected_size);
        cr_expect(size == expected_size && memcmp(found, expected, size) == 0, "format %d", format);
    }
}

Test(page, stacks_alone_give_a_page_without_time_or_threads)
{
    struct drawn_stack stacks[] = {{"aB", 3, 10, "main"}, {"aB", 4, 90, "worker"}};
    jfrf_reader *reader = new_reader((jfrf_options){.detail = JFRF_DETAIL_STACKS});
    cr_assert_eq(jfrf_reader_add_path(reader, record("a.jfr", stacks, 2), NULL), JFRF_OK);
    jfrf_profile *profile = finish_reader(reader);
    cJSON *data = data_in(output_text(profile, JFRF_FORMAT_HTML));
    const cJSON *rows = json_at(side_of(data, 0), "profiles")->child;
    struct column counts = column_at(rows, "counts");
    cr_expect(cJSON_IsNull(json_at(side_of(data, 0), "axis")));
    cr_expect(!cJSON_HasObjectItem(json_at(rows, "labels"), "thread"));
    cr_expect_eq(take(&counts), 7);
    cJSON_Delete(data);
    jfrf_profile_free(profile);
}

Test(page, charts_have_the_readings_of_each_second)
{
    struct chunk *c = chunk_begin(PLAIN_LAYOUT);
    pose_as_hotspot(c, "10 ms");
    declare_event(c, "jdk.JavaThreadStatistics", "activeCount:long");
    for (int64_t i = 0; i < 4; i++) {
        add_event(c, "jdk.JavaThreadStatistics",
                  FIELDS({"startTime", v_time(c, 500 * i)}, {"activeCount", v_int(10 + 2 * i)}));
        add_event(c, "jdk.GarbageCollection",
                  FIELDS({"startTime", v_time(c, 500 * i)}, {"sumOfPauses", v_span(c, 100 * i)}));
    }
    cJSON *data = data_of(run_command("-f", "html", save(c)));
    static const char *const expected[][2] = {{"threads", "[11,15]"}, {"pauses", "[0.1,0.5]"}};
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        const cJSON *series = json_row(side_of(data, 0), "series", "name", expected[i][0]);
        char *values = cJSON_PrintUnformatted(json_at(series, "values"));
        cr_expect_str_eq(values, expected[i][1]);
        cr_expect_eq(json_at(series, "startMs")->child->valuedouble, (double)DEFAULT_START_MS);
        cJSON_free(values);
    }
    cJSON_Delete(data);
}

/* Kinds of rows take turns, which picks at even steps would follow. One kind is heavy, and one has
 * no weight. Each number of rows gives other picks, and their errors must cancel. */
Test(page, thinning_is_unbiased)
{
    enum { ROWS = 4000, KINDS = 4, TRIALS = 200 };
    static const jfrf_amount kinds[KINDS] = {{1, 10}, {1, 10}, {3, 500}, {1, 0}};
    static struct jfrf_page_row items[ROWS];
    for (size_t i = 0; i < ROWS; i++)
        items[i] = (struct jfrf_page_row){.amount = kinds[i % KINDS], .period = 1};
    jfrf_page_rows rows = {items, ROWS, ROWS};
    double estimates[KINDS] = {0};
    for (size_t most = 300; most < 300 + TRIALS; most++) {
        const size_t kept = jfrf_rows_thin(&rows, most);
        cr_assert(kept <= most + 1 && kept > most / 2, "%zu of %zu", kept, most);
        for (size_t i = 0; i < ROWS; i++)
            estimates[i % KINDS] += items[i].times;
    }
    for (size_t kind = 0; kind < KINDS; kind++)
        cr_expect_lt(fabs(estimates[kind] / TRIALS * KINDS / ROWS - 1), 0.04, "kind %zu: %f", kind,
                     estimates[kind] / TRIALS);
    cr_expect_eq(jfrf_rows_thin(&rows, ROWS), ROWS);
}

static void expect_same_parts(const char *recording, const char *const *paths)
{
    const char *saved = scratch_path("saved.jfrp");
    struct outcome saving = run_command("-o", saved, recording);
    outcome_free(&saving);
    cJSON *expected = data_of(run_command("-f", "html", recording)),
          *found = data_of(run_command("-f", "html", saved));
    cr_expect_eq(json_int(side_of(found, 0), "axis.tickMs"), 1000);
    for (cJSON **data = (cJSON *[]){expected, found, NULL}; *data; data++) {
        cJSON *side = json_at(*data, "samples.sides")->child;
        cJSON_DeleteItemFromObject(side, "axis");
        cJSON_DeleteItemFromObject(json_at(side, "profiles")->child, "ticks");
        cJSON_AddItemToObject(*data, "side", cJSON_Duplicate(side, true));
    }
    for (; *paths; paths++)
        cr_expect(cJSON_Compare(json_at(found, *paths), json_at(expected, *paths), true), "%s",
                  *paths);
    cJSON_Delete(expected);
    cJSON_Delete(found);
}

/* Wider ticks join rows, unless the samples are on whole seconds. */
Test(page, that_of_a_saved_profile_differs_only_in_its_ticks)
{
    struct drawn_stack stacks[STACKS];
    draw_stacks(1, stacks);
    for (size_t i = 0; i < STACKS; i++)
        stacks[i].at_ms = stacks[i].at_ms / 10 * 1000;
    expect_same_parts(record("a.jfr", stacks, STACKS), ARGS("report", "samples"));
    expect_same_parts(SAMPLE_PATH("orders.jfr"), ARGS("report", "samples.types", "samples.methods",
                                                      "side.series", "side.tree"));
}
