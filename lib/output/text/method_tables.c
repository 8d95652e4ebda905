/* A method's tables of callers, lines, callees and sites. */
#include "output/amount_words.h"
#include "output/text/bars.h"
#include "output/text/method.h"
#include "output/text/overloads.h"

enum { FIGURES = 27 /* columns */, RANGES = 8 };

static int largest_first(const void *a, const void *b)
{
    const jfrf_place *x = *(const jfrf_place *const *)a, *y = *(const jfrf_place *const *)b;
    int order = JFRF_ORDER(y->total.amount.weight, x->total.amount.weight);
    return order ? order : JFRF_ORDER(x, y);
}

static int as_listed(const void *a, const void *b)
{
    return JFRF_ORDER(*(const jfrf_place *const *)a, *(const jfrf_place *const *)b);
}

jfrf_chosen_places jfrf_largest_places(struct jfrf_writer *w, const jfrf_places *places,
                                       size_t count)
{
    jfrf_chosen_places chosen = {0};
    JFRF_EACH(place, *places)
        (void)JFRF_PUSH(&w->context, chosen, place);
    JFRF_SORT(chosen, largest_first);
    chosen.count = JFRF_MIN(chosen.count, count);
    JFRF_SORT(chosen, as_listed);
    return chosen;
}

bool jfrf_is_diffuse(const struct jfrf_method_page *p, jfrf_place_kind kind)
{
    jfrf_chosen_places chosen = jfrf_largest_places(p->w, &p->m->places[kind], p->w->options.top);
    uint64_t shown = 0, all = 0;
    JFRF_EACH(place, chosen)
        shown += (*place)->total.amount.weight;
    JFRF_EACH(place, p->m->places[kind])
        all += place->total.amount.weight;
    JFRF_RELEASE(&p->w->context, chosen);
    /* In a recursion the totals overlap, and can't be added up. */
    return p->w->options.top >= RANGES && shown < all / 2 &&
           all <= p->m->method.total.amount.weight;
}

static void say_heads(struct jfrf_writer *w, const char *title)
{
    jfrf_heading(w, title);
    jfrf_pad_to(w, jfrf_table_columns(w, FIGURES).name_end);
    jfrf_say(w, JFRF_DIM, "%10s%10s%6s", "self", "total", "share");
    jfrf_end_line(w);
}

static struct jfrf_words share_words(const struct jfrf_method_page *p, uint64_t weight)
{
    return jfrf_percent(jfrf_share(weight, p->m->method.total.amount.weight));
}

static void say_figures(const struct jfrf_method_page *p, jfrf_amount self, jfrf_mix total,
                        uint64_t largest)
{
    struct jfrf_writer *w = p->w;
    struct jfrf_columns columns = jfrf_table_columns(w, FIGURES);
    jfrf_pad_to(w, columns.name_end);
    jfrf_say(w, JFRF_DIM, " %9s %9s", jfrf_amount_words(p->measure, self).text,
             jfrf_amount_words(p->measure, total.amount).text);
    jfrf_say(w, JFRF_PLAIN_STYLE, "%6s ", share_words(p, total.amount.weight).text);
    jfrf_end_row(w, columns, total.by_type, total.type_count, largest);
}

/* A callee's line is in the method that calls it, and so goes before its name. */
static jfrf_row row_of(const jfrf_place *place, jfrf_place_kind kind)
{
    jfrf_row row = jfrf_row_of_place(place);
    row.line = kind == JFRF_PLACE_CALLER ? row.line : 0;
    return row;
}

static void say_name(struct jfrf_overloads *overloads, const jfrf_place *place,
                     jfrf_place_kind kind)
{
    struct jfrf_writer *w = overloads->w;
    size_t end = jfrf_table_columns(w, FIGURES).name_end;
    jfrf_row row = row_of(place, kind);
    jfrf_pad_to(w, 2);
    if (kind == JFRF_PLACE_CALLEE && place->line)
        jfrf_say(w, JFRF_DIM, "%d: ", place->line);
    if (kind <= JFRF_PLACE_CALLEE)
        jfrf_say_distinct_row(overloads, &row, end - JFRF_MIN(jfrf_column(w), end));
    else
        jfrf_say(w, JFRF_PLAIN_STYLE, "%d", kind == JFRF_PLACE_LINE ? place->line : place->bci);
    if (kind == JFRF_PLACE_SITE && place->line && jfrf_column(w) + strlen(" on line 99999") <= end)
        jfrf_say(w, JFRF_DIM, " on line %d", place->line);
}

static uint64_t largest_total(const jfrf_places *places)
{
    uint64_t largest = 0;
    JFRF_EACH(place, *places)
        largest = JFRF_MAX(largest, place->total.amount.weight);
    return largest;
}

static void say_places(const struct jfrf_method_page *p, jfrf_place_kind kind, const char *title)
{
    struct jfrf_writer *w = p->w;
    const jfrf_places *places = &p->m->places[kind];
    if (!places->count)
        return;
    say_heads(w, title);
    jfrf_chosen_places chosen = jfrf_largest_places(w, places, w->options.top);
    uint64_t largest = largest_total(places);
    struct jfrf_overloads overloads = {.w = w};
    JFRF_EACH(place, chosen) {
        jfrf_row row = row_of(*place, kind);
        jfrf_overloads_add(&overloads, &row);
    }
    JFRF_EACH(place, chosen) {
        say_name(&overloads, *place, kind);
        say_figures(p, (*place)->self.amount, (*place)->total, largest);
    }
    jfrf_overloads_release(&overloads);
    if (chosen.count < places->count) {
        jfrf_pad_to(w, 2);
        jfrf_paragraph(w, JFRF_DIM, 2, "and %s more; --top 0 lists them all",
                       jfrf_grouped(places->count - chosen.count).text);
    }
    JFRF_RELEASE(&w->context, chosen);
}

struct range {
    jfrf_amount self, total;
    jfrf_type_amount by_kind[JFRF_FRAME_KINDS];
};

static void add_to_range(struct range *range, const jfrf_place *line)
{
    jfrf_amount_add(&range->self, line->self.amount);
    jfrf_amount_add(&range->total, line->total.amount);
    for (jfrf_frame_kind kind = 0; kind < JFRF_FRAME_KINDS; kind++)
        range->by_kind[kind].type = jfrf_frame_type_of_kind(kind);
    for (size_t i = 0; i < line->total.type_count; i++) {
        const jfrf_type_amount *share = &line->total.by_type[i];
        jfrf_amount_add(&range->by_kind[share->type->kind].amount, share->amount);
    }
}

/* Where no line stands out, equal stretches of the source say more than the hottest few. */
static void say_line_ranges(const struct jfrf_method_page *p)
{
    struct jfrf_writer *w = p->w;
    const jfrf_places *lines = &p->m->places[JFRF_PLACE_LINE];
    int64_t first = lines->items[0].line, last = lines->items[lines->count - 1].line;
    int64_t each = (last - first) / RANGES + 1;
    struct range ranges[RANGES] = {0};
    uint64_t largest = 0;
    JFRF_EACH(line, *lines) {
        struct range *range = &ranges[(line->line - first) / each];
        add_to_range(range, line);
        largest = JFRF_MAX(largest, range->total.weight);
    }
    say_heads(w, "Lines");
    for (int64_t i = 0; i < RANGES; i++) {
        if (!ranges[i].total.count)
            continue;
        jfrf_say(w, JFRF_PLAIN_STYLE, "  %d-%d", (int)(first + i * each),
                 (int)JFRF_MIN(first + (i + 1) * each - 1, last));
        say_figures(p, ranges[i].self,
                    (jfrf_mix){ranges[i].total, ranges[i].by_kind, JFRF_FRAME_KINDS}, largest);
    }
    jfrf_pad_to(w, 2);
    jfrf_paragraph(w, JFRF_DIM, 2,
                   "It is spread over %s lines, and none has more than %s; --top 0 lists them all",
                   jfrf_grouped(lines->count).text, share_words(p, largest_total(lines)).text);
}

void jfrf_report_places(const struct jfrf_method_page *p)
{
    const jfrf_places *places = p->m->places;
    bool is_diffuse = jfrf_is_diffuse(p, JFRF_PLACE_LINE);
    say_places(p, JFRF_PLACE_CALLER, "Callers");
    if (is_diffuse)
        say_line_ranges(p);
    else
        say_places(p, JFRF_PLACE_LINE, "Lines");
    say_places(p, JFRF_PLACE_CALLEE, "Callees");
    /* Sites are left to the listing, if there is one. One site a line would repeat the lines. */
    if (p->m->method.code_size < 0 && !p->m->method.native_call && !is_diffuse &&
        places[JFRF_PLACE_SITE].count > places[JFRF_PLACE_LINE].count)
        say_places(p, JFRF_PLACE_SITE, "Sites");
}
