/* All the inputs have ended: the main measure is chosen, and the profile described by it. */
#include "profile/class_lookup.h"
#include "profile/redact.h"

/* The most useful of the inputs' own, and if possible one that has samples. */
static jfrf_profile_kind choose_main_key(const struct jfrf_profile *p)
{
    jfrf_profile_kind with_samples = JFRF_PROFILE_AUTO, any = JFRF_PROFILE_AUTO;
    JFRF_EACH(input, p->inputs) {
        size_t rank = jfrf_kind_rank(input->main_key);
        if (rank < jfrf_kind_rank(with_samples) && jfrf_input_measure(input, input->main_key))
            with_samples = input->main_key;
        if (rank < jfrf_kind_rank(any))
            any = input->main_key;
    }
    return with_samples ? with_samples : any ? any : jfrf_kinds[0].kind;
}

static int most_useful_first(const void *a, const void *b)
{
    const struct jfrf_measure_counts *x = a, *y = b;
    int order = JFRF_ORDER(!x->sampler, !y->sampler);
    if (!order && x->sampler)
        order = JFRF_ORDER(jfrf_kind_rank(x->sampler->kind), jfrf_kind_rank(y->sampler->kind));
    return order ? order : JFRF_ORDER(jfrf_kind_rank(y->key), jfrf_kind_rank(x->key));
}

static void finish_measures(struct jfrf_profile *p)
{
    jfrf_profile_kind main_key = choose_main_key(p);
    jfrf_profile_open_measure(p, main_key);
    JFRF_SORT(p->measures, most_useful_first);
    JFRF_EACH(measure, p->measures) {
        if (measure->key == main_key)
            p->main = measure;
        if (measure->sampler || measure->key == main_key)
            jfrf_measure_finish(measure, measure->key == main_key, &p->request, &p->symbols);
    }
}

static void describe_inputs(struct jfrf_profile *p)
{
    JFRF_EACH(input, p->inputs) {
        const struct jfrf_measure_summary *shown = jfrf_input_measure(input, p->main->key);
        input->is_in_profile = shown && shown->sampler->unit == p->main->measure.unit;
        if (shown || (shown = jfrf_input_measure(input, input->main_key)))
            input->shown = *shown;
        jfrf_input_describe(input, &p->symbols);
    }
    p->recording = jfrf_inputs_describe(p->inputs.items, p->inputs.count);
    p->recording.samples = jfrf_measure_whole(&p->main->measure, JFRF_TABLE_METHODS);
}

/* All but the count. */
static int used_first(const void *a, const void *b)
{
    const jfrf_sampler *x = a, *y = b;
    int order = JFRF_ORDER(y->is_used, x->is_used);
    order = order ? order : JFRF_ORDER(jfrf_kind_rank(x->profile), jfrf_kind_rank(y->profile));
    order = order ? order : strcmp(x->event, y->event);
    order = order ? order : JFRF_ORDER(y->is_profiler, x->is_profiler);
    order = order ? order : JFRF_ORDER(x->period_ns, y->period_ns);
    return order ? order : JFRF_ORDER(x->is_period_assumed, y->is_period_assumed);
}

static void list_samplers(struct jfrf_profile *p)
{
    JFRF_EACH(input, p->inputs) {
        JFRF_EACH(sampler, input->samplers) {
            const struct jfrf_sampler_info *info = &sampler->info;
            bool is_used =
                sampler->is_chosen && jfrf_measure_key(info, &p->request) == p->main->key;
            if (info->type->kind != JFRF_PROFILE_DURATION) /* it repeats the event's own */
                (void)JFRF_PUSH(
                    &p->context, p->samplers,
                    (jfrf_sampler){jfrf_name_at(&p->symbols, info->event), info->type->kind,
                                   info->is_profiler, is_used, info->period_ns, info->events,
                                   !jfrf_sampler_knows_period(info->type, &input->stats)});
        }
    }
    JFRF_SORT(p->samplers, used_first);
    size_t distinct = 0;
    JFRF_EACH(sampler, p->samplers) {
        if (distinct && used_first(&p->samplers.items[distinct - 1], sampler) == 0)
            p->samplers.items[distinct - 1].count += sampler->count;
        else
            p->samplers.items[distinct++] = *sampler;
    }
    p->samplers.count = distinct;
}

static int by_event_type(const void *a, const void *b)
{
    return strcmp(((const jfrf_event_count *)a)->type, ((const jfrf_event_count *)b)->type);
}

static void list_events(struct jfrf_profile *p)
{
    const jfrf_counts *events = jfrf_stat_counts(&p->stats, "recording.events");
    JFRF_EACH(count, *events)
        (void)JFRF_PUSH(&p->context, p->events,
                        (jfrf_event_count){jfrf_name_at(&p->symbols, count->key.symbol),
                                           count->amount.count, count->amount.weight});
    JFRF_SORT(p->events, by_event_type);
}

static const char *all_filters(struct jfrf_profile *p)
{
    struct jfrf_buffer *text = jfrf_buffer_reset(&p->symbols.scratch);
    jfrf_putf(text, "%s%s%s", jfrf_name_at(&p->symbols, p->saved_filters),
              p->saved_filters && *p->request.filters ? " " : "", p->request.filters);
    return jfrf_name_at(&p->symbols, jfrf_add_name(&p->symbols, jfrf_buffer_bytes(text)));
}

static void build_summary(struct jfrf_profile *p)
{
    const jfrf_measure *measure = &p->main->measure;
    p->summary = (jfrf_summary){
        .profile = measure->kind,
        .unit = measure->unit,
        .by = p->request.by,
        .recording = &p->recording,
        .input_count = p->inputs.count,
        .samples = measure->samples,
        .without_stack = measure->without_stack,
        .truncated = jfrf_total_of(&p->context, &p->main->samples, JFRF_TRUNCATED_STACKS),
        .unfiltered = measure->unfiltered,
        .sees_jvm_threads = p->main->sampler && jfrf_kind_of(measure->kind)->samples_running_code,
        .filters = all_filters(p),
        .bucket_ms = measure->bucket_ms,
        .by_field = p->request.by_field ? p->request.by_field : "",
    };
    JFRF_EACH(input, p->inputs)
        p->summary.sees_jvm_threads &= input->shown.is_profiler || !input->is_in_profile;
    JFRF_EACH(row, p->main->tables.rows[JFRF_TABLE_RUNNING_METHODS])
        jfrf_amount_add(&p->summary.running, row->self);
}

static void warn_of_saturation(struct jfrf_profile *p)
{
    JFRF_EACH(counts, p->measures)
        if (counts->measure.unfiltered.weight == JFRF_MOST_WEIGHT)
            jfrf_warn(&p->warnings, JFRF_OK,
                      "the weights of the %s samples add up to more than 2^63 %s, which no program "
                      "could reach; they are cut off there, so their shares are wrong",
                      jfrf_profile_kind_name(counts->measure.kind),
                      jfrf_unit_name(counts->measure.unit));
}

jfrf_status jfrf_profile_finish(struct jfrf_profile *p, jfrf_error *error)
{
    if (!jfrf_stopped(&p->context) && !p->inputs.count) {
        jfrf_status status = jfrf_warnings_fail(&p->warnings, error);
        jfrf_reveal_input(&p->placeholders, error);
        return status;
    }
    if (!jfrf_stopped(&p->context))
        jfrf_use_classpath(p);
    jfrf_redact_fields(p);
    if (!jfrf_stopped(&p->context))
        finish_measures(p);
    if (jfrf_stopped(&p->context))
        return jfrf_context_status(&p->context, error);
    describe_inputs(p);
    list_samplers(p);
    list_events(p);
    build_summary(p);
    jfrf_redact_profile(p);
    warn_of_saturation(p);
    if (!jfrf_stopped(&p->context))
        jfrf_add_final_warnings(p);
    jfrf_warnings_finish(&p->warnings);
    p->summary.is_partial = p->warnings.has_loss;
    return jfrf_context_status(&p->context, error);
}
