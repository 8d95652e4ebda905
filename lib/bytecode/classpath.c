#include "bytecode/class_file.h"
#include "bytecode/jar.h"

#include <dirent.h>
#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

struct source {
    const char *name; /* a path, or outer.jar!/inner.jar */
    bool is_folder;
    struct jfrf_jar jar;
};

/* Failures are kept too, so that a class's many methods cost one search and one reading. */
struct lookup {
    jfrf_class *java_class;
    jfrf_status failure;
    const char *message;
};

struct jfrf_classpath {
    struct jfrf_context context;
    unsigned release;
    struct jfrf_arena arena;
    JFRF_ARRAY(struct source) sources;
    struct jfrf_interned names;
    JFRF_ARRAY(struct lookup) lookups;      /* by the id of the name */
    struct jfrf_buffer file, origin, bytes; /* of the class that is being looked for */
};

static const char *join(jfrf_classpath *path, const char *first, const char *between,
                        const char *second)
{
    jfrf_putf(jfrf_buffer_reset(&path->origin), "%s%s%s", first, between, second);
    return jfrf_arena_copy(&path->context, &path->arena, path->origin.items, path->origin.count);
}

/* Puts the name of its subject before an error's message. */
static jfrf_status prefix_error(const char *name, jfrf_status status, jfrf_error *error)
{
    return status && error ? jfrf_fail(error, status, "%s: %s", name, error->message) : status;
}

static jfrf_status add_jar(jfrf_classpath *path, const char *file, const struct jfrf_jar *outer,
                           const struct jfrf_zip_entry *nested, jfrf_error *error)
{
    struct source source = {.name = outer ? join(path, file, "!/", nested->name) : file};
    jfrf_status status = jfrf_jar_open(&source.jar, &path->context, file, outer, nested, error);
    if (status || !JFRF_PUSH(&path->context, path->sources, source)) {
        jfrf_jar_release(&source.jar);
        return prefix_error(source.name, status == JFRF_WRONG_FORMAT ? JFRF_CORRUPT : status,
                            error);
    }
    JFRF_EACH(entry, source.jar.zip.entries)
        if (!outer && !status && jfrf_jar_is_library(entry))
            status = add_jar(path, file, &source.jar, entry, error);
    return status;
}

static int is_archive(const struct dirent *entry)
{
    const char *extension = strrchr(entry->d_name, '.');
    return extension && *entry->d_name != '.' && entry->d_type != DT_DIR &&
           (strcasecmp(extension, ".jar") == 0 || jfrf_equal(extension, ".jmod"));
}

static int by_name(const struct dirent **a, const struct dirent **b)
{
    return strcmp((*a)->d_name, (*b)->d_name);
}

static jfrf_status add_archives_in(jfrf_classpath *path, const char *folder, jfrf_error *error)
{
    struct dirent **entries;
    int count = scandir(folder, &entries, is_archive, by_name);
    if (count < 0)
        return prefix_error(folder, jfrf_fail_system(error, errno), error);
    jfrf_status status = JFRF_OK;
    for (int i = 0; i < count; i++) {
        if (!status)
            status = add_jar(path, join(path, folder, "/", entries[i]->d_name), NULL, NULL, error);
        free(entries[i]);
    }
    free(entries);
    return status;
}

static jfrf_status add_entry(jfrf_classpath *path, const char *text, size_t size, jfrf_error *error)
{
    bool is_wildcard = text[size - 1] == '*' && (size == 1 || text[size - 2] == '/');
    size -= is_wildcard;
    while (size > 1 && text[size - 1] == '/')
        size--;
    const char *name = size ? jfrf_arena_copy(&path->context, &path->arena, text, size) : ".";
    struct stat status;
    if (is_wildcard)
        return add_archives_in(path, name, error);
    if (stat(name, &status) != 0 || !S_ISDIR(status.st_mode))
        return add_jar(path, name, NULL, NULL, error);
    (void)JFRF_PUSH(&path->context, path->sources,
                    (struct source){.name = name, .is_folder = true});
    return add_archives_in(path, name, error);
}

jfrf_status jfrf_classpath_open(const char *path, const jfrf_class_options *options,
                                jfrf_classpath **classpath, jfrf_error *error)
{
    if (classpath)
        *classpath = NULL;
    if (!path || !classpath)
        return JFRF_MISUSE(error, "`path` or `classpath` is NULL");
    struct jfrf_context context;
    jfrf_class_options known;
    jfrf_status status = jfrf_class_context(&context, &known, options, error);
    if (status)
        return status;
    jfrf_classpath *made = jfrf_owner_new(&context, sizeof *made);
    if (!made)
        return jfrf_fail_memory(error);
    made->release = known.release;
    made->file.context = made->origin.context = made->bytes.context = &made->context;
    for (size_t size; !status && *(path += strspn(path, ":")); path += size)
        status = add_entry(made, path, size = strcspn(path, ":"), error);
    if (jfrf_stopped(&made->context))
        status = jfrf_context_status(&made->context, error);
    if (status)
        jfrf_classpath_free(made);
    else
        *classpath = made;
    return status;
}

/* Every dot becomes a slash, so no part of the file's name can be "..". An empty part or a slash
 * of the name's own, as in a hidden class's, belongs to no file. */
static bool name_file(struct jfrf_buffer *file, const char *class_name)
{
    jfrf_buffer_reset(file);
    for (const char *part = class_name;; part++) {
        size_t size = strcspn(part, "./");
        jfrf_put(file, part, size);
        part += size;
        if (!size || *part == '/')
            return false;
        jfrf_put_text(file, *part ? "/" : ".class");
        if (!*part)
            return true;
    }
}

static jfrf_status load_file(const char *name, struct jfrf_buffer *out, jfrf_error *error)
{
    struct stat found;
    if (stat(name, &found) != 0 && (errno == ENOENT || errno == ENOTDIR || errno == ENAMETOOLONG))
        return JFRF_NOT_FOUND;
    struct jfrf_seekable source = {0};
    jfrf_status status = jfrf_open_class_file(name, &source, error);
    if (status)
        return status;
    status = jfrf_check_class_size(source.size, error);
    if (!status && jfrf_buffer_space(jfrf_buffer_reset(out), (size_t)source.size)) {
        out->count = jfrf_seekable_read(&source, 0, out->items, (size_t)source.size);
        status = errno ? jfrf_fail_system(error, errno) : JFRF_OK;
    }
    close(source.fd);
    return status;
}

/* Fills in `path->origin` and `path->bytes`, from `path->file`. */
static jfrf_status load(jfrf_classpath *path, struct source *source, jfrf_error *error)
{
    const char *file = jfrf_buffer_text(&path->file);
    if (source->is_folder) {
        jfrf_putf(jfrf_buffer_reset(&path->origin), "%s/%s", source->name, file);
        return load_file(jfrf_buffer_text(&path->origin), &path->bytes, error);
    }
    const struct jfrf_zip_entry *entry = jfrf_jar_find(&source->jar, file, path->release);
    if (!entry)
        return JFRF_NOT_FOUND;
    jfrf_putf(jfrf_buffer_reset(&path->origin), "%s!/%s", source->name, entry->name);
    return jfrf_jar_extract(&source->jar, entry, &path->bytes, error);
}

static jfrf_status parse(jfrf_classpath *path, const char *class_name, jfrf_class **result,
                         jfrf_error *error)
{
    jfrf_class *java_class = jfrf_allocate(&path->context, 1, sizeof *java_class);
    if (!java_class)
        return JFRF_OUT_OF_MEMORY;
    jfrf_status status =
        jfrf_class_parse(java_class, &path->context, jfrf_buffer_bytes(&path->bytes), error);
    if (!status && !jfrf_equal(java_class->name, class_name))
        status =
            jfrf_fail(error, JFRF_NOT_FOUND, "it holds %s, not %s", java_class->name, class_name);
    if (status) {
        jfrf_class_release(java_class);
        jfrf_free(&path->context, java_class);
        return status;
    }
    jfrf_put_utf8(jfrf_buffer_reset(&path->file), path->origin.items, path->origin.count);
    java_class->origin =
        jfrf_arena_copy(&path->context, &java_class->arena, path->file.items, path->file.count);
    *result = java_class;
    return JFRF_OK;
}

static jfrf_status search(jfrf_classpath *path, const char *class_name, jfrf_class **result,
                          jfrf_error *error)
{
    bool has_file = name_file(&path->file, class_name);
    for (size_t i = 0; has_file && i < path->sources.count && !jfrf_stopped(&path->context); i++) {
        jfrf_status status = load(path, &path->sources.items[i], error);
        if (status == JFRF_NOT_FOUND)
            continue;
        if (!status)
            status = parse(path, class_name, result, error);
        return jfrf_stopped(&path->context)
                   ? JFRF_OUT_OF_MEMORY
                   : prefix_error(jfrf_buffer_text(&path->origin), status, error);
    }
    return jfrf_fail(error, JFRF_NOT_FOUND, "class %s is not on the class path", class_name);
}

static void look_up(jfrf_classpath *path, const char *class_name, struct lookup *lookup)
{
    if (lookup->java_class || lookup->failure)
        return;
    jfrf_error error = {0};
    lookup->failure = search(path, class_name, &lookup->java_class, &error);
    if (lookup->failure)
        lookup->message =
            jfrf_arena_copy(&path->context, &path->arena, error.message, strlen(error.message));
}

jfrf_status jfrf_classpath_find_class(jfrf_classpath *classpath, const char *class_name,
                                      const jfrf_class **found, jfrf_error *error)
{
    if (found)
        *found = NULL;
    if (!classpath || !class_name || !found)
        return JFRF_MISUSE(error, "an argument is NULL");
    struct jfrf_context *context = &classpath->context;
    size_t id = jfrf_intern(context, &classpath->names, class_name, strlen(class_name));
    if (JFRF_EXTEND(context, classpath->lookups, id + 1))
        look_up(classpath, class_name, &classpath->lookups.items[id]);
    if (jfrf_stopped(context))
        return jfrf_context_status(context, error);
    const struct lookup *lookup = &classpath->lookups.items[id];
    *found = lookup->java_class;
    return *found ? JFRF_OK : jfrf_fail(error, lookup->failure, "%s", lookup->message);
}

jfrf_status jfrf_classpath_find_method(jfrf_classpath *classpath, const char *class_name,
                                       const char *name, const char *descriptor,
                                       const jfrf_java_method **found, jfrf_error *error)
{
    if (!found)
        return JFRF_MISUSE(error, "`found` is NULL");
    *found = NULL;
    const jfrf_class *java_class = NULL;
    jfrf_status status = jfrf_classpath_find_class(classpath, class_name, &java_class, error);
    return status ? status : jfrf_class_find_method(java_class, name, descriptor, found, error);
}

void jfrf_classpath_free(jfrf_classpath *classpath)
{
    if (!classpath)
        return;
    struct jfrf_context *context = &classpath->context;
    JFRF_EACH(lookup, classpath->lookups) {
        if (lookup->java_class)
            jfrf_class_release(lookup->java_class);
        jfrf_free(context, lookup->java_class);
    }
    JFRF_EACH(source, classpath->sources)
        if (!source->is_folder)
            jfrf_jar_release(&source->jar);
    JFRF_RELEASE(context, classpath->lookups);
    JFRF_RELEASE(context, classpath->sources);
    jfrf_interned_release(context, &classpath->names);
    jfrf_buffer_release(&classpath->file);
    jfrf_buffer_release(&classpath->origin);
    jfrf_buffer_release(&classpath->bytes);
    jfrf_arena_release(context, &classpath->arena);
    jfrf_owner_free(classpath);
}
