#include "output/html/gather.h"

#include "frames/named_fields.h"
#include "request/classify.h"
#include "request/own_code.h"

enum { WORKS = JFRF_JVM_WORK + 1 };

/* What is worked out once for each name or stack. Labels are ids in the dictionary. */
struct known_name {
    bool is_known, is_known_as_thread;
    uint32_t label, pool, work[WORKS];
};

struct known_stack {
    bool is_known;
    uint8_t work;
    uint32_t own_line;
};

struct known_line {
    struct line_key {
        uint32_t method, callee;
        int32_t line;
    } key;
    uint32_t label;
};

struct gathering {
    struct jfrf_writer *writer;
    struct jfrf_context *context;
    const jfrf_profile *profile;
    struct jfrf_dictionary *labels;
    bool has_threads;
    jfrf_ids traits; /* by method */
    JFRF_ARRAY(struct known_name) names;
    JFRF_ARRAY(struct known_stack) stacks;
    JFRF_TABLE(struct known_line) lines;
    uint64_t line_bytes;
    struct jfrf_site_rule rule;
    JFRF_ARRAY(struct jfrf_frame_key) frames; /* of one stack, root first */
    struct jfrf_gathered result;
};

static uint32_t add_label(struct gathering *g, const char *text)
{
    return jfrf_dictionary_add(g->labels, jfrf_bytes_of(text));
}

static struct known_name *name_of(struct gathering *g, uint32_t id)
{
    struct known_name *name = &g->names.items[id];
    if (!name->is_known)
        name->label = add_label(g, jfrf_name_at(&g->profile->symbols, id));
    name->is_known = true;
    return name;
}

static const struct known_name *thread_of(struct gathering *g, uint32_t thread)
{
    const uint32_t id = jfrf_thread_name(&g->profile->symbols, thread);
    struct known_name *name = name_of(g, id);
    if (name->is_known_as_thread)
        return name;
    name->is_known_as_thread = true;
    const char *text = jfrf_name_at(&g->profile->symbols, id);
    jfrf_put_pool_name(jfrf_buffer_reset(&g->writer->scratch), text);
    name->pool = add_label(g, jfrf_buffer_text(&g->writer->scratch));
    for (unsigned by_stack = 0; by_stack < WORKS && g->has_threads; by_stack++)
        name->work[by_stack] =
            add_label(g, jfrf_work_name(jfrf_work_of_thread(text, (enum jfrf_work)by_stack)));
    return name;
}

static uint32_t add_own_line(struct gathering *g, struct jfrf_stack stack)
{
    const struct jfrf_symbols *symbols = &g->profile->symbols;
    if (!JFRF_RESERVE(g->context, g->frames, stack.depth))
        return 0;
    for (size_t i = 0; i < stack.depth; i++)
        g->frames.items[i] = *jfrf_frame_at(symbols, stack.frames[stack.depth - 1 - i]);
    const struct jfrf_site_frames site =
        jfrf_choose_site(&g->rule, g->frames.items, stack.depth, JFRF_OUTERMOST_CALLEE);
    if (!site.line)
        return 0;
    /* With less detail than threads, `omit_lines` must change no page. */
    const struct line_key key = {site.line->method, site.callee ? site.callee->method : 0,
                                 g->has_threads ? site.line->line : 0};
    const uint32_t id = JFRF_FIND_OR_ADD(g->context, g->lines, &key);
    if (id == JFRF_NONE || g->lines.items[id].label)
        return id == JFRF_NONE ? 0 : g->lines.items[id].label;
    struct jfrf_buffer *text = jfrf_buffer_reset(&g->writer->scratch);
    jfrf_put_method(text, symbols, key.method);
    if (key.line)
        jfrf_putf(text, ":%d", (int)key.line);
    if (key.callee) {
        jfrf_put_text(text, JFRF_CALLS);
        jfrf_put_short_method(text, symbols, key.callee, 0);
    }
    jfrf_writer_allows(g->writer, g->line_bytes += text->count, g->lines.count);
    return g->lines.items[id].label = add_label(g, jfrf_buffer_text(text));
}

static const struct known_stack *stack_of(struct gathering *g, uint32_t id)
{
    struct known_stack *known = &g->stacks.items[id];
    if (known->is_known)
        return known;
    const struct jfrf_stack stack = jfrf_stack_at(&g->profile->symbols, id);
    unsigned traits = 0;
    for (size_t i = 0; i < stack.depth; i++)
        traits |= g->traits.items[jfrf_frame_at(&g->profile->symbols, stack.frames[i])->method];
    *known = (struct known_stack){true, (uint8_t)jfrf_work_of_stack(traits),
                                  traits & JFRF_IS_APP ? add_own_line(g, stack) : 0};
    return known;
}

static void add_row(struct gathering *g, jfrf_page_rows *rows, struct jfrf_timed_sample sample)
{
    if (jfrf_stopped(g->context))
        return;
    const struct jfrf_group_key key = sample.group.key;
    const struct known_name *thread = thread_of(g, key.thread);
    const struct known_stack *stack = stack_of(g, key.stack);
    struct jfrf_page_row row = {key.bucket, sample.length_ns, sample.group.amount, sample.period,
                                .stack = key.stack};
    row.labels[JFRF_THREAD_LABEL] = thread->label;
    row.labels[JFRF_POOL_LABEL] = thread->pool;
    row.labels[JFRF_WORK_LABEL] = thread->work[stack->work];
    row.labels[JFRF_OWN_LINE_LABEL] = stack->own_line;
    row.labels[JFRF_ENDPOINT_LABEL] =
        name_of(g, jfrf_value_of_field(&g->profile->symbols, key.fields, JFRF_ENDPOINT))->label;
    for (enum jfrf_sample_field field = 0; field < JFRF_SAMPLE_FIELDS; field++)
        row.labels[JFRF_FIELD_LABELS + field] =
            name_of(g, jfrf_field_at(&g->profile->symbols, key.fields, field))->label;
    (void)JFRF_PUSH(g->context, *rows, row);
}

static void add_measure(struct gathering *g, const struct jfrf_measure_counts *counts)
{
    struct jfrf_page_measure m = {.measure = &counts->measure};
    const struct jfrf_sample_counts *samples = &counts->samples;
    if (g->result.axis.tick_ns) {
        (void)JFRF_RESERVE(g->context, m.rows, jfrf_timed_count(&samples->timed));
        for (size_t i = 0; i < jfrf_timed_count(&samples->timed); i++)
            add_row(g, &m.rows,
                    jfrf_timed_in_ticks(jfrf_timed_at(&samples->timed, i), g->result.axis.tick_ns));
    } else {
        JFRF_EACH(group, samples->groups)
            add_row(g, &m.rows, (struct jfrf_timed_sample){*group, .period = 1});
    }
    if (!m.rows.count || !JFRF_PUSH(g->context, g->result.measures, m))
        JFRF_RELEASE(g->context, m.rows);
}

static int64_t middle_ns(int64_t ms)
{
    return jfrf_clamp(((double)ms + 0.5) * JFRF_MILLISECOND);
}

/* It covers all the samples, and the recording: a time without any is worth seeing. */
static struct jfrf_page_axis axis_of(const jfrf_profile *profile)
{
    struct jfrf_tick_range all = {0};
    JFRF_EACH(measure, profile->measures)
        all = jfrf_tick_range_of_both(all, measure->samples.timed.range);
    if (!all.tick_ns)
        return (struct jfrf_page_axis){0};
    const jfrf_recording *r = &profile->recording;
    if (r->duration_ms > 0)
        all = jfrf_tick_range_of_both(all,
                                      (struct jfrf_tick_range){all.tick_ns, middle_ns(r->start_ms),
                                                               middle_ns(r->end_ms - 1)});
    return (struct jfrf_page_axis){all.tick_ns, jfrf_floor_divide(all.first_ns, all.tick_ns),
                                   jfrf_floor_divide(all.last_ns, all.tick_ns)};
}

/* Rows do not know their inputs, so those of different programs go without. */
static const char *main_package_of(const jfrf_profile *profile)
{
    const char *shared = "";
    JFRF_EACH(input, profile->inputs) {
        const char *own = jfrf_stat_text(&input->stats, "process.main_package", &profile->symbols);
        if (*own && *shared && !jfrf_equal(own, shared))
            return "";
        shared = *own ? own : shared;
    }
    return shared;
}

struct jfrf_gathered jfrf_gather(struct jfrf_writer *w, const jfrf_profile *profile,
                                 struct jfrf_dictionary *labels)
{
    const struct jfrf_symbols *symbols = &profile->symbols;
    struct gathering g = {
        w,
        &w->context,
        profile,
        labels,
        .has_threads = profile->request.main.dimensions & JFRF_THREAD_NAME,
        .rule = {&w->context, symbols, &profile->request, .main_package = main_package_of(profile)},
        .result.axis = axis_of(profile)};
    for (uint32_t method = 0; method < symbols->methods.count && !jfrf_stopped(g.context); method++)
        (void)JFRF_PUSH(g.context, g.traits,
                        jfrf_method_traits(symbols, method, &profile->request));
    if (JFRF_EXTEND(g.context, g.names, jfrf_interned_count(&symbols->names)) &&
        JFRF_EXTEND(g.context, g.stacks, jfrf_interned_count(&symbols->stacks)) && g.names.items &&
        g.stacks.items && g.traits.items) {
        add_measure(&g, profile->main);
        JFRF_EACH(measure, profile->measures)
            if (measure != profile->main && measure->sampler)
                add_measure(&g, measure);
    }
    JFRF_RELEASE(g.context, g.traits);
    JFRF_RELEASE(g.context, g.names);
    JFRF_RELEASE(g.context, g.stacks);
    JFRF_TABLE_RELEASE(g.context, g.lines);
    JFRF_RELEASE(g.context, g.rule.origins);
    JFRF_RELEASE(g.context, g.frames);
    return g.result;
}

void jfrf_gathered_release(struct jfrf_context *context, struct jfrf_gathered *gathered)
{
    JFRF_EACH(measure, gathered->measures)
        JFRF_RELEASE(context, measure->rows);
    JFRF_RELEASE(context, gathered->measures);
}
