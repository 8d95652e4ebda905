/* The data in the HTML report. tests/page has the tests in a browser. */
#include "support/builder.h"
#include "support/command.h"
#include "support/files.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { STACKS = 60, DEEPEST = 6, METHODS = 3 };

/* Root first. A letter is a method, which is interpreted if it is a capital. */
struct drawn_stack {
    char letters[DEEPEST + 1];
    unsigned times;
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
        add_sample(c, (struct sample){.frames = frames, .times = stacks[i].times});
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
        for (int level = rand_r(&seed) % DEEPEST; level >= 0; level--)
            stacks[i].letters[level] = "abcABC"[rand_r(&seed) % (2 * METHODS)];
    }
}

static cJSON *data_of(struct outcome page)
{
    static const char opening[] = "id=\"data\">";
    cr_assert_eq(page.status, 0, "%s", page.err);
    const char *start = strstr(page.out, opening) + strlen(opening);
    cJSON *data = cJSON_ParseWithLength(start, strcspn(start, "<"));
    cr_assert_not_null(data, "the data is not whole before the first `<`");
    outcome_free(&page);
    return data;
}

static int take(const cJSON **number)
{
    int value = (*number)->valueint;
    *number = (*number)->next;
    return value;
}

/* Holds each box to a plain count of the stacks that start with its path. */
static void check_tree(const cJSON *data, const struct drawn_stack *stacks, bool is_reversed)
{
    char paths[STACKS * DEEPEST + 1][DEEPEST + 1] = {""};
    int64_t types = json_int(data, "flame.types"), unit = json_int(data, "flame.unit") / 10000000;
    int64_t unseen_frames = 0;
    for (size_t i = 0; i < STACKS; i++)
        unseen_frames += (int64_t)(stacks[i].times * strlen(stacks[i].letters));

    const cJSON *next =
        json_at(data, is_reversed ? "flame.callers.boxes" : "flame.callees.boxes")->child;
    for (int box = 0; next; box++) {
        int parent = box - take(&next);
        const cJSON *name = cJSON_GetArrayItem(json_at(data, "flame.names"), take(&next));
        int64_t found[2][2][2] = {0}, expected[2][2][2] = {0};
        for (int parts = take(&next); parts; parts--) {
            int key = take(&next);
            found[key / types / types][key / types % types][key % types] = take(&next) * unit;
        }
        if (!box)
            continue;
        size_t level = strlen(paths[parent]);
        memcpy(paths[box], paths[parent], level);
        paths[box][level] = name->valuestring[2];
        for (const struct drawn_stack *s = stacks; s < stacks + STACKS; s++) {
            size_t depth = strlen(s->letters);
            char view[DEEPEST + 1] = "";
            for (size_t i = 0; i < depth; i++)
                view[i] = s->letters[is_reversed ? depth - 1 - i : i];
            if (strncasecmp(view, paths[box], level + 1) != 0)
                continue;
            expected[depth == level + 1][s->letters[depth - 1] < 'a'][view[level] < 'a'] +=
                s->times;
            unseen_frames -= s->times;
        }
        cr_assert_arr_eq(found, expected, sizeof found, "box %s", paths[box]);
    }
    cr_expect_eq(unseen_frames, 0);
}

Test(page, every_box_holds_the_samples_of_its_path)
{
    for (unsigned seed = 1; seed <= 8; seed++) {
        struct drawn_stack stacks[STACKS];
        draw_stacks(seed, stacks);
        cJSON *data = data_of(run_command("-f", "html", record("a.jfr", stacks, STACKS)));
        check_tree(data, stacks, false);
        check_tree(data, stacks, true);
        cJSON_Delete(data);
    }
}

Test(page, neither_jobs_nor_the_order_of_inputs_changes_the_trees)
{
    struct drawn_stack stacks[STACKS];
    draw_stacks(9, stacks);
    const char *a = record("a.jfr", stacks, 30), *b = record("b.jfr", stacks + 30, 30);
    const char *sample = SAMPLE_PATH("healthy-ap.jfr.zst");
    struct outcome one = run_command("-f", "html", "-j", "1", a, b, sample);
    struct outcome other = run_command("-f", "html", "-j", "4", sample, b, a);
    cr_assert_eq(one.status, 0);
    cr_assert_eq(other.status, 0);
    /* The report before them lists the inputs as they were given. */
    cr_expect_eq(strcmp(strstr(one.out, "\"flame\": "), strstr(other.out, "\"flame\": ")), 0);
    outcome_free(&one);
    outcome_free(&other);
}

Test(page, names_cannot_end_the_data_and_cut_stacks_share_a_root)
{
    struct bytes file = {0};
    struct chunk *c = chunk_begin(PLAIN_LAYOUT);
    add_sample(c, (struct sample){FRAMES("C.</script><!--()V"), .truncated = true});
    chunk_end(c, &file);
    cJSON *data = data_of(run_command("-f", "html", scratch_file("a.jfr", file)));
    const cJSON *root = json_at(data, "flame.names")->child;
    cr_expect_str_eq(root->next->valuestring, "[truncated]");
    cr_expect_str_eq(root->next->next->valuestring, "C.</script><!--");
    cJSON_Delete(data);
    bytes_free(&file);
}
