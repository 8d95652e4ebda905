/* The command against what the JDK's reader found in real recordings. */
#include "support/command.h"
#include "support/figures.h"
#include "support/files.h"

#include <criterion/criterion.h>
#include <glob.h>
#include <stdio.h>
#include <string.h>

static glob_t samples;

static void find_samples(void)
{
    cr_assert_eq(glob(SAMPLE_PATH("*.jfr*"), 0, NULL, &samples), 0, "no samples");
}

static void forget_samples(void)
{
    globfree(&samples);
}

TestSuite(samples, .init = find_samples, .fini = forget_samples);

static cJSON *expected_for(const char *sample)
{
    const char *name = basename(sample);
    char path[4096];
    snprintf(path, sizeof path, "%s/tests/expected/%.*s.json", SOURCE_DIR, (int)strcspn(name, "."),
             name);
    struct bytes text = read_file(path);
    cJSON *expected = cJSON_Parse((const char *)text.data);
    bytes_free(&text);
    cr_assert_gt(cJSON_GetArraySize(expected), 1, "%s has no profile", path);
    return expected;
}

Test(samples, events_and_profiles_equal_those_of_the_jdk_reader)
{
    for (size_t i = 0; i < samples.gl_pathc; i++) {
        const char *sample = samples.gl_pathv[i];
        cJSON *expected = expected_for(sample);
        for (const cJSON *part = expected->child; part; part = part->next) {
            char context[256];
            snprintf(context, sizeof context, "%s, %s", basename(sample), part->string);
            cJSON *report;
            if (strcmp(part->string, "events") == 0) {
                report = json_report(sample);
                expect_event_counts(report, part, context);
            } else {
                report = json_report("--raw-names", "--event", part->string, sample);
                expect_profile(report, part, context);
            }
            cJSON_Delete(report);
        }
        cJSON_Delete(expected);
    }
}

static struct outcome report_on_all_samples(const char *format, const char *jobs)
{
    const char *arguments[64] = {"--format", format, "--top", "0", "--jobs", jobs};
    cr_assert_lt(6 + samples.gl_pathc, COUNT_OF(arguments));
    memcpy(arguments + 6, samples.gl_pathv, samples.gl_pathc * sizeof *arguments);
    struct outcome outcome = run_with((struct streams){0}, arguments);
    cr_assert_eq(outcome.status, 0, "%s", outcome.err);
    return outcome;
}

Test(samples, output_is_the_same_for_any_number_of_jobs)
{
    const char *const formats[] = {"json", "text"}, *const jobs[] = {"2", "7"};
    for (size_t f = 0; f < COUNT_OF(formats); f++) {
        struct outcome alone = report_on_all_samples(formats[f], "1");
        cr_expect(strstr(alone.out, "TaxRules"), "the %s report lacks a hot method", formats[f]);
        for (size_t j = 0; j < COUNT_OF(jobs); j++) {
            struct outcome shared = report_on_all_samples(formats[f], jobs[j]);
            cr_expect(strcmp(shared.out, alone.out) == 0, "%s differs with %s jobs", formats[f],
                      jobs[j]);
            outcome_free(&shared);
        }
        outcome_free(&alone);
    }
}
