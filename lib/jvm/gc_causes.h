/* What the cause of a garbage collection says of the heap. */
#ifndef JFRF_JVM_GC_CAUSES_H
#define JFRF_JVM_GC_CAUSES_H

#include "base/word_lists.h"

static inline bool jfrf_gc_is_for_a_tool(const char *cause)
{
    return jfrf_starts_with_any(
        cause, JFRF_WORDS("Heap Inspection", "Heap Dump", "Diagnostic Command", "JvmtiEnv"));
}

static inline bool jfrf_gc_is_for_a_large_object(const char *cause)
{
    return jfrf_equal(cause, "G1 Humongous Allocation");
}

/* Whether the heap ran out of room, as opposed to something asking for a collection. */
static inline bool jfrf_gc_is_for_room(const char *cause)
{
    return !jfrf_gc_is_for_a_tool(cause) &&
           !jfrf_starts_with_any(
               cause, JFRF_WORDS("System.gc", "Metadata GC", "CodeCache GC", "G1 Periodic"));
}

#endif
