/* The file's symbols become the profile's. Stacks stay in the file until they are counted. */
#include "base/varints.h"
#include "saved/loader.h"

struct jfrf_bytes jfrf_load_string(struct jfrf_loader *l)
{
    size_t size = jfrf_cursor_count(&l->in.cursor);
    jfrf_put_utf8(jfrf_buffer_reset(&l->text), jfrf_cursor_take(&l->in.cursor, size), size);
    return jfrf_buffer_bytes(&l->text);
}

const char *jfrf_load_name(struct jfrf_loader *l)
{
    return jfrf_name_at(&l->profile->symbols, jfrf_decode_id(&l->in, &l->in.names));
}

/* Class names lose their suffixes here, for they may have been saved raw, or by a release that
 * knew fewer of them. */
static uint32_t as_class(struct jfrf_loader *l, uint32_t name)
{
    struct jfrf_symbols *symbols = &l->profile->symbols;
    struct jfrf_bytes text = jfrf_interned_at(&symbols->names, name);
    jfrf_loader_spend(l, text.size);
    if (l->profile->request.raw_names)
        return name;
    return jfrf_add_class_name(symbols, text, false);
}

uint32_t jfrf_load_fields(struct jfrf_loader *l)
{
    struct jfrf_field_values values = {0};
    values.names[JFRF_STATE_FIELD] = jfrf_decode_id(&l->in, &l->in.names);
    values.names[JFRF_CLASS_FIELD] = as_class(l, jfrf_decode_id(&l->in, &l->in.names));
    return jfrf_add_fields(&l->profile->symbols, values);
}

void jfrf_load_names(struct jfrf_loader *l)
{
    JFRF_EACH_SAVED(l)
        (void)JFRF_PUSH(l->in.context, l->in.names,
                        jfrf_add_name(&l->profile->symbols, jfrf_load_string(l)));
}

void jfrf_load_types(struct jfrf_loader *l)
{
    JFRF_EACH_SAVED(l)
        (void)JFRF_PUSH(
            l->in.context, l->types,
            jfrf_type_table_number(&l->profile->symbols.types, jfrf_load_string(l).bytes));
}

void jfrf_load_methods(struct jfrf_loader *l)
{
    struct jfrf_symbols *symbols = &l->profile->symbols;
    struct jfrf_decoder *in = &l->in;
    JFRF_EACH_SAVED(l) {
        struct jfrf_method_key method = {.class_name = jfrf_decode_id(in, &in->names)};
        method.name = jfrf_decode_id(in, &in->names);
        method.descriptor = jfrf_decode_id(in, &in->names);
        jfrf_loader_spend(l, jfrf_interned_at(&symbols->names, method.name).size);
        uint32_t normal = as_class(l, method.class_name);
        method.class_name = method.descriptor ? normal : method.class_name;
        uint16_t modifiers = (uint16_t)jfrf_decode_below(in, UINT16_MAX + 1);
        (void)JFRF_PUSH(in->context, in->methods, jfrf_add_method_with(symbols, method, modifiers));
    }
}

void jfrf_load_frames(struct jfrf_loader *l)
{
    struct jfrf_decoder *in = &l->in;
    JFRF_EACH_SAVED(l) {
        struct jfrf_frame_key frame = {.method = jfrf_decode_id(in, &in->methods)};
        frame.type = jfrf_decode_id(in, &l->types);
        frame.line = (int32_t)jfrf_decode_below(in, UINT64_C(1) << 31);
        frame.bci = (int32_t)((int64_t)jfrf_decode_below(in, (UINT64_C(1) << 31) + 1) - 1);
        (void)JFRF_PUSH(in->context, l->frames, jfrf_add_frame(&l->profile->symbols, frame));
    }
}

void jfrf_load_stacks(struct jfrf_loader *l)
{
    struct jfrf_context *context = l->in.context;
    struct jfrf_cursor *c = &l->in.cursor;
    jfrf_varint_skipper *skip = jfrf_varint_skipper_for(context);
    JFRF_EACH_SAVED(l) {
        (void)JFRF_PUSH(context, l->stacks, *c);
        jfrf_cursor_byte(c);
        size_t depth = jfrf_cursor_count(c);
        const uint8_t *after = skip(c->pos, c->end, depth);
        if (depth > context->limits[JFRF_LIMIT_STACK_DEPTH])
            jfrf_fail_limit(l->error, context->limits, JFRF_LIMIT_STACK_DEPTH);
        if (after)
            c->pos = after;
        else
            jfrf_loader_fail(l);
    }
}
