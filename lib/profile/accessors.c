#include "profile/profile.h"

const jfrf_summary *jfrf_profile_summary(const jfrf_profile *profile)
{
    return profile ? &profile->view.summary : NULL;
}

const jfrf_type_share *jfrf_profile_frame_type(const jfrf_profile *profile, size_t index)
{
    return JFRF_ITEM(profile, view.frame_types, index);
}

const jfrf_row *jfrf_profile_row(const jfrf_profile *profile, jfrf_table table, size_t index)
{
    if (profile && table == JFRF_TABLE_ROWS && profile->request.by == JFRF_BY_METHOD)
        table = JFRF_TABLE_METHODS;
    return (unsigned)table < JFRF_TABLES ? JFRF_ITEM(profile, view.tables[table], index) : NULL;
}

const jfrf_bucket *jfrf_profile_bucket(const jfrf_profile *profile, size_t index)
{
    return JFRF_ITEM(profile, view.timeline, index);
}

const jfrf_sampler *jfrf_profile_sampler(const jfrf_profile *profile, size_t index)
{
    return JFRF_ITEM(profile, view.samplers, index);
}

const jfrf_event_count *jfrf_profile_event_count(const jfrf_profile *profile, size_t index)
{
    return JFRF_ITEM(profile, view.events, index);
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
    const char *const *warning = JFRF_ITEM(profile, warnings, index);
    return warning ? *warning : NULL;
}
