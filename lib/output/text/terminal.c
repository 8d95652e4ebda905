#include "output/text/terminal.h"

#include "base/last_byte.h"
#include "base/unicode.h"
#include "output/text/markdown.h"

static const char *const escapes[] = {
    [JFRF_JIT_COMPILED] = "32", [JFRF_INTERPRETED] = "33", [JFRF_INLINED] = "36",
    [JFRF_NATIVE] = "35",       [JFRF_CPP] = "34",         [JFRF_KERNEL] = "31",
    [JFRF_UNKNOWN] = "2",       [JFRF_PLAIN_STYLE] = NULL, [JFRF_BOLD] = "1",
    [JFRF_DIM] = "2",           [JFRF_ALARM] = "1;31",     [JFRF_GOOD] = "1;32",
};

static void put_styled(struct jfrf_writer *w, unsigned style, const char *text, size_t size)
{
    if (jfrf_is_markdown(w)) {
        const char *mark =
            style == JFRF_BOLD || style == JFRF_ALARM || style == JFRF_GOOD ? JFRF_BOLD_MARK : "";
        jfrf_putf(&w->out, "%s%.*s%s", mark, (int)size, size ? text : "", mark);
        return;
    }
    bool is_styled = w->options.color && escapes[style] && size;
    if (is_styled)
        jfrf_putf(&w->out, "\033[%sm", escapes[style]);
    jfrf_put(&w->out, text, size);
    if (is_styled)
        jfrf_put_text(&w->out, "\033[0m");
}

/* The result is in `scratch`. */
static struct jfrf_bytes printable(struct jfrf_writer *w, const char *format, va_list arguments)
{
    struct jfrf_buffer raw = {.context = &w->context};
    jfrf_vputf(&raw, format, arguments);
    jfrf_put_printable(jfrf_buffer_reset(&w->scratch), jfrf_buffer_text(&raw));
    jfrf_buffer_release(&raw);
    return jfrf_buffer_bytes(&w->scratch);
}

void jfrf_say(struct jfrf_writer *w, unsigned style, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    struct jfrf_bytes text = printable(w, format, arguments);
    va_end(arguments);
    put_styled(w, style, text.bytes, text.size);
}

/* wcwidth() would depend on the host's locale. */
static size_t width_of(uint32_t point)
{
    if (point >= 0x300 && point < 0x370)
        return 0;
    bool is_wide = (point >= 0x2E80 && point < 0xA4D0) || (point >= 0xAC00 && point < 0xD7A4) ||
                   (point >= 0xFF00 && point < 0xFF61) || point >= 0x1F300;
    return is_wide ? 2 : 1;
}

/* How many bytes fit in `room` columns. `*columns`, if given, is how many those take. */
static size_t fitting(const char *text, size_t size, size_t room, size_t *columns)
{
    const uint8_t *start = (const uint8_t *)text, *pos = start, *end = start + size;
    size_t used = 0;
    for (const uint8_t *next = pos; pos < end; pos = next) {
        if (*pos == '\033') { /* one of ours */
            next = (const uint8_t *)memchr(pos, 'm', (size_t)(end - pos));
            next = next ? next + 1 : end;
            continue;
        }
        size_t width = width_of(jfrf_utf8_next(&next, end));
        if (used + width > room)
            break;
        used += width;
    }
    if (columns)
        *columns = used;
    return (size_t)(pos - start);
}

static size_t columns_of(const char *text, size_t size)
{
    size_t columns;
    fitting(text, size, SIZE_MAX / 2, &columns);
    return columns;
}

size_t jfrf_columns_of(const char *text)
{
    return columns_of(text, strlen(text));
}

static size_t line_start(const struct jfrf_writer *w)
{
    size_t start = w->out.count;
    while (start && w->out.items[start - 1] != '\n')
        start--;
    return start;
}

size_t jfrf_column(const struct jfrf_writer *w)
{
    const size_t start = line_start(w);
    return start < w->out.count ? columns_of(w->out.items + start, w->out.count - start) : 0;
}

void jfrf_say_cut(struct jfrf_writer *w, unsigned style, const char *text)
{
    size_t size = strlen(text), column = jfrf_column(w);
    size_t room = w->options.width - JFRF_MIN(column, w->options.width - 1);
    bool is_cut = columns_of(text, size) > room;
    put_styled(w, style, text, is_cut ? fitting(text, size, room - 1, NULL) : size);
    jfrf_put_text(&w->out, is_cut ? "…" : "");
}

void jfrf_say_ends(struct jfrf_writer *w, const char *text, size_t room)
{
    jfrf_put_printable(jfrf_buffer_reset(&w->scratch), text);
    struct jfrf_bytes rest = jfrf_buffer_bytes(&w->scratch);
    size_t columns = columns_of(rest.bytes, rest.size);
    if (columns > room && room) {
        jfrf_put(&w->out, rest.bytes, fitting(rest.bytes, rest.size, (room - 1) / 2, NULL));
        jfrf_put_text(&w->out, "…");
        size_t skipped = fitting(rest.bytes, rest.size, columns - room / 2 + 1, NULL);
        rest = (struct jfrf_bytes){rest.bytes + skipped, rest.size - skipped};
    }
    jfrf_put(&w->out, rest.bytes, room ? rest.size : 0);
}

void jfrf_pad_to(struct jfrf_writer *w, size_t column)
{
    const size_t start = jfrf_column(w),
                 end = jfrf_is_markdown(w) ? JFRF_MIN(column, start + 1) : column;
    for (size_t at = start; at < end; at++)
        jfrf_put_char(&w->out, ' ');
}

static void end_markdown_line(struct jfrf_writer *w)
{
    const size_t start = line_start(w);
    struct jfrf_buffer line = {.context = &w->context};
    if (start < w->out.count)
        jfrf_put(&line, w->out.items + start, w->out.count - start);
    w->out.count = start;
    jfrf_put_markdown_line(&w->out, jfrf_buffer_text(&line));
    jfrf_buffer_release(&line);
}

void jfrf_end_line(struct jfrf_writer *w)
{
    while (w->out.count && w->out.items[w->out.count - 1] == ' ')
        w->out.count--;
    if (jfrf_is_markdown(w))
        end_markdown_line(w);
    else
        jfrf_put_char(&w->out, '\n');
    jfrf_writer_pump(w);
}

void jfrf_say_name(struct jfrf_writer *w, const char *name, size_t end)
{
    jfrf_say_ends(w, name, end - JFRF_MIN(jfrf_column(w), end));
}

void jfrf_heading(struct jfrf_writer *w, const char *title)
{
    jfrf_end_line(w);
    jfrf_say(w, jfrf_is_markdown(w) ? JFRF_PLAIN_STYLE : JFRF_BOLD, "%s", title);
    jfrf_put_text(&w->out, jfrf_is_markdown(w) ? JFRF_TITLE_MARK : "");
}

/* The last space within `size` bytes, or NULL. A number stays with its unit if it can. */
static const char *find_break(const char *text, size_t size)
{
    static const char *const units[] = {"s", "ms", "min", "KiB", "MiB", "GiB"};
    const char *space = jfrf_last_byte(text, ' ', size + 1);
    if (!space || space == text || !jfrf_is_digit(space[-1]))
        return space;
    const char *earlier = jfrf_last_byte(text, ' ', (size_t)(space - text));
    const size_t word = strcspn(space + 1, " ,.;:)/");
    for (size_t i = 0; earlier && i < JFRF_COUNT(units); i++)
        if (word == strlen(units[i]) && jfrf_starts_with(space + 1, units[i]))
            return earlier;
    return space;
}

void jfrf_paragraph(struct jfrf_writer *w, unsigned style, size_t indent, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    struct jfrf_bytes text = printable(w, format, arguments);
    va_end(arguments);
    for (;;) {
        size_t column = jfrf_column(w), width = w->options.width;
        size_t size = fitting(text.bytes, text.size, width - JFRF_MIN(column, width), NULL);
        const char *space = size < text.size ? find_break(text.bytes, size) : NULL;
        if (space)
            size = (size_t)(space - text.bytes);
        else if (size < text.size && column > indent)
            size = 0; /* a long word gets a line of its own */
        put_styled(w, style, text.bytes, size);
        jfrf_end_line(w);
        size += text.bytes[size] == ' ';
        if (size == text.size || jfrf_stopped(&w->context))
            return;
        text = (struct jfrf_bytes){text.bytes + size, text.size - size};
        jfrf_pad_to(w, indent);
    }
}

/* Appends a package, of which the first `shortened` parts are cut to their initials. */
static void put_package(struct jfrf_buffer *out, const char *text, size_t size, size_t shortened)
{
    for (const char *end = text + size, *dot; text < end && shortened--;
         size = (size_t)(end - text)) {
        dot = memchr(text, '.', size);
        jfrf_put(out, text, fitting(text, (size_t)(dot - text), 1, NULL));
        jfrf_put_char(out, '.');
        text = dot + 1;
    }
    jfrf_put(out, text, size);
}

/* The package is the parts that start in lower case, short of the class and method. */
static size_t package_size(const char *name, bool is_method)
{
    size_t size = 0;
    for (const char *part = name, *dot;
         *part >= 'a' && *part <= 'z' && (dot = strchr(part, '.'));) {
        part = dot + 1;
        if (is_method && !strchr(part, '.'))
            break;
        size = (size_t)(part - name);
    }
    return size;
}

/* As fully as `room` allows, or else not at all. */
static void say_package(struct jfrf_writer *w, unsigned style, struct jfrf_bytes package,
                        size_t room)
{
    enum { MOST_PARTS = 16 };
    for (size_t shortened = 0; shortened <= MOST_PARTS; shortened++) {
        put_package(jfrf_buffer_reset(&w->scratch), package.bytes, package.size, shortened);
        const struct jfrf_bytes text = jfrf_buffer_bytes(&w->scratch);
        if (columns_of(text.bytes, text.size) <= room) {
            put_styled(w, style, text.bytes, text.size);
            return;
        }
    }
}

/* Of a name that is wider than `room`, it keeps both ends, and the whole method if that fits. */
static void put_cut_name(struct jfrf_buffer *out, struct jfrf_bytes name, size_t room)
{
    const char *dot = strrchr(name.bytes, '.');
    const size_t method = dot ? jfrf_columns_of(dot) : room,
                 head = method + 6 < room ? room - method - 2 : room / 3, tail = room - head - 1,
                 skipped = fitting(name.bytes, name.size,
                                   columns_of(name.bytes, name.size) - tail + 1, NULL);
    jfrf_put(out, name.bytes, fitting(name.bytes, name.size, head, NULL));
    jfrf_put_text(out, "…");
    jfrf_put(out, name.bytes + skipped, name.size - skipped);
}

void jfrf_say_row(struct jfrf_writer *w, const jfrf_row *row, size_t room)
{
    struct jfrf_buffer full = {.context = &w->context};
    jfrf_put_row_name(jfrf_buffer_reset(&w->scratch), row);
    jfrf_put_printable(&full, jfrf_buffer_text(&w->scratch));
    const char *name = jfrf_buffer_text(&full);
    const struct jfrf_bytes package = {name, package_size(name, *row->descriptor)};
    if (*name == '/' && jfrf_columns_of(name) > room) /* a library with no symbols */
        name = strrchr(name, '/') + 1;

    const struct jfrf_bytes rest = jfrf_bytes_of(name + package.size);
    const size_t columns = columns_of(rest.bytes, rest.size);
    if (columns <= room)
        say_package(w, *row->descriptor ? JFRF_DIM : JFRF_PLAIN_STYLE, package, room - columns);
    if (columns > room && room)
        put_cut_name(&w->out, rest, room);
    else
        jfrf_put(&w->out, rest.bytes, rest.size);
    jfrf_buffer_release(&full);
}
