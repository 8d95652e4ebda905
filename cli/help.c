#include "help.h"

#include "options.h"

#include <stdio.h>
#include <string.h>

enum { WIDTH = 80, OPTION_INDENT = 27, COMMAND_INDENT = 10, LEAST_GAP = 2 };

/* Goes on from `column`, wraps at spaces, and ends the line. */
static void print_wrapped(int column, int indent, const char *text)
{
    for (int length; *(text += strspn(text, " ")); text += length) {
        length = (int)strcspn(text, " ");
        if (column + 1 + length >= WIDTH) {
            putchar('\n');
            column = 0;
        }
        int gap = column < indent ? indent - column : column > 0;
        printf("%*s%.*s", gap, "", length, text);
        column += gap + length;
    }
    putchar('\n');
}

static void print_option(const struct option_row *option, const struct command *command)
{
    bool is_format = option->offset == offsetof(struct arguments, output.format);
    const char *(*choice)(int) =
        is_format && option->choice ? command->format_name : option->choice;
    char text[512];
    snprintf(text, sizeof text, "%s%s%s", option->help, choice ? ": " : "",
             choice ? list_choices(choice).text : "");
    int column = option->letter ? printf("  -%c, ", option->letter) : printf("      ");
    column += printf("--%s %s", option->name, option->value ? option->value : "");
    if (column + LEAST_GAP > OPTION_INDENT) {
        putchar('\n');
        column = 0;
    }
    print_wrapped(column, OPTION_INDENT, text);
}

static void print_options(const struct command *command)
{
    const char *heading = NULL;
    for (const struct option_row *option = option_rows; option < option_rows + option_count;
         option++) {
        heading = option->heading ? option->heading : heading;
        if (command->word && !(option->commands & command->bit))
            continue;
        if (heading)
            printf("\n%s:\n", heading);
        heading = NULL;
        print_option(option, command);
    }
}

void print_help(const struct command *command)
{
    const struct command *first = command->word ? command : commands,
                         *end = command->word ? command + 1 : commands + command_count;
    for (const struct command *each = first; each < end; each++)
        printf("%s jfrframes %s\n", each == first ? "Usage:" : "      ", each->usage);
    putchar('\n');
    if (!command->word)
        print_wrapped(0, 0,
                      "Says why a JVM is slow, stuck or dying, and names the line to change. "
                      "The other commands:");
    for (const struct command *each = first; each < end; each++)
        if (each->word)
            print_wrapped(printf("  %s", each->word), COMMAND_INDENT, each->help);
    putchar('\n');
    print_wrapped(0, 0,
                  "A recording is a Java Flight Recorder file (plain, gzip, zstd, LZ4 or zip), a "
                  "saved profile, a folder of them, or - for standard input.");
    print_options(command);
    putchar('\n');
    print_wrapped(0, 0,
                  "Exit status: 0 read whole, 1 nothing read or written, 2 wrong usage, 3 read in "
                  "part, 4 a condition holds or can't be judged.");
}
