/* Writes zips and LZ4 frames for tests, sharing no code with the library. */
#ifndef TESTS_ARCHIVES_H
#define TESTS_ARCHIVES_H

#include "support/bytes.h"

#include <stdbool.h>

/* Zero is a plain choice for every member. */
struct zip_style {
    bool stored, zip64;
    enum { NO_DESCRIPTOR, SIGNED_DESCRIPTOR, BARE_DESCRIPTOR } descriptor;
};

struct zip_member {
    const char *name;
    struct bytes content;
    struct zip_style style;
    bool encrypted, wrong_crc; /* only the flag is set, and only the checksum is spoilt */
    unsigned method;           /* claimed in place of the true one */
    unsigned aliases;          /* further entries of the directory that point at the same data */
};

/* Lists of members end with a NULL name. */
#define MEMBERS(...) ((const struct zip_member[]){__VA_ARGS__, {0}})

/* Appends a zip, whose offsets count from its own start. */
void put_zip(struct bytes *out, const struct zip_member *members);

/* Appends a frame of linked blocks, with a checksum. */
void put_lz4(struct bytes *out, struct bytes plain);

#endif
