#include "output/text/bars.h"

#include "output/text/markdown.h"

static const char *const shades[JFRF_FRAME_KINDS] = {"█", "░", "▓", "▒", "▚", "▄", "·"};

void jfrf_bar(struct jfrf_writer *w, const jfrf_type_amount *shares, size_t count, uint64_t whole,
              size_t width)
{
    if (jfrf_is_markdown(w))
        return;
    size_t drawn = 0, largest = 0;
    double reached = 0;
    for (size_t i = 0; i < count; i++) {
        reached += jfrf_share(shares[i].amount.weight, whole) * (double)width;
        largest = shares[i].amount.weight > shares[largest].amount.weight ? i : largest;
        for (jfrf_buffer_reset(&w->scratch); drawn < width && (double)drawn + 0.5 <= reached;
             drawn++)
            jfrf_put_text(&w->scratch, shades[shares[i].type->kind]);
        jfrf_say(w, shares[i].type->kind, "%s", jfrf_buffer_text(&w->scratch));
    }
    if (!drawn && reached > 0) {
        jfrf_say(w, shares[largest].type->kind, "▏");
        drawn++;
    }
    jfrf_putf(&w->out, "%*s", (int)(width - drawn), "");
}

const char *jfrf_short_type_name(const jfrf_frame_type *type)
{
    static const char *const names[JFRF_FRAME_KINDS] = {"JIT", "interpreted", "inlined", "native",
                                                        "C++", "kernel",      "unknown"};
    if (type == jfrf_frame_type_of_kind(type->kind))
        return names[type->kind];
    return jfrf_equal(type->id, "C1 COMPILED") ? "C1" : type->name;
}

void jfrf_say_mix(struct jfrf_writer *w, const jfrf_type_amount *shares, size_t count, size_t room)
{
    enum { MOST = 64 };
    uint64_t whole = 0, said = 0; /* a bit for each share */
    for (size_t i = 0; i < count; i++)
        whole += shares[i].amount.weight;
    for (size_t end = jfrf_column(w) + room;;) {
        const jfrf_type_amount *next = NULL;
        for (size_t i = 0; i < count && i < MOST; i++)
            if (!(said >> i & 1) && (!next || shares[i].amount.weight > next->amount.weight))
                next = &shares[i];
        double share = next ? jfrf_share(next->amount.weight, whole) : 0;
        if (!next || share < 0.005)
            return;
        size_t before = w->out.count;
        jfrf_put_text(&w->out, said ? ", " : "");
        jfrf_say(w, next->type->kind, "%s", jfrf_short_type_name(next->type));
        if (share < 0.995)
            jfrf_say(w, JFRF_PLAIN_STYLE, " %s%%", jfrf_fixed(share * 100, 0).text);
        if (jfrf_column(w) > end) {
            w->out.count = before;
            return;
        }
        said |= UINT64_C(1) << (next - shares);
    }
}

struct jfrf_columns jfrf_table_columns(const struct jfrf_writer *w, size_t figures)
{
    enum { CRAMPED = 60, USUAL = 80, ROOMY = 110 };
    size_t width = w->options.width, bar = width < CRAMPED ? 0 : JFRF_BAR;
    size_t mix = jfrf_is_markdown(w) ? width / 2 : width >= ROOMY ? 24 : width >= USUAL ? 15 : 0;
    return (struct jfrf_columns){width - (mix ? mix + 1 : 0) - (bar ? bar + 1 : 0) - figures, bar,
                                 mix};
}

void jfrf_end_row(struct jfrf_writer *w, struct jfrf_columns columns,
                  const jfrf_type_amount *shares, size_t count, uint64_t whole)
{
    if (columns.bar)
        jfrf_bar(w, shares, count, whole, columns.bar);
    jfrf_put_char(&w->out, ' ');
    jfrf_say_mix(w, shares, count, columns.mix);
    jfrf_end_line(w);
}
