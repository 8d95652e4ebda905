/* What the JVM did during a chunk: CPU load, collections, allocation and compilation. */
#include "base/quantity.h"
#include "jvm/collector.h"
#include "samples/chunk_samples.h"

static void book(struct jfrf_chunk_job *job, enum jfrf_count_table which, uint32_t symbol,
                 int64_t number, int64_t weight)
{
    jfrf_sample_counts_add(job->chunk.context, &job->part->fact_books, which, symbol, number, 0,
                           (jfrf_amount){1, (uint64_t)JFRF_MAX(weight, 0)});
}

static int64_t millionths(struct jfrf_chunk_job *job, struct jfrf_value event, const char *field)
{
    double share = jfrf_value_real(&job->chunk, jfrf_member(&job->chunk, event, field));
    return jfrf_clamp(JFRF_MIN(share, 1) * 1e6 + 0.5);
}

static void read_load(struct jfrf_chunk_job *job, struct jfrf_value event)
{
    jfrf_note(job, JFRF_WRITERS_FACT(job, LOAD_READINGS), 1);
    jfrf_note(job, JFRF_WRITERS_FACT(job, USER_PPM), millionths(job, event, "jvmUser"));
    jfrf_note(job, JFRF_WRITERS_FACT(job, SYSTEM_PPM), millionths(job, event, "jvmSystem"));
}

static void read_throttling(struct jfrf_chunk_job *job, struct jfrf_value event)
{
    int64_t slices = jfrf_integer_of(job, event, "cpuElapsedSlices");
    int64_t throttled = jfrf_integer_of(job, event, "cpuThrottledSlices");
    if (slices < 0 || throttled < 0)
        return;
    jfrf_note(job, JFRF_FACT_FIRST_SLICES, slices);
    jfrf_note(job, JFRF_FACT_LAST_SLICES, slices);
    jfrf_note(job, JFRF_FACT_FIRST_THROTTLED, throttled);
    jfrf_note(job, JFRF_FACT_LAST_THROTTLED, throttled);
}

static void read_collection(struct jfrf_chunk_job *job, struct jfrf_value event)
{
    int64_t pauses = jfrf_ns_of(job, event, "sumOfPauses");
    uint32_t cause = jfrf_symbol_of(job, event, "cause", JFRF_AS_NAME);
    jfrf_note(job, JFRF_FACT_GC_PAUSE_NS, pauses);
    book(job, JFRF_COLLECTIONS, cause, jfrf_symbol_of(job, event, "name", JFRF_AS_NAME), pauses);
}

static void read_code_cache_full(struct jfrf_chunk_job *job, struct jfrf_value event)
{
    (void)event;
    jfrf_note(job, JFRF_FACT_CODE_CACHE_FULL, 1);
}

/* Heaps lend each other room, so only the sum of those that are reported together says much. */
static void read_code_heaps(struct jfrf_chunk_job *job)
{
    const struct jfrf_type *type = jfrf_type_named(&job->chunk.types, "jdk.CodeCacheStatistics");
    double size = 0, unused = 0;
    int64_t times_full = 0;
    JFRF_EACH(offset, jfrf_contents_of(&job->chunk, type)->events) {
        struct jfrf_value event = jfrf_event_value(&job->chunk, type, *offset);
        size += (double)jfrf_integer_of(job, event, "reservedTopAddress") -
                (double)jfrf_integer_of(job, event, "startAddress");
        unused += (double)jfrf_integer_of(job, event, "unallocatedCapacity");
        int64_t full_count = jfrf_integer_of(job, event, "fullCount");
        times_full = JFRF_MAX(times_full, full_count);
    }
    if (size <= 0)
        return;
    jfrf_note(job, JFRF_FACT_CODE_CACHE_FREE_PPM, jfrf_clamp(unused / size * 1e6));
    jfrf_note(job, JFRF_FACT_CODE_CACHE_EVER_FULL, times_full);
}

static void read_lost_samples(struct jfrf_chunk_job *job, struct jfrf_value event)
{
    jfrf_note(job, JFRF_FACT_LOST_SAMPLES, jfrf_integer_of(job, event, "lostSamples"));
}

static void read_compilation(struct jfrf_chunk_job *job, struct jfrf_value event)
{
    int64_t id = jfrf_integer_of(job, event, "compileId");
    uint32_t method = jfrf_symbol_of(job, event, "method", JFRF_AS_METHOD);
    uint32_t known = JFRF_FIND_OR_ADD(job->chunk.context, job->compilations, &id);
    if (known != JFRF_NONE)
        job->compilations.items[known].method = method;
    book(job, JFRF_COMPILATIONS, method, jfrf_integer_of(job, event, "compileLevel"),
         jfrf_ns_of(job, event, "duration"));
}

/* It names its method only through a Compilation, which the JVM leaves out if it was quick. */
static void read_failure(struct jfrf_chunk_job *job, struct jfrf_value event)
{
    int64_t id = jfrf_integer_of(job, event, "compileId");
    uint32_t known = JFRF_FIND(job->chunk.context, job->compilations, &id);
    book(job, JFRF_FAILURES, known == JFRF_NONE ? 0 : job->compilations.items[known].method,
         jfrf_symbol_of(job, event, "failureMessage", JFRF_AS_NAME), 0);
}

static void read_deoptimization(struct jfrf_chunk_job *job, struct jfrf_value event)
{
    uint32_t method = jfrf_symbol_of(job, event, "method", JFRF_AS_METHOD);
    book(job, JFRF_DEOPTS, method, jfrf_symbol_of(job, event, "reason", JFRF_AS_NAME), 0);
}

/* Any rank estimates the same bytes, so take the one with the fewest events to read. */
static void read_allocated_bytes(struct jfrf_chunk_job *job)
{
    const struct jfrf_sampler_type *last = NULL,
                                   *end = jfrf_sampler_types + jfrf_sampler_type_count;
    for (const struct jfrf_sampler_type *source = jfrf_sampler_types; source < end; source++)
        if (source->kind == JFRF_PROFILE_ALLOC && jfrf_chunk_job_type_of(job, source))
            last = source;
    for (const struct jfrf_sampler_type *source = jfrf_sampler_types; last && source <= last;
         source++)
        if (source->kind == JFRF_PROFILE_ALLOC && source->rank == last->rank)
            jfrf_note(job, JFRF_WRITERS_FACT(job, ALLOCATED),
                      (int64_t)jfrf_sum_weights(job, source));
}

static void read_chunk_itself(struct jfrf_chunk_job *job)
{
    struct jfrf_chunk *chunk = &job->chunk;
    const struct jfrf_header *header = &chunk->header;
    int64_t start = JFRF_MAX(header->start_ns, job->window.from_ns);
    int64_t end = JFRF_MIN(header->start_ns + header->duration_ns, job->window.to_ns);
    jfrf_note(job, JFRF_FACT_CHUNKS, 1);
    jfrf_note(job, JFRF_FACT_START_NS, header->start_ns);
    jfrf_note(job, JFRF_FACT_END_NS, header->start_ns + header->duration_ns);
    jfrf_note(job, JFRF_WRITERS_FACT(job, SPAN_NS), end > start ? end - start : 0);
    if (!job->is_profiler) { /* profilers always write a zone of 0 */
        jfrf_note(job, JFRF_FACT_ZONE_MS, chunk->types.zone_ms);
        jfrf_note(job, JFRF_FACT_JVM_FORMAT, header->major * 10 + header->minor);
    }
    JFRF_EACH(type, chunk->types.table) {
        const struct jfrf_contents *contents = jfrf_contents_of(chunk, type);
        if (!contents->events.count)
            continue;
        struct jfrf_span name = jfrf_span_of(type->name); /* which many types may share */
        if (!jfrf_chunk_spend(chunk, chunk->bytes, name.size))
            break;
        jfrf_sample_counts_add(chunk->context, &job->part->fact_books, JFRF_EVENTS,
                               jfrf_add_name(job->symbols, name), 0, 0,
                               (jfrf_amount){contents->events.count, contents->event_bytes});
    }
}

void jfrf_read_facts(struct jfrf_chunk_job *job)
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
    read_chunk_itself(job);
    if (job->request->detail == JFRF_DETAIL_FACTS)
        return;
    JFRF_TABLE_CLEAR(job->chunk.context, job->compilations);
    for (size_t i = 0; i < JFRF_COUNT(readers); i++)
        jfrf_read_events(job, &readers[i]);
    read_code_heaps(job);
    read_allocated_bytes(job);
}
