#include "aggregate/encoding.h"

void jfrf_encode_signed(struct jfrf_buffer *out, int64_t value)
{
    jfrf_put_varint(out, (uint64_t)value << 1 ^ (value < 0 ? UINT64_MAX : 0));
}

void jfrf_encode_amount(struct jfrf_buffer *out, jfrf_amount amount)
{
    jfrf_put_varint(out, amount.count);
    jfrf_put_varint(out, amount.weight);
}

void jfrf_encode_column(const struct jfrf_encoder *e, enum jfrf_column column, int64_t value)
{
    jfrf_encode_signed(e->out, jfrf_translate_column(e->translation, column, value));
}

void jfrf_encode_counts(const struct jfrf_encoder *e, struct jfrf_count_columns columns,
                        const jfrf_counts *counts)
{
    jfrf_put_varint(e->out, counts->count);
    JFRF_EACH(count, *counts) {
        jfrf_encode_column(e, columns.symbol, (uint32_t)count->key.symbol);
        jfrf_encode_column(e, columns.number, count->key.number);
        jfrf_encode_amount(e->out, count->amount);
    }
}

uint64_t jfrf_decode_below(struct jfrf_decoder *d, uint64_t bound)
{
    uint64_t value = jfrf_cursor_varint(&d->cursor);
    return value < bound ? value : jfrf_cursor_fail(&d->cursor, d->cursor.pos);
}

int64_t jfrf_decode_signed(struct jfrf_decoder *d)
{
    uint64_t value = jfrf_cursor_varint(&d->cursor);
    return (int64_t)(value >> 1 ^ -(value & 1));
}

jfrf_amount jfrf_decode_amount(struct jfrf_decoder *d)
{
    uint64_t count = jfrf_cursor_varint(&d->cursor);
    return (jfrf_amount){count, jfrf_cursor_varint(&d->cursor)};
}

uint32_t jfrf_decode_id(struct jfrf_decoder *d, const jfrf_ids *ids)
{
    return jfrf_mapped_id(d, ids, jfrf_cursor_varint(&d->cursor));
}

int64_t jfrf_decode_column(struct jfrf_decoder *d, enum jfrf_column column)
{
    int64_t value = jfrf_decode_signed(d);
    return column == JFRF_NAME_COLUMN     ? jfrf_mapped_id(d, &d->names, (uint64_t)value)
           : column == JFRF_METHOD_COLUMN ? jfrf_mapped_id(d, &d->methods, (uint64_t)value)
                                          : value;
}

struct jfrf_count jfrf_decode_count(struct jfrf_decoder *d, struct jfrf_count_columns columns)
{
    uint32_t symbol = (uint32_t)jfrf_decode_column(d, columns.symbol);
    int64_t number = jfrf_decode_column(d, columns.number);
    return (struct jfrf_count){jfrf_count_key(0, symbol, number, 0), jfrf_decode_amount(d)};
}

void jfrf_decode_counts(struct jfrf_decoder *d, struct jfrf_count_columns columns,
                        jfrf_counts *counts)
{
    for (size_t left = jfrf_cursor_count(&d->cursor); left && !d->cursor.failed_at; left--) {
        struct jfrf_count count = jfrf_decode_count(d, columns);
        jfrf_counts_add(d->context, counts, count.key, count.amount);
    }
}
