/* Warnings that only the whole of the input can give. */
#include "base/quantity.h"
#include "events/chunk_events.h"
#include "profile/profile.h"

enum { NAMES_SHOWN = 12 };

static void list_name(struct jfrf_buffer *out, size_t index, const char *name)
{
    if (index <= NAMES_SHOWN)
        jfrf_putf(out, "%s%s", index ? ", " : "", index < NAMES_SHOWN ? name : "...");
}

static void list_profiles(const struct jfrf_profile *p, struct jfrf_buffer *out)
{
    unsigned present = 0;
    JFRF_EACH(sampler, p->view.samplers)
        present |= 1U << sampler->profile;
    size_t count = 0;
    for (jfrf_profile_kind kind = JFRF_PROFILE_CPU; kind < JFRF_PROFILE_EVENT; kind++)
        if (present >> kind & 1)
            list_name(out, count++, jfrf_profile_kind_name(kind));
    jfrf_put_text(out, count ? "" : "none");
}

static void list_events(const struct jfrf_profile *p, struct jfrf_buffer *out)
{
    size_t count = 0;
    JFRF_EACH(sampler, p->view.samplers)
        list_name(out, count++, sampler->event);
    for (size_t i = 0; !p->view.samplers.count && i < p->view.events.count; i++)
        list_name(out, count++, p->view.events.items[i].type);
    jfrf_put_text(out, count ? "" : "no events");
}

static void explain_filters(struct jfrf_profile *p, const char *thing, uint64_t unfiltered,
                            const char *advice)
{
    const jfrf_recording *r = p->view.summary.recording;
    jfrf_profile_warn(
        p, JFRF_OK, "%s keeps no %s out of %s; the recording runs from %s to %s in its own zone%s",
        p->request.filters, thing, jfrf_grouped(unfiltered).text,
        jfrf_date_time(r->start_ms, r->zone_ms).text, jfrf_date_time(r->end_ms, r->zone_ms).text,
        advice);
}

static void explain_no_samples(struct jfrf_profile *p, struct jfrf_buffer *text)
{
    const struct jfrf_request *request = &p->request;
    if (p->view.summary.unfiltered.count) {
        explain_filters(p, "sample", p->view.summary.unfiltered.count,
                        ". Without filters, --by thread lists the threads, and --json the states "
                        "and types");
    } else if (request->event) {
        list_events(p, text);
        jfrf_profile_warn(p, JFRF_OK, "there are no events of type %s; the input has %s",
                          request->event, jfrf_buffer_text(text));
    } else if (request->profile) {
        list_profiles(p, text);
        jfrf_profile_warn(p, JFRF_OK,
                          "there is no %s profile (the input has: %s); to record one, %s",
                          jfrf_profile_kind_name(request->profile), jfrf_buffer_text(text),
                          jfrf_recording_advice(request->profile));
    }
}

static void check_event_list(struct jfrf_profile *p)
{
    struct jfrf_buffer text = {.context = &p->context};
    bool is_matched = !p->request.event;
    JFRF_EACH(event, p->view.events) {
        is_matched = is_matched || jfrf_event_is_listed(p->request.event, event->type);
        list_name(&text, (size_t)(event - p->view.events.items), event->type);
    }
    if (!is_matched)
        jfrf_profile_warn(p, JFRF_OK,
                          "no event type matches %s; `info` lists those that are there: %s",
                          p->request.event, jfrf_buffer_text(&text));
    jfrf_buffer_release(&text);
}

static int64_t jvm_of(const struct jfrf_input_summary *input)
{
    /* Without the JVM's start, only a copy of the same recording can be told. */
    return jfrf_fact_or(&input->facts, JFRF_FACT_JVM_START_MS,
                        input->facts.values[JFRF_FACT_START_NS]);
}

static int by_jvm_and_start(const void *a, const void *b)
{
    const struct jfrf_input_summary *x = *(const struct jfrf_input_summary *const *)a,
                                    *y = *(const struct jfrf_input_summary *const *)b;
    if (jvm_of(x) != jvm_of(y))
        return JFRF_ORDER(jvm_of(x), jvm_of(y));
    if (x->facts.values[JFRF_FACT_PID] != y->facts.values[JFRF_FACT_PID])
        return JFRF_ORDER(x->facts.values[JFRF_FACT_PID], y->facts.values[JFRF_FACT_PID]);
    return x->recording.start_ms != y->recording.start_ms
               ? JFRF_ORDER(x->recording.start_ms, y->recording.start_ms)
               : JFRF_ORDER(x, y);
}

static void warn_of_overlaps(struct jfrf_profile *p)
{
    const int64_t slack_ms = 100; /* a chunk can end a little after the next begins */
    JFRF_ARRAY(const struct jfrf_input_summary *) sorted = {0};
    JFRF_EACH(input, p->inputs)
        if (input->is_in_profile && input->recording.chunks)
            (void)JFRF_PUSH(&p->context, sorted, input);
    JFRF_SORT(sorted, by_jvm_and_start);
    for (size_t i = 1; i < sorted.count; i++) {
        const struct jfrf_input_summary *a = sorted.items[i - 1], *b = sorted.items[i];
        if (jvm_of(a) == jvm_of(b) &&
            a->facts.values[JFRF_FACT_PID] == b->facts.values[JFRF_FACT_PID] &&
            b->recording.start_ms + slack_ms < a->recording.end_ms)
            jfrf_profile_warn(p, JFRF_OK,
                              "%s and %s cover the same JVM and time, which is counted twice",
                              a->recording.name, b->recording.name);
    }
    JFRF_RELEASE(&p->context, sorted);
}

void jfrf_profile_warn_of_whole(struct jfrf_profile *p)
{
    if (p->request.detail == JFRF_DETAIL_FACTS) {
        check_event_list(p);
        if (p->events_tried && !p->events_given)
            explain_filters(p, "event", p->events_tried, "");
        return;
    }
    if (p->symbols.types.has_overflowed) {
        jfrf_error excess;
        jfrf_fail_limit(&excess, p->context.limits, JFRF_LIMIT_FRAME_TYPES);
        jfrf_profile_warn(p, excess.status, "%s", excess.message);
    }
    struct jfrf_buffer text = {.context = &p->context};
    if (!p->view.summary.samples.count)
        explain_no_samples(p, &text);
    jfrf_buffer_release(&text);

    JFRF_EACH(input, p->inputs)
        if (p->measure && !input->is_in_profile)
            jfrf_profile_warn(p, JFRF_OK, "%s: has no %s samples in %s, so it adds nothing",
                              input->recording.name, jfrf_profile_kind_name(p->measure->kind),
                              jfrf_unit_name(p->measure->unit));
    warn_of_overlaps(p);
}
