/* Counts the stacks that pass through the inspected methods, by caller, callee, line and site. */
#include "analysis/method/inspection.h"

enum { WHOLE_METHOD = JFRF_PLACE_KINDS };

struct place {
    struct place_key {
        uint32_t method; /* its position in the inspection */
        uint32_t kind;
        uint32_t other; /* the method at the other end of a call */
        int32_t number; /* a line, or a site's bytecode index */
    } key;
    int32_t line;
    const struct jfrf_group *counted_in; /* so that recursion counts once */
};

struct share {
    struct share_key {
        uint32_t place, is_total, type;
    } key;
    jfrf_type_amount value;
};

struct counter {
    struct jfrf_inspection *inspection;
    struct jfrf_context *context;
    const struct jfrf_symbols *symbols;
    const struct jfrf_group *group;
    JFRF_TABLE(struct place) places;
    JFRF_TABLE(struct share) shares;
};

static void add_share(struct counter *c, struct share_key key)
{
    uint32_t id = JFRF_FIND_OR_ADD(c->context, c->shares, &key);
    if (id == JFRF_NONE)
        return;
    c->shares.items[id].value.type = jfrf_type_table_at(&c->symbols->types, key.type);
    jfrf_amount_add(&c->shares.items[id].value.amount, c->group->amount);
}

static void count(struct counter *c, struct place_key key, int32_t line, uint32_t type,
                  bool is_leaf)
{
    uint32_t id = JFRF_FIND_OR_ADD(c->context, c->places, &key);
    if (id == JFRF_NONE)
        return;
    struct place *place = &c->places.items[id];
    place->line = JFRF_MAX(place->line, line); /* versions of a class may disagree */
    if (place->counted_in == c->group)
        return;
    place->counted_in = c->group;
    add_share(c, (struct share_key){id, true, type});
    if (is_leaf)
        add_share(c, (struct share_key){id, false, type});
}

static void count_frame(struct counter *c, uint32_t method, struct jfrf_stack stack, size_t at)
{
    const struct jfrf_frame_key *frame = jfrf_frame_at(c->symbols, stack.frames[at]);
    int32_t line = frame->line;
    count(c, (struct place_key){method, WHOLE_METHOD, 0, 0}, 0, frame->type, at == 0);
    if (line)
        count(c, (struct place_key){method, JFRF_PLACE_LINE, 0, line}, line, frame->type, at == 0);
    if (frame->bci >= 0 && jfrf_method_at(c->symbols, frame->method)->descriptor)
        count(c, (struct place_key){method, JFRF_PLACE_SITE, 0, frame->bci}, line, frame->type,
              at == 0);
    if (at + 1 < stack.depth) {
        const struct jfrf_frame_key *caller = jfrf_frame_at(c->symbols, stack.frames[at + 1]);
        count(c, (struct place_key){method, JFRF_PLACE_CALLER, caller->method, caller->line},
              caller->line, frame->type, at == 0);
    }
    if (at) {
        const struct jfrf_frame_key *callee = jfrf_frame_at(c->symbols, stack.frames[at - 1]);
        count(c, (struct place_key){method, JFRF_PLACE_CALLEE, callee->method, line}, line,
              callee->type, at == 1);
    }
}

static int by_place_and_type(const void *a, const void *b)
{
    const struct share *x = a, *y = b;
    int order = JFRF_ORDER(x->key.place, y->key.place);
    order = order ? order : JFRF_ORDER(x->key.is_total, y->key.is_total);
    order = order ? order : JFRF_ORDER(x->value.type->kind, y->value.type->kind);
    return order ? order : strcmp(x->value.type->id, y->value.type->id);
}

/* Takes the run of sorted shares at `*next` that belongs to one mix. */
static jfrf_mix take_mix(struct counter *c, size_t *next, uint32_t place, uint32_t is_total)
{
    jfrf_type_amount *kept = c->inspection->shares;
    jfrf_mix mix = {.by_type = kept + *next};
    for (; *next < c->shares.count; ++*next, mix.type_count++) {
        const struct share *share = &c->shares.items[*next];
        if (share->key.place != place || share->key.is_total != is_total)
            break;
        kept[*next] = share->value;
        jfrf_amount_add(&mix.amount, share->value.amount);
    }
    return mix;
}

static void keep_place(struct counter *c, const struct place *place, jfrf_mix self, jfrf_mix total)
{
    const struct place_key *key = &place->key;
    struct jfrf_inspected *m = &c->inspection->methods.items[key->method];
    if (key->kind == WHOLE_METHOD) {
        m->method.self = self;
        m->method.total = total;
    } else {
        const struct jfrf_method_key *named =
            jfrf_method_at(c->symbols, key->kind <= JFRF_PLACE_CALLEE ? key->other : m->id);
        (void)JFRF_PUSH(c->context, m->places[key->kind],
                        (jfrf_place){jfrf_name_at(c->symbols, named->class_name),
                                     jfrf_name_at(c->symbols, named->name),
                                     jfrf_name_at(c->symbols, named->descriptor), place->line,
                                     key->kind == JFRF_PLACE_SITE ? key->number : -1, self, total,
                                     .instruction = ""});
    }
}

static int largest_first(const void *a, const void *b)
{
    const jfrf_place *x = a, *y = b;
    if (x->total.amount.weight != y->total.amount.weight)
        return JFRF_ORDER(y->total.amount.weight, x->total.amount.weight);
    jfrf_row first = jfrf_row_of_place(x), second = jfrf_row_of_place(y);
    return jfrf_row_order(&first, &second);
}

static int ascending(const void *a, const void *b)
{
    const jfrf_place *x = a, *y = b;
    return x->bci != y->bci ? JFRF_ORDER(x->bci, y->bci) : JFRF_ORDER(x->line, y->line);
}

static void keep_places(struct counter *c)
{
    JFRF_SORT(c->shares, by_place_and_type);
    c->inspection->shares =
        jfrf_allocate(c->context, c->shares.count + 1, sizeof(jfrf_type_amount));
    size_t next = 0;
    for (uint32_t id = 0; id < c->places.count && !jfrf_stopped(c->context); id++) {
        jfrf_mix self = take_mix(c, &next, id, false);
        keep_place(c, &c->places.items[id], self, take_mix(c, &next, id, true));
    }
    JFRF_EACH(m, c->inspection->methods)
        for (size_t kind = 0; kind < JFRF_PLACE_KINDS; kind++)
            JFRF_SORT(m->places[kind], kind <= JFRF_PLACE_CALLEE ? largest_first : ascending);
}

void jfrf_count_places(struct jfrf_inspection *inspection, const uint32_t *positions)
{
    const struct jfrf_profile *profile = inspection->profile;
    struct counter c = {inspection, &inspection->context, .symbols = &profile->symbols};
    JFRF_EACH(group, profile->main->samples.groups) {
        struct jfrf_stack stack = jfrf_stack_at(c.symbols, group->key.stack);
        c.group = group;
        for (size_t at = 0; at < stack.depth; at++) {
            uint32_t position = positions[jfrf_frame_at(c.symbols, stack.frames[at])->method];
            if (position)
                count_frame(&c, position - 1, stack, at);
        }
    }
    keep_places(&c);
    JFRF_TABLE_RELEASE(c.context, c.places);
    JFRF_TABLE_RELEASE(c.context, c.shares);
}
