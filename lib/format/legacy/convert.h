/* Format 0.9 (Oracle JDK 7 and 8, JRockit), rewritten as format 2 so that nothing else need know
 * it. */
#ifndef JFRF_FORMAT_LEGACY_CONVERT_H
#define JFRF_FORMAT_LEGACY_CONVERT_H

#include "base/buffer.h"

/* Appends the converted chunk to `out`, and tells whether there is one. Damage goes to `problem`,
 * with its offset in `bytes`, and what could be read is converted all the same. */
bool jfrf_legacy_convert(const uint8_t *bytes, size_t size, struct jfrf_buffer *out,
                         jfrf_error *problem, size_t *problem_offset);

#endif
