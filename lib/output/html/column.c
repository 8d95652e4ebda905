#include "output/html/column.h"

#include "input/zlib_stream.h"

#include <limits.h>

enum { LEVEL = 5, STEP = 64 << 10 };

static void put_deflated(struct jfrf_buffer *out, const struct jfrf_buffer *plain)
{
    z_stream stream = jfrf_zlib_stream(out->context);
    if (deflateInit(&stream, LEVEL) != Z_OK) {
        jfrf_context_stop(out->context, JFRF_OUT_OF_MEMORY);
        return;
    }
    stream.next_in = (const uint8_t *)plain->items;
    size_t left = plain->count;
    for (int status = Z_OK;
         status == Z_OK && (stream.next_out = (uint8_t *)jfrf_buffer_space(out, STEP));) {
        const unsigned offered = (unsigned)JFRF_MIN(left, (size_t)INT_MAX);
        stream.avail_in = offered;
        stream.avail_out = STEP;
        status = deflate(&stream, offered == left ? Z_FINISH : Z_NO_FLUSH);
        left -= offered - stream.avail_in;
        out->count += STEP - stream.avail_out;
    }
    deflateEnd(&stream);
}

static void put_base64(struct jfrf_buffer *out, const struct jfrf_buffer *bytes)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t at = 0; at < bytes->count; at += 3) {
        const size_t size = JFRF_MIN(bytes->count - at, (size_t)3);
        uint32_t bits = 0;
        for (size_t i = 0; i < size; i++)
            bits |= (uint32_t)(uint8_t)bytes->items[at + i] << (16 - 8 * i);
        char four[] = "====";
        for (size_t i = 0; i <= size; i++)
            four[i] = digits[bits >> (18 - 6 * i) & 63];
        jfrf_put(out, four, 4);
    }
}

void jfrf_pack_column(struct jfrf_packer *packer, cJSON *parent, const char *key,
                      struct jfrf_buffer *column)
{
    struct jfrf_writer *w = packer->writer;
    packer->plain_bytes += column->count;
    put_deflated(jfrf_buffer_reset(&w->scratch), column);
    put_base64(jfrf_buffer_reset(column), &w->scratch);
    packer->packed_bytes += column->count;
    jfrf_json_add(w, parent, key, cJSON_CreateString(jfrf_buffer_text(column)));
    jfrf_buffer_release(column);
}
