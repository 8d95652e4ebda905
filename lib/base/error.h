#ifndef JFRF_BASE_ERROR_H
#define JFRF_BASE_ERROR_H

#include <jfrframes/core.h>
#include <stdarg.h>

#define JFRF_PRINTF(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

/* Fills in `error`, which may be NULL, with a message that is safe to print. Returns `status`. */
jfrf_status jfrf_fail(jfrf_error *error, jfrf_status status, const char *format, ...)
    JFRF_PRINTF(3);
jfrf_status jfrf_vfail(jfrf_error *error, jfrf_status status, const char *format,
                       va_list arguments);

/* Fails with JFRF_IO_ERROR and the system's words for `number`, an errno. */
jfrf_status jfrf_fail_system(jfrf_error *error, int number);

/* For when there was no memory even for a context. */
jfrf_status jfrf_fail_memory(jfrf_error *error);

/* Fails for a null argument or a call out of order, naming the public function. */
#define JFRF_MISUSE(error, what) jfrf_fail(error, JFRF_INVALID_ARGUMENT, "%s: %s", __func__, what)

/* Copies a caller's struct, which opens with its size, into one of this release's size. */
jfrf_status jfrf_copy_sized(void *known, size_t known_size, const void *given, jfrf_error *error);

#endif
