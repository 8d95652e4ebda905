/* What keeps the recorder's sampled old objects alive. Only `path-to-gc-roots=true` records it. */
#include "frames/class_names.h"
#include "jvm/collector.h"

static const struct jfrf_stat stats[] = {
    /* As in "static Sessions.cache > Cache.table", and the kind of root unless it is static. */
    {"roots.paths", .type = &jfrf_by_two_names},
    {0},
};

/* The JVM writes 100 links from each end of a path, and 256 samples a dump by default. */
enum { MOST_LINKS = 256, MOST_PATHS = 4096 };

/* Fields that are named, from the root. Deeper ones differ between the objects of one leak. */
enum { NAMED_LINKS = 2 };

#define CLASS_PREFIX "Class Name: "

static void put_link(struct jfrf_open_chunk *open, struct jfrf_value reference, bool is_static,
                     struct jfrf_buffer *out)
{
    struct jfrf_value holder = jfrf_member(&open->chunk, reference, "object");
    const char *owner =
        is_static
            ? jfrf_text_of(open, holder, "description")
            : jfrf_name_at(open->symbols, jfrf_symbol_of(open, holder, "type", JFRF_AS_CLASS));
    if (is_static && jfrf_starts_with(owner, CLASS_PREFIX))
        owner += strlen(CLASS_PREFIX);
    jfrf_putf(out, "%s%s.", is_static ? "static " : "", jfrf_simple_class_name(owner));
    jfrf_put_text(out, jfrf_text_of(open, jfrf_member(&open->chunk, reference, "field"), "name"));
}

/* A path is cut at its first static field. The rest only tells how the class is kept. */
static void read_path(const struct jfrf_collecting *c, struct jfrf_value event,
                      struct jfrf_buffer *text)
{
    struct jfrf_open_chunk *open = c->open;
    struct jfrf_chunk *chunk = &open->chunk;
    struct jfrf_value links[NAMED_LINKS] = {0}, object = jfrf_member(chunk, event, "object");
    bool is_static = false;
    for (int i = 0; i < MOST_LINKS && !is_static; i++) {
        struct jfrf_value reference = jfrf_resolve(chunk, jfrf_member(chunk, object, "referrer"));
        if (!reference.field)
            break;
        object = jfrf_member(chunk, reference, "object");
        if (!*jfrf_text_of(open, jfrf_member(chunk, reference, "field"), "name"))
            continue;
        memmove(links + 1, links, sizeof links - sizeof *links);
        links[0] = reference;
        is_static = jfrf_starts_with(jfrf_text_of(open, object, "description"), CLASS_PREFIX);
    }
    if (!links[0].field)
        return;
    jfrf_buffer_reset(text);
    for (size_t i = 0; i < NAMED_LINKS && links[i].field; i++) {
        jfrf_put_text(text, i ? " > " : "");
        put_link(open, links[i], is_static && !i, text);
    }
    struct jfrf_observation seen = {1, .symbol =
                                           jfrf_add_name(open->symbols, jfrf_buffer_bytes(text))};
    if (!is_static)
        seen.number = jfrf_symbol_of(open, jfrf_member(chunk, event, "root"), "type", JFRF_AS_NAME);
    jfrf_observe(c, "roots.paths", seen);
}

static void read_all(const struct jfrf_collecting *c)
{
    struct jfrf_buffer text = {.context = c->open->chunk.context};
    size_t paths = 0;
    JFRF_EACH_EVENT(each, c->open, "jdk.OldObjectSample")
        if (paths++ < MOST_PATHS)
            read_path(c, each.event, &text);
    jfrf_buffer_release(&text);
}

const struct jfrf_collector jfrf_roots_collector = {stats, read_all};
