/* zstd, on the context's allocator. */
#ifndef JFRF_INPUT_ZSTD_MEMORY_H
#define JFRF_INPUT_ZSTD_MEMORY_H

#include "base/context.h"

#define ZSTD_STATIC_LINKING_ONLY /* for custom allocators, which the shared library exports too */
#include <zstd.h>

ZSTD_customMem jfrf_zstd_memory(struct jfrf_context *context);

#endif
