#include "frames/class_names.h"

#include "base/unicode.h"

static const char digits[] = "0123456789", hex_digits[] = "0123456789abcdef";

/* What generators add to the name of the class that they serve. */
static const struct mark {
    const char *text;
    enum {
        LAMBDA,   /* a counter, or a method's name and a hash */
        COUNTER,  /* digits, in a class that has no other name */
        ANYTHING, /* a `$` and random letters */
        SERIAL,   /* the same without the `$` */
        HASH      /* more words, and perhaps `$$` and a hash */
    } then;
} marks[] = {
    {"$$Lambda", LAMBDA},
    {"$Proxy", COUNTER},
    {"$ByteBuddy", ANYTHING},
    {"$auxiliary", ANYTHING},
    {"$HibernateProxy", ANYTHING},
    {"$HibernateBasicProxy", ANYTHING},
    {"$HibernateInstantiator", ANYTHING},
    {"$MockitoMock", ANYTHING},
    {"$$_jvst", SERIAL},
    {"$$_javassist", SERIAL},
    {"$$_Weld", HASH},
    {"$$EnhancerBy", HASH},
    {"$$FastClassBy", HASH},
    {"$$SpringCGLIB", HASH},
    {"$INVOKER$", HASH}, /* JRuby */
};

/* The JDK's own, which a counter follows. */
static const char *const numbered_classes[] = {
    "jdk.internal.reflect.Generated", "sun.reflect.Generated",
    "jdk.jfr.internal.handlers.EventHandler", "oracle.jrockit.jfr.events.GeneratedEventHandler"};

static const char proxy_module[] = "jdk.proxy";

/* Whether it is the generator's word, and not the start of a nested class's name. */
static bool is_mark(const struct mark *mark, const char *name, const char *at)
{
    if (at[1] != mark->text[1] || !jfrf_starts_with(at, mark->text))
        return false;
    char next = at[strlen(mark->text)];
    if (mark->then == COUNTER)
        return (at == name || at[-1] == '.') && (!next || jfrf_is_digit(next));
    return mark->then == SERIAL || mark->then == HASH || !next || strchr("$.+", next);
}

/* The first in a name, or NULL. `*end` is just past it. */
static const struct mark *find_mark(const char *name, const char **end)
{
    for (const char *at = strchr(name, '$'); at; at = strchr(at + 1, '$')) {
        for (const struct mark *mark = marks; mark < marks + JFRF_COUNT(marks); mark++) {
            if (is_mark(mark, name, at)) {
                *end = at + strlen(mark->text);
                return mark;
            }
        }
    }
    return NULL;
}

bool jfrf_class_is_generated(const char *name)
{
    const char *end;
    return find_mark(name, &end);
}

static bool is_in_address(char c)
{
    return jfrf_is_digit(c) || (c >= 'a' && c <= 'f') || c == 'x' || c == '.' || c == '+';
}

/* Hidden classes end in addresses and hashes: `A$MH+0x0000000800c01000.1090831339`. No name in Java
 * source has a part that starts with a digit. */
static size_t length_without_address(const char *name, size_t size)
{
    size_t start = size;
    while (start > 1 && is_in_address(name[start - 1]))
        start--;
    for (size_t i = start; i + 1 < size; i++)
        if ((name[i] == '.' || name[i] == '+') && jfrf_is_digit(name[i + 1]))
            return i;
    return size;
}

/* After `$$Lambda` comes `$4`, `$5f3c9a1e` or `$lambda$go$2$1500056228`, whose `$2` is the
 * compiler's and stays. */
static const char *end_of_lambda(const char *rest)
{
    enum { SHORTEST_HASH = 5 };
    if (*rest == '$' && jfrf_is_digit(rest[1]))
        return rest;
    for (rest = strchr(rest, '$'); rest; rest = strchr(rest + 1, '$')) {
        size_t size = strspn(rest + 1, hex_digits);
        if (size >= SHORTEST_HASH && !rest[size + 1] && strpbrk(rest, digits))
            return rest;
    }
    return NULL;
}

/* CGLIB and Guice put a hash or a counter after `$$`, as in `A$$EnhancerByCGLIB$$1a2b3c4d_2`. */
static const char *end_of_enhancer(const char *rest)
{
    for (rest = strstr(rest, "$$"); rest; rest = strstr(rest + 1, "$$")) {
        size_t size = strspn(rest + 2, hex_digits);
        if (size && (!rest[size + 2] || strchr("$_", rest[size + 2])))
            return rest;
    }
    return NULL;
}

/* Where the made-up part of a name starts, or NULL. */
static const char *made_up_part(const char *name)
{
    const char *end;
    const struct mark *mark = find_mark(name, &end);
    if (mark)
        return mark->then == LAMBDA ? end_of_lambda(end)
               : mark->then == HASH ? end_of_enhancer(end)
                                    : end;
    for (size_t i = 0; i < JFRF_COUNT(numbered_classes); i++)
        if (name[0] == numbered_classes[i][0] && name[1] == numbered_classes[i][1] &&
            jfrf_starts_with(name, numbered_classes[i]))
            return strpbrk(name, digits);
    return NULL;
}

/* Each class loader's proxies get a module, in turn: `jdk.proxy2.$Proxy31`. */
static void drop_module_number(struct jfrf_buffer *name)
{
    const char *text = jfrf_buffer_text(name);
    if (text[0] != 'j' || !jfrf_starts_with(text, proxy_module))
        return;
    size_t start = strlen(proxy_module), size = strspn(text + start, digits);
    memmove(name->items + start, text + start + size, name->count - start - size);
    name->count -= size;
}

void jfrf_make_class_name_stable(struct jfrf_buffer *name)
{
    struct jfrf_bytes whole = jfrf_buffer_bytes(name);
    name->count = length_without_address(whole.bytes, whole.size);
    const char *text = jfrf_buffer_text(name), *end = made_up_part(text);
    if (end)
        name->count = (size_t)(end - text);
    drop_module_number(name);
}
