#include "paths.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#ifndef O_PATH /* where --pid is refused anyway */
#define O_PATH O_RDONLY
#endif

/* Closes `from`. O_PATH only names a file, so a device or a pipe is not opened. */
static int step_to(int from, int folder, const char *name, int flags)
{
    const int to = openat(folder, name, O_PATH | flags), failure = errno;
    close(from);
    errno = failure;
    return to;
}

static bool is_root_of(const struct process *process, int folder)
{
    struct stat root, here;
    return fstatat(process->folder, "root", &root, 0) != 0 || fstat(folder, &here) != 0 ||
           (root.st_dev == here.st_dev && root.st_ino == here.st_ino);
}

int open_path_of(const struct process *process, const char *path)
{
    enum { MOST_LINKS = 40 };
    char steps[PATH_MAX], link[PATH_MAX], *rest = steps;
    snprintf(steps, sizeof steps, "%s", path);
    int at = openat(process->folder, *path == '/' ? "root" : "cwd", O_PATH), links = 0;
    for (const char *step; at >= 0 && (step = strsep(&rest, "/"));) {
        if (!*step || (strcmp(step, "..") == 0 && is_root_of(process, at)))
            continue;
        const ssize_t size = readlinkat(at, step, link, sizeof link - 1);
        if (size <= 0) {
            at = step_to(at, at, step, O_NOFOLLOW);
            continue;
        }
        const size_t room = sizeof link - (size_t)size;
        if (++links > MOST_LINKS ||
            (size_t)snprintf(link + size, room, "/%s", rest ? rest : "") >= room) {
            close(at);
            errno = ELOOP;
            return -1;
        }
        rest = memcpy(steps, link, sizeof steps);
        if (*link == '/')
            at = step_to(at, process->folder, "root", 0);
    }
    return at;
}

/* Closes `found`, which may be -1. */
static FILE *open_if_regular(int found)
{
    if (found < 0)
        return NULL;
    char name[32]; /* it stands for that very file, whatever has become of its path */
    snprintf(name, sizeof name, "/proc/self/fd/%d", found);
    FILE *file = open_regular_file(AT_FDCWD, name);
    const int failure = errno;
    close(found);
    errno = failure;
    return file;
}

FILE *open_file_of(const struct process *process, const char *path)
{
    return open_if_regular(open_path_of(process, path));
}

FILE *open_unless_link(const char *name)
{
    return open_if_regular(open(name, O_PATH | O_NOFOLLOW));
}
