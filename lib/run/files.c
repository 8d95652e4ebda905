/* The loops that feed files, pipes and memory to a reader. Files are read, never mapped: a mapped
 * file that shrinks kills the process, which may be someone's profiler. */
#include "base/quantity.h"
#include "input/zip_directory.h"
#include "run/reader.h"

#include <errno.h>
#include <unistd.h>

/* Where a chunk may start, from `offset` on, or else the source's size. */
static uint64_t find_magic(const struct jfrf_seekable *source, uint64_t offset)
{
    uint8_t block[4096];
    for (size_t size;
         (size = jfrf_seekable_read(source, offset, block, sizeof block)) >= JFRF_MAGIC_SIZE;
         offset += size - JFRF_MAGIC_SIZE + 1) {
        const uint8_t *magic = memmem(block, size, JFRF_MAGIC, JFRF_MAGIC_SIZE);
        if (magic)
            return offset + (uint64_t)(magic - block);
    }
    return source->size;
}

/* The latest end among the headers of a plain file, or 0. Where a header's size does not lead to
 * the next, that is searched for. */
static int64_t find_end(const struct jfrf_seekable *source)
{
    int64_t end_ns = 0;
    uint64_t searched = 0; /* up to here */
    for (uint64_t offset = 0; offset != source->size;) {
        uint8_t bytes[JFRF_HEADER_SIZE];
        struct jfrf_header header;
        size_t size = jfrf_seekable_read(source, offset, bytes, sizeof bytes);
        if (!jfrf_header_read(bytes, size, &header, NULL) && !header.is_unsealed) {
            if (jfrf_header_is_legacy(&header))
                return 0;
            end_ns = JFRF_MAX(end_ns, header.start_ns + header.duration_ns);
            searched = offset + sizeof bytes;
            offset += JFRF_MIN(header.size, source->size + 1);
        } else if (searched ||
                   (size >= JFRF_MAGIC_SIZE && !memcmp(bytes, JFRF_MAGIC, JFRF_MAGIC_SIZE))) {
            offset = find_magic(source, JFRF_MAX(searched, JFRF_MAGIC_SIZE));
            searched = offset + sizeof bytes;
        } else { /* it may be packed */
            return 0;
        }
    }
    return end_ns;
}

void jfrf_look_ahead(struct jfrf_reader *reader, const struct jfrf_seekable *source)
{
    if (jfrf_request_has_window(&reader->profile->request)) {
        int64_t end_ns = find_end(source);
        reader->feed.known_end_ns = JFRF_MAX(reader->feed.known_end_ns, end_ns);
    }
}

void jfrf_report_errno(struct jfrf_reader *reader, const char *name, int number)
{
    jfrf_error error;
    jfrf_fail_system(&error, number);
    jfrf_feed_problem(&reader->feed, name, &error);
}

static void report_failed_read(struct jfrf_reader *reader, const char *name)
{
    jfrf_report_errno(reader, name, errno);
    if (reader->feed.files.count)
        reader->feed.files.items[0].has_content = true;
}

static void report_shrinking(struct jfrf_reader *reader, const struct jfrf_seekable *source)
{
    jfrf_error error;
    jfrf_fail(&error, JFRF_TRUNCATED, "the file shrank from %s bytes while it was read",
              jfrf_grouped(source->start + source->size).text);
    jfrf_feed_damage(&reader->feed, &error);
}

/* `end` may lie beyond the size of a file, for what it has grown by. */
static void feed_range(struct jfrf_reader *reader, const char *name,
                       const struct jfrf_seekable *source, uint64_t offset, uint64_t end)
{
    struct jfrf_seekable growing = *source;
    growing.size = source->bytes ? source->size : INT64_MAX;
    struct jfrf_unpacker *unpacker = &reader->feed.unpacker;
    size_t room, count = 1;
    for (uint8_t *space; count && offset < end && (space = jfrf_unpacker_space(unpacker, &room));
         offset += count) {
        count = jfrf_seekable_read(&growing, offset, space, (size_t)JFRF_MIN(room, end - offset));
        if (!count && errno)
            report_failed_read(reader, name);
        else if (!count && offset < source->size)
            report_shrinking(reader, source);
        jfrf_unpacker_commit(unpacker, count);
        jfrf_reader_advance(reader, count);
    }
}

static void feed_entry(struct jfrf_reader *reader, const char *name, const struct jfrf_zip *zip,
                       const struct jfrf_zip_entry *entry)
{
    struct jfrf_feed *feed = &reader->feed;
    uint64_t offset;
    jfrf_error error;
    feed->byte_sink.begin_member(feed, entry->name);
    if (jfrf_zip_locate(zip, entry, &offset, &error)) {
        jfrf_feed_damage(feed, &error);
    } else {
        jfrf_unpacker_begin_entry(&feed->unpacker, entry);
        feed_range(reader, name, &zip->source, offset, offset + entry->packed_size);
        jfrf_unpacker_end_entry(&feed->unpacker);
    }
    feed->byte_sink.end_member(feed);
}

/* Tells whether the source is one zip from end to end, and if so feeds what its directory lists. */
static bool feed_zip(struct jfrf_reader *reader, const char *name,
                     const struct jfrf_seekable *source)
{
    uint8_t magic[JFRF_CODEC_MAGIC_SIZE];
    struct jfrf_cursor c =
        jfrf_cursor_over(magic, jfrf_seekable_read(source, 0, magic, sizeof magic));
    if (jfrf_cursor_little_endian(&c, sizeof magic) != JFRF_ZIP_LOCAL)
        return false;
    struct jfrf_zip zip;
    bool is_whole = !jfrf_zip_open(&zip, reader->feed.context, source, NULL) && zip.entries.count &&
                    !zip.entries.items[0].offset && zip.end == source->size;
    for (size_t i = 0; is_whole && i < zip.entries.count && !jfrf_stopped(zip.context); i++)
        feed_entry(reader, name, &zip, &zip.entries.items[i]);
    jfrf_zip_release(&zip);
    return is_whole;
}

static void feed_whole(struct jfrf_reader *reader, const char *name,
                       const struct jfrf_seekable *source)
{
    uint64_t offset = 0;
    for (uint64_t size; (size = jfrf_feed_whole_chunk(&reader->feed, source)); offset += size)
        jfrf_reader_advance(reader, (size_t)size);
    jfrf_pipeline_await_reads(&reader->pipeline);
    /* A running JVM may flush between our look at the file's size and at its header. */
    feed_range(reader, name, source, offset, INT64_MAX);
}

static void feed_seekable(struct jfrf_reader *reader, const char *name,
                          const struct jfrf_seekable *source)
{
    uint64_t read_before = reader->bytes_read;
    reader->bytes_known += source->size;
    jfrf_look_ahead(reader, source);
    if (!feed_zip(reader, name, source))
        feed_whole(reader, name, source);
    reader->bytes_read = read_before + source->size; /* with what was passed over */
}

void jfrf_feed_memory(struct jfrf_reader *reader, const char *name, const void *bytes, size_t size)
{
    feed_seekable(reader, name, &(struct jfrf_seekable){.bytes = bytes, .size = size});
}

void jfrf_feed_stream(struct jfrf_reader *reader, const char *name, jfrf_read_callback *read_more,
                      void *user)
{
    size_t room;
    for (uint8_t *space; (space = jfrf_unpacker_space(&reader->feed.unpacker, &room));) {
        errno = EIO;
        ptrdiff_t count = read_more(user, space, room);
        if (count < 0 && errno == EINTR)
            continue;
        if (count < 0 || (size_t)count > room)
            report_failed_read(reader, name);
        if (count <= 0 || (size_t)count > room)
            return;
        jfrf_unpacker_commit(&reader->feed.unpacker, (size_t)count);
        jfrf_reader_advance(reader, (size_t)count);
    }
}

static ptrdiff_t read_descriptor(void *fd, void *buffer, size_t size)
{
    return read(*(int *)fd, buffer, size);
}

void jfrf_feed_descriptor(struct jfrf_reader *reader, const char *name, int fd)
{
    struct jfrf_seekable source;
    if (jfrf_seekable_of_file(fd, &source) && source.size)
        feed_seekable(reader, name, &source);
    else
        jfrf_feed_stream(reader, name, read_descriptor, &fd);
}
