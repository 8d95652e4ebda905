#include "format/legacy.h"

bool jfrf_legacy_convert(const uint8_t *bytes, size_t size, struct jfrf_buffer *out,
                         jfrf_error *problem, size_t *problem_offset)
{
    (void)bytes, (void)size, (void)out;
    *problem_offset = 0;
    jfrf_fail(problem, JFRF_UNSUPPORTED, "format 0.9 is not read");
    return false;
}
