#include "run/resaving.h"

void jfrf_resaving_postpone(struct jfrf_resaving *r, const char *name, struct jfrf_buffer bytes)
{
    bool is_known = false; /* as when it is named, and also found in a folder */
    JFRF_EACH(other, r->postponed)
        is_known |= other->bytes.count == bytes.count &&
                    !memcmp(other->bytes.items, bytes.items, bytes.count);
    if (is_known || !JFRF_PUSH(r->context, r->postponed, (struct jfrf_postponed){name, bytes}))
        jfrf_buffer_release(&bytes);
}

static struct jfrf_input_identity identify(const struct jfrf_context *context,
                                           const struct jfrf_input_counts *input, bool is_saved)
{
    const jfrf_stats *stats = &input->stats;
    struct jfrf_input_identity identity = {
        .start_ns = jfrf_stat_or(stats, "recording.start_ns", 0),
        .end_ns = jfrf_stat_or(stats, "recording.end_ns", 0),
        .bytes = jfrf_stat_or(stats, "recording.bytes", 0),
        .jvm_start_ms = jfrf_stat_or(stats, "process.start_ms", 0),
        .pid = jfrf_stat_or(stats, "process.pid", 0),
        .is_saved = is_saved,
    };
    JFRF_EACH(sampler, input->samplers)
        identity.samples += jfrf_total_of(context, &sampler->samples, JFRF_ALL).count;
    return identity;
}

void jfrf_resaving_note(struct jfrf_resaving *r, const struct jfrf_input_counts *input,
                        bool is_saved)
{
    struct jfrf_input_identity identity = identify(r->context, input, is_saved);
    uint32_t at = JFRF_FIND_OR_ADD(r->context, r->starts, &identity.start_ns);
    if (at == JFRF_NONE)
        return;
    identity.previous = r->starts.items[at].last;
    if (JFRF_PUSH(r->context, r->seen, identity))
        r->starts.items[at].last = (uint32_t)r->seen.count;
}

/* The two start at the same nanosecond. */
static bool covers(const struct jfrf_input_identity *seen, const struct jfrf_input_identity *old)
{
    if (seen->jvm_start_ms != old->jvm_start_ms || seen->pid != old->pid)
        return false;
    /* Saved profiles of one recording differ if their filters did. */
    if (seen->end_ns == old->end_ns && seen->bytes == old->bytes)
        return !seen->is_saved || seen->samples == old->samples;
    return !seen->is_saved && seen->jvm_start_ms && seen->end_ns >= old->end_ns &&
           seen->bytes >= old->bytes;
}

bool jfrf_resaving_has_seen(const struct jfrf_resaving *r, const struct jfrf_input_counts *input)
{
    struct jfrf_input_identity old = identify(r->context, input, true);
    uint32_t at = JFRF_FIND(r->context, r->starts, &old.start_ns);
    for (uint32_t next = at == JFRF_NONE ? 0 : r->starts.items[at].last; next;
         next = r->seen.items[next - 1].previous)
        if (covers(&r->seen.items[next - 1], &old))
            return true;
    return false;
}

void jfrf_resaving_release(struct jfrf_resaving *r)
{
    JFRF_EACH(saved, r->postponed)
        jfrf_buffer_release(&saved->bytes);
    JFRF_RELEASE(r->context, r->postponed);
    JFRF_RELEASE(r->context, r->seen);
    JFRF_TABLE_RELEASE(r->context, r->starts);
}
