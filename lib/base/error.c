#include "base/error.h"

#include "base/unicode.h"

#include <stdio.h>
#include <string.h>

const char *jfrf_version(void)
{
    return PACKAGE_VERSION;
}

const char *jfrf_status_text(jfrf_status status)
{
    static const char *const texts[] = {
        [JFRF_OK] = "success",
        [JFRF_END] = "no more items",
        [JFRF_INVALID_ARGUMENT] = "invalid argument",
        [JFRF_NOT_FOUND] = "not found",
        [JFRF_NULL_VALUE] = "the value is null",
        [JFRF_IO_ERROR] = "input or output failed",
        [JFRF_WRONG_FORMAT] = "not a recording",
        [JFRF_UNSUPPORTED] = "not supported",
        [JFRF_TRUNCATED] = "cut short",
        [JFRF_CORRUPT] = "damaged",
        [JFRF_LIMIT_EXCEEDED] = "past a limit",
        [JFRF_OUT_OF_MEMORY] = "out of memory",
        [JFRF_CANCELLED] = "cancelled",
    };
    return (size_t)status < sizeof texts / sizeof *texts ? texts[status] : "unknown status";
}

jfrf_status jfrf_vfail(jfrf_error *error, jfrf_status status, const char *format, va_list arguments)
{
    if (!error)
        return status;
    char raw[sizeof error->message]; /* an argument may be the old message */
    vsnprintf(raw, sizeof raw, format, arguments);

    const uint8_t *pos = (const uint8_t *)raw, *end = pos + strlen(raw);
    char *out = error->message;
    while (pos < end) {
        uint32_t point = jfrf_utf8_next(&pos, end);
        bool is_safe = !jfrf_is_control(point) && point != JFRF_REPLACEMENT;
        out += jfrf_utf8_put(out, is_safe ? point : '?'); /* never longer than what it replaces */
    }
    *out = '\0';
    return error->status = status;
}

jfrf_status jfrf_fail(jfrf_error *error, jfrf_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    jfrf_vfail(error, status, format, arguments);
    va_end(arguments);
    return status;
}

jfrf_status jfrf_fail_system(jfrf_error *error, int number)
{
    return jfrf_fail(error, JFRF_IO_ERROR, "%s", strerror(number));
}

jfrf_status jfrf_fail_memory(jfrf_error *error)
{
    return jfrf_fail(error, JFRF_OUT_OF_MEMORY, "%s", jfrf_status_text(JFRF_OUT_OF_MEMORY));
}

jfrf_status jfrf_copy_sized(void *known, size_t known_size, const void *given, jfrf_error *error)
{
    memset(known, 0, known_size);
    if (!given)
        return JFRF_OK;
    size_t given_size = *(const size_t *)given;
    if (given_size < sizeof given_size || given_size > 4096)
        return jfrf_fail(error, JFRF_INVALID_ARGUMENT, "set the struct's `size` to its sizeof");
    for (size_t i = known_size; i < given_size; i++)
        if (((const uint8_t *)given)[i])
            return jfrf_fail(error, JFRF_UNSUPPORTED, "an option needs a newer libjfrframes");
    memcpy(known, given, given_size < known_size ? given_size : known_size);
    return JFRF_OK;
}
