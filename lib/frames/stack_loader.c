#include "frames/stack_loader.h"

#include "format/stacks/order.h"
#include "frames/resolve_stacks.h"

enum { STACKS_PER_PART = 512 };

struct jfrf_decoded_stacks {
    struct jfrf_stack_decoder decoder;
    struct jfrf_stack_run run;
};

static void sort_or_resolve_methods(void *loader, size_t part, size_t slot)
{
    (void)slot;
    struct jfrf_stack_loader *l = loader;
    if (part)
        jfrf_stacks_arrange(&l->resolver->stacks, &l->handles);
    else if (l->needs_most_methods)
        jfrf_resolve_all_methods(l->resolver);
}

static void decode_part(void *loader, size_t part, size_t slot)
{
    const struct jfrf_stack_loader *l = loader;
    struct jfrf_decoded_stacks *decoded = &l->slots[slot];
    const size_t first = part * STACKS_PER_PART;
    jfrf_stack_forget(&decoded->decoder);
    jfrf_stacks_decode(&decoded->decoder, l->handles.items + first,
                       JFRF_MIN(l->handles.count - first, (size_t)STACKS_PER_PART), SIZE_MAX,
                       &decoded->run);
}

void jfrf_stack_loader_start(struct jfrf_stack_loader *l, jfrf_ids *handles)
{
    struct jfrf_resolver *r = l->resolver;
    struct jfrf_context *context = r->chunk->context;
    l->handles = *handles;
    jfrf_stack_forget(&r->stacks);
    jfrf_do_parts(context, 2, sort_or_resolve_methods, l);
    jfrf_expect_methods(r, handles->count);
    if (!r->has_all_methods || handles->count <= STACKS_PER_PART ||
        !(l->slots = jfrf_allocate(context, JFRF_SLOTS, sizeof *l->slots)))
        return;
    for (size_t i = 0; i < JFRF_SLOTS; i++)
        jfrf_stack_decoder_copy(&l->slots[i].decoder, &r->stacks);
    jfrf_parts_start(&l->parts, context, (handles->count - 1) / STACKS_PER_PART + 1, decode_part,
                     l);
}

void jfrf_stack_loader_next(struct jfrf_stack_loader *l, const uint32_t *handles, size_t count,
                            struct jfrf_stack_run *run)
{
    if (!l->slots) {
        jfrf_resolve_stacks(l->resolver, handles, count, run);
        return;
    }
    struct jfrf_decoded_stacks *decoded = &l->slots[jfrf_parts_next(&l->parts)];
    const struct jfrf_stack_run empty = *run;
    *run = decoded->run;
    decoded->run = empty;
    jfrf_finish_decoded_run(l->resolver, &decoded->decoder, run);
}

void jfrf_stack_loader_stop(struct jfrf_stack_loader *l)
{
    struct jfrf_context *context = l->resolver->chunk->context;
    jfrf_parts_stop(&l->parts);
    for (size_t i = 0; l->slots && i < JFRF_SLOTS; i++) {
        jfrf_stack_decoder_release_copy(context, &l->slots[i].decoder);
        JFRF_RELEASE(context, l->slots[i].run.changes);
        JFRF_RELEASE(context, l->slots[i].run.frames);
    }
    jfrf_free(context, l->slots);
    l->slots = NULL;
}
