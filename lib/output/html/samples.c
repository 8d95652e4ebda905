#include "output/html/samples.h"

#include "output/amount_words.h"
#include "output/html/gather.h"
#include "output/html/series.h"
#include "output/html/tree.h"
#include "output/json/parts.h"

/* A browser must also unpack and add up what compresses well. */
enum { MOST_ROWS = 2 << 20, MOST_PLAIN_BYTES = 64 << 20 };

/* Thinning stops here, for names alone may be over the budget. */
enum { FEWEST_ROWS = 64 };

struct side {
    const jfrf_profile *profile;
    struct jfrf_gathered samples;
    struct jfrf_tree tree;
};

struct page {
    struct jfrf_writer *writer;
    struct jfrf_context *context;
    struct jfrf_frame_legend legend;
    struct jfrf_dictionary labels;
    struct {
        struct side items[2];
        size_t count;
    } sides;
    struct jfrf_packer packer;
};

/* The first after `last` in the order of every list of types, or NULL. */
static const jfrf_frame_type *next_type(const struct page *p, const jfrf_frame_type *last)
{
    const jfrf_frame_type *next = NULL;
    JFRF_EACH(side, p->sides) {
        const struct jfrf_type_table *table = &side->profile->symbols.types;
        for (size_t i = 0; i < jfrf_type_table_count(table); i++) {
            const jfrf_frame_type *type = jfrf_type_table_at(table, i);
            if ((!last || jfrf_frame_type_order(type, last) > 0) &&
                (!next || jfrf_frame_type_order(type, next) < 0))
                next = type;
        }
    }
    return next;
}

static void gather_and_sort(struct page *p)
{
    for (const jfrf_frame_type *type = NULL;
         p->legend.type_count < JFRF_PAGE_TYPES && (type = next_type(p, type));)
        p->legend.types[p->legend.type_count++] = type;
    JFRF_EACH(side, p->sides) {
        side->tree = (struct jfrf_tree){p->writer, &side->profile->symbols, .legend = &p->legend};
        jfrf_tree_add_methods(&side->tree);
        side->samples = jfrf_gather(p->writer, side->profile, &p->labels);
        JFRF_EACH(measure, side->samples.measures)
            JFRF_EACH(row, measure->rows)
                jfrf_tree_add_stack(&side->tree, row->stack);
    }
    jfrf_dictionary_rank(&p->legend.methods);
    jfrf_dictionary_rank(&p->labels);
    JFRF_EACH(side, p->sides) {
        jfrf_tree_sort(&side->tree);
        JFRF_EACH(measure, side->samples.measures)
            if (!jfrf_stopped(p->context))
                jfrf_rows_sort(&measure->rows, side->tree.places.items, &p->labels);
    }
}

/* Returns the most rows that a measure has kept. */
static size_t thin(struct page *p, size_t most_rows)
{
    size_t longest = 0;
    JFRF_EACH(side, p->sides) {
        JFRF_EACH(measure, side->samples.measures) {
            measure->is_thinned = measure->rows.count > most_rows;
            measure->kept = jfrf_rows_thin(&measure->rows, most_rows);
            longest = JFRF_MAX(longest, measure->kept);
        }
    }
    return JFRF_MIN(longest, most_rows);
}

static cJSON *axis_of(struct jfrf_writer *w, struct jfrf_page_axis axis)
{
    if (!axis.tick_ns)
        return cJSON_CreateNull();
    cJSON *object = cJSON_CreateObject();
    const int64_t tick_ms = axis.tick_ns / JFRF_MILLISECOND;
    jfrf_json_integer(w, object, "startMs", axis.first * tick_ms);
    jfrf_json_integer(w, object, "tickMs", tick_ms);
    jfrf_json_integer(w, object, "ticks", axis.last - axis.first + 1);
    return object;
}

static void pack_measure(struct page *p, const struct side *side, const struct jfrf_page_measure *m,
                         const uint32_t *numbers, cJSON *array)
{
    struct jfrf_writer *w = p->writer;
    cJSON *object = jfrf_json_object(w, array, NULL);
    jfrf_json_text(w, object, "kind", jfrf_profile_kind_name(m->measure->kind));
    jfrf_json_text(w, object, "unit", jfrf_unit_name(m->measure->unit));
    jfrf_json_flag(w, object, "hasTypes", jfrf_shows_types(m->measure));
    jfrf_json_flag(w, object, "isCounted",
                   m->measure->is_ranked_by_count || m->measure->kind == JFRF_PROFILE_NATIVE);
    jfrf_json_flag(w, object, "thinned", m->is_thinned);
    jfrf_json_count(w, object, "rows", m->rows.count);
    jfrf_json_count(w, object, "kept", m->kept);
    jfrf_rows_pack(&m->rows, numbers, side->samples.axis, &p->labels, &p->packer, object);
}

static void add_option(struct jfrf_writer *w, cJSON *words, const char *option, jfrf_texts values)
{
    JFRF_EACH(value, values) {
        jfrf_json_text(w, words, NULL, option);
        jfrf_json_text(w, words, NULL, *value);
    }
}

static void pack_side(struct page *p, const struct side *side, cJSON *array)
{
    struct jfrf_writer *w = p->writer;
    jfrf_ids numbers = {0};
    if (!JFRF_EXTEND(p->context, numbers, side->tree.stacks.count + 1))
        return;
    JFRF_EACH(measure, side->samples.measures)
        JFRF_EACH(row, measure->rows)
            numbers.items[row->stack] |= row->times;
    cJSON *object = jfrf_json_object(w, array, NULL);
    const struct jfrf_request *request = &side->profile->request;
    jfrf_json_flag(w, object, "isKindChosen", request->profile || request->event);
    cJSON *options = jfrf_json_array(w, object, "options");
    add_option(w, options, "--app", request->app);
    add_option(w, options, "--span", request->span);
    jfrf_json_add(w, object, "axis", axis_of(w, side->samples.axis));
    jfrf_add_series(w, &side->profile->stats, jfrf_json_array(w, object, "series"));
    jfrf_tree_pack(&side->tree, numbers.items, &p->packer, jfrf_json_object(w, object, "tree"));
    cJSON *measures = jfrf_json_array(w, object, "profiles");
    JFRF_EACH(measure, side->samples.measures)
        pack_measure(p, side, measure, numbers.items, measures);
    JFRF_RELEASE(p->context, numbers);
}

static cJSON *pack(struct page *p)
{
    struct jfrf_writer *w = p->writer;
    p->packer = (struct jfrf_packer){.writer = w};
    cJSON *all = cJSON_CreateObject(), *types = jfrf_json_array(w, all, "types");
    for (size_t i = 0; i < p->legend.type_count; i++)
        jfrf_json_frame_type(w, jfrf_json_object(w, types, NULL), p->legend.types[i]);
    cJSON *sides = jfrf_json_array(w, all, "sides");
    JFRF_EACH(side, p->sides)
        pack_side(p, side, sides);
    jfrf_dictionary_pack(&p->legend.methods, &p->packer, all, "methods");
    jfrf_dictionary_pack(&p->labels, &p->packer, all, "labels");
    return all;
}

static cJSON *pack_within(struct page *p, size_t budget)
{
    /* Fewer rows share fewer frames, so the size falls more slowly than their number. */
    const double margin = 0.75;
    for (size_t most_rows = MOST_ROWS; !jfrf_stopped(p->context);) {
        const size_t rows = thin(p, most_rows);
        cJSON *all = pack(p);
        const double excess = JFRF_MAX(jfrf_share(p->packer.packed_bytes, budget),
                                       jfrf_share(p->packer.plain_bytes, MOST_PLAIN_BYTES));
        if (excess <= 1 || rows <= FEWEST_ROWS)
            return all;
        cJSON_Delete(all);
        most_rows = JFRF_MAX((size_t)(margin * (double)rows / excess), (size_t)FEWEST_ROWS);
    }
    return NULL;
}

cJSON *jfrf_pack_samples(struct jfrf_writer *w, const jfrf_profile *profile,
                         const jfrf_profile *after, size_t budget)
{
    struct page p = {w, &w->context, .legend.methods.column.context = &w->context,
                     .labels.column.context = &w->context,
                     .sides = {{{.profile = profile}, {.profile = after}}, after ? 2 : 1}};
    gather_and_sort(&p);
    cJSON *all = pack_within(&p, budget);
    JFRF_EACH(side, p.sides) {
        jfrf_gathered_release(p.context, &side->samples);
        jfrf_tree_release(&side->tree);
    }
    jfrf_dictionary_release(&p.legend.methods);
    jfrf_dictionary_release(&p.labels);
    return all;
}
