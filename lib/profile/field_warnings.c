#include "profile/field_warnings.h"

#include "events/chunk_events.h"
#include "frames/named_fields.h"

static bool shows_sampler(const struct jfrf_profile *p, const jfrf_sampler *sampler)
{
    return sampler->is_used || jfrf_request_saves_fields(&p->request);
}

/* Whether the events that are shown include this type. */
static bool is_shown(const struct jfrf_profile *p, const char *type)
{
    if (!jfrf_request_wants_samples(&p->request))
        return !p->request.event || jfrf_event_is_listed(p->request.event, type);
    JFRF_EACH(sampler, p->samplers)
        if (shows_sampler(p, sampler) && jfrf_equal(sampler->event, type))
            return true;
    return false;
}

/* Each writer has chunks of its own, and a span holds only within its chunk. */
static bool shows_writer(const struct jfrf_profile *p, bool is_profiler)
{
    JFRF_EACH(sampler, p->samplers)
        if (shows_sampler(p, sampler) && sampler->is_profiler == is_profiler)
            return true;
    return !jfrf_request_wants_samples(&p->request);
}

/* How an event type's fields get to what is shown. A later one in this list is better. */
enum reach { NOWHERE, UNRELATED, SPAN_OF_OTHER_WRITER, OWN, SPAN };

static enum reach reach_as_span(const struct jfrf_profile *p, uint32_t type)
{
    const jfrf_counts *spans = jfrf_stat_counts(&p->stats, "fields.spans");
    enum reach reach = UNRELATED;
    for (int is_profiler = 0; is_profiler <= 1 && reach != SPAN; is_profiler++)
        if (jfrf_counts_get(&p->context, spans, jfrf_count_key(0, type, is_profiler, 0)).count)
            reach = shows_writer(p, is_profiler) ? SPAN : SPAN_OF_OTHER_WRITER;
    return reach;
}

static enum reach reach_of(const struct jfrf_profile *p, uint32_t type)
{
    return is_shown(p, jfrf_name_at(&p->symbols, type)) ? OWN : reach_as_span(p, type);
}

struct owner {
    enum reach reach;
    const char *type;
};

static void prefer(struct owner *best, struct owner other)
{
    if (other.reach > best->reach)
        *best = other;
}

static void warn_of_other_writer(struct jfrf_profile *p, const char *type)
{
    jfrf_warn(&p->warnings, JFRF_OK,
              "no sample is inside a %s, for the JVM recorded the one and a profiler the other",
              type);
}

static void warn_of_wrong_name(struct jfrf_profile *p, const char *name)
{
    enum { NAMES_SHOWN = 12 };
    struct jfrf_buffer text = {.context = &p->context};
    JFRF_TABLE(struct { int64_t key; }) listed = {0};
    JFRF_EACH(field, *jfrf_stat_counts(&p->stats, "fields.names")) {
        const size_t before = listed.count;
        if (before <= NAMES_SHOWN && reach_of(p, field->key.symbol) >= OWN &&
            JFRF_FIND_OR_ADD(&p->context, listed, &field->key.number) == before)
            jfrf_putf(&text, "%s%s", before ? ", " : "",
                      before < NAMES_SHOWN ? jfrf_name_at(&p->symbols, (uint32_t)field->key.number)
                                           : "...");
    }
    jfrf_warn(&p->warnings, JFRF_OK,
              "there is no field %s; these events and their spans have %s. `info` lists the fields",
              name, text.count ? jfrf_buffer_text(&text) : "none");
    JFRF_TABLE_RELEASE(&p->context, listed);
    jfrf_buffer_release(&text);
}

/* Tells whether the field comes from spans. */
static bool check_name(struct jfrf_profile *p, const char *name)
{
    if (jfrf_request_wants_samples(&p->request) &&
        jfrf_sample_field_named(name) < JFRF_SAMPLE_FIELDS)
        return false;
    struct owner best = {NOWHERE, ""};
    JFRF_EACH(field, *jfrf_stat_counts(&p->stats, "fields.names"))
        if (jfrf_equal(jfrf_name_at(&p->symbols, (uint32_t)field->key.number), name))
            prefer(&best, (struct owner){reach_of(p, field->key.symbol),
                                         jfrf_name_at(&p->symbols, field->key.symbol)});
    if (best.reach == NOWHERE)
        warn_of_wrong_name(p, name);
    else if (best.reach == UNRELATED)
        jfrf_warn(&p->warnings, JFRF_OK,
                  "these events and their spans have no field %s, but %s has; count that with "
                  "--event, or make it a span with --span",
                  name, best.type);
    else if (best.reach == SPAN_OF_OTHER_WRITER)
        warn_of_other_writer(p, best.type);
    return best.reach == SPAN;
}

/* Tells whether any of the fields comes from spans. */
static bool check_names(struct jfrf_profile *p)
{
    jfrf_texts checked = {0};
    bool uses_spans = false;
    const struct jfrf_request *request = &p->request;
    for (size_t i = 0; i < request->fields.count + request->where.count; i++) {
        const char *name = i < request->fields.count
                               ? request->fields.items[i]
                               : request->where.items[i - request->fields.count].field;
        if (!jfrf_is_among(&checked, name) && JFRF_PUSH(&p->context, checked, name))
            uses_spans |= check_name(p, name);
    }
    JFRF_RELEASE(&p->context, checked);
    return uses_spans;
}

/* The best of the spans with durations, of the types in a list, or else of any. */
static struct owner find_span(const struct jfrf_profile *p, const char *list)
{
    struct owner best = {NOWHERE, ""};
    JFRF_EACH(span, *jfrf_stat_counts(&p->stats, "fields.spans")) {
        const char *type = jfrf_name_at(&p->symbols, span->key.symbol);
        if (span->amount.weight && (!list || jfrf_event_is_listed(list, type)))
            prefer(&best, (struct owner){reach_as_span(p, span->key.symbol), type});
    }
    return best;
}

static void check_spans(struct jfrf_profile *p)
{
    JFRF_EACH(list, p->request.span)
        if (find_span(p, *list).reach == NOWHERE)
            jfrf_warn(&p->warnings, JFRF_OK,
                      "--span %s names no events with a duration; `info` lists the types", *list);
    if (!p->request.has_slower_than)
        return;
    const struct owner any = find_span(p, NULL);
    if (any.reach == NOWHERE && !p->request.span.count)
        jfrf_warn(&p->warnings, JFRF_OK,
                  "there are no spans for --slower-than; name your requests' event with --span");
    else if (any.reach == SPAN_OF_OTHER_WRITER)
        warn_of_other_writer(p, any.type);
}

/* Most long recordings cut a few, so an output that merely carries fields mentions only much. */
static void warn_of_cut_spans(struct jfrf_profile *p, bool were_asked_for)
{
    const uint64_t count = (uint64_t)jfrf_stat_or(&p->stats, "fields.cut_spans", 0),
                   ns = (uint64_t)jfrf_stat_or(&p->stats, "fields.cut_span_ns", 0);
    const double share = jfrf_share(ns, (uint64_t)jfrf_stat_or(&p->stats, "fields.span_ns", 0));
    if (count && (were_asked_for || (p->request.keeps_endpoint && share >= 0.01)))
        jfrf_warn(&p->warnings, JFRF_OK,
                  "%s span%s crossed the end of a chunk, so up to %s before it (%s of the time in "
                  "spans) counts as outside any span",
                  jfrf_grouped(count).text, jfrf_plural(count), jfrf_summed_duration(ns).text,
                  jfrf_percent(share).text);
}

static bool shows_field(const struct jfrf_request *request, const char *name)
{
    JFRF_EACH(condition, request->where) /* in a saved profile, it matches what was kept */
        if (jfrf_equal(condition->field, name))
            return true;
    return request->keeps_context || jfrf_is_among(&request->fields, name) ||
           (request->keeps_endpoint && jfrf_equal(name, JFRF_ENDPOINT));
}

static void warn_of_many_values(struct jfrf_profile *p)
{
    JFRF_EACH(field, p->symbols.field_names) {
        const char *name = jfrf_name_at(&p->symbols, field->key);
        if (field->has_others && shows_field(&p->request, name))
            jfrf_warn(&p->warnings, JFRF_OK,
                      "the field %s has too many values, so later ones count as " JFRF_OTHER_VALUES
                      " and each figure of the rest is a lower bound; read the recording with "
                      "--where, or with a higher --limit field-values=N",
                      name);
    }
}

void jfrf_add_field_warnings(struct jfrf_profile *p)
{
    if (jfrf_request_wants_samples(&p->request) && !p->summary.unfiltered.count)
        return;
    check_spans(p);
    warn_of_cut_spans(p, check_names(p) || p->request.has_slower_than);
    warn_of_many_values(p);
}
