#include "output/text/durations.h"

enum { COLUMN = 10, AMOUNTS = 16 /* that follow these */, LEAST_NAME = 14 };

/* In the order in which they are shown. A narrow terminal gives up the later ones in `need`. */
static const struct {
    const char *title;
    size_t need;
} columns[] = {{"count", 3}, {"p50", 2}, {"p99", 1}, {"max", 4}};

static size_t columns_shown(const struct jfrf_writer *w)
{
    return JFRF_MIN((w->options.width - AMOUNTS - LEAST_NAME) / COLUMN, JFRF_COUNT(columns));
}

size_t jfrf_timed_name_end(const struct jfrf_writer *w)
{
    return w->options.width - AMOUNTS - COLUMN * columns_shown(w);
}

void jfrf_say_duration_titles(struct jfrf_writer *w)
{
    for (size_t i = 0; i < JFRF_COUNT(columns); i++)
        if (columns[i].need <= columns_shown(w))
            jfrf_say(w, JFRF_DIM, "%*s", COLUMN, columns[i].title);
}

void jfrf_say_durations(struct jfrf_writer *w, const jfrf_row *row)
{
    const struct jfrf_words figures[] = {
        jfrf_grouped(row->self.count), jfrf_summed_duration(row->p50_ns),
        jfrf_summed_duration(row->p99_ns), jfrf_summed_duration(row->max_ns)};
    for (size_t i = 0; i < JFRF_COUNT(columns); i++)
        if (columns[i].need <= columns_shown(w))
            jfrf_say(w, JFRF_PLAIN_STYLE, " %*s", COLUMN - 1,
                     !i || row->max_ns ? figures[i].text : "");
}
