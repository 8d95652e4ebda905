/* A chunk is held open from when it appears, and joins the total once its JVM has finished it. */
#include "run/follower.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static void find_folder(struct jfrf_follower *f)
{
    const char *base = jfrf_buffer_text(&f->base);
    struct jfrf_listing live;
    const bool is_own = jfrf_find_live_jvms(&f->context, base, &f->search, &live);
    if (!f->folder.count && (is_own || live.paths.count))
        jfrf_put_text(&f->folder, is_own ? base : live.paths.items[live.paths.count - 1]);
    size_t others = 0;
    JFRF_EACH(path, live.paths)
        others += !jfrf_equal(*path, jfrf_buffer_text(&f->folder));
    if (others < live.paths.count) /* or else they may only be its successors */
        f->other_jvms = others;
    f->searched = time(NULL);
    jfrf_listing_release(&f->context, &live);
}

jfrf_status jfrf_follower_start(const char *folder, const jfrf_options *options,
                                jfrf_follower **follower, jfrf_error *error)
{
    jfrf_reader *total;
    jfrf_status result = jfrf_reader_new(options, &total, error);
    if (result)
        return result;
    const struct jfrf_request *request = &total->profile->request;
    if (jfrf_request_counts_from_end(request) && !request->window_ns) {
        jfrf_reader_free(total);
        return jfrf_fail(error, JFRF_INVALID_ARGUMENT,
                         "a followed JVM has no end to count back from; for its last minute, give "
                         "--window 1m");
    }
    struct jfrf_follower *f = jfrf_owner_new(&total->profile->context, sizeof *f);
    if (!f) {
        jfrf_reader_free(total);
        return jfrf_fail_memory(error);
    }
    f->total = total;
    f->base.context = f->folder.context = &f->context;
    jfrf_put_text(&f->base, folder);
    if (!jfrf_stopped(&f->context))
        find_folder(f);
    if ((result = jfrf_context_status(&f->context, error)))
        jfrf_follower_free(f);
    else
        *follower = f;
    return result;
}

jfrf_status jfrf_follower_new(const char *folder, const jfrf_options *options,
                              jfrf_follower **follower, jfrf_error *error)
{
    if (follower)
        *follower = NULL;
    if (!folder || !follower)
        return JFRF_MISUSE(error, "`folder` or `follower` is null");
    struct stat status;
    int failure = stat(folder, &status) != 0 ? errno : S_ISDIR(status.st_mode) ? 0 : ENOTDIR;
    if (!failure && access(folder, R_OK | X_OK) != 0)
        failure = errno;
    if (failure)
        return jfrf_fail(error, JFRF_IO_ERROR, "%s: %s", folder, strerror(failure));
    return jfrf_follower_start(folder, options, follower, error);
}

void jfrf_follower_free(jfrf_follower *f)
{
    if (!f || f->is_polling)
        return;
    JFRF_EACH(chunk, f->held)
        jfrf_held_release(chunk);
    jfrf_recent_release(&f->total->profile->context, &f->recent);
    jfrf_reader_free(f->total);
    JFRF_RELEASE(&f->context, f->held);
    jfrf_interned_release(&f->context, &f->done);
    jfrf_counters_release(&f->context, &f->counters);
    jfrf_buffer_release(&f->base);
    jfrf_buffer_release(&f->folder);
    jfrf_owner_free(f);
}

const char *jfrf_follower_folder(jfrf_follower *f, size_t *other_jvms)
{
    if (other_jvms)
        *other_jvms = f ? f->other_jvms : 0;
    return f && f->folder.count ? jfrf_buffer_text(&f->folder) : NULL;
}

/* The chunk with that inode, or a new one, which takes `*fd` over. NULL if memory has run out. */
static struct jfrf_held_chunk *held_as(struct jfrf_follower *f, ino_t inode, int *fd)
{
    JFRF_EACH(chunk, f->held)
        if (chunk->inode == inode)
            return chunk;
    if (!JFRF_PUSH(&f->context, f->held,
                   (struct jfrf_held_chunk){{.context = &f->context}, *fd, inode, .is_part = true}))
        return NULL;
    *fd = -1;
    return &f->held.items[f->held.count - 1];
}

static void give_up_on(struct jfrf_follower *f, const char *path, int failure)
{
    if (jfrf_interned_find(&f->context, &f->done, path, strlen(path)))
        return;
    jfrf_report_errno(f->total, path, failure);
    jfrf_pipeline_drain(&f->total->pipeline);
    jfrf_intern(&f->context, &f->done, path, strlen(path));
}

static void hold(struct jfrf_follower *f, const char *path)
{
    if (jfrf_output_role_of_path(&f->total->outputs, path))
        jfrf_feed_refuse(&f->total->feed, JFRF_OUTPUT_IS_INPUT, path);
    struct stat status;
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd >= 0 && fstat(fd, &status) == 0) {
        f->has_seen_chunk = true;
        struct jfrf_held_chunk *chunk = held_as(f, status.st_ino, &fd);
        if (chunk && chunk->is_part) { /* until it has its last name */
            jfrf_put_text(jfrf_buffer_reset(&chunk->path), path);
            chunk->is_part = jfrf_is_part_file(path);
        }
    } else if (errno != ENOENT) { /* it may have been renamed just now, or deleted */
        give_up_on(f, path, errno);
    }
    if (fd >= 0)
        close(fd);
}

/* Tells whether the folder is still there. */
static bool open_new_chunks(struct jfrf_follower *f)
{
    struct jfrf_listing listing;
    int failure = jfrf_list_folder(&f->context, jfrf_buffer_text(&f->folder), &listing);
    if (!failure) {
        struct jfrf_interned done = f->done;
        f->done = (struct jfrf_interned){0};
        JFRF_EACH(path, listing.paths) {
            if (jfrf_interned_find(&f->context, &done, *path, strlen(*path)))
                jfrf_intern(&f->context, &f->done, *path, strlen(*path));
            else if (jfrf_is_chunk_file(*path))
                hold(f, *path);
        }
        jfrf_interned_release(&f->context, &done);
    } else if (failure != ENOENT) {
        give_up_on(f, jfrf_buffer_text(&f->folder), failure);
    }
    jfrf_listing_release(&f->context, &listing);
    return failure != ENOENT;
}

void jfrf_follower_count(struct jfrf_follower *f, struct jfrf_held_chunk *chunk,
                         const struct jfrf_chunk_result *result)
{
    if (f->is_watched && result)
        jfrf_counters_add(&f->context, &f->counters, &chunk->counted, &f->total->profile->request,
                          result);
}

/* A finished chunk on its way into the total. */
struct merging {
    struct jfrf_follower *follower;
    struct jfrf_held_chunk *chunk;
    struct jfrf_chunk_result *taken; /* under `window`, to be kept */
};

static void merge_finished(void *merging, struct jfrf_task *task)
{
    struct merging *m = merging;
    jfrf_follower_count(m->follower, m->chunk, jfrf_readable_result(task));
    jfrf_reader_merge(m->follower->total, task);
    if (m->follower->total->profile->request.window_ns && jfrf_readable_result(task) && !m->taken) {
        m->taken = task->result;
        task->result = NULL;
    }
}

static void feed_total(struct jfrf_follower *f, struct jfrf_held_chunk *chunk, bool is_open,
                       struct jfrf_task_sink sink)
{
    f->total->feed.flush = (struct jfrf_flush){chunk->given_size, is_open};
    jfrf_held_count(f->total, chunk, INT64_MIN, sink);
    chunk->given_size = chunk->header.size;
}

/* Of an open chunk, only `on_sample` gets anything, and only what is new since the last flush. */
static void give_new_samples(struct jfrf_follower *f, struct jfrf_held_chunk *chunk)
{
    if (f->total->options.on_sample && !chunk->is_part && chunk->header.size > chunk->given_size)
        feed_total(f, chunk, true, (struct jfrf_task_sink){jfrf_reader_merge, f->total});
}

/* Tells whether the chunk is done with. Once the JVM is gone, it is as finished as it will be. */
static bool count_if_finished(struct jfrf_follower *f, struct jfrf_held_chunk *chunk)
{
    struct stat status;
    bool is_deleted = fstat(chunk->fd, &status) == 0 && !status.st_nlink;
    if (!jfrf_held_read_header(chunk)) {
        if (is_deleted)
            jfrf_held_release(chunk);
        return is_deleted;
    }
    if (!f->is_over && (chunk->header.is_open || (chunk->is_part && !is_deleted))) {
        give_new_samples(f, chunk);
        return false;
    }
    struct merging m = {f, .chunk = chunk};
    feed_total(f, chunk, false, (struct jfrf_task_sink){merge_finished, &m});
    if (!chunk->is_part) /* that name is used again */
        jfrf_intern(&f->context, &f->done, chunk->path.items, chunk->path.count);
    f->is_over |= chunk->header.is_final;
    if (f->total->profile->request.window_ns)
        jfrf_recent_add(&f->recent, f->total, chunk, m.taken);
    else
        jfrf_held_release(chunk);
    return true;
}

static void count_finished_chunks(struct jfrf_follower *f)
{
    size_t left = 0;
    JFRF_EACH(chunk, f->held)
        if (!count_if_finished(f, chunk))
            f->held.items[left++] = *chunk;
    f->held.count = left;
}

static bool has_part_file(const struct jfrf_follower *f)
{
    JFRF_EACH(chunk, f->held)
        if (chunk->is_part)
            return true;
    return false;
}

bool jfrf_follower_is_recording(const struct jfrf_follower *f)
{
    enum { MISSED_FLUSHES = 10 };
    return has_part_file(f) || (f->held.count && f->silence <= MISSED_FLUSHES);
}

static time_t last_write(const struct jfrf_follower *f)
{
    time_t touched = f->folder_modified;
    struct stat status;
    JFRF_EACH(chunk, f->held)
        if (fstat(chunk->fd, &status) == 0)
            touched = JFRF_MAX(touched, status.st_mtime);
    return touched;
}

static bool has_died(struct jfrf_follower *f, bool has_changed)
{
    const long pid = jfrf_repository_pid(jfrf_buffer_text(&f->folder));
    f->silence = time(NULL) - last_write(f);
    if (has_changed && !f->has_seen_jvm) {
        f->has_seen_process |= jfrf_is_running(pid);
        f->has_seen_jvm = jfrf_is_running_jvm(&f->context, pid);
    }
    if (f->silence <= JFRF_SILENCE_WHEN_GONE)
        return false;
    if (f->has_seen_process && !jfrf_is_running(pid))
        return true;
    const bool flushes = f->held.count && !has_part_file(f);
    return !f->is_watched &&
           (jfrf_follower_is_lost(f) || (flushes && f->silence > JFRF_SILENCE_WHEN_SEEN));
}

/* Its time is in seconds, so more may change for a moment without a sign. */
static bool has_folder_changed(struct jfrf_follower *f)
{
    struct stat status;
    if (stat(jfrf_buffer_text(&f->folder), &status) != 0)
        return true;
    if (status.st_mtime != f->folder_modified || !f->folder_changed)
        f->folder_changed = time(NULL);
    f->folder_modified = status.st_mtime;
    return labs((long)(time(NULL) - f->folder_changed)) <= 2;
}

static void catch_up(struct jfrf_follower *f)
{
    const bool has_changed = has_folder_changed(f), is_there = !has_changed || open_new_chunks(f);
    if (!is_there && !f->has_seen_chunk && f->folder.count != f->base.count) {
        /* An old JVM tries a folder out before it makes the one that it uses. */
        jfrf_buffer_reset(&f->folder);
        return;
    }
    f->is_over = !is_there || has_died(f, has_changed);
    if (f->is_over) /* it may have begun one more since the listing */
        open_new_chunks(f);
    count_finished_chunks(f);
}

jfrf_status jfrf_follower_status(const struct jfrf_follower *f, jfrf_error *error)
{
    jfrf_status status = jfrf_reader_status(f->total, error);
    return status ? status : jfrf_context_status(&f->context, error);
}

jfrf_status jfrf_follower_poll(jfrf_follower *f, jfrf_error *error)
{
    if (!f || f->is_polling)
        return JFRF_MISUSE(error, "it needs a follower that is not in a callback");
    if (!f->folder.count || (f->folder.count != f->base.count && f->searched != time(NULL)))
        find_folder(f);
    if (f->folder.count && !f->is_over) {
        f->is_polling = true;
        catch_up(f);
        f->is_polling = false;
    }
    jfrf_status status = jfrf_follower_status(f, error);
    return status ? status : f->is_over ? JFRF_END : JFRF_OK;
}
