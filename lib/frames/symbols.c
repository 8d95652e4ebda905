#include "frames/symbols.h"

#include "frames/class_names.h"

bool jfrf_symbols_reset(struct jfrf_symbols *s, struct jfrf_context *context, uint64_t type_cap)
{
    if (s->context)
        jfrf_type_table_release(&s->types);
    s->context = s->scratch.context = context;
    jfrf_type_table_init(&s->types, context, (size_t)type_cap);
    jfrf_interned_clear(context, &s->names);
    jfrf_interned_clear(context, &s->stacks);
    jfrf_interned_clear(context, &s->outlines);

    JFRF_TABLE_CLEAR(context, s->methods);
    JFRF_TABLE_CLEAR(context, s->frames);
    JFRF_TABLE_CLEAR(context, s->threads);
    JFRF_TABLE_CLEAR(context, s->fields);
    JFRF_TABLE_CLEAR(context, s->pairs);
    JFRF_TABLE_CLEAR(context, s->field_names);
    jfrf_interned_clear(context, &s->pair_lists);

    jfrf_add_method(
        s, (struct jfrf_method_key){.name = jfrf_add_name(s, jfrf_bytes_of(JFRF_UNKNOWN_NAME))});
    jfrf_add_frame(s, (struct jfrf_frame_key){.type = JFRF_UNKNOWN, .bci = -1});
    jfrf_add_thread(s, (struct jfrf_thread){0});
    jfrf_add_fields(s, (struct jfrf_field_values){0});
    (void)JFRF_FIND_OR_ADD(context, s->pairs, &(struct jfrf_pair){0});
    return !jfrf_stopped(context);
}

void jfrf_symbols_release(struct jfrf_symbols *s)
{
    jfrf_type_table_release(&s->types);
    jfrf_interned_release(s->context, &s->names);
    jfrf_interned_release(s->context, &s->stacks);
    jfrf_interned_release(s->context, &s->outlines);
    JFRF_TABLE_RELEASE(s->context, s->threads);
    JFRF_TABLE_RELEASE(s->context, s->fields);
    JFRF_TABLE_RELEASE(s->context, s->pairs);
    JFRF_TABLE_RELEASE(s->context, s->field_names);
    jfrf_interned_release(s->context, &s->pair_lists);
    JFRF_TABLE_RELEASE(s->context, s->methods);
    JFRF_TABLE_RELEASE(s->context, s->frames);
    jfrf_buffer_release(&s->scratch);
}

uint32_t jfrf_add_name(struct jfrf_symbols *s, struct jfrf_bytes text)
{
    if (!memchr(text.bytes, '\0', text.size))
        return jfrf_intern(s->context, &s->names, text.bytes, text.size);
    struct jfrf_buffer whole = {.context = s->context};
    for (size_t i = 0; i < text.size; i++) {
        if (text.bytes[i])
            jfrf_put_char(&whole, text.bytes[i]);
        else
            jfrf_put_text(&whole, "\uFFFD");
    }
    uint32_t id = jfrf_intern(s->context, &s->names, whole.items, whole.count);
    jfrf_buffer_release(&whole);
    return id;
}

uint32_t jfrf_add_foreign_name(struct jfrf_symbols *s, const char *text)
{
    jfrf_put_utf8(jfrf_buffer_reset(&s->scratch), text, jfrf_bytes_of(text).size);
    return jfrf_add_name(s, jfrf_buffer_bytes(&s->scratch));
}

uint32_t jfrf_add_class_name(struct jfrf_symbols *s, struct jfrf_bytes text, bool is_raw)
{
    jfrf_put(jfrf_buffer_reset(&s->scratch), text.bytes, text.size);
    char *name = s->scratch.items; /* as locals, the stores can't alias these */
    for (size_t i = 0, size = s->scratch.count; i < size; i++)
        if (name[i] == '/')
            name[i] = '.';
    if (!is_raw)
        jfrf_make_class_name_stable(&s->scratch);
    return jfrf_add_name(s, jfrf_buffer_bytes(&s->scratch));
}

static uint32_t or_zero(uint32_t id)
{
    return id == JFRF_NONE ? 0 : id;
}

uint32_t jfrf_add_method(struct jfrf_symbols *s, struct jfrf_method_key method)
{
    return or_zero(JFRF_FIND_OR_ADD(s->context, s->methods, &method));
}

uint32_t jfrf_add_method_with(struct jfrf_symbols *s, struct jfrf_method_key method,
                              uint16_t modifiers)
{
    uint32_t id = jfrf_add_method(s, method);
    if (id && !s->methods.items[id].modifiers)
        s->methods.items[id].modifiers = modifiers;
    return id;
}

uint32_t jfrf_add_frame(struct jfrf_symbols *s, struct jfrf_frame_key frame)
{
    return or_zero(JFRF_FIND_OR_ADD(s->context, s->frames, &frame));
}

uint32_t jfrf_add_thread(struct jfrf_symbols *s, struct jfrf_thread thread)
{
    return or_zero(JFRF_FIND_OR_ADD(s->context, s->threads, &thread));
}

uint32_t jfrf_add_fields(struct jfrf_symbols *s, struct jfrf_field_values values)
{
    return or_zero(JFRF_FIND_OR_ADD(s->context, s->fields, &values));
}

void jfrf_add_frames(struct jfrf_symbols *s, const struct jfrf_frame_key *frames, size_t count,
                     uint32_t *ids)
{
    const struct jfrf_index *index = &s->frames.index; /* it has frame 0, so it has slots */
    const uint64_t seed = s->context->seed;
    uint32_t *hashes = ids;
    for (size_t i = 0, mask = index->size - 1; i < count; i++) {
        hashes[i] = jfrf_hash_key(seed, &frames[i], sizeof *frames);
        __builtin_prefetch(&index->slots[hashes[i] & mask]);
    }
    for (size_t i = 0; i < count; i++) {
        const struct jfrf_index_slot *slot = jfrf_index_probe(
            index, hashes[i], s->frames.items, sizeof *s->frames.items, &frames[i], sizeof *frames);
        ids[i] = JFRF_LIKELY(slot->position) ? slot->position - 1 : jfrf_add_frame(s, frames[i]);
    }
}

uint32_t jfrf_intern_stack(struct jfrf_context *context, struct jfrf_interned *stacks,
                           jfrf_ids *frames, bool is_truncated)
{
    if (!frames->count || !JFRF_RESERVE(context, *frames, frames->count + 1))
        return 0;
    frames->items[frames->count] = is_truncated;
    return jfrf_intern(context, stacks, frames->items, (frames->count + 1) * sizeof *frames->items);
}

void jfrf_put_method(struct jfrf_buffer *out, const struct jfrf_symbols *s, uint32_t method)
{
    const struct jfrf_method_key *key = jfrf_method_at(s, method);
    if (key->descriptor && key->class_name) {
        jfrf_put_text(out, jfrf_name_at(s, key->class_name));
        jfrf_put_char(out, '.');
    }
    jfrf_put_text(out, jfrf_name_at(s, key->name));
}

void jfrf_put_short_method(struct jfrf_buffer *out, const struct jfrf_symbols *s, uint32_t method,
                           int32_t line)
{
    const struct jfrf_method_key *key = jfrf_method_at(s, method);
    if (key->descriptor && key->class_name)
        jfrf_putf(out, "%s.", jfrf_simple_class_name(jfrf_name_at(s, key->class_name)));
    jfrf_put_text(out, jfrf_name_at(s, key->name));
    if (line)
        jfrf_putf(out, ":%d", (int)line);
}

int jfrf_method_order(const struct jfrf_symbols *s, uint32_t a, uint32_t b)
{
    const struct jfrf_method_key *x = jfrf_method_at(s, a), *y = jfrf_method_at(s, b);
    if (x->class_name != y->class_name)
        return strcmp(jfrf_name_at(s, x->class_name), jfrf_name_at(s, y->class_name));
    if (x->name != y->name)
        return strcmp(jfrf_name_at(s, x->name), jfrf_name_at(s, y->name));
    return strcmp(jfrf_name_at(s, x->descriptor), jfrf_name_at(s, y->descriptor));
}
