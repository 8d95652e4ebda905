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

static const char *const shades[JFRF_FRAME_KINDS] = {"█", "░", "▓", "▒", "▚", "▄", "·"};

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
static struct jfrf_span printable(struct jfrf_writer *w, const char *format, va_list arguments)
{
    struct jfrf_buffer raw = {.context = &w->context};
    jfrf_vputf(&raw, format, arguments);
    jfrf_put_printable(jfrf_buffer_reset(&w->scratch), jfrf_buffer_text(&raw));
    jfrf_buffer_release(&raw);
    return jfrf_buffer_span(&w->scratch);
}

void jfrf_say(struct jfrf_writer *w, unsigned style, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    struct jfrf_span text = printable(w, format, arguments);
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
    struct jfrf_span rest = jfrf_buffer_span(&w->scratch);
    size_t columns = columns_of(rest.bytes, rest.size);
    if (columns > room && room) {
        jfrf_put(&w->out, rest.bytes, fitting(rest.bytes, rest.size, (room - 1) / 2, NULL));
        jfrf_put_text(&w->out, "…");
        size_t skipped = fitting(rest.bytes, rest.size, columns - room / 2 + 1, NULL);
        rest = (struct jfrf_span){rest.bytes + skipped, rest.size - skipped};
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
    struct jfrf_buffer printable = {.context = &w->context};
    jfrf_put_printable(&printable, name);
    jfrf_say_ends(w, jfrf_buffer_text(&printable), end - JFRF_MIN(jfrf_column(w), end));
    jfrf_buffer_release(&printable);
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
    if (!space || space == text || space[-1] < '0' || space[-1] > '9')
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
    struct jfrf_span text = printable(w, format, arguments);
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
        text = (struct jfrf_span){text.bytes + size, text.size - size};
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

void jfrf_say_row(struct jfrf_writer *w, const jfrf_row *row, size_t room)
{
    enum { MOST_PARTS = 16 };
    struct jfrf_buffer full = {.context = &w->context};
    jfrf_put_row_name(jfrf_buffer_reset(&w->scratch), row);
    jfrf_put_printable(&full, jfrf_buffer_text(&w->scratch));
    struct jfrf_span name = jfrf_buffer_span(&full);

    /* The package is the parts that start in lower case, short of the class and method. */
    size_t package = 0;
    for (const char *part = name.bytes, *dot;
         *part >= 'a' && *part <= 'z' && (dot = strchr(part, '.'));) {
        part = dot + 1;
        if (*row->descriptor && !strchr(part, '.'))
            break;
        package = (size_t)(part - name.bytes);
    }
    if (*name.bytes == '/' &&
        columns_of(name.bytes, name.size) > room) { /* a library with no symbols */
        name = jfrf_span_of(strrchr(name.bytes, '/') + 1);
    }
    struct jfrf_span rest = {name.bytes + package, name.size - package};
    size_t rest_columns = columns_of(rest.bytes, rest.size);
    for (size_t shortened = 0; shortened <= MOST_PARTS; shortened++) {
        put_package(jfrf_buffer_reset(&w->scratch), name.bytes, package, shortened);
        struct jfrf_span prefix = jfrf_buffer_span(&w->scratch);
        if (columns_of(prefix.bytes, prefix.size) + rest_columns <= room) {
            put_styled(w, *row->descriptor ? JFRF_DIM : JFRF_PLAIN_STYLE, prefix.bytes,
                       prefix.size);
            break;
        }
    }
    if (rest_columns > room && room) { /* keep both ends, and the whole of the method if it fits */
        const char *dot = strrchr(rest.bytes, '.');
        size_t method = dot ? columns_of(dot, strlen(dot)) : room;
        size_t head = method + 6 < room ? room - method - 2 : room / 3,
               skipped = fitting(rest.bytes, rest.size, rest_columns - (room - head - 1) + 1, NULL);
        jfrf_put(&w->out, rest.bytes, fitting(rest.bytes, rest.size, head, NULL));
        jfrf_put_text(&w->out, "…");
        rest = (struct jfrf_span){rest.bytes + skipped, rest.size - skipped};
    }
    jfrf_put(&w->out, rest.bytes, rest.size);
    jfrf_buffer_release(&full);
}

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
        put_styled(w, shares[i].type->kind, w->scratch.items, w->scratch.count);
    }
    if (!drawn && reached > 0) {
        put_styled(w, shares[largest].type->kind, "▏", strlen("▏"));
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

struct jfrf_words jfrf_weight_words(uint64_t weight, jfrf_unit unit)
{
    return unit == JFRF_UNIT_NANOSECONDS ? jfrf_duration(weight)
           : unit == JFRF_UNIT_BYTES     ? jfrf_byte_size(weight)
                                         : jfrf_grouped(weight);
}

bool jfrf_shows_counts(const jfrf_measure *measure)
{
    return jfrf_kind_of(measure->kind)->is_periodic || measure->is_ranked_by_count;
}

struct jfrf_words jfrf_amount_words(const jfrf_measure *measure, jfrf_amount amount)
{
    return jfrf_shows_counts(measure) ? jfrf_grouped(amount.count)
                                      : jfrf_weight_words(amount.weight, measure->unit);
}
