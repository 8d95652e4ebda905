/* Finds class files in a jar or jmod. None stays open, for a class path may have thousands. */
#ifndef JFRF_BYTECODE_JAR_H
#define JFRF_BYTECODE_JAR_H

#include "input/zip_directory.h"

/* No compiler writes a larger class file. */
enum { JFRF_LARGEST_CLASS = 64 << 20 };

struct jfrf_jar {
    const char *path; /* of the file, which for a nested jar is the outer one */
    struct jfrf_zip zip;
    bool is_multi_release;

    /* A library that is compressed in its war can't be read where it lies. Its bytes are unpacked
     * to list it, and kept only once a class is wanted from it. */
    const struct jfrf_zip_entry *packed; /* or NULL */
    struct jfrf_zip outer;               /* borrowed */
    struct jfrf_buffer unpacked;
};

/* Reads the jar at `path`, which is borrowed. With an `outer` jar, it reads that one's entry
 * `nested` instead. Errors leave the naming to the caller. Release the jar either way. */
jfrf_status jfrf_jar_open(struct jfrf_jar *jar, struct jfrf_context *context, const char *path,
                          const struct jfrf_jar *outer, const struct jfrf_zip_entry *nested,
                          jfrf_error *error);
void jfrf_jar_release(struct jfrf_jar *jar);

/* Whether an entry is a library of an executable jar or a war. */
bool jfrf_jar_is_library(const struct jfrf_zip_entry *entry);

/* The entry that a JVM of this release would load for a `file` such as a/B.class, or NULL. */
const struct jfrf_zip_entry *jfrf_jar_find(const struct jfrf_jar *jar, const char *file,
                                           unsigned release);

jfrf_status jfrf_jar_extract(struct jfrf_jar *jar, const struct jfrf_zip_entry *entry,
                             struct jfrf_buffer *out, jfrf_error *error);

/* Opens a regular file, and never waits on a pipe. After a success, close `source->fd`. */
jfrf_status jfrf_open_class_file(const char *path, struct jfrf_seekable *source, jfrf_error *error);

/* Fails for a size past JFRF_LARGEST_CLASS. */
jfrf_status jfrf_check_class_size(uint64_t size, jfrf_error *error);

#endif
