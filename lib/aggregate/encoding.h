/* The numbers, names and counts that saved profiles are made of. */
#ifndef JFRF_AGGREGATE_ENCODING_H
#define JFRF_AGGREGATE_ENCODING_H

#include "aggregate/counts.h"
#include "base/cursor.h"

struct jfrf_encoder {
    struct jfrf_buffer *out;
    struct jfrf_translation *translation; /* to the file's symbols */
};

void jfrf_encode_signed(struct jfrf_buffer *out, int64_t value);
void jfrf_encode_amount(struct jfrf_buffer *out, jfrf_amount amount);
void jfrf_encode_column(const struct jfrf_encoder *encoder, enum jfrf_column column, int64_t value);
void jfrf_encode_counts(const struct jfrf_encoder *encoder, struct jfrf_count_columns columns,
                        const jfrf_counts *counts);

/* Anything out of range fails the cursor. */
struct jfrf_decoder {
    struct jfrf_context *context;
    struct jfrf_cursor cursor;
    jfrf_ids names, methods; /* from the file's ids to the profile's */
};

uint64_t jfrf_decode_below(struct jfrf_decoder *decoder, uint64_t bound);
int64_t jfrf_decode_signed(struct jfrf_decoder *decoder);
jfrf_amount jfrf_decode_amount(struct jfrf_decoder *decoder);
uint32_t jfrf_decode_id(struct jfrf_decoder *decoder, const jfrf_ids *ids);
int64_t jfrf_decode_column(struct jfrf_decoder *decoder, enum jfrf_column column);
struct jfrf_count jfrf_decode_count(struct jfrf_decoder *decoder,
                                    struct jfrf_count_columns columns);
void jfrf_decode_counts(struct jfrf_decoder *decoder, struct jfrf_count_columns columns,
                        jfrf_counts *counts);

static inline uint32_t jfrf_mapped_id(struct jfrf_decoder *decoder, const jfrf_ids *ids,
                                      uint64_t id)
{
    struct jfrf_cursor *c = &decoder->cursor;
    return id < ids->count ? ids->items[id] : jfrf_cursor_fail(c, c->pos);
}

#endif
