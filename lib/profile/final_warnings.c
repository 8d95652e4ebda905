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
    size_t count = 0;
    for (size_t rank = 0; rank < jfrf_kind_count; rank++) {
        bool is_present = false;
        JFRF_EACH(sampler, p->samplers)
            is_present |= sampler->profile == jfrf_kinds[rank].kind;
        if (is_present && !jfrf_kinds[rank].is_only_a_result)
            list_name(out, count++, jfrf_kinds[rank].name);
    }
    jfrf_put_text(out, count ? "" : "none");
}

static void list_events(const struct jfrf_profile *p, struct jfrf_buffer *out)
{
    size_t count = 0;
    JFRF_EACH(sampler, p->samplers)
        list_name(out, count++, sampler->event);
    for (size_t i = 0; !p->samplers.count && i < p->events.count; i++)
        list_name(out, count++, p->events.items[i].type);
    jfrf_put_text(out, count ? "" : "no events");
}

static void explain_filters(struct jfrf_profile *p, const char *thing, uint64_t unfiltered,
                            const char *advice)
{
    const jfrf_recording *r = p->summary.recording;
    jfrf_warn(&p->warnings, JFRF_OK,
              "%s keeps no %s out of %s; the recording runs from %s to %s in its own zone%s",
              p->request.filters, thing, jfrf_grouped(unfiltered).text,
              jfrf_date_time(r->start_ms, r->zone_ms).text,
              jfrf_date_time(r->end_ms, r->zone_ms).text, advice);
}

static void explain_no_samples(struct jfrf_profile *p, struct jfrf_buffer *text)
{
    const struct jfrf_request *request = &p->request;
    if (p->summary.unfiltered.count) {
        explain_filters(p, "sample", p->summary.unfiltered.count,
                        ". Without filters, --by thread lists the threads, and --json the states "
                        "and types");
    } else if (request->event) {
        list_events(p, text);
        jfrf_warn(&p->warnings, JFRF_OK, "there are no events of type %s; the input has %s",
                  request->event, jfrf_buffer_text(text));
    } else if (request->profile) {
        list_profiles(p, text);
        jfrf_warn(&p->warnings, JFRF_OK,
                  "there is no %s profile (the input has: %s); to record one, %s",
                  jfrf_profile_kind_name(request->profile), jfrf_buffer_text(text),
                  jfrf_recording_advice(request->profile));
    }
}

static void check_event_list(struct jfrf_profile *p)
{
    struct jfrf_buffer text = {.context = &p->context};
    bool is_matched = !p->request.event;
    JFRF_EACH(event, p->events) {
        is_matched = is_matched || jfrf_event_is_listed(p->request.event, event->type);
        list_name(&text, (size_t)(event - p->events.items), event->type);
    }
    if (!is_matched)
        jfrf_warn(&p->warnings, JFRF_OK,
                  "no event type matches %s; `info` lists those that are there: %s",
                  p->request.event, jfrf_buffer_text(&text));
    jfrf_buffer_release(&text);
}

/* When a JVM was recorded. */
struct stretch {
    int64_t jvm, pid;
    const jfrf_recording *recording;
};

static int by_jvm_and_start(const void *a, const void *b)
{
    const struct stretch *x = a, *y = b;
    int order = JFRF_ORDER(x->jvm, y->jvm);
    order = order ? order : JFRF_ORDER(x->pid, y->pid);
    order = order ? order : JFRF_ORDER(x->recording->start_ms, y->recording->start_ms);
    return order ? order : JFRF_ORDER(x->recording, y->recording);
}

static struct stretch stretch_of(const struct jfrf_input_summary *input)
{
    /* Without the JVM's start, only a copy of the same recording can be told. */
    int64_t start_ns = jfrf_stat_or(&input->stats, "recording.start_ns", 0);
    return (struct stretch){jfrf_stat_or(&input->stats, "process.start_ms", start_ns),
                            jfrf_stat_or(&input->stats, "process.pid", 0), &input->recording};
}

static void warn_of_overlaps(struct jfrf_profile *p)
{
    const int64_t slack_ms = 100; /* a chunk can end a little after the next begins */
    JFRF_ARRAY(struct stretch) sorted = {0};
    JFRF_EACH(input, p->inputs)
        if (input->is_in_profile && input->recording.chunks)
            (void)JFRF_PUSH(&p->context, sorted, stretch_of(input));
    JFRF_SORT(sorted, by_jvm_and_start);
    const struct stretch *last_to_end = NULL;
    JFRF_EACH(next, sorted) {
        bool is_same_jvm =
            last_to_end && last_to_end->jvm == next->jvm && last_to_end->pid == next->pid;
        if (is_same_jvm && next->recording->start_ms + slack_ms < last_to_end->recording->end_ms)
            jfrf_warn(&p->warnings, JFRF_OK,
                      "%s and %s cover the same JVM and time, which is counted twice",
                      last_to_end->recording->name, next->recording->name);
        if (!is_same_jvm || next->recording->end_ms >= last_to_end->recording->end_ms)
            last_to_end = next;
    }
    JFRF_RELEASE(&p->context, sorted);
}

void jfrf_add_final_warnings(struct jfrf_profile *p)
{
    if (!jfrf_request_wants_samples(&p->request)) {
        check_event_list(p);
        if (p->events_tried && !p->events_given)
            explain_filters(p, "event", p->events_tried, "");
        return;
    }
    if (p->symbols.types.has_overflowed) {
        jfrf_error excess;
        jfrf_fail_limit(&excess, p->context.limits, JFRF_LIMIT_FRAME_TYPES);
        jfrf_warn(&p->warnings, excess.status, "%s", excess.message);
    }
    struct jfrf_buffer text = {.context = &p->context};
    if (!p->summary.samples.count)
        explain_no_samples(p, &text);
    jfrf_buffer_release(&text);

    JFRF_EACH(input, p->inputs)
        if (p->main->sampler && !input->is_in_profile)
            jfrf_warn(&p->warnings, JFRF_OK, "%s: has no %s samples in %s, so it adds nothing",
                      input->recording.name, jfrf_profile_kind_name(p->main->measure.kind),
                      jfrf_unit_name(p->main->measure.unit));
    warn_of_overlaps(p);
}
