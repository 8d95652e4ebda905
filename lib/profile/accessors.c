#include "profile/profile.h"

const jfrf_summary *jfrf_profile_summary(const jfrf_profile *profile)
{
    return profile ? &profile->summary : NULL;
}

const jfrf_measure *jfrf_profile_measure(const jfrf_profile *profile, size_t index)
{
    const struct jfrf_measure_counts *counts = JFRF_ITEM(profile, measures, index);
    return counts && counts->sampler ? &counts->measure : NULL;
}

const jfrf_measure *jfrf_profile_measure_of(const jfrf_profile *profile, jfrf_profile_kind kind)
{
    const jfrf_measure *measure;
    for (size_t i = 0; (measure = jfrf_profile_measure(profile, i)); i++)
        if (measure->kind == kind)
            break;
    return measure;
}

static const struct jfrf_tables *tables_of(const jfrf_measure *measure)
{
    return measure ? &((const struct jfrf_measure_counts *)measure)->tables : NULL;
}

const jfrf_type_share *jfrf_measure_frame_type(const jfrf_measure *measure, size_t index)
{
    return JFRF_ITEM(tables_of(measure), frame_types, index);
}

const jfrf_row *jfrf_measure_row(const jfrf_measure *measure, jfrf_table table, size_t index)
{
    const struct jfrf_tables *tables = tables_of(measure);
    if (tables && table == JFRF_TABLE_ROWS && tables->by == JFRF_BY_METHOD)
        table = JFRF_TABLE_METHODS;
    return (unsigned)table < JFRF_TABLES ? JFRF_ITEM(tables, rows[table], index) : NULL;
}

const jfrf_bucket *jfrf_measure_bucket(const jfrf_measure *measure, size_t index)
{
    return JFRF_ITEM(tables_of(measure), timeline, index);
}

jfrf_amount jfrf_measure_whole(const jfrf_measure *measure, jfrf_table table)
{
    if (!measure)
        return (jfrf_amount){0};
    bool needs_stack = table == JFRF_TABLE_METHODS || table == JFRF_TABLE_APPLICATION_LINES ||
                       table == JFRF_TABLE_OWN_LINES || table == JFRF_TABLE_RUNNING_METHODS ||
                       (table == JFRF_TABLE_ROWS &&
                        jfrf_grouping_of(tables_of(measure)->by)->rows != JFRF_NAMED_ROWS);
    const jfrf_amount all = measure->samples,
                      left_out = needs_stack ? measure->without_stack : (jfrf_amount){0};
    /* From a saturated weight, nothing can be taken. */
    return (jfrf_amount){all.count - left_out.count,
                         all.weight - (all.weight == JFRF_MOST_WEIGHT ? 0 : left_out.weight)};
}

static const jfrf_measure *main_measure(const jfrf_profile *profile)
{
    return profile ? &profile->main->measure : NULL;
}

const jfrf_type_share *jfrf_profile_frame_type(const jfrf_profile *profile, size_t index)
{
    return jfrf_measure_frame_type(main_measure(profile), index);
}

const jfrf_row *jfrf_profile_row(const jfrf_profile *profile, jfrf_table table, size_t index)
{
    return jfrf_measure_row(main_measure(profile), table, index);
}

const jfrf_bucket *jfrf_profile_bucket(const jfrf_profile *profile, size_t index)
{
    return jfrf_measure_bucket(main_measure(profile), index);
}

const jfrf_sampler *jfrf_profile_sampler(const jfrf_profile *profile, size_t index)
{
    return JFRF_ITEM(profile, samplers, index);
}

const jfrf_event_count *jfrf_profile_event_count(const jfrf_profile *profile, size_t index)
{
    return JFRF_ITEM(profile, events, index);
}

const jfrf_recording *jfrf_profile_input(const jfrf_profile *profile, size_t index)
{
    const struct jfrf_input_summary *input = JFRF_ITEM(profile, inputs, index);
    return input ? &input->recording : NULL;
}

const jfrf_chunk_info *jfrf_profile_chunk(const jfrf_profile *profile, size_t index)
{
    return JFRF_ITEM(profile, chunks, index);
}

const char *jfrf_profile_warning(const jfrf_profile *profile, size_t index)
{
    const char *const *warning = JFRF_ITEM(profile, warnings.texts, index);
    return warning ? *warning : NULL;
}
