#include "output/writer.h"

#include <errno.h>
#include <stdio.h>

enum { GATHERED = 64 << 10, USUAL_WIDTH = 100, NARROWEST = 40, WIDEST = 160, UNBOUNDED = 1 << 20 };

bool jfrf_write_to_stream(void *stream, const void *bytes, size_t size)
{
    errno = EINVAL;
    return stream && fwrite(bytes, 1, size, stream) == size;
}

jfrf_status jfrf_writer_begin(struct jfrf_writer *w, const struct jfrf_context *parent,
                              const jfrf_output *output, jfrf_error *error)
{
    *w = (struct jfrf_writer){.out.context = &w->context, .scratch.context = &w->context};
    jfrf_output *options = &w->options;
    jfrf_status status = jfrf_copy_sized(options, sizeof *options, output, error);
    if (status)
        return status;
    if (!options->write || !jfrf_format_describe(options->format))
        return jfrf_fail(error, JFRF_INVALID_ARGUMENT,
                         "an output needs `write` and a known `format`");
    if ((status = jfrf_labels_check(options->label, error)))
        return status;
    w->has_own_top = options->top;
    if (!options->top)
        options->top = jfrf_usual_top(options->format);
    options->width = options->width ? JFRF_MAX(options->width, (unsigned)NARROWEST) : USUAL_WIDTH;
    options->width = options->format == JFRF_FORMAT_MARKDOWN
                         ? UNBOUNDED
                         : JFRF_MIN(options->width, (unsigned)WIDEST);
    jfrf_context_fork(&w->context, parent);
    return JFRF_OK;
}

void jfrf_writer_emit(struct jfrf_writer *w, const void *bytes, size_t size)
{
    if (!size || jfrf_stopped(&w->context))
        return;
    w->has_emitted = true;
    errno = EIO;
    if (!w->options.write(w->options.user, bytes, size)) {
        w->write_errno = errno;
        jfrf_context_stop(&w->context, JFRF_IO_ERROR);
    }
}

bool jfrf_writer_pump(struct jfrf_writer *w)
{
    if (w->out.count >= GATHERED) {
        jfrf_writer_emit(w, w->out.items, w->out.count);
        w->out.count = 0;
    }
    return !jfrf_stopped(&w->context);
}

bool jfrf_writer_allows(struct jfrf_writer *w, uint64_t size, uint64_t items)
{
    if (!jfrf_text_is_within_limit(w->context.limits, size, items))
        jfrf_context_stop(&w->context, JFRF_LIMIT_EXCEEDED);
    return !jfrf_stopped(&w->context);
}

jfrf_status jfrf_writer_flush(struct jfrf_writer *w, jfrf_error *error)
{
    jfrf_writer_emit(w, w->out.items, w->out.count);
    w->out.count = 0;
    if (jfrf_context_status(&w->context, NULL) == JFRF_LIMIT_EXCEEDED)
        return jfrf_fail_limit(error, w->context.limits, JFRF_LIMIT_REFERENCES);
    return w->write_errno ? jfrf_fail_system(error, w->write_errno)
                          : jfrf_context_status(&w->context, error);
}

jfrf_status jfrf_writer_end(struct jfrf_writer *w, jfrf_error *error)
{
    const jfrf_status status = jfrf_writer_flush(w, error);
    jfrf_findings_free(w->findings);
    jfrf_buffer_release(&w->out);
    jfrf_buffer_release(&w->scratch);
    return status;
}

const jfrf_findings *jfrf_writer_findings(struct jfrf_writer *w, const jfrf_profile *profile)
{
    if (!w->findings && jfrf_findings_new(profile, &w->findings, NULL))
        jfrf_context_stop(&w->context, JFRF_OUT_OF_MEMORY);
    return w->findings;
}
