/* Reads a zip from front to back, by its local headers. */
#include "base/buffer.h"
#include "input/zip_entry.h"

struct zip {
    enum { AT_SIGNATURE, IN_RECORD, IN_DATA, IN_DESCRIPTOR, AT_END } state;
    uint32_t signature;      /* the last four bytes, while looking for one */
    uint64_t searched;       /* bytes since the last record */
    bool is_lost;            /* after a failure, anything may precede the next record */
    uint64_t to_skip;        /* before the state applies */
    struct jfrf_buffer held; /* what has come of a record after its signature, or of a descriptor */
    struct jfrf_buffer name;
    struct jfrf_zip_decoder *decoder;
};

enum { SIGNATURE_SIZE = 4, LENGTH64_SIZE = 8 };

static bool matches(uint32_t magic)
{
    return magic == JFRF_ZIP_LOCAL || magic == JFRF_ZIP_END;
}

static void *open_zip(struct jfrf_context *context)
{
    struct zip *z = jfrf_allocate(context, 1, sizeof *z);
    if (z && (z->decoder = jfrf_zip_entry_codec.open(context))) {
        z->held.context = z->name.context = context;
        return z;
    }
    jfrf_free(context, z);
    return NULL;
}

static void enter(struct zip *z, unsigned state, uint64_t to_skip)
{
    z->state = state;
    z->to_skip = to_skip;
    z->held.count = z->searched = z->signature = 0;
}

/* Tells whether `size` bytes are held by now, and if so puts a cursor on them. */
static bool gather(struct zip *z, struct jfrf_flow *flow, size_t size, struct jfrf_cursor *c)
{
    size_t missing = size - JFRF_MIN(size, z->held.count);
    size_t count = JFRF_MIN(missing, (size_t)(flow->in_end - flow->in));
    jfrf_put(&z->held, flow->in, count);
    flow->in += count;
    if (z->held.count < size)
        return false;
    *c = jfrf_cursor_over(z->held.items, size);
    return true;
}

/* How much of a record must be held to tell its length, or 0 if there is no such record. */
static size_t fixed_size(uint32_t signature)
{
    switch (signature) {
    case JFRF_ZIP_LOCAL:
        return JFRF_ZIP_LOCAL_SIZE;
    case JFRF_ZIP_CENTRAL:
        return JFRF_ZIP_CENTRAL_SIZE;
    case JFRF_ZIP_END64:
        return SIGNATURE_SIZE + LENGTH64_SIZE;
    case JFRF_ZIP_LOCATOR:
        return JFRF_ZIP_LOCATOR_SIZE;
    case JFRF_ZIP_END:
        return JFRF_ZIP_END_SIZE;
    default:
        return 0;
    }
}

static enum jfrf_codec_step find_signature(struct zip *z, struct jfrf_flow *flow)
{
    while (flow->in < flow->in_end) {
        z->signature = z->signature >> 8 | (uint32_t)*flow->in++ << 24;
        if (fixed_size(z->signature)) {
            z->state = IN_RECORD;
            z->is_lost = false;
            break;
        }
        if (++z->searched == SIGNATURE_SIZE && !z->is_lost) {
            jfrf_fail(&flow->error, JFRF_CORRUPT, "a header is ruined, and its entry is lost");
            return JFRF_MEMBER_FAILS;
        }
    }
    return JFRF_CODEC_GOES_ON;
}

static enum jfrf_codec_step begin_entry(struct zip *z, struct jfrf_flow *flow, struct jfrf_cursor c)
{
    struct jfrf_zip_entry entry = jfrf_zip_entry_read(&c);
    size_t fixed = JFRF_ZIP_LOCAL_SIZE - SIGNATURE_SIZE;
    if (!gather(z, flow, fixed + entry.name_size + entry.extra_size, &c))
        return JFRF_CODEC_GOES_ON;
    jfrf_cursor_take(&c, fixed);
    jfrf_put(jfrf_buffer_reset(&z->name), jfrf_cursor_take(&c, entry.name_size), entry.name_size);
    flow->member = entry.name = jfrf_buffer_text(&z->name);
    jfrf_zip_entry_widen(&entry, c);
    /* A stored entry that has no size is tried as an empty one: its descriptor will tell. */
    if (entry.has_descriptor && !entry.packed_size && entry.method != JFRF_ZIP_STORED)
        entry.packed_size = JFRF_ZIP_UNKNOWN_SIZE;
    jfrf_zip_decoder_start(z->decoder, &entry);
    enter(z, IN_DATA, 0);
    return JFRF_MEMBER_BEGINS;
}

static enum jfrf_codec_step read_record(struct zip *z, struct jfrf_flow *flow)
{
    struct jfrf_cursor c;
    if (!gather(z, flow, fixed_size(z->signature) - SIGNATURE_SIZE, &c))
        return JFRF_CODEC_GOES_ON;
    if (z->signature == JFRF_ZIP_LOCAL)
        return begin_entry(z, flow, c);

    uint64_t rest = 0;
    if (z->signature == JFRF_ZIP_CENTRAL) {
        jfrf_cursor_take(&c, 2); /* version made by */
        struct jfrf_zip_entry entry = jfrf_zip_entry_read(&c);
        rest = jfrf_cursor_little_endian(&c, 2) + entry.name_size + entry.extra_size;
    } else if (z->signature == JFRF_ZIP_END64) {
        rest = jfrf_cursor_little_endian(&c, LENGTH64_SIZE);
    } else if (z->signature == JFRF_ZIP_END) {
        jfrf_cursor_take(&c, jfrf_cursor_left(&c) - 2);
        rest = jfrf_cursor_little_endian(&c, 2);
    }
    enter(z, z->signature == JFRF_ZIP_END ? AT_END : AT_SIGNATURE, rest);
    return JFRF_CODEC_GOES_ON;
}

static enum jfrf_codec_step fail_entry(struct zip *z, uint64_t to_skip)
{
    enter(z, AT_SIGNATURE, to_skip);
    z->is_lost = true;
    return JFRF_MEMBER_FAILS;
}

static enum jfrf_codec_step read_data(struct zip *z, struct jfrf_flow *flow)
{
    const struct jfrf_zip_entry *entry = &z->decoder->entry;
    enum jfrf_codec_step step = jfrf_zip_entry_codec.step(z->decoder, flow);
    if (step == JFRF_CODEC_GOES_ON)
        return step;
    if (step == JFRF_CODEC_FAILS)
        return fail_entry(z, entry->packed_size == JFRF_ZIP_UNKNOWN_SIZE
                                 ? 0
                                 : entry->packed_size - z->decoder->packed_size);
    enter(z, entry->has_descriptor ? IN_DESCRIPTOR : AT_SIGNATURE, 0);
    return entry->has_descriptor ? JFRF_CODEC_GOES_ON : JFRF_MEMBER_ENDS;
}

static enum jfrf_codec_step read_descriptor(struct zip *z, struct jfrf_flow *flow)
{
    struct jfrf_zip_decoder *d = z->decoder;
    struct jfrf_cursor c;
    if (!gather(z, flow, SIGNATURE_SIZE + sizeof d->crc, &c))
        return JFRF_CODEC_GOES_ON;
    /* The signature is optional, and a checksum may happen to equal it. */
    bool is_signed = jfrf_cursor_little_endian(&c, 4) == JFRF_ZIP_DESCRIPTOR &&
                     (d->crc != JFRF_ZIP_DESCRIPTOR || jfrf_cursor_little_endian(&c, 4) == d->crc);
    /* Java widens the sizes when it must, with no notice in the local header. */
    size_t width = d->entry.is_zip64 || JFRF_MAX(d->size, d->packed_size) >= UINT32_MAX ? 8 : 4;
    size_t start = is_signed ? SIGNATURE_SIZE : 0;
    if (!gather(z, flow, start + sizeof d->crc + 2 * width, &c))
        return JFRF_CODEC_GOES_ON;

    bool was_tried_as_empty = !d->entry.packed_size;
    jfrf_cursor_take(&c, start);
    d->entry.crc = (uint32_t)jfrf_cursor_little_endian(&c, sizeof d->crc);
    d->entry.packed_size = jfrf_cursor_little_endian(&c, width);
    d->entry.size = jfrf_cursor_little_endian(&c, width);
    if (!jfrf_zip_decoder_verify(d, &flow->error)) {
        enter(z, AT_SIGNATURE, 0);
        return JFRF_MEMBER_ENDS;
    }
    if (was_tried_as_empty)
        jfrf_fail(&flow->error, JFRF_UNSUPPORTED,
                  "the zip entry is stored without its size, so it cannot be read from a pipe or "
                  "from a zip that is cut or packed; name the file of the whole zip");
    return fail_entry(z, 0);
}

static enum jfrf_codec_step step_in_state(struct zip *z, struct jfrf_flow *flow)
{
    switch (z->state) {
    case AT_SIGNATURE:
        return find_signature(z, flow);
    case IN_RECORD:
        return read_record(z, flow);
    case IN_DATA:
        return read_data(z, flow);
    case IN_DESCRIPTOR:
        return read_descriptor(z, flow);
    default:
        return JFRF_CODEC_ENDS;
    }
}

static enum jfrf_codec_step step(void *state, struct jfrf_flow *flow)
{
    struct zip *z = state;
    for (;;) {
        size_t skipped = (size_t)JFRF_MIN(z->to_skip, (uint64_t)(flow->in_end - flow->in));
        flow->in += skipped;
        z->to_skip -= skipped;
        unsigned before = z->state;
        enum jfrf_codec_step result = z->to_skip ? JFRF_CODEC_GOES_ON : step_in_state(z, flow);
        if (result != JFRF_CODEC_GOES_ON || z->state == before)
            return result;
    }
}

static void close_zip(struct jfrf_context *context, void *state)
{
    struct zip *z = state;
    jfrf_zip_entry_codec.close(context, z->decoder);
    jfrf_buffer_release(&z->held);
    jfrf_buffer_release(&z->name);
    jfrf_free(context, z);
}

const struct jfrf_codec jfrf_zip_codec = {"zip", true, matches, open_zip, step, close_zip};
