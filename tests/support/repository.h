/* Writes a repository in the test's scratch folder, as JVMs would. */
#ifndef TESTS_REPOSITORY_H
#define TESTS_REPOSITORY_H

#include "support/builder.h"

#include <time.h>

enum chunk_state { FINISHED, OPEN, FINAL };

/* Makes this process look like a JVM, and yields its id. Skips the test where there is no /proc. */
long pose_as_jvm(void);

/* Makes the folder of a JVM that started at that second. The calls below are about that JVM. */
void start_jvm(int second, long pid);
const char *jvm_folder(void);
const char *chunk_path(int number, const char *extension);

/* Chunks last ten seconds, and follow each other by their numbers. */
void flush(int number, unsigned samples, enum chunk_state state);
void flush_to(const char *path, int number, unsigned samples, enum chunk_state state);

/* For a chunk of the caller's own events, of which `flushed_ms` have been recorded. */
struct chunk *begin_flush(int number, int64_t chunk_ms, int64_t flushed_ms);
void end_flush(struct chunk *c, int number, enum chunk_state state);

void leave_untouched(const char *path, time_t seconds);

#endif
