#include "analysis/method/names.h"

#include "analysis/row_name.h"
#include "base/last_byte.h"
#include "base/unicode.h"

enum { MOST_NEAR_NAMES = 5, COMPARED = 64 /* bytes from the end of a name */ };

/* Takes `A.b`, `a/A.b`, `A#b`, `A::b`, and `A.B.c` for `A$B.c`. Returns where the typed part starts
 * in `full`, or NULL. */
static const char *find_tail(struct jfrf_bytes full, struct jfrf_bytes typed)
{
    while (typed.size && full.size) {
        char wanted = typed.bytes[--typed.size], found = full.bytes[--full.size];
        if (wanted == found)
            continue;
        if (wanted == ':' && typed.size && typed.bytes[typed.size - 1] == ':')
            typed.size--;
        else if (!strchr("./#", wanted))
            return NULL;
        if (found != '.' && found != '$')
            return NULL;
    }
    return typed.size ? NULL : full.bytes + full.size;
}

bool jfrf_method_is_named(const struct jfrf_symbols *symbols, uint32_t method, const char *typed,
                          struct jfrf_buffer *scratch)
{
    const struct jfrf_method_key *key = jfrf_method_at(symbols, method);
    size_t size = key->descriptor ? strcspn(typed, "(") : strlen(typed);
    if (!jfrf_starts_with(jfrf_name_at(symbols, key->descriptor), typed + size))
        return false;
    jfrf_put_method(jfrf_buffer_reset(scratch), symbols, method);
    struct jfrf_bytes full = jfrf_buffer_bytes(scratch);
    const char *tail = size ? find_tail(full, (struct jfrf_bytes){typed, size}) : NULL;
    if (!tail || tail == full.bytes)
        return tail;
    return tail[-1] == '.' || tail[-1] == ':' || (tail[-1] == '$' && strchr(tail, '.'));
}

static struct jfrf_bytes compared_part(struct jfrf_bytes text)
{
    size_t size = JFRF_MIN(text.size, (size_t)COMPARED);
    return (struct jfrf_bytes){text.bytes + text.size - size, size};
}

/* The fewest edits that make `typed` a part of `name`, plus one unless that part is its end. */
static size_t distance(struct jfrf_bytes typed, struct jfrf_bytes name)
{
    size_t edits[COMPARED + 1], fewest = typed.size;
    for (size_t t = 0; t <= typed.size; t++)
        edits[t] = t;
    for (size_t n = 0; n < name.size; n++) {
        for (size_t t = 1, diagonal = 0; t <= typed.size; t++) {
            size_t replaced = diagonal + (jfrf_ascii_upper(typed.bytes[t - 1]) !=
                                          jfrf_ascii_upper(name.bytes[n]));
            diagonal = edits[t];
            edits[t] = JFRF_MIN(replaced, JFRF_MIN(edits[t], edits[t - 1]) + 1);
        }
        fewest = JFRF_MIN(fewest, edits[typed.size] + (n + 1 < name.size));
    }
    return fewest;
}

struct near_name {
    size_t distance;
    const jfrf_row *row;
};

static int nearest_then_hottest(const void *a, const void *b)
{
    const struct near_name *x = a, *y = b;
    return x->distance != y->distance ? JFRF_ORDER(x->distance, y->distance)
                                      : JFRF_ORDER(x->row, y->row);
}

bool jfrf_put_near_names(struct jfrf_buffer *out, const struct jfrf_profile *profile,
                         const char *typed)
{
    struct jfrf_bytes wanted = compared_part((struct jfrf_bytes){typed, strcspn(typed, "(")});
    const char *dot = jfrf_last_byte(wanted.bytes, '.', wanted.size);
    struct jfrf_bytes bare =
        dot ? (struct jfrf_bytes){dot + 1, (size_t)(wanted.bytes + wanted.size - dot - 1)} : wanted;
    size_t farthest = (wanted.size + 1) / 3;

    struct jfrf_buffer name = {.context = out->context};
    JFRF_ARRAY(struct near_name) near = {0};
    JFRF_EACH(row, profile->main->tables.rows[JFRF_TABLE_METHODS]) {
        jfrf_put_row_name(jfrf_buffer_reset(&name), row);
        size_t edits = distance(wanted, compared_part(jfrf_buffer_bytes(&name)));
        bool is_in_other_class =
            strlen(row->name) == bare.size && memcmp(row->name, bare.bytes, bare.size) == 0;
        if (edits <= farthest || is_in_other_class)
            (void)JFRF_PUSH(out->context, near, (struct near_name){edits, row});
    }
    bool is_near = near.count;
    JFRF_EACH(row, profile->main->tables.rows[JFRF_TABLE_METHODS])
        if (!is_near && near.count < MOST_NEAR_NAMES)
            (void)JFRF_PUSH(out->context, near, (struct near_name){0, row});
    JFRF_SORT(near, nearest_then_hottest);

    struct jfrf_interned said = {0}; /* overloads share a name */
    JFRF_EACH(next, near) {
        size_t count = said.entries.count;
        jfrf_put_row_name(jfrf_buffer_reset(&name), next->row);
        if (count < MOST_NEAR_NAMES &&
            jfrf_intern(out->context, &said, name.items, name.count) > count)
            jfrf_putf(out, "%s%s", count ? ", " : "", jfrf_buffer_text(&name));
    }
    jfrf_interned_release(out->context, &said);
    JFRF_RELEASE(out->context, near);
    jfrf_buffer_release(&name);
    return is_near;
}
