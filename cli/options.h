/* The one table of options. Parsing, refusal, --help and completion all go by it. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "arguments.h"

struct option_row;

/* Parses `text` into a member of struct arguments, or exits. */
typedef void option_setter(const struct option_row *option, void *member, const char *text);

struct option_row {
    const char *name;
    const char *value; /* its placeholder; NULL for a flag */
    unsigned commands; /* those that take it, as enum command_bit */
    option_setter *set;
    size_t offset;
    const char *help;
    const char *(*choice)(int value); /* its name, or NULL if it is none */
    const char *heading;              /* on the first row of a group */
    char letter;
    const char *(*word)(size_t index); /* that its value may be or start with; NULL past the last */
};

enum { MOST_OPTIONS = 64 };

extern const struct option_row option_rows[];
extern const size_t option_count;

/* Whether each use adds to the ones before. */
bool is_repeatable(const struct option_row *option);

struct choices {
    char text[256];
};

/* "text, json, html" */
struct choices list_choices(const char *(*choice)(int value));

/* For --list: prints an option's choices or words, one a line. */
void print_values(const char *option);

/* As realloc(), but exits on failure. */
void *resized(void *memory, size_t size);

/* The list is NULL, or ends in it. */
void add_to_list(const char *const **list, const char *text);

#endif
