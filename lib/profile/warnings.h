/* What was wrong with the input. The list has a bound, but names every file that lost something. */
#ifndef JFRF_PROFILE_WARNINGS_H
#define JFRF_PROFILE_WARNINGS_H

#include "request/request.h"

/* Zeroed but for its context, it is empty. */
struct jfrf_warnings {
    struct jfrf_context *context;
    jfrf_texts texts;
    uint64_t unlisted;
    jfrf_error first; /* the first loss, or else the first of all */
    bool has_loss;
    const char *file;   /* being read; only ever compared */
    bool is_file_named; /* by a listed warning of a loss */
    struct jfrf_arena arena;
};

/* Any status but JFRF_OK means that something was lost. */
void jfrf_warn(struct jfrf_warnings *warnings, jfrf_status status, const char *format, ...)
    JFRF_PRINTF(3);

/* Says which file the next warnings are about. */
static inline void jfrf_warnings_set_file(struct jfrf_warnings *warnings, const char *file)
{
    warnings->is_file_named &= file == warnings->file;
    warnings->file = file;
}

void jfrf_warnings_copy(struct jfrf_warnings *empty, const struct jfrf_warnings *from);

/* Ends the list with the number of those that it lacks. */
void jfrf_warnings_finish(struct jfrf_warnings *warnings);

/* Fails with the first, for when nothing at all could be read. */
jfrf_status jfrf_warnings_fail(const struct jfrf_warnings *warnings, jfrf_error *error);

void jfrf_warnings_release(struct jfrf_warnings *warnings);

#endif
