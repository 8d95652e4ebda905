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
        return jfrf_fail_memory(error);
    }
    /* The limit on memory covers the reader too. */
    atomic_store(&profile->context.memory_used, atomic_load(&r->own_context.memory_used));
    r->profile = profile;
    r->options = known;
    r->options.outputs = r->options.saved_outputs = NULL; /* they were only borrowed */
    jfrf_outputs_init(&profile->context, &r->outputs, &known);
    r->resaving.context = &profile->context;
    r->delivery =
        (struct jfrf_delivery){known.on_sample, known.user, .types = &profile->symbols.types};
    jfrf_own_samples_init(&r->own_samples, &profile->symbols, &profile->request,
                          &r->own_input.stats, &r->own_input.samplers);
    atomic_store(&r->cancellable, &profile->context);
    jfrf_pipeline_init(&r->pipeline, &profile->context, &profile->request, &known,
                       jfrf_reader_merge, r);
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
    jfrf_outputs_release(&profile->context, &reader->outputs);
    jfrf_resaving_release(&reader->resaving);
    jfrf_input_counts_release(&profile->context, &reader->input);
    jfrf_delivery_release(&profile->context, &reader->delivery);
    jfrf_own_samples_release(&reader->own_samples);
    jfrf_input_counts_release(&profile->context, &reader->own_input);
    reader->profile = NULL;
    return profile;
}

void jfrf_reader_free(jfrf_reader *reader)
{
    if (!reader)
        return;
    jfrf_reader_cancel(reader);
    if (reader->profile && reader->state == JFRF_BUSY) /* a call further up still uses it */
        return;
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

jfrf_status jfrf_reader_status(const struct jfrf_reader *reader, jfrf_error *error)
{
    if (!reader->feed.refusal.status)
        return jfrf_context_status(&reader->profile->context, error);
    jfrf_fail(error, reader->feed.refusal.status, "%s", reader->feed.refusal.message);
    jfrf_reveal_input(&reader->profile->placeholders, error);
    return reader->feed.refusal.status;
}

jfrf_status jfrf_reader_finish(jfrf_reader *reader, jfrf_profile **profile, jfrf_error *error)
{
    if (profile)
        *profile = NULL;
    if (!reader || !reader->profile || reader->state != JFRF_BETWEEN_INPUTS || !profile)
        return JFRF_MISUSE(error, "it needs `profile`, and a reader between inputs");
    reader->state = JFRF_BUSY;
    jfrf_pipeline_finish(&reader->pipeline);
    jfrf_reader_merge_postponed(reader);
    if (jfrf_own_samples_finish(&reader->own_samples))
        jfrf_profile_add_input(reader->profile, "samples", &reader->own_input);
    if (reader->options.on_sample)
        jfrf_note_delivery(reader->profile, &reader->delivery);
    jfrf_status status = jfrf_reader_status(reader, error);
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
