#include "refusal.h"

#include <stdarg.h>
#include <stdio.h>

bool refuse(struct refusal *refusal, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(refusal->text, sizeof refusal->text, format, arguments);
    va_end(arguments);
    /* It quotes what another process chose, and must stay one line of text on a terminal. */
    for (char *at = refusal->text; *at; at++)
        if (*at < ' ' || *at > '~')
            *at = *at == '\n' || *at == '\t' ? ' ' : '?';
    return false;
}
