/* The merging side of a reader: results join the profile, and problems become its warnings. */
#include "base/quantity.h"
#include "events/chunk_events.h"
#include "profile/redact.h"
#include "run/reader.h"
#include "saved/saved.h"

#include <inttypes.h>

#define PLACE "%s: chunk %" PRIu64 ", offset 0x%" PRIx64 ": "
#define LOST_CHUNK "%s; lost the whole chunk (%s bytes)"

static void warn_of_chunk(struct jfrf_profile *profile, const struct jfrf_task *task, bool is_live)
{
    const struct jfrf_chunk_result *chunk = task->result;
    const jfrf_error *problem = &chunk->problem;
    uint64_t offset = task->offset + chunk->problem_offset;
    if (!chunk->is_readable)
        jfrf_warn(&profile->warnings, problem->status, PLACE LOST_CHUNK, task->name, task->number,
                  offset, problem->message, jfrf_grouped(task->size).text);
    else if (problem->status && chunk->lost_bytes)
        jfrf_warn(&profile->warnings, problem->status,
                  PLACE "%s; lost %s bytes there, and kept all else in the chunk", task->name,
                  task->number, offset, problem->message, jfrf_grouped(chunk->lost_bytes).text);
    else if (problem->status)
        jfrf_warn(&profile->warnings, problem->status,
                  PLACE "%s; kept all that is readable in the chunk", task->name, task->number,
                  offset, problem->message);
    else if (chunk->header.is_open && !is_live)
        jfrf_warn(&profile->warnings, JFRF_OK,
                  PLACE "the chunk is still open, so its JVM is running or was killed; it was "
                        "read up to the last flush",
                  task->name, task->number, offset);
}

static jfrf_chunk_info describe_chunk(struct jfrf_reader *reader, const struct jfrf_task *task)
{
    struct jfrf_symbols *symbols = &reader->profile->symbols;
    const struct jfrf_chunk_result *chunk = task->result;
    const char *profiler = jfrf_stat_text(&reader->input.stats, "recording.profiler_name", symbols);
    return (jfrf_chunk_info){
        .file = jfrf_name_at(symbols, jfrf_add_foreign_name(symbols, task->name)),
        .writer = !chunk->is_profiler ? "JVM"
                  : *profiler         ? profiler
                                      : "async-profiler",
        .number = task->number,
        .offset = task->offset,
        .bytes = task->size,
        .major_version = chunk->header.major,
        .minor_version = chunk->header.minor,
        .start_ns = chunk->header.start_ns,
        .duration_ns = chunk->header.duration_ns,
        .zone_ms = chunk->zone_ms,
        .is_open = chunk->header.is_open,
    };
}

static void show_chunk(struct jfrf_reader *reader, const struct jfrf_task *task)
{
    struct jfrf_profile *profile = reader->profile;
    const jfrf_options *options = &reader->options;
    struct jfrf_chunk_view view = {task->job ? &task->job->open : NULL,
                                   .info = describe_chunk(reader, task)};
    if (!jfrf_request_wants_samples(&profile->request))
        (void)JFRF_PUSH(&profile->context, profile->chunks, view.info);
    if (!options->on_chunk || jfrf_stopped(&profile->context))
        return;
    if (!options->on_chunk(options->user, &view))
        jfrf_context_stop(&profile->context, JFRF_CANCELLED);
    profile->events_tried += view.next + view.left_out;
    profile->events_given += view.given;
    jfrf_chunk_view_release(&view);
}

static void merge_chunk(struct jfrf_reader *reader, struct jfrf_task *task)
{
    struct jfrf_profile *profile = reader->profile;
    const jfrf_options *options = &reader->options;
    if (task->result->is_readable) {
        jfrf_input_counts_add_chunk(&reader->input, &profile->symbols, task->result);
        if (options->on_sample)
            jfrf_deliver_samples(&reader->delivery, &task->job->open, &reader->input.stats,
                                 task->flush);
        show_chunk(reader, task);
        if (task->job && task->result->problem.status != JFRF_IO_ERROR)
            jfrf_chunk_job_note_problem(task->job, task->result);
    }
    warn_of_chunk(profile, task, reader->is_input_live);
}

/* It is counted, and its damage told, once it is whole. The JVM's chunks have their own settings.
 */
static void give_flushed_samples(struct jfrf_reader *reader, const struct jfrf_task *task)
{
    if (task->result->is_readable)
        jfrf_deliver_samples(&reader->delivery, &task->job->open, &task->result->stats,
                             task->flush);
}

static void add_input(struct jfrf_reader *reader, const char *name, struct jfrf_input_counts *input,
                      bool is_saved)
{
    if (reader->outputs.saved.count)
        jfrf_resaving_note(&reader->resaving, input, is_saved);
    jfrf_profile_add_input(reader->profile, name, input);
}

static void add_saved_input(void *user, const char *name, struct jfrf_input_counts *input)
{
    struct jfrf_reader *reader = user;
    add_input(reader, jfrf_shown_input_name(reader->profile, name), input, true);
}

static void add_unseen_input(void *user, const char *name, struct jfrf_input_counts *input)
{
    struct jfrf_reader *reader = user;
    if (!jfrf_resaving_has_seen(&reader->resaving, input))
        jfrf_profile_add_input(reader->profile, jfrf_shown_input_name(reader->profile, name),
                               input);
}

static void load_saved(struct jfrf_reader *reader, const char *name,
                       const struct jfrf_buffer *bytes, bool is_output)
{
    const struct jfrf_input_sink sink = {reader, is_output ? add_unseen_input : add_saved_input};
    jfrf_error error;
    if (reader->options.on_sample || reader->options.on_chunk)
        jfrf_fail(&error, JFRF_INVALID_ARGUMENT,
                  "a saved profile has no single samples or events; use the recording");
    else
        jfrf_profile_load(reader->profile, name, (const uint8_t *)bytes->items, bytes->count, sink,
                          &error);
    if (error.status == JFRF_INVALID_ARGUMENT)
        jfrf_feed_refuse(&reader->feed, "%s: %s", name, error.message);
    else if (error.status && is_output)
        jfrf_feed_refuse(&reader->feed, JFRF_OUTPUT_IS_UNREAD, name, error.message);
    else if (error.status)
        jfrf_warn(&reader->profile->warnings, error.status, "%s: %s", name, error.message);
}

static void merge_saved(struct jfrf_reader *reader, struct jfrf_task *task)
{
    if (task->is_saved_output) {
        jfrf_resaving_postpone(&reader->resaving, task->name, task->bytes);
        task->bytes = (struct jfrf_buffer){.context = task->bytes.context};
    } else {
        load_saved(reader, task->name, &task->bytes, false);
    }
}

void jfrf_reader_merge_postponed(struct jfrf_reader *reader)
{
    JFRF_EACH(saved, reader->resaving.postponed) {
        jfrf_warnings_set_file(&reader->profile->warnings, saved->name);
        if (!jfrf_stopped(&reader->profile->context))
            load_saved(reader, saved->name, &saved->bytes, true);
    }
}

static void warn_of_gap(struct jfrf_profile *profile, const struct jfrf_task *task)
{
    const struct jfrf_gap *gap = task->gap;
    jfrf_status status = gap->is_expected ? JFRF_OK : gap->cause.status;
    if (gap->is_chunk)
        jfrf_warn(&profile->warnings, status, PLACE LOST_CHUNK, task->name, task->number,
                  gap->offset, gap->cause.message, jfrf_grouped(gap->size).text);
    else if (status)
        jfrf_warn(&profile->warnings, status, "%s: offset 0x%" PRIx64 ": %s; lost %s bytes",
                  task->name, gap->offset, gap->cause.message, jfrf_grouped(gap->size).text);
}

void jfrf_reader_merge(void *user, struct jfrf_task *task)
{
    struct jfrf_reader *reader = user;
    task->name = jfrf_shown_input_name(reader->profile, task->name);
    jfrf_warnings_set_file(&reader->profile->warnings, task->name);
    switch (task->kind) {
    case JFRF_CHUNK_TASK:
        if (task->flush.is_open)
            give_flushed_samples(reader, task);
        else
            merge_chunk(reader, task);
        break;
    case JFRF_SAVED_TASK:
        merge_saved(reader, task);
        break;
    case JFRF_GAP_TASK:
        warn_of_gap(reader->profile, task);
        break;
    case JFRF_PROBLEM_TASK:
        jfrf_warn(&reader->profile->warnings,
                  task->gap->is_expected ? JFRF_OK : task->gap->cause.status, "%s: %s", task->name,
                  task->gap->cause.message);
        break;
    case JFRF_END_TASK:
        jfrf_sources_end_input(&reader->delivery.sources);
        if (reader->input.stats.count)
            add_input(reader, task->name, &reader->input, false);
        break;
    }
}
