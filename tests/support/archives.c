#include "support/archives.h"

#include "support/files.h"

#include <lz4frame.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

/* Appends numbers, each given as its width and value. */
#define PUT(out, ...) put_numbers(out, (const uint64_t[]){__VA_ARGS__, 0})

static void put_numbers(struct bytes *out, const uint64_t *pairs)
{
    for (; pairs[0]; pairs += 2)
        for (uint64_t i = 0; i < pairs[0]; i++)
            put_bytes(out, &(uint8_t){(uint8_t)(pairs[1] >> 8 * i)}, 1);
}

struct numbers {
    uint64_t crc, packed_size, size;
};

static void put_shared_fields(struct bytes *out, const struct zip_member *m, struct numbers n,
                              unsigned extra_size)
{
    unsigned method = m->style.stored ? 0 : 8;
    PUT(out, 2, 45, 2, (m->style.descriptor ? 8U : 0U) | m->encrypted);
    PUT(out, 2, m->method ? m->method : method, 4, 0x210000, 4, n.crc);
    PUT(out, 4, m->style.zip64 ? UINT32_MAX : n.packed_size, 4,
        m->style.zip64 ? UINT32_MAX : n.size);
    PUT(out, 2, strlen(m->name), 2, m->style.zip64 ? extra_size : 0);
}

static struct numbers put_local_entry(struct bytes *zip, const struct zip_member *m)
{
    enum { GZIP_HEADER = 10, GZIP_TRAILER = 8 };
    struct bytes gzip = {0}, data = m->content;
    if (!m->style.stored) {
        put_gzip(&gzip, m->content);
        data = (struct bytes){gzip.data + GZIP_HEADER, gzip.size - GZIP_HEADER - GZIP_TRAILER, 0};
    }
    struct numbers n = {crc32_z(0, m->content.data, m->content.size) ^ m->wrong_crc, data.size,
                        m->content.size};
    struct numbers early = m->style.descriptor ? (struct numbers){0} : n;
    PUT(zip, 4, 0x04034B50);
    put_shared_fields(zip, m, early, 20);
    put_bytes(zip, m->name, strlen(m->name));
    if (m->style.zip64)
        PUT(zip, 2, 1, 2, 16, 8, early.size, 8, early.packed_size);
    if (data.size)
        put_bytes(zip, data.data, data.size);
    uint64_t width = m->style.zip64 ? 8 : 4;
    if (m->style.descriptor == SIGNED_DESCRIPTOR)
        PUT(zip, 4, 0x08074B50);
    if (m->style.descriptor)
        PUT(zip, 4, n.crc, width, n.packed_size, width, n.size);
    bytes_free(&gzip);
    return n;
}

void put_zip(struct bytes *out, const struct zip_member *members)
{
    struct bytes directory = {0};
    size_t start = out->size, count = 0;
    bool zip64 = false;
    for (const struct zip_member *m = members; m->name; m++) {
        size_t offset = out->size - start;
        struct numbers n = put_local_entry(out, m);
        zip64 |= m->style.zip64;
        for (unsigned i = 0; i <= m->aliases; i++, count++) {
            PUT(&directory, 4, 0x02014B50, 2, 45);
            put_shared_fields(&directory, m, n, 28);
            PUT(&directory, 2, 0, 8, 0, 4, m->style.zip64 ? UINT32_MAX : offset);
            put_bytes(&directory, m->name, strlen(m->name));
            if (m->style.zip64)
                PUT(&directory, 2, 1, 2, 24, 8, n.size, 8, n.packed_size, 8, offset);
        }
    }
    size_t offset = out->size - start, size = directory.size;
    if (size)
        put_bytes(out, directory.data, size);
    if (zip64) {
        PUT(out, 4, 0x06064B50, 8, 44, 2, 45, 2, 45, 8, 0, 8, count, 8, count, 8, size, 8, offset);
        PUT(out, 4, 0x07064B50, 4, 0, 8, offset + size, 4, 1);
        count = size = offset = UINT32_MAX;
    }
    PUT(out, 4, 0x06054B50, 4, 0, 2, count, 2, count, 4, size, 4, offset, 2, 2);
    put_bytes(out, "hi", 2);
    bytes_free(&directory);
}

void put_lz4(struct bytes *out, struct bytes plain)
{
    LZ4F_preferences_t preferences = {.frameInfo.contentChecksumFlag = LZ4F_contentChecksumEnabled};
    size_t capacity = LZ4F_compressFrameBound(plain.size, &preferences);
    uint8_t *packed = malloc(capacity);
    require(packed, "out of memory");
    size_t size = LZ4F_compressFrame(packed, capacity, plain.data, plain.size, &preferences);
    require(!LZ4F_isError(size), "LZ4: %s", LZ4F_getErrorName(size));
    put_bytes(out, packed, size);
    free(packed);
}
