/* Metrics of one name stand together. Other formats give one JVM after another. */
#include "output/watched_jvms.h"

#include "output/labels.h"

static void emit_text(struct jfrf_writer *w, const char *text)
{
    jfrf_writer_emit(w, text, strlen(text));
}

static jfrf_status write_jvm(struct jfrf_writer *w, const struct jfrf_watched_jvm *jvm,
                             jfrf_error *error)
{
    jfrf_put_free_key(jfrf_buffer_reset(&w->scratch), w, "jvm_id");
    jfrf_putf(&w->scratch, "=%s", jvm->id);
    jfrf_texts labels = {0};
    for (const char *const *label = w->options.label; label && *label; label++)
        (void)JFRF_PUSH(&w->context, labels, *label);
    (void)JFRF_PUSH(&w->context, labels, jfrf_buffer_text(&w->scratch));
    (void)JFRF_PUSH(&w->context, labels, NULL);
    jfrf_output output = jfrf_given_output(w);
    output.label = labels.items;
    const jfrf_status status =
        jfrf_stopped(&w->context) ? JFRF_OK : jfrf_profile_write(jvm->profile, &output, error);
    JFRF_RELEASE(&w->context, labels);
    return status;
}

/* The message names the real folder. */
static void write_problem(struct jfrf_writer *w, const struct jfrf_watched_jvm *jvm, bool redacts)
{
    if (redacts) {
        emit_text(w, jvm->id);
        emit_text(w, ": ");
    }
    emit_text(w, redacts ? "nothing of it can be read yet" : jvm->problem.message);
    emit_text(w, "\n");
}

jfrf_status jfrf_write_watched_jvms(struct jfrf_writer *w, const struct jfrf_watched_jvms *all,
                                    jfrf_error *error)
{
    const jfrf_format format = w->options.format;
    if (format == JFRF_FORMAT_PROMETHEUS) {
        jfrf_write_watched_metrics(w, all);
        return JFRF_OK;
    }
    const bool is_array = format == JFRF_FORMAT_JSON,
               is_for_people = !is_array && format != JFRF_FORMAT_NDJSON;
    const char *between = "";
    emit_text(w, is_array ? "[\n" : "");
    JFRF_EACH(jvm, all->jvms) {
        if (!jvm->profile && !is_for_people)
            continue;
        emit_text(w, between);
        between = is_array ? ",\n" : is_for_people ? "\n" : "";
        if (!jvm->profile) {
            write_problem(w, jvm, all->options->redact);
            continue;
        }
        const jfrf_status status = write_jvm(w, jvm, error);
        if (status)
            return status;
    }
    emit_text(w, is_array                            ? "]\n"
                 : is_for_people && !all->jvms.count ? "No JVM is running.\n"
                                                     : "");
    return JFRF_OK;
}
