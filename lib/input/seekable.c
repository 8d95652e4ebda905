#include "input/seekable.h"

#include "base/parts.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool jfrf_seekable_of_file(int fd, struct jfrf_seekable *source)
{
    struct stat status;
    off_t position = lseek(fd, 0, SEEK_CUR);
    if (position < 0 || fstat(fd, &status) != 0 || !S_ISREG(status.st_mode) ||
        status.st_size < position)
        return false;
    *source =
        (struct jfrf_seekable){NULL, fd, (uint64_t)position, (uint64_t)(status.st_size - position)};
    return true;
}

size_t jfrf_seekable_read(const struct jfrf_seekable *source, uint64_t offset, void *out,
                          size_t size)
{
    errno = 0;
    if (offset >= source->size)
        return 0;
    size = (size_t)JFRF_MIN(size, source->size - offset);
    if (source->bytes) {
        memcpy(out, source->bytes + offset, size);
        return size;
    }
    size_t done = 0;
    while (done < size) {
        ssize_t count = pread(source->fd, (char *)out + done, size - done,
                              (off_t)(source->start + offset + done));
        if (count == 0 || (count < 0 && errno != EINTR))
            break;
        done += count > 0 ? (size_t)count : 0;
        errno = 0;
    }
    return done;
}

enum { PART_SIZE = 4 << 20 }; /* so that threads seldom wait for the same new huge page */

struct reading {
    const struct jfrf_seekable *source;
    uint64_t offset;
    char *out;
    size_t size;
    size_t counts[JFRF_SLOTS];
    int failures[JFRF_SLOTS];
};

static void read_part(void *reading, size_t part, size_t slot)
{
    struct reading *r = reading;
    const size_t at = part * PART_SIZE;
    r->counts[slot] = jfrf_seekable_read(r->source, r->offset + at, r->out + at,
                                         JFRF_MIN(r->size - at, (size_t)PART_SIZE));
    r->failures[slot] = errno;
}

size_t jfrf_seekable_read_in_parts(struct jfrf_context *context, const struct jfrf_seekable *source,
                                   uint64_t offset, void *out, size_t size)
{
    struct reading r = {source, offset, out, .size = size};
    struct jfrf_parts parts;
    jfrf_parts_start(&parts, context, size / PART_SIZE + 1, read_part, &r);
    size_t done = 0, slot;
    do {
        slot = jfrf_parts_next(&parts);
        done += r.counts[slot];
    } while (r.counts[slot] == PART_SIZE);
    jfrf_parts_stop(&parts);
    errno = r.failures[slot];
    return done;
}
