/* What the command says on standard error. */
#ifndef CLI_MESSAGES_H
#define CLI_MESSAGES_H

#include "arguments.h"

__attribute__((format(printf, 1, 2))) void say(const char *format, ...);
__attribute__((format(printf, 2, 3))) _Noreturn void exit_with(enum exit_status status,
                                                               const char *format, ...);

/* Exits with the status that suits a library's error. */
_Noreturn void exit_with_error(const jfrf_error *error);

/* Exits with whether standard output took all that was printed. */
_Noreturn void exit_after_printing(void);

void say_warnings(const jfrf_profile *profile);

/* Shows a line on a terminal in place of the last, once the work has taken half a second. */
__attribute__((format(printf, 1, 2))) void show_activity(const char *format, ...);
/* A jfrf_progress_callback that does so. */
bool show_progress(void *user, uint64_t bytes_read, uint64_t total);
void clear_progress(void);

#endif
