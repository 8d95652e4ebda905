#include "output/export/pprof_samples.h"

struct frame {
    const struct jfrf_symbols *symbols;
    uint32_t id;
};

static int by_method_and_line(const void *a, const void *b)
{
    const struct frame *first = a, *second = b;
    const struct jfrf_frame_key *x = jfrf_frame_at(first->symbols, first->id);
    const struct jfrf_frame_key *y = jfrf_frame_at(first->symbols, second->id);
    return x->method == y->method ? JFRF_ORDER(x->line, y->line)
                                  : jfrf_method_order(first->symbols, x->method, y->method);
}

static void number_locations(struct jfrf_context *context, const struct jfrf_symbols *symbols,
                             jfrf_ids *locations)
{
    JFRF_ARRAY(struct frame) frames = {0};
    for (uint32_t id = 0; id < symbols->frames.count; id++)
        (void)JFRF_PUSH(context, frames, (struct frame){symbols, id});
    JFRF_SORT(frames, by_method_and_line);
    uint32_t number = 0;
    if (JFRF_EXTEND(context, *locations, symbols->frames.count) && locations->items)
        JFRF_EACH(frame, frames) {
            number += frame == frames.items || by_method_and_line(frame - 1, frame) != 0;
            locations->items[frame->id] = number;
        }
    JFRF_RELEASE(context, frames);
}

static int by_fields(const struct jfrf_pprof_sample *x, const struct jfrf_pprof_sample *y)
{
    int order = JFRF_ORDER(x->fields.count, y->fields.count);
    for (size_t i = 0; !order && i < x->fields.count; i++) {
        const uint32_t p = x->fields.ids[i], q = y->fields.ids[i];
        order = strcmp(jfrf_pair_name(x->symbols, p), jfrf_pair_name(x->symbols, q));
        order =
            order ? order : strcmp(jfrf_pair_value(x->symbols, p), jfrf_pair_value(x->symbols, q));
    }
    return order ? order : strcmp(x->by_value, y->by_value);
}

/* From the root, so that neighbours have most in common and pack well. */
static int by_stack_and_labels(const void *a, const void *b)
{
    const struct jfrf_pprof_sample *x = a, *y = b;
    for (size_t i = x->stack.depth, j = y->stack.depth; i-- && j--;) {
        uint32_t p = x->locations[x->stack.frames[i]], q = x->locations[y->stack.frames[j]];
        if (p != q)
            return JFRF_ORDER(p, q);
    }
    int order = JFRF_ORDER(x->stack.depth, y->stack.depth);
    order = order ? order : strcmp(x->leaf_type, y->leaf_type);
    order = order ? order : strcmp(x->thread, y->thread);
    return order ? order : by_fields(x, y);
}

/* Such as those that differ in a bytecode index, or in the type of a caller. */
static void join_equal_neighbours(struct jfrf_pprof_samples *all)
{
    struct jfrf_pprof_sample *kept = all->samples.items;
    size_t count = 0;
    JFRF_EACH(sample, all->samples) {
        if (count && by_stack_and_labels(&kept[count - 1], sample) == 0)
            jfrf_amount_add(&kept[count - 1].amount, sample->amount);
        else
            kept[count++] = *sample;
    }
    all->samples.count = count;
}

struct jfrf_pprof_samples jfrf_pprof_samples_of(struct jfrf_context *context,
                                                const jfrf_profile *profile)
{
    const struct jfrf_symbols *symbols = &profile->symbols;
    struct jfrf_pprof_samples all = {0};
    const enum jfrf_sample_field by = jfrf_sample_field_named(profile->summary.by_field);
    number_locations(context, symbols, &all.locations);
    JFRF_EACH(group, profile->main->samples.groups) {
        struct jfrf_stack stack = jfrf_stack_at(symbols, group->key.stack);
        if (!stack.depth || jfrf_stopped(context))
            continue;
        uint32_t type = jfrf_frame_at(symbols, stack.frames[0])->type;
        (void)JFRF_PUSH(
            context, all.samples,
            (struct jfrf_pprof_sample){
                all.locations.items, stack,
                jfrf_name_at(symbols, jfrf_thread_name(symbols, group->key.thread)),
                jfrf_type_table_at(&symbols->types, type)->id, symbols,
                jfrf_pairs_at(symbols, group->key.fields),
                by < JFRF_SAMPLE_FIELDS ? jfrf_field_text(symbols, group->key.fields, by) : "",
                group->amount});
    }
    JFRF_SORT(all.samples, by_stack_and_labels);
    join_equal_neighbours(&all);
    return all;
}

void jfrf_pprof_samples_release(struct jfrf_context *context, struct jfrf_pprof_samples *all)
{
    JFRF_RELEASE(context, all->locations);
    JFRF_RELEASE(context, all->samples);
}
