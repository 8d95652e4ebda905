/* Turns input of any container, or of none, into plain bytes. It is fed in pieces of any size: ask
 * for space, fill some, commit it. Plain input lands straight in the sink's own space. */
#ifndef JFRF_INPUT_UNPACKER_H
#define JFRF_INPUT_UNPACKER_H

#include "input/zip_entry.h"

struct jfrf_byte_sink {
    void *user;
    uint8_t *(*space)(void *user, size_t *size); /* NULL when it wants no more of this input */
    void (*commit)(void *user, size_t size);
    void (*begin_member)(void *user, const char *name);
    void (*end_member)(void *user);
    /* Of the innermost open member, or of the file that is `levels_up` archives above it. */
    void (*problem)(void *user, const jfrf_error *error, size_t levels_up);
};

struct jfrf_unpacker {
    struct jfrf_context *context;
    const struct jfrf_byte_sink *sink;
    struct jfrf_unpacker *outermost;
    struct jfrf_unpacker *inner; /* for what this one unpacks, which may be packed in turn */
    unsigned depth;
    enum { JFRF_SNIFFING, JFRF_PLAIN, JFRF_PACKED, JFRF_GIVEN_UP } state;
    const struct jfrf_codec *codec;
    void *codec_state;
    bool is_in_member, has_unpacked;
    uint8_t *staged;
    size_t staged_size;
    uint64_t packed_total, unpacked_total; /* the outermost counts these, against bombs */
};

/* The unpacker must not move afterwards. */
void jfrf_unpacker_init(struct jfrf_unpacker *unpacker, struct jfrf_context *context,
                        const struct jfrf_byte_sink *sink);
void jfrf_unpacker_release(struct jfrf_unpacker *unpacker);

/* NULL when the rest of the input is of no use. */
uint8_t *jfrf_unpacker_space(struct jfrf_unpacker *unpacker, size_t *size);
void jfrf_unpacker_commit(struct jfrf_unpacker *unpacker, size_t size);

/* Copies bytes in, and tells whether more are wanted. */
bool jfrf_unpacker_push(struct jfrf_unpacker *unpacker, const void *bytes, size_t size);

/* Between these, the input is the packed data of one entry that a zip's directory lists. The
 * entries of a zip count together against the limit on expansion. */
void jfrf_unpacker_begin_entry(struct jfrf_unpacker *unpacker, const struct jfrf_zip_entry *entry);
void jfrf_unpacker_end_entry(struct jfrf_unpacker *unpacker);

/* Ends the input, and gets ready for another. */
void jfrf_unpacker_finish(struct jfrf_unpacker *unpacker);

#endif
