#include "samples/chunk_samples.h"

#include <math.h>

/* The type that the option `event` names, by its full name if there is one with that. */
static const struct jfrf_type *named_event(const struct jfrf_open_chunk *open)
{
    const char *name = open->request->event;
    if (!name)
        return NULL;
    const struct jfrf_type *exact = jfrf_type_named(&open->chunk.types, name);
    JFRF_EACH(type, open->chunk.types.table)
        if (!exact && jfrf_names_event(name, type->name) &&
            jfrf_contents_of(&open->chunk, type)->events.count)
            return type;
    return exact;
}

struct jfrf_sample_source jfrf_source_of(struct jfrf_open_chunk *open,
                                         const struct jfrf_sampler_type *sampler)
{
    const struct jfrf_type *named = named_event(open);
    const struct jfrf_type *event = jfrf_kind_of(sampler->kind)->is_only_a_result
                                        ? named
                                        : jfrf_type_named(&open->chunk.types, sampler->event);
    bool applies = jfrf_contents_of(&open->chunk, event)->events.count;
    if (applies && sampler->kind == JFRF_PROFILE_DURATION)
        applies = jfrf_sampler_for(open, event)->kind == JFRF_PROFILE_EVENT &&
                  jfrf_sampler_for(open, event)->unit == JFRF_UNIT_EVENTS &&
                  jfrf_field_named(event, sampler->weight_field);
    else
        applies = applies && jfrf_sampler_for(open, event) == sampler;
    return (struct jfrf_sample_source){open, applies ? event : NULL, sampler,
                                       .is_estimated = event != named};
}

static size_t stack_count(const struct jfrf_chunk_counter *c)
{
    return jfrf_stack_pool(&c->open->resolver.stacks)->pool.count;
}

/* Totals must stay exact, so no sample's stack, thread or state may decide whether it counts. */
static bool may_thin(const struct jfrf_sample_source *source, struct jfrf_keep keep,
                     const jfrf_chunk_samplers *earlier)
{
    const struct jfrf_sampler_type *type = source->sampler;
    const uint64_t own = jfrf_contents_of(&source->open->chunk, source->event)->events.count;
    uint64_t of_kind = own;
    JFRF_EACH(other, *earlier)
        of_kind += other->type->kind == type->kind ? other->events : 0;
    return !keep.methods && !keep.dimensions && !jfrf_request_selects(source->open->request) &&
           !jfrf_leaves_stacks_out(type) && !type->awaits_settings && !type->least_weight &&
           own > JFRF_MOST_PICKS && of_kind > JFRF_MOST_UNTHINNED;
}

static double rival_weight(const struct jfrf_sampler_type *type, const jfrf_chunk_samplers *earlier)
{
    double weight = 0;
    JFRF_EACH(other, *earlier)
        if (other->type->kind == type->kind)
            weight += other->type->rank < type->rank ? HUGE_VAL : (double)other->in_window.weight;
    return weight;
}

static enum jfrf_sample_states states_of(struct jfrf_chunk_counter *c,
                                         const jfrf_group_list *groups)
{
    JFRF_EACH(group, *groups)
        if (jfrf_filters_is_waiting(&c->counter.filters, group->key.fields))
            return JFRF_SOME_WAITING;
    return JFRF_RUNNING_STATES;
}

static void load_stacks(void *loader, const uint32_t *positions, size_t count,
                        struct jfrf_stack_run *run)
{
    jfrf_stack_loader_next(loader, positions, count, run);
}

static void arrange_stacks(void *loader, jfrf_ids *positions)
{
    jfrf_stack_loader_start(loader, positions);
}

/* `batch` has what all the sampler's parts share. */
static void count_part(struct jfrf_chunk_counter *c, const struct jfrf_intake_part *part,
                       struct jfrf_batch batch, const jfrf_stats *stats,
                       struct jfrf_chunk_sampler *sampler)
{
    const struct jfrf_intake_sums *sums = &part->sums;
    sampler->events = sums->all.count;
    sampler->in_window = sums->in_window;
    sampler->covered_ns = part->covered_ns;
    batch.groups = &part->groups;
    batch.timed = &part->timed;
    batch.durations = &part->durations;
    batch.filtered_out = (jfrf_amount){sums->all.count - sums->in_window.count,
                                       sums->all.weight - sums->in_window.weight};
    batch.may_be_wall_clock =
        sampler->states != JFRF_DEFAULT_STATE ||
        jfrf_sampler_by_settings(sampler->type, sampler->states, stats)->kind == JFRF_PROFILE_WALL;
    jfrf_count_batch(&c->counter, &batch, &sampler->counted);
    jfrf_stack_loader_stop(&c->loader);
    sampler->is_adjusted |= sampler->counted.has_edited_stacks;
}

static void count_sampler(struct jfrf_chunk_counter *c, struct jfrf_sample_source *source,
                          struct jfrf_chunk_sampler sampler, struct jfrf_keep keep,
                          const jfrf_stats *stats, jfrf_chunk_samplers *samplers)
{
    struct jfrf_open_chunk *open = c->open;
    if (jfrf_join_like_events(&c->like_events, source))
        source->joined = &c->like_events;
    const struct jfrf_batch batch = {
        .stacks = {stack_count(c), &c->loader, load_stacks, arrange_stacks},
        .axis.interval_ms = open->request->interval_ns / JFRF_MILLISECOND,
        .keep = keep,
        .estimated = source->is_estimated ? sampler.type : NULL,
        .is_thinned = !source->joined && may_thin(source, keep, samplers),
    };
    struct jfrf_corrections corrections = jfrf_find_corrections(source, stats);
    if (batch.is_thinned)
        jfrf_take_in_thinned(&c->intake, source, &corrections,
                             rival_weight(sampler.type, samplers));
    else
        jfrf_take_in_all(&c->intake, source, &corrections);
    sampler.is_counted = true;
    sampler.has_periods = corrections.periods.count;
    sampler.is_adjusted = corrections.first_weights.count || corrections.has_older_snapshots;
    jfrf_corrections_release(&corrections);

    const struct jfrf_intake_part *parts = c->intake.parts;
    c->loader = (struct jfrf_stack_loader){
        &open->resolver,
        .needs_most_methods = 2 * (parts[0].groups.count + parts[1].groups.count) > stack_count(c)};
    for (size_t i = 0; i < JFRF_MOST_INTAKE_PARTS; i++) {
        sampler.states = i && sampler.type->awaits_settings ? states_of(c, &parts[i].groups)
                                                            : JFRF_DEFAULT_STATE;
        if (parts[i].sums.all.count && JFRF_PUSH(open->chunk.context, *samplers, sampler))
            count_part(c, &parts[i], batch, stats, &samplers->items[samplers->count - 1]);
    }
}

/* Pairing is costly, so it is done only on request. */
static void add_blocks(struct jfrf_open_chunk *open, const struct jfrf_sampler_type *type,
                       jfrf_chunk_samplers *samplers)
{
    if (open->request->profile != type->kind || !jfrf_request_wants_samples(open->request))
        return;
    struct jfrf_chunk_sampler sampler = {type,
                                         jfrf_add_name(open->symbols, jfrf_bytes_of(type->event)),
                                         .is_profiler = open->is_profiler,
                                         .may_be_main = true,
                                         .is_counted = true,
                                         .is_adjusted = true};
    if (!jfrf_read_blocks(&sampler.blocks, open, type) ||
        !JFRF_PUSH(open->chunk.context, *samplers, sampler))
        jfrf_blocks_release(open->chunk.context, &sampler.blocks);
}

/* `has_better` says that the chunk has a more useful kind, so this one is not the default. */
static void add_sampler(struct jfrf_chunk_counter *c, const struct jfrf_sampler_type *type,
                        bool has_better, const jfrf_stats *stats, jfrf_chunk_samplers *samplers)
{
    const struct jfrf_request *request = c->open->request;
    struct jfrf_sample_source source = jfrf_source_of(c->open, type);
    if (!source.event)
        return;
    struct jfrf_chunk_sampler sampler = {
        type, jfrf_add_name(c->open->symbols, jfrf_bytes_of(source.event->name)),
        .is_profiler = c->open->is_profiler};
    if (request->event)
        sampler.may_be_main = sampler.is_by_event =
            !source.is_estimated && type->kind != JFRF_PROFILE_DURATION;
    else if (request->profile)
        sampler.may_be_main = request->profile == type->kind ||
                              (request->profile == JFRF_PROFILE_WALL && type->awaits_settings);
    else
        sampler.may_be_main = !has_better;
    struct jfrf_keep keep = jfrf_request_keep(request, type->kind, sampler.may_be_main);
    if (keep.digest) {
        count_sampler(c, &source, sampler, keep, stats, samplers);
    } else {
        sampler.events = jfrf_contents_of(&c->open->chunk, source.event)->events.count;
        (void)JFRF_PUSH(c->open->chunk.context, *samplers, sampler);
    }
}

/* The kind that a sampler has at worst, whatever the settings of earlier chunks turn out to be. */
static size_t worst_rank(const struct jfrf_sampler_type *type)
{
    return jfrf_kind_rank(type->awaits_settings ? JFRF_PROFILE_WALL : type->kind);
}

void jfrf_count_chunk_samples(struct jfrf_chunk_counter *c, struct jfrf_open_chunk *open,
                              const jfrf_stats *stats, jfrf_chunk_samplers *samplers)
{
    c->open = open;
    jfrf_counter_start(&c->counter, open->symbols, open->request);
    for (size_t rank = 0; rank < jfrf_kind_count; rank++) {
        bool has_better = false;
        JFRF_EACH(sampler, *samplers)
            has_better |= worst_rank(sampler->type) < rank;
        for (size_t i = 0; i < jfrf_sampler_type_count; i++) {
            const struct jfrf_sampler_type *type = &jfrf_sampler_types[i];
            if (type->kind != jfrf_kinds[rank].kind)
                continue;
            if (type->freed_by)
                add_blocks(open, type, samplers);
            else
                add_sampler(c, type, has_better, stats, samplers);
        }
    }
}

void jfrf_chunk_counter_release(struct jfrf_context *context, struct jfrf_chunk_counter *c)
{
    jfrf_counter_release(context, &c->counter);
    jfrf_intake_release(context, &c->intake);
    jfrf_like_events_release(context, &c->like_events);
}

void jfrf_chunk_samplers_release(struct jfrf_context *context, jfrf_chunk_samplers *samplers)
{
    JFRF_EACH(sampler, *samplers) {
        jfrf_counted_release(context, &sampler->counted);
        jfrf_blocks_release(context, &sampler->blocks);
    }
    JFRF_RELEASE(context, *samplers);
}
