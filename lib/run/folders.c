#include "run/folders.h"

#include "base/unicode.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>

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

/* The two share a time but not a counter: only two chunks are ever open, so a .part file has one of
 * two names. */
bool jfrf_is_reserved_name(const char *path)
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
