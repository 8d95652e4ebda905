#include "support/command.h"

#include "support/files.h"

#include <criterion/criterion.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_ARGUMENTS = 64 };

static void append_arguments(const char **list, const char *const *more)
{
    size_t count = 0;
    while (list[count])
        count++;
    for (; *more; more++) {
        require(count < MAX_ARGUMENTS, "too many arguments");
        list[count++] = *more;
    }
}

struct outcome run_with(struct streams streams, const char *const *arguments)
{
    const char *argv[MAX_ARGUMENTS + 1] = {BUILD_DIR "/jfrframes"};
    append_arguments(argv, arguments);
    const char *out = scratch_file(".stdout", (struct bytes){0});
    const char *err = scratch_file(".stderr", (struct bytes){0});

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, streams.in ? streams.in : "/dev/null",
                                     O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, streams.out ? streams.out : out,
                                     O_WRONLY | O_CREAT | O_TRUNC, 0600);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, err, O_WRONLY, 0);
    pid_t child;
    int status;
    require(posix_spawn(&child, argv[0], &actions, NULL, (char *const *)argv, environ) == 0,
            "cannot start %s", argv[0]);
    require(waitpid(child, &status, 0) == child, "cannot wait for %s", argv[0]);
    posix_spawn_file_actions_destroy(&actions);

    return (struct outcome){
        .status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
        .out = (char *)read_file(out).data,
        .err = (char *)read_file(err).data,
    };
}

void outcome_free(struct outcome *outcome)
{
    free(outcome->out);
    free(outcome->err);
}

cJSON *run_for_json(int status, const char *const *arguments)
{
    const char *all[MAX_ARGUMENTS + 1] = {"--json", "--top", "0"};
    append_arguments(all, arguments);
    struct outcome outcome = run_with((struct streams){0}, all);
    cr_assert_eq(outcome.status, status, "exit status %d, not %d: %s", outcome.status, status,
                 outcome.err);
    cJSON *document = cJSON_ParseWithOpts(outcome.out, NULL, true);
    cr_assert(document, "not JSON: %.200s", outcome.out);
    outcome_free(&outcome);
    return document;
}

const cJSON *json_at(const cJSON *object, const char *path)
{
    char *keys = strdup(path), *rest = keys;
    for (const char *key; (key = strsep(&rest, "."));)
        object = cJSON_GetObjectItemCaseSensitive(object, key);
    free(keys);
    cr_assert(object, "the JSON has no %s", path);
    return object;
}

int64_t json_int(const cJSON *object, const char *path)
{
    const cJSON *number = json_at(object, path);
    cr_assert(cJSON_IsNumber(number), "%s is not a number", path);
    return (int64_t)cJSON_GetNumberValue(number);
}

const char *json_text(const cJSON *object, const char *path)
{
    const char *text = cJSON_GetStringValue(json_at(object, path));
    cr_assert(text, "%s is not a string", path);
    return text;
}

const cJSON *json_row(const cJSON *object, const char *path, const char *key, const char *text)
{
    for (const cJSON *row = json_at(object, path)->child; row; row = row->next)
        if (strcmp(json_text(row, key), text) == 0)
            return row;
    return NULL;
}
