/* Runs the jfrframes command and reads its JSON. */
#ifndef TESTS_COMMAND_H
#define TESTS_COMMAND_H

#include <cJSON.h>
#include <stdint.h>

#define ARGS(...) ((const char *const[]){__VA_ARGS__, NULL})

struct outcome {
    int status; /* 128 plus the signal, if one ended it */
    char *out, *err;
};

/* Paths for the command's standard streams. By default it reads nothing, and its output is kept. */
struct streams {
    const char *in, *out;
};

struct outcome run_with(struct streams streams, const char *const *arguments);
#define run_command(...) run_with((struct streams){0}, ARGS(__VA_ARGS__))
void outcome_free(struct outcome *outcome);

/* Runs with --json --top 0, and fails the test on another exit status. Free with cJSON_Delete. */
cJSON *run_for_json(int status, const char *const *arguments);
#define json_report(...) run_for_json(0, ARGS(__VA_ARGS__))

/* These follow a path like "profile.samples", and fail the test if it leads nowhere. */
const cJSON *json_at(const cJSON *object, const char *path);
int64_t json_int(const cJSON *object, const char *path);
const char *json_text(const cJSON *object, const char *path);
/* The first row of the array at `path` whose `key` is `text`, or NULL. */
const cJSON *json_row(const cJSON *object, const char *path, const char *key, const char *text);

#endif
