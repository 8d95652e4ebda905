#include "support/reports.h"

#include <criterion/criterion.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

struct chunk *jvm_chunk(void)
{
    struct chunk *c = chunk_begin(PLAIN_LAYOUT);
    pose_as_hotspot(c, "10 ms");
    return c;
}

struct chunk *profiler_chunk(const char *event)
{
    struct chunk *c = chunk_begin(PLAIN_LAYOUT);
    pose_as_async_profiler(c, event, "10000000");
    return c;
}

const char *save_chunk_list(const char *name, struct chunk **chunks)
{
    struct bytes file = {0};
    for (; *chunks; chunks++)
        chunk_end(*chunks, &file);
    const char *path = scratch_file(name, file);
    bytes_free(&file);
    return path;
}

void add_leaves(struct chunk *c, const char *frame, unsigned times, int64_t at_ms)
{
    if (times)
        add_sample(c, (struct sample){FRAMES(frame), .times = times, .at_ms = at_ms});
}

void add_steady_leaves(struct chunk *c, const char *frame, unsigned times)
{
    for (int64_t ms = 0; ms < 10000; ms += 1000)
        add_leaves(c, frame, times, ms);
}

struct line {
    char text[1024];
};

__attribute__((format(printf, 2, 3))) static void append(struct line *line, const char *format, ...)
{
    size_t used = strlen(line->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line->text + used, sizeof line->text - used, format, arguments);
    va_end(arguments);
}

static void expect_line(struct line found, const char *expected, const char *const *arguments)
{
    struct line command = {""};
    for (; *arguments; arguments++)
        append(&command, " %s", *arguments);
    cr_expect_str_eq(found.text, expected, "\"%s\", not \"%s\", from%s", found.text, expected,
                     command.text);
}

void expect_total_of(int64_t samples, int64_t weight, const char *const *arguments)
{
    static const char format[] = "%" PRId64 " samples of weight %" PRId64;
    cJSON *report = run_for_json(0, arguments);
    struct line found = {""}, expected = {""};
    append(&found, format, json_int(report, "profile.samples"), json_int(report, "profile.weight"));
    append(&expected, format, samples, weight);
    expect_line(found, expected.text, arguments);
    cJSON_Delete(report);
}

void expect_rows_of(const char *table, const char *rows, const char *const *arguments)
{
    cJSON *report = run_for_json(0, arguments);
    struct line found = {""};
    for (const cJSON *row = json_at(report, table)->child; row; row = row->next) {
        if (!json_int(row, "self"))
            continue;
        const char *owner = cJSON_HasObjectItem(row, "class") ? json_text(row, "class") : "";
        append(&found, "%s%s%s%s", *found.text ? ", " : "", owner, *owner ? "." : "",
               json_text(row, "name"));
        if (cJSON_HasObjectItem(row, "line") && json_int(row, "line"))
            append(&found, ":%" PRId64, json_int(row, "line"));
        append(&found, "=%" PRId64, json_int(row, "self"));
    }
    expect_line(found, rows, arguments);
    cJSON_Delete(report);
}

void expect_warnings_of(const char *codes, const char *const *arguments)
{
    cJSON *report = run_for_json(0, arguments);
    struct line found = {""};
    for (const cJSON *finding = json_at(report, "findings")->child; finding;
         finding = finding->next)
        if (strcmp(json_text(finding, "severity"), "warning") == 0)
            append(&found, "%s%s", *found.text ? ", " : "", json_text(finding, "code"));
    expect_line(found, codes, arguments);
    cJSON_Delete(report);
}

void expect_exit_of(int status, const char *words, const char *const *arguments)
{
    struct outcome outcome = run_with((struct streams){0}, arguments);
    cr_expect(outcome.status == status &&
                  (strstr(outcome.err, words) || strstr(outcome.out, words)),
              "wanted status %d and \"%s\" from %s, got %d: %s%.1500s", status, words, arguments[0],
              outcome.status, outcome.err, outcome.out);
    outcome_free(&outcome);
}
