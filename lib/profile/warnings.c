#include "profile/warnings.h"

#include "base/quantity.h"

enum { MOST_LISTED = 100 };

static void list(struct jfrf_warnings *w, const char *text)
{
    (void)JFRF_PUSH(w->context, w->texts,
                    jfrf_arena_copy(w->context, &w->arena, text, strlen(text)));
}

void jfrf_warn(struct jfrf_warnings *w, jfrf_status status, const char *format, ...)
{
    jfrf_error warning;
    va_list arguments;
    va_start(arguments, format);
    jfrf_vfail(&warning, status, format, arguments);
    va_end(arguments);
    if (status ? !w->has_loss : !w->texts.count)
        w->first = warning;
    w->has_loss |= status != JFRF_OK;
    bool names_file = status && !w->is_file_named;
    w->is_file_named |= names_file;
    if (w->texts.count < MOST_LISTED || names_file)
        list(w, warning.message);
    else
        w->unlisted++;
}

void jfrf_warnings_copy(struct jfrf_warnings *empty, const struct jfrf_warnings *from)
{
    JFRF_EACH(text, from->texts)
        list(empty, *text);
    empty->unlisted = from->unlisted;
    empty->first = from->first;
    empty->has_loss = from->has_loss;
}

void jfrf_warnings_finish(struct jfrf_warnings *w)
{
    if (!w->unlisted)
        return;
    jfrf_error rest;
    jfrf_fail(&rest, JFRF_OK, "and %s more warnings", jfrf_grouped(w->unlisted).text);
    list(w, rest.message);
}

jfrf_status jfrf_warnings_fail(const struct jfrf_warnings *w, jfrf_error *error)
{
    if (!w->texts.count)
        return jfrf_fail(error, JFRF_INVALID_ARGUMENT, "no input was given");
    jfrf_status status = w->has_loss ? w->first.status : JFRF_TRUNCATED;
    uint64_t more = w->texts.count - 1 + w->unlisted;
    if (!more)
        return jfrf_fail(error, status, "%s", w->first.message);
    return jfrf_fail(error, status, "%s (and %s more)", w->first.message, jfrf_grouped(more).text);
}

void jfrf_warnings_release(struct jfrf_warnings *w)
{
    JFRF_RELEASE(w->context, w->texts);
    jfrf_arena_release(w->context, &w->arena);
}
