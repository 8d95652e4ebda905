#include "samples/callback.h"

#include "samples/chunk_samples.h"
#include "samples/sample_reader.h"

struct stream {
    struct jfrf_chunk_job *job;
    const struct jfrf_facts *facts;
    struct jfrf_type_table *types;
    jfrf_sample_callback *callback;
    void *user;
    JFRF_ARRAY(jfrf_frame) described; /* by frame id */
    JFRF_ARRAY(jfrf_frame) frames;
    jfrf_ids ids;
};

static bool describe_frames(struct stream *s)
{
    const struct jfrf_symbols *symbols = s->job->symbols;
    struct jfrf_context *context = symbols->context;
    jfrf_stack_totals_frames(&s->job->counter.walk, &s->ids);
    while (s->described.count < symbols->frames.count) {
        const struct jfrf_frame_key *frame = jfrf_frame_at(symbols, (uint32_t)s->described.count);
        const struct jfrf_method_key *method = jfrf_method_at(symbols, frame->method);
        const char *type_id = jfrf_type_table_at(&symbols->types, frame->type)->id;
        const jfrf_frame_type *type =
            jfrf_type_table_at(s->types, jfrf_type_table_number(s->types, type_id));
        if (!JFRF_PUSH(context, s->described,
                       (jfrf_frame){jfrf_name_at(symbols, method->class_name),
                                    jfrf_name_at(symbols, method->name),
                                    jfrf_name_at(symbols, method->descriptor), type->id, type,
                                    frame->line, frame->bci}))
            return false;
    }
    s->frames.count = 0;
    JFRF_EACH(id, s->ids)
        (void)JFRF_PUSH(context, s->frames, s->described.items[*id]);
    return !jfrf_stopped(context);
}

/* Tells whether the callback wants more. */
static bool stream_sample(struct stream *s, const struct jfrf_sampler_type *source,
                          const char *event, const struct jfrf_read_sample *sample)
{
    struct jfrf_chunk_job *job = s->job;
    struct jfrf_stack_totals *walk = &job->counter.walk;
    if (!jfrf_window_holds(job->window, sample->time_ns) ||
        !jfrf_counter_wants_cell(&job->counter, &sample->key))
        return true;
    jfrf_chunk_renew_budget(&job->chunk); /* the caller asked for every stack, again and again */
    struct jfrf_stack_run *run = &job->counter.run;
    run->changes.count = run->frames.count = 0;
    jfrf_resolve_stacks(&job->resolver, &sample->key.stack, 1, run);
    if (!jfrf_stack_totals_prepare(walk, run))
        return true;
    jfrf_stack_totals_on(walk, *run->changes.items);
    if (jfrf_stack_totals_repeats(walk) || !jfrf_stack_totals_is_wanted(walk) ||
        !describe_frames(s))
        return true;
    jfrf_sample given = {
        .size = sizeof given,
        .event = event,
        .profile = source->kind,
        .time_ns = sample->time_ns,
        .count = sample->amount.count,
        .weight = sample->amount.weight * (uint64_t)jfrf_sampler_type_period(source, s->facts),
        .thread = jfrf_name_at(job->symbols, sample->key.thread),
        .state = jfrf_name_at(job->symbols, sample->key.state),
        .class_name = jfrf_name_at(job->symbols, sample->key.class_name),
        .frames = s->frames.items,
        .frame_count = s->frames.count,
        .is_truncated = walk->is_truncated,
        .frame_size = sizeof(jfrf_frame),
    };
    return s->callback(s->user, &given);
}

static bool stream_lane(struct stream *s, const struct jfrf_sampler_counts *lane)
{
    struct jfrf_chunk_job *job = s->job;
    const struct jfrf_sampler_type *source =
        jfrf_sampler_type_by_settings(lane->source, lane->states, s->facts);
    if (!lane->is_counted || (job->request->profile && job->request->profile != source->kind))
        return true;
    job->counter.walk.repeated_from = jfrf_repeated_from(job, source);
    struct jfrf_sample_reader r;
    jfrf_sample_reader_start(&r, job, lane->source, true);
    uint32_t first_state = jfrf_first_lane_state(job, lane->source);
    for (size_t count; (count = jfrf_read_samples(&r));) {
        for (const struct jfrf_read_sample *at = r.samples; at < r.samples + count; at++) {
            bool is_in_first_lane = first_state == JFRF_NONE || at->key.state == first_state;
            if (is_in_first_lane == (lane->states == JFRF_DEFAULT_STATE) &&
                !stream_sample(s, source, r.type->name, at))
                return false;
        }
    }
    return true;
}

bool jfrf_deliver_samples(struct jfrf_chunk_job *job, const struct jfrf_facts *facts,
                          struct jfrf_type_table *types, jfrf_sample_callback *callback, void *user)
{
    struct stream s = {job, facts, types, callback, .user = user};
    bool goes_on = true;
    job->counter.walk.needs_ids = job->counter.walk.needs_lines = true;
    jfrf_stack_forget(&job->resolver.stacks);
    JFRF_EACH(lane, job->part->lanes)
        goes_on = goes_on && stream_lane(&s, lane);
    JFRF_RELEASE(job->chunk.context, s.described);
    JFRF_RELEASE(job->chunk.context, s.frames);
    JFRF_RELEASE(job->chunk.context, s.ids);
    return goes_on;
}
