/* What the cause of a garbage collection says of the heap. */
#ifndef JFRF_JVM_GC_CAUSES_H
#define JFRF_JVM_GC_CAUSES_H

#include "base/buffer.h"

static inline bool jfrf_gc_is_for_a_tool(const char *cause)
{
    return jfrf_starts_with(cause, "Heap Inspection") || jfrf_starts_with(cause, "Heap Dump") ||
           jfrf_starts_with(cause, "Diagnostic Command") || jfrf_starts_with(cause, "JvmtiEnv");
}

static inline bool jfrf_gc_is_for_a_large_object(const char *cause)
{
    return jfrf_equal(cause, "G1 Humongous Allocation");
}

/* Whether the heap ran out of room, as opposed to something asking for a collection. */
static inline bool jfrf_gc_is_for_room(const char *cause)
{
    return !jfrf_gc_is_for_a_tool(cause) && !jfrf_starts_with(cause, "System.gc") &&
           !jfrf_starts_with(cause, "Metadata GC") && !jfrf_starts_with(cause, "CodeCache GC") &&
           !jfrf_starts_with(cause, "G1 Periodic");
}

#endif
