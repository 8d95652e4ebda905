/* A chunk is held open from when it appears, and joins the total once its JVM has finished it.
 * A snapshot is a copy of that total, plus the open chunk read afresh.
 *
 * Before JDK 14 a chunk is written as a .part file, which is never flushed. When it is whole, it
 * takes the place of an empty .jfr file. So a held chunk is known by its inode, not its name. */
#include "run/folders.h"
#include "run/reader.h"

#include <errno.h>
#include <fcntl.h>
#include <jfrframes/follower.h>
#include <stdio.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

/* A live JVM touches its open chunk every second, so these many seconds of silence mean its death.
 * Its process alone can't tell: in a container, the number in its folder's name is another's. */
enum { SILENCE_WHEN_GONE = 2, SILENCE_WHEN_UNSEEN = 30, SILENCE_WHEN_SEEN = 300 };

struct held_chunk {
    const char *path;
    int fd;
    ino_t inode;
    bool is_part;
    uint64_t given_size; /* `on_sample` has had the samples in these bytes */
};

struct jfrf_follower {
    struct jfrf_context context;
    struct jfrf_reader *total;
    const char *base, *folder; /* the JVM's own folder, once it is known */
    struct jfrf_interned done; /* the paths of chunks that are counted, or can't be opened */
    JFRF_ARRAY(struct held_chunk) held;
    struct jfrf_arena paths;
    bool has_seen_chunk, has_seen_process, is_over;
    bool is_polling; /* so that a callback can't call into it */
};

static const char *keep(struct jfrf_follower *f, const char *path)
{
    return jfrf_arena_copy(&f->context, &f->paths, path, strlen(path));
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
    if (failure)
        return jfrf_fail(error, JFRF_IO_ERROR, "%s: %s", folder, strerror(failure));
    jfrf_reader *total;
    jfrf_status result = jfrf_reader_new(options, &total, error);
    if (result)
        return result;
    if (jfrf_request_counts_from_end(&total->profile->request)) {
        jfrf_reader_free(total);
        return jfrf_fail(error, JFRF_INVALID_ARGUMENT,
                         "a followed JVM has no end to count back from; for its last minute, read "
                         "the folder with --from -1m and without --follow");
    }
    struct jfrf_follower *f = jfrf_owner_new(&total->profile->context, sizeof *f);
    if (!f) {
        jfrf_reader_free(total);
        return jfrf_fail(error, JFRF_OUT_OF_MEMORY, "%s", jfrf_status_text(JFRF_OUT_OF_MEMORY));
    }
    f->total = total;
    f->base = keep(f, folder);
    if ((result = jfrf_context_status(&f->context, error)))
        jfrf_follower_free(f);
    else
        *follower = f;
    return result;
}

void jfrf_follower_free(jfrf_follower *f)
{
    if (!f || f->is_polling)
        return;
    JFRF_EACH(chunk, f->held)
        close(chunk->fd);
    jfrf_reader_free(f->total);
    JFRF_RELEASE(&f->context, f->held);
    jfrf_interned_release(&f->context, &f->done);
    jfrf_arena_release(&f->context, &f->paths);
    jfrf_owner_free(f);
}

static void find_folder(struct jfrf_follower *f)
{
    struct jfrf_listing listing;
    const char *newest = NULL;
    jfrf_list_folder(&f->context, f->base, &listing);
    JFRF_EACH(path, listing.paths) {
        if (jfrf_is_chunk_file(*path))
            f->folder = f->base;
        else if (jfrf_repository_pid(*path))
            newest = *path;
    }
    if (!f->folder && (newest || jfrf_repository_pid(f->base)))
        f->folder = newest ? keep(f, newest) : f->base;
    jfrf_listing_release(&f->context, &listing);
}

static struct held_chunk *find_held(struct jfrf_follower *f, ino_t inode)
{
    JFRF_EACH(chunk, f->held)
        if (chunk->inode == inode)
            return chunk;
    return NULL;
}

static void hold(struct jfrf_follower *f, const char *path)
{
    if (jfrf_output_role_of_path(&f->total->outputs, path))
        jfrf_feed_refuse(&f->total->feed, JFRF_OUTPUT_IS_INPUT, path);
    struct stat status;
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd >= 0 && fstat(fd, &status) == 0) {
        bool is_part = jfrf_is_part_file(path);
        struct held_chunk *old = find_held(f, status.st_ino);
        f->has_seen_chunk = true;
        if (!old && JFRF_PUSH(&f->context, f->held,
                              (struct held_chunk){keep(f, path), fd, status.st_ino, is_part, 0}))
            return;
        if (old && old->is_part && !is_part)
            *old = (struct held_chunk){keep(f, path), old->fd, old->inode, false, 0};
    } else if (errno != ENOENT) { /* it may have been renamed just now, or deleted */
        jfrf_error error;
        jfrf_fail_system(&error, errno);
        jfrf_feed_problem(&f->total->feed, path, &error);
        jfrf_intern(&f->context, &f->done, path, strlen(path));
    }
    if (fd >= 0)
        close(fd);
}

/* Tells whether the folder is still there. */
static bool open_new_chunks(struct jfrf_follower *f)
{
    struct jfrf_listing listing;
    int failure = jfrf_list_folder(&f->context, f->folder, &listing);
    JFRF_EACH(path, listing.paths)
        if (jfrf_is_chunk_file(*path) &&
            !jfrf_interned_find(&f->context, &f->done, *path, strlen(*path)))
            hold(f, *path);
    jfrf_listing_release(&f->context, &listing);
    return failure != ENOENT;
}

/* False until the JVM has flushed something. It may be rewriting the header at this moment. */
static bool read_header(const struct held_chunk *chunk, uint8_t *bytes, struct jfrf_header *header)
{
    enum { STATE_AT = 64, BEING_REWRITTEN = 255, TRIES = 1000 };
    uint8_t again[JFRF_HEADER_SIZE];
    for (int i = 0; i < TRIES; i++) {
        if (pread(chunk->fd, bytes, sizeof again, 0) != sizeof again ||
            pread(chunk->fd, again, sizeof again, 0) != sizeof again)
            return false;
        if (memcmp(bytes, again, sizeof again) == 0 && bytes[STATE_AT] != BEING_REWRITTEN)
            break;
    }
    return jfrf_header_read(bytes, sizeof again, header, NULL) == JFRF_OK && !header->is_unsealed;
}

/* Feeds what the header describes, under that very header, however the file has grown since. */
static void feed_chunk(struct jfrf_reader *reader, const struct held_chunk *chunk,
                       const uint8_t *header_bytes, uint64_t size)
{
    struct jfrf_seekable source = {.fd = chunk->fd, .size = size};
    struct jfrf_unpacker *unpacker = &reader->feed.unpacker;
    jfrf_feed_begin_file(&reader->feed, chunk->path, JFRF_NAMED_FILE, JFRF_NO_OUTPUT);
    jfrf_unpacker_push(unpacker, header_bytes, JFRF_HEADER_SIZE);
    size_t room, count = 1;
    uint8_t *space;
    for (uint64_t offset = JFRF_HEADER_SIZE;
         count && (space = jfrf_unpacker_space(unpacker, &room)); offset += count) {
        count = jfrf_seekable_read(&source, offset, space, room);
        jfrf_unpacker_commit(unpacker, count);
    }
    jfrf_feed_end_file(&reader->feed);
}

/* Of an open chunk, only `on_sample` gets anything, and only what is new since the last flush. */
static void feed_total(struct jfrf_follower *f, struct held_chunk *chunk,
                       const uint8_t *header_bytes, uint64_t size, bool is_open)
{
    if (is_open && (!f->total->options.on_sample || chunk->is_part || size <= chunk->given_size))
        return;
    f->total->feed.flush = (struct jfrf_flush){chunk->given_size, is_open};
    feed_chunk(f->total, chunk, header_bytes, size);
    chunk->given_size = size;
}

/* Tells whether the chunk is done with. Once the JVM is gone, it is as finished as it will be. */
static bool count_if_finished(struct jfrf_follower *f, struct held_chunk *chunk)
{
    struct stat status;
    bool is_deleted = fstat(chunk->fd, &status) == 0 && !status.st_nlink;
    uint8_t bytes[JFRF_HEADER_SIZE];
    struct jfrf_header header;
    if (!read_header(chunk, bytes, &header))
        return is_deleted;
    const bool is_open = !f->is_over && (header.is_open || (chunk->is_part && !is_deleted));
    feed_total(f, chunk, bytes, header.size, is_open);
    if (is_open)
        return false;
    if (!chunk->is_part) /* that name is used again */
        jfrf_intern(&f->context, &f->done, chunk->path, strlen(chunk->path));
    f->is_over |= header.is_final;
    return true;
}

static void count_finished_chunks(struct jfrf_follower *f)
{
    size_t left = 0;
    JFRF_EACH(chunk, f->held) {
        if (count_if_finished(f, chunk))
            close(chunk->fd);
        else
            f->held.items[left++] = *chunk;
    }
    f->held.count = left;
    jfrf_pipeline_drain(&f->total->pipeline);
}

static bool is_running(long pid)
{
    char path[40], text[512] = "";
    snprintf(path, sizeof path, "/proc/%ld/stat", pid);
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    const char *name_end = read(fd, text, sizeof text - 1) > 0 ? strrchr(text, ')') : NULL;
    close(fd);
    return name_end && name_end[1] && name_end[2] != 'Z' && name_end[2] != 'X';
}

static bool has_died(struct jfrf_follower *f)
{
    bool is_seen = is_running(jfrf_repository_pid(f->folder)), flushes = f->held.count;
    f->has_seen_process |= is_seen;
    struct stat status;
    time_t touched = stat(f->folder, &status) == 0 ? status.st_mtime : time(NULL);
    JFRF_EACH(chunk, f->held) {
        flushes &= !chunk->is_part;
        if (fstat(chunk->fd, &status) == 0)
            touched = JFRF_MAX(touched, status.st_mtime);
    }
    time_t silence = time(NULL) - touched;
    if (is_seen)
        return flushes && silence > SILENCE_WHEN_SEEN;
    return silence > (f->has_seen_process ? SILENCE_WHEN_GONE : SILENCE_WHEN_UNSEEN);
}

static void catch_up(struct jfrf_follower *f)
{
    bool is_there = open_new_chunks(f);
    if (!is_there && !f->has_seen_chunk && f->folder != f->base) {
        f->folder = NULL; /* an old JVM tries a folder out before it makes the one that it uses */
        return;
    }
    f->is_over = !is_there || has_died(f);
    if (f->is_over) /* it may have begun one more since the listing */
        open_new_chunks(f);
    count_finished_chunks(f);
}

static jfrf_status status_of(const struct jfrf_follower *f, jfrf_error *error)
{
    jfrf_status status = jfrf_reader_status(f->total, error);
    return status ? status : jfrf_context_status(&f->context, error);
}

jfrf_status jfrf_follower_poll(jfrf_follower *f, jfrf_error *error)
{
    if (!f || f->is_polling)
        return JFRF_MISUSE(error, "it needs a follower that is not in a callback");
    if (!f->folder)
        find_folder(f);
    if (f->folder && !f->is_over) {
        f->is_polling = true;
        catch_up(f);
        f->is_polling = false;
    }
    jfrf_status status = status_of(f, error);
    return status ? status : f->is_over ? JFRF_END : JFRF_OK;
}

static void copy_total(struct jfrf_reader *copy, const struct jfrf_reader *total)
{
    const struct jfrf_profile *from = total->profile;
    jfrf_input_counts_copy(&copy->input, &copy->profile->symbols, &total->input, &from->symbols);
    jfrf_warnings_copy(&copy->profile->warnings, &from->warnings);
    copy->feed.has_origin = total->feed.has_origin;
    copy->feed.origin = total->feed.origin;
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
    jfrf_status status = status_of(f, error);
    if (status || (status = jfrf_reader_new(&options, &copy, error)))
        return status;
    copy_total(copy, f->total);
    bool has_anything = copy->input.stats.count || copy->profile->warnings.texts.count;
    JFRF_EACH(chunk, f->held) {
        uint8_t bytes[JFRF_HEADER_SIZE];
        struct jfrf_header header;
        if (!chunk->is_part && read_header(chunk, bytes, &header)) {
            feed_chunk(copy, chunk, bytes, header.size);
            has_anything = true;
        }
    }
    jfrf_feed_end_input(&copy->feed, f->folder ? f->folder : f->base);
    status = has_anything ? jfrf_reader_finish(copy, profile, error)
                          : jfrf_fail(error, JFRF_NOT_FOUND,
                                      "%s: no JVM has flushed a recording there", f->base);
    jfrf_reader_free(copy);
    if (!status) /* so that each keeps its meaning in the next snapshot */
        jfrf_placeholders_copy(&f->total->profile->placeholders, &(*profile)->placeholders);
    return status;
}
