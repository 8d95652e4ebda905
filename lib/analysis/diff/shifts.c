#include "analysis/diff/shifts.h"

#include "analysis/crowding.h"
#include "analysis/diff/shares.h"
#include "analysis/diff/totals.h"
#include "request/own_code.h"

/* The ways to divide samples among the user's code. A true change shows in all three. An edit
 * further up a file moves only the lines, and a shift within a line only the calls. */
enum view { BY_LINE, BY_CALL, BY_METHOD, VIEWS };

struct jfrf_own_place {
    struct place_key {
        uint32_t view, method;
        int64_t detail; /* the line, the method that is called, or 0 */
    } key;
    jfrf_amount amounts[JFRF_SIDES];
    jfrf_amount traders[JFRF_SIDES]; /* of a method: its partners that moved the other way */
    double subject_move;             /* the part of the current subject's that is here */
    bool is_own;                     /* and not the best that a stack without the user's code has */
};

struct jfrf_placed_stack {
    enum jfrf_side side;
    struct jfrf_stack frames;
    size_t site; /* the frame of the user's line */
    double move; /* its share, negative before */
    uint32_t places[VIEWS];
};

/* Two methods between which samples can shift, the lower id first. */
struct partners {
    struct {
        uint32_t first, second;
    } key;
};

struct placing {
    struct jfrf_shifts *shifts;
    struct jfrf_context *context;
    JFRF_TABLE(struct partners) partners;
    JFRF_ARRAY(struct jfrf_frame_key) frames; /* of the current stack, root first */
};

static void add_partners(struct placing *p, uint32_t a, uint32_t b)
{
    const struct partners partners = {{JFRF_MIN(a, b), JFRF_MAX(a, b)}};
    if (a != b)
        (void)JFRF_FIND_OR_ADD(p->context, p->partners, &partners.key);
}

/* Where the writer does not tell what is inlined, any compiled method may be, in its caller. */
static void add_inliners(struct placing *p, enum jfrf_side side, struct jfrf_site_frames site)
{
    struct jfrf_stack_pair *pair = p->shifts->pair;
    const struct jfrf_symbols *symbols = &pair->sides[side].profile->symbols;
    const uint32_t method = jfrf_paired_method(pair, side, site.line->method);
    for (const struct jfrf_frame_key *frame = site.line;
         frame > p->frames.items && jfrf_kind_at(symbols, frame->type) == JFRF_INLINED; frame--)
        add_partners(p, method, jfrf_paired_method(pair, side, frame[-1].method));
    if (site.caller && !jfrf_records(pair->sides[side].recording, JFRF_INLINED) &&
        jfrf_kind_at(symbols, site.line->type) == JFRF_JIT_COMPILED)
        add_partners(p, method, jfrf_paired_method(pair, side, site.caller->method));
}

static void place_stack(struct placing *p, enum jfrf_side side, struct jfrf_site_rule *rule,
                        const struct jfrf_count *count)
{
    struct jfrf_shifts *s = p->shifts;
    const struct jfrf_stack stack = jfrf_stack_at(rule->symbols, (uint32_t)count->key.symbol);
    if (!stack.depth || !JFRF_RESERVE(p->context, p->frames, stack.depth))
        return;
    struct jfrf_frame_key *leaf = &p->frames.items[stack.depth - 1];
    for (size_t i = 0; i < stack.depth; i++)
        *(leaf - i) = *jfrf_frame_at(rule->symbols, stack.frames[i]);
    struct jfrf_site_frames site =
        jfrf_choose_site(rule, p->frames.items, stack.depth, JFRF_OUTERMOST_CALLEE);
    site.line = site.line ? site.line : leaf;
    add_inliners(p, side, site);

    const double share = jfrf_paired_share(s->pair, side, count->amount);
    struct jfrf_placed_stack placed = {side, stack, (size_t)(leaf - site.line),
                                       .move = side == JFRF_AFTER ? share : -share};
    const int64_t details[VIEWS] = {
        [BY_LINE] = site.line->line,
        [BY_CALL] = site.line < leaf ? jfrf_paired_method(s->pair, side, site.line[1].method) : 0};
    for (enum view view = BY_LINE; view < VIEWS; view++) {
        const struct place_key key = {view, jfrf_paired_method(s->pair, side, site.line->method),
                                      details[view]};
        placed.places[view] = JFRF_FIND_OR_ADD(p->context, s->places, &key);
        if (placed.places[view] == JFRF_NONE)
            return;
        jfrf_amount_add(&s->places.items[placed.places[view]].amounts[side], count->amount);
        s->places.items[placed.places[view]].is_own = site.is_own;
    }
    (void)JFRF_PUSH(p->context, s->stacks, placed);
}

/* A load test is often in another package than the code that it drives, so none is preferred. */
static void place_side(struct placing *p, enum jfrf_side side)
{
    const struct jfrf_run_stacks *run = &p->shifts->pair->sides[side];
    struct jfrf_site_rule rule = {p->context, &run->profile->symbols, &run->profile->request,
                                  .main_package = ""};
    JFRF_EACH(count, run->stacks)
        place_stack(p, side, &rule, count);
    JFRF_RELEASE(p->context, rule.origins);
}

static const char *past_number(const char *text)
{
    return text + strspn(text, "0123456789");
}

/* The same but for the compiler's numbers, as in `lambda$main$2` and `Shop$1`. */
static bool is_renumbering(const char *a, const char *b)
{
    while (*a && *a == *b) {
        const bool is_numbered = *a++ == '$';
        b++;
        if (is_numbered) {
            a = past_number(a);
            b = past_number(b);
        }
    }
    return *a == *b;
}

/* A new lambda or anonymous class renumbers those that follow it, and one name falls out of use. */
static void add_renumbered(struct placing *p)
{
    const struct jfrf_shifts *s = p->shifts;
    JFRF_EACH(gone, s->places) {
        const double move = jfrf_paired_move(s->pair, gone->amounts).size;
        if (gone->key.view != BY_METHOD || jfrf_distance(move, 0) < JFRF_LEAST_MOVE / 5 ||
            (gone->amounts[JFRF_BEFORE].count && gone->amounts[JFRF_AFTER].count))
            continue;
        const jfrf_row a = jfrf_paired_row(s->pair, gone->key.method);
        JFRF_EACH(other, s->places) {
            const jfrf_row b = jfrf_paired_row(s->pair, other->key.method);
            if (other->key.view == BY_METHOD && is_renumbering(a.name, b.name) &&
                is_renumbering(a.class_name, b.class_name) &&
                !(jfrf_equal(a.name, b.name) && jfrf_equal(a.class_name, b.class_name)))
                add_partners(p, gone->key.method, other->key.method);
        }
    }
}

static struct jfrf_own_place *place_of_method(const struct jfrf_shifts *s, uint32_t method)
{
    const struct place_key key = {BY_METHOD, method, 0};
    const uint32_t id = JFRF_FIND(s->pair->context, s->places, &key);
    return id == JFRF_NONE ? NULL : &s->places.items[id];
}

static void find_traders(const struct placing *p)
{
    const struct jfrf_stack_pair *pair = p->shifts->pair;
    JFRF_EACH(partners, p->partners) {
        struct jfrf_own_place *a = place_of_method(p->shifts, partners->key.first),
                              *b = place_of_method(p->shifts, partners->key.second);
        if (!a || !b ||
            jfrf_paired_move(pair, a->amounts).size * jfrf_paired_move(pair, b->amounts).size >= 0)
            continue;
        for (enum jfrf_side side = JFRF_BEFORE; side < JFRF_SIDES; side++) {
            jfrf_amount_add(&a->traders[side], b->amounts[side]);
            jfrf_amount_add(&b->traders[side], a->amounts[side]);
        }
    }
}

static void place_stacks(struct jfrf_shifts *s)
{
    struct placing p = {s, .context = s->pair->context};
    place_side(&p, JFRF_BEFORE);
    place_side(&p, JFRF_AFTER);
    if (!jfrf_stopped(p.context)) {
        add_renumbered(&p);
        find_traders(&p);
    }
    JFRF_TABLE_RELEASE(p.context, p.partners);
    JFRF_RELEASE(p.context, p.frames);
}

/* The share of most of a profile has little room to move, so its amount in a second tells too. Of
 * the side that has more, this is the share that the other lacks. */
static double change_in_rate(const struct jfrf_stack_pair *pair,
                             const jfrf_amount amounts[JFRF_SIDES])
{
    double shares[JFRF_SIDES], rates[JFRF_SIDES];
    for (enum jfrf_side side = JFRF_BEFORE; side < JFRF_SIDES; side++) {
        const int64_t ms = pair->sides[side].recording->duration_ms;
        shares[side] = jfrf_paired_share(pair, side, amounts[side]);
        if (shares[side] < 0.5 || ms <= 0 || amounts[side].count < JFRF_HANDFUL)
            return 0;
        rates[side] = (double)amounts[side].weight / (double)ms;
    }
    const struct jfrf_run_stacks *a = &pair->sides[JFRF_BEFORE], *b = &pair->sides[JFRF_AFTER];
    if (!jfrf_has_moved(rates[JFRF_BEFORE], rates[JFRF_AFTER], 0) ||
        jfrf_is_by_crowding(a->profile, b->profile, rates[JFRF_BEFORE], rates[JFRF_AFTER]) ||
        !jfrf_direction_in(b->profile->main->measure.unit, a->recording, b->recording,
                           amounts[JFRF_BEFORE], amounts[JFRF_AFTER]))
        return 0;
    const double rise = rates[JFRF_AFTER] - rates[JFRF_BEFORE];
    const enum jfrf_side more = rise > 0 ? JFRF_AFTER : JFRF_BEFORE;
    return rise / rates[more] * shares[more];
}

/* How far a method's share can move by the change in some code that calls it, or 0 if that code is
 * unchanged. It is further than the code's own share moves, since the rest of that is diluted. */
static double change_in(const struct jfrf_stack_pair *pair, const jfrf_amount amounts[JFRF_SIDES])
{
    const struct jfrf_move move = jfrf_paired_move(pair, amounts);
    if (jfrf_distance(move.size, 0) < JFRF_LEAST_MOVE || jfrf_is_noise(move.size, move.variance))
        return change_in_rate(pair, amounts);
    const enum jfrf_side less = move.size > 0 ? JFRF_BEFORE : JFRF_AFTER;
    return move.size / (1 - jfrf_paired_share(pair, less, amounts[less]));
}

/* As much of a move as lies between 0 and `bound`. */
static double within(double move, double bound)
{
    return move * bound <= 0 ? 0 : move * move < bound * bound ? move : bound;
}

/* The part of the subject's move that a method only traded with its partners. */
static double traded_at(const struct jfrf_stack_pair *pair, const struct jfrf_own_place *place)
{
    jfrf_amount together[JFRF_SIDES] = {place->amounts[JFRF_BEFORE], place->amounts[JFRF_AFTER]};
    jfrf_amount_add(&together[JFRF_BEFORE], place->traders[JFRF_BEFORE]);
    jfrf_amount_add(&together[JFRF_AFTER], place->traders[JFRF_AFTER]);
    const double own = jfrf_paired_move(pair, place->amounts).size;
    if (change_in(pair, together) * own > 0)
        return 0;
    return within(place->subject_move, within(own, -jfrf_paired_move(pair, place->traders).size));
}

/* The part of the subject's move at a place that is a shift, and the variance that the rest has
 * from the place's own. */
static struct jfrf_move shift_at(const struct jfrf_stack_pair *pair,
                                 const struct jfrf_own_place *place)
{
    if (place->key.view == BY_METHOD)
        return (struct jfrf_move){traded_at(pair, place), 0};
    const struct jfrf_move own = jfrf_paired_move(pair, place->amounts);
    const double change = change_in(pair, place->amounts),
                 rest = within(place->subject_move, change != 0 ? change : own.size),
                 shift = place->subject_move - rest;
    const bool is_by_chance = change == 0 && rest != 0 && jfrf_distance(shift, 0) > 1e-9;
    return (struct jfrf_move){shift, is_by_chance ? own.variance : 0};
}

static bool is_in_row(const struct jfrf_symbols *symbols, const struct jfrf_frame_key *frame,
                      const jfrf_row *row, jfrf_grouping by)
{
    const struct jfrf_method_key *method = jfrf_method_at(symbols, frame->method);
    const char *class_name = jfrf_name_at(symbols, method->class_name);
    if (by == JFRF_BY_CLASS)
        return jfrf_equal(class_name, row->name);
    if (by == JFRF_BY_PACKAGE)
        return jfrf_starts_with(class_name, row->name) &&
               strrchr(class_name, '.') == class_name + strlen(row->name);
    return (by != JFRF_BY_LINE || frame->line == row->line) &&
           jfrf_equal(jfrf_name_at(symbols, method->name), row->name) &&
           jfrf_equal(class_name, row->class_name) &&
           jfrf_equal(jfrf_name_at(symbols, method->descriptor), row->descriptor);
}

/* The innermost frame by which a stack belongs to the subject, or SIZE_MAX. */
static size_t find_subject(const struct jfrf_shifts *s, const struct jfrf_placed_stack *stack,
                           struct jfrf_shift_subject subject)
{
    const struct jfrf_symbols *symbols = &s->pair->sides[stack->side].profile->symbols;
    for (size_t i = 0; i < (subject.is_total ? stack->frames.depth : 1); i++) {
        const struct jfrf_frame_key *frame = jfrf_frame_at(symbols, stack->frames.frames[i]);
        if (subject.row ? is_in_row(symbols, frame, subject.row, subject.by)
                        : jfrf_equal(subject.type->id,
                                     jfrf_type_table_at(&symbols->types, frame->type)->id))
            return i;
    }
    return SIZE_MAX;
}

static const char *name_line(struct jfrf_shifts *s, const struct jfrf_own_place *line,
                             struct jfrf_shift_subject subject)
{
    s->site.context = s->pair->context;
    jfrf_buffer_reset(&s->site);
    JFRF_EACH(stack, s->stacks) {
        if (&s->places.items[stack->places[BY_LINE]] != line)
            continue;
        const struct jfrf_symbols *symbols = &s->pair->sides[stack->side].profile->symbols;
        const struct jfrf_frame_key *frame =
            jfrf_frame_at(symbols, stack->frames.frames[stack->site]);
        if (subject.row && !is_in_row(symbols, frame, subject.row, subject.by))
            jfrf_put_short_method(&s->site, symbols, frame->method, frame->line);
        break;
    }
    return jfrf_buffer_text(&s->site);
}

/* Divides the subject's move among the places, and tells whether it has a line of the user's. */
static bool place_subject(struct jfrf_shifts *s, struct jfrf_shift_subject subject)
{
    bool is_own = false;
    JFRF_EACH(place, s->places)
        place->subject_move = 0;
    JFRF_EACH(stack, s->stacks) {
        const size_t frame = find_subject(s, stack, subject);
        is_own |= frame == stack->site;
        /* A method of the user's own that changes its type does not shift, but it may trade. */
        const enum view first = !subject.row && !stack->site ? BY_METHOD : BY_LINE;
        for (enum view view = first; view < VIEWS && frame != SIZE_MAX; view++)
            s->places.items[stack->places[view]].subject_move += stack->move;
    }
    return is_own;
}

struct jfrf_true_move jfrf_discount_shifts(struct jfrf_shifts *s, struct jfrf_shift_subject subject,
                                           struct jfrf_move move)
{
    if (!s->stacks.count)
        place_stacks(s);
    struct jfrf_true_move result = {move, .is_own = place_subject(s, subject)};

    struct jfrf_move shifts[VIEWS] = {0};
    const struct jfrf_own_place *line = NULL;
    double most = 0;
    JFRF_EACH(place, s->places) {
        if (place->subject_move == 0)
            continue;
        const struct jfrf_move shift = shift_at(s->pair, place);
        shifts[place->key.view].size += shift.size;
        shifts[place->key.view].variance += shift.variance;
        const double along = (place->subject_move - shift.size) * move.size;
        if (place->key.view == BY_LINE && place->is_own && along > most) {
            line = place;
            most = along;
        }
    }
    for (const struct jfrf_move *shift = shifts; shift < shifts + VIEWS; shift++) {
        result.move.size = within(result.move.size, move.size - shift->size);
        result.move.variance = JFRF_MAX(result.move.variance, shift->variance);
    }
    result.site = name_line(s, line, subject);
    return result;
}

struct jfrf_grown_caller jfrf_most_grown_caller(struct jfrf_shifts *s)
{
    if (!s->stacks.count)
        place_stacks(s);
    struct jfrf_grown_caller most = {0};
    JFRF_EACH(place, s->places) {
        if (place->key.view != BY_METHOD || !place->is_own)
            continue;
        struct jfrf_move move = jfrf_paired_move(s->pair, place->amounts);
        place->subject_move = move.size;
        move.size -= traded_at(s->pair, place);
        if (move.size > most.move.size && !jfrf_is_noise(move.size, move.variance))
            most = (struct jfrf_grown_caller){place->key.method, place->amounts, move};
    }
    return most;
}

void jfrf_shifts_release(struct jfrf_shifts *s)
{
    JFRF_TABLE_RELEASE(s->pair->context, s->places);
    JFRF_RELEASE(s->pair->context, s->stacks);
    JFRF_RELEASE(s->pair->context, s->site);
}
