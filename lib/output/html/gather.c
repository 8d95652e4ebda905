#include "output/html/gather.h"

#include "request/classify.h"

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

struct gathering {
    struct jfrf_writer *writer;
    struct jfrf_context *context;
    const jfrf_profile *profile;
    struct jfrf_dictionary *labels;
    bool has_threads;
    jfrf_ids traits; /* by method */
    JFRF_ARRAY(struct known_name) names;
    JFRF_ARRAY(struct known_stack) stacks;
    uint64_t line_bytes;
    struct jfrf_gathered result;
};

static uint32_t add_label(struct gathering *g, const char *text)
{
    return jfrf_dictionary_add(g->labels, jfrf_span_of(text));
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

/* `callee` is the library's method that the line calls, or NULL. */
static uint32_t add_line(struct gathering *g, const struct jfrf_frame_key *frame,
                         const struct jfrf_frame_key *callee)
{
    struct jfrf_buffer *text = jfrf_buffer_reset(&g->writer->scratch);
    jfrf_put_method(text, &g->profile->symbols, frame->method);
    if (frame->line)
        jfrf_putf(text, ":%d", (int)frame->line);
    if (callee) {
        jfrf_put_text(text, " > ");
        jfrf_put_short_method(text, &g->profile->symbols, callee->method, 0);
    }
    jfrf_writer_allows(g->writer, g->line_bytes += text->count, g->stacks.count);
    return add_label(g, jfrf_buffer_text(text));
}

static const struct known_stack *stack_of(struct gathering *g, uint32_t id)
{
    struct known_stack *known = &g->stacks.items[id];
    if (known->is_known)
        return known;
    const struct jfrf_stack stack = jfrf_stack_at(&g->profile->symbols, id);
    const struct jfrf_frame_key *app = NULL, *own = NULL, *callee = NULL;
    unsigned all = 0;
    for (size_t i = 0; i < stack.depth && !own; i++) {
        const struct jfrf_frame_key *frame = jfrf_frame_at(&g->profile->symbols, stack.frames[i]);
        const unsigned traits = g->traits.items[frame->method];
        all |= traits;
        if (traits & JFRF_IS_APP && !app)
            app = frame;
        if (traits & JFRF_IS_OWN)
            own = frame;
        else if (traits & JFRF_IS_APP)
            callee = frame;
    }
    *known = (struct known_stack){true, (uint8_t)jfrf_work_of_stack(all),
                                  own   ? add_line(g, own, callee)
                                  : app ? add_line(g, app, NULL)
                                        : 0};
    return known;
}

static void add_row(struct gathering *g, jfrf_page_rows *rows, struct jfrf_group_key key,
                    struct jfrf_page_row row)
{
    if (jfrf_stopped(g->context))
        return;
    const struct known_name *thread = thread_of(g, key.thread);
    const struct known_stack *stack = stack_of(g, key.stack);
    row.stack = key.stack;
    row.labels[JFRF_THREAD_LABEL] = thread->label;
    row.labels[JFRF_POOL_LABEL] = thread->pool;
    row.labels[JFRF_WORK_LABEL] = thread->work[stack->work];
    row.labels[JFRF_OWN_LINE_LABEL] = stack->own_line;
    for (enum jfrf_sample_field field = 0; field < JFRF_SAMPLE_FIELDS; field++)
        row.labels[JFRF_FIELD_LABELS + field] =
            name_of(g, jfrf_field_at(&g->profile->symbols, key.fields, field))->label;
    (void)JFRF_PUSH(g->context, *rows, row);
}

static void add_measure(struct gathering *g, const struct jfrf_measure_counts *counts)
{
    struct jfrf_page_measure m = {.measure = &counts->measure};
    if (jfrf_request_keeps_inputs(&g->profile->request)) {
        JFRF_EACH(input, g->profile->inputs) {
            JFRF_EACH(sampler, input->samplers) {
                const struct jfrf_time_axis axis = sampler->saved.axis;
                if (!sampler->is_chosen ||
                    jfrf_measure_key(&sampler->info, &g->profile->request) != counts->key)
                    continue;
                g->result.axis.tick_ns =
                    JFRF_MAX(g->result.axis.tick_ns, jfrf_bucket_width_ms(axis) * JFRF_MILLISECOND);
                JFRF_EACH(group, sampler->saved.groups)
                    add_row(g, &m.rows, group->key,
                            (struct jfrf_page_row){jfrf_bucket_start_ms(axis, group->key.bucket) *
                                                       JFRF_MILLISECOND,
                                                   .amount = group->amount, .period = 1});
            }
        }
    } else {
        JFRF_EACH(group, counts->samples.groups)
            add_row(g, &m.rows, group->key,
                    (struct jfrf_page_row){.amount = group->amount, .period = 1});
    }
    if (!m.rows.count || !JFRF_PUSH(g->context, g->result.measures, m))
        JFRF_RELEASE(g->context, m.rows);
}

/* The axis covers all the samples. */
static void fit_axis(struct jfrf_gathered *all)
{
    struct jfrf_page_axis *axis = &all->axis;
    int64_t first_ns = INT64_MAX, last_ns = INT64_MIN;
    JFRF_EACH(measure, all->measures) {
        JFRF_EACH(row, measure->rows) {
            first_ns = JFRF_MIN(first_ns, row->start_ns);
            last_ns = JFRF_MAX(last_ns, row->start_ns + JFRF_MAX(row->length_ns - 1, 0));
        }
    }
    for (; axis->tick_ns && all->measures.count; axis->tick_ns *= 2) {
        axis->first = jfrf_floor_divide(first_ns, axis->tick_ns);
        axis->last = jfrf_floor_divide(last_ns, axis->tick_ns);
        if (axis->last - axis->first < 1 << 15)
            break;
    }
}

struct jfrf_gathered jfrf_gather(struct jfrf_writer *w, const jfrf_profile *profile,
                                 struct jfrf_dictionary *labels)
{
    const struct jfrf_symbols *symbols = &profile->symbols;
    struct gathering g = {w, &w->context, profile, labels,
                          .has_threads = profile->request.main.dimensions & JFRF_THREAD_NAME};
    for (uint32_t method = 0; method < symbols->methods.count && !jfrf_stopped(g.context); method++)
        (void)JFRF_PUSH(g.context, g.traits,
                        jfrf_method_traits(symbols, method, &profile->request));
    if (JFRF_EXTEND(g.context, g.names, jfrf_interned_count(&symbols->names)) &&
        JFRF_EXTEND(g.context, g.stacks, jfrf_interned_count(&symbols->stacks))) {
        add_measure(&g, profile->main);
        JFRF_EACH(measure, profile->measures)
            if (measure != profile->main && measure->sampler)
                add_measure(&g, measure);
    }
    fit_axis(&g.result);
    JFRF_RELEASE(g.context, g.traits);
    JFRF_RELEASE(g.context, g.names);
    JFRF_RELEASE(g.context, g.stacks);
    return g.result;
}

void jfrf_gathered_release(struct jfrf_context *context, struct jfrf_gathered *gathered)
{
    JFRF_EACH(measure, gathered->measures)
        JFRF_RELEASE(context, measure->rows);
    JFRF_RELEASE(context, gathered->measures);
}
