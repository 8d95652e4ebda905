#include "run/recent_chunks.h"

/* A chunk that is shorter than this part of the window is never cut, but leaves it whole. So its
 * file need not stay open, and few do. */
enum { PARTS_OF_WINDOW = 50 };

int64_t jfrf_first_time_of(const struct jfrf_chunk_result *result)
{
    int64_t first_ns = result->header.start_ns;
    JFRF_EACH(sampler, result->samplers) {
        if (!sampler->type->length_field)
            continue;
        JFRF_EACH(count, sampler->counted.counts) {
            if (count->key.table != JFRF_TIMELINE)
                continue;
            const int64_t start_ms = jfrf_bucket_start_ms(sampler->counted.axis, count->key.number);
            first_ns = JFRF_MIN(first_ns, jfrf_clamp((double)start_ms * 1e6));
        }
    }
    return first_ns;
}

static void release_chunk(struct jfrf_context *context, struct jfrf_recent_chunk *chunk)
{
    if (chunk->result)
        jfrf_chunk_result_release(context, chunk->result);
    jfrf_free(context, chunk->result);
    jfrf_warnings_release(&chunk->warnings);
    jfrf_held_release(&chunk->held);
}

/* By the clock, and also by the time in the chunks, in case the clock was set back. */
static void drop_old(struct jfrf_context *context, jfrf_recent_chunks *recent, int64_t window_ns)
{
    const int64_t from_ns = jfrf_held_end_ns(&recent->items[recent->count - 1].held) - window_ns;
    size_t old = recent->count - 1;
    for (int64_t later_ns = 0; old; old--) {
        later_ns += recent->items[old].held.header.duration_ns;
        if (later_ns >= window_ns || jfrf_held_end_ns(&recent->items[old - 1].held) <= from_ns)
            break;
    }
    for (size_t i = 0; i < old; i++)
        release_chunk(context, &recent->items[i]);
    recent->count -= old;
    memmove(recent->items, recent->items + old, recent->count * sizeof *recent->items);
}

static void forget_input(struct jfrf_reader *reader)
{
    struct jfrf_profile *profile = reader->profile;
    struct jfrf_context *context = &profile->context;
    profile->warnings = (struct jfrf_warnings){.context = context};
    profile->chunks.count = 0;
    jfrf_input_counts_release(context, &reader->input);
    jfrf_symbols_release(&profile->symbols);
    jfrf_symbols_reset(&profile->symbols, context, context->limits[JFRF_LIMIT_FRAME_TYPES]);
    jfrf_arena_release(context, &reader->feed.names);
    reader->feed.last_name = NULL;
}

void jfrf_recent_add(jfrf_recent_chunks *recent, struct jfrf_reader *reader,
                     struct jfrf_held_chunk *chunk, struct jfrf_chunk_result *result)
{
    struct jfrf_context *context = &reader->profile->context;
    const int64_t window_ns = reader->profile->request.window_ns;
    struct jfrf_recent_chunk added = {*chunk, result, reader->profile->warnings,
                                      result ? jfrf_first_time_of(result) : chunk->header.start_ns};
    forget_input(reader);
    if (added.first_ns >= jfrf_held_end_ns(chunk) - window_ns / PARTS_OF_WINDOW)
        jfrf_held_release(&added.held);
    if (JFRF_PUSH(context, *recent, added))
        drop_old(context, recent, window_ns);
    else
        release_chunk(context, &added);
}

/* Without its warnings, which the chunk has kept. */
static void merge_counts(void *user, struct jfrf_task *task)
{
    struct jfrf_reader *reader = user;
    if (jfrf_readable_result(task))
        jfrf_input_counts_add_chunk(&reader->input, &reader->profile->symbols, task->result);
}

void jfrf_recent_merge(const jfrf_recent_chunks *recent, struct jfrf_reader *reader,
                       int64_t from_ns)
{
    JFRF_EACH(chunk, *recent) {
        if (jfrf_held_end_ns(&chunk->held) <= from_ns)
            continue;
        JFRF_EACH(text, chunk->warnings.texts)
            jfrf_warn(&reader->profile->warnings, chunk->warnings.first.status, "%s", *text);
        if (chunk->result && chunk->first_ns >= from_ns)
            jfrf_input_counts_add_chunk(&reader->input, &reader->profile->symbols, chunk->result);
        else if (chunk->result && chunk->held.fd >= 0)
            jfrf_held_count(reader, &chunk->held, from_ns,
                            (struct jfrf_task_sink){merge_counts, reader});
    }
}

void jfrf_recent_release(struct jfrf_context *context, jfrf_recent_chunks *recent)
{
    JFRF_EACH(chunk, *recent)
        release_chunk(context, chunk);
    JFRF_RELEASE(context, *recent);
}
