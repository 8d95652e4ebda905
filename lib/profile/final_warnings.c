/* Warnings that only the whole of the input can give. */
#include "base/quantity.h"
#include "events/chunk_events.h"
#include "profile/class_lookup.h"
#include "profile/field_warnings.h"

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
    const int64_t zone_ms = p->summary.recording->zone_ms;
    const int64_t start_ms = jfrf_stat_or(&p->stats, "recording.start_ns", 0) / JFRF_MILLISECOND;
    const int64_t end_ms = jfrf_stat_or(&p->stats, "recording.end_ns", 0) / JFRF_MILLISECOND;
    jfrf_warn(&p->warnings, JFRF_OK,
              "%s keeps no %s out of %s; the recording runs from %s to %s in its own zone%s",
              p->request.filters, thing, jfrf_grouped(unfiltered).text,
              jfrf_date_time(start_ms, zone_ms).text, jfrf_date_time(end_ms, zone_ms).text, advice);
}

static const char *advice_for(const struct jfrf_profile *p, jfrf_profile_kind kind)
{
    return jfrf_advice_for(kind, jfrf_java_release(p->recording.jvm));
}

/* With the events off, the profile is empty or has only Errors. But the JVM still counts. */
static void warn_of_unrecorded_exceptions(struct jfrf_profile *p)
{
    uint64_t created = (uint64_t)jfrf_stat_or(&p->stats, "exceptions.created", 0);
    const struct jfrf_sampler_type *sampler = p->main->sampler;
    if (p->request.profile != JFRF_PROFILE_EXCEPTIONS || created <= p->summary.unfiltered.count)
        return;
    if (!sampler)
        jfrf_warn(&p->warnings, JFRF_OK, "the JVM counted at least %s exception%s",
                  jfrf_grouped(created).text, jfrf_plural(created));
    else if (jfrf_equal(sampler->event, "jdk.JavaErrorThrow"))
        jfrf_warn(&p->warnings, JFRF_OK,
                  "only Errors were recorded, but the JVM counted at least %s exceptions; to "
                  "record those, %s",
                  jfrf_grouped(created).text, advice_for(p, JFRF_PROFILE_EXCEPTIONS));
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
    } else if (p->main->sampler && p->main->sampler->freed_by) {
        jfrf_warn(&p->warnings, JFRF_OK,
                  "every recorded malloc was freed, or came in the last tenth of the time");
    } else if (request->profile) {
        const char *advice = advice_for(p, request->profile);
        bool lacks_profiler = strstr(advice, "asprof") && jfrf_equal(p->recording.os, "windows");
        list_profiles(p, text);
        jfrf_warn(&p->warnings, JFRF_OK,
                  "there is no %s profile (the input has: %s); to record one, %s%s",
                  jfrf_profile_kind_name(request->profile), jfrf_buffer_text(text), advice,
                  lacks_profiler ? " (but async-profiler does not run on Windows)" : "");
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

static void warn_of_repeats(struct jfrf_profile *p)
{
    JFRF_EACH(input, p->inputs) {
        int64_t repeated = jfrf_stat_or(&input->stats, "recording.repeated_ns", 0);
        if (repeated && input->is_in_profile)
            jfrf_warn(&p->warnings, JFRF_OK,
                      "%s: some chunks cover the same JVM and time, which is counted twice (%s in "
                      "all); of the dumps of one recording, give only the last",
                      input->recording.name, jfrf_duration((uint64_t)repeated).text);
    }
}

struct recorded {
    struct jfrf_stretch when;
    const jfrf_recording *recording;
};

static int by_jvm_and_start(const void *a, const void *b)
{
    const struct recorded *x = a, *y = b;
    int order = JFRF_ORDER(x->when.jvm, y->when.jvm);
    order = order ? order : JFRF_ORDER(x->when.pid, y->when.pid);
    order = order ? order : JFRF_ORDER(x->when.start_ns, y->when.start_ns);
    return order ? order : JFRF_ORDER(x->recording, y->recording);
}

static void warn_of_overlaps(struct jfrf_profile *p)
{
    JFRF_ARRAY(struct recorded) sorted = {0};
    JFRF_EACH(input, p->inputs)
        if (input->is_in_profile && input->recording.chunks && input->recording.duration_ms)
            (void)JFRF_PUSH(&p->context, sorted,
                            (struct recorded){jfrf_stretch_of(&input->stats), &input->recording});
    JFRF_SORT(sorted, by_jvm_and_start);
    const struct recorded *last_to_end = NULL;
    JFRF_EACH(next, sorted) {
        bool is_same_jvm = last_to_end && last_to_end->when.jvm == next->when.jvm &&
                           last_to_end->when.pid == next->when.pid;
        if (is_same_jvm && next->when.start_ns + JFRF_OVERLAP_SLACK_NS < last_to_end->when.end_ns)
            jfrf_warn(&p->warnings, JFRF_OK,
                      "%s and %s cover the same JVM and time, which is counted twice",
                      last_to_end->recording->name, next->recording->name);
        if (!is_same_jvm || next->when.end_ns >= last_to_end->when.end_ns)
            last_to_end = next;
    }
    JFRF_RELEASE(&p->context, sorted);
}

static void warn_of_given_kind(struct jfrf_profile *p, jfrf_profile_kind kind, uint32_t asked,
                               const struct jfrf_given_sources *sources)
{
    const struct jfrf_given_kinds *given = &sources->kinds;
    const uint32_t bit = JFRF_PROFILE_BIT(kind);
    const char *name = jfrf_profile_kind_name(kind);
    if (asked & ~given->found & bit)
        jfrf_warn(&p->warnings, JFRF_OK, "there are no %s samples; to record some, %s", name,
                  jfrf_recording_advice(kind));
    if (given->doubled & bit)
        jfrf_warn(&p->warnings, JFRF_OK,
                  "the JVM and a profiler took %s samples at the same time, and both were given; "
                  "`is_profiler` tells them apart",
                  name);
    if (given->as_main & ~asked & bit && kind != sources->main)
        jfrf_warn(
            &p->warnings, JFRF_OK,
            "%s samples were given until a chunk had a more useful kind; --profile chooses one",
            name);
}

void jfrf_note_delivery(struct jfrf_profile *p, const struct jfrf_delivery *delivery)
{
    const struct jfrf_request *request = &p->request;
    const struct jfrf_given_sources *sources = &delivery->sources;
    uint32_t asked = request->profiles;
    if (!p->inputs.count)
        return;
    if (!jfrf_request_wants_samples(request)) { /* otherwise the tables explain the main kind */
        asked |= JFRF_PROFILE_BIT(request->profile);
        p->events_tried += *request->filters ? delivery->tried : 0;
        p->events_given += delivery->given;
        if (!sources->kinds.found && asked == JFRF_PROFILE_BIT(JFRF_PROFILE_AUTO) &&
            !request->event)
            jfrf_warn(&p->warnings, JFRF_OK, "there are no samples; to record some, %s",
                      jfrf_recording_advice(JFRF_PROFILE_AUTO));
    }
    for (size_t rank = 0; rank < jfrf_kind_count; rank++)
        warn_of_given_kind(p, jfrf_kinds[rank].kind, asked, sources);
}

void jfrf_add_final_warnings(struct jfrf_profile *p)
{
    jfrf_add_field_warnings(p);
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
    warn_of_unrecorded_exceptions(p);

    JFRF_EACH(input, p->inputs)
        if (p->main->sampler && !input->is_in_profile)
            jfrf_warn(&p->warnings, JFRF_OK, "%s: has no %s samples in %s, so it adds nothing",
                      input->recording.name, jfrf_profile_kind_name(p->main->measure.kind),
                      jfrf_unit_name(p->main->measure.unit));
    warn_of_repeats(p);
    warn_of_overlaps(p);
}
