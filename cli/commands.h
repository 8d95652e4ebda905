/* The commands, and the steps that they share. Each returns the exit status. */
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

#include "arguments.h"

struct command {
    const char *name; /* NULL for the report */
    const char *usage;
    size_t fewest_operands, most_operands;
    enum exit_status (*run)(struct arguments *arguments);
};

extern const struct command follow_command;

/* The report, if `word` names no other. */
const struct command *find_command(const char *word);

enum exit_status run_report(struct arguments *arguments);
enum exit_status run_diff(struct arguments *arguments);
enum exit_status run_info(struct arguments *arguments);
enum exit_status run_events(struct arguments *arguments);
enum exit_status run_follow(struct arguments *arguments);

/* Exits if nothing can be read. */
jfrf_profile *read_recordings(struct arguments *arguments, char **paths, size_t count);

/* Exits if a --fail-on condition is mistyped, before any time is spent on reading. */
void check_conditions(const struct arguments *arguments, bool has_base);

/* Says the warnings and the conditions that fail, and frees both profiles. `base` may be NULL. */
enum exit_status conclude(const struct arguments *arguments, jfrf_profile *profile,
                          jfrf_profile *base);

#endif
