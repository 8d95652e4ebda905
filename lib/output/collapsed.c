/* Collapsed stacks, by the conventions of async-profiler's jfrconv: a method that ran in several
 * tiers under one caller is one frame, and its suffix names the tier that prevails there. */
#include "output/writer.h"

enum tier { COMPILED, INTERPRETED, INLINED, C1, TIERS };
enum code { JAVA, KERNEL, OTHER };

/* What a frame is printed as. Labels are numbered in the order of their text. */
struct label {
    struct jfrf_span text;
    enum code code;
    uint32_t id; /* among the interned texts */
};

struct sampled_stack {
    const uint32_t *frames;
    uint32_t depth;
    uint32_t class_step; /* a last frame that names the class, or 0 */
    uint64_t value;
};

/* A step is a label's number plus one, then a tier in the low bits. Step 0 ends a stack. */
enum { TIER_BITS = 2 };

struct item {
    uint32_t step, stack;
};

/* Stacks that agree up to `level`. Those before `next` have been written. */
struct branch {
    size_t next, end, level, prefix_size;
};

struct collapser {
    struct jfrf_writer *w;
    const struct jfrf_symbols *symbols;
    struct jfrf_interned texts; /* each after a byte for its code */
    JFRF_ARRAY(struct label) labels;
    jfrf_ids steps; /* by frame */
    JFRF_ARRAY(struct sampled_stack) stacks;
    JFRF_ARRAY(struct item) items;
    JFRF_ARRAY(struct branch) branches;
    struct jfrf_buffer line;
    bool lacks_tlabs;
};

/* The step for the name in the writer's scratch. Its label is still the text's id. */
static uint32_t add_label(struct collapser *c, enum code code, enum tier tier)
{
    struct jfrf_buffer *text = jfrf_buffer_reset(&c->line);
    jfrf_put_char(text, (char)code);
    char *name = (char *)jfrf_buffer_text(&c->w->scratch);
    for (char *semicolon; (semicolon = strchr(name, ';')); name = semicolon + 1) {
        *semicolon = '\0';
        jfrf_put_printable(text, name);
        jfrf_put_text(text, "\\u003b");
    }
    jfrf_put_printable(text, name);
    return jfrf_intern(&c->w->context, &c->texts, text->items, text->count) << TIER_BITS | tier;
}

static uint32_t add_frame(struct collapser *c, const struct jfrf_frame_key *frame)
{
    const jfrf_frame_type *type = jfrf_type_table_at(&c->symbols->types, frame->type);
    jfrf_put_method(jfrf_buffer_reset(&c->w->scratch), c->symbols, frame->method);
    if (c->w->options.lines && frame->line)
        jfrf_putf(&c->w->scratch, ":%d", frame->line);
    if (type->kind > JFRF_INLINED)
        return add_label(c, type->kind == JFRF_KERNEL ? KERNEL : OTHER, COMPILED);
    return add_label(c, JAVA,
                     type->kind == JFRF_INTERPRETED        ? INTERPRETED
                     : type->kind == JFRF_INLINED          ? INLINED
                     : jfrf_equal(type->id, "C1 COMPILED") ? C1
                                                           : COMPILED);
}

static void add_stack(struct collapser *c, const struct jfrf_cell *cell)
{
    struct jfrf_stack frames = jfrf_stack_at(c->symbols, cell->key.stack);
    struct sampled_stack stack = {frames.frames, (uint32_t)frames.depth, 0,
                                  c->w->options.weights ? cell->amount.weight : cell->amount.count};
    if (cell->key.class_name) {
        bool is_outside = c->lacks_tlabs ||
                          jfrf_equal(jfrf_name_at(c->symbols, cell->key.state), JFRF_OUTSIDE_TLAB);
        jfrf_put_text(jfrf_buffer_reset(&c->w->scratch),
                      jfrf_name_at(c->symbols, cell->key.class_name));
        stack.class_step =
            is_outside ? add_label(c, KERNEL, COMPILED) : add_label(c, JAVA, INLINED);
    }
    if (stack.depth && stack.value && JFRF_PUSH(&c->w->context, c->stacks, stack))
        (void)JFRF_PUSH(&c->w->context, c->items,
                        (struct item){.stack = (uint32_t)c->stacks.count - 1});
}

static int by_text(const void *a, const void *b)
{
    const struct label *x = a, *y = b;
    int order = strcmp(x->text.bytes, y->text.bytes);
    return order ? order : JFRF_ORDER(x->code, y->code);
}

static void renumber(uint32_t *step, const uint32_t *numbers)
{
    *step = numbers[*step >> TIER_BITS] << TIER_BITS | (*step & (TIERS - 1));
}

static void sort_labels(struct collapser *c)
{
    struct jfrf_context *context = &c->w->context;
    JFRF_EACH(text, c->texts.spans)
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
    JFRF_EACH(step, c->steps)
        renumber(step, numbers);
    JFRF_EACH(stack, c->stacks)
        renumber(&stack->class_step, numbers);
    jfrf_free(context, numbers);
}

JFRF_INLINE uint32_t step_at(const struct collapser *c, const struct sampled_stack *stack,
                             size_t level)
{
    if (level < stack->depth)
        return c->steps.items[stack->frames[stack->depth - 1 - level]];
    return level == stack->depth ? stack->class_step : 0;
}

/* A three-way quicksort. Most stacks under one caller go on alike, and then it takes one pass. */
static void sort_items(struct item *items, size_t count, uint64_t random)
{
    while (count > 1) {
        random = random * 6364136223846793005 + 1;
        uint32_t pivot = items[(random >> 32) * count >> 32].step >> TIER_BITS;
        size_t less = 0, more = count;
        for (size_t i = 0; i < more;) {
            struct item item = items[i];
            uint32_t label = item.step >> TIER_BITS;
            size_t to = label < pivot ? less++ : label > pivot ? --more : i;
            items[i] = items[to];
            items[to] = item;
            i += label <= pivot;
        }
        sort_items(items, less, random);
        items += more;
        count -= more;
    }
}

static void open_branch(struct collapser *c, size_t first, size_t end, size_t level)
{
    struct item *items = c->items.items;
    for (size_t i = first; i < end; i++)
        items[i].step = step_at(c, &c->stacks.items[items[i].stack], level);
    sort_items(items + first, end - first, c->w->context.seed);
    (void)JFRF_PUSH(&c->w->context, c->branches, (struct branch){first, end, level, c->line.count});
}

static enum tier prevailing(const uint64_t *by_tier, uint64_t total)
{
    return by_tier[INLINED] * 3 >= total       ? INLINED
           : by_tier[C1] * 2 >= total          ? C1
           : by_tier[INTERPRETED] * 2 >= total ? INTERPRETED
                                               : COMPILED;
}

JFRF_INLINE void put_frame(struct collapser *c, struct jfrf_buffer *out, uint32_t step,
                           enum tier tier)
{
    static const char suffixes[][6] = {"_[j];", "_[0];", "_[i];", "_[1];", "_[k];"};
    const struct label *label = &c->labels.items[(step >> TIER_BITS) - 1];
    jfrf_put(out, label->text.bytes, label->text.size);
    if (label->code == OTHER)
        jfrf_put_char(out, ';');
    else
        jfrf_put(out, suffixes[label->code == KERNEL ? TIERS : tier], sizeof *suffixes - 1);
}

/* Writes the line so far, then what is left of `rest`, which may be NULL. */
static void write_line(struct collapser *c, const struct sampled_stack *rest, size_t level,
                       uint64_t value)
{
    struct jfrf_buffer *out = &c->w->out;
    jfrf_put(out, c->line.items, c->line.count);
    for (uint32_t step; rest && (step = step_at(c, rest, level)); level++)
        put_frame(c, out, step, step & (TIERS - 1));
    if (out->count)
        out->items[out->count - 1] = ' ';
    jfrf_put_decimal(out, value);
    jfrf_put_char(out, '\n');
    jfrf_writer_pump(c->w);
}

/* Takes the next group of stacks that share a frame at the branch's level. */
static void follow_branch(struct collapser *c, struct branch *branch)
{
    const struct item *items = c->items.items;
    size_t first = branch->next, end = first;
    uint32_t step = items[first].step;
    uint64_t by_tier[TIERS] = {0}, total = 0;
    for (; end < branch->end && items[end].step >> TIER_BITS == step >> TIER_BITS; end++) {
        uint64_t value = c->stacks.items[items[end].stack].value;
        by_tier[items[end].step & (TIERS - 1)] += value;
        total += value;
    }
    branch->next = end;
    c->line.count = branch->prefix_size;
    if (!step || end - first == 1) {
        write_line(c, step ? &c->stacks.items[items[first].stack] : NULL, branch->level, total);
        return;
    }
    put_frame(c, &c->line, step, prevailing(by_tier, total));
    open_branch(c, first, end, branch->level + 1);
}

/* jfrconv marks an allocation that gives no TLAB size as one outside a TLAB. */
static bool lacks_tlabs(const jfrf_profile *profile)
{
    bool is_sampled = false, has_tlabs = false;
    JFRF_EACH(sampler, profile->view.samplers) {
        is_sampled |= sampler->is_used && jfrf_equal(sampler->event, "jdk.ObjectAllocationSample");
        has_tlabs |=
            sampler->is_used && jfrf_equal(sampler->event, "jdk.ObjectAllocationInNewTLAB");
    }
    return is_sampled && !has_tlabs;
}

void jfrf_write_collapsed(struct jfrf_writer *w, const jfrf_profile *profile)
{
    struct jfrf_context *context = &w->context;
    struct collapser c = {w, &profile->symbols, .line.context = context,
                          .lacks_tlabs = lacks_tlabs(profile)};
    JFRF_EACH(frame, profile->symbols.frames)
        (void)JFRF_PUSH(context, c.steps, add_frame(&c, &frame->key));
    JFRF_EACH(cell, profile->samples.cells)
        add_stack(&c, cell);
    sort_labels(&c);
    c.line.count = 0;
    if (c.items.count && !jfrf_stopped(context))
        open_branch(&c, 0, c.items.count, 0);
    while (c.branches.count && !jfrf_stopped(context)) { /* stacks are too deep for recursion */
        struct branch *branch = &c.branches.items[c.branches.count - 1];
        if (branch->next < branch->end)
            follow_branch(&c, branch);
        else
            c.branches.count--;
    }
    jfrf_interned_release(context, &c.texts);
    JFRF_RELEASE(context, c.labels);
    JFRF_RELEASE(context, c.steps);
    JFRF_RELEASE(context, c.stacks);
    JFRF_RELEASE(context, c.items);
    JFRF_RELEASE(context, c.branches);
    jfrf_buffer_release(&c.line);
}
