#include "samples/stack_edits.h"

#include "request/idle.h"

void jfrf_stack_editor_begin(struct jfrf_stack_editor *e, struct jfrf_symbols *symbols,
                             const struct jfrf_sampler_type *sampler)
{
    e->symbols = symbols;
    e->sampler = sampler;
    e->is_active = jfrf_leaves_stacks_out(sampler) || (sampler && sampler->starts_in_constructors);
    e->has_edited = false;
    e->recorded.count = e->edited.count = 0;
}

void jfrf_stack_editor_release(struct jfrf_context *context, struct jfrf_stack_editor *e)
{
    JFRF_RELEASE(context, e->recorded);
    JFRF_RELEASE(context, e->edited);
    JFRF_RELEASE(context, e->run.changes);
    JFRF_RELEASE(context, e->run.frames);
    JFRF_RELEASE(context, e->statuses);
}

/* The frame that async-profiler puts in place of those that it cut off, or JFRF_NONE. */
static uint32_t find_truncation_marker(const struct jfrf_symbols *symbols)
{
    const char name[] = "truncated";
    struct jfrf_method_key key = {
        .name = jfrf_interned_find(symbols->context, &symbols->names, name, strlen(name))};
    return key.name ? JFRF_FIND(symbols->context, symbols->methods, &key) : JFRF_NONE;
}

/* Runs have passed untouched so far, so the last stack is the one that is open. */
static void activate(struct jfrf_stack_editor *e, const struct jfrf_stack_totals *totals)
{
    for (size_t depth = 1; totals && depth <= totals->depth; depth++) {
        (void)JFRF_PUSH(e->symbols->context, e->recorded, totals->open.items[depth].frame);
        (void)JFRF_PUSH(e->symbols->context, e->edited, totals->open.items[depth].frame);
    }
    e->is_active = true;
}

static enum jfrf_stack_status status_of(const struct jfrf_stack_editor *e, bool is_truncated)
{
    const struct jfrf_symbols *symbols = e->symbols;
    const jfrf_frame_keys *stack = &e->recorded;
    if (!stack->count)
        return JFRF_COUNTED;
    uint32_t leaf_class =
        jfrf_method_at(symbols, stack->items[stack->count - 1].method)->class_name;
    if (e->sampler->repeated_from &&
        jfrf_equal(jfrf_name_at(symbols, leaf_class), e->sampler->repeated_from))
        return JFRF_REPEATED;
    if (e->sampler->may_wait_for_work &&
        jfrf_waits_for_work(symbols, stack->items, stack->count, is_truncated))
        return JFRF_IDLE;
    return JFRF_COUNTED;
}

/* The constructors at the leaf go up to the thrown class's own. One after that made the exception.
 */
static size_t depth_without_constructors(const struct jfrf_stack_editor *e, uint32_t thrown)
{
    size_t depth = e->recorded.count;
    for (size_t i = depth; i-- > 1;) {
        const struct jfrf_method_key *method =
            jfrf_method_at(e->symbols, e->recorded.items[i].method);
        if (!jfrf_equal(jfrf_name_at(e->symbols, method->name), "<init>"))
            break;
        depth = method->class_name == thrown ? i : depth;
    }
    return depth;
}

/* Appends the recorded frames from `root` up to `end`, as a change to the last edited stack. */
static void append(struct jfrf_stack_editor *e, size_t root, size_t end, bool is_truncated)
{
    const struct jfrf_frame_key *frames = e->recorded.items + root;
    const size_t depth = end - root;
    size_t kept = 0;
    while (kept < JFRF_MIN(depth, e->edited.count) &&
           memcmp(&frames[kept], &e->edited.items[kept], sizeof *frames) == 0)
        kept++;
    for (size_t i = depth; i-- > kept;)
        e->run.frames.items[e->run.frames.count++] = e->edited.items[i] = frames[i];
    e->edited.count = depth;
    e->run.changes.items[e->run.changes.count++] =
        (struct jfrf_stack_change){(uint32_t)kept, (uint32_t)(depth - kept), is_truncated};
}

static void edit_stack(struct jfrf_stack_editor *e, bool is_truncated, uint32_t marker,
                       uint32_t thrown)
{
    const enum jfrf_stack_status status = status_of(e, is_truncated);
    size_t root = 0, end = status != JFRF_COUNTED ? 0
                           : thrown               ? depth_without_constructors(e, thrown)
                                                  : e->recorded.count;
    if (end > 1 && e->recorded.items[0].method == marker)
        root = 1;
    e->has_edited |= root || end != e->recorded.count;
    e->statuses.items[e->statuses.count++] = (uint8_t)status;
    append(e, root, end, is_truncated || root);
}

const struct jfrf_stack_run *jfrf_edit_stacks(struct jfrf_stack_editor *e,
                                              const struct jfrf_stack_totals *totals,
                                              const struct jfrf_stack_run *run,
                                              const uint32_t *numbers, const uint32_t *classes)
{
    struct jfrf_context *context = e->symbols->context;
    if (!e->sampler)
        return run;
    const uint32_t marker = find_truncation_marker(e->symbols);
    if (!e->is_active && marker != JFRF_NONE)
        activate(e, totals);
    if (!e->is_active)
        return run;
    e->run.changes.count = e->run.frames.count = e->statuses.count = 0;
    const struct jfrf_frame_key *fresh = run->frames.items;
    for (size_t i = 0; i < run->changes.count; i++) {
        const struct jfrf_stack_change change = run->changes.items[i];
        const size_t kept = JFRF_MIN((size_t)change.kept, e->recorded.count),
                     depth = kept + change.fresh;
        if (!JFRF_RESERVE(context, e->recorded, depth + 1) ||
            !JFRF_RESERVE(context, e->edited, depth) ||
            !JFRF_RESERVE(context, e->run.frames, e->run.frames.count + depth) ||
            !JFRF_RESERVE(context, e->run.changes, i + 1) ||
            !JFRF_RESERVE(context, e->statuses, i + 1))
            break;
        for (size_t at = e->recorded.count = depth; at-- > kept;)
            e->recorded.items[at] = *fresh++;
        edit_stack(e, change.is_truncated, marker,
                   e->sampler->starts_in_constructors ? classes[numbers[i]] : 0);
    }
    return &e->run;
}
