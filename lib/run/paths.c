/* Paths: a file is one input, and a folder holds many, unless it is a JVM's repository. */
#include "run/folders.h"
#include "run/live_jvms.h"
#include "run/reader.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static void feed_file(struct jfrf_reader *reader, const char *path, enum jfrf_file_role role)
{
    enum jfrf_output_role output = jfrf_output_role_of_path(&reader->outputs, path);
    if (!output && jfrf_is_reserved_name(path)) {
        if (role == JFRF_NAMED_FILE)
            jfrf_feed_remark(&reader->feed, path,
                             "it is empty until its JVM finishes the .part file beside it");
        return;
    }
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0) {
        jfrf_report_errno(reader, path, errno);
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
        jfrf_report_errno(reader, folder, failure);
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
