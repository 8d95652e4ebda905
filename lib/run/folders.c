/* Paths: a file is one input, and a folder holds many, unless it is a JVM's repository. */
#include "run/folders.h"

#include "base/unicode.h"
#include "run/live_jvms.h"
#include "run/reader.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static int by_bytes(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

int jfrf_list_folder(struct jfrf_context *context, const char *folder, struct jfrf_listing *listing)
{
    *listing = (struct jfrf_listing){0};
    DIR *directory = opendir(folder);
    if (!directory)
        return errno;
    struct jfrf_buffer path = {.context = context};
    const char *slash = folder[strlen(folder) - 1] == '/' ? "" : "/";
    for (const struct dirent *entry; (errno = 0, entry = readdir(directory));) {
        if (jfrf_equal(entry->d_name, ".") || jfrf_equal(entry->d_name, ".."))
            continue;
        jfrf_putf(jfrf_buffer_reset(&path), "%s%s%s", folder, slash, entry->d_name);
        (void)JFRF_PUSH(context, listing->paths,
                        jfrf_arena_copy(context, &listing->arena, path.items, path.count));
    }
    int failure = errno;
    closedir(directory);
    jfrf_buffer_release(&path);
    JFRF_SORT(listing->paths, by_bytes);
    return failure;
}

void jfrf_listing_release(struct jfrf_context *context, struct jfrf_listing *listing)
{
    JFRF_RELEASE(context, listing->paths);
    jfrf_arena_release(context, &listing->arena);
}

/* What follows the time that a path's last part starts with, or NULL if it has none. */
static const char *after_time(const char *path)
{
    const char *name = path + strlen(path);
    while (name > path && (name[-1] != '/' || !*name))
        name--;
    for (const char *shape = "0000_00_00_00_00_00"; *shape; shape++, name++)
        if (*shape == '0' ? !jfrf_is_digit(*name) : *name != *shape)
            return NULL;
    return name;
}

bool jfrf_is_chunk_file(const char *path)
{
    const char *rest = after_time(path);
    rest = rest ? rest + strspn(rest, "_0123456789") : "";
    return jfrf_starts_with(rest, ".jfr") || jfrf_equal(rest, ".part");
}

bool jfrf_is_part_file(const char *path)
{
    return jfrf_is_chunk_file(path) && jfrf_equal(strrchr(path, '.'), ".part");
}

/* Beside a .part file lies an empty one, which keeps the name that the chunk will have. The two
 * share a time but not a counter: only two chunks are ever open, so a .part file has one of two
 * names. */
static bool is_placeholder(const char *path)
{
    static const char *const endings[] = {".part", "_01.part"};
    char part[PATH_MAX];
    struct stat status;
    if (!jfrf_is_chunk_file(path) || !jfrf_equal(strrchr(path, '.'), ".jfr") ||
        stat(path, &status) != 0 || status.st_size)
        return false;
    for (size_t i = 0; i < JFRF_COUNT(endings); i++) {
        snprintf(part, sizeof part, "%.*s%s", (int)(after_time(path) - path), path, endings[i]);
        if (stat(part, &status) == 0)
            return true;
    }
    return false;
}

long jfrf_repository_pid(const char *path)
{
    const char *rest = after_time(path);
    return rest && *rest == '_' && !strchr(rest, '.') ? strtol(rest + 1, NULL, 10) : 0;
}

static void report(struct jfrf_reader *reader, const char *path, int number)
{
    jfrf_error error;
    jfrf_fail_system(&error, number);
    jfrf_feed_problem(&reader->feed, path, &error);
}

static void feed_file(struct jfrf_reader *reader, const char *path, enum jfrf_file_role role)
{
    enum jfrf_output_role output = jfrf_output_role_of_path(&reader->outputs, path);
    if (!output && is_placeholder(path)) {
        if (role == JFRF_NAMED_FILE)
            jfrf_feed_remark(&reader->feed, path,
                             "it is empty until its JVM finishes the .part file beside it");
        return;
    }
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0) {
        report(reader, path, errno);
        if (output)
            jfrf_feed_refuse(&reader->feed, JFRF_OUTPUT_IS_UNREAD, path, "it can't be opened");
        return;
    }
    jfrf_feed_begin_file(&reader->feed, path, role, output);
    jfrf_feed_descriptor(reader, path, fd);
    jfrf_feed_end_file(&reader->feed);
    close(fd);
}

static bool is_regular_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

static void set_input_live(struct jfrf_reader *reader, bool is_live)
{
    if (is_live != reader->is_input_live)
        jfrf_pipeline_drain(&reader->pipeline); /* merging lags behind */
    reader->is_input_live = is_live;
}

/* All the chunks in a folder are one input, so that settings carry from one to the next. */
static void feed_repository(struct jfrf_reader *reader, const char *folder,
                            const struct jfrf_listing *listing)
{
    JFRF_EACH(path, listing->paths) {
        bool needs_end = jfrf_request_has_window(&reader->profile->request) &&
                         jfrf_is_chunk_file(*path) && !jfrf_is_part_file(*path);
        int fd = needs_end && is_regular_file(*path) ? open(*path, O_RDONLY | O_CLOEXEC) : -1;
        struct jfrf_seekable source;
        if (fd >= 0 && jfrf_seekable_of_file(fd, &source))
            jfrf_look_ahead(reader, &source);
        if (fd >= 0)
            close(fd);
    }
    set_input_live(reader, jfrf_has_running_jvm(reader->feed.context, folder));
    JFRF_EACH(path, listing->paths)
        if (jfrf_is_chunk_file(*path) && is_regular_file(*path))
            feed_file(reader, *path, JFRF_FOUND_FILE);
    jfrf_feed_end_input(&reader->feed, folder);
    set_input_live(reader, false);
}

static void feed_folder(struct jfrf_reader *reader, const char *folder)
{
    struct jfrf_context *context = reader->feed.context;
    struct jfrf_listing listing;
    int failure = jfrf_list_folder(context, folder, &listing);
    if (failure)
        report(reader, folder, failure);
    feed_repository(reader, folder, &listing);
    JFRF_EACH(path, listing.paths) {
        struct stat status;
        if (jfrf_stopped(context))
            break;
        if (lstat(*path, &status) == 0 && S_ISDIR(status.st_mode)) { /* a link might lead back up */
            feed_folder(reader, *path);
        } else if (!jfrf_is_chunk_file(*path) && is_regular_file(*path)) {
            feed_file(reader, *path, JFRF_FOUND_FILE);
            jfrf_feed_end_input(&reader->feed, *path);
        }
    }
    jfrf_listing_release(context, &listing);
}

void jfrf_feed_path(struct jfrf_reader *reader, const char *path)
{
    struct stat status;
    if (stat(path, &status) == 0 && S_ISDIR(status.st_mode)) {
        feed_folder(reader, path);
    } else {
        feed_file(reader, path, JFRF_NAMED_FILE);
        jfrf_feed_end_input(&reader->feed, path);
    }
}
