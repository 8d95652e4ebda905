#include "run/feed.h"

#include "run/folders.h"

#include <errno.h>

static struct jfrf_file *current(struct jfrf_feed *f)
{
    return &f->files.items[f->files.count - 1];
}

/* A follower gives the same one at each flush. */
static const char *keep_name(struct jfrf_feed *f, const char *name)
{
    if (!f->last_name || !jfrf_equal(f->last_name, name))
        f->last_name = jfrf_arena_copy(f->context, &f->names, name, strlen(name));
    return f->last_name;
}

static void submit_notice(struct jfrf_feed *f, struct jfrf_task task, const struct jfrf_gap *gap)
{
    if (!(task.gap = jfrf_allocate(f->context, 1, sizeof *gap)))
        return;
    *task.gap = *gap;
    if (f->files.count && current(f)->output == JFRF_SAVED_OUTPUT && !gap->is_expected &&
        gap->cause.status != JFRF_WRONG_FORMAT)
        jfrf_feed_refuse(f, JFRF_OUTPUT_IS_UNREAD, task.name, gap->cause.message);
    f->chunks_and_problems += !gap->is_expected || gap->is_chunk;
    jfrf_pipeline_submit(f->pipeline, task);
}

void jfrf_feed_problem(struct jfrf_feed *f, const char *name, const jfrf_error *error)
{
    submit_notice(f, (struct jfrf_task){JFRF_PROBLEM_TASK, .name = keep_name(f, name)},
                  &(struct jfrf_gap){.cause = *error});
}

void jfrf_feed_remark(struct jfrf_feed *f, const char *name, const char *text)
{
    struct jfrf_gap gap = {.is_chunk = true, .is_expected = true};
    jfrf_fail(&gap.cause, JFRF_TRUNCATED, "%s", text);
    submit_notice(f, (struct jfrf_task){JFRF_PROBLEM_TASK, .name = keep_name(f, name)}, &gap);
}

void jfrf_feed_refuse(struct jfrf_feed *f, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (!jfrf_stopped(f->context))
        jfrf_vfail(&f->refusal, JFRF_INVALID_ARGUMENT, format, arguments);
    va_end(arguments);
    jfrf_context_stop(f->context, JFRF_INVALID_ARGUMENT);
}

static bool is_named_as_recording(const char *path)
{
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    return strcasestr(name, ".jfr") && !jfrf_starts_with(name, "._"); /* macOS's side files */
}

static bool is_presumed_recording(const struct jfrf_file *file)
{
    return file->role == JFRF_NAMED_FILE || is_named_as_recording(file->name);
}

static void skip_gap(void *feed, const struct jfrf_gap *found)
{
    struct jfrf_feed *f = feed;
    struct jfrf_file *file = current(f);
    struct jfrf_gap gap = *found;
    file->has_content = true;
    file->chunks += gap.is_chunk;
    if (gap.cause.status != JFRF_WRONG_FORMAT) {
        submit_notice(f, (struct jfrf_task){JFRF_GAP_TASK, file->name, .number = file->chunks},
                      &gap);
    } else if (is_presumed_recording(file) && file->output != JFRF_OTHER_OUTPUT) {
        gap.is_expected = file->role == JFRF_FOUND_FILE;
        submit_notice(f, (struct jfrf_task){JFRF_PROBLEM_TASK, .name = file->name}, &gap);
    }
}

/* An input's first chunk says what its times are counted from. */
static void find_origin(struct jfrf_feed *f, const struct jfrf_buffer *bytes)
{
    struct jfrf_chunk chunk;
    jfrf_chunk_init(&chunk, f->context);
    f->has_origin = jfrf_chunk_open(&chunk, (const uint8_t *)bytes->items, bytes->count);
    int64_t end_ns = chunk.header.start_ns + chunk.header.duration_ns;
    f->origin = (struct jfrf_origin){chunk.header.start_ns, JFRF_MAX(end_ns, f->known_end_ns),
                                     chunk.types.zone_ms};
    jfrf_chunk_release(&chunk);

    if (f->has_origin && !f->known_end_ns && jfrf_request_counts_from_end(f->pipeline->request))
        jfrf_feed_refuse(
            f,
            "%s: a time before the end needs a plain file that starts with a chunk of format 1.0 "
            "or later, so no pipe or packed file; otherwise count from the start, as in --from 30s",
            current(f)->name);
}

static void deliver_chunk(void *feed, struct jfrf_buffer bytes, uint64_t offset)
{
    struct jfrf_feed *f = feed;
    const struct jfrf_request *request = f->pipeline->request;
    struct jfrf_file *file = current(f);
    file->has_content = true;
    f->chunks_and_problems++;
    struct jfrf_header header;
    jfrf_header_read((const uint8_t *)bytes.items, bytes.count, &header, NULL);
    if (header.is_saved) {
        jfrf_feed_end_input(f, file->name);
        jfrf_pipeline_submit(
            f->pipeline, (struct jfrf_task){JFRF_SAVED_TASK, file->name, .bytes = bytes,
                                            .is_saved_output = file->output == JFRF_SAVED_OUTPUT});
        jfrf_pipeline_drain(f->pipeline); /* its bytes are not among those that are bounded */
        return;
    }
    if (!f->has_origin && jfrf_request_has_window(request))
        find_origin(f, &bytes);
    jfrf_pipeline_submit(
        f->pipeline,
        (struct jfrf_task){JFRF_CHUNK_TASK, file->name, ++file->chunks, .bytes = bytes,
                           .offset = offset, .size = bytes.count, .flush = f->flush,
                           .window = jfrf_window_of(request->from, request->to, f->origin)});
}

static void read_chunk(struct jfrf_feed *f, const struct jfrf_seekable *source, uint64_t offset,
                       size_t size)
{
    jfrf_pipeline_await_reads(f->pipeline); /* or its bytes would lie idle behind those */
    struct jfrf_buffer bytes = jfrf_pipeline_obtain(f->pipeline, size);
    if (!jfrf_buffer_fit(&bytes, size)) {
        jfrf_buffer_release(&bytes);
        return;
    }
    bytes.count = jfrf_seekable_read_in_parts(f->context, source, offset, bytes.items, size);
    if (errno) {
        jfrf_error error;
        jfrf_fail_system(&error, errno);
        jfrf_feed_problem(f, current(f)->name, &error);
    }
    deliver_chunk(f, bytes, offset);
}

uint64_t jfrf_feed_whole_chunk(struct jfrf_feed *f, const struct jfrf_seekable *source)
{
    const struct jfrf_request *request = f->pipeline->request;
    if (jfrf_stopped(f->context))
        return 0;
    uint64_t offset = f->splitter.offset, size = jfrf_splitter_skip_chunk(&f->splitter, source);
    if (!size)
        return 0;
    /* This thread would wait for these: for the first one's times, and to close a lone one's file.
     */
    if ((!f->has_origin && jfrf_request_has_window(request)) || size == source->size) {
        read_chunk(f, source, offset, (size_t)size);
        return size;
    }
    struct jfrf_file *file = current(f);
    file->has_content = true;
    f->chunks_and_problems++;
    jfrf_pipeline_submit(
        f->pipeline,
        (struct jfrf_task){JFRF_CHUNK_TASK, file->name, ++file->chunks, .source = source,
                           .offset = offset, .size = size,
                           .window = jfrf_window_of(request->from, request->to, f->origin)});
    return size;
}

static struct jfrf_buffer obtain_buffer(void *feed, uint64_t size)
{
    return jfrf_pipeline_obtain(((struct jfrf_feed *)feed)->pipeline, size);
}

static uint8_t *plain_space(void *feed, size_t *size)
{
    return jfrf_splitter_space(&((struct jfrf_feed *)feed)->splitter, size);
}

static void commit_plain(void *feed, size_t size)
{
    jfrf_splitter_commit(&((struct jfrf_feed *)feed)->splitter, size);
}

/* Damage to a file that was only found counts if there is some sign of a recording in it. */
static void report_unpacking(void *feed, const jfrf_error *error, size_t levels_up)
{
    struct jfrf_feed *f = feed;
    if (jfrf_stopped(f->context))
        return;
    struct jfrf_file *file = current(f) - levels_up;
    bool is_loss = is_presumed_recording(file) || error->status == JFRF_LIMIT_EXCEEDED ||
                   f->chunks_and_problems > file->found_before ||
                   jfrf_splitter_is_in_chunk(&f->splitter);
    file->has_content = true;
    if (is_loss) {
        jfrf_feed_problem(f, file->name, error);
    } else if (error->status == JFRF_UNSUPPORTED) { /* there is no telling what it holds */
        f->passed_over = *error;
        submit_notice(f, (struct jfrf_task){JFRF_PROBLEM_TASK, .name = file->name},
                      &(struct jfrf_gap){.cause = *error, .is_expected = true});
    }
}

void jfrf_feed_damage(struct jfrf_feed *f, const jfrf_error *error)
{
    report_unpacking(f, error, 0);
}

static void describe_to_splitter(struct jfrf_feed *f)
{
    f->splitter.is_presumed = is_presumed_recording(current(f));
    f->splitter.may_lack_header = jfrf_is_part_file(current(f)->name);
}

void jfrf_feed_begin_file(struct jfrf_feed *f, const char *name, enum jfrf_file_role role,
                          enum jfrf_output_role output)
{
    if (output == JFRF_OTHER_OUTPUT && role == JFRF_NAMED_FILE)
        jfrf_feed_refuse(f, JFRF_OUTPUT_IS_INPUT, name);
    jfrf_pipeline_expect_more(f->pipeline);
    struct jfrf_file file = {keep_name(f, name), role, output,
                             .found_before = f->chunks_and_problems};
    if (JFRF_PUSH(f->context, f->files, file) && !jfrf_stopped(f->context))
        describe_to_splitter(f);
}

static void report_empty(struct jfrf_feed *f)
{
    if (jfrf_is_part_file(current(f)->name)) {
        jfrf_feed_remark(f, current(f)->name, JFRF_HEADER_IS_UNWRITTEN);
        return;
    }
    struct jfrf_gap nothing = {0};
    jfrf_fail(&nothing.cause, JFRF_WRONG_FORMAT,
              "not a JFR recording: it is empty. A JVM that is running, was killed or ran out of "
              "memory leaves it so; try the JVM's repository (by default a folder like "
              "/tmp/2026_01_31_14_03_22_PID), or hs_err_pid*.jfr in its working folder");
    skip_gap(f, &nothing);
}

static void close_file(struct jfrf_feed *f)
{
    if (jfrf_stopped(f->context))
        return;
    jfrf_splitter_finish(&f->splitter);
    if (!current(f)->has_content)
        report_empty(f);
    /* Any other file in a folder may be replaced, such as the last run's report. */
    if (current(f)->output == JFRF_OTHER_OUTPUT &&
        f->chunks_and_problems > current(f)->found_before)
        jfrf_feed_refuse(f, JFRF_OUTPUT_IS_INPUT, f->files.items[0].name);
    if (--f->files.count)
        describe_to_splitter(f);
}

void jfrf_feed_end_file(struct jfrf_feed *f)
{
    jfrf_unpacker_finish(&f->unpacker);
    close_file(f);
}

void jfrf_feed_end_input(struct jfrf_feed *f, const char *name)
{
    jfrf_pipeline_submit(f->pipeline,
                         (struct jfrf_task){JFRF_END_TASK, .name = keep_name(f, name)});
    f->has_origin = false;
    f->known_end_ns = 0;
}

static void begin_member(void *feed, const char *member)
{
    struct jfrf_feed *f = feed;
    if (jfrf_stopped(f->context))
        return;
    jfrf_splitter_finish(&f->splitter); /* whatever came before the archive is an input too */
    jfrf_feed_end_input(f, current(f)->name);
    current(f)->has_content = true;
    struct jfrf_buffer name = {.context = f->context};
    jfrf_putf(&name, "%s/%s", current(f)->name, member);
    jfrf_feed_begin_file(f, jfrf_buffer_text(&name), JFRF_FOUND_FILE, current(f)->output);
    jfrf_buffer_release(&name);
}

static void end_member(void *feed)
{
    struct jfrf_feed *f = feed;
    if (jfrf_stopped(f->context))
        return;
    const char *name = current(f)->name;
    close_file(f);
    jfrf_feed_end_input(f, name);
}

void jfrf_feed_init(struct jfrf_feed *f, struct jfrf_pipeline *pipeline)
{
    *f = (struct jfrf_feed){
        .context = pipeline->context,
        .pipeline = pipeline,
        .byte_sink = {f, plain_space, commit_plain, begin_member, end_member, report_unpacking},
        .chunk_sink = {f, obtain_buffer, deliver_chunk, skip_gap},
    };
    jfrf_unpacker_init(&f->unpacker, f->context, &f->byte_sink);
    jfrf_splitter_init(&f->splitter, f->context, &f->chunk_sink);
}

void jfrf_feed_release(struct jfrf_feed *f)
{
    jfrf_unpacker_release(&f->unpacker);
    jfrf_splitter_release(&f->splitter);
    jfrf_arena_release(f->context, &f->names);
    JFRF_RELEASE(f->context, f->files);
}
