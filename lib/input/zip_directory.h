/* Reads a zip by its central directory. Other bytes may precede it, as in a jmod. */
#ifndef JFRF_INPUT_ZIP_DIRECTORY_H
#define JFRF_INPUT_ZIP_DIRECTORY_H

#include "base/buffer.h"
#include "input/seekable.h"
#include "input/zip_entry.h"

struct jfrf_zip {
    struct jfrf_context *context;
    struct jfrf_seekable source;
    uint64_t start, end;                       /* of the zip in the source */
    JFRF_ARRAY(struct jfrf_zip_entry) entries; /* in the order of their data; folders end in '/' */
    struct jfrf_arena names;
};

/* Lists the entries. Fails with JFRF_WRONG_FORMAT if there is no directory, or as its damage
 * warrants. The source's file or bytes are borrowed. Release the zip either way. */
jfrf_status jfrf_zip_open(struct jfrf_zip *zip, struct jfrf_context *context,
                          const struct jfrf_seekable *source, jfrf_error *error);
void jfrf_zip_release(struct jfrf_zip *zip);

/* Finds where in the source an entry's packed data starts. It fails for an entry that runs into the
 * next, so no byte is unpacked for two entries. */
jfrf_status jfrf_zip_locate(const struct jfrf_zip *zip, const struct jfrf_zip_entry *entry,
                            uint64_t *offset, jfrf_error *error);

/* Replaces the contents of `out` with an entry's, and verifies them. It stops once it is past
 * `entry->size`, so a caller bounds the work by checking that first. It allocates only from the
 * context of `out`, and threads may share the zip. */
jfrf_status jfrf_zip_extract(const struct jfrf_zip *zip, const struct jfrf_zip_entry *entry,
                             struct jfrf_buffer *out, jfrf_error *error);

#endif
