#include "format/header.h"

#include <string.h>

enum { COMPRESSED_INTEGERS = 1, FINAL_CHUNK = 2 };

/* Keeps sums and differences of times inside 64 bits, whatever a header claims. */
static int64_t read_time(struct jfrf_cursor *c, int64_t bound)
{
    int64_t value = (int64_t)jfrf_cursor_big_endian(c, 8);
    return value < 0 ? 0 : JFRF_MIN(value, bound);
}

static uint8_t read_modern(struct jfrf_cursor *c, struct jfrf_header *header)
{
    header->size = jfrf_cursor_big_endian(c, 8);
    header->checkpoint_offset = jfrf_cursor_big_endian(c, 8);
    header->metadata_offset = jfrf_cursor_big_endian(c, 8);
    header->start_ns = read_time(c, INT64_MAX / 8 * 3);
    header->duration_ns = read_time(c, INT64_MAX / 8);
    header->start_ticks = (int64_t)jfrf_cursor_big_endian(c, 8);
    header->ticks_per_second = (int64_t)jfrf_cursor_big_endian(c, 8);
    header->is_open = jfrf_cursor_byte(c) != 0;
    uint8_t flags = (uint8_t)jfrf_cursor_big_endian(c, 3);
    header->is_final = flags & FINAL_CHUNK;
    header->is_unsealed = !header->metadata_offset && !header->checkpoint_offset;
    return flags;
}

static jfrf_status read_saved(struct jfrf_cursor *c, struct jfrf_header *header, jfrf_error *error)
{
    header->is_saved = true;
    header->size = jfrf_cursor_big_endian(c, 8);
    header->checksum = (uint32_t)jfrf_cursor_big_endian(c, 4);
    if (c->failed_at)
        return jfrf_fail(error, JFRF_TRUNCATED, "the input ends inside a saved profile's header");
    if (!header->major || header->major > JFRF_SAVED_VERSION ||
        (header->major == 1 && header->minor))
        return jfrf_fail(error, JFRF_UNSUPPORTED,
                         "saved profile version %u.%u is unknown; this release reads 1.0 and %d.x",
                         header->major, header->minor, JFRF_SAVED_VERSION);
    if (header->size < JFRF_SAVED_HEADER_SIZE)
        return jfrf_fail(error, JFRF_CORRUPT, "the header gives no valid size");
    return JFRF_OK;
}

jfrf_status jfrf_header_read(const uint8_t *bytes, size_t size, struct jfrf_header *header,
                             jfrf_error *error)
{
    *header = (struct jfrf_header){0};
    bool is_saved =
        size >= JFRF_MAGIC_SIZE && memcmp(bytes, JFRF_SAVED_MAGIC, JFRF_MAGIC_SIZE) == 0;
    if (!is_saved &&
        (!size || memcmp(bytes, JFRF_MAGIC, JFRF_MIN(size, (size_t)JFRF_MAGIC_SIZE)) != 0))
        return jfrf_fail(error, JFRF_WRONG_FORMAT, "no chunk starts here");

    struct jfrf_cursor c = jfrf_cursor_over(bytes, size);
    jfrf_cursor_take(&c, JFRF_MAGIC_SIZE);
    header->major = (uint16_t)jfrf_cursor_big_endian(&c, 2);
    header->minor = (uint16_t)jfrf_cursor_big_endian(&c, 2);
    if (is_saved)
        return read_saved(&c, header, error);
    if (!c.failed_at && (header->major > 2 || (header->major == 0 && header->minor != 9)))
        return jfrf_fail(error, JFRF_UNSUPPORTED,
                         "format version %u.%u is unknown; this release reads 0.9, 1.0 and 2.x",
                         header->major, header->minor);

    bool is_sane;
    if (jfrf_header_is_legacy(header)) {
        header->metadata_offset = jfrf_cursor_big_endian(&c, 8);
        is_sane = header->metadata_offset >= JFRF_LEGACY_HEADER_SIZE &&
                  header->metadata_offset <= INT64_MAX;
    } else {
        uint8_t flags = read_modern(&c, header);
        is_sane = header->is_unsealed || header->size >= JFRF_HEADER_SIZE;
        if (!c.failed_at && !header->is_unsealed && !(flags & COMPRESSED_INTEGERS))
            return jfrf_fail(error, JFRF_UNSUPPORTED,
                             "the header says that integers are not compressed, as no JVM writes");
    }
    if (c.failed_at)
        return jfrf_fail(error, JFRF_TRUNCATED, "the input ends inside a chunk's header");
    return is_sane ? JFRF_OK : jfrf_fail(error, JFRF_CORRUPT, "the header gives no valid size");
}

uint64_t jfrf_header_chunk_size(const struct jfrf_header *header, const uint8_t *bytes, size_t size)
{
    if (!jfrf_header_is_legacy(header))
        return header->size;
    struct jfrf_cursor c = jfrf_cursor_over(bytes, size);
    jfrf_cursor_take(&c, header->metadata_offset);
    uint64_t metadata_size = jfrf_cursor_big_endian(&c, 4);
    return header->metadata_offset + JFRF_MAX(metadata_size, 4);
}
