#include "common.h"

#include "destination.h"
#include "messages.h"

#include <string.h>
#include <unistd.h>

static jfrf_reader *start_reading(struct arguments *a)
{
    jfrf_reader *reader;
    jfrf_error error;
    const bool writes_meanwhile = a->options.on_chunk || a->options.on_sample;
    a->options.on_progress =
        writes_meanwhile && !a->destinations->path && isatty(STDOUT_FILENO) ? NULL : show_progress;
    if (jfrf_reader_new(&a->options, &reader, &error))
        exit_with_error(&error);
    return reader;
}

/* `status` is that of adding the inputs. */
static jfrf_profile *finish_reading(jfrf_reader *reader, jfrf_status status, jfrf_error *error)
{
    jfrf_profile *profile = NULL;
    if (!status)
        status = jfrf_reader_finish(reader, &profile, error);
    jfrf_reader_free(reader);
    clear_progress();
    if (status)
        exit_with_error(error);
    return profile;
}

jfrf_profile *read_recordings(struct arguments *a, char **paths, size_t count)
{
    jfrf_reader *reader = start_reading(a);
    jfrf_error error;
    jfrf_status status = JFRF_OK;
    for (size_t i = 0; i < count && !status; i++)
        status = strcmp(paths[i], "-") == 0
                     ? jfrf_reader_add_fd(reader, "standard input", STDIN_FILENO, &error)
                     : jfrf_reader_add_path(reader, paths[i], &error);
    return finish_reading(reader, status, &error);
}

jfrf_profile *read_open_recording(struct arguments *a, const char *name, int fd)
{
    jfrf_reader *reader = start_reading(a);
    jfrf_error error;
    return finish_reading(reader, jfrf_reader_add_fd(reader, name, fd, &error), &error);
}

static bool any_condition_fails(const struct arguments *a, const jfrf_profile *profile,
                                const jfrf_profile *before)
{
    jfrf_findings *findings;
    jfrf_error error;
    if (jfrf_findings_new(profile, &findings, &error))
        exit_with_error(&error);
    bool fails = false;
    for (const char *const *condition = a->conditions; *condition; condition++) {
        jfrf_verdict verdict = {.size = sizeof verdict};
        if (jfrf_condition_judge(*condition, findings, before, &verdict, &error))
            exit_with_error(&error);
        if (*verdict.reason)
            say("--fail-on %s", verdict.reason);
        fails |= verdict.fails;
    }
    jfrf_findings_free(findings);
    return fails;
}

enum exit_status conclude(const struct arguments *a, jfrf_profile *profile, jfrf_profile *before)
{
    say_warnings(before);
    say_warnings(profile);
    bool is_partial = jfrf_profile_summary(profile)->is_partial ||
                      (before && jfrf_profile_summary(before)->is_partial);
    bool fails = a->conditions && any_condition_fails(a, profile, before);
    jfrf_profile_free(profile);
    jfrf_profile_free(before);
    return fails ? EXIT_CONDITION : is_partial ? EXIT_PARTIAL : EXIT_WHOLE;
}
