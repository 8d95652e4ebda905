/* Translates many symbols at once, in the order of their ids, so that cache misses overlap. */
#include "frames/translation.h"

static void translate_names(struct jfrf_translation *t, const bool *is_wanted)
{
    const size_t name_count = jfrf_interned_count(&t->from->names);
    for (uint32_t next = 0; next < name_count;) {
        struct jfrf_bytes names[JFRF_MOST_PREFETCHED];
        uint32_t old[JFRF_MOST_PREFETCHED] = {0}, ids[JFRF_MOST_PREFETCHED];
        size_t count = 0;
        for (; next < name_count && count < JFRF_COUNT(names); next++) {
            names[count] = jfrf_interned_at(&t->from->names, old[count] = next);
            __builtin_prefetch(names[count].bytes + JFRF_READ_AHEAD);
            count += is_wanted[next];
        }
        jfrf_intern_all(t->to->context, &t->to->names, names, count, ids);
        for (size_t i = 0; i < count; i++)
            t->names[old[i]] = ids[i] + 1;
    }
}

/* Their names are translated already. */
static void translate_methods(struct jfrf_translation *t, const uint32_t *old, size_t count)
{
    struct jfrf_method_record methods[JFRF_MOST_PREFETCHED];
    for (size_t i = 0; i < count; i++) {
        const struct jfrf_method_record *method = &t->from->methods.items[old[i]];
        methods[i] = (struct jfrf_method_record){{t->names[method->key.class_name] - 1,
                                                  t->names[method->key.name] - 1,
                                                  t->names[method->key.descriptor] - 1},
                                                 method->modifiers};
    }
    JFRF_PREFETCH_KEYS(t->to->context, t->to->methods, methods, count);
    for (size_t i = 0; i < count; i++)
        t->methods[old[i]] = jfrf_add_method_with(t->to, methods[i].key, methods[i].modifiers) + 1;
}

void jfrf_translate_methods(struct jfrf_translation *t, const jfrf_ids *methods)
{
    struct jfrf_context *context = t->to->context;
    if (!t->methods || !methods->count || !jfrf_takes_short_ways(context))
        return;
    bool *is_wanted = jfrf_allocate(context, jfrf_interned_count(&t->from->names), sizeof(bool));
    if (!is_wanted)
        return;
    JFRF_EACH(id, *methods) {
        const struct jfrf_method_key *key = jfrf_method_at(t->from, *id);
        is_wanted[key->class_name] = is_wanted[key->name] = is_wanted[key->descriptor] = true;
    }
    translate_names(t, is_wanted);
    jfrf_free(context, is_wanted);
    for (size_t first = 0; first < methods->count; first += JFRF_MOST_PREFETCHED)
        translate_methods(t, &methods->items[first],
                          JFRF_MIN(methods->count - first, (size_t)JFRF_MOST_PREFETCHED));
}

/* Only the frames that the list has, for a filter may have left few. */
static bool translate_frames(struct jfrf_translation *t, const struct jfrf_stack_list *list)
{
    bool *is_wanted = jfrf_allocate(t->to->context, t->from->frames.count, sizeof(bool));
    if (!is_wanted)
        return false;
    JFRF_EACH(id, list->frames)
        is_wanted[*id] = true;
    for (uint32_t next = 0; next < t->from->frames.count;) {
        struct jfrf_frame_key frames[JFRF_MOST_PREFETCHED];
        uint32_t old[JFRF_MOST_PREFETCHED], ids[JFRF_MOST_PREFETCHED];
        size_t count = 0;
        for (; next < t->from->frames.count && count < JFRF_COUNT(frames); next++) {
            if (is_wanted[next] && !t->frames[next]) {
                frames[count] = jfrf_translate_frame_key(t, next);
                old[count++] = next;
            }
        }
        jfrf_add_frames(t->to, frames, count, ids);
        for (size_t i = 0; i < count; i++)
            t->frames[old[i]] = ids[i] + 1;
    }
    jfrf_free(t->to->context, is_wanted);
    return true;
}

/* Stacks are spelt out, as jfrf_stack_in() reads them, and interned in batches. Each
 * takes its root from the one before, and a batch's last one moves to the front for that. */
static void intern_stacks(struct jfrf_translation *t, const struct jfrf_stack_list *list,
                          uint32_t *ids)
{
    enum { BATCH = 16 };
    const uint32_t *frame = list->frames.items, *frame_ids = t->frames;
    jfrf_ids spelt = {0};
    for (size_t first = 0; first < list->changes.count; first += BATCH) {
        const struct jfrf_stack_change *changes = &list->changes.items[first];
        size_t count = JFRF_MIN(list->changes.count - first, (size_t)BATCH);
        size_t words = spelt.count;
        for (size_t i = 0; i < count; i++)
            words += (size_t)changes[i].kept + changes[i].fresh + 1;
        if (!JFRF_RESERVE(t->to->context, spelt, words) || !spelt.items)
            break;

        struct jfrf_bytes stacks[BATCH];
        uint32_t *leaf = spelt.items + spelt.count;
        for (size_t i = 0; i < count; i++) {
            size_t kept = changes[i].kept, fresh = changes[i].fresh;
            for (size_t at = fresh; at--; frame++)
                leaf[at] = frame_ids ? frame_ids[*frame] - 1 : *frame;
            if (kept)
                memcpy(leaf + fresh, leaf - 1 - kept, kept * sizeof *leaf);
            leaf[fresh + kept] = changes[i].is_truncated;
            stacks[i] = (struct jfrf_bytes){(char *)leaf, (fresh + kept + 1) * sizeof *leaf};
            leaf += fresh + kept + 1;
        }
        jfrf_intern_all(t->to->context, &t->to->stacks, stacks, count, &ids[first]);
        memmove(spelt.items, stacks[count - 1].bytes, stacks[count - 1].size);
        spelt.count = stacks[count - 1].size / sizeof *leaf;
    }
    JFRF_RELEASE(t->to->context, spelt);
}

bool jfrf_translate_stack_list(struct jfrf_translation *t, const struct jfrf_stack_list *list,
                               jfrf_ids *ids)
{
    ids->count = 0;
    if (JFRF_EXTEND(t->to->context, *ids, list->changes.count + 1) && list->frames.count &&
        (!t->frames || translate_frames(t, list)))
        intern_stacks(t, list, ids->items + 1);
    return !jfrf_stopped(t->to->context);
}
