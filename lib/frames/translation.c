#include "frames/translation.h"

#include "frames/named_fields.h"

bool jfrf_translation_init(struct jfrf_translation *t, struct jfrf_symbols *to,
                           const struct jfrf_symbols *from)
{
    *t = (struct jfrf_translation){.to = to, .from = from};
    if (to == from)
        return true;
    size_t names = jfrf_interned_count(&from->names), types = jfrf_type_table_count(&from->types);
    size_t stacks = jfrf_interned_count(&from->stacks);
    t->names = jfrf_allocate(to->context,
                             names + types + from->methods.count + from->frames.count + stacks +
                                 from->threads.count + from->fields.count + from->pairs.count,
                             sizeof *t->names);
    if (!t->names)
        return false;
    t->types = t->names + names;
    t->methods = t->types + types;
    t->frames = t->methods + from->methods.count;
    t->stacks = t->frames + from->frames.count;
    t->threads = t->stacks + stacks;
    t->fields = t->threads + from->threads.count;
    t->pairs = t->fields + from->fields.count;
    to->types.has_overflowed |= from->types.has_overflowed;
    return true;
}

void jfrf_translation_release(struct jfrf_translation *t)
{
    jfrf_free(t->to->context, t->names);
    JFRF_RELEASE(t->to->context, t->scratch);
}

uint32_t jfrf_translate_name(struct jfrf_translation *t, uint32_t id)
{
    if (!t->names)
        return id;
    if (!t->names[id]) {
        struct jfrf_bytes name = jfrf_interned_at(&t->from->names, id);
        t->names[id] = jfrf_intern(t->to->context, &t->to->names, name.bytes, name.size) + 1;
    }
    return t->names[id] - 1;
}

uint32_t jfrf_translate_type(struct jfrf_translation *t, uint32_t id)
{
    if (!t->types || id < JFRF_FRAME_KINDS)
        return id;
    if (!t->types[id])
        t->types[id] =
            jfrf_type_table_number(&t->to->types, jfrf_type_table_at(&t->from->types, id)->id) + 1U;
    return t->types[id] - 1;
}

uint32_t jfrf_translate_method(struct jfrf_translation *t, uint32_t id)
{
    if (!t->methods)
        return id;
    if (!t->methods[id]) {
        struct jfrf_method_key method = *jfrf_method_at(t->from, id);
        method.class_name = jfrf_translate_name(t, method.class_name);
        method.name = jfrf_translate_name(t, method.name);
        method.descriptor = jfrf_translate_name(t, method.descriptor);
        t->methods[id] =
            jfrf_add_method_with(t->to, method, t->from->methods.items[id].modifiers) + 1;
    }
    return t->methods[id] - 1;
}

struct jfrf_frame_key jfrf_translate_frame_key(struct jfrf_translation *t, uint32_t id)
{
    const struct jfrf_frame_key *frame = jfrf_frame_at(t->from, id);
    return (struct jfrf_frame_key){jfrf_translate_method(t, frame->method),
                                   jfrf_translate_type(t, frame->type), frame->line, frame->bci};
}

static uint32_t translate_frame(struct jfrf_translation *t, uint32_t id)
{
    if (!t->frames[id])
        t->frames[id] = jfrf_add_frame(t->to, jfrf_translate_frame_key(t, id)) + 1;
    return t->frames[id] - 1;
}

uint32_t jfrf_translate_thread(struct jfrf_translation *t, uint32_t id)
{
    if (!t->threads)
        return id;
    if (!t->threads[id]) {
        struct jfrf_thread thread = *jfrf_thread_at(t->from, id);
        thread.name = jfrf_translate_name(t, (uint32_t)thread.name);
        t->threads[id] = jfrf_add_thread(t->to, thread) + 1;
    }
    return t->threads[id] - 1;
}

uint32_t jfrf_translate_pair(struct jfrf_translation *t, uint32_t id)
{
    if (!t->pairs)
        return id;
    if (!t->pairs[id]) {
        const struct jfrf_pair pair = jfrf_pair_at(t->from, id);
        t->pairs[id] = jfrf_add_pair(t->to, jfrf_translate_name(t, pair.name),
                                     jfrf_interned_at(&t->from->names, pair.value)) +
                       1;
    }
    return t->pairs[id] - 1;
}

static uint32_t translate_pairs(struct jfrf_translation *t, struct jfrf_pairs pairs)
{
    uint32_t ids[JFRF_MOST_NAMED_FIELDS];
    for (size_t i = 0; i < pairs.count; i++)
        ids[i] = jfrf_translate_pair(t, pairs.ids[i]);
    return jfrf_add_pairs(t->to, (struct jfrf_pairs){ids, pairs.count});
}

uint32_t jfrf_translate_fields(struct jfrf_translation *t, uint32_t id)
{
    if (!t->fields)
        return id;
    if (!t->fields[id]) {
        struct jfrf_field_values values = t->from->fields.items[id].key;
        values.named = translate_pairs(t, jfrf_pairs_at(t->from, id));
        for (enum jfrf_sample_field field = 0; field < JFRF_SAMPLE_FIELDS; field++)
            values.names[field] = jfrf_translate_name(t, jfrf_field_at(t->from, id, field));
        t->fields[id] = jfrf_add_fields(t->to, values) + 1;
    }
    return t->fields[id] - 1;
}

uint32_t jfrf_translate_stack(struct jfrf_translation *t, uint32_t id)
{
    if (!t->stacks)
        return id;
    if (!t->stacks[id]) {
        struct jfrf_stack stack = jfrf_stack_at(t->from, id);
        if (!JFRF_RESERVE(t->to->context, t->scratch, stack.depth))
            return 0;
        for (size_t i = 0; i < stack.depth; i++)
            t->scratch.items[i] = translate_frame(t, stack.frames[i]);
        t->scratch.count = stack.depth;
        t->stacks[id] = jfrf_add_stack(t->to, &t->scratch, stack.is_truncated) + 1;
    }
    return t->stacks[id] - 1;
}
