/* The reader handles only the frames in which a stack differs from the last. These tests count
 * every frame of every sample, and expect the same. */
#include "support/forest.h"
#include "support/outputs.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})

enum { SEEDS = 4, INCLUDED = 12, EXCLUDED = 27 };
enum filter { NO_FILTER, BY_THREAD, BY_INCLUDE, BY_EXCLUDE, BY_TYPE, FILTERS };

static const jfrf_options filters[FILTERS] = {
    [BY_THREAD] = {.thread = LIST("worker")},
    [BY_INCLUDE] = {.include = LIST("m12")},
    [BY_EXCLUDE] = {.exclude = LIST("m27")},
    [BY_TYPE] = {.type = LIST("INLINED")},
};

struct trial {
    const struct forest *forest;
    uint64_t seed;
    enum filter filter;
    size_t next_sample; /* for a callback */
};

#define expect_count(t, amount, expected, what)                                                    \
    do                                                                                             \
        if ((amount).count != (expected) || (amount).weight != (expected)*FOREST_PERIOD_NS)        \
            cr_assert_fail("seed %d, filter %d: %s of %s is %d, not %d", (int)(t)->seed,           \
                           (int)(t)->filter, #amount, what, (int)(amount).count, (int)(expected)); \
    while (0)

static bool calls(const struct forest_stack *stack, unsigned method)
{
    for (size_t i = 0; i < stack->depth; i++)
        if (stack->frames[i].method == method)
            return true;
    return false;
}

static bool passes(const struct trial *t, size_t sample)
{
    const struct forest_stack *stack = t->forest->samples[sample].stack;
    switch (t->filter) {
    case BY_THREAD:
        return t->forest->samples[sample].is_in_worker;
    case BY_INCLUDE:
        return calls(stack, INCLUDED);
    case BY_EXCLUDE:
        return !calls(stack, EXCLUDED);
    case BY_TYPE:
        return stack->depth && stack->frames[stack->depth - 1].tier == IN_CALLER;
    default:
        return true;
    }
}

/* Tables. */

struct expected_row {
    uint64_t self, total, self_by_tier[TIERS];
    size_t last_sample; /* from 1 */
};

typedef struct expected_row expected_table[FOREST_METHODS][FOREST_LINES];

struct expected {
    uint64_t samples, without_stack, truncated, leaves[TIERS], frames[TIERS];
    expected_table methods, lines, application_lines;
};

static void add_total(struct expected_row *row, size_t sample)
{
    row->total += row->last_sample != sample + 1;
    row->last_sample = sample + 1;
}

static void add_self(struct expected_row *row, enum tier tier)
{
    row->self++;
    row->self_by_tier[tier]++;
}

static void count_sample(struct expected *e, const struct forest_stack *stack, size_t sample)
{
    e->samples++;
    if (!stack->depth) {
        e->without_stack++;
        return;
    }
    const struct forest_frame *leaf = &stack->frames[stack->depth - 1], *application = NULL;
    for (const struct forest_frame *frame = stack->frames; frame <= leaf; frame++) {
        e->frames[frame->tier]++;
        add_total(&e->methods[frame->method][0], sample);
        add_total(&e->lines[frame->method][frame->line], sample);
        application = frame->method >= 10 ? frame : application;
    }
    e->truncated += stack->is_truncated;
    e->leaves[leaf->tier]++;
    add_self(&e->methods[leaf->method][0], leaf->tier);
    add_self(&e->lines[leaf->method][leaf->line], leaf->tier);
    if (application)
        add_self(&e->application_lines[application->method][application->line], leaf->tier);
}

static enum tier tier_of(const jfrf_frame_type *type)
{
    enum tier tier = 0;
    while (tier < TIERS && strcmp(jfrf_frame_type_id(type), tier_ids[tier]) != 0)
        tier++;
    return tier;
}

static unsigned method_named(const struct trial *t, const char *class_name, const char *name)
{
    unsigned method = *name == 'm' ? (unsigned)strtoul(name + 1, NULL, 10) % FOREST_METHODS : 0;
    const char *whole = t->forest->names[method];
    size_t length = strlen(class_name);
    if (strncmp(whole, class_name, length) != 0 || strcmp(whole + length + !!method, name) != 0)
        cr_assert_fail("there is no method %s.%s", class_name, name);
    return method;
}

/* Clears `rows`. */
static void expect_table(const struct trial *t, const jfrf_profile *profile, jfrf_table table,
                         expected_table rows)
{
    const jfrf_row *row;
    for (size_t i = 0; (row = jfrf_profile_row(profile, table, i)); i++) {
        size_t line = 0;
        while (forest_lines[line] != row->line)
            cr_assert_lt(++line, FOREST_LINES);
        struct expected_row *e = &rows[method_named(t, row->class_name, row->name)][line];
        expect_count(t, row->self, e->self, row->name);
        if (table != JFRF_TABLE_APPLICATION_LINES)
            expect_count(t, row->total, e->total, row->name);
        for (size_t j = 0; j < row->type_count; j++) {
            enum tier tier = tier_of(row->self_by_type[j].type);
            expect_count(t, row->self_by_type[j].amount, tier < TIERS ? e->self_by_tier[tier] : 0,
                         row->name);
            e->self -= row->self_by_type[j].amount.count;
        }
        *e = (struct expected_row){.self = e->self};
    }
    for (size_t method = 0; method < FOREST_METHODS; method++)
        for (size_t line = 0; line < FOREST_LINES; line++)
            if (rows[method][line].self || rows[method][line].total)
                cr_assert_fail("table %d lacks samples of %s", table, t->forest->names[method]);
}

static void expect_tables(const struct trial *t, const jfrf_profile *profile)
{
    struct expected e = {0};
    for (size_t i = 0; i < FOREST_SAMPLES; i++)
        if (passes(t, i))
            count_sample(&e, t->forest->samples[i].stack, i);
    cr_assert(e.samples && (!t->filter || e.samples < FOREST_SAMPLES), "the filter tests nothing");

    const jfrf_summary *summary = jfrf_profile_summary(profile);
    cr_assert_not(summary->is_partial);
    expect_count(t, summary->samples, e.samples, "all");
    expect_count(t, summary->without_stack, e.without_stack, "all");
    expect_count(t, summary->truncated, e.truncated, "all");
    expect_count(t, summary->unfiltered, (uint64_t)FOREST_SAMPLES, "all");
    const jfrf_type_share *share;
    for (size_t i = 0; (share = jfrf_profile_frame_type(profile, i)); i++) {
        enum tier tier = tier_of(share->type);
        expect_count(t, share->self, tier < TIERS ? e.leaves[tier] : 0,
                     jfrf_frame_type_id(share->type));
        expect_count(t, share->frames, tier < TIERS ? e.frames[tier] : 0,
                     jfrf_frame_type_id(share->type));
    }
    expect_table(t, profile, JFRF_TABLE_METHODS, e.methods);
    expect_table(t, profile, JFRF_TABLE_APPLICATION_LINES, e.application_lines);
    if (summary->by == JFRF_BY_LINE)
        expect_table(t, profile, JFRF_TABLE_ROWS, e.lines);
}

/* Collapsed stacks. */

struct node {
    uint64_t self, by_tier[TIERS];
    struct node *callees[FOREST_METHODS];
};

static const char *suffix_of(const uint64_t *by_tier)
{
    uint64_t all = by_tier[IN_INTERPRETER] + by_tier[IN_C2] + by_tier[IN_CALLER] + by_tier[IN_C1];
    return 3 * by_tier[IN_CALLER] >= all        ? "_[i];"
           : 2 * by_tier[IN_C1] >= all          ? "_[1];"
           : 2 * by_tier[IN_INTERPRETER] >= all ? "_[0];"
                                                : "_[j];";
}

static void put_lines(const struct trial *t, const struct node *node, struct bytes *path,
                      struct bytes *out)
{
    size_t length = path->size;
    if (node->self && length) {
        char count[24];
        put_bytes(out, path->data, length - 1);
        put_bytes(out, count, (size_t)snprintf(count, sizeof count, " %d\n", (int)node->self));
    }
    for (size_t method = 0; method < FOREST_METHODS; method++) {
        const struct node *callee = node->callees[method];
        if (!callee)
            continue;
        path->size = length;
        put_bytes(path, t->forest->names[method], strlen(t->forest->names[method]));
        put_bytes(path, suffix_of(callee->by_tier), 5);
        put_lines(t, callee, path, out);
    }
}

static void expect_collapsed(const struct trial *t, const jfrf_profile *profile)
{
    size_t most_nodes = 1, used = 1;
    for (size_t i = 0; i < FOREST_STACKS; i++)
        most_nodes += t->forest->stacks[i].depth;
    struct node *nodes = calloc(most_nodes, sizeof *nodes);
    require(nodes, "out of memory");
    for (size_t i = 0; i < FOREST_SAMPLES; i++) {
        if (!passes(t, i))
            continue;
        const struct forest_stack *stack = t->forest->samples[i].stack;
        struct node *node = nodes;
        for (size_t level = 0; level < stack->depth; level++) {
            struct node **callee = &node->callees[stack->frames[level].method];
            node = *callee = *callee ? *callee : &nodes[used++];
            node->by_tier[stack->frames[level].tier]++;
        }
        node->self++;
    }
    struct bytes path = {0}, lines = {0};
    put_lines(t, nodes, &path, &lines);
    cr_assert(strcmp(output_text(profile, JFRF_FORMAT_COLLAPSED), (char *)lines.data) == 0,
              "seed %d, filter %d: collapsed stacks differ", (int)t->seed, (int)t->filter);
    bytes_free(&path);
    bytes_free(&lines);
    free(nodes);
}

/* Streamed samples. */

static bool is_frame(const struct trial *t, const jfrf_frame *given, struct forest_frame frame)
{
    return method_named(t, given->class_name, given->name) == frame.method &&
           given->line == forest_lines[frame.line] &&
           given->bci == (frame.method ? frame.bci : -1) && tier_of(given->type) == frame.tier;
}

static void pass_over_unwanted(struct trial *t)
{
    while (t->next_sample < FOREST_SAMPLES && !passes(t, t->next_sample))
        t->next_sample++;
}

static bool expect_sample(void *user, const jfrf_sample *given)
{
    struct trial *t = user;
    pass_over_unwanted(t);
    require(t->next_sample < FOREST_SAMPLES, "there are too many samples");
    struct forest_sample sample = t->forest->samples[t->next_sample++];
    const struct forest_stack *stack = sample.stack;
    bool is_same = given->frame_count == stack->depth &&
                   given->is_truncated == (stack->is_truncated && stack->depth) &&
                   strcmp(given->thread, sample.is_in_worker ? "worker" : "main") == 0;
    for (size_t i = 0; is_same && i < stack->depth; i++)
        is_same = is_frame(t, jfrf_sample_frame(given, i), stack->frames[stack->depth - 1 - i]);
    if (!is_same)
        cr_assert_fail("seed %d, filter %d: sample %zu differs", (int)t->seed, (int)t->filter,
                       t->next_sample - 1);
    return true;
}

/* Trials. */

static jfrf_profile *read_with(struct trial *t, struct bytes input, jfrf_options more)
{
    jfrf_options options = filters[t->filter];
    options.by = more.by;
    options.detail = more.detail;
    options.omit_lines = more.omit_lines;
    options.on_sample = more.on_sample;
    options.user = t;
    options.jobs = 1 + t->seed % 2;
    jfrf_reader *reader = new_reader(options);
    cr_assert_eq(jfrf_reader_add_buffer(reader, "forest", input.data, input.size, NULL), JFRF_OK);
    return finish_reader(reader);
}

static void try_forests(uint64_t first_seed, void (*check)(struct trial *))
{
    for (uint64_t seed = first_seed; seed < first_seed + SEEDS; seed++) {
        struct forest *forest = forest_grow(seed);
        for (enum filter filter = 0; filter < FILTERS; filter++)
            check(&(struct trial){forest, seed, filter, 0});
        forest_free(forest);
    }
}

static void check_tables(struct trial *t)
{
    for (jfrf_grouping by = JFRF_BY_METHOD; by <= JFRF_BY_LINE; by++) {
        jfrf_profile *profile = read_with(t, t->forest->recording, (jfrf_options){.by = by});
        expect_tables(t, profile);
        jfrf_profile_free(profile);
    }
}

static void check_collapsed(struct trial *t)
{
    jfrf_profile *profile =
        read_with(t, t->forest->recording, (jfrf_options){.detail = JFRF_DETAIL_STACKS});
    expect_collapsed(t, profile);
    jfrf_profile_free(profile);
}

static void check_stream(struct trial *t)
{
    jfrf_profile *profile =
        read_with(t, t->forest->recording, (jfrf_options){.on_sample = expect_sample});
    pass_over_unwanted(t);
    cr_assert_eq(t->next_sample, FOREST_SAMPLES);
    expect_tables(t, profile);
    jfrf_profile_free(profile);
}

static void check_saved(struct trial *t)
{
    jfrf_profile *whole = read_with(&(struct trial){.seed = t->seed}, t->forest->recording,
                                    (jfrf_options){.detail = JFRF_DETAIL_ALL});
    jfrf_profile *loaded =
        read_with(t, output_of(whole, JFRF_FORMAT_SAVED),
                  (jfrf_options){.by = JFRF_BY_LINE, .detail = JFRF_DETAIL_STACKS});
    expect_tables(t, loaded);
    expect_collapsed(t, loaded);
    jfrf_profile_free(loaded);
    jfrf_profile_free(whole);
}

static void check_without_lines(struct trial *t)
{
    const jfrf_options choices[] = {{0}, {.by = JFRF_BY_LINE}, {.on_sample = expect_sample}};
    jfrf_options options = choices[(t->seed + t->filter) % COUNT_OF(choices)];
    options.detail = JFRF_DETAIL_STACKS;
    options.omit_lines = true;
    jfrf_profile *profile = read_with(t, t->forest->recording, options);
    expect_tables(t, profile);
    expect_collapsed(t, profile);
    jfrf_profile_free(profile);
}

Test(shared_stacks, tables_count_every_frame_of_every_sample)
{
    try_forests(100, check_tables);
}

Test(shared_stacks, collapsed_stacks_are_the_call_tree_in_order)
{
    try_forests(200, check_collapsed);
}

Test(shared_stacks, a_callback_gets_each_stack_whole)
{
    try_forests(300, check_stream);
}

Test(shared_stacks, a_saved_profile_has_the_same_stacks)
{
    try_forests(400, check_saved);
}

Test(shared_stacks, omitting_lines_changes_no_table_stack_or_callback)
{
    try_forests(500, check_without_lines);
}
