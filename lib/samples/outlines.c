#include "samples/outlines.h"

uint32_t jfrf_add_outline(struct jfrf_symbols *symbols, const struct jfrf_frame_key *frames,
                          size_t depth)
{
    return jfrf_intern(symbols->context, &symbols->outlines, frames, depth * sizeof *frames);
}

void jfrf_get_outline(const struct jfrf_symbols *symbols, uint32_t id, struct jfrf_outline *outline)
{
    const struct jfrf_bytes entry = jfrf_interned_at(&symbols->outlines, id);
    outline->depth = entry.size / sizeof *outline->frames;
    memset(outline->frames, 0, JFRF_SITE_FRAMES * sizeof *outline->frames);
    memcpy(outline->frames, entry.bytes, entry.size);
}

uint32_t jfrf_translate_outline(struct jfrf_translation *t, uint32_t id)
{
    if (t->from == t->to)
        return id;
    struct jfrf_outline outline;
    jfrf_get_outline(t->from, id, &outline);
    for (size_t i = 0; i < outline.depth; i++)
        outline.frames[i].method = jfrf_translate_method(t, outline.frames[i].method);
    return jfrf_add_outline(t->to, outline.frames, outline.depth);
}
