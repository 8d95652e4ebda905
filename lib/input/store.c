#include "input/store.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool jfrf_store_of_file(int fd, struct jfrf_store *store)
{
    struct stat status;
    off_t position = lseek(fd, 0, SEEK_CUR);
    if (position < 0 || fstat(fd, &status) != 0 || !S_ISREG(status.st_mode) ||
        status.st_size < position)
        return false;
    *store =
        (struct jfrf_store){NULL, fd, (uint64_t)position, (uint64_t)(status.st_size - position)};
    return true;
}

size_t jfrf_store_read(const struct jfrf_store *store, uint64_t offset, void *out, size_t size)
{
    errno = 0;
    if (offset >= store->size)
        return 0;
    size = (size_t)JFRF_MIN(size, store->size - offset);
    if (store->bytes) {
        memcpy(out, store->bytes + offset, size);
        return size;
    }
    size_t done = 0;
    while (done < size) {
        ssize_t count = pread(store->fd, (char *)out + done, size - done,
                              (off_t)(store->start + offset + done));
        if (count == 0 || (count < 0 && errno != EINTR))
            break;
        done += count > 0 ? (size_t)count : 0;
        errno = 0;
    }
    return done;
}
