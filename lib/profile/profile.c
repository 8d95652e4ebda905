#include "profile/profile.h"

#include "base/quantity.h"
#include "saved/saved.h"

enum { MOST_WARNINGS = 100 };

jfrf_status jfrf_profile_new(const jfrf_options *options, struct jfrf_profile **profile,
                             jfrf_error *error)
{
    struct jfrf_context context;
    jfrf_context_init(&context, options->allocator.resize ? &options->allocator : NULL,
                      options->memory_limit);
    struct jfrf_profile *p = jfrf_owner_new(&context, sizeof *p);
    if (!p)
        return jfrf_fail(error, JFRF_OUT_OF_MEMORY, "%s", jfrf_status_text(JFRF_OUT_OF_MEMORY));
    jfrf_status status = jfrf_request_init(&p->request, &p->context, options, error);
    if (!status &&
        !jfrf_symbols_reset(&p->symbols, &p->context, p->context.limits[JFRF_LIMIT_FRAME_TYPES]))
        status = jfrf_context_status(&p->context, error);
    if (status)
        jfrf_profile_free(p);
    *profile = status ? NULL : p;
    return status;
}

void jfrf_profile_free(jfrf_profile *p)
{
    if (!p)
        return;
    struct jfrf_context *context = &p->context;
    jfrf_tables_release(context, &p->view);
    JFRF_EACH(input, p->inputs)
        jfrf_input_counts_release(context, &input->whole);
    JFRF_RELEASE(context, p->inputs);
    JFRF_RELEASE(context, p->chunks);
    JFRF_RELEASE(context, p->warnings);
    jfrf_sample_counts_release(context, &p->samples);
    jfrf_sample_counts_release(context, &p->fact_books);
    jfrf_symbols_release(&p->symbols);
    jfrf_request_release(context, &p->request);
    jfrf_owner_free(p);
}

static void list_warning(struct jfrf_profile *p, const char *text)
{
    (void)JFRF_PUSH(&p->context, p->warnings,
                    jfrf_arena_copy(&p->context, &p->view.arena, text, strlen(text)));
}

void jfrf_profile_warn(struct jfrf_profile *p, jfrf_status status, const char *format, ...)
{
    jfrf_error warning;
    va_list arguments;
    va_start(arguments, format);
    jfrf_vfail(&warning, status, format, arguments);
    va_end(arguments);
    if (status ? !p->is_partial : !p->warnings.count)
        p->first_problem = warning;
    p->is_partial |= status != JFRF_OK;
    bool is_first_loss = status && !p->is_file_named; /* every bad file gets named */
    p->is_file_named |= is_first_loss;
    if (p->warnings.count < MOST_WARNINGS || is_first_loss)
        list_warning(p, warning.message);
    else
        p->unlisted_warnings++;
}

const char *jfrf_sampler_counts_event(const struct jfrf_sampler_counts *lane,
                                      const struct jfrf_profile *p)
{
    if (lane->event)
        return jfrf_name_at(&p->symbols, lane->event);
    return *lane->source->event || !p->request.event ? lane->source->event : p->request.event;
}

bool jfrf_profile_is_selected(const struct jfrf_profile *p)
{
    return jfrf_request_selects(&p->request) || p->saved_flags & JFRF_SAVED_SELECTED;
}

/* Lower is more useful. Inputs of different measures cannot be added, so only the best is kept. */
static unsigned usefulness(const struct jfrf_profile *p, const struct jfrf_sampler_type *source)
{
    return (p->request.event ? 0 : (unsigned)source->kind << 8) | source->unit;
}

static void add_samples(struct jfrf_profile *p, struct jfrf_input_summary *input,
                        struct jfrf_sample_counts *samples, struct jfrf_translation *same)
{
    if (p->measure && usefulness(p, input->sampler) > usefulness(p, p->measure))
        return;
    if (p->measure && usefulness(p, input->sampler) < usefulness(p, p->measure)) {
        jfrf_sample_counts_clear(&p->context, &p->samples);
        JFRF_EACH(earlier, p->inputs)
            earlier->is_in_profile = false;
    }
    if (!p->measure || usefulness(p, input->sampler) < usefulness(p, p->measure) ||
        input->sampler->kind < p->measure->kind)
        p->measure = input->sampler;
    input->is_in_profile = true;

    uint32_t name = jfrf_add_name(&p->symbols, jfrf_span_of(input->recording.name));
    for (size_t i = 0, count = samples->entries.count; p->request.by == JFRF_BY_INPUT && i < count;
         i++) {
        struct jfrf_count entry = samples->entries.items[i];
        if (entry.key.book == JFRF_THREADS)
            jfrf_sample_counts_add(&p->context, samples, JFRF_NAMED_ROWS, name, 0, entry.key.type,
                                   entry.amount);
    }
    if (!p->samples.entries.count && p->request.detail != JFRF_DETAIL_ALL) {
        struct jfrf_sample_counts empty = p->samples;
        p->samples = *samples;
        *samples = empty;
    } else {
        jfrf_sample_counts_merge(&p->samples, samples, same, 1,
                                 JFRF_MIN(p->request.detail, JFRF_DETAIL_THREADS));
    }
}

/* Leaves the samples of all the lanes that join `chosen` in that one, and frees the others'. */
static void join_lanes(struct jfrf_profile *p, struct jfrf_input_counts *part,
                       struct jfrf_sampler_counts *chosen, struct jfrf_translation *same)
{
    JFRF_EACH(lane, part->lanes) {
        bool joins = jfrf_sampler_counts_joins(lane, chosen, &p->request);
        const char *event = jfrf_sampler_counts_event(lane, p);
        unsigned bits = lane->source->kind | (lane->is_profiler ? JFRF_BY_PROFILER : 0) |
                        (joins ? JFRF_SAMPLER_USED : 0);
        jfrf_sample_counts_add(&p->context, &p->fact_books, JFRF_SAMPLERS,
                               jfrf_add_name(&p->symbols, jfrf_span_of(event)), lane->period_ns,
                               bits, (jfrf_amount){.count = lane->events});
        if (lane == chosen)
            continue;
        if (joins)
            jfrf_sample_counts_merge(&chosen->tally, &lane->tally, same, 1, p->request.detail);
        jfrf_sample_counts_release(&p->context, &lane->tally);
        lane->is_counted = joins;
    }
}

void jfrf_profile_add_input(struct jfrf_profile *p, const char *name,
                            struct jfrf_input_counts *part)
{
    struct jfrf_translation same;
    jfrf_translation_init(&same, &p->symbols, &p->symbols);
    struct jfrf_input_summary input = {.facts = part->facts};
    input.recording.name = jfrf_name_at(&p->symbols, jfrf_add_foreign_name(&p->symbols, name));

    struct jfrf_sampler_counts none = {0}, *chosen = jfrf_input_counts_choose(part, &p->request);
    join_lanes(p, part, chosen, &same);
    chosen = chosen ? chosen : &none;
    input.sampler = chosen->source;
    input.is_profiler = chosen->is_profiler;
    input.period_ns = chosen->period_ns;
    jfrf_cpu_summary_gather(&input.evidence, part, &chosen->tally, input.is_profiler,
                            p->request.interval_ns);
    jfrf_input_describe(&input, &p->symbols);
    input.filtered_out =
        jfrf_sample_counts_get(&p->context, &chosen->tally, JFRF_TOTALS, 0, JFRF_UNFILTERED, 0);
    input.filtered_out.count -= input.evidence.samples.count;
    input.filtered_out.weight -= input.evidence.samples.weight;
    jfrf_sample_counts_merge(&p->fact_books, &part->fact_books, &same, 1, p->request.detail);
    if (input.sampler)
        add_samples(p, &input, &chosen->tally, &same);

    if (JFRF_PUSH(&p->context, p->inputs, input) && p->request.detail == JFRF_DETAIL_ALL) {
        JFRF_TABLE_RELEASE(&p->context, chosen->tally.entries);      /* the cells give them again */
        jfrf_index_release(&p->context, &chosen->tally.cells.index); /* they are only walked now */
        p->inputs.items[p->inputs.count - 1].whole = *part;
        *part = (struct jfrf_input_counts){.symbols = part->symbols};
    }
    jfrf_input_counts_release(&p->context, part);
}

jfrf_status jfrf_profile_finish(struct jfrf_profile *p, jfrf_error *error)
{
    if (jfrf_stopped(&p->context))
        return jfrf_context_status(&p->context, error);
    if (!p->inputs.count && !p->warnings.count)
        return jfrf_fail(error, JFRF_INVALID_ARGUMENT, "no input was given");
    if (!p->inputs.count) {
        jfrf_status status = p->is_partial ? p->first_problem.status : JFRF_TRUNCATED;
        uint64_t more = p->warnings.count - 1 + p->unlisted_warnings;
        if (!more)
            return jfrf_fail(error, status, "%s", p->first_problem.message);
        return jfrf_fail(error, status, "%s (and %s more)", p->first_problem.message,
                         jfrf_grouped(more).text);
    }
    jfrf_tables_build(p);
    if (!jfrf_stopped(&p->context))
        jfrf_profile_warn_of_whole(p);
    if (p->unlisted_warnings) {
        jfrf_error rest;
        jfrf_fail(&rest, JFRF_OK, "and %s more warnings", jfrf_grouped(p->unlisted_warnings).text);
        list_warning(p, rest.message);
    }
    p->view.summary.is_partial = p->is_partial;
    return jfrf_context_status(&p->context, error);
}
