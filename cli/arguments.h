/* The command line, parsed. */
#ifndef CLI_ARGUMENTS_H
#define CLI_ARGUMENTS_H

#include <jfrframes.h>

enum exit_status { EXIT_WHOLE, EXIT_UNREADABLE, EXIT_USAGE, EXIT_PARTIAL, EXIT_CONDITION };

struct command;
struct destination;

struct arguments {
    const struct command *command;
    jfrf_options options;
    jfrf_output output;               /* what the destinations have in common */
    const char *const *output_paths;  /* ends in NULL */
    struct destination *destinations; /* at least one */
    const char *const *conditions;    /* of --fail-on; ends in NULL */
    const char *followed;             /* the folder of --follow */
    const char *watched;              /* the folder of --watch */
    const char *listed;               /* the option of --list */
    int64_t refresh_ms;
    unsigned pid; /* 0 without --pid */
    int64_t duration_ms;
    const char *kept_path; /* of --keep */
    jfrf_abi abi;
    bool by_sample; /* a row for each, in place of a table */
    bool wants_help, wants_version;
    char **operands;
    size_t operand_count;
};

/* Exits after --help, --version or wrong usage. What it allocates lasts as long as the process. */
struct arguments parse_arguments(int argc, char **argv);

#endif
