#include "samples/given_sources.h"

#include "events/chunk_events.h"

struct choice {
    struct jfrf_given_sources *sources;
    struct jfrf_open_chunk *open;
    const jfrf_stats *stats;
    bool is_whole;
};

static void add_part(const struct choice *c, const struct jfrf_sample_source *source,
                     enum jfrf_sample_states settled_as, enum jfrf_given_states states)
{
    const struct jfrf_sampler_info settled = {
        jfrf_sampler_by_settings(source->sampler, settled_as, c->stats),
        .is_profiler = c->open->is_profiler, .is_counted = true};
    (void)JFRF_PUSH(c->open->chunk.context, c->sources->list,
                    (struct jfrf_given_source){*source, settled, states});
}

/* A bit for each enum jfrf_sample_states that some sample has. */
static unsigned states_in(const struct jfrf_sample_source *source)
{
    struct jfrf_open_chunk *open = source->open;
    struct jfrf_filters filters = {0};
    struct jfrf_event_rows rows = {.chunk = &open->chunk, .type = source->event};
    const struct jfrf_field *state =
        jfrf_event_rows_need(&rows, jfrf_field_named(source->event, "state"));
    jfrf_filters_start(&filters, open->symbols, open->request);
    jfrf_event_rows_start(&rows, &jfrf_contents_of(&open->chunk, source->event)->events);
    unsigned found = 0;
    for (uint32_t last = JFRF_NONE; jfrf_event_rows_next(&rows);) {
        for (size_t i = 0; i < rows.count; i++) {
            const uint32_t name =
                jfrf_resolve_as(&open->resolver, jfrf_row_value(&rows, i, state), JFRF_AS_NAME);
            if (name == last)
                continue;
            last = name;
            const uint32_t fields = jfrf_add_fields(
                open->symbols, (struct jfrf_field_values){.names[JFRF_STATE_FIELD] = name});
            if (jfrf_has_default_state(open->symbols, source->sampler, fields))
                found |= 1U << JFRF_DEFAULT_STATE;
            else
                found |= 1U << (jfrf_filters_is_waiting(&filters, fields) ? JFRF_SOME_WAITING
                                                                          : JFRF_RUNNING_STATES);
        }
    }
    jfrf_event_rows_release(&rows);
    jfrf_filters_release(open->chunk.context, &filters);
    return found;
}

static void add_source(const struct choice *c, const struct jfrf_sample_source *source)
{
    if (jfrf_sampler_by_settings(source->sampler, JFRF_DEFAULT_STATE, c->stats) ==
        jfrf_sampler_by_settings(source->sampler, JFRF_SOME_WAITING, c->stats)) {
        add_part(c, source, JFRF_DEFAULT_STATE, JFRF_ANY_STATE);
        return;
    }
    const unsigned states = states_in(source);
    if (states & 1U << JFRF_DEFAULT_STATE)
        add_part(c, source, JFRF_DEFAULT_STATE, JFRF_DEFAULT_STATE_ONLY);
    if (states & 1U << JFRF_SOME_WAITING)
        add_part(c, source, JFRF_SOME_WAITING, JFRF_OTHER_STATES);
    else if (states & 1U << JFRF_RUNNING_STATES)
        add_part(c, source, JFRF_RUNNING_STATES, JFRF_OTHER_STATES);
}

static bool is_named(struct jfrf_open_chunk *open, const struct jfrf_type *event)
{
    const char *option = open->request->event;
    if (!jfrf_request_gives_event(open->request) ||
        !jfrf_contents_of(&open->chunk, event)->events.count)
        return false;
    if (jfrf_is_event_list(option))
        return jfrf_event_is_listed(option, event->name);
    if (!jfrf_names_event(option, event->name))
        return false;
    const struct jfrf_sample_source source = jfrf_source_of(open, jfrf_sampler_for(open, event));
    return source.event == event && !source.is_estimated;
}

static void add_named_events(const struct choice *c)
{
    JFRF_EACH(event, c->open->chunk.types.table)
        if (is_named(c->open, event))
            add_source(c, &(struct jfrf_sample_source){c->open, event,
                                                       jfrf_sampler_for(c->open, event),
                                                       .is_estimated = false});
}

static void add_all_samplers(const struct choice *c)
{
    for (size_t i = 0; i < jfrf_sampler_type_count; i++) {
        struct jfrf_sample_source source = jfrf_source_of(c->open, &jfrf_sampler_types[i]);
        source.is_estimated = true;
        if (source.event && !jfrf_kind_of(source.sampler->kind)->is_only_a_result &&
            !is_named(c->open, source.event))
            add_source(c, &source);
    }
}

/* Without `profiles`, each chunk has its own. */
static jfrf_profile_kind main_kind(const struct choice *c)
{
    struct jfrf_given_sources *sources = c->sources;
    const struct jfrf_request *request = c->open->request;
    if (request->profile)
        return request->profile;
    if (!request->profiles)
        sources->main = JFRF_PROFILE_AUTO;
    JFRF_EACH(given, sources->list)
        if (jfrf_kind_rank(given->settled.type->kind) < jfrf_kind_rank(sources->main))
            sources->main = given->settled.type->kind;
    if (request->profiles && sources->main)
        sources->kinds.as_main |= JFRF_PROFILE_BIT(sources->main);
    return sources->main;
}

static void keep_wanted_kinds(const struct choice *c)
{
    const struct jfrf_request *request = c->open->request;
    uint32_t wanted = request->profiles;
    if (jfrf_request_gives_main(request) && !request->event)
        wanted |= JFRF_PROFILE_BIT(main_kind(c));
    /* Where no kind is asked for, one event type is not split between kinds. */
    const bool takes_any = !request->profiles && !request->profile && !request->event;
    size_t kept = 0;
    JFRF_EACH(given, c->sources->list)
        if (wanted & JFRF_PROFILE_BIT(given->settled.type->kind) ||
            (takes_any && given->source.sampler->awaits_settings))
            c->sources->list.items[kept++] = *given;
    c->sources->list.count = kept;
}

/* Two writers' chunks can cover the same time. Tells whether this one's sampler is still needed. */
static bool follows_earlier_chunks(const struct choice *c, const struct jfrf_sampler_info *sampler)
{
    const struct jfrf_header *header = &c->open->chunk.header;
    struct jfrf_given_stretch *last = &c->sources->latest[sampler->type->kind],
                              next = {*sampler, header->start_ns,
                                      header->start_ns + header->duration_ns};
    const int64_t shared_ns =
        JFRF_MIN(last->end_ns, next.end_ns) - JFRF_MAX(last->start_ns, next.start_ns);
    if (last->sampler.type && jfrf_sampler_joins(&last->sampler, sampler, c->open->request)) {
        next.start_ns = JFRF_MIN(next.start_ns, last->start_ns);
        next.end_ns = JFRF_MAX(next.end_ns, last->end_ns);
    } else if (last->sampler.type) {
        if (jfrf_sampler_is_better(&last->sampler, sampler) && shared_ns > header->duration_ns / 2)
            return false;
        if (shared_ns > JFRF_SECOND)
            c->sources->kinds.doubled |= JFRF_PROFILE_BIT(sampler->type->kind);
    }
    if (c->is_whole)
        *last = next;
    return true;
}

static void keep_best_samplers(const struct choice *c)
{
    struct jfrf_context *context = c->open->chunk.context;
    const struct jfrf_request *request = c->open->request;
    jfrf_input_samplers rivals = {0};
    JFRF_EACH(given, c->sources->list) {
        given->settled.covered_ns = jfrf_estimate_coverage(c->open, given->source.event);
        jfrf_samplers_add(context, &rivals, &given->settled);
    }
    size_t kept = 0;
    JFRF_EACH(given, c->sources->list) {
        const struct jfrf_sampler_counts *best =
            jfrf_choose_sampler(&rivals, request, given->settled.type->kind);
        if (best && jfrf_sampler_joins(&given->settled, &best->info, request) &&
            follows_earlier_chunks(c, &given->settled))
            c->sources->list.items[kept++] = *given;
    }
    c->sources->list.count = kept;
    jfrf_samplers_release(context, &rivals);
}

void jfrf_choose_sources(struct jfrf_given_sources *sources, struct jfrf_open_chunk *open,
                         const jfrf_stats *stats, bool is_whole)
{
    const struct choice c = {sources, open, stats, is_whole};
    sources->list.count = 0;
    add_all_samplers(&c);
    keep_wanted_kinds(&c);
    if (open->request->profiles)
        keep_best_samplers(&c);
    add_named_events(&c);
    JFRF_EACH(given, sources->list)
        sources->kinds.found |= JFRF_PROFILE_BIT(given->settled.type->kind);
}
