#include "bytecode/jar.h"

#include "base/unicode.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum { FIRST_VERSIONED_RELEASE = 9 };

/* A jar is compressed already, or at worst holds class files, which shrink a few times over. */
enum { LIBRARY_GROWTH = 32, SMALL_LIBRARY = 1 << 20 };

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

static jfrf_status extract_from_file(const char *path, struct jfrf_zip zip,
                                     const struct jfrf_zip_entry *entry, struct jfrf_buffer *out,
                                     jfrf_error *error)
{
    struct jfrf_seekable file = {0};
    jfrf_status status = jfrf_open_class_file(path, &file, error);
    if (status)
        return status;
    zip.source.fd = file.fd;
    status = jfrf_zip_extract(&zip, entry, out, error);
    close(file.fd);
    return status;
}

/* Makes the library's bytes the source of its zip, unless they are already. */
static jfrf_status unpack(struct jfrf_jar *jar, jfrf_error *error)
{
    if (jar->zip.source.bytes)
        return JFRF_OK;
    if (jar->packed->size > SMALL_LIBRARY &&
        jar->packed->size / LIBRARY_GROWTH > jar->packed->packed_size)
        return jfrf_fail(error, JFRF_LIMIT_EXCEEDED, "it grows more than %d times over",
                         LIBRARY_GROWTH);
    jfrf_status status =
        extract_from_file(jar->path, jar->outer, jar->packed, &jar->unpacked, error);
    if (status)
        return status;
    struct jfrf_bytes bytes = jfrf_buffer_bytes(&jar->unpacked);
    jar->zip.source = (struct jfrf_seekable){(const uint8_t *)bytes.bytes, .size = bytes.size};
    return JFRF_OK;
}

jfrf_status jfrf_jar_extract(struct jfrf_jar *jar, const struct jfrf_zip_entry *entry,
                             struct jfrf_buffer *out, jfrf_error *error)
{
    jfrf_status status = jfrf_check_class_size(entry->size, error);
    if (status)
        return status;
    if (!jar->packed)
        return extract_from_file(jar->path, jar->zip, entry, out, error);
    status = unpack(jar, error);
    return status ? status : jfrf_zip_extract(&jar->zip, entry, out, error);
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

static jfrf_status list_in_place(struct jfrf_jar *jar, const struct jfrf_zip_entry *nested,
                                 jfrf_error *error)
{
    struct jfrf_seekable source = {0};
    jfrf_status status = jfrf_open_class_file(jar->path, &source, error);
    if (status)
        return status;
    if (nested) {
        jar->outer.source.fd = source.fd;
        status = jfrf_zip_locate(&jar->outer, nested, &source.start, error);
        source.size = nested->packed_size;
    }
    if (!status)
        status = jfrf_zip_open(&jar->zip, jar->zip.context, &source, error);
    close(source.fd);
    return status;
}

static jfrf_status list_unpacked(struct jfrf_jar *jar, jfrf_error *error)
{
    jfrf_status status = unpack(jar, error);
    struct jfrf_seekable source = jar->zip.source;
    return status ? status : jfrf_zip_open(&jar->zip, jar->zip.context, &source, error);
}

jfrf_status jfrf_jar_open(struct jfrf_jar *jar, struct jfrf_context *context, const char *path,
                          const struct jfrf_jar *outer, const struct jfrf_zip_entry *nested,
                          jfrf_error *error)
{
    *jar = (struct jfrf_jar){.path = path, .zip.context = context, .unpacked.context = context};
    if (outer) {
        jar->outer = outer->zip;
        jar->packed = nested->method == JFRF_ZIP_STORED ? NULL : nested;
    }
    jfrf_status status =
        jar->packed ? list_unpacked(jar, error) : list_in_place(jar, nested, error);
    if (!status && has_versions(jar))
        status = read_manifest(jar, error);
    jfrf_buffer_release(&jar->unpacked);
    jar->zip.source.bytes = NULL;
    return status;
}

void jfrf_jar_release(struct jfrf_jar *jar)
{
    jfrf_zip_release(&jar->zip);
    jfrf_buffer_release(&jar->unpacked);
}

bool jfrf_jar_is_library(const struct jfrf_zip_entry *entry)
{
    const char *extension = strrchr(entry->name, '.');
    return extension && jfrf_equal(extension, ".jar") &&
           (jfrf_starts_with(entry->name, "BOOT-INF/lib/") ||
            jfrf_starts_with(entry->name, "WEB-INF/lib/") ||
            jfrf_starts_with(entry->name, "WEB-INF/lib-provided/"));
}

/* How well the first `size` bytes of an entry's name serve as the root of classes, or 0. */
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
