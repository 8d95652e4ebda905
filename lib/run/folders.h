/* Lists folders, and knows the names in a JVM's repository. */
#ifndef JFRF_RUN_FOLDERS_H
#define JFRF_RUN_FOLDERS_H

#include "request/request.h"

struct jfrf_listing {
    jfrf_texts paths; /* in byte order, whatever the locale */
    struct jfrf_arena arena;
};

/* Lists a folder, and returns 0 or an errno. Release the listing either way. */
int jfrf_list_folder(struct jfrf_context *context, const char *folder,
                     struct jfrf_listing *listing);
void jfrf_listing_release(struct jfrf_context *context, struct jfrf_listing *listing);

/* Whether a file has the name that a JVM gives a chunk: 2026_01_31_14_03_22.jfr, perhaps with a
 * counter or, before JDK 14, ending in .part while it is open. */
bool jfrf_is_chunk_file(const char *path);

/* Whether it is such a .part file. */
bool jfrf_is_part_file(const char *path);

/* Whether it is the empty file beside a .part file, which keeps the chunk's later name. */
bool jfrf_is_reserved_name(const char *path);

/* The process id in the name of a JVM's own folder, 2026_01_31_14_03_22_4711, or 0. */
long jfrf_repository_pid(const char *path);

#endif
