#include "format/header.h"
#include "saved/loader.h"

#include <zlib.h>

void jfrf_load_flags(struct jfrf_loader *l)
{
    const struct jfrf_request *request = &l->profile->request;
    l->flags = jfrf_cursor_varint(&l->in.cursor);
    l->has_flags = true;
    if (l->in.cursor.failed_at)
        return;
    if (jfrf_request_has_window(request))
        jfrf_fail(
            l->error, JFRF_INVALID_ARGUMENT,
            JFRF_A_SAVED_PROFILE
            "keeps time only in buckets, so it can't answer --from, --to or --window; use them "
            "when saving");
    else if (request->raw_names && !(l->flags & JFRF_SAVED_RAW_NAMES))
        jfrf_fail(l->error, JFRF_INVALID_ARGUMENT,
                  JFRF_A_SAVED_PROFILE
                  "can answer --raw-names only if it was saved with that option");
}

void jfrf_load_remarks(struct jfrf_loader *l)
{
    struct jfrf_profile *p = l->profile;
    uint32_t filters = jfrf_add_name(&p->symbols, jfrf_load_string(l));
    const char *first_loss = jfrf_load_string(l).bytes;
    if (!jfrf_loader_goes_on(l))
        return;
    p->was_selected |= (l->flags & JFRF_SAVED_SELECTED) != 0;
    if (filters && filters != p->saved_filters)
        p->saved_filters = p->saved_filters
                               ? jfrf_add_name(&p->symbols, jfrf_bytes_of("various filters"))
                               : filters;
    if (l->flags & JFRF_SAVED_PARTIAL)
        jfrf_warn(&p->warnings, JFRF_CORRUPT, "%s: was saved from damaged input%s%s", l->name,
                  p->request.redacts ? "" : ": ", p->request.redacts ? "" : first_loss);
}

static jfrf_status check_whole(const uint8_t *bytes, size_t size, struct jfrf_header *header,
                               jfrf_error *error)
{
    jfrf_status status = jfrf_header_read(bytes, size, header, error);
    if (status)
        return status;
    if (size < header->size)
        return jfrf_fail(error, JFRF_TRUNCATED,
                         "the saved profile is cut short, with %s of %s bytes",
                         jfrf_grouped(size).text, jfrf_grouped(header->size).text);
    if (crc32_z(0, bytes + JFRF_SAVED_HEADER_SIZE, size - JFRF_SAVED_HEADER_SIZE) !=
        header->checksum)
        return jfrf_fail(error, JFRF_CORRUPT,
                         "the saved profile is damaged: its checksum is wrong");
    return JFRF_OK;
}

/* The ids that no file spells out. */
static void add_known_ids(struct jfrf_loader *l)
{
    struct jfrf_context *context = l->in.context;
    (void)JFRF_PUSH(context, l->in.names, 0);
    for (uint32_t kind = 0; kind < JFRF_FRAME_KINDS; kind++)
        (void)JFRF_PUSH(context, l->types, kind);
    (void)JFRF_PUSH(context, l->stacks, (struct jfrf_cursor){0});
}

static void release(struct jfrf_loader *l)
{
    struct jfrf_context *context = l->in.context;
    JFRF_RELEASE(context, l->in.names);
    JFRF_RELEASE(context, l->in.methods);
    JFRF_RELEASE(context, l->types);
    JFRF_RELEASE(context, l->frames);
    JFRF_RELEASE(context, l->threads);
    JFRF_RELEASE(context, l->fields);
    JFRF_RELEASE(context, l->stacks);
    JFRF_RELEASE(context, l->samples);
    JFRF_RELEASE(context, l->batch_stacks);
    jfrf_counter_release(context, &l->counter);
    jfrf_buffer_release(&l->text);
}

jfrf_status jfrf_profile_load(struct jfrf_profile *profile, const char *name, const uint8_t *bytes,
                              size_t size, struct jfrf_input_sink sink, jfrf_error *error)
{
    struct jfrf_header header;
    error->status = JFRF_OK;
    if (check_whole(bytes, size, &header, error))
        return error->status;
    struct jfrf_context *context = &profile->context;
    struct jfrf_loader l = {
        {context,
         .cursor = jfrf_cursor_over(bytes + JFRF_SAVED_HEADER_SIZE, size - JFRF_SAVED_HEADER_SIZE)},
        profile,
        name,
        error,
        header.major,
        .sink = sink,
        .budget = context->limits[JFRF_LIMIT_REFERENCES] * JFRF_MAX(size, (size_t)1 << 20),
        .text.context = context};
    jfrf_counter_start(&l.counter, &profile->symbols, &profile->request);
    add_known_ids(&l);
    (header.major == 1 ? jfrf_load_version_1 : jfrf_load_version_2)(&l);

    const struct jfrf_cursor *c = &l.in.cursor;
    if (jfrf_loader_goes_on(&l) && !l.has_input)
        jfrf_fail(error, JFRF_CORRUPT, "the saved profile is damaged: it has no inputs");
    if ((c->failed_at || c->pos < c->end) && !error->status)
        jfrf_fail(error, JFRF_CORRUPT, "the saved profile is damaged at byte %zu",
                  (size_t)((c->failed_at ? c->failed_at : c->pos) - bytes));
    release(&l);
    return error->status;
}
