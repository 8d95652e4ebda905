#include "messages.h"

#include "waiting.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool is_progress_shown;

void clear_progress(void)
{
    if (is_progress_shown)
        fputs("\r\033[K", stderr);
    is_progress_shown = false;
}

void show_activity(const char *format, ...)
{
    enum { FIRST_MS = 500, EVERY_MS = 100 };
    static int64_t next_ms;
    int64_t now_ms = monotonic_ms();
    if (!next_ms)
        next_ms = isatty(STDERR_FILENO) ? now_ms + FIRST_MS : INT64_MAX;
    if (now_ms < next_ms)
        return;
    next_ms = now_ms + EVERY_MS;
    is_progress_shown = true;
    va_list arguments;
    va_start(arguments, format);
    fputs("\r\033[K", stderr);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
}

bool show_progress(void *user, uint64_t bytes_read, uint64_t total)
{
    (void)user;
    if (total > bytes_read)
        show_activity("Reading: %" PRIu64 " MiB of %" PRIu64 " (%" PRIu64 "%%)", bytes_read >> 20,
                      total >> 20, bytes_read * 100 / total);
    else
        show_activity("Reading: %" PRIu64 " MiB", bytes_read >> 20);
    return true;
}

static void vsay(const char *format, va_list arguments)
{
    clear_progress();
    fputs("jfrframes: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
}

void say(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsay(format, arguments);
    va_end(arguments);
}

void exit_with(enum exit_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsay(format, arguments);
    va_end(arguments);
    exit((int)status);
}

void exit_with_error(const jfrf_error *error)
{
    exit_with(error->status == JFRF_INVALID_ARGUMENT ? EXIT_USAGE : EXIT_UNREADABLE, "%s",
              error->message);
}

void exit_after_printing(void)
{
    if (fflush(stdout) == EOF || ferror(stdout))
        exit_with(EXIT_UNREADABLE, "standard output: %s", strerror(errno));
    exit(EXIT_WHOLE);
}

void say_warnings(const jfrf_profile *profile)
{
    const char *warning;
    for (size_t i = 0; (warning = jfrf_profile_warning(profile, i)); i++)
        say("warning: %s", warning);
}
