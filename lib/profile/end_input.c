/* An input has ended: its best samplers join the profile's measures, and a summary of it stays. */
#include "profile/profile.h"
#include "profile/request_weights.h"
#include "profile/sample_sites.h"

struct ending {
    struct jfrf_profile *profile;
    struct jfrf_input_counts *counts;
    struct jfrf_input_summary *summary; /* whose samplers match those of `counts` */
    struct jfrf_site_rule *site_rule;
};

/* A chunk can't know the main measure, so a sampler that is not wanted may be counted in part. */
static void list_samplers(const struct ending *e)
{
    struct jfrf_profile *p = e->profile;
    JFRF_EACH(sampler, e->counts->samplers) {
        struct jfrf_sampler_summary summary = {.info = sampler->info};
        summary.info.is_counted &= jfrf_input_keep(e->counts, &p->request, &sampler->info).digest;
        (void)JFRF_PUSH(&p->context, e->summary->samplers, summary);
    }
}

/* The event that an input was saved with stands for its kind, unless the request has a choice of
 * its own. The summary still has the kind's other samplers as counted, so they can be saved again.
 */
static void prefer_saved_event(const struct ending *e)
{
    const struct jfrf_profile *p = e->profile;
    if (!e->counts->choice.event || p->request.event || p->request.profile)
        return;
    const char *event = jfrf_name_at(&p->symbols, e->counts->choice.event);
    JFRF_EACH(sampler, e->counts->samplers)
        sampler->info.is_counted &=
            sampler->info.is_by_event || !jfrf_event_replaces(event, sampler->info.type->kind);
}

static struct jfrf_sample_counts
join_samplers(const struct ending *e, const struct jfrf_sampler_info *chosen, struct jfrf_keep keep)
{
    struct jfrf_profile *p = e->profile;
    struct jfrf_translation same = jfrf_same_symbols(&p->symbols);
    struct jfrf_sample_counts joined = {0};
    for (size_t i = 0; i < e->summary->samplers.count; i++) {
        struct jfrf_sampler_counts *sampler = &e->counts->samplers.items[i];
        if (!jfrf_sampler_joins(&sampler->info, chosen, &p->request))
            continue;
        e->summary->samplers.items[i].is_chosen = true;
        if (jfrf_request_keeps_inputs(&p->request))
            jfrf_sample_counts_merge(&joined, &sampler->samples, &same, keep);
        else
            jfrf_sample_counts_move(&joined, &sampler->samples, &p->symbols, keep);
    }
    return joined;
}

static void summarize(const struct ending *e, const struct jfrf_sampler_info *chosen,
                      const struct jfrf_sample_counts *samples)
{
    struct jfrf_profile *p = e->profile;
    struct jfrf_measure_summary measure =
        jfrf_summarize_measure(samples, chosen, &e->counts->stats, &p->symbols);
    measure.key = jfrf_measure_key(chosen, &p->request);
    if (chosen->type->kind == JFRF_PROFILE_CPU && !e->summary->cpu.measure.sampler)
        jfrf_summarize_cpu(&e->summary->cpu, &measure, samples, &e->counts->stats, &p->symbols);
    if (jfrf_may_be_main(e->counts, &p->request, measure.key))
        (void)JFRF_PUSH(&p->context, e->summary->measures, measure);
}

static void add_row_of_input(const struct ending *e, struct jfrf_sample_counts *samples)
{
    struct jfrf_symbols *symbols = &e->profile->symbols;
    uint32_t name = jfrf_add_name(symbols, jfrf_bytes_of(e->summary->recording.name));
    for (size_t i = 0, end = samples->counts.count; i < end; i++) {
        const struct jfrf_count count = samples->counts.items[i];
        if (count.key.table == JFRF_THREADS)
            jfrf_counts_add(symbols->context, &samples->counts,
                            jfrf_count_key(JFRF_ROWS_BY_NAME, name, 0, count.key.type),
                            count.amount);
    }
}

/* A saved profile of version 1 can lack a sampler whose samples would add to the chosen one's. */
static bool lacks_a_part(const struct ending *e, const struct jfrf_sampler_info *chosen)
{
    JFRF_EACH(sampler, e->counts->samplers) {
        struct jfrf_sampler_info if_counted = sampler->info;
        if_counted.is_counted = true;
        if (!sampler->info.is_counted && !chosen->is_by_event &&
            jfrf_sampler_joins(&if_counted, chosen, &e->profile->request))
            return true;
    }
    return false;
}

static void add_to_measure(const struct ending *e, jfrf_profile_kind key)
{
    struct jfrf_profile *p = e->profile;
    const struct jfrf_request *request = &p->request;
    if (request->event && key != JFRF_PROFILE_EVENT && jfrf_event_replaces(request->event, key))
        return;
    const struct jfrf_sampler_counts *chosen =
        jfrf_choose_sampler(&e->counts->samplers, request, key);
    struct jfrf_keep keep =
        chosen ? jfrf_input_keep(e->counts, request, &chosen->info) : (struct jfrf_keep){0};
    struct jfrf_measure_counts *measure = jfrf_profile_open_measure(p, key);
    if (!measure)
        return;
    if (!keep.digest) {
        measure->lacks_samples |= jfrf_input_lacks(e->summary, key);
        return;
    }
    measure->lacks_samples |= lacks_a_part(e, &chosen->info);
    /* Only saving needs more, and it goes by input. */
    keep.dimensions &= jfrf_may_be_main(e->counts, request, key) ? JFRF_THREAD_DIMENSIONS : 0U;
    struct jfrf_sample_counts samples = join_samplers(e, &chosen->info, keep);
    if (keep.methods)
        summarize(e, &chosen->info, &samples);
    jfrf_choose_sites(&samples, e->site_rule, &p->symbols);
    (void)JFRF_PUSH(&p->context, e->summary->top_sites,
                    jfrf_find_top_sites(&samples, chosen->info.type, &p->symbols));
    if (request->by == JFRF_BY_INPUT)
        add_row_of_input(e, &samples);
    struct jfrf_measure_part part = {.samples = samples};
    if (chosen->info.type->is_snapshot && !chosen->info.is_by_event) {
        part.snapshot_jvm = jfrf_jvm_id(&e->counts->stats);
        part.snapshot_ns = jfrf_stat_or(&e->counts->stats, "recording.end_ns", 0);
    }
    jfrf_measure_add(measure, chosen->info.type, part, &p->symbols, keep);
}

/* Takes the groups. They give all the counts again. */
static struct jfrf_saved_samples take_groups(struct jfrf_context *context,
                                             struct jfrf_sampler_counts *sampler)
{
    struct jfrf_sample_counts *samples = &sampler->samples;
    jfrf_amount all = jfrf_total_of(context, samples, JFRF_UNFILTERED),
                kept = jfrf_total_of(context, samples, JFRF_ALL);
    jfrf_groups *groups = &samples->groups;
    struct jfrf_saved_samples saved = {samples->axis,
                                       {groups->items, groups->count, groups->capacity},
                                       {all.count - kept.count, all.weight - kept.weight},
                                       jfrf_total_of(context, samples, JFRF_IDLE_WAITS),
                                       .is_as_recorded = sampler->info.is_by_event};
    groups->items = NULL;
    JFRF_EACH(count, samples->counts)
        if (count->key.table == JFRF_FIELD_DURATIONS)
            (void)JFRF_PUSH(context, saved.durations, *count);
    return saved;
}

static void keep_for_saving(const struct ending *e)
{
    struct jfrf_profile *p = e->profile;
    for (size_t i = 0; i < e->summary->samplers.count; i++)
        if (e->summary->samplers.items[i].info.is_counted)
            e->summary->samplers.items[i].saved =
                take_groups(&p->context, &e->counts->samplers.items[i]);
    e->summary->whole_stats = e->counts->stats;
    e->counts->stats = (jfrf_stats){0};
    e->summary->choice = e->counts->choice;
    if (p->request.profile || p->request.event)
        e->summary->choice = (struct jfrf_saved_choice){
            p->request.profile, jfrf_add_name(&p->symbols, jfrf_bytes_of(p->request.event))};
}

void jfrf_profile_add_input(struct jfrf_profile *p, const char *name,
                            struct jfrf_input_counts *counts)
{
    jfrf_weigh_request_samples(&counts->stats);
    struct jfrf_input_summary summary = {
        .recording.name = jfrf_name_at(&p->symbols, jfrf_add_foreign_name(&p->symbols, name)),
        .stats = jfrf_stats_summarize(&counts->stats, &p->symbols),
        .main_key = jfrf_input_main_key(counts, &p->request)};
    struct jfrf_site_rule site_rule = {
        &p->context, &p->symbols, &p->request,
        .main_package = jfrf_stat_text(&counts->stats, "process.main_package", &p->symbols)};
    const struct ending e = {p, counts, &summary, &site_rule};
    struct jfrf_translation same = jfrf_same_symbols(&p->symbols);
    jfrf_stats_merge(&p->stats, &counts->stats, &same);
    jfrf_samplers_finish(&counts->samplers, &p->symbols, &p->request);
    list_samplers(&e);
    prefer_saved_event(&e);
    for (size_t rank = 0; rank < jfrf_kind_count; rank++)
        add_to_measure(&e, jfrf_kinds[rank].kind);
    JFRF_RELEASE(&p->context, site_rule.origins);
    if (jfrf_request_keeps_inputs(&p->request))
        keep_for_saving(&e);
    JFRF_TRIM(&p->context, summary.samplers);
    JFRF_TRIM(&p->context, summary.measures);
    JFRF_TRIM(&p->context, summary.top_sites);
    if (!JFRF_PUSH(&p->context, p->inputs, summary))
        jfrf_input_summary_release(&p->context, &summary);
    jfrf_input_counts_release(&p->context, counts);
}
