#include "analysis/diff/diff.h"
#include "analysis/method/inspection.h"
#include "output/html/html.h"
#include "output/writer.h"

static const struct {
    jfrf_format_info info;
    size_t usual_top; /* all where a column's sum should be the whole */
    jfrf_profile_writer *write;
    jfrf_diff_writer *write_diff;
} formats[] = {
    [JFRF_FORMAT_TEXT] = {{"text", ".txt", .has_diff = true, .has_labels = true, .has_watch = true},
                          10,
                          jfrf_write_report,
                          jfrf_write_diff_report},
    [JFRF_FORMAT_JSON] = {{"json", ".json", .has_diff = true, .has_labels = true,
                           .has_watch = true},
                          100,
                          jfrf_write_json,
                          jfrf_write_diff_json},
    [JFRF_FORMAT_PPROF] = {{"pprof", ".pb.gz", JFRF_DETAIL_THREADS, .is_binary = true,
                            .has_labels = true, .others = JFRF_OTHERS_NONE},
                           .write = jfrf_write_pprof},
    [JFRF_FORMAT_PROMETHEUS] = {{"prometheus", ".prom", .has_labels = true, .has_watch = true},
                                20,
                                .write = jfrf_write_prometheus},
    [JFRF_FORMAT_CSV] = {{"csv", ".csv", .has_labels = true, .others = JFRF_OTHERS_NONE},
                         JFRF_ALL_ROWS,
                         .write = jfrf_write_csv},
    [JFRF_FORMAT_NDJSON] = {{"ndjson", ".ndjson", .has_labels = true, .others = JFRF_OTHERS_NONE,
                             .has_watch = true},
                            JFRF_ALL_ROWS,
                            .write = jfrf_write_ndjson},
    [JFRF_FORMAT_COLLAPSED] = {{"collapsed", ".collapsed", .detail = JFRF_DETAIL_STACKS,
                                .others = JFRF_OTHERS_NONE},
                               .write = jfrf_write_collapsed},
    [JFRF_FORMAT_SAVED] = {{"saved", ".jfrp", JFRF_DETAIL_ALL, .is_binary = true},
                           .write = jfrf_write_saved},
    [JFRF_FORMAT_HTML] = {{"html", ".html", JFRF_DETAIL_TICKS, .has_diff = true,
                           .has_labels = true},
                          25,
                          jfrf_write_html,
                          jfrf_write_diff_html},
    [JFRF_FORMAT_MARKDOWN] = {{"markdown", ".md", .has_diff = true, .has_labels = true},
                              10,
                              jfrf_write_report,
                              jfrf_write_diff_report},
};

size_t jfrf_usual_top(jfrf_format format)
{
    return formats[format].usual_top;
}

const jfrf_format_info *jfrf_format_describe(jfrf_format format)
{
    return (size_t)format < JFRF_COUNT(formats) ? &formats[format].info : NULL;
}

static jfrf_status check_detail(const struct jfrf_writer *writer, const jfrf_profile *profile,
                                jfrf_error *error)
{
    if (writer->options.format == JFRF_FORMAT_COLLAPSED && writer->options.lines &&
        profile->request.omits_lines)
        return jfrf_fail(error, JFRF_INVALID_ARGUMENT,
                         "the profile was read with `omit_lines`, so it has no `lines` to write");
    /* A page does without threads and time. */
    const jfrf_detail least = writer->options.format == JFRF_FORMAT_HTML
                                  ? JFRF_DETAIL_STACKS
                                  : formats[writer->options.format].info.detail;
    if (jfrf_request_has_detail(&profile->request, least))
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

jfrf_status jfrf_inspection_write(const jfrf_inspection *inspection, const jfrf_output *output,
                                  jfrf_error *error)
{
    if (!inspection)
        return JFRF_MISUSE(error, "`inspection` is null");
    struct jfrf_writer writer;
    jfrf_status status = jfrf_writer_begin(&writer, &inspection->context, output, error);
    if (status)
        return status;
    if (writer.options.format != JFRF_FORMAT_TEXT && writer.options.format != JFRF_FORMAT_JSON)
        return JFRF_MISUSE(error, "its `format` is text or JSON");
    bool is_json = writer.options.format == JFRF_FORMAT_JSON;
    (is_json ? jfrf_write_method_json : jfrf_write_method_report)(&writer, inspection);
    return jfrf_writer_end(&writer, error);
}
