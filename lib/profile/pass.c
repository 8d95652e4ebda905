#include "profile/pass.h"

#include "profile/samples.h"

void jfrf_pass_init(struct jfrf_pass *pass, struct jfrf_context *context,
                    const struct jfrf_request *request)
{
    *pass = (struct jfrf_pass){.request = request, .text.context = context};
    jfrf_chunk_init(&pass->chunk, context);
}

void jfrf_pass_release(struct jfrf_pass *pass)
{
    struct jfrf_context *context = pass->chunk.context;
    jfrf_counter_release(context, &pass->counter);
    jfrf_resolver_release(context, &pass->resolver);
    jfrf_chunk_release(&pass->chunk);
    JFRF_RELEASE(context, pass->cells[0]);
    JFRF_RELEASE(context, pass->cells[1]);
    JFRF_RELEASE(context, pass->recent_cells);
    JFRF_TABLE_RELEASE(context, pass->compilations);
    JFRF_RELEASE(context, pass->bits);
    jfrf_buffer_release(&pass->text);
}

static bool applies(const struct jfrf_pass *pass, const struct jfrf_source *source,
                    const struct jfrf_type *type)
{
    bool is_its_writer =
        source->written_by == JFRF_ANY_WRITER ||
        source->written_by == (pass->is_profiler ? JFRF_PROFILER_ONLY : JFRF_JVM_ONLY);
    bool has_weight = !source->weight_field || source->default_period ||
                      jfrf_field_named(type, source->weight_field);
    return is_its_writer && has_weight &&
           (!*source->event || jfrf_equal(source->event, type->name));
}

const struct jfrf_type *jfrf_pass_type_of(const struct jfrf_pass *pass,
                                          const struct jfrf_source *source)
{
    const char *event = source->kind == JFRF_PROFILE_EVENT ? pass->request->event : source->event;
    const struct jfrf_type *type = event ? jfrf_type_named(&pass->chunk.types, event) : NULL;
    if (!type || !jfrf_contents_of(&pass->chunk, type)->events.count)
        return NULL;
    const struct jfrf_source *first = jfrf_sources;
    while (!applies(pass, first, type)) /* the last row always does */
        first++;
    return first == source ? type : NULL;
}

static bool is_wanted(const struct jfrf_pass *pass, const struct jfrf_source *source,
                      const struct jfrf_type *type, jfrf_profile_kind kind)
{
    if (pass->request->detail == JFRF_DETAIL_FACTS)
        return false;
    if (pass->request->event)
        return jfrf_equal(pass->request->event, type->name);
    return source->kind == kind ||
           (kind == JFRF_PROFILE_WALL && jfrf_source_depends_on_settings(source));
}

/* Without a profile named, a chunk counts only the most useful that it has. If that is the best of
 * the whole input, every chunk that has it counts it; and if not, it is not needed. */
static void add_lanes(struct jfrf_pass *pass)
{
    jfrf_profile_kind kind = pass->request->profile;
    for (size_t i = 0; i < jfrf_source_count; i++) {
        const struct jfrf_source *source = &jfrf_sources[i];
        const struct jfrf_type *type = jfrf_pass_type_of(pass, source);
        if (!type)
            continue;
        kind = kind ? kind : source->kind;
        if (is_wanted(pass, source, type, kind))
            jfrf_count_samples(pass, source);
        else
            jfrf_part_lane(
                pass->part,
                (struct jfrf_lane){source, pass->is_profiler,
                                   .events = jfrf_contents_of(&pass->chunk, type)->events.count});
    }
}

static bool count_chunk(struct jfrf_pass *pass, size_t size)
{
    /* The cap on frame types is applied in input order, when parts merge. */
    if (!jfrf_symbols_reset(pass->symbols, pass->chunk.context,
                            jfrf_limit_infos[JFRF_LIMIT_FRAME_TYPES].highest) ||
        !jfrf_resolver_start(&pass->resolver, &pass->chunk, pass->symbols,
                             pass->request->raw_names))
        return false;
    jfrf_counter_start(&pass->counter, pass->symbols, pass->request);
    jfrf_fact_add(&pass->part->facts, JFRF_FACT_BYTES, (int64_t)size);
    jfrf_read_settings(pass);
    jfrf_read_facts(pass);
    add_lanes(pass);
    return true;
}

void jfrf_pass_run(struct jfrf_pass *pass, const uint8_t *bytes, size_t size,
                   struct jfrf_window window, struct jfrf_result *result)
{
    pass->window = window;
    pass->symbols = result->part.symbols = &result->symbols;
    pass->part = &result->part;
    jfrf_part_release(pass->chunk.context, pass->part);
    result->is_readable = jfrf_chunk_open(&pass->chunk, bytes, size) && count_chunk(pass, size);
    result->is_profiler = pass->is_profiler;
    result->header = pass->chunk.header;
    result->zone_ms = pass->chunk.types.zone_ms;
    jfrf_pass_note_problem(pass, result);
}

void jfrf_pass_note_problem(const struct jfrf_pass *pass, struct jfrf_result *result)
{
    result->problem = pass->chunk.problem;
    result->problem_offset = pass->chunk.problem_offset;
    result->lost_bytes = pass->chunk.lost_bytes;
}

void jfrf_result_release(struct jfrf_context *context, struct jfrf_result *result)
{
    jfrf_part_release(context, &result->part);
    jfrf_symbols_release(&result->symbols);
}
