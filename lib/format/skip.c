#include "format/skip.h"

#include "format/text.h"

JFRF_INLINE void skip_string(struct jfrf_chunk *chunk, struct jfrf_cursor *c)
{
    struct jfrf_string string = jfrf_string_begin(c);
    if (string.encoding == JFRF_STRING_UTF16)
        jfrf_skip_varints(chunk, c, string.length);
    else if (string.encoding > JFRF_STRING_POOLED)
        jfrf_cursor_take(c, string.length);
}

void jfrf_skip_field(struct jfrf_chunk *chunk, struct jfrf_cursor *c,
                     const struct jfrf_field *field, uint64_t depth)
{
    const struct jfrf_type *type = field->type;
    if (!field->is_constant && !type->step_count) { /* elements that take no bytes */
        if (field->is_array)
            jfrf_cursor_varint(c);
        return;
    }
    size_t count = field->is_array ? jfrf_cursor_count(c) : 1;
    uint64_t varints_each = field->is_constant ? 1 : jfrf_type_varints(type);
    if (varints_each)
        jfrf_skip_varints(chunk, c, count * varints_each);
    else if (type->step_count == 1 && type->steps->op == JFRF_SKIP_BYTES)
        jfrf_cursor_take(c, (uint64_t)count * type->steps->count);
    else
        for (; count && !c->failed_at; count--)
            jfrf_skip_value(chunk, c, type, depth + 1);
}

void jfrf_skip_value(struct jfrf_chunk *chunk, struct jfrf_cursor *c, const struct jfrf_type *type,
                     uint64_t depth)
{
    if (depth > chunk->context->limits[JFRF_LIMIT_NESTING]) {
        jfrf_chunk_exceeds(chunk, c->pos, JFRF_LIMIT_NESTING);
        jfrf_cursor_fail(c, c->pos);
    }
    for (uint32_t i = 0; i < type->step_count && !c->failed_at; i++) {
        const struct jfrf_step *step = &type->steps[i];
        switch (step->op) {
        case JFRF_SKIP_VARINTS:
            jfrf_skip_varints(chunk, c, step->count);
            break;
        case JFRF_SKIP_BYTES:
            jfrf_cursor_take(c, step->count);
            break;
        case JFRF_SKIP_STRING:
            skip_string(chunk, c);
            break;
        case JFRF_SKIP_FIELD:
            jfrf_skip_field(chunk, c, step->field, depth);
            break;
        case JFRF_SKIP_FAIL:
            jfrf_cursor_fail(c, c->pos);
            break;
        }
    }
}
