#include "samples/chunk_samples.h"

#include "base/quantity.h"
#include "format/stacks/order.h"
#include "samples/sample_reader.h"

uint64_t jfrf_sum_weights(struct jfrf_chunk_job *job, const struct jfrf_sampler_type *source)
{
    struct jfrf_sample_reader r;
    uint64_t sum = 0;
    jfrf_sample_reader_start(&r, job, source, false);
    for (size_t count; (count = jfrf_read_samples(&r));)
        for (const struct jfrf_read_sample *s = r.samples; s < r.samples + count; s++)
            sum += jfrf_window_holds(job->window, s->time_ns) ? s->amount.weight : 0;
    return sum;
}

static void load_stacks(void *resolver, const uint32_t *handles, size_t count,
                        struct jfrf_stack_run *run)
{
    jfrf_resolve_stacks(resolver, handles, count, run);
}

static void arrange_stacks(void *resolver, jfrf_ids *handles)
{
    jfrf_stacks_arrange(&((struct jfrf_resolver *)resolver)->stacks, handles);
}

/* What is gathered for one lane while its events are read. */
struct intake {
    jfrf_group_list *cells;
    uint64_t events;
    jfrf_amount outside_window;
    int64_t first_ns, last_ns;
    int64_t bucket;   /* the last sample's */
    bool joins_cells; /* not worth trying where most samples have a stack of their own */
};

static enum jfrf_sampler_counts_states states_of(const struct jfrf_chunk_job *job,
                                                 const jfrf_group_list *cells)
{
    uint32_t judged = 0;
    JFRF_EACH(cell, *cells) {
        if (cell->key.state != judged &&
            jfrf_state_is_waiting(jfrf_name_at(job->symbols, cell->key.state)))
            return JFRF_SOME_WAITING;
        judged = cell->key.state;
    }
    return JFRF_RUNNING_STATES;
}

const char *jfrf_repeated_from(const struct jfrf_chunk_job *job,
                               const struct jfrf_sampler_type *source)
{
    return job->request->event ? NULL : source->repeated_from;
}

static void add_lane(struct jfrf_chunk_job *job, const struct jfrf_sampler_type *source,
                     const struct intake *intake, enum jfrf_sampler_counts_states states)
{
    struct jfrf_sampler_counts *lane = jfrf_input_counts_lane(
        job->part, (struct jfrf_sampler_counts){source, job->is_profiler, .is_counted = true,
                                                .states = states, .events = intake->events});
    if (!lane)
        return;
    /* The extra second keeps a sampler with one or two samples in the running. */
    if (intake->cells->count)
        lane->covered_ns = jfrf_clamp((double)intake->last_ns - (double)intake->first_ns + 1e9);
    struct jfrf_batch batch = {
        .cells = intake->cells,
        .stack_count = jfrf_stack_pool(&job->resolver.stacks)->pool.count,
        .load_stacks = load_stacks,
        .user = &job->resolver,
        .arrange_stacks = arrange_stacks,
        .repeated_from = jfrf_repeated_from(job, source),
        .filtered_out = intake->outside_window,
        .is_of_chunk = true,
        .may_be_wall_clock =
            states != JFRF_DEFAULT_STATE ||
            jfrf_sampler_type_by_settings(source, states, &job->part->facts)->kind ==
                JFRF_PROFILE_WALL,
    };
    jfrf_stack_forget(&job->resolver.stacks);
    jfrf_count_batch(&job->counter, &batch, &lane->tally);
}

uint32_t jfrf_first_lane_state(struct jfrf_chunk_job *job, const struct jfrf_sampler_type *source)
{
    if (!jfrf_sampler_type_depends_on_settings(source))
        return JFRF_NONE;
    return jfrf_add_name(job->symbols, jfrf_span_of("STATE_DEFAULT"));
}

static bool size_recent_cells(struct jfrf_chunk_job *job, size_t events)
{
    size_t size = 256;
    while (size < events / 64)
        size *= 2;
    job->recent_cells.count = 0;
    return JFRF_EXTEND(job->chunk.context, job->recent_cells, size);
}

JFRF_INLINE bool add_cell(struct jfrf_chunk_job *job, jfrf_group_list *cells,
                          const struct jfrf_read_sample *sample, int64_t bucket)
{
    if (!JFRF_PUSH(job->chunk.context, *cells, (struct jfrf_group){sample->key, sample->amount}))
        return false;
    cells->items[cells->count - 1].key.bucket = bucket; /* not before: the copy would wait for it */
    return true;
}

/* Joins a sample to a recent cell if it can. Where few samples are alike, an exact index of the
 * cells would cost more in cache misses than the cells that it saves. */
JFRF_INLINE void add_to_cell(struct jfrf_chunk_job *job, jfrf_group_list *cells,
                             const struct jfrf_read_sample *sample, int64_t bucket)
{
    const struct jfrf_group_key *key = &sample->key;
    uint64_t hash = ((uint64_t)key->stack << 32 ^ key->thread ^ (uint64_t)key->class_name << 16) *
                    0x9E3779B97F4A7C15;
    uint32_t *recent =
        &job->recent_cells.items[hash >> (__builtin_clzll(job->recent_cells.count) + 1)];
    struct jfrf_group *cell = *recent < cells->count ? &cells->items[*recent] : NULL;
    if (cell && cell->key.stack == key->stack && cell->key.thread == key->thread &&
        cell->key.bucket == bucket && cell->key.state == key->state &&
        cell->key.class_name == key->class_name)
        jfrf_amount_add(&cell->amount, sample->amount);
    else if (add_cell(job, cells, sample, bucket))
        *recent = (uint32_t)cells->count - 1;
}

JFRF_INLINE void take_in(struct jfrf_chunk_job *job, struct intake *intake,
                         const struct jfrf_read_sample *sample)
{
    intake->events += sample->amount.count;
    if (!jfrf_window_holds(job->window, sample->time_ns)) {
        jfrf_amount_add(&intake->outside_window, sample->amount);
        return;
    }
    intake->first_ns = JFRF_MIN(intake->first_ns, sample->time_ns);
    intake->last_ns = JFRF_MAX(intake->last_ns, sample->time_ns);
    int64_t interval = job->request->interval_ns;
    if ((uint64_t)sample->time_ns - (uint64_t)intake->bucket * (uint64_t)interval >=
        (uint64_t)interval)
        intake->bucket = jfrf_floor_divide(sample->time_ns, interval); /* dividing is slow */
    if (intake->joins_cells)
        add_to_cell(job, intake->cells, sample, intake->bucket);
    else
        add_cell(job, intake->cells, sample, intake->bucket);
}

void jfrf_count_samples(struct jfrf_chunk_job *job, const struct jfrf_sampler_type *source)
{
    struct intake intakes[2];
    for (size_t i = 0; i < 2; i++) {
        job->cells[i].count = 0;
        intakes[i] = (struct intake){&job->cells[i], .first_ns = INT64_MAX, .last_ns = INT64_MIN};
    }
    struct jfrf_sample_reader r;
    jfrf_sample_reader_start(&r, job, source, true);
    uint32_t first_state = jfrf_first_lane_state(job, source);
    size_t events = jfrf_contents_of(&job->chunk, r.type)->events.count;
    intakes[0].joins_cells = intakes[1].joins_cells =
        events > 2 * jfrf_stack_pool(&job->resolver.stacks)->pool.count;
    if (!size_recent_cells(job, events) ||
        !(intakes[0].joins_cells || JFRF_RESERVE(job->chunk.context, job->cells[0], events)))
        return;
    for (size_t count; (count = jfrf_read_samples(&r));)
        for (const struct jfrf_read_sample *s = r.samples; s < r.samples + count; s++) {
            if (first_state == JFRF_NONE || s->key.state == first_state)
                take_in(job, &intakes[0], s);
            else
                take_in(job, &intakes[1], s);
        }
    if (2 * (job->cells[0].count + job->cells[1].count) >
        jfrf_stack_pool(&job->resolver.stacks)->pool.count)
        jfrf_resolve_all_methods(&job->resolver);
    if (intakes[0].events)
        add_lane(job, source, &intakes[0], JFRF_DEFAULT_STATE);
    if (intakes[1].events)
        add_lane(job, source, &intakes[1], states_of(job, intakes[1].cells));
}
