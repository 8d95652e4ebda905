#include "output_file.h"

#include "messages.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Short, for the target's own name may be as long as names get. It has no ".jfr" in it, so a folder
 * that is being read is not thought to hold a bad recording. */
#define UNFINISHED_NAME ".tmp-jfrframes-XXXXXX"

/* So that a signal or an exit can remove the unfinished files. */
static struct output_file *volatile last_opened;

static void remove_unfinished(void)
{
    for (const struct output_file *file = last_opened; file; file = file->opened_before)
        if (file->has_unfinished)
            unlink(file->unfinished);
}

static void die_of_signal(int number)
{
    remove_unfinished();
    signal(number, SIG_DFL);
    raise(number);
}

static void clean_up_at_any_exit(struct output_file *file)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    for (const struct output_file *known = last_opened; known; known = known->opened_before)
        if (known == file)
            return;
    file->opened_before = last_opened;
    last_opened = file;
    if (file->opened_before)
        return;
    atexit(remove_unfinished);
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        struct sigaction current;
        if (sigaction(numbers[i], NULL, &current) == 0 && current.sa_handler == SIG_DFL)
            signal(numbers[i], die_of_signal);
    }
}

static const char *last_part(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

/* Sets `out` to `name`, as seen from the folder that `path` is in. */
static bool place_beside(char out[PATH_MAX], const char *path, const char *name)
{
    size_t folder = *name == '/' ? 0 : (size_t)(last_part(path) - path), size = strlen(name) + 1;
    if (folder + size > PATH_MAX) {
        errno = ENAMETOOLONG;
        return false;
    }
    memmove(out, path, folder);
    memcpy(out + folder, name, size);
    return true;
}

/* Such as /dev/fd/1 or /proc/1/fd/1, which stand for an open file and not for its name. */
static bool is_descriptor(const char *path)
{
    struct stat link, descriptors;
    const char *name = last_part(path);
    return *name && !name[strspn(name, "0123456789")] && lstat(path, &link) == 0 &&
           stat("/dev/fd", &descriptors) == 0 && link.st_dev == descriptors.st_dev;
}

/* Follows links, so that they stay links, even to a file that is not there yet. */
static bool find_target(char target[PATH_MAX], const char *path)
{
    enum { MOST_LINKS = 40 };
    char next[PATH_MAX];
    if (!place_beside(target, "", path))
        return false;
    for (int links = 0; links <= MOST_LINKS; links++) {
        ssize_t size = is_descriptor(target) ? -1 : readlink(target, next, sizeof next - 1);
        if (size < 0)
            return true;
        next[size] = '\0';
        if (!place_beside(target, target, next))
            return false;
    }
    errno = ELOOP;
    return false;
}

/* A descriptor of our own is shared, so that its position holds for whoever writes next. */
static int open_in_place(const char *target, const struct stat *file)
{
    int number = (int)strtol(last_part(target), NULL, 10);
    struct stat own;
    if (is_descriptor(target) && fstat(number, &own) == 0 && own.st_dev == file->st_dev &&
        own.st_ino == file->st_ino)
        return fcntl(number, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    return open(target, O_WRONLY | O_APPEND | O_CLOEXEC);
}

static void take_over_access(const char *target, int fd, const struct stat *old)
{
    /* One by one, for a user who may not give a file away may still set its group. */
    bool has_group = fchown(fd, (uid_t)-1, old->st_gid) == 0;
    fchmod(fd, old->st_mode & 0777);
    bool has_owner = fchown(fd, old->st_uid, (gid_t)-1) == 0;
    if (!has_owner || !has_group)
        say("warning: %s: this user may not keep its %s", target,
            has_owner   ? "group"
            : has_group ? "owner"
                        : "owner and group");
}

int open_output_file(struct output_file *file, const char *path)
{
    struct stat old;
    bool exists = stat(path, &old) == 0;
    /* Only links that the system would follow are followed. */
    if ((!exists && errno != ENOENT) || !find_target(file->target, path))
        return -1;
    if (exists && (!S_ISREG(old.st_mode) || is_descriptor(file->target)))
        return open_in_place(file->target, &old);
    clean_up_at_any_exit(file);
    int fd = place_beside(file->unfinished, file->target, UNFINISHED_NAME)
                 ? mkstemp(file->unfinished)
                 : -1;
    if (fd < 0)
        return -1;
    file->has_unfinished = true;
    mode_t mask = umask(0);
    umask(mask);
    if (exists)
        take_over_access(file->target, fd, &old);
    else
        fchmod(fd, 0666 & ~mask);
    return fd;
}

bool keep_output_file(struct output_file *file, int fd)
{
    if (!file->has_unfinished)
        return close(fd) == 0;
    file->has_unfinished =
        fsync(fd) != 0 || close(fd) != 0 || rename(file->unfinished, file->target) != 0;
    return !file->has_unfinished;
}

bool is_same_file(const char *a, const char *b)
{
    struct stat x, y;
    return stat(a, &x) == 0 && stat(b, &y) == 0 && x.st_dev == y.st_dev && x.st_ino == y.st_ino;
}
