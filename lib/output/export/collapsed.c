/* Collapsed stacks, by the conventions of async-profiler's jfrconv: a method that ran in several
 * tiers under one caller is one frame, and its suffix names the tier that prevails there. */
#include "base/sort.h"
#include "frames/named_fields.h"
#include "output/export/stack_sort.h"
#include "output/writer.h"

enum tier { COMPILED, INTERPRETED, INLINED, C1, TIERS };
enum code { JAVA, KERNEL, OTHER, CODES };

/* What a frame is printed as. Labels are numbered in the order of their text. */
struct label {
    struct jfrf_bytes text;
    enum code code;
    uint32_t id; /* among the interned texts */
};

/* A step is a label's number, from 1, and then a tier in the low bits. */
enum { TIER_BITS = 2, AHEAD = 4 /* stacks, for prefetching */ };

/* A frame of the call tree that the last stack went through. */
struct open_frame {
    uint64_t by_tier[TIERS];
    size_t node;
    uint32_t label;
};

/* The next `fresh` nodes, after `kept` frames of the line before. */
struct line {
    uint32_t kept, fresh;
    uint64_t value;
};

struct collapser {
    struct jfrf_writer *w;
    const struct jfrf_symbols *symbols;
    struct jfrf_interned texts; /* each after a byte for its code */
    JFRF_ARRAY(struct label) labels;
    jfrf_ids steps, numbers; /* by frame */
    JFRF_ARRAY(struct jfrf_sorted_stack) stacks;
    JFRF_ARRAY(struct open_frame) path;
    jfrf_ids nodes; /* the steps of the call tree, callers first */
    JFRF_ARRAY(struct line) lines;
    struct jfrf_buffer text;
    uint64_t label_bytes; /* of all that were put together, new or not */
    bool lacks_tlabs;
    const char *by_field;            /* or NULL */
    struct jfrf_arena rooted_frames; /* of the stacks that have its value as their root */
};

/* The label for the name in the writer's scratch: still the text's id, and not yet its number. */
static uint32_t add_label(struct collapser *c, enum code code)
{
    struct jfrf_buffer *text = jfrf_buffer_reset(&c->text);
    jfrf_put_char(text, (char)code);
    char *name = (char *)jfrf_buffer_text(&c->w->scratch);
    for (char *semicolon; (semicolon = strchr(name, ';')); name = semicolon + 1) {
        *semicolon = '\0';
        jfrf_put_printable(text, name);
        jfrf_put_text(text, "\\u003b");
    }
    jfrf_put_printable(text, name);
    c->label_bytes += text->count;
    jfrf_writer_allows(c->w, c->label_bytes, c->steps.count + c->stacks.count);
    return jfrf_intern(&c->w->context, &c->texts, text->items, text->count);
}

static enum tier tier_of(const jfrf_frame_type *type)
{
    return type->kind == JFRF_INTERPRETED        ? INTERPRETED
           : type->kind == JFRF_INLINED          ? INLINED
           : jfrf_equal(type->id, "C1 COMPILED") ? C1
                                                 : COMPILED;
}

/* Frames that differ only in their tiers, or in lines that are not shown, share a label. */
static void add_frames(struct collapser *c)
{
    uint32_t(*plain_labels)[CODES] =
        jfrf_allocate(&c->w->context, c->symbols->methods.count, sizeof *plain_labels);
    for (uint32_t id = 0;
         plain_labels && id < c->symbols->frames.count && !jfrf_stopped(&c->w->context); id++) {
        const struct jfrf_frame_key *frame = jfrf_frame_at(c->symbols, id);
        const jfrf_frame_type *type = jfrf_type_table_at(&c->symbols->types, frame->type);
        enum code code = jfrf_is_java_kind(type->kind) ? JAVA
                         : type->kind == JFRF_KERNEL   ? KERNEL
                                                       : OTHER;
        bool shows_line = c->w->options.lines && frame->line;
        uint32_t own = 0, *label = shows_line ? &own : &plain_labels[frame->method][code];
        if (!*label) {
            jfrf_put_method(jfrf_buffer_reset(&c->w->scratch), c->symbols, frame->method);
            if (shows_line)
                jfrf_putf(&c->w->scratch, ":%d", frame->line);
            *label = add_label(c, code);
        }
        (void)JFRF_PUSH(&c->w->context, c->steps, *label << TIER_BITS | tier_of(type));
    }
    jfrf_free(&c->w->context, plain_labels);
}

static void add_root(struct collapser *c, struct jfrf_sorted_stack *stack, uint32_t fields)
{
    struct jfrf_context *context = &c->w->context;
    const uint32_t value = jfrf_value_of_field(c->symbols, fields, c->by_field);
    uint32_t *frames =
        jfrf_arena_take(context, &c->rooted_frames, ((size_t)stack->depth + 1) * sizeof *frames);
    jfrf_putf(jfrf_buffer_reset(&c->w->scratch), "%s=%s", c->by_field,
              value ? jfrf_name_at(c->symbols, value) : JFRF_NO_VALUE);
    if (!frames || !JFRF_PUSH(context, c->steps, add_label(c, OTHER) << TIER_BITS))
        return;
    stack->frames = memcpy(frames, stack->frames, stack->depth * sizeof *frames);
    frames[stack->depth++] = (uint32_t)c->steps.count - 1;
}

static void add_stack(struct collapser *c, const struct jfrf_group *group)
{
    struct jfrf_stack frames = jfrf_stack_at(c->symbols, group->key.stack);
    struct jfrf_sorted_stack stack = {0, frames.frames, (uint32_t)frames.depth, 0,
                                      c->w->options.weights ? group->amount.weight
                                                            : group->amount.count};
    if (jfrf_field_at(c->symbols, group->key.fields, JFRF_CLASS_FIELD)) {
        bool is_outside =
            c->lacks_tlabs ||
            jfrf_equal(jfrf_field_text(c->symbols, group->key.fields, JFRF_STATE_FIELD),
                       JFRF_OUTSIDE_TLAB);
        jfrf_put_text(jfrf_buffer_reset(&c->w->scratch),
                      jfrf_field_text(c->symbols, group->key.fields, JFRF_CLASS_FIELD));
        stack.last = add_label(c, is_outside ? KERNEL : JAVA);
    }
    if (stack.depth && c->by_field)
        add_root(c, &stack, group->key.fields);
    if (stack.depth && stack.value)
        (void)JFRF_PUSH(&c->w->context, c->stacks, stack);
}

/* By id, stacks lie in order in memory, and like ones together. */
static void add_stacks(struct collapser *c, const jfrf_groups *groups)
{
    struct jfrf_keyed *order = jfrf_resize(&c->w->context, NULL, 2 * groups->count, sizeof *order);
    if (!order)
        return;
    for (uint32_t i = 0; i < groups->count; i++)
        order[i] = (struct jfrf_keyed){groups->items[i].key.stack, i};
    jfrf_sort_keyed(order, order + groups->count, groups->count);
    if (JFRF_RESERVE(&c->w->context, c->stacks, groups->count))
        for (size_t i = 0; i < groups->count && !jfrf_stopped(&c->w->context); i++)
            add_stack(c, &groups->items[order[i].value]);
    jfrf_free(&c->w->context, order);
}

static int by_text(const void *a, const void *b)
{
    const struct label *x = a, *y = b;
    int order = strcmp(x->text.bytes, y->text.bytes);
    return order ? order : JFRF_ORDER(x->code, y->code);
}

static void sort_labels(struct collapser *c)
{
    struct jfrf_context *context = &c->w->context;
    JFRF_EACH(text, c->texts.entries)
        (void)JFRF_PUSH(context, c->labels,
                        (struct label){{text->bytes + 1, text->size - 1},
                                       (enum code) * text->bytes,
                                       (uint32_t)c->labels.count + 1});
    JFRF_SORT(c->labels, by_text);
    uint32_t *numbers = jfrf_allocate(context, jfrf_interned_count(&c->texts), sizeof *numbers);
    if (!numbers)
        return;
    for (uint32_t i = 0; i < c->labels.count; i++)
        numbers[c->labels.items[i].id] = i + 1;
    JFRF_EACH(step, c->steps) {
        *step = numbers[*step >> TIER_BITS] << TIER_BITS | (*step & (TIERS - 1));
        (void)JFRF_PUSH(context, c->numbers, *step >> TIER_BITS);
    }
    JFRF_EACH(stack, c->stacks)
        stack->last = numbers[stack->last];
    jfrf_free(context, numbers);
}

static enum tier prevailing(const uint64_t *by_tier)
{
    uint64_t total = by_tier[COMPILED] + by_tier[INTERPRETED] + by_tier[INLINED] + by_tier[C1];
    return by_tier[INLINED] * 3 >= total       ? INLINED
           : by_tier[C1] * 2 >= total          ? C1
           : by_tier[INTERPRETED] * 2 >= total ? INTERPRETED
                                               : COMPILED;
}

static void close_frames(struct collapser *c, size_t kept)
{
    for (; c->path.count > kept; c->path.count--) {
        const struct open_frame *frame = &c->path.items[c->path.count - 1];
        c->nodes.items[frame->node] = frame->label << TIER_BITS | prevailing(frame->by_tier);
    }
}

JFRF_INLINE uint32_t step_at(const uint32_t *steps, const struct jfrf_sorted_stack *stack,
                             size_t level)
{
    return level < stack->depth ? steps[stack->frames[stack->depth - 1 - level]]
                                : stack->last << TIER_BITS | INLINED;
}

/* Adds the next of the sorted stacks to the tree. */
static void grow_tree(struct collapser *c, struct jfrf_sorted_stack stack)
{
    struct jfrf_context *context = &c->w->context;
    size_t depth = (size_t)stack.depth + !!stack.last, kept = 0;
    if (!JFRF_RESERVE(context, c->path, depth) ||
        !JFRF_RESERVE(context, c->nodes, c->nodes.count + depth))
        return;
    const uint32_t *steps = c->steps.items;
    struct open_frame *path = c->path.items;
    for (size_t most = JFRF_MIN(depth, c->path.count); kept < most; kept++) {
        uint32_t step = step_at(steps, &stack, kept);
        if (step >> TIER_BITS != path[kept].label)
            break;
        path[kept].by_tier[step & (TIERS - 1)] += stack.value;
    }
    close_frames(c, kept);
    for (size_t level = kept; level < depth; level++) {
        uint32_t step = step_at(steps, &stack, level);
        path[level] = (struct open_frame){.node = c->nodes.count++, .label = step >> TIER_BITS};
        path[level].by_tier[step & (TIERS - 1)] = stack.value;
    }
    c->path.count = depth;
    if (kept == depth) /* it is the last stack again, in other tiers or lines */
        c->lines.items[c->lines.count - 1].value += stack.value;
    else
        c->lines.items[c->lines.count++] =
            (struct line){(uint32_t)kept, (uint32_t)(depth - kept), stack.value};
}

static void build_tree(struct collapser *c)
{
    if (!JFRF_RESERVE(&c->w->context, c->lines, c->stacks.count))
        return;
    for (size_t i = 0; i < c->stacks.count && !jfrf_stopped(&c->w->context); i++) {
        const struct jfrf_sorted_stack *soon =
            &c->stacks.items[JFRF_MIN(i + AHEAD, c->stacks.count - 1)];
        for (size_t at = 0; at < soon->depth; at += JFRF_CACHE_LINE / sizeof *soon->frames)
            __builtin_prefetch(&soon->frames[at]);
        grow_tree(c, c->stacks.items[i]);
    }
    close_frames(c, 0);
}

static void put_frame(struct collapser *c, uint32_t step)
{
    static const char suffixes[][6] = {"_[j];", "_[0];", "_[i];", "_[1];", "_[k];"};
    const struct label *label = &c->labels.items[(step >> TIER_BITS) - 1];
    jfrf_put(&c->text, label->text.bytes, label->text.size);
    if (label->code == OTHER)
        jfrf_put_char(&c->text, ';');
    else
        jfrf_put(&c->text, suffixes[label->code == KERNEL ? TIERS : step & (TIERS - 1)],
                 sizeof *suffixes - 1);
}

/* Before any line is written, so that a refusal leaves no part of a profile behind. */
static void check_size(struct collapser *c)
{
    JFRF_ARRAY(uint64_t) ends = {0}; /* of the line's labels, by depth */
    uint64_t bytes = 0, frames = 0, longest = 0;
    const uint32_t *node = c->nodes.items;
    JFRF_EACH(line, c->lines) {
        const size_t depth = (size_t)line->kept + line->fresh;
        if (jfrf_stopped(&c->w->context) || !JFRF_EXTEND(&c->w->context, ends, depth + 1))
            break;
        for (size_t i = line->kept; i < depth; i++)
            ends.items[i + 1] =
                ends.items[i] + c->labels.items[(*node++ >> TIER_BITS) - 1].text.size;
        bytes += ends.items[depth];
        frames += depth;
        longest = JFRF_MAX(longest, ends.items[depth]);
    }
    JFRF_RELEASE(&c->w->context, ends);
    jfrf_writer_allows(c->w, bytes, frames);
    jfrf_writer_allows(c->w, longest, 0); /* a line is held in memory */
}

static void write_lines(struct collapser *c)
{
    struct jfrf_context *context = &c->w->context;
    JFRF_ARRAY(size_t) ends = {0}; /* of the line's text, by depth */
    const uint32_t *node = c->nodes.items;
    JFRF_EACH(line, c->lines) {
        if (!jfrf_writer_pump(c->w) ||
            !JFRF_EXTEND(context, ends, (size_t)line->kept + line->fresh + 1))
            break;
        c->text.count = ends.items[line->kept];
        for (size_t depth = line->kept; depth < (size_t)line->kept + line->fresh;) {
            put_frame(c, *node++);
            ends.items[++depth] = c->text.count;
        }
        jfrf_put(&c->w->out, c->text.items, c->text.count - !!c->text.count);
        jfrf_put_char(&c->w->out, ' ');
        jfrf_put_decimal(&c->w->out, line->value);
        jfrf_put_char(&c->w->out, '\n');
    }
    JFRF_RELEASE(context, ends);
}

/* jfrconv marks an allocation that gives no TLAB size as one outside a TLAB. */
static bool lacks_tlabs(const jfrf_profile *profile)
{
    bool is_sampled = false, has_tlabs = false;
    JFRF_EACH(sampler, profile->samplers) {
        is_sampled |= sampler->is_used && jfrf_equal(sampler->event, "jdk.ObjectAllocationSample");
        has_tlabs |=
            sampler->is_used && jfrf_equal(sampler->event, "jdk.ObjectAllocationInNewTLAB");
    }
    return is_sampled && !has_tlabs;
}

void jfrf_write_collapsed(struct jfrf_writer *w, const jfrf_profile *profile)
{
    struct jfrf_context *context = &w->context;
    struct collapser c = {w, &profile->symbols, .text.context = context,
                          .lacks_tlabs = lacks_tlabs(profile),
                          .by_field = profile->request.by_field};
    add_frames(&c);
    add_stacks(&c, &profile->main->samples.groups);
    sort_labels(&c);
    if (!jfrf_stopped(context))
        jfrf_sort_stacks(context, c.stacks.items, c.stacks.count, c.numbers.items,
                         (uint32_t)c.labels.count);
    build_tree(&c);
    check_size(&c);
    write_lines(&c);
    jfrf_interned_release(context, &c.texts);
    JFRF_RELEASE(context, c.labels);
    JFRF_RELEASE(context, c.steps);
    JFRF_RELEASE(context, c.numbers);
    JFRF_RELEASE(context, c.stacks);
    JFRF_RELEASE(context, c.path);
    JFRF_RELEASE(context, c.nodes);
    JFRF_RELEASE(context, c.lines);
    jfrf_buffer_release(&c.text);
    jfrf_arena_release(context, &c.rooted_frames);
}
