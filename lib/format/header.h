/* The header that opens each chunk. */
#ifndef JFRF_FORMAT_HEADER_H
#define JFRF_FORMAT_HEADER_H

#include "base/cursor.h"

#define JFRF_MAGIC "FLR"
/* A saved profile travels like a chunk, with a header of its own. */
#define JFRF_SAVED_MAGIC "JFRP"

enum {
    JFRF_MAGIC_SIZE = sizeof JFRF_MAGIC,
    JFRF_HEADER_SIZE = 68,
    JFRF_LEGACY_HEADER_SIZE = 16, /* format 0.9 */
    JFRF_SAVED_HEADER_SIZE = 20,
    JFRF_SAVED_VERSION = 2,
    JFRF_METADATA_EVENT = 0,
    JFRF_CHECKPOINT_EVENT = 1,
};

/* Format 0.9 has only the version and `metadata_offset`. Its metadata comes last. */
struct jfrf_header {
    uint16_t major, minor;
    uint64_t size, checkpoint_offset, metadata_offset;
    int64_t start_ns, duration_ns, start_ticks, ticks_per_second;
    bool is_saved; /* a saved profile, which has only a version, `size` and `checksum` */
    uint32_t checksum;
    bool is_open;     /* a JVM was still writing: the header describes its last flush */
    bool is_unsealed; /* a profiler was still writing: `size` is a placeholder */
    bool is_final;    /* the JVM's last chunk; most complete files lack this mark */
};

/* Fails with JFRF_WRONG_FORMAT, JFRF_TRUNCATED, JFRF_UNSUPPORTED or JFRF_CORRUPT. */
jfrf_status jfrf_header_read(const uint8_t *bytes, size_t size, struct jfrf_header *header,
                             jfrf_error *error);

/* The chunk's size as far as the bytes tell. In format 0.9 it grows once they reach the metadata.
 */
uint64_t jfrf_header_chunk_size(const struct jfrf_header *header, const uint8_t *bytes,
                                size_t size);

static inline bool jfrf_header_is_legacy(const struct jfrf_header *header)
{
    return header->major == 0 && !header->is_saved;
}

#endif
