#include "samples/given_stack.h"

struct jfrf_given_method {
    const char *class_name, *name, *descriptor;
    unsigned traits; /* for the filters */
};

void jfrf_given_stack_start(struct jfrf_given_stack *s, const struct jfrf_symbols *symbols,
                            const struct jfrf_request *request,
                            struct jfrf_type_table *lasting_types)
{
    s->symbols = symbols;
    s->request = request;
    s->lasting_types = lasting_types;
    s->scratch.context = symbols->context;
    s->methods.count = s->types.count = s->depth = s->shared = 0;
}

void jfrf_given_stack_release(struct jfrf_context *context, struct jfrf_given_stack *s)
{
    JFRF_RELEASE(context, s->methods);
    JFRF_RELEASE(context, s->types);
    JFRF_RELEASE(context, s->scratch);
    JFRF_RELEASE(context, s->frames);
    JFRF_RELEASE(context, s->method_ids);
}

static bool add_new_symbols(struct jfrf_given_stack *s)
{
    const struct jfrf_symbols *symbols = s->symbols;
    const size_t type_count = jfrf_type_table_count(&symbols->types);
    if (!JFRF_RESERVE(symbols->context, s->methods, symbols->methods.count) ||
        !JFRF_RESERVE(symbols->context, s->types, type_count))
        return false;
    for (uint32_t id = (uint32_t)s->methods.count; id < symbols->methods.count; id++) {
        const struct jfrf_method_key *method = jfrf_method_at(symbols, id);
        s->methods.items[s->methods.count++] = (struct jfrf_given_method){
            jfrf_name_at(symbols, method->class_name), jfrf_name_at(symbols, method->name),
            jfrf_name_at(symbols, method->descriptor),
            jfrf_filter_traits(s->request, symbols, id, &s->scratch)};
    }
    for (uint32_t number = (uint32_t)s->types.count; number < type_count; number++) {
        const char *id = jfrf_type_table_at(&symbols->types, number)->id;
        s->types.items[s->types.count++] =
            jfrf_type_table_at(s->lasting_types, jfrf_type_table_number(s->lasting_types, id));
    }
    return true;
}

static bool make_room(struct jfrf_given_stack *s, size_t depth)
{
    const size_t old = s->frames.count, size = 2 * depth + 1;
    if (depth < old)
        return true;
    if (!JFRF_EXTEND(s->symbols->context, s->method_ids, size) ||
        !JFRF_EXTEND(s->symbols->context, s->frames, size))
        return false;
    memmove(s->frames.items + size - old, s->frames.items, old * sizeof *s->frames.items);
    memmove(s->method_ids.items + size - old, s->method_ids.items, old * sizeof(uint32_t));
    return true;
}

bool jfrf_given_stack_prepare(struct jfrf_given_stack *s, const struct jfrf_stack_run *run)
{
    size_t depth = 0;
    JFRF_EACH(change, run->changes)
        depth = JFRF_MAX(depth, (size_t)change->kept + change->fresh);
    return make_room(s, depth) && add_new_symbols(s) && !jfrf_stopped(s->symbols->context);
}

static bool passes_filters(const struct jfrf_given_stack *s)
{
    const size_t leaf = s->frames.count - s->depth;
    const bool needs_traits = s->request->include.count || s->request->exclude.count;
    unsigned traits = 0;
    for (size_t i = leaf; needs_traits && i < s->frames.count; i++)
        traits |= s->methods.items[s->method_ids.items[i]].traits;
    return jfrf_filters_pass_stack(s->request, s->depth ? s->frames.items[leaf].type : NULL,
                                   traits);
}

bool jfrf_given_stack_change(struct jfrf_given_stack *s, const struct jfrf_stack_change *change,
                             const struct jfrf_frame_key *fresh)
{
    const size_t kept = JFRF_MIN((size_t)change->kept, s->depth);
    s->shared = JFRF_MIN(s->shared, kept);
    s->depth = kept + change->fresh;
    jfrf_frame *frame = s->frames.items + (s->frames.count - s->depth);
    uint32_t *method_id = s->method_ids.items + (s->frames.count - s->depth);
    const struct jfrf_given_method *methods = s->methods.items;
    const jfrf_frame_type *const *types = s->types.items;
    for (size_t left = change->fresh; left; left--, fresh++) {
        const struct jfrf_given_method *method = &methods[fresh->method];
        const jfrf_frame_type *type = types[fresh->type];
        *frame++ =
            (jfrf_frame){method->class_name, method->name, method->descriptor, type->id, type,
                         fresh->line,        fresh->bci};
        *method_id++ = fresh->method;
    }
    return passes_filters(s);
}

void jfrf_give_frames(struct jfrf_given_stack *s, jfrf_sample *sample)
{
    sample->frames = s->frames.items + (s->frames.count - s->depth);
    sample->method_ids = s->method_ids.items + (s->frames.count - s->depth);
    sample->frame_count = s->depth;
    sample->shared_frames = s->shared;
    s->shared = s->depth;
}
