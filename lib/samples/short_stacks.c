#include "samples/short_stacks.h"

void jfrf_stack_shortener_start(struct jfrf_stack_shortener *s, const struct jfrf_symbols *symbols,
                                const struct jfrf_request *request)
{
    s->rule.context = symbols->context;
    s->rule.symbols = symbols;
    s->rule.request = request;
    s->rule.main_package = "";
    s->rule.origins.count = 0;
}

void jfrf_stack_shortener_release(struct jfrf_context *context, struct jfrf_stack_shortener *s)
{
    JFRF_RELEASE(context, s->rule.origins);
    JFRF_RELEASE(context, s->frames);
}

static void list_frame(struct jfrf_symbols *symbols, struct jfrf_stack_list *list,
                       const struct jfrf_frame_key *frame, bool keeps_line)
{
    const struct jfrf_frame_key kept = {frame->method, frame->type,
                                        .line = keeps_line ? frame->line : 0};
    (void)JFRF_PUSH(symbols->context, list->frames, jfrf_add_frame(symbols, kept));
}

uint32_t jfrf_list_short_stack(struct jfrf_stack_shortener *s, struct jfrf_stack_totals *t,
                               struct jfrf_stack_list *list)
{
    if (!JFRF_RESERVE(s->rule.context, s->frames, t->depth))
        return 0;
    for (; t->listed_depth < t->depth; t->listed_depth++)
        s->frames.items[t->listed_depth] = t->open.items[t->listed_depth + 1].frame;
    const struct jfrf_frame_key *root = s->frames.items, *leaf = &root[t->depth - 1];
    const struct jfrf_site_frames site =
        jfrf_choose_site(&s->rule, root, t->depth, JFRF_OUTERMOST_CALLEE);
    const struct jfrf_frame_key *line = site.line ? site.line : leaf, *frame = line;
    while (frame > root && jfrf_kind_at(t->symbols, frame->type) == JFRF_INLINED)
        frame--;

    const size_t start = list->frames.count;
    if (site.caller && site.caller < frame)
        list_frame(t->symbols, list, site.caller, false);
    for (; frame < leaf && frame <= line + 1; frame++)
        list_frame(t->symbols, list, frame, frame == line);
    list_frame(t->symbols, list, leaf, leaf == line || t->request->by == JFRF_BY_LINE);
    const struct jfrf_stack_change change = {.fresh = (uint32_t)(list->frames.count - start)};
    return JFRF_PUSH(s->rule.context, list->changes, change) ? (uint32_t)list->changes.count : 0;
}
