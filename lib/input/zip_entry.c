#include "input/zip_entry.h"

#include <string.h>

enum { ENCRYPTED = 1, HAS_DESCRIPTOR = 8, ZIP64_FIELD = 1 };

struct jfrf_zip_entry jfrf_zip_entry_read(struct jfrf_cursor *c)
{
    struct jfrf_zip_entry entry = {0};
    jfrf_cursor_take(c, 2); /* version needed */
    uint64_t flags = jfrf_cursor_little_endian(c, 2);
    entry.is_encrypted = flags & ENCRYPTED;
    entry.has_descriptor = flags & HAS_DESCRIPTOR;
    entry.method = (uint16_t)jfrf_cursor_little_endian(c, 2);
    jfrf_cursor_take(c, 4); /* time and date */
    entry.crc = (uint32_t)jfrf_cursor_little_endian(c, 4);
    entry.packed_size = jfrf_cursor_little_endian(c, 4);
    entry.size = jfrf_cursor_little_endian(c, 4);
    entry.name_size = (uint16_t)jfrf_cursor_little_endian(c, 2);
    entry.extra_size = (uint16_t)jfrf_cursor_little_endian(c, 2);
    return entry;
}

void jfrf_zip_entry_widen(struct jfrf_zip_entry *entry, struct jfrf_cursor extra)
{
    while (jfrf_cursor_left(&extra) && !entry->is_zip64) {
        uint64_t id = jfrf_cursor_little_endian(&extra, 2);
        size_t size = (size_t)jfrf_cursor_little_endian(&extra, 2);
        const uint8_t *data = jfrf_cursor_take(&extra, size);
        if (id != ZIP64_FIELD || extra.failed_at)
            continue;
        entry->is_zip64 = true;
        struct jfrf_cursor field = jfrf_cursor_over(data, size);
        uint64_t *const values[] = {&entry->size, &entry->packed_size, &entry->offset};
        for (size_t i = 0; i < JFRF_COUNT(values); i++)
            if (*values[i] == UINT32_MAX)
                *values[i] = jfrf_cursor_little_endian(&field, 8);
    }
}

static void *open_decoder(struct jfrf_context *context)
{
    struct jfrf_zip_decoder *d = jfrf_allocate(context, 1, sizeof *d);
    if (!d)
        return NULL;
    d->stream = jfrf_zlib_stream(context);
    if (inflateInit2(&d->stream, JFRF_RAW_DEFLATE_WINDOW) == Z_OK)
        return d;
    jfrf_free(context, d);
    return NULL;
}

void jfrf_zip_decoder_start(struct jfrf_zip_decoder *d, const struct jfrf_zip_entry *entry)
{
    inflateReset(&d->stream);
    d->entry = *entry;
    d->size = d->packed_size = d->crc = 0;
    d->is_unpacked = !entry->packed_size;
}

jfrf_status jfrf_zip_decoder_verify(const struct jfrf_zip_decoder *d, jfrf_error *error)
{
    if (d->size != d->entry.size || d->packed_size != d->entry.packed_size)
        return jfrf_fail(error, JFRF_CORRUPT, "the entry is not of its stated size");
    if (d->crc != d->entry.crc)
        return jfrf_fail(error, JFRF_CORRUPT, "the entry's checksum is wrong");
    return JFRF_OK;
}

static jfrf_status check_support(const struct jfrf_zip_entry *entry, jfrf_error *error)
{
    if (entry->is_encrypted)
        return jfrf_fail(error, JFRF_UNSUPPORTED, "the zip entry is encrypted; unpack it first");
    if (entry->method != JFRF_ZIP_STORED && entry->method != JFRF_ZIP_DEFLATED)
        return jfrf_fail(error, JFRF_UNSUPPORTED,
                         "the zip entry is packed by method %u, not deflate; unpack it first",
                         entry->method);
    return JFRF_OK;
}

/* Moves data on, from a flow whose input is all the entry's own. Tells whether it is sound. */
static bool unpack(struct jfrf_zip_decoder *d, struct jfrf_flow *flow, bool is_last_input)
{
    if (d->entry.method == JFRF_ZIP_STORED) {
        size_t size = (size_t)JFRF_MIN(flow->in_end - flow->in, flow->out_end - flow->out);
        memcpy(flow->out, flow->in, size);
        flow->in += size;
        flow->out += size;
        d->is_unpacked = is_last_input && flow->in == flow->in_end;
        return true;
    }
    enum jfrf_codec_step step = jfrf_inflate(&d->stream, flow);
    d->is_unpacked = step == JFRF_CODEC_ENDS;
    if (step == JFRF_CODEC_GOES_ON && is_last_input && flow->in == flow->in_end &&
        flow->out < flow->out_end)
        return !jfrf_fail(&flow->error, JFRF_CORRUPT, "the entry ends before its data does");
    return step != JFRF_CODEC_FAILS;
}

static enum jfrf_codec_step step(void *state, struct jfrf_flow *flow)
{
    struct jfrf_zip_decoder *d = state;
    if (check_support(&d->entry, &flow->error))
        return JFRF_CODEC_FAILS;

    const uint8_t *in = flow->in, *in_end = flow->in_end, *out = flow->out;
    uint64_t left = d->entry.packed_size - d->packed_size;
    bool is_last_input = left <= (uint64_t)(in_end - in);
    flow->in_end = is_last_input ? in + left : in_end;
    bool is_sound = d->is_unpacked || unpack(d, flow, is_last_input);
    flow->in_end = in_end;
    d->packed_size += (uint64_t)(flow->in - in);
    d->size += (uint64_t)(flow->out - out);
    d->crc = (uint32_t)crc32_z(d->crc, out, (size_t)(flow->out - out));

    if (is_sound && !d->is_unpacked)
        return JFRF_CODEC_GOES_ON;
    if (is_sound && (d->entry.has_descriptor || !jfrf_zip_decoder_verify(d, &flow->error)))
        return JFRF_CODEC_ENDS;
    return JFRF_CODEC_FAILS;
}

static void close_decoder(struct jfrf_context *context, void *state)
{
    inflateEnd(&((struct jfrf_zip_decoder *)state)->stream);
    jfrf_free(context, state);
}

const struct jfrf_codec jfrf_zip_entry_codec = {
    .name = "zip", .open = open_decoder, .step = step, .close = close_decoder};
