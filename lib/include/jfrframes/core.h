/* Statuses, errors and memory: what every other header builds on. */
#ifndef JFRFRAMES_CORE_H
#define JFRFRAMES_CORE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define JFRF_API extern "C" __attribute__((visibility("default")))
#else
#define JFRF_API extern __attribute__((visibility("default")))
#endif

typedef enum jfrf_status {
    JFRF_OK,
    JFRF_END,              /**< An iteration is over. Not an error. */
    JFRF_INVALID_ARGUMENT, /**< A null, a bad option, a call out of order, a wrong field type. */
    JFRF_NOT_FOUND,        /**< No such field, class or method. */
    JFRF_NULL_VALUE,       /**< The field is there, and null. */
    JFRF_IO_ERROR,         /**< Reading or writing failed. */
    JFRF_WRONG_FORMAT,     /**< The input is not a recording. */
    JFRF_UNSUPPORTED,      /**< A version or feature that this release does not know. */
    JFRF_TRUNCATED,        /**< The input stops early. */
    JFRF_CORRUPT,          /**< The input is damaged. */
    JFRF_LIMIT_EXCEEDED,   /**< The input passes a limit, which the options can raise. */
    JFRF_OUT_OF_MEMORY,    /**< The allocator refused, or the memory limit was reached. */
    JFRF_CANCELLED         /**< The caller asked to stop. */
} jfrf_status;

/** Filled in by a call that fails. The caller owns it, and may always pass NULL instead.
 *  A fixed value. */
typedef struct jfrf_error {
    jfrf_status status;
    char message[508]; /**< One line of UTF-8, safe to print. */
} jfrf_error;

/** A caller's allocator. With more than one job it is called from several threads at once.
 *  A fixed value. */
typedef struct jfrf_allocator {
    /** As realloc(), but told the old size. `new_size` 0 frees, and the result is ignored. */
    void *(*resize)(void *user, void *block, size_t old_size, size_t new_size);
    void *user;
} jfrf_allocator;

/** The library's version, such as "1.1.0". The string is static. */
JFRF_API const char *jfrf_version(void);

/** A short description of a status. The string is static. */
JFRF_API const char *jfrf_status_text(jfrf_status status);

#endif
