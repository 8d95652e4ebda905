#include "frames/translation.h"

bool jfrf_translation_init(struct jfrf_translation *t, struct jfrf_symbols *to,
                           const struct jfrf_symbols *from)
{
    *t = (struct jfrf_translation){.to = to, .from = from};
    if (to == from)
        return true;
    size_t names = jfrf_interned_count(&from->names), types = jfrf_type_table_count(&from->types);
    size_t stacks = jfrf_interned_count(&from->stacks) + from->listed.changes.count,
           frames = stacks > 1 ? from->frames.count : 0;
    t->names = jfrf_allocate(to->context, names + types + from->methods.count + frames + stacks,
                             sizeof *t->names);
    if (!t->names)
        return false;
    t->types = t->names + names;
    t->methods = t->types + types;
    t->frames = t->methods + from->methods.count;
    t->stacks = t->frames + frames;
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
        struct jfrf_span name = jfrf_interned_at(&t->from->names, id);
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

static struct jfrf_frame_key translate_frame_key(struct jfrf_translation *t, uint32_t id)
{
    const struct jfrf_frame_key *frame = jfrf_frame_at(t->from, id);
    return (struct jfrf_frame_key){jfrf_translate_method(t, frame->method),
                                   jfrf_translate_type(t, frame->type), frame->line, frame->bci};
}

static uint32_t translate_frame(struct jfrf_translation *t, uint32_t id)
{
    if (!t->frames[id])
        t->frames[id] = jfrf_add_frame(t->to, translate_frame_key(t, id)) + 1;
    return t->frames[id] - 1;
}

/* Only the frames of listed stacks, for a filter may have left few. */
static void translate_listed_frames(struct jfrf_translation *t)
{
    JFRF_EACH(id, t->from->listed.frames)
        t->frames[*id] = JFRF_NONE;
    for (uint32_t next = 0; t->from->listed.frames.count && next < t->from->frames.count;) {
        struct jfrf_frame_key frames[JFRF_MOST_PREFETCHED];
        uint32_t old[JFRF_MOST_PREFETCHED], ids[JFRF_MOST_PREFETCHED];
        size_t count = 0;
        for (; next < t->from->frames.count && count < JFRF_COUNT(frames); next++) {
            if (t->frames[next]) {
                frames[count] = translate_frame_key(t, next);
                old[count++] = next;
            }
        }
        jfrf_add_frames(t->to, frames, count, ids);
        for (size_t i = 0; i < count; i++)
            t->frames[old[i]] = ids[i] + 1;
    }
}

/* Stacks are spelt out in the scratch, as jfrf_stack_in() reads them, and interned in groups. Each
 * takes its root from the one before, and a group's last one moves to the front for that. */
static void translate_listed(struct jfrf_translation *t)
{
    enum { GROUP = 16 };
    const struct jfrf_stack_list *listed = &t->from->listed;
    const uint32_t *frame = listed->frames.items;
    for (size_t first = 0; frame && first < listed->changes.count; first += GROUP) {
        const struct jfrf_stack_change *changes = &listed->changes.items[first];
        size_t count = JFRF_MIN(listed->changes.count - first, (size_t)GROUP);
        size_t words = t->scratch.count;
        for (size_t i = 0; i < count; i++)
            words += (size_t)changes[i].kept + changes[i].fresh + 1;
        if (!JFRF_RESERVE(t->to->context, t->scratch, words))
            return;

        struct jfrf_span stacks[GROUP];
        uint32_t *leaf = t->scratch.items + t->scratch.count;
        for (size_t i = 0; i < count; i++) {
            size_t kept = changes[i].kept, fresh = changes[i].fresh;
            for (size_t at = fresh; at--;)
                leaf[at] = t->frames[*frame++] - 1;
            if (kept)
                memcpy(leaf + fresh, leaf - 1 - kept, kept * sizeof *leaf);
            leaf[fresh + kept] = changes[i].is_truncated;
            stacks[i] = (struct jfrf_span){(char *)leaf, (fresh + kept + 1) * sizeof *leaf};
            leaf += fresh + kept + 1;
        }
        uint32_t *ids = &t->stacks[first + 1];
        jfrf_intern_all(t->to->context, &t->to->stacks, stacks, count, ids);
        for (size_t i = 0; i < count; i++)
            ids[i]++;
        memmove(t->scratch.items, stacks[count - 1].bytes, stacks[count - 1].size);
        t->scratch.count = stacks[count - 1].size / sizeof *leaf;
    }
}

static void translate_foreseen_names(struct jfrf_translation *t)
{
    const size_t name_count = jfrf_interned_count(&t->from->names);
    for (uint32_t next = 0; next < name_count;) {
        struct jfrf_span names[JFRF_MOST_PREFETCHED];
        uint32_t old[JFRF_MOST_PREFETCHED], ids[JFRF_MOST_PREFETCHED];
        size_t count = 0;
        for (; next < name_count && count < JFRF_COUNT(names); next++) {
            names[count] = jfrf_interned_at(&t->from->names, old[count] = next);
            __builtin_prefetch(names[count].bytes + JFRF_READ_AHEAD);
            count += t->names[next] == JFRF_NONE;
        }
        jfrf_intern_all(t->to->context, &t->to->names, names, count, ids);
        for (size_t i = 0; i < count; i++)
            t->names[old[i]] = ids[i] + 1;
    }
}

static void translate_foreseen_methods(struct jfrf_translation *t)
{
    for (uint32_t next = 0; next < t->from->methods.count;) {
        struct jfrf_method_record methods[JFRF_MOST_PREFETCHED];
        uint32_t old[JFRF_MOST_PREFETCHED];
        size_t count = 0;
        for (; next < t->from->methods.count && count < JFRF_COUNT(methods); next++) {
            const struct jfrf_method_record *method = &t->from->methods.items[old[count] = next];
            methods[count] = (struct jfrf_method_record){{t->names[method->key.class_name] - 1,
                                                          t->names[method->key.name] - 1,
                                                          t->names[method->key.descriptor] - 1},
                                                         method->modifiers};
            count += t->methods[next] == JFRF_NONE;
        }
        JFRF_PREFETCH_KEYS(t->to->context, t->to->methods, methods, count);
        for (size_t i = 0; i < count; i++)
            t->methods[old[i]] =
                jfrf_add_method_with(t->to, methods[i].key, methods[i].modifiers) + 1;
    }
}

bool jfrf_translate_foreseen(struct jfrf_translation *t)
{
    for (uint32_t id = 0; id < t->from->methods.count; id++) {
        const struct jfrf_method_key *key = jfrf_method_at(t->from, id);
        if (t->methods[id])
            t->names[key->class_name] = t->names[key->name] = t->names[key->descriptor] = JFRF_NONE;
    }
    translate_foreseen_names(t);
    translate_foreseen_methods(t);
    translate_listed_frames(t);
    translate_listed(t);
    return !jfrf_stopped(t->to->context);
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
