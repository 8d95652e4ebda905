#include "base/limits.h"

#include "base/error.h"

#include <inttypes.h>
#include <jfrframes/options.h>

const struct jfrf_limit_info jfrf_limit_infos[JFRF_LIMITS] = {
    /* Offsets within a chunk are kept in 32 bits. */
    [JFRF_LIMIT_CHUNK_SIZE] = {"chunk-size", "the chunk has too many bytes", 1 << 30, UINT32_MAX},
    [JFRF_LIMIT_TYPES] = {"types", "the chunk declares too many types", 1 << 16, 1 << 24},
    /* Nesting is followed by recursion, on a thread's stack. */
    [JFRF_LIMIT_NESTING] = {"nesting", "values are nested too deeply", 32, 256},
    [JFRF_LIMIT_STACK_DEPTH] = {"stack-depth", "a stack has too many frames", 1 << 16, 1 << 28},
    [JFRF_LIMIT_STRING_LENGTH] = {"string-length", "a string is too long", 1 << 24, 1 << 30},
    /* A frame keeps its type in 16 bits. */
    [JFRF_LIMIT_FRAME_TYPES] = {"frame-types", "too many new frame types; the rest are UNKNOWN",
                                100, 60000},
    [JFRF_LIMIT_EXPANSION] = {"expansion", "packed input grows too many times over", 1000, 1 << 30},
    [JFRF_LIMIT_REFERENCES] = {"references", "constants are referred to too many times over", 64,
                               1 << 24},
    /* One can take two bytes of input, and some sixty of memory. */
    [JFRF_LIMIT_CONSTANTS] = {"constants", "the chunk defines too many constants", 1 << 23,
                              1 << 30},
    [JFRF_LIMIT_FIELD_VALUES] = {"field-values", "a field has too many values", 20000, 1 << 24},
};

jfrf_status jfrf_fail_limit(jfrf_error *error, const uint64_t *limits, enum jfrf_limit limit)
{
    const struct jfrf_limit_info *info = &jfrf_limit_infos[limit];
    return jfrf_fail(error, JFRF_LIMIT_EXCEEDED,
                     "%s (the limit is %" PRIu64 "; raise it with --limit %s=N)", info->excess,
                     limits[limit], info->name);
}

const char *jfrf_limit_name(size_t index)
{
    return index < JFRF_LIMITS ? jfrf_limit_infos[index].name : NULL;
}
