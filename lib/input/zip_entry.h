/* One entry of a zip, whether a local header or the central directory told of it. */
#ifndef JFRF_INPUT_ZIP_ENTRY_H
#define JFRF_INPUT_ZIP_ENTRY_H

#include "base/cursor.h"
#include "input/zlib_stream.h"

/* Each record's signature, and its size before any name, extra field or comment. */
enum {
    JFRF_ZIP_LOCAL = 0x04034B50,
    JFRF_ZIP_LOCAL_SIZE = 30,
    JFRF_ZIP_CENTRAL = 0x02014B50,
    JFRF_ZIP_CENTRAL_SIZE = 46,
    JFRF_ZIP_END = 0x06054B50,
    JFRF_ZIP_END_SIZE = 22,
    JFRF_ZIP_END64 = 0x06064B50,
    JFRF_ZIP_END64_SIZE = 56,
    JFRF_ZIP_LOCATOR = 0x07064B50,
    JFRF_ZIP_LOCATOR_SIZE = 20,
    JFRF_ZIP_DESCRIPTOR = 0x08074B50,
};

enum { JFRF_ZIP_STORED = 0, JFRF_ZIP_DEFLATED = 8 };

#define JFRF_ZIP_UNKNOWN_SIZE UINT64_MAX

struct jfrf_zip_entry {
    const char *name;
    uint64_t size, packed_size;
    uint64_t offset,
        limit; /* from a directory: its local header, and where the next thing starts */
    uint32_t crc;
    uint16_t method, name_size, extra_size;
    bool is_encrypted, is_zip64;
    bool has_descriptor; /* its checksum and sizes follow its data */
};

/* Reads what local and central headers share, from the version needed to the extra field's size. */
struct jfrf_zip_entry jfrf_zip_entry_read(struct jfrf_cursor *c);

/* Takes from the extra field those of the sizes and offset that did not fit in 32 bits. */
void jfrf_zip_entry_widen(struct jfrf_zip_entry *entry, struct jfrf_cursor extra);

/* The state of jfrf_zip_entry_codec, which unpacks the data of one entry after another. */
struct jfrf_zip_decoder {
    z_stream stream;
    struct jfrf_zip_entry entry;
    uint64_t size, packed_size; /* so far */
    uint32_t crc;
    bool is_unpacked;
};

/* No magic marks this codec, and it is started on an entry. If the entry has a descriptor, it ends
 * unverified. */
extern const struct jfrf_codec jfrf_zip_entry_codec;

void jfrf_zip_decoder_start(struct jfrf_zip_decoder *decoder, const struct jfrf_zip_entry *entry);

/* Holds what was unpacked to the checksum and sizes in `decoder->entry`. */
jfrf_status jfrf_zip_decoder_verify(const struct jfrf_zip_decoder *decoder, jfrf_error *error);

#endif
