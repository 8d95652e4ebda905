#include "bytecode/jar.h"

#include "base/unicode.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum { FIRST_VERSIONED_RELEASE = 9 };

static const char versions[] = "META-INF/versions/";

jfrf_status jfrf_open_class_file(const char *path, struct jfrf_seekable *source, jfrf_error *error)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return jfrf_fail_system(error, errno);
    if (jfrf_seekable_of_file(fd, source))
        return JFRF_OK;
    close(fd);
    return jfrf_fail(error, JFRF_IO_ERROR, "not a regular file");
}

jfrf_status jfrf_check_class_size(uint64_t size, jfrf_error *error)
{
    if (size <= JFRF_LARGEST_CLASS)
        return JFRF_OK;
    return jfrf_fail(error, JFRF_LIMIT_EXCEEDED, "larger than %d MiB", JFRF_LARGEST_CLASS >> 20);
}

jfrf_status jfrf_jar_extract(struct jfrf_jar *jar, const struct jfrf_zip_entry *entry,
                             struct jfrf_buffer *out, jfrf_error *error)
{
    struct jfrf_seekable file = {0};
    jfrf_status status = jfrf_check_class_size(entry->size, error);
    if (status || (status = jfrf_open_class_file(jar->path, &file, error)))
        return status;
    jar->zip.source.fd = file.fd;
    status = jfrf_zip_extract(&jar->zip, entry, out, error);
    close(file.fd);
    return status;
}

static bool has_versions(const struct jfrf_jar *jar)
{
    JFRF_EACH(entry, jar->zip.entries)
        if (jfrf_starts_with(entry->name, versions))
            return true;
    return false;
}

static jfrf_status read_manifest(struct jfrf_jar *jar, jfrf_error *error)
{
    const struct jfrf_zip_entry *entry = jfrf_jar_find(jar, "META-INF/MANIFEST.MF", 0);
    if (!entry)
        return JFRF_OK;
    struct jfrf_buffer text = {.context = jar->zip.context};
    jfrf_status status = jfrf_jar_extract(jar, entry, &text, error);
    const char *manifest = jfrf_buffer_text(&text);
    const char *line = strcasestr(manifest, "Multi-Release: true");
    jar->is_multi_release = line && (line == manifest || line[-1] == '\n' || line[-1] == '\r');
    jfrf_buffer_release(&text);
    return status;
}

jfrf_status jfrf_jar_open(struct jfrf_jar *jar, struct jfrf_context *context, const char *path,
                          const struct jfrf_jar *outer, const struct jfrf_zip_entry *nested,
                          jfrf_error *error)
{
    *jar = (struct jfrf_jar){.path = path, .zip.context = context};
    struct jfrf_seekable source = {0};
    jfrf_status status = jfrf_open_class_file(path, &source, error);
    if (status)
        return status;
    if (outer) {
        struct jfrf_zip around = outer->zip;
        around.source.fd = source.fd;
        status = jfrf_zip_locate(&around, nested, &source.start, error);
        source.size = nested->packed_size;
    }
    if (!status)
        status = jfrf_zip_open(&jar->zip, context, &source, error);
    close(source.fd);
    return status || !has_versions(jar) ? status : read_manifest(jar, error);
}

bool jfrf_jar_is_library(const struct jfrf_zip_entry *entry)
{
    const char *extension = strrchr(entry->name, '.');
    return entry->method == JFRF_ZIP_STORED && extension && jfrf_equal(extension, ".jar") &&
           (jfrf_starts_with(entry->name, "BOOT-INF/lib/") ||
            jfrf_starts_with(entry->name, "WEB-INF/lib/"));
}

/* How well the first `size` bytes of an entry's name serve as the root of classes; 0 is not at all.
 */
static unsigned long rank_of_root(const struct jfrf_jar *jar, const char *name, size_t size,
                                  unsigned release)
{
    static const char *const roots[] = {"WEB-INF/classes/", "BOOT-INF/classes/", "classes/", ""};
    for (size_t i = 0; i < JFRF_COUNT(roots); i++)
        if (strlen(roots[i]) == size && jfrf_starts_with(name, roots[i]))
            return i + 1;
    if (!jar->is_multi_release || !jfrf_starts_with(name, versions) ||
        !jfrf_is_digit(name[sizeof versions - 1]))
        return 0;
    char *end;
    unsigned long version = strtoul(name + sizeof versions - 1, &end, 10);
    bool applies = version >= FIRST_VERSIONED_RELEASE && (!release || version <= release);
    return applies && *end == '/' && end + 1 == name + size ? version : 0;
}

const struct jfrf_zip_entry *jfrf_jar_find(const struct jfrf_jar *jar, const char *file,
                                           unsigned release)
{
    const struct jfrf_zip_entry *best = NULL;
    unsigned long best_rank = 0;
    size_t size = strlen(file);
    JFRF_EACH(entry, jar->zip.entries) {
        size_t root = entry->name_size - size;
        if (entry->name_size < size || memcmp(entry->name + root, file, size) != 0)
            continue;
        unsigned long rank = rank_of_root(jar, entry->name, root, release);
        if (rank > best_rank) {
            best = entry;
            best_rank = rank;
        }
    }
    return best;
}
