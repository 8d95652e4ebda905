#include "output/html/tree.h"

static uint32_t add_method(struct jfrf_tree *t, const char *class_name, const char *name)
{
    struct jfrf_buffer *text = jfrf_buffer_reset(&t->writer->scratch);
    jfrf_put(text, class_name, strlen(class_name) + 1);
    jfrf_put_text(text, *name ? name : JFRF_UNKNOWN_NAME);
    return jfrf_dictionary_add(&t->legend->methods, jfrf_buffer_bytes(text));
}

void jfrf_tree_add_methods(struct jfrf_tree *t)
{
    const struct jfrf_symbols *symbols = t->symbols;
    t->truncated_mark = add_method(t, "", "[truncated]");
    t->stackless_mark = add_method(t, "", "[no stack]");
    uint64_t bytes = 0;
    JFRF_EACH(method, symbols->methods) {
        const struct jfrf_method_key *key = &method->key;
        (void)JFRF_PUSH(&t->writer->context, t->methods,
                        add_method(t, key->descriptor ? jfrf_name_at(symbols, key->class_name) : "",
                                   jfrf_name_at(symbols, key->name)));
        if (!jfrf_writer_allows(t->writer, bytes += t->writer->scratch.count,
                                symbols->methods.count))
            break;
    }
}

void jfrf_tree_add_stack(struct jfrf_tree *t, uint32_t id)
{
    if (!JFRF_EXTEND(&t->writer->context, t->places, (size_t)id + 1) || t->places.items[id])
        return;
    t->places.items[id] = 1;
    const struct jfrf_stack stack = jfrf_stack_at(t->symbols, id);
    (void)JFRF_PUSH(&t->writer->context, t->stacks,
                    (struct jfrf_sorted_stack){
                        .frames = stack.frames, .depth = (uint32_t)stack.depth, .value = id});
}

static uint32_t type_number(const struct jfrf_tree *t, uint32_t symbols_type)
{
    if (symbols_type < JFRF_FRAME_KINDS)
        return symbols_type;
    const jfrf_frame_type *type = jfrf_type_table_at(&t->symbols->types, symbols_type);
    for (uint32_t i = JFRF_FRAME_KINDS; i < t->legend->type_count; i++)
        if (jfrf_equal(t->legend->types[i]->id, type->id))
            return i;
    return type->kind;
}

/* Frames that look alike have one key, and keys sort by name. None is 0. */
static uint32_t key_of(const struct jfrf_tree *t, uint32_t text, uint32_t type)
{
    return t->legend->methods.ranks.items[text] * JFRF_PAGE_TYPES + type;
}

/* A stack as the page has it: one that is cut short or empty hangs from a mark. */
struct path {
    const uint32_t *frames; /* leaf first */
    uint32_t depth, length; /* without and with the mark */
    uint32_t mark;
};

static struct path path_of(const struct jfrf_tree *t, const struct jfrf_sorted_stack *stack)
{
    const uint32_t mark = !stack->depth                 ? t->stackless_mark
                          : stack->frames[stack->depth] ? t->truncated_mark
                                                        : 0;
    return (struct path){stack->frames, stack->depth, stack->depth + !!mark, mark};
}

/* The id of the frame at a level from the root, or JFRF_NONE for the mark. */
static uint32_t frame_at(const struct path *path, uint32_t level)
{
    const uint32_t index = path->length - 1 - level;
    return index < path->depth ? path->frames[index] : JFRF_NONE;
}

static uint32_t key_at(const struct jfrf_tree *t, const struct path *path, uint32_t level)
{
    const uint32_t frame = frame_at(path, level);
    return frame == JFRF_NONE ? key_of(t, path->mark, JFRF_UNKNOWN) : t->keys.items[frame];
}

static uint32_t shared_length(const struct jfrf_tree *t, const struct path *a, const struct path *b)
{
    const uint32_t most = a->mark == b->mark ? JFRF_MIN(a->length, b->length) : 0;
    uint32_t level = 0;
    while (level < most && key_at(t, a, level) == key_at(t, b, level))
        level++;
    return level;
}

/* Moves the stacks that are cut short to the end, and returns how many are not. */
static size_t put_truncated_last(struct jfrf_tree *t)
{
    size_t whole = 0;
    JFRF_EACH(stack, t->stacks) {
        if (path_of(t, stack).mark == t->truncated_mark)
            continue;
        const struct jfrf_sorted_stack other = t->stacks.items[whole];
        t->stacks.items[whole++] = *stack;
        *stack = other;
    }
    return whole;
}

void jfrf_tree_sort(struct jfrf_tree *t)
{
    struct jfrf_context *context = &t->writer->context;
    if (jfrf_stopped(context) || !t->stacks.count ||
        !JFRF_RESERVE(context, t->keys, t->symbols->frames.count))
        return;
    JFRF_EACH(frame, t->symbols->frames)
        t->keys.items[t->keys.count++] =
            key_of(t, t->methods.items[frame->key.method], type_number(t, frame->key.type));

    const uint32_t highest = (uint32_t)t->legend->methods.ranks.count * JFRF_PAGE_TYPES;
    const size_t whole = put_truncated_last(t);
    jfrf_sort_stacks(context, t->stacks.items, whole, t->keys.items, highest);
    jfrf_sort_stacks(context, t->stacks.items + whole, t->stacks.count - whole, t->keys.items,
                     highest);

    struct path last = {0};
    for (uint32_t i = 0, place = 0; i < t->stacks.count; i++) {
        const struct path path = path_of(t, &t->stacks.items[i]);
        if (path.length != last.length || shared_length(t, &path, &last) < path.length)
            place = i;
        t->places.items[t->stacks.items[i].value] = place;
        last = path;
    }
}

/* With callee 0, `number` counts the caller's callees. */
struct call {
    struct call_key {
        uint32_t caller, callee;
    } key;
    uint32_t number;
};

struct packing {
    const struct jfrf_tree *tree;
    JFRF_TABLE(struct call) seen;
    struct jfrf_buffer dropped, added, calls, methods, types;
};

static void put_frame(struct packing *p, const struct path *path, uint32_t level)
{
    const struct jfrf_tree *t = p->tree;
    struct jfrf_context *context = &t->writer->context;
    const struct call_key key = {level ? key_at(t, path, level - 1) : 0, key_at(t, path, level)};
    const uint32_t call = JFRF_FIND_OR_ADD(context, p->seen, &key);
    if (call == JFRF_NONE)
        return;
    jfrf_put_varint(&p->calls, p->seen.items[call].number);
    if (p->seen.items[call].number)
        return;
    const uint32_t all =
        JFRF_FIND_OR_ADD(context, p->seen, &(struct call_key){.caller = key.caller});
    if (all != JFRF_NONE)
        p->seen.items[call].number = ++p->seen.items[all].number;
    const uint32_t frame = frame_at(path, level);
    jfrf_dictionary_use(&t->legend->methods,
                        frame == JFRF_NONE
                            ? path->mark
                            : t->methods.items[jfrf_frame_at(t->symbols, frame)->method],
                        &p->methods);
    jfrf_put_varint(&p->types, key.callee % JFRF_PAGE_TYPES);
}

void jfrf_tree_pack(const struct jfrf_tree *t, uint32_t *numbers, struct jfrf_packer *packer,
                    cJSON *parent)
{
    struct jfrf_context *context = &t->writer->context;
    const struct jfrf_buffer empty = {.context = context};
    struct packing p = {t, .dropped = empty, empty, empty, empty, empty};
    struct path last = {0};
    for (uint32_t place = 0, number = 0; place < t->stacks.count && !jfrf_stopped(context);
         place++) {
        if (!numbers[place])
            continue;
        numbers[place] = number++;
        const struct path path = path_of(t, &t->stacks.items[place]);
        const uint32_t shared = shared_length(t, &path, &last);
        jfrf_put_varint(&p.dropped, last.length - shared);
        jfrf_put_varint(&p.added, path.length - shared);
        for (uint32_t level = shared; level < path.length; level++)
            put_frame(&p, &path, level);
        last = path;
    }
    JFRF_TABLE_RELEASE(context, p.seen);
    jfrf_pack_column(packer, parent, "dropped", &p.dropped);
    jfrf_pack_column(packer, parent, "added", &p.added);
    jfrf_pack_column(packer, parent, "calls", &p.calls);
    jfrf_pack_column(packer, parent, "methods", &p.methods);
    jfrf_pack_column(packer, parent, "types", &p.types);
}

void jfrf_tree_release(struct jfrf_tree *t)
{
    struct jfrf_context *context = &t->writer->context;
    JFRF_RELEASE(context, t->methods);
    JFRF_RELEASE(context, t->keys);
    JFRF_RELEASE(context, t->stacks);
    JFRF_RELEASE(context, t->places);
}
