#include "output/text/markdown.h"

#include "base/unicode.h"

#define CELL_MARKS JFRF_FIGURE_MARK JFRF_WORDS_MARK
#define ALL_MARKS JFRF_TITLE_MARK JFRF_BOLD_MARK CELL_MARKS

static bool is_letter(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (unsigned char)c >= 0x80;
}

/* Whether it can be neither markup, nor a link, a mention or an emoji. Backslashes would not do for
 * the other words, since code hosts look for the last three in the rendered text. */
static bool is_plain(const char *word, const char *end)
{
    for (const char *c = word; c < end; c++) {
        const bool has_digit_after = c + 1 < end && jfrf_is_digit(c[1]),
                   is_in_number = c > word && jfrf_is_digit(c[-1]) && has_digit_after;
        if (!(is_letter(*c) || jfrf_is_digit(*c) || strchr("%',", *c) ||
              (strchr("-/", *c) && c > word) || (strchr("+-", *c) && has_digit_after) ||
              (strchr(".:", *c) && is_in_number)))
            return false;
    }
    return true;
}

/* What would end the span or its cell is spelt out, as control characters are. */
static void put_code(struct jfrf_buffer *out, const char *word, const char *end, bool is_in_cell)
{
    jfrf_put_char(out, '`');
    for (const char *c = word; c < end; c++) {
        if (*c == '`' || (*c == '|' && is_in_cell))
            jfrf_putf(out, "\\u%04x", (unsigned)*c);
        else
            jfrf_put_char(out, *c);
    }
    jfrf_put_char(out, '`');
}

/* The punctuation of the sentence around a word stays outside its code span. */
static void put_word(struct jfrf_buffer *out, const char *word, const char *end, bool is_in_cell)
{
    const char *first = word, *last = end;
    while (first < last && strchr("(\"", *first))
        first++;
    const char *closers = memchr(first, '(', (size_t)(end - first)) ? ".,;:\"" : ".,;:\")";
    while (last > first && strchr(closers, last[-1]))
        last--;
    jfrf_put(out, word, (size_t)(first - word));
    if (is_plain(first, last))
        jfrf_put(out, first, (size_t)(last - first));
    else
        put_code(out, first, last, is_in_cell);
    jfrf_put(out, last, (size_t)(end - last));
}

/* A method's parameters belong to its name, for all their spaces. */
static size_t word_size(const char *text)
{
    size_t size = strcspn(text, " " ALL_MARKS);
    if (size < 2 || !memchr(text + 1, '(', size - 1))
        return size;
    if (!memchr(text, ')', size))
        while (text[size - 1] == ',' && text[size] == ' ')
            size += 1 + strcspn(text + size + 1, " " ALL_MARKS);
    return text[size - 1] == ' ' ? size - 1 : size;
}

/* Up to the next title or cell mark, which it returns. */
static const char *put_words(struct jfrf_buffer *out, const char *text, bool is_in_cell)
{
    const char *gap = "";
    bool is_bold = false, was_bold = false;
    while (*text && !strchr(JFRF_TITLE_MARK CELL_MARKS, *text)) {
        const size_t size = word_size(text);
        if (!size) {
            is_bold ^= *text++ != ' ';
            continue;
        }
        jfrf_putf(out, "%s%s%s", was_bold > is_bold ? "**" : "", gap,
                  is_bold > was_bold ? "**" : "");
        put_word(out, text, text + size, is_in_cell);
        text += size;
        gap = " ";
        was_bold = is_bold;
    }
    jfrf_put_text(out, was_bold ? "**" : "");
    return text;
}

static void put_row(struct jfrf_buffer *out, const char *cells)
{
    do {
        jfrf_put_text(out, "| ");
        cells = put_words(out, cells, true);
        jfrf_put_char(out, ' ');
    } while (*cells++);
    jfrf_put_text(out, "|\n");
}

static void put_head(struct jfrf_buffer *out, const char *cells)
{
    jfrf_put_char(out, '\n');
    put_row(out, cells);
    jfrf_put_text(out, "|---|");
    for (const char *mark = cells; (mark = strpbrk(mark, CELL_MARKS)); mark++)
        jfrf_put_text(out, *mark == *JFRF_FIGURE_MARK ? "--:|" : "---|");
    jfrf_put_char(out, '\n');
}

static void put_paragraph(struct jfrf_buffer *out, const char *text, bool is_item)
{
    if (!text[strspn(text, " ")])
        return;
    jfrf_put_text(out, is_item ? "\n- " : "\n");
    /* "1. " would start a list. */
    const char *number = text + strspn(text, " ");
    const size_t digits = strspn(number, "0123456789");
    if (digits && number[digits] && strchr(".)", number[digits]) &&
        !jfrf_is_digit(number[digits + 1])) {
        const size_t size = strcspn(number, " " JFRF_BOLD_MARK);
        put_code(out, number, number + size, false);
        jfrf_put_char(out, ' ');
        text = number + size;
    }
    put_words(out, text, false);
    jfrf_put_char(out, '\n');
}

void jfrf_put_markdown_line(struct jfrf_buffer *out, const char *line)
{
    const bool has_title = strpbrk(line, JFRF_TITLE_MARK), has_cells = strpbrk(line, CELL_MARKS);
    if (has_title) {
        jfrf_put_text(out, "\n### ");
        line = put_words(out, line, false) + 1;
        jfrf_put_char(out, '\n');
    }
    if (!has_cells)
        put_paragraph(out, line, !has_title && *line == ' ');
    else if (has_title)
        put_head(out, line);
    else
        put_row(out, line);
}
