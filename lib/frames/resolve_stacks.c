#include "frames/resolve_stacks.h"

static struct jfrf_resolved cache_method(struct jfrf_resolver *r, uint32_t position)
{
    struct jfrf_resolved method =
        jfrf_resolve_constant(r, r->stacks.method, position, JFRF_AS_METHOD);
    if (method.has_short_names && !r->has_all_methods)
        jfrf_cache_method(&r->stacks.standard, position, method.id, method.has_lines);
    return method;
}

void jfrf_resolve_all_methods(struct jfrf_resolver *r)
{
    const struct jfrf_pool *methods = &r->stacks.standard.method_pool;
    if (!r->stacks.is_standard || r->has_all_methods)
        return;
    jfrf_resolve_method_names(r);
    JFRF_TABLE_EXPECT(r->chunk->context, r->symbols->methods, methods->contents->pool.count);
    JFRF_EACH(constant, methods->contents->pool)
        cache_method(r, jfrf_pool_position(methods, constant->key));
    r->has_all_methods = true;
}

/* Each new line of a method can become a row that repeats its long names, so it is charged to the
 * reference budget. An eighth of their size lets real files, whose frames take few bytes, pass. */
static void charge_for_frame(struct jfrf_resolver *r, struct jfrf_frame_key *frame)
{
    size_t known = r->symbols->frames.count;
    size_t cost = jfrf_size_of_names(r->symbols, jfrf_method_at(r->symbols, frame->method)) / 8;
    if (jfrf_add_frame(r->symbols, *frame) == known && !jfrf_charge_for_long_names(r, cost))
        *frame = *jfrf_frame_at(r->symbols, 0);
}

static void make_frame(struct jfrf_resolver *r, struct jfrf_frame_key *frame,
                       struct jfrf_resolved method, uint32_t type, int32_t line, int32_t bci)
{
    *frame = jfrf_frame_of(method.id, type, method.has_lines, line, bci);
    if (!method.has_short_names)
        charge_for_frame(r, frame);
}

void jfrf_finish_decoded_run(struct jfrf_resolver *r, struct jfrf_stack_decoder *d,
                             struct jfrf_stack_run *run)
{
    jfrf_stack_report_depth(d);
    JFRF_EACH(unnamed, d->standard.unnamed) {
        struct jfrf_frame_key *frame = &run->frames.items[*unnamed];
        uint32_t type =
            jfrf_resolve_constant(r, r->stacks.frame_type, frame->type, JFRF_AS_FRAME_TYPE).id;
        jfrf_cache_type(&d->standard, frame->type, type);
        make_frame(r, frame, cache_method(r, frame->method), type, frame->line, frame->bci);
    }
}

static void resolve_any_stack(struct jfrf_resolver *r, uint32_t handle, struct jfrf_stack_run *run)
{
    struct jfrf_cursor c;
    struct jfrf_stack_change change = jfrf_stack_open(&r->stacks, handle, &c);
    if (!JFRF_EXTEND(r->chunk->context, run->frames, change.fresh) ||
        !JFRF_PUSH(r->chunk->context, run->changes, change))
        return;
    JFRF_EACH(frame, run->frames) {
        struct jfrf_recorded_frame f = jfrf_stack_read_frame(&r->stacks, &c);
        struct jfrf_resolved method = jfrf_resolve_value(r, f.method, JFRF_AS_METHOD);
        make_frame(r, frame, method, jfrf_resolve_as(r, f.type, JFRF_AS_FRAME_TYPE), f.line, f.bci);
    }
}

void jfrf_resolve_stacks(struct jfrf_resolver *r, const uint32_t *handles, size_t count,
                         struct jfrf_stack_run *run)
{
    enum { FRAMES_AT_ONCE = 256 }; /* enough for their cache misses to overlap */
    if (r->stacks.is_standard && *handles != JFRF_NONE) {
        jfrf_stacks_decode(&r->stacks, handles, count, FRAMES_AT_ONCE, run);
        jfrf_finish_decoded_run(r, &r->stacks, run);
    } else {
        resolve_any_stack(r, *handles, run);
    }
}
