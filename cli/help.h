#ifndef CLI_HELP_H
#define CLI_HELP_H

#include "commands.h"

/* Of one command if a word names it, and otherwise of all. */
void print_help(const struct command *command);

#endif
