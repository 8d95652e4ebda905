#include "format/chunk.h"

#include "base/quantity.h"
#include "format/legacy/convert.h"
#include "format/metadata.h"
#include "format/scan.h"

void jfrf_chunk_init(struct jfrf_chunk *chunk, struct jfrf_context *context)
{
    *chunk = (struct jfrf_chunk){
        .context = context,
        .skip_varints = jfrf_varint_skipper_for(context),
        .metadata.context = context,
        .converted.context = context,
    };
}

static void forget_types(struct jfrf_chunk *chunk)
{
    JFRF_EACH(contents, chunk->contents) {
        JFRF_RELEASE(chunk->context, contents->events);
        JFRF_RELEASE(chunk->context, contents->by_key);
        JFRF_TABLE_RELEASE(chunk->context, contents->pool);
    }
    chunk->contents.count = chunk->metadata.count = 0;
    jfrf_types_release(chunk->context, &chunk->types);
}

void jfrf_chunk_release(struct jfrf_chunk *chunk)
{
    forget_types(chunk);
    JFRF_RELEASE(chunk->context, chunk->contents);
    jfrf_buffer_release(&chunk->metadata);
    jfrf_buffer_release(&chunk->converted);
}

static bool claim_problem(struct jfrf_chunk *chunk, const uint8_t *at)
{
    if (chunk->problem.status)
        return false;
    /* An offset among converted bytes would mean nothing to the user. */
    chunk->problem_offset = jfrf_header_is_legacy(&chunk->header) ? 0 : (size_t)(at - chunk->bytes);
    return true;
}

void jfrf_chunk_damaged(struct jfrf_chunk *chunk, const uint8_t *at, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (claim_problem(chunk, at))
        jfrf_vfail(&chunk->problem, JFRF_CORRUPT, format, arguments);
    va_end(arguments);
}

void jfrf_chunk_exceeds(struct jfrf_chunk *chunk, const uint8_t *at, enum jfrf_limit limit)
{
    if (claim_problem(chunk, at))
        jfrf_fail_limit(&chunk->problem, chunk->context->limits, limit);
}

void jfrf_chunk_renew_budget(struct jfrf_chunk *chunk)
{
    const uint64_t small_chunk = 64 << 10; /* no more, for a file can hold any number of them */
    chunk->reference_budget =
        chunk->context->limits[JFRF_LIMIT_REFERENCES] * JFRF_MAX(chunk->size, small_chunk);
}

static jfrf_status load_types(struct jfrf_chunk *chunk, uint64_t offset, jfrf_error *error)
{
    struct jfrf_cursor c;
    if (!jfrf_scan_event_at(chunk, offset, JFRF_METADATA_EVENT, &c))
        return jfrf_fail(error, JFRF_CORRUPT, "the metadata is missing");
    for (int i = 0; i < 3; i++) /* time, duration, and an id that does not identify the content */
        jfrf_cursor_varint(&c);

    size_t size = jfrf_cursor_left(&c);
    if (size && size == chunk->metadata.count && memcmp(c.pos, chunk->metadata.items, size) == 0)
        return JFRF_OK;
    forget_types(chunk);
    jfrf_status status = jfrf_metadata_read(chunk->context, c, &chunk->types, error);
    if (status)
        return status;
    jfrf_put(&chunk->metadata, c.pos, size);
    chunk->string_type = jfrf_type_named(&chunk->types, "java.lang.String");
    (void)JFRF_EXTEND(chunk->context, chunk->contents, chunk->types.table.count);
    return jfrf_context_status(chunk->context, error);
}

/* Takes the metadata that the header names, or else the last whole one before it. */
static bool find_types(struct jfrf_chunk *chunk)
{
    uint64_t named = chunk->header.metadata_offset;
    jfrf_error error;
    if (load_types(chunk, named, &error) == JFRF_OK)
        return true;
    if (claim_problem(chunk, chunk->bytes + JFRF_MIN(named, chunk->size)))
        chunk->problem = error;
    return error.status == JFRF_CORRUPT &&
           load_types(chunk, jfrf_scan_for_metadata(chunk, named), &error) == JFRF_OK;
}

static bool convert_legacy(struct jfrf_chunk *chunk)
{
    uint16_t major = chunk->header.major, minor = chunk->header.minor;
    if (!jfrf_legacy_convert(chunk->bytes, chunk->size, jfrf_buffer_reset(&chunk->converted),
                             &chunk->problem, &chunk->problem_offset))
        return false;
    chunk->bytes = (const uint8_t *)chunk->converted.items;
    chunk->size = chunk->converted.count;
    jfrf_header_read(chunk->bytes, chunk->size, &chunk->header, NULL);
    chunk->header.major = major;
    chunk->header.minor = minor;
    return true;
}

static bool is_whole(struct jfrf_chunk *chunk)
{
    uint64_t stated = jfrf_header_chunk_size(&chunk->header, chunk->bytes, chunk->size);
    if (stated <= chunk->size)
        return true;
    chunk->problem_offset = chunk->size;
    jfrf_fail(&chunk->problem, JFRF_TRUNCATED, "the chunk is cut short, with %s of %s%s bytes",
              jfrf_grouped(chunk->size).text, jfrf_header_is_legacy(&chunk->header) ? "over " : "",
              jfrf_grouped(stated).text);
    return false;
}

bool jfrf_chunk_open(struct jfrf_chunk *chunk, const uint8_t *bytes, size_t size)
{
    chunk->bytes = bytes;
    chunk->size = size;
    chunk->problem.status = JFRF_OK;
    chunk->problem_offset = chunk->lost_bytes = 0;
    if (jfrf_header_read(bytes, size, &chunk->header, &chunk->problem))
        return false;
    bool is_cut = !is_whole(chunk);
    if (jfrf_header_is_legacy(&chunk->header) && (is_cut || !convert_legacy(chunk)))
        return false;

    if (chunk->header.ticks_per_second <= 0) {
        jfrf_chunk_damaged(chunk, chunk->bytes,
                           "the header gives no clock rate, so times are guessed");
        chunk->header.ticks_per_second = JFRF_SECOND;
    }
    chunk->ticks_per_ns = (double)chunk->header.ticks_per_second / 1e9;
    jfrf_chunk_renew_budget(chunk);
    if (!find_types(chunk))
        return false;
    jfrf_scan_events(chunk);

    /* Without a single constant, the events of a broken chunk are only numbers. */
    return !jfrf_stopped(chunk->context) && (!chunk->problem.status || chunk->handle_count);
}
