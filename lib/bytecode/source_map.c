#include "bytecode/source_map.h"

#include "base/unicode.h"

/* Lines as they were written, from `first` to before `end`. */
struct range {
    uint32_t first, end;
    uint32_t line; /* in the source, of the first; 0 if it is in another file */
    uint32_t step; /* how many written lines make one in the source; 0 for all */
};

typedef JFRF_ARRAY(struct range) ranges;

/* "Kotlin" says where code was declared, and "KotlinDebug" where it was called. */
enum stratum { DECLARED, CALLED, OTHER_STRATUM };

struct reader {
    const jfrf_class *java_class;
    enum stratum stratum;
    char section;
    bool is_copy;       /* of a class in an inline function, as `SumKt$f$$inlined$sortedBy$1` is */
    uint32_t file;      /* the last that was named */
    uint64_t own_files; /* a bit for each number */
    ranges ranges[OTHER_STRATUM];
};

static bool take(const char **text, char wanted)
{
    bool is_there = **text == wanted;
    *text += is_there;
    return is_there;
}

/* A class file's lines have 16 bits, so anything larger is as good as one more. */
static uint32_t take_number(const char **text)
{
    uint32_t number = 0;
    for (; jfrf_is_digit(**text); ++*text)
        number = JFRF_MIN(number * 10 + (uint32_t)(**text - '0'), UINT16_MAX + 1U);
    return number;
}

static uint64_t bit_of(uint32_t file)
{
    return file < 64 ? UINT64_C(1) << file : 0;
}

/* "+ 2 Sum.kt", and then the class that the code came from, as in "shop/SumKt". The first file is
 * the class's own, unless the class is a copy. */
static void read_file(struct reader *r, const char *text)
{
    const char *name = r->java_class->name;
    if (jfrf_starts_with(text, "+ ")) {
        text += strlen("+ ");
        r->file = take_number(&text);
        if (r->file == 1 && !r->is_copy)
            r->own_files |= bit_of(1);
        return;
    }
    for (; *text && *name == (*text == '/' ? '.' : *text); text++)
        name++;
    if (!*text && (!*name || *name == '$'))
        r->own_files |= bit_of(r->file);
}

/* "line#file,count:first,step", of which only `line` and `first` must be there. */
static void read_range(struct reader *r, const char *text)
{
    uint32_t line = take_number(&text);
    if (take(&text, '#'))
        r->file = take_number(&text);
    uint64_t count = take(&text, ',') ? take_number(&text) : 1;
    if (!take(&text, ':'))
        return;
    uint32_t first = take_number(&text), step = take(&text, ',') ? take_number(&text) : 1;
    struct range range = {first, .end = (uint32_t)JFRF_MIN(first + count * step, UINT16_MAX + 1U)};
    if (r->stratum == CALLED || r->own_files & bit_of(r->file))
        range.line = line;
    /* A call is on one line, though old compilers wrote a count of them. */
    if (r->stratum == DECLARED && range.line)
        range.step = step;
    if (!*text && range.first < range.end)
        (void)JFRF_PUSH(r->java_class->context, r->ranges[r->stratum], range);
}

static void read_line(struct reader *r, const char *text)
{
    if (take(&text, '*')) {
        r->section = *text;
        if (r->section == 'S')
            r->stratum = jfrf_equal(text, "S Kotlin")        ? DECLARED
                         : jfrf_equal(text, "S KotlinDebug") ? CALLED
                                                             : OTHER_STRATUM;
    } else if (r->section == 'F' && r->stratum == DECLARED) {
        read_file(r, text);
    } else if (r->section == 'L' && r->stratum != OTHER_STRATUM) {
        read_range(r, text);
    }
}

static int by_first(const void *a, const void *b)
{
    return JFRF_ORDER(((const struct range *)a)->first, ((const struct range *)b)->first);
}

static const struct range *find_range(const ranges *sorted, uint32_t written)
{
    size_t low = 0;
    for (size_t high = sorted->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (sorted->items[middle].first <= written)
            low = middle + 1;
        else
            high = middle;
    }
    return low && written < sorted->items[low - 1].end ? &sorted->items[low - 1] : NULL;
}

static uint16_t source_line(const struct reader *r, uint16_t written)
{
    const struct range *range = find_range(&r->ranges[CALLED], written);
    if (!range && !(range = find_range(&r->ranges[DECLARED], written)))
        return written;
    uint32_t line = range->line + (range->step ? (written - range->first) / range->step : 0);
    return line <= UINT16_MAX ? (uint16_t)line : written;
}

void jfrf_apply_source_map(jfrf_class *java_class, struct jfrf_cursor attribute)
{
    struct reader r = {java_class, OTHER_STRATUM,
                       .is_copy = strstr(java_class->name, "$$inlined$")};
    struct jfrf_buffer line = {.context = java_class->context}, text = line;
    size_t size = jfrf_cursor_left(&attribute);
    jfrf_put_utf8(&text, jfrf_cursor_take(&attribute, size), size);
    for (const char *next = jfrf_buffer_text(&text); *next; next += strspn(next, "\r\n")) {
        size = strcspn(next, "\r\n");
        jfrf_put(jfrf_buffer_reset(&line), next, size);
        read_line(&r, jfrf_buffer_text(&line));
        next += size;
    }
    jfrf_buffer_release(&line);
    jfrf_buffer_release(&text);

    java_class->has_source_map = true;
    JFRF_SORT(r.ranges[DECLARED], by_first);
    JFRF_SORT(r.ranges[CALLED], by_first);
    JFRF_EACH(code, java_class->methods)
        JFRF_EACH(start, code->lines)
            start->line = source_line(&r, start->written);
    JFRF_RELEASE(java_class->context, r.ranges[DECLARED]);
    JFRF_RELEASE(java_class->context, r.ranges[CALLED]);
}
