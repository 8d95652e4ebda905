/* An inspection as JSON. */
#include "analysis/method/inspection.h"
#include "base/quantity.h"
#include "output/json/parts.h"

struct document {
    struct jfrf_writer *w;
    const jfrf_inspection *inspection;
};

static void add_mixes(const struct document *d, cJSON *object, const jfrf_mix *self,
                      const jfrf_mix *total)
{
    uint64_t whole = d->inspection->profile->recording.samples.weight;
    jfrf_json_amount(d->w, object, &jfrf_self_keys, self->amount, whole);
    jfrf_json_amount(d->w, object, &jfrf_total_keys, total->amount, whole);
    jfrf_json_by_type(d->w, object, &jfrf_self_keys, self->by_type, self->type_count);
    jfrf_json_by_type(d->w, object, &jfrf_total_keys, total->by_type, total->type_count);
}

static void add_slots(struct jfrf_writer *w, cJSON *object, const char *key,
                      const jfrf_slot_list *list)
{
    cJSON *slots =
        jfrf_json_add(w, object, key, list->is_known ? cJSON_CreateArray() : cJSON_CreateNull());
    cJSON *names = jfrf_json_object(w, object, "slot_names");
    for (size_t i = 0; i < list->count; i++) {
        jfrf_json_count(w, slots, NULL, list->slots[i]);
        if (*list->names[i] &&
            !cJSON_AddStringToObject(names, jfrf_fixed(list->slots[i], 0).text, list->names[i]))
            jfrf_context_stop(&w->context, JFRF_OUT_OF_MEMORY);
    }
}

static void add_places(const struct document *d, cJSON *parent, const struct jfrf_inspected *m,
                       jfrf_place_kind kind)
{
    static const char *const keys[] = {"callers", "callees", "lines", "sites"};
    struct jfrf_writer *w = d->w;
    bool is_call = kind <= JFRF_PLACE_CALLEE;
    cJSON *array = jfrf_json_array(w, parent, keys[kind]);
    for (size_t i = 0; i < m->places[kind].count && !(is_call && i == w->options.top); i++) {
        const jfrf_place *place = &m->places[kind].items[i];
        jfrf_row row = jfrf_row_of_place(place);
        cJSON *object = jfrf_json_object(w, array, NULL);
        if (is_call)
            jfrf_json_method(w, object, &row);
        if (kind == JFRF_PLACE_SITE)
            jfrf_json_integer(w, object, "bci", place->bci);
        jfrf_json_integer(w, object, "line", place->line);
        add_mixes(d, object, &place->self, &place->total);
        if (kind == JFRF_PLACE_SITE) {
            jfrf_json_text(w, object, "instruction", place->instruction);
            add_slots(w, object, "live_references", &place->live_references);
        }
    }
}

static void add_jit_events(struct jfrf_writer *w, cJSON *parent, const struct jfrf_inspected *m,
                           jfrf_jit_event_kind kind)
{
    static const char *const keys[] = {"compilations", "failures", "deoptimizations"};
    cJSON *array = jfrf_json_array(w, parent, keys[kind]);
    JFRF_EACH(events, m->jit_events) {
        if (events->kind != kind)
            continue;
        cJSON *object = jfrf_json_object(w, array, NULL);
        jfrf_json_count(w, object, "count", events->count);
        if (kind == JFRF_JIT_COMPILATION) {
            jfrf_json_integer(w, object, "level", events->level);
            jfrf_json_count(w, object, "duration_ns", events->duration_ns);
        } else {
            jfrf_json_text(w, object, "reason", events->reason);
        }
    }
}

static cJSON *value_object(struct jfrf_writer *w, const jfrf_native_value *value)
{
    cJSON *object = cJSON_CreateObject();
    jfrf_json_add(w, object, "kind", cJSON_CreateString((char[]){value->kind, '\0'}));
    cJSON *storage = jfrf_json_object(w, object, "storage");
    jfrf_json_text(w, storage, "type", jfrf_storage_type_name(value->storage.type));
    jfrf_json_count(w, storage, "segment_mask_or_size", value->storage.segment_mask_or_size);
    jfrf_json_integer(w, storage, "index_or_offset", value->storage.index_or_offset);
    jfrf_json_text(w, storage, "debug_name", value->storage.debug_name);
    return object;
}

static void add_native_call(const struct document *d, cJSON *parent, const jfrf_native_call *call)
{
    struct jfrf_writer *w = d->w;
    jfrf_json_text(w, parent, "abi", call ? jfrf_abi_name(d->inspection->abi) : "");
    cJSON *arguments = jfrf_json_array(w, parent, "arguments");
    for (size_t i = 0; call && i < call->count; i++)
        jfrf_json_add(w, arguments, NULL, value_object(w, &call->arguments[i]));
    bool has_result = call && call->result.kind != 'V';
    jfrf_json_add(w, parent, "result",
                  has_result ? value_object(w, &call->result) : cJSON_CreateNull());
}

static cJSON *method_object(const struct document *d, const struct jfrf_inspected *m)
{
    struct jfrf_writer *w = d->w;
    const jfrf_method *method = &m->method;
    jfrf_row row = jfrf_row_of_method(method);
    cJSON *object = cJSON_CreateObject();
    jfrf_json_method(w, object, &row);
    jfrf_json_real_or_null(w, object, "flags", method->flags);
    jfrf_json_real_or_null(w, object, "code_size", method->code_size);
    add_mixes(d, object, &method->self, &method->total);
    add_slots(w, object, "argument_references", &method->argument_references);
    add_native_call(d, object, method->native_call);
    for (jfrf_place_kind kind = 0; kind <= JFRF_PLACE_SITE; kind++)
        add_places(d, object, m, kind);
    for (jfrf_jit_event_kind kind = 0; kind <= JFRF_JIT_DEOPTIMIZATION; kind++)
        add_jit_events(w, object, m, kind);
    cJSON *notes = jfrf_json_array(w, object, "notes");
    JFRF_EACH(note, m->notes)
        jfrf_json_text(w, notes, NULL, *note);
    return object;
}

void jfrf_write_method_json(struct jfrf_writer *w, const jfrf_inspection *inspection)
{
    const struct document d = {w, inspection};
    const jfrf_profile *profile = inspection->profile;
    jfrf_json_begin(w, "jfrframes-method/1");
    jfrf_json_labels(w);
    jfrf_json_item(w, "recording", jfrf_json_whole_recording(w, profile));
    jfrf_json_item(w, "profile", jfrf_json_summary(w, profile));
    jfrf_json_open(w, "methods", '[');
    JFRF_EACH(m, inspection->methods)
        if (!jfrf_stopped(&w->context))
            jfrf_json_item(w, NULL, method_object(&d, m));
    jfrf_json_close(w, ']');
    jfrf_json_warnings(w, &profile->warnings.texts, &inspection->warnings);
    jfrf_json_end(w);
}
