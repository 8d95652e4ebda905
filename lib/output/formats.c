#include "analysis/diff.h"
#include "output/html.h"
#include "output/writer.h"

static const struct {
    jfrf_format_info info;
    jfrf_profile_writer *write;
    jfrf_diff_writer *write_diff;
} formats[] = {
    [JFRF_FORMAT_TEXT] = {{"text", ".txt", JFRF_DETAIL_TABLES, false, true},
                          jfrf_write_report,
                          jfrf_write_diff_report},
    [JFRF_FORMAT_JSON] = {{"json", ".json", JFRF_DETAIL_TABLES, false, true},
                          jfrf_write_json,
                          jfrf_write_diff_json},
    [JFRF_FORMAT_PPROF] = {{"pprof", ".pb.gz", JFRF_DETAIL_THREADS, true, false},
                           jfrf_write_pprof,
                           NULL},
    [JFRF_FORMAT_PROMETHEUS] = {{"prometheus", ".prom", JFRF_DETAIL_TABLES, false, false},
                                jfrf_write_prometheus,
                                NULL},
    [JFRF_FORMAT_CSV] = {{"csv", ".csv", JFRF_DETAIL_TABLES, false, false}, jfrf_write_csv, NULL},
    [JFRF_FORMAT_NDJSON] = {{"ndjson", ".ndjson", JFRF_DETAIL_TABLES, false, false},
                            jfrf_write_ndjson,
                            NULL},
    [JFRF_FORMAT_COLLAPSED] = {{"collapsed", ".collapsed", JFRF_DETAIL_STACKS, false, false},
                               jfrf_write_collapsed,
                               NULL},
    [JFRF_FORMAT_SAVED] = {{"saved", ".jfrp", JFRF_DETAIL_ALL, true, false},
                           jfrf_write_saved,
                           NULL},
    [JFRF_FORMAT_HTML] = {{"html", ".html", JFRF_DETAIL_STACKS, false, true},
                          jfrf_write_html,
                          jfrf_write_diff_html},
};

const jfrf_format_info *jfrf_format_describe(jfrf_format format)
{
    return (size_t)format < JFRF_COUNT(formats) ? &formats[format].info : NULL;
}

static jfrf_status check_detail(const struct jfrf_writer *writer, const jfrf_profile *profile,
                                jfrf_error *error)
{
    if (profile->request.detail >= formats[writer->options.format].info.detail)
        return JFRF_OK;
    return jfrf_fail(error, JFRF_INVALID_ARGUMENT,
                     "the profile was read with too little `detail` for this format");
}

jfrf_status jfrf_profile_write(const jfrf_profile *profile, const jfrf_output *output,
                               jfrf_error *error)
{
    if (!profile)
        return JFRF_MISUSE(error, "`profile` is null");
    struct jfrf_writer writer;
    jfrf_status status = jfrf_writer_begin(&writer, &profile->context, output, error);
    if (status || (status = check_detail(&writer, profile, error)))
        return status;
    formats[writer.options.format].write(&writer, profile);
    return jfrf_writer_end(&writer, error);
}

jfrf_status jfrf_diff_write(const jfrf_diff *diff, const jfrf_output *output, jfrf_error *error)
{
    if (!diff)
        return JFRF_MISUSE(error, "`diff` is null");
    struct jfrf_writer writer;
    jfrf_status status = jfrf_writer_begin(&writer, &diff->context, output, error);
    if (status || (status = check_detail(&writer, diff->before, error)) ||
        (status = check_detail(&writer, diff->after, error)))
        return status;
    if (!formats[writer.options.format].write_diff)
        return JFRF_MISUSE(error, "this format has no form for a diff");
    formats[writer.options.format].write_diff(&writer, diff);
    return jfrf_writer_end(&writer, error);
}
