#include "output/json/parts.h"

#include "base/quantity.h"
#include "output/labels.h"

cJSON *jfrf_json_recording(struct jfrf_writer *w, const jfrf_recording *r)
{
    cJSON *object = cJSON_CreateObject();
    jfrf_json_text(w, object, "name", r->name);
    jfrf_json_text(w, object, "jvm", r->jvm);
    jfrf_json_text(w, object, "writer", r->writer);
    jfrf_json_text(w, object, "os", r->os);
    jfrf_json_text(w, object, "architecture", r->architecture);
    jfrf_json_count(w, object, "chunks", r->chunks);
    jfrf_json_count(w, object, "bytes", r->bytes);
    jfrf_json_integer(w, object, "start_ms", r->start_ms);
    jfrf_json_integer(w, object, "end_ms", r->end_ms);
    jfrf_json_integer(w, object, "zone_ms", r->zone_ms);
    jfrf_json_integer(w, object, "duration_ms", r->duration_ms);
    jfrf_json_real_or_null(w, object, "cores_user", r->cores_user);
    jfrf_json_real_or_null(w, object, "cores_system", r->cores_system);
    jfrf_json_real_or_null(w, object, "cores_allowed", r->cores_allowed);
    jfrf_json_real_or_null(w, object, "gc_pause_share", r->gc_pause_share);
    jfrf_json_real_or_null(w, object, "allocated_bytes_per_second", r->allocated_bytes_per_second);
    return object;
}

cJSON *jfrf_json_whole_recording(struct jfrf_writer *w, const jfrf_profile *profile)
{
    cJSON *object = jfrf_json_recording(w, &profile->recording);
    jfrf_json_count(w, object, "inputs", profile->inputs.count);
    jfrf_json_flag(w, object, "partial", profile->summary.is_partial);
    cJSON *events = jfrf_json_array(w, object, "events");
    JFRF_EACH(event, profile->events) {
        cJSON *item = jfrf_json_object(w, events, NULL);
        jfrf_json_text(w, item, "type", event->type);
        jfrf_json_count(w, item, "count", event->count);
        jfrf_json_count(w, item, "bytes", event->bytes);
    }
    return object;
}

cJSON *jfrf_json_samplers(struct jfrf_writer *w, const jfrf_profile *profile)
{
    cJSON *samplers = cJSON_CreateArray();
    JFRF_EACH(sampler, profile->samplers) {
        cJSON *item = jfrf_json_object(w, samplers, NULL);
        jfrf_json_text(w, item, "event", sampler->event);
        jfrf_json_text(w, item, "kind", jfrf_profile_kind_name(sampler->profile));
        jfrf_json_flag(w, item, "profiler", sampler->is_profiler);
        jfrf_json_flag(w, item, "used", sampler->is_used);
        jfrf_json_integer(w, item, "period_ns", sampler->period_ns);
        jfrf_json_flag(w, item, "period_assumed", sampler->is_period_assumed);
        jfrf_json_count(w, item, "count", sampler->count);
    }
    return samplers;
}

cJSON *jfrf_json_summary(struct jfrf_writer *w, const jfrf_profile *profile)
{
    const jfrf_summary *s = &profile->summary;
    cJSON *object = cJSON_CreateObject();
    jfrf_json_text(w, object, "kind", jfrf_profile_kind_name(s->profile));
    jfrf_json_text(w, object, "unit", jfrf_unit_name(s->unit));
    jfrf_json_count(w, object, "samples", s->samples.count);
    jfrf_json_count(w, object, "weight", s->samples.weight);
    jfrf_json_count(w, object, "samples_without_stack", s->without_stack.count);
    jfrf_json_count(w, object, "samples_truncated", s->truncated.count);
    jfrf_json_text(w, object, "filters", s->filters);
    jfrf_json_count(w, object, "samples_unfiltered", s->unfiltered.count);
    jfrf_json_count(w, object, "weight_unfiltered", s->unfiltered.weight);
    if (s->profile == JFRF_PROFILE_WALL)
        jfrf_json_count(w, object, "samples_running", s->running.count);
    else
        jfrf_json_null(w, object, "samples_running");
    jfrf_json_flag(w, object, "sees_jvm_threads", s->sees_jvm_threads);
    jfrf_json_text(w, object, "by", profile->request.by_name);
    jfrf_json_integer(w, object, "bucket_ms", s->bucket_ms);

    jfrf_json_add(w, object, "samplers", jfrf_json_samplers(w, profile));
    return object;
}

void jfrf_json_frame_type(struct jfrf_writer *w, cJSON *parent, const jfrf_frame_type *type)
{
    jfrf_json_text(w, parent, "id", type->id);
    jfrf_json_text(w, parent, "name", type->name);
    jfrf_json_text(w, parent, "kind", jfrf_frame_type_of_kind(type->kind)->id);
}

static void add_texts(struct jfrf_writer *w, cJSON *parent, const char *key,
                      const char *const *texts)
{
    cJSON *array = jfrf_json_array(w, parent, key);
    for (; *texts; texts++)
        jfrf_json_text(w, array, NULL, *texts);
}

static cJSON *view_object(struct jfrf_writer *w, const jfrf_view *view)
{
    if (view->profile == JFRF_PROFILE_AUTO)
        return cJSON_CreateNull();
    cJSON *object = cJSON_CreateObject();
    jfrf_json_text(w, object, "profile", jfrf_profile_kind_name(view->profile));
    jfrf_json_integer(w, object, "from_ms", view->from_ms);
    jfrf_json_integer(w, object, "to_ms", view->to_ms);
    jfrf_json_text(w, object, "pool", view->pool);
    jfrf_json_text(w, object, "site", view->site);
    jfrf_json_text(w, object, "endpoint", view->endpoint);
    return object;
}

cJSON *jfrf_json_finding(struct jfrf_writer *w, const jfrf_finding *finding)
{
    cJSON *object = cJSON_CreateObject();
    jfrf_json_text(w, object, "code", finding->code);
    jfrf_json_text(w, object, "severity", finding->is_warning ? "warning" : "note");
    jfrf_json_text(w, object, "message", finding->message);
    jfrf_json_text(w, object, "advice", finding->advice);
    add_texts(w, object, "methods", finding->methods);
    add_texts(w, object, "inputs", finding->inputs);
    add_texts(w, object, "symptoms", finding->symptoms);
    jfrf_json_text(w, object, "scope", finding->scope);
    jfrf_json_add(w, object, "view", view_object(w, &finding->view));
    cJSON *figures = jfrf_json_object(w, object, "figures");
    for (size_t i = 0; i < finding->figure_count; i++)
        jfrf_json_real(w, figures, finding->figures[i].name, finding->figures[i].value);
    return object;
}

void jfrf_json_method(struct jfrf_writer *w, cJSON *parent, const jfrf_row *row)
{
    jfrf_json_text(w, parent, "class", row->class_name);
    jfrf_json_text(w, parent, "name", row->name);
    jfrf_json_text(w, parent, "descriptor", row->descriptor);
}

const struct jfrf_json_keys jfrf_self_keys = {"self", "self_weight", "self_share", "self_by_type",
                                              "self_weight_by_type"},
                            jfrf_total_keys = {"total", "total_weight", "total_share",
                                               "total_by_type", "total_weight_by_type"};

void jfrf_json_amount(struct jfrf_writer *w, cJSON *parent, const struct jfrf_json_keys *keys,
                      jfrf_amount amount, uint64_t whole)
{
    jfrf_json_count(w, parent, keys->count, amount.count);
    jfrf_json_count(w, parent, keys->weight, amount.weight);
    jfrf_json_real(w, parent, keys->share, jfrf_share(amount.weight, whole));
}

void jfrf_json_by_type(struct jfrf_writer *w, cJSON *parent, const struct jfrf_json_keys *keys,
                       const jfrf_type_amount *shares, size_t count)
{
    cJSON *counts = jfrf_json_object(w, parent, keys->count_by_type);
    cJSON *weights = jfrf_json_object(w, parent, keys->weight_by_type);
    for (size_t i = 0; i < count; i++) {
        jfrf_json_count(w, counts, shares[i].type->id, shares[i].amount.count);
        jfrf_json_count(w, weights, shares[i].type->id, shares[i].amount.weight);
    }
}

void jfrf_json_labels(struct jfrf_writer *w)
{
    cJSON *object = cJSON_CreateObject();
    struct jfrf_label label;
    for (size_t i = 0; jfrf_label_at(w, i, &label); i++)
        if (!cJSON_AddStringToObject(object, label.key, label.value))
            jfrf_context_stop(&w->context, JFRF_OUT_OF_MEMORY);
    jfrf_json_item(w, "labels", object);
}

void jfrf_json_warnings(struct jfrf_writer *w, const jfrf_texts *first, const jfrf_texts *second)
{
    jfrf_json_open(w, "warnings", '[');
    for (size_t i = 0; i < first->count; i++)
        jfrf_json_item(w, NULL, cJSON_CreateStringReference(first->items[i]));
    for (size_t i = 0; second && i < second->count; i++)
        jfrf_json_item(w, NULL, cJSON_CreateStringReference(second->items[i]));
    jfrf_json_close(w, ']');
}
