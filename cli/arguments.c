#include "arguments.h"

#include "commands.h"
#include "help.h"
#include "messages.h"
#include "options.h"
#include "output_plan.h"

#include <getopt.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

typedef uint64_t option_set; /* a bit for each row */

static int getopt_id(size_t row)
{
    return option_rows[row].letter ? option_rows[row].letter : UCHAR_MAX + 1 + (int)row;
}

/* An option, as it was given. */
struct use {
    const struct option_row *option;
    const char *text; /* "" for a flag */
};

/* `uses` has the last one of each row. Two rows may set one member, as --json and --format do. */
static void note_use(struct use *uses, struct use next)
{
    for (struct use *old = uses; old < uses + option_count; old++) {
        if (!old->option || old->option->offset != next.option->offset ||
            is_repeatable(next.option))
            continue;
        /* A flag that stands for a value is named after it. */
        if (strcmp(*old->text ? old->text : old->option->name,
                   *next.text ? next.text : next.option->name) != 0)
            say("warning: --%s%s%s is ignored, for --%s%s%s comes later", old->option->name,
                *old->text ? " " : "", old->text, next.option->name, *next.text ? " " : "",
                next.text);
        old->option = NULL;
    }
    uses[next.option - option_rows] = next;
}

/* Released abbreviations that a newer option would make ambiguous. */
static const struct {
    const char *abbreviation, *option;
} kept_abbreviations[] = {{"p", "profile"}, {"re", "refresh"}, {"w", "weights"}};

enum { KEPT_ABBREVIATIONS = sizeof kept_abbreviations / sizeof *kept_abbreviations };

static option_set read_options(struct arguments *a, int argc, char **argv)
{
    struct option names[MOST_OPTIONS + KEPT_ABBREVIATIONS + 1] = {0};
    char letters[2 * MOST_OPTIONS + 1] = "", *letter = letters;
    for (size_t row = 0; row < option_count; row++) {
        const struct option_row *option = &option_rows[row];
        names[row] = (struct option){option->name, option->value ? required_argument : no_argument,
                                     NULL, getopt_id(row)};
        for (size_t i = 0; i < KEPT_ABBREVIATIONS; i++)
            if (strcmp(option->name, kept_abbreviations[i].option) == 0)
                names[option_count + i] = (struct option){kept_abbreviations[i].abbreviation,
                                                          names[row].has_arg, NULL, names[row].val};
        if (option->letter)
            letter += sprintf(letter, "%c%s", option->letter, option->value ? ":" : "");
    }
    option_set given = 0;
    struct use uses[MOST_OPTIONS] = {0};
    argv[0] = "jfrframes";
    for (int id; (id = getopt_long(argc, argv, letters, names, NULL)) != -1;) {
        size_t row = 0;
        while (row < option_count && getopt_id(row) != id)
            row++;
        if (row == option_count) /* getopt has said what is wrong */
            exit_with(EXIT_USAGE, "see 'jfrframes --help'");
        const struct option_row *option = &option_rows[row];
        option->set(option, (char *)a + option->offset, optarg);
        note_use(uses, (struct use){option, option->value ? optarg : ""});
        given |= (option_set)1 << row;
    }
    return given;
}

static void refuse_foreign_options(const struct command *command, option_set given)
{
    for (size_t row = 0; row < option_count; row++) {
        const struct option_row *option = &option_rows[row];
        if (given >> row & 1 && !(option->commands & command->bit))
            exit_with(EXIT_USAGE, "%s takes no --%s, which is for %s", command->title, option->name,
                      list_commands(option->commands).text);
    }
}

/* Tells whether an option was given that sets the member at `offset`. */
static bool sets(option_set given, size_t offset)
{
    for (size_t row = 0; row < option_count; row++)
        if (given >> row & 1 && option_rows[row].offset == offset)
            return true;
    return false;
}

/* What is mistyped is refused before any time is spent on reading. */
static void check_spelling(const struct arguments *a)
{
    jfrf_error error;
    if (jfrf_labels_check(a->output.label, &error))
        exit_with_error(&error);
    for (const char *const *condition = a->conditions; condition && *condition; condition++)
        if (jfrf_condition_check(*condition, a->command->bit == DIFF, &error))
            exit_with_error(&error);
}

struct arguments parse_arguments(int argc, char **argv)
{
    static struct arguments a = {.options.size = sizeof a.options, .output.size = sizeof a.output};
    option_set given = read_options(&a, argc, argv);
    a.command = find_command(optind < argc ? argv[optind] : "", &a);
    optind += a.command->word != NULL;
    a.operands = argv + optind;
    a.operand_count = (size_t)(argc - optind);
    if (a.wants_help)
        print_help(a.command);
    else if (a.wants_version)
        puts("jfrframes " PACKAGE_VERSION);
    else if (a.listed)
        print_values(a.listed);
    if (a.wants_help || a.wants_version || a.listed)
        exit_after_printing();

    refuse_foreign_options(a.command, given);
    if (a.operand_count < a.command->fewest_operands || a.operand_count > a.command->most_operands)
        exit_with(EXIT_USAGE, "%susage: jfrframes %s; see 'jfrframes --help'",
                  a.operand_count ? "" : "name a recording; ", a.command->usage);
    plan_outputs(&a, sets(given, offsetof(struct arguments, output.format)),
                 sets(given, offsetof(struct arguments, options.by)));
    check_spelling(&a);
    return a;
}
