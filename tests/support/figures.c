#include "support/figures.h"

#include "support/bytes.h"
#include "support/command.h"

#include <criterion/criterion.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static double figure(const cJSON *figures, const char *name)
{
    const cJSON *count = cJSON_GetObjectItemCaseSensitive(figures, name);
    return count ? count->valuedouble : 0;
}

void add_figure(cJSON *figures, int64_t count, const char *name_format, ...)
{
    char *name;
    va_list arguments;
    va_start(arguments, name_format);
    require(vasprintf(&name, name_format, arguments) >= 0, "out of memory");
    va_end(arguments);

    double sum = figure(figures, name) + (double)count;
    cJSON_DeleteItemFromObjectCaseSensitive(figures, name);
    if (sum > 0)
        cJSON_AddNumberToObject(figures, name, sum);
    free(name);
}

static void expect_figures(cJSON *got, const cJSON *wanted, const char *context)
{
    for (const cJSON *count = wanted->child; count; count = count->next)
        if (figure(got, count->string) != count->valuedouble)
            cr_expect_fail("%s: %s is %.0f, not %.0f", context, count->string,
                           figure(got, count->string), count->valuedouble);
    for (const cJSON *count = got->child; count; count = count->next)
        if (figure(wanted, count->string) == 0)
            cr_expect_fail("%s: %s is %.0f, not 0", context, count->string, count->valuedouble);
    cJSON_Delete(got);
}

static void add_method(cJSON *figures, const cJSON *row)
{
    const char *owner = json_text(row, "class"), *name = json_text(row, "name");
    const char *descriptor = json_text(row, "descriptor");
    if (*descriptor) {
        add_figure(figures, json_int(row, "self"), "self %s.%s%s", owner, name, descriptor);
        add_figure(figures, json_int(row, "total"), "total %s.%s%s", owner, name, descriptor);
    } else {
        add_figure(figures, json_int(row, "self"), "self %s", name);
    }
}

void expect_profile(const cJSON *report, const cJSON *figures, const char *context)
{
    cJSON *got = cJSON_CreateObject();
    const char *const counts[] = {"samples", "samples_without_stack", "samples_truncated"};
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        add_figure(got, json_int(json_at(report, "profile"), counts[i]), "%s", counts[i]);
    for (const cJSON *row = json_at(report, "frame_types")->child; row; row = row->next) {
        add_figure(got, json_int(row, "self"), "leaves %s", json_text(row, "id"));
        add_figure(got, json_int(row, "frames"), "frames %s", json_text(row, "id"));
    }
    for (const cJSON *row = json_at(report, "methods")->child; row; row = row->next)
        add_method(got, row);
    expect_figures(got, figures, context);
}

void expect_event_counts(const cJSON *report, const cJSON *counts, const char *context)
{
    cJSON *got = cJSON_CreateObject();
    for (const cJSON *row = json_at(report, "recording.events")->child; row; row = row->next)
        add_figure(got, json_int(row, "count"), "%s", json_text(row, "type"));
    expect_figures(got, counts, context);
}
