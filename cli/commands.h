/* The table of commands. Each runs from a file of its own, and returns the exit status. */
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

#include "options.h"

enum command_bit {
    REPORT = 1,
    DIFF = 2,
    METHOD = 4,
    INFO = 8,
    EVENTS = 16,
    FOLLOW = 32,
    WATCH = 64,
    PID = 128
};

struct command {
    enum command_bit bit;
    const char *word;  /* that names it; NULL for the report, --follow and --watch */
    const char *title; /* in a message */
    const char *usage, *help;
    size_t fewest_operands, most_operands;
    const char *(*format_name)(int format); /* NULL for one that it can't write */
    jfrf_format usual_format;
    enum exit_status (*run)(struct arguments *arguments);
};

extern const struct command commands[];
extern const size_t command_count;

/* If `word` names no command, the one that the options choose. */
const struct command *find_command(const char *word, const struct arguments *arguments);

/* "the report, diff, method" */
struct choices list_commands(unsigned bits);

/* Of any format. */
const char *format_name(int format);

enum exit_status run_report(struct arguments *arguments);
enum exit_status run_pid(struct arguments *arguments);
enum exit_status run_diff(struct arguments *arguments);
enum exit_status run_method(struct arguments *arguments);
enum exit_status run_info(struct arguments *arguments);
enum exit_status run_events(struct arguments *arguments);
enum exit_status run_follow(struct arguments *arguments);
enum exit_status run_watch(struct arguments *arguments);

#endif
