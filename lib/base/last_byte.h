#ifndef JFRF_BASE_LAST_BYTE_H
#define JFRF_BASE_LAST_BYTE_H

#include <stddef.h>

/* As memrchr(), which macOS lacks. */
static inline const char *jfrf_last_byte(const char *bytes, char wanted, size_t size)
{
    while (size--)
        if (bytes[size] == wanted)
            return bytes + size;
    return NULL;
}

#endif
