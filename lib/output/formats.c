#include "output/writer.h"

static const struct {
    jfrf_format_info info;
    jfrf_profile_writer *write;
} formats[] = {
    [JFRF_FORMAT_TEXT] = {{"text", ".txt", JFRF_DETAIL_TABLES, false}, jfrf_write_report},
    [JFRF_FORMAT_JSON] = {{"json", ".json", JFRF_DETAIL_TABLES, false}, jfrf_write_json},
};

const jfrf_format_info *jfrf_format_describe(jfrf_format format)
{
    return (size_t)format < JFRF_COUNT(formats) ? &formats[format].info : NULL;
}

jfrf_status jfrf_profile_write(const jfrf_profile *profile, const jfrf_output *output,
                               jfrf_error *error)
{
    if (!profile)
        return JFRF_MISUSE(error, "`profile` is null");
    struct jfrf_writer writer;
    jfrf_status status = jfrf_writer_begin(&writer, &profile->context, output, error);
    if (status)
        return status;
    if (profile->request.detail < formats[writer.options.format].info.detail)
        return JFRF_MISUSE(error, "the profile was read with too little `detail` for this format");
    formats[writer.options.format].write(&writer, profile);
    return jfrf_writer_end(&writer, error);
}
