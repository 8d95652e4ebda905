/* A method's disassembly: all of a short one, and the hottest parts of a long one. */
#include "bytecode/instructions.h"
#include "output/amount_words.h"
#include "output/text/bars.h"
#include "output/text/method.h"

enum {
    SHORT_CODE = 64 /* bytes */,
    CONTEXT = 3 /* bytes around a site */,
    FEW_SITES = 3,
    TIERS = 14,
    NARROW = 80
};

struct listing {
    const struct jfrf_method_page *page;
    size_t margin; /* columns */
    int32_t line;  /* the last that was named */
    const jfrf_slot_list *live;
    struct jfrf_buffer text;
};

void jfrf_put_slots(struct jfrf_buffer *out, const jfrf_slot_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        jfrf_putf(out, "%s%u%s%s", i ? ", " : "", list->slots[i], *list->names[i] ? " " : "",
                  list->names[i]);
    jfrf_put_text(out, list->count ? "" : "none");
}

static bool are_same(const jfrf_slot_list *a, const jfrf_slot_list *b)
{
    bool is_same = a && a->count == b->count;
    for (size_t i = 0; is_same && i < b->count; i++)
        is_same = a->slots[i] == b->slots[i] && jfrf_equal(a->names[i], b->names[i]);
    return is_same;
}

/* Only where they change, so that they stay brief. */
static void say_live_references(struct listing *l, const jfrf_slot_list *live)
{
    if (!live->is_known || are_same(l->live, live))
        return;
    l->live = live;
    jfrf_put_slots(jfrf_buffer_reset(&l->text), live);
    size_t indent = l->page->w->options.width < NARROW ? 2 : l->margin + 14;
    jfrf_pad_to(l->page->w, indent);
    jfrf_paragraph(l->page->w, JFRF_DIM, indent + 2, "; live references: %s",
                   jfrf_buffer_text(&l->text));
}

/* Makes `java/util/List.size:()I` into `List.size:()I`, but leaves a string as it is. */
static void drop_packages(struct jfrf_buffer *text)
{
    size_t kept = 0;
    if (strchr(jfrf_buffer_text(text), '"'))
        return;
    JFRF_EACH(c, *text) {
        if (*c != '/')
            text->items[kept++] = *c;
        while (*c == '/' && kept &&
               strchr("abcdefghijklmnopqrstuvwxyz0123456789_", text->items[kept - 1]))
            kept--;
    }
    text->count = kept;
}

static void say_instruction(struct listing *l, const struct jfrf_instruction *at,
                            const jfrf_place *site)
{
    struct jfrf_writer *w = l->page->w;
    const jfrf_java_method *code = l->page->m->code;
    if (site) {
        say_live_references(l, &site->live_references);
        jfrf_say(w, JFRF_BOLD, "%9s %9s ",
                 jfrf_amount_words(l->page->measure, site->self.amount).text,
                 jfrf_amount_words(l->page->measure, site->total.amount).text);
        jfrf_say_mix(w, site->total.by_type, site->total.type_count, l->margin - 20);
    }
    jfrf_pad_to(w, l->margin);
    int32_t line = jfrf_line_of_index(code, at->bci);
    jfrf_say(w, JFRF_DIM, "%6s%6u  ", line && line != l->line ? jfrf_fixed(line, 0).text : "",
             at->bci);
    l->line = line;
    jfrf_put_instruction(jfrf_buffer_reset(&l->text), code, at);
    if (jfrf_column(w) + l->text.count > w->options.width)
        drop_packages(&l->text);
    jfrf_say_cut(w, site ? JFRF_PLAIN_STYLE : JFRF_DIM, jfrf_buffer_text(&l->text));
    jfrf_end_line(w);
}

static void say_gap(struct listing *l)
{
    jfrf_pad_to(l->page->w, l->margin + 11);
    jfrf_say(l->page->w, JFRF_DIM, "⋮");
    jfrf_end_line(l->page->w);
    l->line = 0;
}

void jfrf_report_listing(const struct jfrf_method_page *page)
{
    struct jfrf_writer *w = page->w;
    const jfrf_places *sites = &page->m->places[JFRF_PLACE_SITE];
    struct listing l = {page, 20 + (w->options.width >= NARROW ? TIERS + 1 : 0),
                        .text.context = &w->context};
    bool is_whole = w->options.top == JFRF_ALL_ROWS || page->m->code->code_size <= SHORT_CODE;
    jfrf_chosen_places hot = jfrf_largest_places(
        w, sites, jfrf_is_diffuse(page, JFRF_PLACE_SITE) ? FEW_SITES : w->options.top);
    if (is_whole || hot.count) {
        jfrf_heading(w, "Bytecode");
        jfrf_paragraph(w, JFRF_DIM, 2, "%s",
                       is_whole ? "" : " at the hottest sites; --top 0 lists it all");
        jfrf_say(w, JFRF_DIM, "%9s %9s%*s", "self", "total", (int)l.margin - 7, "line   bci");
        jfrf_end_line(w);
    }
    size_t site = 0, next_hot = 0;
    uint32_t listed_to = 0;
    for (struct jfrf_instruction at = {0}; jfrf_next_instruction(page->m->code, &at);) {
        int32_t bci = (int32_t)at.bci;
        while (next_hot < hot.count && hot.items[next_hot]->bci + CONTEXT < bci)
            next_hot++;
        bool is_site = site < sites->count && sites->items[site].bci == bci;
        if (is_whole || (next_hot < hot.count && hot.items[next_hot]->bci - CONTEXT <= bci)) {
            if (listed_to && listed_to < at.bci)
                say_gap(&l);
            say_instruction(&l, &at, is_site ? &sites->items[site] : NULL);
            listed_to = at.bci + at.size;
        }
        site += is_site;
    }
    JFRF_RELEASE(&w->context, hot);
    jfrf_buffer_release(&l.text);
}
