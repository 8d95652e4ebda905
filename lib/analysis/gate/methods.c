/* The conditions on the share of each method that a pattern matches. */
#include "analysis/diff/shares.h"
#include "analysis/diff/shifts.h"
#include "analysis/diff/totals.h"
#include "analysis/gate/gate.h"
#include "analysis/row_name.h"

enum { MOST_NAMED = 3 };

struct method {
    jfrf_row row; /* for its names */
    bool matches;
    jfrf_amount amounts[JFRF_SIDES];
    const struct jfrf_count *last_stack; /* so that recursion counts once */
    double points;                       /* what is held against the limit */
};

struct methods {
    struct jfrf_judging *j;
    struct jfrf_stack_pair pair;
    JFRF_ARRAY(struct method) all; /* by the pair's ids, until they are sorted */
    struct jfrf_buffer text;
};

static struct method *open_method(struct methods *m, enum jfrf_side side, uint32_t frame)
{
    const struct jfrf_symbols *symbols = &m->pair.sides[side].profile->symbols;
    const uint32_t own_id = jfrf_frame_at(symbols, frame)->method,
                   id = jfrf_paired_method(&m->pair, side, own_id);
    if (!id || !JFRF_EXTEND(m->j->context, m->all, id))
        return NULL;
    struct method *method = &m->all.items[id - 1];
    if (!method->row.name) {
        method->row = jfrf_paired_row(&m->pair, id);
        jfrf_put_method(jfrf_buffer_reset(&m->text), symbols, own_id);
        method->matches =
            regexec(&m->j->condition->pattern, jfrf_buffer_text(&m->text), 0, NULL, 0) == 0;
    }
    return method;
}

/* A method that is never a leaf is opened too, since a pattern that matches it is not mistyped. */
static void count_side(struct methods *m, enum jfrf_side side)
{
    const struct jfrf_run_stacks *run = &m->pair.sides[side];
    JFRF_EACH(count, run->stacks) {
        const struct jfrf_stack stack =
            jfrf_stack_at(&run->profile->symbols, (uint32_t)count->key.symbol);
        for (size_t i = 0; i < stack.depth; i++) {
            struct method *method = open_method(m, side, stack.frames[i]);
            if (method && method->last_stack != count && (!i || m->j->condition->has_callees)) {
                jfrf_amount_add(&method->amounts[side], count->amount);
                method->last_stack = count;
            }
        }
    }
}

static double percent_of(const struct methods *m, const struct method *method, enum jfrf_side side)
{
    const uint64_t whole = m->pair.sides[side].whole.weight;
    return whole ? 100 * (double)method->amounts[side].weight / (double)whole : 0;
}

static int furthest_first(const void *a, const void *b)
{
    const struct method *x = a, *y = b;
    const int order = JFRF_ORDER(y->points, x->points);
    return order ? order : jfrf_row_order(&x->row, &y->row);
}

/* Leaves those that are past the limit, and tells whether the pattern matched any at all. */
static bool keep_suspects(struct methods *m)
{
    bool has_match = false;
    size_t kept = 0;
    JFRF_EACH(method, m->all) {
        has_match |= method->matches;
        method->points = percent_of(m, method, JFRF_AFTER) - percent_of(m, method, JFRF_BEFORE);
        if (method->matches && method->points > m->j->condition->limit)
            m->all.items[kept++] = *method;
    }
    m->all.count = kept;
    JFRF_SORT(m->all, furthest_first);
    return has_match;
}

static void describe(struct methods *m, const struct method *method, const char *site)
{
    jfrf_put_text(&m->text, m->text.count ? "; " : "");
    jfrf_put_row_name(&m->text, &method->row);
    if (m->j->before)
        jfrf_putf(&m->text, " went from %s%% to ",
                  jfrf_fixed(percent_of(m, method, JFRF_BEFORE), 1).text);
    else
        jfrf_put_text(&m->text, " has ");
    jfrf_putf(&m->text, "%s%%%s%s", jfrf_fixed(percent_of(m, method, JFRF_AFTER), 1).text,
              *site ? ", chiefly under " : "", site);
}

/* The user's line under which a method truly rose past the limit, which may be ""; or NULL. */
static const char *find_rise(const struct methods *m, struct jfrf_shifts *shifts,
                             const struct method *method)
{
    const struct jfrf_condition *c = m->j->condition;
    const struct jfrf_true_move rise = jfrf_discount_shifts(
        shifts,
        (struct jfrf_shift_subject){&method->row, JFRF_BY_METHOD, .is_total = c->has_callees},
        jfrf_paired_move(&m->pair, method->amounts));
    return 100 * rise.move.size > c->limit && !jfrf_is_noise(rise.move.size, rise.move.variance)
               ? rise.site
               : NULL;
}

static enum jfrf_answer judge_suspects(struct methods *m)
{
    struct jfrf_shifts shifts = {.pair = &m->pair};
    size_t failing = 0;
    jfrf_buffer_reset(&m->text);
    for (size_t i = 0; i < m->all.count && failing <= MOST_NAMED; i++) {
        const char *site = m->j->before ? find_rise(m, &shifts, &m->all.items[i]) : "";
        if (site && failing++ < MOST_NAMED)
            describe(m, &m->all.items[i], site);
    }
    jfrf_shifts_release(&shifts);
    if (failing)
        return jfrf_answer(m->j, JFRF_HOLDS, "%s%s", jfrf_buffer_text(&m->text),
                           failing > MOST_NAMED ? "; and more" : "");
    if (!m->all.count)
        return JFRF_PASSES;
    describe(m, m->all.items, "");
    return jfrf_answer(m->j, JFRF_WITHIN_NOISE,
                       "%s, but sampling or a shift under unchanged code can explain that",
                       jfrf_buffer_text(&m->text));
}

static enum jfrf_answer judge(struct methods *m)
{
    struct jfrf_judging *j = m->j;
    for (enum jfrf_side side = j->before ? JFRF_BEFORE : JFRF_AFTER; side < JFRF_SIDES; side++) {
        const bool is_after = side == JFRF_AFTER;
        jfrf_stack_pair_add(&m->pair, side, is_after ? j->profile : j->before,
                            is_after ? j->input : NULL);
        if (m->pair.sides[side].whole.count < JFRF_HANDFUL)
            return jfrf_answer(j, JFRF_UNJUDGED, "there are fewer than %d samples%s", JFRF_HANDFUL,
                               is_after ? "" : " in the earlier profile");
        count_side(m, side);
    }
    return keep_suspects(m)
               ? judge_suspects(m)
               : jfrf_answer(j, JFRF_UNJUDGED, "no method in the samples matches the pattern");
}

enum jfrf_answer jfrf_judge_methods(struct jfrf_judging *j)
{
    struct methods m = {j, .pair.context = j->context, .text.context = j->context};
    const enum jfrf_answer answer = judge(&m);
    jfrf_stack_pair_release(&m.pair);
    JFRF_RELEASE(j->context, m.all);
    jfrf_buffer_release(&m.text);
    return answer;
}
