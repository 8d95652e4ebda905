/* Files and containers for tests. */
#ifndef TESTS_FILES_H
#define TESTS_FILES_H

#include "support/bytes.h"

#define SAMPLE_PATH(name) SOURCE_DIR "/samples/" name

/* Each appends one member to `out`. */
void put_gzip(struct bytes *out, struct bytes plain);
void put_zstd(struct bytes *out, struct bytes plain);

struct bytes read_file(const char *path);

/* These yield a path in a folder of the test's own. Both the folder and the string last until the
 * test's process ends. */
const char *scratch_path(const char *name);
const char *scratch_file(const char *name, struct bytes content);

#endif
