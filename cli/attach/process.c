#include "process.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <limits.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

FILE *open_regular_file(int folder, const char *path)
{
    struct stat file;
    if (fstatat(folder, path, &file, 0) != 0)
        return NULL;
    errno = EINVAL;
    int fd = S_ISREG(file.st_mode) ? openat(folder, path, O_RDONLY | O_NONBLOCK | O_NOCTTY) : -1;
    return fd < 0 ? NULL : fdopen(fd, "r");
}

struct text read_text(FILE *file)
{
    enum { MOST_BYTES = 4 << 20 };
    if (!file)
        return (struct text){0};
    char *bytes = malloc(MOST_BYTES + 1);
    size_t size = bytes ? fread(bytes, 1, MOST_BYTES, file) : 0;
    if (bytes)
        bytes[size] = '\0';
    fclose(file);
    return (struct text){bytes, size};
}

void free_text(struct text text)
{
    free((void *)text.bytes);
}

/* A /proc of another PID namespace describes other processes than those that kill() reaches. */
static bool is_proc_ours(void)
{
    char self[32] = "";
    return readlink("/proc/self", self, sizeof self - 1) > 0 && strtol(self, NULL, 10) == getpid();
}

bool open_process(pid_t pid, struct process *process, struct refusal *refusal)
{
    char path[32];
    snprintf(path, sizeof path, "/proc/%d", (int)pid);
    if (!is_proc_ours())
        return refuse(refusal, "can't be examined: /proc is missing, or of another PID namespace");
    *process = (struct process){pid, open(path, O_RDONLY | O_DIRECTORY)};
    if (process->folder < 0 && errno == ENOENT)
        return refuse(refusal, "does not exist");
    return process->folder >= 0 || refuse(refusal, "can't be examined: %s", strerror(errno));
}

/* The numbers that follow "\nKey:" in a status. Returns how many were stored. */
static size_t read_numbers(const char *status, const char *key, unsigned long *numbers, size_t most)
{
    size_t count = 0;
    char *at = strstr(status, key);
    for (at = at ? at + strlen(key) : NULL; at && count < most; count++) {
        at += strspn(at, " \t");
        if (*at < '0' || *at > '9')
            break;
        numbers[count] = strtoul(at, &at, 10);
    }
    return count;
}

/* 0 if there is none. */
static unsigned long last_number(const char *status, const char *key, size_t most)
{
    unsigned long numbers[64];
    size_t count = read_numbers(status, key, numbers, most < 64 ? most : 64);
    return count ? numbers[count - 1] : 0;
}

static bool parse_status(const char *text, struct process_status *status)
{
    enum { EFFECTIVE = 2 }; /* the id that follows the real one */
    const char *state = strstr(text, "\nState:\t"), *caught = strstr(text, "\nSigCgt:\t");
    if (!state || !caught)
        return false;
    *status = (struct process_status){
        .state = state[strlen("\nState:\t")],
        .leader = (pid_t)last_number(text, "\nTgid:", 1),
        .inner_pid = (pid_t)last_number(text, "\nNSpid:", SIZE_MAX),
        .user = (uid_t)last_number(text, "\nUid:", EFFECTIVE),
        .group = (gid_t)last_number(text, "\nGid:", EFFECTIVE),
        .catches_quit = strtoull(caught + strlen("\nSigCgt:\t"), NULL, 16) >> (SIGQUIT - 1) & 1,
    };
    if (!status->inner_pid) /* before Linux 4.1 */
        status->inner_pid = status->leader;
    sscanf(text, "Name:\t%63[^\n]", status->name);
    return status->state != 'Z' && status->state != 'X';
}

bool read_status(const struct process *process, struct process_status *status)
{
    struct text text = read_text(open_regular_file(process->folder, "status"));
    bool is_alive = text.bytes && parse_status(text.bytes, status);
    free_text(text);
    return is_alive;
}

bool has_thread(const struct process *process, const char *name)
{
    enum { KEPT_LETTERS = 15 };
    char line[KEPT_LETTERS + 2], path[NAME_MAX + sizeof "/comm"];
    snprintf(line, sizeof line, "%.*s\n", KEPT_LETTERS, name);
    DIR *threads = fdopendir(openat(process->folder, "task", O_RDONLY | O_DIRECTORY));
    if (!threads)
        return false;
    bool is_found = false;
    for (const struct dirent *thread; !is_found && (thread = readdir(threads));) {
        snprintf(path, sizeof path, "%.*s/comm", NAME_MAX, thread->d_name);
        struct text text = read_text(open_regular_file(dirfd(threads), path));
        is_found = text.bytes && strcmp(text.bytes, line) == 0;
        free_text(text);
    }
    closedir(threads);
    return is_found;
}

bool has_open_file(const struct process *process, const char *extension)
{
    DIR *files = fdopendir(openat(process->folder, "fd", O_RDONLY | O_DIRECTORY));
    if (!files)
        return false;
    bool is_found = false;
    for (const struct dirent *file; !is_found && (file = readdir(files));) {
        char path[PATH_MAX];
        ssize_t size = readlinkat(dirfd(files), file->d_name, path, sizeof path - 1);
        path[size > 0 ? size : 0] = '\0';
        const char *dot = strrchr(path, '.');
        is_found =
            dot && strncmp(dot, extension, strlen(extension)) == 0; /* " (deleted)" may follow */
    }
    closedir(files);
    return is_found;
}

static bool join_groups_of(const struct process *process)
{
    enum { MOST_GROUPS = 256 };
    unsigned long numbers[MOST_GROUPS];
    gid_t groups[MOST_GROUPS];
    struct text text = read_text(open_regular_file(process->folder, "status"));
    size_t count = text.bytes ? read_numbers(text.bytes, "\nGroups:", numbers, MOST_GROUPS) : 0;
    free_text(text);
    for (size_t i = 0; i < count; i++)
        groups[i] = (gid_t)numbers[i];
#ifdef __linux__
    return setgroups(count, groups) == 0;
#else
    return setgroups((int)count, groups) == 0;
#endif
}

bool become_owner_of(const struct process *process, struct refusal *refusal)
{
    struct process_status status;
    if (!read_status(process, &status))
        return refuse(refusal, "has ended");
    if (status.user == geteuid() && status.group == getegid())
        return true;
    return (join_groups_of(process) && setgid(status.group) == 0 && setuid(status.user) == 0) ||
           refuse(refusal, "runs as user %lu and group %lu; run as those, or as root",
                  (unsigned long)status.user, (unsigned long)status.group);
}
