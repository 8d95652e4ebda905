/* A snapshot is a copy of a follower's total, plus its open chunks read afresh. */
#include "run/follower.h"

static void copy_total(struct jfrf_reader *copy, const struct jfrf_reader *total)
{
    const struct jfrf_profile *from = total->profile;
    jfrf_input_counts_copy(&copy->input, &copy->profile->symbols, &total->input, &from->symbols);
    jfrf_warnings_copy(&copy->profile->warnings, &from->warnings);
    copy->feed.has_origin = total->feed.has_origin;
    copy->feed.origin = total->feed.origin;
}

static bool is_flushed(const struct jfrf_held_chunk *chunk)
{
    return chunk->has_header && !chunk->is_part;
}

/* Reads the open chunks' headers, and gives the start of a `window` that ends at the last flush. */
static int64_t look_at_open_chunks(struct jfrf_follower *f)
{
    const struct jfrf_held_chunk *last =
        f->recent.count ? &f->recent.items[f->recent.count - 1].held : NULL;
    JFRF_EACH(chunk, f->held)
        if (jfrf_held_read_header(chunk) && is_flushed(chunk))
            last = chunk;
    const int64_t window_ns = f->total->profile->request.window_ns;
    return window_ns && last ? jfrf_held_end_ns(last) - window_ns : INT64_MIN;
}

/* An open chunk on its way into the copy. */
struct merging {
    struct jfrf_follower *follower;
    struct jfrf_held_chunk *chunk;
    struct jfrf_reader *reader;
    int64_t from_ns;
    bool is_cut; /* by the window's start */
};

static void merge_unless_cut(void *merging, struct jfrf_task *task)
{
    struct merging *m = merging;
    const struct jfrf_chunk_result *result = jfrf_readable_result(task);
    jfrf_follower_count(m->follower, m->chunk, result);
    if (result && jfrf_first_time_of(result) < m->from_ns)
        m->is_cut = true;
    else
        jfrf_reader_merge(m->reader, task);
}

/* Counters need all of it. If all of it is in the window, that one reading serves both. */
static void add_open_chunk(struct merging m)
{
    if (m.follower->is_watched)
        jfrf_held_count(m.reader, m.chunk, INT64_MIN,
                        (struct jfrf_task_sink){merge_unless_cut, &m});
    if (!m.follower->is_watched || m.is_cut)
        jfrf_held_count(m.reader, m.chunk, m.from_ns,
                        (struct jfrf_task_sink){jfrf_reader_merge, m.reader});
}

jfrf_status jfrf_follower_snapshot(jfrf_follower *f, jfrf_profile **profile, jfrf_error *error)
{
    if (profile)
        *profile = NULL;
    if (!f || f->is_polling || !profile)
        return JFRF_MISUSE(error, "it needs `profile`, and a follower that is not in a callback");
    jfrf_options options = f->total->options;
    options.size = sizeof options;
    options.profiles = 0;
    options.omit_known_frames = false;
    options.on_sample = NULL;
    options.on_chunk = NULL;
    options.redact_like = f->total->profile->request.redacts ? f->total->profile : NULL;
    jfrf_reader *copy;
    jfrf_status status = jfrf_follower_status(f, error);
    if (status || (status = jfrf_reader_new(&options, &copy, error)))
        return status;
    copy->is_input_live = true;
    copy_total(copy, f->total);
    const int64_t from_ns = look_at_open_chunks(f);
    jfrf_recent_merge(&f->recent, copy, from_ns);
    JFRF_EACH(chunk, f->held)
        if (is_flushed(chunk))
            add_open_chunk((struct merging){f, chunk, copy, .from_ns = from_ns});
    const bool has_anything = copy->input.stats.count || copy->profile->warnings.texts.count;
    jfrf_feed_end_input(&copy->feed, jfrf_buffer_text(f->folder.count ? &f->folder : &f->base));
    if (jfrf_stopped(&f->context)) /* in the counters */
        status = jfrf_context_status(&f->context, error);
    else if (has_anything || jfrf_reader_status(copy, NULL))
        status = jfrf_reader_finish(copy, profile, error);
    else
        status =
            jfrf_fail(error, JFRF_NOT_FOUND, "%s: no running JVM has flushed a recording there",
                      jfrf_buffer_text(&f->base));
    jfrf_reader_free(copy);
    if (!status) /* so that each keeps its meaning in the next snapshot */
        jfrf_placeholders_copy(&f->total->profile->placeholders, &(*profile)->placeholders);
    return status;
}
