/* The text report's sentences, as JSON. */
#include "output/json/parts.h"
#include "output/report_words.h"

static void add_copy(struct jfrf_writer *w, cJSON *parent, const char *key,
                     struct jfrf_buffer *text)
{
    jfrf_json_add(w, parent, key, cJSON_CreateString(jfrf_buffer_text(text)));
    jfrf_buffer_reset(text);
}

cJSON *jfrf_json_words(struct jfrf_writer *w, const jfrf_profile *profile,
                       const jfrf_findings *findings)
{
    static const struct {
        const char *key;
        void (*put)(struct jfrf_buffer *text, const jfrf_profile *profile);
    } sentences[] = {
        {"origin", jfrf_put_origin},         {"samples", jfrf_put_samples},
        {"filters", jfrf_put_filters},       {"wall_clock", jfrf_put_wall_clock},
        {"no_samples", jfrf_put_no_samples},
    };
    cJSON *object = cJSON_CreateObject();
    struct jfrf_buffer text = {.context = &w->context};
    for (size_t i = 0; i < JFRF_COUNT(sentences); i++) {
        sentences[i].put(&text, profile);
        add_copy(w, object, sentences[i].key, &text);
    }
    jfrf_put_unjudged(&text, findings);
    add_copy(w, object, "not_judged", &text);
    jfrf_buffer_release(&text);
    jfrf_json_text(w, object, "verdict", jfrf_verdict_words(findings));
    jfrf_json_flag(w, object, "is_about_waiting", jfrf_report_is_about_waiting(profile, findings));
    return object;
}
