/* A tree grows widest box first, until it has used up its bytes. Each box owns a range of the
 * stacks, which is split among its children only if the box is kept, so frames that the page has
 * no room for are never read. */
#include "output/html/flame.h"

#include "base/quantity.h"
#include "output/json/writer.h"

enum {
    TREE_BYTES = 3 << 20, /* with the names that it brings */
    KEYS = 2 * 2 * JFRF_FLAME_TYPES * JFRF_FLAME_TYPES,
    PREFETCH_DISTANCE = 12
};

/* How a frame is drawn. Name 0 marks the end of a stack. */
struct look {
    uint32_t name;
    uint8_t type;
};

struct stack {
    const uint32_t *frames;
    uint64_t weight;
    uint32_t depth;
    struct look look; /* of the frame that it has got to */
    uint8_t side, leaf_type;
    bool is_truncated;
};

struct box {
    double width;
    uint32_t begin, end; /* its stacks */
    uint32_t level, parent, name;
};

struct name_use {
    uint32_t stacks; /* while a box is split: how many go to this name, and then where */
    uint32_t number; /* in the output; 0 until it is used */
};

struct flame {
    struct jfrf_writer *writer;
    struct jfrf_context *context;
    const struct jfrf_flame_subject *subject;
    struct jfrf_interned names;
    JFRF_ARRAY(struct name_use) uses;
    jfrf_ids used_names, child_names;
    JFRF_ARRAY(struct look) looks[2];
    struct look truncation;
    JFRF_ARRAY(struct stack) stacks, spare;
    JFRF_ARRAY(struct box) heap;
    uint64_t wholes[2];
    uint64_t unit; /* divides every weight, which shortens the page */
    bool is_reversed;
};

static uint32_t add_name(struct flame *f, const char *text)
{
    text = *text ? text : JFRF_UNKNOWN_NAME;
    uint32_t name = jfrf_intern(f->context, &f->names, text, strlen(text));
    return JFRF_EXTEND(f->context, f->uses, (size_t)name + 1) ? name : 0;
}

static uint8_t type_number(const struct jfrf_flame_subject *subject, const jfrf_frame_type *type)
{
    for (size_t i = 0; i < subject->type_count; i++)
        if (jfrf_equal(subject->types[i]->id, type->id))
            return (uint8_t)i;
    return (uint8_t)type->kind;
}

static void add_looks(struct flame *f, uint8_t side, const struct jfrf_symbols *symbols)
{
    jfrf_ids names = {0}, types = {0};
    uint64_t bytes = 0;
    for (uint32_t method = 0; method < symbols->methods.count; method++) {
        jfrf_put_method(jfrf_buffer_reset(&f->writer->scratch), symbols, method);
        if (!jfrf_writer_allows(f->writer, bytes += f->writer->scratch.count,
                                symbols->methods.count))
            break;
        (void)JFRF_PUSH(f->context, names, add_name(f, jfrf_buffer_text(&f->writer->scratch)));
    }
    for (size_t type = 0; type < jfrf_type_table_count(&symbols->types); type++)
        (void)JFRF_PUSH(f->context, types,
                        type_number(f->subject, jfrf_type_table_at(&symbols->types, type)));
    JFRF_EACH(frame, symbols->frames)
        if (frame->key.method < names.count && frame->key.type < types.count)
            (void)JFRF_PUSH(f->context, f->looks[side],
                            (struct look){names.items[frame->key.method],
                                          (uint8_t)types.items[frame->key.type]});
    JFRF_RELEASE(f->context, names);
    JFRF_RELEASE(f->context, types);
}

static uint64_t common_divisor(uint64_t a, uint64_t b)
{
    return b ? common_divisor(b, a % b) : a;
}

static void add_stacks(struct flame *f, uint8_t side, const jfrf_profile *profile)
{
    JFRF_EACH(group, profile->main->samples.groups) {
        struct jfrf_stack stack = jfrf_stack_at(&profile->symbols, group->key.stack);
        if (!stack.depth || !group->amount.weight || jfrf_stopped(f->context))
            continue;
        f->wholes[side] += group->amount.weight;
        f->unit = common_divisor(group->amount.weight, f->unit);
        (void)JFRF_PUSH(f->context, f->stacks,
                        (struct stack){.frames = stack.frames,
                                       .weight = group->amount.weight,
                                       .depth = (uint32_t)stack.depth,
                                       .side = side,
                                       .leaf_type = f->looks[side].items[stack.frames[0]].type,
                                       .is_truncated = stack.is_truncated});
    }
}

/* Ties go by position and text, never by an id, which depends on the order of reading. */
static bool comes_first(const struct flame *f, const struct box *a, const struct box *b)
{
    if (a->width != b->width)
        return a->width > b->width;
    if (a->parent != b->parent)
        return a->parent > b->parent;
    return strcmp(jfrf_interned_at(&f->names, a->name).bytes,
                  jfrf_interned_at(&f->names, b->name).bytes) < 0;
}

static void push_box(struct flame *f, struct box box)
{
    uint64_t weights[2] = {0};
    for (size_t i = box.begin; i < box.end; i++)
        weights[f->stacks.items[i].side] += f->stacks.items[i].weight;
    box.width =
        JFRF_MAX(jfrf_share(weights[0], f->wholes[0]), jfrf_share(weights[1], f->wholes[1]));
    if (!JFRF_PUSH(f->context, f->heap, box))
        return;
    struct box *heap = f->heap.items;
    size_t at = f->heap.count - 1;
    for (; at && comes_first(f, &box, &heap[(at - 1) / 2]); at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = box;
}

static struct box pop_box(struct flame *f)
{
    struct box *heap = f->heap.items, widest = heap[0], last = heap[--f->heap.count];
    size_t at = 0;
    for (size_t child; (child = 2 * at + 1) < f->heap.count; at = child) {
        child += child + 1 < f->heap.count && comes_first(f, &heap[child + 1], &heap[child]);
        if (!comes_first(f, &heap[child], &last))
            break;
        heap[at] = heap[child];
    }
    heap[at] = last;
    return widest;
}

/* Where a stack's frame of this level is. A truncated stack has one more, at `depth`. */
static uint32_t frame_index(const struct flame *f, const struct stack *stack, uint32_t level)
{
    uint32_t length = stack->depth + stack->is_truncated;
    return level >= length ? JFRF_NONE : f->is_reversed ? level : length - 1 - level;
}

/* Moves a box's stacks on by a frame, adds up its parts, and counts the stacks of each child. */
static void advance(struct flame *f, const struct box *box, uint64_t *parts)
{
    size_t types = f->subject->type_count;
    for (size_t i = box->begin; i < box->end; i++) {
        if (i + PREFETCH_DISTANCE < box->end) {
            const struct stack *ahead = &f->stacks.items[i + PREFETCH_DISTANCE];
            uint32_t index = frame_index(f, ahead, box->level);
            __builtin_prefetch(ahead->frames + JFRF_MIN(index, ahead->depth));
        }
        struct stack *stack = &f->stacks.items[i];
        uint32_t index = frame_index(f, stack, box->level);
        size_t group = stack->side * 2U + (index == JFRF_NONE);
        size_t type = box->level ? stack->look.type : stack->leaf_type;
        parts[(group * types + stack->leaf_type) * types + type] += stack->weight;
        stack->look = index < stack->depth    ? f->looks[stack->side].items[stack->frames[index]]
                      : index == stack->depth ? f->truncation
                                              : (struct look){0};
        if (!f->uses.items[stack->look.name].stacks++)
            (void)JFRF_PUSH(f->context, f->child_names, stack->look.name);
    }
}

/* A counting sort of the box's stacks, by the name that each has got to. */
static void split(struct flame *f, const struct box *box, uint32_t number)
{
    struct name_use *uses = f->uses.items;
    if (f->child_names.count > 1) {
        uint32_t next = 0;
        JFRF_EACH(name, f->child_names) {
            uint32_t count = uses[*name].stacks;
            uses[*name].stacks = next;
            next += count;
        }
        struct stack *stacks = f->stacks.items + box->begin;
        for (size_t i = 0; i < next; i++)
            f->spare.items[uses[stacks[i].look.name].stacks++] = stacks[i];
        memcpy(stacks, f->spare.items, next * sizeof *stacks);
    }
    uint32_t begin = box->begin;
    JFRF_EACH(name, f->child_names) {
        uint32_t end = box->begin + uses[*name].stacks;
        if (*name)
            push_box(f, (struct box){0, begin, end, box->level + 1, number, *name});
        uses[*name].stacks = 0;
        begin = end;
    }
    f->child_names.count = 0;
}

static void put_number(struct jfrf_buffer *out, uint64_t number)
{
    jfrf_put_char(out, ',');
    jfrf_put_decimal(out, number);
}

/* Returns the bytes that the box adds to the page. */
static size_t write_box(struct flame *f, const struct box *box, uint32_t number)
{
    uint64_t parts[KEYS];
    size_t keys = 4 * f->subject->type_count * f->subject->type_count, part_count = 0;
    memset(parts, 0, keys * sizeof *parts);
    advance(f, box, parts);
    for (size_t key = 0; key < keys; key++)
        part_count += parts[key] != 0;

    size_t name_bytes = 0;
    struct name_use *use = &f->uses.items[box->name];
    if (!use->number && JFRF_PUSH(f->context, f->used_names, box->name)) {
        use->number = (uint32_t)f->used_names.count;
        name_bytes = jfrf_interned_at(&f->names, box->name).size;
    }
    struct jfrf_buffer *out = &f->writer->out;
    size_t start = out->count;
    jfrf_put_text(out, number ? "," : "");
    jfrf_put_decimal(out, number - box->parent);
    put_number(out, use->number - 1);
    put_number(out, part_count);
    for (size_t key = 0; key < keys; key++) {
        if (parts[key]) {
            put_number(out, key);
            put_number(out, parts[key] / f->unit);
        }
    }
    return out->count - start + name_bytes;
}

static void write_tree(struct flame *f, const char *key, bool is_reversed)
{
    f->is_reversed = is_reversed;
    f->heap.count = 0;
    push_box(f, (struct box){.end = (uint32_t)f->stacks.count, .name = add_name(f, "all")});
    jfrf_json_open(f->writer, key, '{');
    jfrf_json_open(f->writer, "boxes", '[');
    size_t bytes = 0;
    for (uint32_t number = 0; f->heap.count && bytes < TREE_BYTES && jfrf_writer_pump(f->writer);
         number++) {
        struct box box = pop_box(f);
        bytes += write_box(f, &box, number);
        if (!jfrf_stopped(f->context))
            split(f, &box, number);
    }
    jfrf_json_close(f->writer, ']');
    /* The widest box that was left out, in millionths of the whole and rounded up. */
    jfrf_json_item(f->writer, "merged_ppm",
                   cJSON_CreateNumber(f->heap.count ? (int)(f->heap.items->width * 1e6) + 1 : 0));
    jfrf_json_close(f->writer, '}');
}

static void write_document(struct flame *f)
{
    struct jfrf_writer *w = f->writer;
    jfrf_json_begin(w, "jfrframes-flame/1");
    jfrf_json_item(w, "types", cJSON_CreateNumber((double)f->subject->type_count));
    jfrf_json_item(w, "unit", cJSON_CreateNumber((double)f->unit));
    write_tree(f, "callees", false);
    write_tree(f, "callers", true);
    jfrf_json_open(w, "names", '[');
    JFRF_EACH(name, f->used_names)
        jfrf_json_item(w, NULL,
                       cJSON_CreateStringReference(jfrf_interned_at(&f->names, *name).bytes));
    jfrf_json_close(w, ']');
    jfrf_json_end(w);
}

void jfrf_write_flame(struct jfrf_writer *w, const struct jfrf_flame_subject *subject)
{
    struct flame f = {.writer = w, .context = &w->context, .subject = subject};
    f.truncation = (struct look){add_name(&f, "[truncated]"), JFRF_UNKNOWN};
    for (uint8_t side = 0; side < 2 && subject->profiles[side]; side++) {
        add_looks(&f, side, &subject->profiles[side]->symbols);
        add_stacks(&f, side, subject->profiles[side]);
    }
    if (JFRF_RESERVE(f.context, f.spare, f.stacks.count) && !jfrf_stopped(f.context))
        write_document(&f);
    jfrf_interned_release(f.context, &f.names);
    JFRF_RELEASE(f.context, f.uses);
    JFRF_RELEASE(f.context, f.used_names);
    JFRF_RELEASE(f.context, f.child_names);
    JFRF_RELEASE(f.context, f.looks[0]);
    JFRF_RELEASE(f.context, f.looks[1]);
    JFRF_RELEASE(f.context, f.stacks);
    JFRF_RELEASE(f.context, f.spare);
    JFRF_RELEASE(f.context, f.heap);
}
