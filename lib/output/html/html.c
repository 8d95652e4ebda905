/* The HTML report is a fixed page with data in it: the JSON report and the samples. */
#include "output/html/html.h"

#include "analysis/diff/diff.h"
#include "output/html/samples.h"

static const char placeholder[] = "\"@DATA@\"";

/* With no `<`, JSON cannot end its script element or open a comment in it. */
static bool put_escaped(void *page, const void *json, size_t size)
{
    struct jfrf_writer *w = page;
    const char *rest = json, *end = rest + size;
    for (const char *bracket; (bracket = memchr(rest, '<', (size_t)(end - rest)));
         rest = bracket + 1) {
        jfrf_put(&w->out, rest, (size_t)(bracket - rest));
        jfrf_put_text(&w->out, "\\u003c");
    }
    jfrf_put(&w->out, rest, (size_t)(end - rest));
    return jfrf_writer_pump(w);
}

static void write_data(struct jfrf_writer *w, const jfrf_profile *profile, const jfrf_diff *diff)
{
    jfrf_put_text(&w->out, diff ? "{\"diff\": " : "{\"report\": ");
    if (diff)
        jfrf_write_diff_json(w, diff);
    else
        jfrf_write_json(w, profile);
    jfrf_put_text(&w->out, ", \"samples\": ");
    cJSON *samples =
        jfrf_pack_samples(w, profile, diff ? diff->after : NULL, JFRF_PAGE_SAMPLE_BYTES);
    jfrf_json_print(w, samples);
    jfrf_put_char(&w->out, '}');
}

static void write_page(struct jfrf_writer *w, const jfrf_profile *profile, const jfrf_diff *diff)
{
    const char *page = (const char *)jfrf_page, *gap = strstr(page, placeholder);
    jfrf_put(&w->out, page, (size_t)(gap - page));

    jfrf_output escaped = jfrf_given_output(w);
    escaped.write = put_escaped;
    escaped.user = w;
    struct jfrf_writer data;
    jfrf_status status = jfrf_writer_begin(&data, &w->context, &escaped, NULL);
    if (!status) {
        write_data(&data, profile, diff);
        status = jfrf_writer_end(&data, NULL);
    }
    if (status && !jfrf_stopped(&w->context))
        jfrf_context_stop(&w->context, status);
    jfrf_put_text(&w->out, gap + strlen(placeholder));
}

void jfrf_write_html(struct jfrf_writer *w, const jfrf_profile *profile)
{
    write_page(w, profile, NULL);
}

void jfrf_write_diff_html(struct jfrf_writer *w, const jfrf_diff *diff)
{
    write_page(w, diff->before, diff);
}
