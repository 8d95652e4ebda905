/* What the JVM did during a chunk: CPU load, collections, allocation and compilation. */
#include "base/quantity.h"
#include "profile/events.h"
#include "profile/samples.h"

static void book(struct jfrf_pass *pass, enum jfrf_book which, uint32_t symbol, int64_t number,
                 int64_t weight)
{
    jfrf_tally_add(pass->chunk.context, &pass->part->fact_books, which, symbol, number, 0,
                   (jfrf_amount){1, (uint64_t)JFRF_MAX(weight, 0)});
}

static int64_t millionths(struct jfrf_pass *pass, struct jfrf_value event, const char *field)
{
    double share = jfrf_value_real(&pass->chunk, jfrf_member(&pass->chunk, event, field));
    return jfrf_clamp(JFRF_MIN(share, 1) * 1e6 + 0.5);
}

static void read_load(struct jfrf_pass *pass, struct jfrf_value event)
{
    jfrf_note(pass, JFRF_WRITERS_FACT(pass, LOAD_READINGS), 1);
    jfrf_note(pass, JFRF_WRITERS_FACT(pass, USER_PPM), millionths(pass, event, "jvmUser"));
    jfrf_note(pass, JFRF_WRITERS_FACT(pass, SYSTEM_PPM), millionths(pass, event, "jvmSystem"));
}

static void read_throttling(struct jfrf_pass *pass, struct jfrf_value event)
{
    int64_t slices = jfrf_integer_of(pass, event, "cpuElapsedSlices");
    int64_t throttled = jfrf_integer_of(pass, event, "cpuThrottledSlices");
    if (slices < 0 || throttled < 0)
        return;
    jfrf_note(pass, JFRF_FACT_FIRST_SLICES, slices);
    jfrf_note(pass, JFRF_FACT_LAST_SLICES, slices);
    jfrf_note(pass, JFRF_FACT_FIRST_THROTTLED, throttled);
    jfrf_note(pass, JFRF_FACT_LAST_THROTTLED, throttled);
}

static void read_collection(struct jfrf_pass *pass, struct jfrf_value event)
{
    int64_t pauses = jfrf_ns_of(pass, event, "sumOfPauses");
    uint32_t cause = jfrf_symbol_of(pass, event, "cause", JFRF_AS_NAME);
    jfrf_note(pass, JFRF_FACT_GC_PAUSE_NS, pauses);
    book(pass, JFRF_COLLECTIONS, cause, jfrf_symbol_of(pass, event, "name", JFRF_AS_NAME), pauses);
}

static void read_code_cache_full(struct jfrf_pass *pass, struct jfrf_value event)
{
    (void)event;
    jfrf_note(pass, JFRF_FACT_CODE_CACHE_FULL, 1);
}

/* Heaps lend each other room, so only the sum of those that are reported together says much. */
static void read_code_heaps(struct jfrf_pass *pass)
{
    const struct jfrf_type *type = jfrf_type_named(&pass->chunk.types, "jdk.CodeCacheStatistics");
    double size = 0, unused = 0;
    int64_t times_full = 0;
    JFRF_EACH(offset, jfrf_contents_of(&pass->chunk, type)->events) {
        struct jfrf_value event = jfrf_event_value(&pass->chunk, type, *offset);
        size += (double)jfrf_integer_of(pass, event, "reservedTopAddress") -
                (double)jfrf_integer_of(pass, event, "startAddress");
        unused += (double)jfrf_integer_of(pass, event, "unallocatedCapacity");
        int64_t full_count = jfrf_integer_of(pass, event, "fullCount");
        times_full = JFRF_MAX(times_full, full_count);
    }
    if (size <= 0)
        return;
    jfrf_note(pass, JFRF_FACT_CODE_CACHE_FREE_PPM, jfrf_clamp(unused / size * 1e6));
    jfrf_note(pass, JFRF_FACT_CODE_CACHE_EVER_FULL, times_full);
}

static void read_lost_samples(struct jfrf_pass *pass, struct jfrf_value event)
{
    jfrf_note(pass, JFRF_FACT_LOST_SAMPLES, jfrf_integer_of(pass, event, "lostSamples"));
}

static void read_compilation(struct jfrf_pass *pass, struct jfrf_value event)
{
    int64_t id = jfrf_integer_of(pass, event, "compileId");
    uint32_t method = jfrf_symbol_of(pass, event, "method", JFRF_AS_METHOD);
    uint32_t known = JFRF_FIND_OR_ADD(pass->chunk.context, pass->compilations, &id);
    if (known != JFRF_NONE)
        pass->compilations.items[known].method = method;
    book(pass, JFRF_COMPILATIONS, method, jfrf_integer_of(pass, event, "compileLevel"),
         jfrf_ns_of(pass, event, "duration"));
}

/* It names its method only through a Compilation, which the JVM leaves out if it was quick. */
static void read_failure(struct jfrf_pass *pass, struct jfrf_value event)
{
    int64_t id = jfrf_integer_of(pass, event, "compileId");
    uint32_t known = JFRF_FIND(pass->chunk.context, pass->compilations, &id);
    book(pass, JFRF_FAILURES, known == JFRF_NONE ? 0 : pass->compilations.items[known].method,
         jfrf_symbol_of(pass, event, "failureMessage", JFRF_AS_NAME), 0);
}

static void read_deoptimization(struct jfrf_pass *pass, struct jfrf_value event)
{
    uint32_t method = jfrf_symbol_of(pass, event, "method", JFRF_AS_METHOD);
    book(pass, JFRF_DEOPTS, method, jfrf_symbol_of(pass, event, "reason", JFRF_AS_NAME), 0);
}

/* Any rank estimates the same bytes, so take the one with the fewest events to read. */
static void read_allocated_bytes(struct jfrf_pass *pass)
{
    const struct jfrf_source *last = NULL, *end = jfrf_sources + jfrf_source_count;
    for (const struct jfrf_source *source = jfrf_sources; source < end; source++)
        if (source->kind == JFRF_PROFILE_ALLOC && jfrf_pass_type_of(pass, source))
            last = source;
    for (const struct jfrf_source *source = jfrf_sources; last && source <= last; source++)
        if (source->kind == JFRF_PROFILE_ALLOC && source->rank == last->rank)
            jfrf_note(pass, JFRF_WRITERS_FACT(pass, ALLOCATED),
                      (int64_t)jfrf_sum_weights(pass, source));
}

static void read_chunk_itself(struct jfrf_pass *pass)
{
    struct jfrf_chunk *chunk = &pass->chunk;
    const struct jfrf_header *header = &chunk->header;
    int64_t start = JFRF_MAX(header->start_ns, pass->window.from_ns);
    int64_t end = JFRF_MIN(header->start_ns + header->duration_ns, pass->window.to_ns);
    jfrf_note(pass, JFRF_FACT_CHUNKS, 1);
    jfrf_note(pass, JFRF_FACT_START_NS, header->start_ns);
    jfrf_note(pass, JFRF_FACT_END_NS, header->start_ns + header->duration_ns);
    jfrf_note(pass, JFRF_WRITERS_FACT(pass, SPAN_NS), end > start ? end - start : 0);
    if (!pass->is_profiler) { /* profilers always write a zone of 0 */
        jfrf_note(pass, JFRF_FACT_ZONE_MS, chunk->types.zone_ms);
        jfrf_note(pass, JFRF_FACT_JVM_FORMAT, header->major * 10 + header->minor);
    }
    JFRF_EACH(type, chunk->types.table) {
        const struct jfrf_contents *contents = jfrf_contents_of(chunk, type);
        if (!contents->events.count)
            continue;
        struct jfrf_span name = jfrf_span_of(type->name); /* which many types may share */
        if (!jfrf_chunk_spend(chunk, chunk->bytes, name.size))
            break;
        jfrf_tally_add(chunk->context, &pass->part->fact_books, JFRF_EVENTS,
                       jfrf_add_name(pass->symbols, name), 0, 0,
                       (jfrf_amount){contents->events.count, contents->event_bytes});
    }
}

void jfrf_read_facts(struct jfrf_pass *pass)
{
    static const struct jfrf_fact_reader readers[] = {
        {"jdk.CPULoad", read_load, true},
        {"jdk.ContainerCPUThrottling", read_throttling, true},
        {"jdk.GarbageCollection", read_collection, true},
        {"jdk.CodeCacheFull", read_code_cache_full, true},
        {"jdk.CPUTimeSamplesLost", read_lost_samples, true},
        {"jdk.Compilation", read_compilation, true},
        {"jdk.CompilationFailure", read_failure, true},
        {"jdk.Deoptimization", read_deoptimization, true},
    };
    read_chunk_itself(pass);
    if (pass->request->detail == JFRF_DETAIL_FACTS)
        return;
    JFRF_TABLE_CLEAR(pass->chunk.context, pass->compilations);
    for (size_t i = 0; i < JFRF_COUNT(readers); i++)
        jfrf_read_events(pass, &readers[i]);
    read_code_heaps(pass);
    read_allocated_bytes(pass);
}
