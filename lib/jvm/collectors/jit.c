/* The JIT compiler and its code cache. */
#include "jvm/collector.h"

static const struct jfrf_stat stats[] = {
    {"jit.compilations", &jfrf_by_method_and_number, "jdk.Compilation", .value = "duration",
     .symbol = "method", .number = "compileLevel"},
    {"jit.deoptimizations", &jfrf_by_method_and_name, "jdk.Deoptimization", .symbol = "method",
     .number = "reason"},
    {"jit.failures", .type = &jfrf_by_method_and_name}, /* with the message */
    {"jit.code_cache_full", .type = &jfrf_sum},
    {"jit.code_cache_ever_full", .type = &jfrf_most}, /* times since the JVM started */
    {"jit.code_cache_free_ppm", .type = &jfrf_least},
    {0},
};

/* Only a Compilation names a failure's method, and the JVM leaves out the quick ones. */
static void read_failures(const struct jfrf_collecting *c)
{
    struct jfrf_open_chunk *open = c->open;
    struct jfrf_context *context = open->chunk.context;
    JFRF_TABLE(struct {
        int64_t key;
        uint32_t method;
    })
    failed = {0};
    JFRF_EACH_EVENT(each, open, "jdk.CompilationFailure") {
        int64_t id = jfrf_integer_of(open, each.event, "compileId");
        (void)JFRF_FIND_OR_ADD(context, failed, &id);
    }
    if (!failed.count) {
        JFRF_TABLE_RELEASE(context, failed);
        return;
    }
    JFRF_EACH_EVENT(each, open, "jdk.Compilation") {
        int64_t id = jfrf_integer_of(open, each.event, "compileId");
        uint32_t known = JFRF_FIND(context, failed, &id);
        if (known != JFRF_NONE)
            failed.items[known].method = jfrf_symbol_of(open, each.event, "method", JFRF_AS_METHOD);
    }
    JFRF_EACH_EVENT(each, open, "jdk.CompilationFailure") {
        int64_t id = jfrf_integer_of(open, each.event, "compileId");
        uint32_t known = JFRF_FIND(context, failed, &id);
        jfrf_collect_by(c, "jit.failures", known == JFRF_NONE ? 0 : failed.items[known].method,
                        jfrf_symbol_of(open, each.event, "failureMessage", JFRF_AS_NAME), 0);
    }
    JFRF_TABLE_RELEASE(context, failed);
}

/* Heaps lend each other room, so only the sum of those that are reported together says much. */
static void read_code_heaps(const struct jfrf_collecting *c)
{
    struct jfrf_open_chunk *open = c->open;
    double size = 0, unused = 0;
    int64_t times_full = 0;
    JFRF_EACH_UNFILTERED(each, open, "jdk.CodeCacheStatistics")
    {
        size += (double)jfrf_integer_of(open, each.event, "reservedTopAddress") -
                (double)jfrf_integer_of(open, each.event, "startAddress");
        unused += (double)jfrf_integer_of(open, each.event, "unallocatedCapacity");
        int64_t full_count = jfrf_integer_of(open, each.event, "fullCount");
        times_full = JFRF_MAX(times_full, full_count);
    }
    if (size <= 0)
        return;
    /* Format 0.9 calls them bytes, but they are KiB. */
    if (jfrf_header_is_legacy(&open->chunk.header) && unused * 1024 <= size)
        unused *= 1024;
    jfrf_collect(c, "jit.code_cache_free_ppm", jfrf_clamp(unused / size * 1e6));
    jfrf_collect(c, "jit.code_cache_ever_full", times_full);
}

static void read_all(const struct jfrf_collecting *c)
{
    read_failures(c);
    read_code_heaps(c);
    JFRF_EACH_EVENT(each, c->open, "jdk.CodeCacheFull")
        jfrf_collect(c, "jit.code_cache_full", 1);
}

const struct jfrf_collector jfrf_jit_collector = {stats, read_all};
