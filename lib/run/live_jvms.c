#include "run/live_jvms.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

/* Thousands of dead folders must cost little, so most looks pass over those that are not fresh. */
enum { FRESH_SECONDS = 60, LOOKS_PER_FULL_ONE = 20 };

struct proc_text {
    char text[128];
};

static struct proc_text read_start(const char *folder, const char *name)
{
    struct proc_text file;
    snprintf(file.text, sizeof file.text, "%s/%s", folder, name);
    int fd = open(file.text, O_RDONLY | O_CLOEXEC);
    ssize_t size = fd < 0 ? 0 : read(fd, file.text, sizeof file.text - 1);
    if (fd >= 0)
        close(fd);
    file.text[JFRF_MAX(size, 0)] = '\0';
    return file;
}

bool jfrf_is_running(long pid)
{
    char folder[64];
    /* Its main thread's state is the same, and is not added up over all the threads. */
    snprintf(folder, sizeof folder, "/proc/%ld/task/%ld", pid, pid);
    const struct proc_text file = read_start(folder, "stat");
    const char *name_end = strrchr(file.text, ')');
    return name_end && name_end[1] && name_end[2] != 'Z' && name_end[2] != 'X';
}

/* A launcher may have any name, but the recorder names its threads. Anyone may read those names. */
bool jfrf_is_running_jvm(struct jfrf_context *context, long pid)
{
    if (!jfrf_is_running(pid))
        return false;
    char folder[40];
    snprintf(folder, sizeof folder, "/proc/%ld/task", pid);
    struct jfrf_listing threads;
    jfrf_list_folder(context, folder, &threads);
    bool is_jvm = false;
    for (size_t i = 0; i < threads.paths.count && !is_jvm; i++) {
        const struct proc_text name = read_start(threads.paths.items[i], "comm");
        is_jvm = jfrf_equal(name.text, "java\n") || jfrf_starts_with(name.text, "JFR ");
    }
    jfrf_listing_release(context, &threads);
    return is_jvm;
}

struct activity {
    time_t touched;
    bool flushes;
};

static time_t modified(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? status.st_mtime : 0;
}

static struct activity activity_of(struct jfrf_context *context, const char *folder)
{
    struct jfrf_listing listing;
    jfrf_list_folder(context, folder, &listing);
    struct activity activity = {modified(folder), listing.paths.count};
    JFRF_EACH(path, listing.paths) {
        const time_t touched = modified(*path);
        activity.touched = JFRF_MAX(activity.touched, touched);
        activity.flushes &= !jfrf_is_part_file(*path);
    }
    jfrf_listing_release(context, &listing);
    return activity;
}

static bool is_run_by_its_process(struct jfrf_context *context, const char *folder,
                                  struct activity activity)
{
    return !(activity.flushes && time(NULL) - activity.touched > JFRF_SILENCE_WHEN_SEEN) &&
           jfrf_is_running_jvm(context, jfrf_repository_pid(folder));
}

bool jfrf_has_running_jvm(struct jfrf_context *context, const char *folder)
{
    return jfrf_repository_pid(folder) &&
           is_run_by_its_process(context, folder, activity_of(context, folder));
}

/* A write from before the search began may have been a JVM's last. */
static bool is_written_now(const struct jfrf_jvm_search *search, struct activity activity)
{
    return activity.touched > search->began &&
           time(NULL) - activity.touched <= JFRF_SILENCE_WHEN_GONE;
}

/* In a container, each restart has the same process id. */
static bool has_successor(const jfrf_texts *paths, size_t index)
{
    for (size_t i = index + 1; i < paths->count; i++)
        if (jfrf_repository_pid(paths->items[i]) == jfrf_repository_pid(paths->items[index]))
            return true;
    return false;
}

static bool is_live(struct jfrf_context *context, const struct jfrf_jvm_search *search,
                    const jfrf_texts *paths, size_t index)
{
    const char *folder = paths->items[index];
    if (search->looks % LOOKS_PER_FULL_ONE && time(NULL) - modified(folder) > FRESH_SECONDS)
        return false;
    const struct activity activity = activity_of(context, folder);
    return is_written_now(search, activity) ||
           (is_run_by_its_process(context, folder, activity) && !has_successor(paths, index));
}

static bool note_if_new(struct jfrf_jvm_search *search, const char *folder)
{
    const char *name = strrchr(folder, '/') + 1;
    if (strncmp(name, search->newest, sizeof search->newest - 1) <= 0)
        return false;
    snprintf(search->newest, sizeof search->newest, "%s", name);
    return true;
}

/* time() lags by up to a tick, so a file that was just written could seem to come after it. */
static time_t exact_time(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return now.tv_sec;
}

bool jfrf_find_live_jvms(struct jfrf_context *context, const char *base,
                         struct jfrf_jvm_search *search, struct jfrf_listing *live)
{
    const bool is_first = !search->began;
    if (is_first)
        search->began = exact_time();
    jfrf_list_folder(context, base, live);
    bool has_chunks = false, has_jvms = false;
    size_t kept = 0;
    for (size_t i = 0; i < live->paths.count; i++) {
        const char *path = live->paths.items[i];
        has_chunks |= jfrf_is_chunk_file(path);
        if (!jfrf_repository_pid(path))
            continue;
        has_jvms = true;
        if ((note_if_new(search, path) && !is_first) || is_live(context, search, &live->paths, i))
            live->paths.items[kept++] = path;
    }
    const bool is_own = has_chunks || (!has_jvms && jfrf_repository_pid(base));
    live->paths.count = is_own ? 0 : kept;
    if (is_own && is_live(context, search, &(jfrf_texts){&base, 1, 1}, 0))
        (void)JFRF_PUSH(context, live->paths, base);
    search->looks++;
    return is_own;
}
