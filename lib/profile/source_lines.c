/* Puts the lines of the source in place of those that Kotlin makes up for inlined code. */
#include "bytecode/class_file.h"
#include "profile/class_lookup.h"
#include "samples/outlines.h"

struct mapped_method {
    bool is_known;
    const jfrf_java_method *code; /* NULL unless its class has a source map */
};

struct mapper {
    struct jfrf_context *context;
    struct jfrf_symbols *symbols;
    struct jfrf_class_lookup *classes;
    struct mapped_method *methods; /* by id */
};

/* With the JDK's modules on the class path, most classes would be read for nothing. */
static bool is_in_jdk(const struct jfrf_symbols *symbols, uint32_t method)
{
    const char *name = jfrf_name_at(symbols, jfrf_method_at(symbols, method)->class_name);
    return jfrf_starts_with(name, "java.") || jfrf_starts_with(name, "jdk.") ||
           jfrf_starts_with(name, "sun.") || jfrf_starts_with(name, "com.sun.");
}

static int32_t source_line(struct mapper *m, uint32_t method, int32_t line)
{
    if (!line)
        return line;
    struct mapped_method *known = &m->methods[method];
    if (!known->is_known && !is_in_jdk(m->classes->symbols, method)) {
        jfrf_error why;
        const jfrf_java_method *code = jfrf_class_lookup_find(m->classes, method, &why);
        known->code = code && jfrf_code_of(code)->owner->has_source_map ? code : NULL;
    }
    known->is_known = true;
    return known->code ? jfrf_source_line(known->code, line) : line;
}

/* In a recursion, one stack can hold two lines that have become one, and it then counts twice. */
static void bound_totals(struct jfrf_context *context, jfrf_counts *counts)
{
    JFRF_EACH(count, *counts) {
        if (count->key.table != JFRF_ROW_TOTAL || !count->key.number)
            continue;
        jfrf_amount most = jfrf_counts_get(
            context, counts, jfrf_count_key(JFRF_METHOD_TOTAL, count->key.symbol, 0, 0));
        if (most.count && count->amount.count > most.count)
            count->amount = most;
    }
}

static uint32_t map_site(struct mapper *m, uint32_t id)
{
    struct jfrf_outline site;
    jfrf_get_outline(m->symbols, id, &site);
    for (struct jfrf_frame_key *frame = site.frames; frame < site.frames + site.depth; frame++)
        frame->line = source_line(m, frame->method, frame->line);
    return jfrf_add_outline(m->symbols, site.frames, site.depth);
}

static void map_counts(struct mapper *m, jfrf_counts *counts)
{
    jfrf_counts mapped = {0};
    JFRF_EACH(count, *counts) {
        struct jfrf_count_key key = count->key;
        if (key.table == JFRF_APP_LINES || key.table == JFRF_ROW_SELF ||
            key.table == JFRF_ROW_TOTAL)
            key.number = source_line(m, key.symbol, (int32_t)key.number);
        else if (key.table == JFRF_SITES)
            key.symbol = map_site(m, key.symbol);
        jfrf_counts_add(m->context, &mapped, key, count->amount);
    }
    bound_totals(m->context, &mapped);
    JFRF_TABLE_RELEASE(m->context, *counts);
    *counts = mapped;
}

void jfrf_map_source_lines(struct jfrf_profile *profile, struct jfrf_class_lookup *classes)
{
    struct mapper m = {&profile->context, &profile->symbols, .classes = classes};
    m.methods = jfrf_allocate(m.context, profile->symbols.methods.count, sizeof *m.methods);
    if (!m.methods)
        return;
    JFRF_EACH(measure, profile->measures)
        JFRF_EACH(part, measure->parts)
            map_counts(&m, &part->samples.counts);
    /* No frame is added or looked up from here on, so their keys may change. */
    JFRF_EACH(frame, profile->symbols.frames)
        frame->key.line = source_line(&m, frame->key.method, frame->key.line);
    jfrf_free(m.context, m.methods);
}
