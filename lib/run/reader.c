#include "run/reader.h"

#include <sched.h>

jfrf_status jfrf_reader_new(const jfrf_options *options, jfrf_reader **reader, jfrf_error *error)
{
    if (!reader)
        return JFRF_MISUSE(error, "`reader` is null");
    *reader = NULL;
    jfrf_options known;
    struct jfrf_profile *profile;
    jfrf_status status = jfrf_copy_sized(&known, sizeof known, options, error);
    if (status || (status = jfrf_profile_new(&known, &profile, error)))
        return status;
    struct jfrf_reader *r = jfrf_owner_new(&profile->context, sizeof *r);
    if (!r) {
        jfrf_profile_free(profile);
        return jfrf_fail(error, JFRF_OUT_OF_MEMORY, "%s", jfrf_status_text(JFRF_OUT_OF_MEMORY));
    }
    r->profile = profile;
    r->options = known;
    r->input.symbols = &profile->symbols;
    atomic_store(&r->cancellable, &profile->context);
    jfrf_pipeline_init(&r->pipeline, &profile->context, &profile->request, known.jobs,
                       jfrf_reader_retire, r);
    jfrf_feed_init(&r->feed, &r->pipeline);
    *reader = r;
    return JFRF_OK;
}

void jfrf_reader_cancel(jfrf_reader *reader)
{
    if (!reader)
        return;
    atomic_fetch_add(&reader->cancelling, 1);
    struct jfrf_context *context = atomic_load(&reader->cancellable);
    if (context)
        jfrf_context_stop(context, JFRF_CANCELLED);
    atomic_fetch_sub(&reader->cancelling, 1);
}

/* Frees all that the work needed, and returns the profile, which the reader then no longer has. */
static struct jfrf_profile *detach_profile(struct jfrf_reader *reader)
{
    struct jfrf_profile *profile = reader->profile;
    if (!profile)
        return NULL;
    atomic_store(&reader->cancellable, NULL);
    while (atomic_load(&reader->cancelling))
        sched_yield();
    jfrf_pipeline_release(&reader->pipeline);
    jfrf_feed_release(&reader->feed);
    jfrf_part_release(&profile->context, &reader->input);
    reader->profile = NULL;
    return profile;
}

void jfrf_reader_free(jfrf_reader *reader)
{
    if (!reader)
        return;
    jfrf_reader_cancel(reader);
    jfrf_profile_free(detach_profile(reader));
    jfrf_owner_free(reader);
}

void jfrf_reader_advance(struct jfrf_reader *reader, size_t bytes)
{
    const jfrf_options *options = &reader->options;
    reader->bytes_read += bytes;
    if (options->on_progress &&
        !options->on_progress(options->user, reader->bytes_read, reader->bytes_known))
        jfrf_context_stop(&reader->profile->context, JFRF_CANCELLED);
}

static jfrf_status status_of(const struct jfrf_reader *reader, jfrf_error *error)
{
    if (reader->feed.refusal.status)
        return jfrf_fail(error, reader->feed.refusal.status, "%s", reader->feed.refusal.message);
    return jfrf_context_status(&reader->profile->context, error);
}

/* What one call of the caller's names. Exactly one of `is_path`, `bytes` and `fd` applies. */
struct named_input {
    const char *name;
    bool is_path;
    const void *bytes;
    size_t size;
    int fd;
};

static jfrf_status add(struct jfrf_reader *reader, struct named_input input, jfrf_error *error)
{
    struct jfrf_feed *feed = &reader->feed;
    uint64_t found = feed->things_found;
    feed->passed_over.status = JFRF_OK;
    if (input.is_path) {
        jfrf_feed_path(reader, input.name);
    } else {
        jfrf_feed_begin_file(feed, input.name, JFRF_NAMED_FILE);
        if (input.bytes)
            jfrf_feed_memory(reader, input.name, input.bytes, input.size);
        else
            jfrf_feed_descriptor(reader, input.name, input.fd);
        jfrf_feed_end_file(feed);
        jfrf_feed_end_input(feed, input.name);
    }
    if (feed->things_found == found) {
        jfrf_error nothing = feed->passed_over;
        if (!nothing.status)
            jfrf_fail(&nothing, JFRF_WRONG_FORMAT, "there is no JFR recording in it");
        jfrf_feed_problem(feed, input.name, &nothing);
    }
    return status_of(reader, error);
}

static bool is_ready(const struct jfrf_reader *reader)
{
    return reader && reader->profile;
}

jfrf_status jfrf_reader_add_path(jfrf_reader *reader, const char *path, jfrf_error *error)
{
    if (!is_ready(reader) || !path)
        return JFRF_MISUSE(error, "it needs a path, and a reader between inputs");
    return add(reader, (struct named_input){path, .is_path = true}, error);
}

jfrf_status jfrf_reader_add_buffer(jfrf_reader *reader, const char *name, const void *bytes,
                                   size_t size, jfrf_error *error)
{
    if (!is_ready(reader) || !name || (!bytes && size))
        return JFRF_MISUSE(error, "it needs a name, bytes, and a reader between inputs");
    return add(reader, (struct named_input){name, .bytes = bytes ? bytes : "", .size = size},
               error);
}

jfrf_status jfrf_reader_add_fd(jfrf_reader *reader, const char *name, int fd, jfrf_error *error)
{
    if (!is_ready(reader) || !name || fd < 0)
        return JFRF_MISUSE(error, "it needs a name, a descriptor, and a reader between inputs");
    return add(reader, (struct named_input){name, .fd = fd}, error);
}

jfrf_status jfrf_reader_finish(jfrf_reader *reader, jfrf_profile **profile, jfrf_error *error)
{
    if (profile)
        *profile = NULL;
    if (!is_ready(reader) || !profile)
        return JFRF_MISUSE(error, "it needs `profile`, and a reader between inputs");
    jfrf_pipeline_drain(&reader->pipeline);
    jfrf_status status = status_of(reader, error);
    struct jfrf_profile *result = detach_profile(reader);
    if (status || (status = jfrf_profile_finish(result, error)))
        jfrf_profile_free(result);
    else
        *profile = result;
    return status;
}

static jfrf_status finish_and_free(jfrf_reader *reader, jfrf_status status, jfrf_profile **profile,
                                   jfrf_error *error)
{
    if (!status)
        status = jfrf_reader_finish(reader, profile, error);
    else if (profile)
        *profile = NULL;
    jfrf_reader_free(reader);
    return status;
}

jfrf_status jfrf_read_path(const char *path, const jfrf_options *options, jfrf_profile **profile,
                           jfrf_error *error)
{
    jfrf_reader *reader;
    jfrf_status status = jfrf_reader_new(options, &reader, error);
    if (!status)
        status = jfrf_reader_add_path(reader, path, error);
    return finish_and_free(reader, status, profile, error);
}

jfrf_status jfrf_read_buffer(const void *bytes, size_t size, const jfrf_options *options,
                             jfrf_profile **profile, jfrf_error *error)
{
    jfrf_reader *reader;
    jfrf_status status = jfrf_reader_new(options, &reader, error);
    if (!status)
        status = jfrf_reader_add_buffer(reader, "buffer", bytes, size, error);
    return finish_and_free(reader, status, profile, error);
}
