/* A growing buffer, and the format's encodings of numbers and text. */
#ifndef TESTS_BYTES_H
#define TESTS_BYTES_H

#include <stddef.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* Ends the test when its own set-up goes wrong. */
#define require(condition, ...) ((condition) ? (void)0 : give_up(__VA_ARGS__))
_Noreturn void give_up(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Start from {0}. A NUL, which `size` leaves out, follows whatever was put. */
struct bytes {
    uint8_t *data;
    size_t size, capacity;
};

enum string_encoding {
    STRINGS_UTF8,
    STRINGS_MODIFIED_UTF8, /* HotSpot's: two bytes for NUL, and surrogate pairs */
    STRINGS_UTF16,
    STRINGS_LATIN1, /* UTF-16 for text that does not fit */
    STRINGS_POOLED, /* this and the next need a chunk: see builder.h */
    STRINGS_MIXED,
};

void bytes_free(struct bytes *bytes);
void put_bytes(struct bytes *out, const void *data, size_t size);
void put_big_endian(struct bytes *out, uint64_t value, unsigned width);
void put_format(struct bytes *out, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* Pads to at least `width` bytes, of at most nine. */
void put_varint(struct bytes *out, uint64_t value, unsigned width);
/* `text` is UTF-8, or NULL for the null string. STRINGS_UTF8 copies any bytes, valid or not. */
void put_string(struct bytes *out, const char *text, size_t size, enum string_encoding encoding,
                unsigned varint_width);

/* Advances `state`, which may start at any seed, and yields a number below `bound`. */
uint64_t random_below(uint64_t *state, uint64_t bound);

#endif
