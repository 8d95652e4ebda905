#include "samples/first_weights.h"

struct thread_samples {
    bool has_first, has_start, has_end;
    struct jfrf_read_sample first;
    uint64_t later;      /* the weight of the others */
    uint64_t start, end; /* the thread's running total of bytes, at each end of the chunk */
};

struct chunk_samples {
    struct jfrf_open_chunk *open;
    JFRF_ARRAY(struct thread_samples) threads; /* by id */
    bool has_later, has_starts;
    uint64_t largest_later;
};

static struct thread_samples *thread_at(struct chunk_samples *c, uint32_t id)
{
    return JFRF_EXTEND(c->open->chunk.context, c->threads, (size_t)id + 1) ? &c->threads.items[id]
                                                                           : NULL;
}

static void add_sample(struct chunk_samples *c, const struct jfrf_read_sample *sample)
{
    struct thread_samples *thread = thread_at(c, sample->thread);
    if (!thread)
        return;
    if (thread->has_first) {
        uint64_t later =
            (sample->time_ns < thread->first.time_ns ? &thread->first : sample)->amount.weight;
        thread->later = jfrf_add_weights(thread->later, later);
        c->largest_later = JFRF_MAX(c->largest_later, later);
        c->has_later = true;
    }
    if (!thread->has_first || sample->time_ns < thread->first.time_ns)
        thread->first = *sample;
    thread->has_first = true;
    if (sample->repeats) {
        thread->later = jfrf_add_weights(thread->later, sample->repeats->amount.weight);
        c->largest_later = JFRF_MAX(c->largest_later, sample->repeats->largest_weight);
        c->has_later = true;
    }
}

/* The JVM writes each thread's total as a chunk begins, and as it ends. */
static void add_totals(struct chunk_samples *c)
{
    struct jfrf_open_chunk *open = c->open;
    const struct jfrf_header *header = &open->chunk.header;
    const int64_t margin_ns = JFRF_MIN(header->duration_ns / 2, JFRF_SECOND);
    JFRF_EACH_UNFILTERED(each, open, "jdk.ThreadAllocationStatistics")
    {
        struct thread_samples *thread =
            thread_at(c, jfrf_symbol_of(open, each.event, "thread", JFRF_AS_THREAD));
        int64_t time_ns = jfrf_ns_of(open, each.event, "startTime"),
                total = jfrf_integer_of(open, each.event, "allocated");
        if (!thread || total < 0)
            continue;
        if (time_ns <= header->start_ns + margin_ns) {
            thread->start =
                thread->has_start ? JFRF_MIN(thread->start, (uint64_t)total) : (uint64_t)total;
            c->has_starts = thread->has_start = true;
        } else if (time_ns >= header->start_ns + header->duration_ns - margin_ns) {
            thread->end = JFRF_MAX(thread->end, (uint64_t)total);
            thread->has_end = true;
        }
    }
}

/* No chunk knows whether it is its recording's first, so a weight that may be true stays as it is.
 */
static uint64_t without_past(const struct chunk_samples *c, const struct thread_samples *thread)
{
    const uint64_t weight = thread->first.amount.weight;
    if (c->has_starts && !thread->has_start) /* the thread is new */
        return weight;
    if (thread->has_start && weight >= thread->start)
        return weight - thread->start;
    if (weight <= c->largest_later)
        return weight;
    /* It may go back to a sample of an earlier recording. */
    if (thread->has_start && thread->has_end) {
        uint64_t growth = thread->end - JFRF_MIN(thread->start, thread->end);
        return JFRF_MIN(weight, growth - JFRF_MIN(thread->later, growth));
    }
    return c->has_later ? c->largest_later : weight;
}

static int by_offset(const void *a, const void *b)
{
    return JFRF_ORDER(((const struct jfrf_first_weight *)a)->offset,
                      ((const struct jfrf_first_weight *)b)->offset);
}

void jfrf_find_first_weights(const struct jfrf_sample_source *source, jfrf_first_weights *weights)
{
    struct jfrf_context *context = source->open->chunk.context;
    struct chunk_samples c = {.open = source->open};
    struct jfrf_sample_reader r;
    jfrf_sample_reader_start(&r, source, NULL, JFRF_THREAD_KEY);
    for (size_t count; (count = jfrf_read_samples(&r));)
        for (size_t i = 0; i < count; i++)
            add_sample(&c, &r.samples[i]);
    jfrf_sample_reader_release(&r);
    add_totals(&c);
    JFRF_EACH(thread, c.threads) {
        struct jfrf_first_weight first = {thread->first.offset, without_past(&c, thread)};
        if (first.weight != thread->first.amount.weight)
            (void)JFRF_PUSH(context, *weights, first);
    }
    JFRF_SORT(*weights, by_offset);
    JFRF_RELEASE(context, c.threads);
}
