#include "input/zip_directory.h"

#include <errno.h>

enum { LONGEST_END = JFRF_ZIP_END_SIZE + UINT16_MAX, READ_SIZE = 16 << 10 };

/* Where the central directory is. */
struct extent {
    uint64_t stated_offset; /* from the zip's start, which need not be the source's */
    uint64_t size, end;
};

static jfrf_status read_exactly(const struct jfrf_zip *zip, uint64_t offset, void *out, size_t size,
                                jfrf_error *error)
{
    if (jfrf_seekable_read(&zip->source, offset, out, size) == size)
        return JFRF_OK;
    return errno ? jfrf_fail_system(error, errno)
                 : jfrf_fail(error, JFRF_TRUNCATED, "the zip data is cut short");
}

static jfrf_status load(const struct jfrf_zip *zip, uint64_t offset, uint64_t size,
                        struct jfrf_buffer *out, jfrf_error *error)
{
    out->count = 0;
    if (size >= SIZE_MAX)
        jfrf_context_stop(zip->context, JFRF_OUT_OF_MEMORY);
    if (size >= SIZE_MAX || !jfrf_buffer_space(out, (size_t)size))
        return jfrf_context_status(zip->context, error);
    out->count = (size_t)size;
    return read_exactly(zip, offset, out->items, out->count, error);
}

static jfrf_status damaged(jfrf_error *error, const char *what)
{
    return jfrf_fail(error, JFRF_CORRUPT, "the zip data is damaged: %s", what);
}

/* Tells whether a record is at `offset`, and puts the cursor after its signature. */
static bool has_record(const struct jfrf_zip *zip, uint64_t offset, uint32_t signature,
                       uint8_t *bytes, size_t size, struct jfrf_cursor *c)
{
    *c = jfrf_cursor_over(bytes, size);
    return !read_exactly(zip, offset, bytes, size, NULL) &&
           jfrf_cursor_little_endian(c, 4) == signature;
}

static void widen_extent(const struct jfrf_zip *zip, struct extent *extent)
{
    uint8_t bytes[JFRF_ZIP_END64_SIZE];
    struct jfrf_cursor c;
    uint64_t locator = extent->end - JFRF_ZIP_LOCATOR_SIZE;
    if (extent->end < JFRF_ZIP_LOCATOR_SIZE + sizeof bytes ||
        !has_record(zip, locator, JFRF_ZIP_LOCATOR, bytes, JFRF_ZIP_LOCATOR_SIZE, &c))
        return;
    jfrf_cursor_take(&c, 4); /* disk */
    /* The stated place is wrong after a prefix, and the usual one if the record was extended. */
    const uint64_t places[] = {locator - sizeof bytes, jfrf_cursor_little_endian(&c, 8)};
    for (size_t i = 0; i < JFRF_COUNT(places); i++) {
        if (!has_record(zip, places[i], JFRF_ZIP_END64, bytes, sizeof bytes, &c))
            continue;
        jfrf_cursor_take(&c, 36); /* length, versions, disks and counts */
        extent->size = jfrf_cursor_little_endian(&c, 8);
        extent->stated_offset = jfrf_cursor_little_endian(&c, 8);
        extent->end = places[i];
        return;
    }
}

/* Takes the last end record in the source's tail that has room for its comment and directory. */
static bool find_extent(struct jfrf_zip *zip, const struct jfrf_buffer *tail, struct extent *extent)
{
    for (size_t size = JFRF_ZIP_END_SIZE; size <= tail->count; size++) {
        struct jfrf_cursor c = jfrf_cursor_over(tail->items + tail->count - size, size);
        if (jfrf_cursor_little_endian(&c, 4) != JFRF_ZIP_END)
            continue;
        jfrf_cursor_take(&c, 8); /* disks and counts */
        extent->size = jfrf_cursor_little_endian(&c, 4);
        extent->stated_offset = jfrf_cursor_little_endian(&c, 4);
        extent->end = zip->source.size - size;
        if (!jfrf_cursor_take(&c, jfrf_cursor_little_endian(&c, 2)))
            continue;
        widen_extent(zip, extent);
        if (extent->size > extent->end || extent->stated_offset > extent->end - extent->size)
            continue;
        zip->start = extent->end - extent->size - extent->stated_offset;
        zip->end = zip->source.size - jfrf_cursor_left(&c);
        return true;
    }
    return false;
}

static bool list_entry(struct jfrf_zip *zip, struct jfrf_cursor *c, const struct extent *extent)
{
    if (jfrf_cursor_little_endian(c, 4) != JFRF_ZIP_CENTRAL)
        return false;
    jfrf_cursor_take(c, 2); /* version made by */
    struct jfrf_zip_entry entry = jfrf_zip_entry_read(c);
    uint64_t comment_size = jfrf_cursor_little_endian(c, 2);
    jfrf_cursor_take(c, 8); /* disk and attributes */
    entry.offset = jfrf_cursor_little_endian(c, 4);
    const uint8_t *name = jfrf_cursor_take(c, entry.name_size);
    const uint8_t *extra = jfrf_cursor_take(c, entry.extra_size);
    jfrf_cursor_take(c, comment_size);
    if (c->failed_at)
        return false;
    jfrf_zip_entry_widen(&entry, jfrf_cursor_over(extra, entry.extra_size));
    if (entry.offset >= extent->stated_offset)
        return false;
    entry.offset += zip->start;
    entry.has_descriptor = false; /* the directory has all that a descriptor would say */
    entry.name = jfrf_arena_copy(zip->context, &zip->names, (const char *)name, entry.name_size);
    return !jfrf_stopped(zip->context) && JFRF_PUSH(zip->context, zip->entries, entry);
}

static int by_offset(const void *left, const void *right)
{
    const struct jfrf_zip_entry *a = left, *b = right;
    return a->offset != b->offset ? JFRF_ORDER(a->offset, b->offset) : strcmp(a->name, b->name);
}

static jfrf_status list(struct jfrf_zip *zip, struct jfrf_buffer *bytes, jfrf_error *error)
{
    struct extent extent;
    uint64_t tail_size = JFRF_MIN(zip->source.size, (uint64_t)LONGEST_END);
    jfrf_status status = load(zip, zip->source.size - tail_size, tail_size, bytes, error);
    if (status)
        return status;
    if (!find_extent(zip, bytes, &extent))
        return jfrf_fail(error, JFRF_WRONG_FORMAT, "not a whole zip: it has no central directory");
    uint64_t limit = extent.end - extent.size;
    if ((status = load(zip, limit, extent.size, bytes, error)))
        return status;
    for (struct jfrf_cursor c = jfrf_cursor_over(bytes->items, bytes->count); jfrf_cursor_left(&c);)
        if (!list_entry(zip, &c, &extent))
            return jfrf_stopped(zip->context) ? jfrf_context_status(zip->context, error)
                                              : damaged(error, "its central directory is ruined");

    JFRF_SORT(zip->entries, by_offset);
    for (size_t i = zip->entries.count; i--; limit = zip->entries.items[i].offset)
        zip->entries.items[i].limit = limit;
    return JFRF_OK;
}

jfrf_status jfrf_zip_open(struct jfrf_zip *zip, struct jfrf_context *context,
                          const struct jfrf_seekable *source, jfrf_error *error)
{
    *zip = (struct jfrf_zip){.context = context, .source = *source};
    struct jfrf_buffer bytes = {.context = context};
    jfrf_status status = list(zip, &bytes, error);
    jfrf_buffer_release(&bytes);
    if (status)
        zip->entries.count = 0;
    return status;
}

void jfrf_zip_release(struct jfrf_zip *zip)
{
    JFRF_RELEASE(zip->context, zip->entries);
    jfrf_arena_release(zip->context, &zip->names);
}

jfrf_status jfrf_zip_locate(const struct jfrf_zip *zip, const struct jfrf_zip_entry *entry,
                            uint64_t *offset, jfrf_error *error)
{
    uint8_t bytes[JFRF_ZIP_LOCAL_SIZE];
    struct jfrf_cursor c;
    if (!has_record(zip, entry->offset, JFRF_ZIP_LOCAL, bytes, sizeof bytes, &c))
        return damaged(error, "the entry's header is ruined");
    struct jfrf_zip_entry local = jfrf_zip_entry_read(&c);
    *offset = entry->offset + sizeof bytes + local.name_size + local.extra_size;
    if (*offset > entry->limit || entry->packed_size > entry->limit - *offset)
        return damaged(error, "the entry overlaps another");
    return JFRF_OK;
}

static jfrf_status decode(const struct jfrf_zip *zip, struct jfrf_zip_decoder *d, uint64_t offset,
                          struct jfrf_buffer *out, jfrf_error *error)
{
    uint8_t packed[READ_SIZE];
    struct jfrf_flow flow = {.in = packed, .in_end = packed};
    enum jfrf_codec_step step = JFRF_CODEC_GOES_ON;
    while (step == JFRF_CODEC_GOES_ON && d->size <= d->entry.size) {
        if (flow.in == flow.in_end) {
            size_t size = (size_t)JFRF_MIN(d->entry.packed_size - d->packed_size, sizeof packed);
            jfrf_status status = read_exactly(zip, offset + d->packed_size, packed, size, error);
            if (status)
                return status;
            flow.in = packed;
            flow.in_end = packed + size;
        }
        uint8_t *space = flow.out = (uint8_t *)jfrf_buffer_space(out, READ_SIZE);
        if (!space)
            break;
        flow.out_end = space + READ_SIZE;
        step = jfrf_zip_entry_codec.step(d, &flow);
        out->count += (size_t)(flow.out - space);
    }
    if (jfrf_stopped(out->context))
        return jfrf_context_status(out->context, error);
    if (step != JFRF_CODEC_FAILS)
        return jfrf_zip_decoder_verify(d, error);
    return jfrf_fail(error, flow.error.status, "%s", flow.error.message);
}

jfrf_status jfrf_zip_extract(const struct jfrf_zip *zip, const struct jfrf_zip_entry *entry,
                             struct jfrf_buffer *out, jfrf_error *error)
{
    out->count = 0;
    uint64_t offset = 0;
    jfrf_status status = jfrf_zip_locate(zip, entry, &offset, error);
    if (status)
        return status;
    struct jfrf_zip_decoder *decoder = jfrf_zip_entry_codec.open(out->context);
    if (!decoder)
        return jfrf_fail_memory(error);
    jfrf_zip_decoder_start(decoder, entry);
    status = decode(zip, decoder, offset, out, error);
    jfrf_zip_entry_codec.close(out->context, decoder);
    return status;
}
