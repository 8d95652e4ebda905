#include "output/text/table.h"

#include "output/text/markdown.h"

enum { HIGHEST_RANK = 4 };

static size_t cells_width(const struct jfrf_text_table *t)
{
    size_t width = 0;
    for (const struct jfrf_head *head = t->heads; head->name; head++)
        width += head->rank <= t->highest_rank ? head->width : 0;
    return width;
}

static void fit(struct jfrf_text_table *t)
{
    const size_t width = t->w->options.width;
    t->highest_rank = HIGHEST_RANK;
    while (t->highest_rank && cells_width(t) + t->narrowest_name > width)
        t->highest_rank--;
    t->name_end = JFRF_MIN(width - cells_width(t), jfrf_is_markdown(t->w) ? width : t->widest_name);
}

static void begin_cells(struct jfrf_text_table *t)
{
    t->next = t->heads;
    t->end = t->name_end;
}

/* Tells whether the cell is shown. */
static bool step_to_cell(struct jfrf_text_table *t)
{
    const struct jfrf_head *head = t->next++;
    if (head->rank > t->highest_rank)
        return false;
    t->end += head->width;
    return true;
}

void jfrf_begin_table(struct jfrf_text_table *t, const char *title)
{
    fit(t);
    jfrf_heading(t->w, title);
    begin_cells(t);
    for (const struct jfrf_head *head = t->heads; head->name; head++) {
        if (!head->is_words)
            jfrf_say_figure(t, JFRF_DIM, head->name);
        else if (jfrf_begin_words(t))
            jfrf_say(t->w, JFRF_DIM, "%s", head->name);
    }
    jfrf_end_line(t->w);
}

void jfrf_begin_row(struct jfrf_text_table *t)
{
    jfrf_pad_to(t->w, 2);
    begin_cells(t);
}

void jfrf_say_figure(struct jfrf_text_table *t, unsigned style, const char *text)
{
    if (!step_to_cell(t))
        return;
    jfrf_put_text(&t->w->out, jfrf_is_markdown(t->w) ? JFRF_FIGURE_MARK : " ");
    jfrf_pad_to(t->w, t->end - JFRF_MIN(jfrf_columns_of(text), t->end));
    jfrf_say(t->w, style, "%s", text);
}

void jfrf_say_estimate(struct jfrf_text_table *t, const char *text)
{
    struct jfrf_buffer marked = {.context = &t->w->context};
    /* In Markdown, two tildes would strike out what is between them. */
    jfrf_putf(&marked, "%s%s", jfrf_is_markdown(t->w) ? "≈" : "~", text);
    jfrf_say_figure(t, JFRF_PLAIN_STYLE, jfrf_buffer_text(&marked));
    jfrf_buffer_release(&marked);
}

bool jfrf_begin_words(struct jfrf_text_table *t)
{
    const size_t start = t->end;
    if (!step_to_cell(t))
        return false;
    jfrf_pad_to(t->w, start);
    jfrf_put_text(&t->w->out, jfrf_is_markdown(t->w) ? JFRF_WORDS_MARK : "");
    return true;
}
