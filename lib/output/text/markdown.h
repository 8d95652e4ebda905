/* Markdown is the text output, line by line. A line is written with the marks below, which no
 * printable text has, and is rewritten when it ends. */
#ifndef JFRF_OUTPUT_TEXT_MARKDOWN_H
#define JFRF_OUTPUT_TEXT_MARKDOWN_H

#include "output/writer.h"

#define JFRF_TITLE_MARK "\1"  /* ends the title with which a line starts */
#define JFRF_BOLD_MARK "\2"   /* on both sides of bold text */
#define JFRF_FIGURE_MARK "\3" /* starts a cell that is set to the right */
#define JFRF_WORDS_MARK "\4"  /* starts one that is set to the left */

static inline bool jfrf_is_markdown(const struct jfrf_writer *w)
{
    return w->options.format == JFRF_FORMAT_MARKDOWN;
}

/* A line with cells becomes a row of a table, or its head if it has a title. Another becomes a
 * paragraph, or an item of a list if it is indented. */
void jfrf_put_markdown_line(struct jfrf_buffer *out, const char *line);

#endif
