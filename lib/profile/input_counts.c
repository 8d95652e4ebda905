#include "profile/input_counts.h"

/* Each dump of a recording starts with the same chunks, so joined dumps repeat them. */
static void add_stretch(struct jfrf_context *context, struct jfrf_input_counts *input,
                        const struct jfrf_chunk_result *chunk)
{
    int64_t repeated =
        jfrf_stretches_add(context, &input->stretches, jfrf_stretch_of(&chunk->stats));
    if (repeated)
        jfrf_stats_add(context, &input->stats, "recording.repeated_ns", repeated);
}

/* A span is written when it ends, too late for the samples of an earlier chunk. */
static void add_cut_spans(struct jfrf_context *context, jfrf_stats *earlier,
                          const struct jfrf_chunk_result *chunk)
{
    if (!chunk->early_spans.count ||
        !jfrf_stat(earlier,
                   chunk->is_profiler ? "recording.profiler_span_ns" : "recording.jvm_span_ns"))
        return;
    jfrf_stats_add(context, earlier, "fields.cut_spans", (int64_t)chunk->early_spans.count);
    jfrf_stats_add(context, earlier, "fields.cut_span_ns", (int64_t)chunk->early_spans.weight);
}

void jfrf_input_counts_add_chunk(struct jfrf_input_counts *input, struct jfrf_symbols *symbols,
                                 const struct jfrf_chunk_result *chunk)
{
    struct jfrf_translation translation;
    if (jfrf_translation_init(&translation, symbols, &chunk->symbols)) {
        add_cut_spans(symbols->context, &input->stats, chunk);
        jfrf_stats_merge(&input->stats, &chunk->stats, &translation);
        add_stretch(symbols->context, input, chunk);
        JFRF_EACH(sampler, chunk->samplers)
            jfrf_samplers_add_chunk(&input->samplers, sampler, &input->stats, &translation);
    }
    jfrf_translation_release(&translation);
}

static void copy_sampler(jfrf_input_samplers *to, const struct jfrf_sampler_counts *from,
                         struct jfrf_translation *translation)
{
    struct jfrf_sampler_info info = from->info;
    info.event = jfrf_translate_name(translation, info.event);
    struct jfrf_sampler_counts *copy = jfrf_samplers_add(translation->to->context, to, &info);
    if (!copy)
        return;
    jfrf_sample_counts_merge(&copy->samples, &from->samples, translation, JFRF_KEEP_ALL);
    jfrf_blocks_copy(&copy->blocks, &from->blocks, translation);
}

void jfrf_input_counts_copy(struct jfrf_input_counts *empty, struct jfrf_symbols *symbols,
                            const struct jfrf_input_counts *from,
                            const struct jfrf_symbols *from_symbols)
{
    struct jfrf_translation translation;
    if (jfrf_translation_init(&translation, symbols, from_symbols)) {
        jfrf_stats_merge(&empty->stats, &from->stats, &translation);
        JFRF_EACH(sampler, from->samplers)
            copy_sampler(&empty->samplers, sampler, &translation);
        JFRF_EACH(stretch, from->stretches)
            (void)JFRF_PUSH(symbols->context, empty->stretches, *stretch);
    }
    jfrf_translation_release(&translation);
}

jfrf_profile_kind jfrf_input_main_key(const struct jfrf_input_counts *input,
                                      const struct jfrf_request *request)
{
    if (request->event)
        return JFRF_PROFILE_EVENT;
    if (request->profile || input->choice.kind)
        return request->profile ? request->profile : input->choice.kind;
    jfrf_profile_kind best = JFRF_PROFILE_AUTO;
    JFRF_EACH(sampler, input->samplers)
        if (sampler->info.is_counted &&
            jfrf_kind_rank(sampler->info.type->kind) < jfrf_kind_rank(best))
            best = sampler->info.type->kind;
    return best;
}

bool jfrf_may_be_main(const struct jfrf_input_counts *input, const struct jfrf_request *request,
                      jfrf_profile_kind key)
{
    jfrf_profile_kind own = jfrf_input_main_key(input, request);
    if (request->event || request->profile)
        return key == own;
    return jfrf_kind_rank(key) <= jfrf_kind_rank(own) ||
           !jfrf_choose_sampler(&input->samplers, request, own);
}

struct jfrf_keep jfrf_input_keep(const struct jfrf_input_counts *input,
                                 const struct jfrf_request *request,
                                 const struct jfrf_sampler_info *sampler)
{
    return jfrf_request_keep(request, sampler->type->kind,
                             jfrf_may_be_main(input, request, jfrf_measure_key(sampler, request)));
}

void jfrf_input_counts_release(struct jfrf_context *context, struct jfrf_input_counts *input)
{
    jfrf_stats_release(context, &input->stats);
    jfrf_samplers_release(context, &input->samplers);
    JFRF_RELEASE(context, input->stretches);
    input->choice = (struct jfrf_saved_choice){0};
}
