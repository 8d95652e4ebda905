/* pprof's profile.proto, in gzip. A message's repeated fields may come in any mix, so each string,
 * function and location is written when a sample first needs it, and the whole is never held. */
#include "base/quantity.h"
#include "input/zlib_stream.h"
#include "output/export/pprof_samples.h"
#include "output/export/protobuf.h"
#include "output/labels.h"

#include <limits.h>

enum profile_field {
    SAMPLE_TYPE = 1,
    SAMPLE,
    MAPPING,
    LOCATION,
    FUNCTION,
    STRING,
    TIME_NANOS = 9,
    DURATION_NANOS,
    PERIOD_TYPE,
    PERIOD,
    COMMENT,
    DEFAULT_SAMPLE_TYPE
};
enum sample_field { SAMPLE_LOCATIONS = 1, SAMPLE_VALUES, SAMPLE_LABEL };
enum location_field { LOCATION_ID = 1, LOCATION_MAPPING, LOCATION_LINE = 4 };
enum mapping_field { MAPPING_ID = 1, HAS_FUNCTIONS = 7, HAS_LINE_NUMBERS = 9 };

enum { ONLY_MAPPING = 1, GZIP_STEP = 64 << 10, GZIP_LEVEL = 2, GZIP_MEMORY_LEVEL = 8 };

/* Ids from 1, in the order of first use. */
struct numbering {
    jfrf_ids ids;
    uint32_t last;
};

struct pprof {
    struct jfrf_writer *writer;
    const struct jfrf_symbols *symbols;
    const char *by_field;
    z_stream gzip;
    struct jfrf_buffer plain;           /* fields of the profile that await gzip */
    struct jfrf_buffer message, packed; /* one such field in the making, and a list within it */
    struct jfrf_buffer text;
    struct jfrf_buffer labels; /* the caller's, as fields of a sample */
    struct jfrf_interned strings;
    struct numbering functions, locations;
};

static bool pack(struct pprof *p, int flush)
{
    struct jfrf_buffer *out = &p->writer->out;
    size_t left = p->plain.count;
    p->gzip.next_in = (const uint8_t *)p->plain.items;
    do {
        p->gzip.next_out = (uint8_t *)jfrf_buffer_space(out, GZIP_STEP);
        if (!p->gzip.next_out)
            return false;
        unsigned offered = (unsigned)JFRF_MIN(left, (size_t)INT_MAX);
        p->gzip.avail_in = offered;
        p->gzip.avail_out = GZIP_STEP;
        deflate(&p->gzip, offered == left ? flush : Z_NO_FLUSH);
        left -= offered - p->gzip.avail_in;
        out->count += GZIP_STEP - p->gzip.avail_out;
    } while (jfrf_writer_pump(p->writer) && (left || !p->gzip.avail_out));
    p->plain.count = 0;
    return !jfrf_stopped(&p->writer->context);
}

/* Viewers print names as they are, so control characters are spelt out. */
static uint32_t string_id(struct pprof *p, const char *text)
{
    jfrf_put_printable(jfrf_buffer_reset(&p->text), text);
    struct jfrf_bytes printed = jfrf_buffer_bytes(&p->text);
    size_t next = jfrf_interned_count(&p->strings);
    uint32_t id = jfrf_intern(&p->writer->context, &p->strings, printed.bytes, printed.size);
    if (id == next)
        jfrf_proto_bytes(&p->plain, STRING, printed);
    return id;
}

/* A ValueType or a Label. */
static void put_pair(struct pprof *p, struct jfrf_buffer *out, unsigned field, const char *first,
                     const char *second)
{
    uint64_t pair[2];
    pair[0] = string_id(p, first);
    pair[1] = string_id(p, second);
    jfrf_proto_numbers(out, field, pair, JFRF_COUNT(pair));
}

static uint32_t function_id(struct pprof *p, uint32_t method)
{
    uint32_t *id = &p->functions.ids.items[method];
    if (*id)
        return *id;
    *id = ++p->functions.last;
    const struct jfrf_method_key *key = jfrf_method_at(p->symbols, method);
    struct jfrf_buffer *text = jfrf_buffer_reset(&p->writer->scratch);
    jfrf_put_method(text, p->symbols, method);
    uint32_t name = string_id(p, jfrf_buffer_text(text)), system_name = 0, file = 0;
    if (key->descriptor) { /* pprof would shorten a name that equals its system name */
        jfrf_put_text(text, jfrf_name_at(p->symbols, key->descriptor));
        system_name = string_id(p, jfrf_buffer_text(text));
    } else {
        file = string_id(p, jfrf_name_at(p->symbols, key->class_name));
    }
    JFRF_PROTO_NUMBERS(&p->plain, FUNCTION, *id, name, system_name, file);
    return *id;
}

static uint32_t location_id(struct pprof *p, uint32_t location, uint32_t frame)
{
    uint32_t *id = &p->locations.ids.items[location];
    if (*id)
        return *id;
    *id = ++p->locations.last;
    const struct jfrf_frame_key *key = jfrf_frame_at(p->symbols, frame);
    uint32_t function = function_id(p, key->method);
    struct jfrf_buffer *message = jfrf_buffer_reset(&p->message);
    jfrf_proto_number(message, LOCATION_ID, *id);
    jfrf_proto_number(message, LOCATION_MAPPING, ONLY_MAPPING);
    JFRF_PROTO_NUMBERS(message, LOCATION_LINE, function, (uint64_t)key->line);
    jfrf_proto_bytes(&p->plain, LOCATION, jfrf_buffer_bytes(message));
    return *id;
}

static void put_field(struct pprof *p, const char *name, const char *value)
{
    struct jfrf_buffer *key = jfrf_buffer_reset(&p->writer->scratch);
    if (jfrf_equal(name, "frame_type") || jfrf_equal(name, "thread"))
        jfrf_put_text(key, "exported_");
    jfrf_put_free_key(key, p->writer, name);
    put_pair(p, &p->message, SAMPLE_LABEL, jfrf_buffer_text(key), value);
}

static void write_sample(struct pprof *p, const struct jfrf_pprof_sample *sample)
{
    struct jfrf_buffer *packed = jfrf_buffer_reset(&p->packed);
    for (size_t i = 0; i < sample->stack.depth; i++) {
        uint32_t frame = sample->stack.frames[i];
        jfrf_proto_varint(packed, location_id(p, sample->locations[frame], frame));
    }
    struct jfrf_buffer *message = jfrf_buffer_reset(&p->message);
    jfrf_proto_bytes(message, SAMPLE_LOCATIONS, jfrf_buffer_bytes(packed));
    jfrf_buffer_reset(packed);
    jfrf_proto_varint(packed, JFRF_MIN(sample->amount.count, (uint64_t)INT64_MAX));
    jfrf_proto_varint(packed, JFRF_MIN(sample->amount.weight, (uint64_t)INT64_MAX));
    jfrf_proto_bytes(message, SAMPLE_VALUES, jfrf_buffer_bytes(packed));
    put_pair(p, message, SAMPLE_LABEL, "frame_type", sample->leaf_type);
    if (*sample->thread)
        put_pair(p, message, SAMPLE_LABEL, "thread", sample->thread);
    for (size_t i = 0; i < sample->fields.count; i++)
        put_field(p, jfrf_pair_name(p->symbols, sample->fields.ids[i]),
                  jfrf_pair_value(p->symbols, sample->fields.ids[i]));
    if (*sample->by_value)
        put_field(p, p->by_field, sample->by_value);
    jfrf_put(message, p->labels.items, p->labels.count);
    jfrf_proto_bytes(&p->plain, SAMPLE, jfrf_buffer_bytes(message));
}

/* By Go's names where it has such a profile, since viewers know those. */
static const char *weight_name(jfrf_profile_kind kind)
{
    return kind == JFRF_PROFILE_ALLOC  ? "alloc_space"
           : kind == JFRF_PROFILE_LIVE ? "inuse_space"
           : kind == JFRF_PROFILE_LOCK ? "delay"
                                       : jfrf_profile_kind_name(kind);
}

/* 0 unless all the samples were taken at one period. */
static int64_t period_of(const jfrf_profile *profile)
{
    int64_t period = profile->samplers.count ? profile->samplers.items->period_ns : 0;
    JFRF_EACH(sampler, profile->samplers)
        if (sampler->is_used && sampler->period_ns != period)
            return 0;
    return profile->summary.unit == JFRF_UNIT_NANOSECONDS && profile->summary.unfiltered.count
               ? period
               : 0;
}

static void write_time(struct pprof *p, enum profile_field field, int64_t ms)
{
    if (ms > 0 && ms <= INT64_MAX / JFRF_MILLISECOND)
        jfrf_proto_number(&p->plain, field, (uint64_t)(ms * JFRF_MILLISECOND));
}

static void write_comments(struct pprof *p, const jfrf_profile *profile)
{
    const jfrf_summary *summary = &profile->summary;
    struct jfrf_buffer *text = &p->writer->scratch;
    if (*summary->filters) {
        jfrf_putf(jfrf_buffer_reset(text), "Filters: %s", summary->filters);
        jfrf_proto_number(&p->plain, COMMENT, string_id(p, jfrf_buffer_text(text)));
    }
    if (summary->without_stack.count) {
        jfrf_putf(jfrf_buffer_reset(text), "Samples left out for having no stack: %s",
                  jfrf_grouped(summary->without_stack.count).text);
        jfrf_proto_number(&p->plain, COMMENT, string_id(p, jfrf_buffer_text(text)));
    }
    if (profile->summary.is_partial)
        jfrf_proto_number(&p->plain, COMMENT, string_id(p, "Some input was damaged or unreadable"));
}

static void write_heading(struct pprof *p, const jfrf_profile *profile)
{
    const jfrf_summary *summary = &profile->summary;
    const char *weight = weight_name(summary->profile);
    const char *unit = summary->unit == JFRF_UNIT_EVENTS ? "count" : jfrf_unit_name(summary->unit);
    jfrf_proto_bytes(&p->plain, STRING, jfrf_bytes_of(""));
    put_pair(p, &p->plain, SAMPLE_TYPE, "samples", "count");
    put_pair(p, &p->plain, SAMPLE_TYPE, weight, unit);
    jfrf_proto_number(&p->plain, DEFAULT_SAMPLE_TYPE, string_id(p, weight));
    put_pair(p, &p->plain, PERIOD_TYPE, weight, unit);
    jfrf_proto_number(&p->plain, PERIOD, (uint64_t)period_of(profile));
    write_time(p, TIME_NANOS, summary->recording->start_ms);
    write_time(p, DURATION_NANOS, summary->recording->duration_ms);
    write_comments(p, profile);

    /* Tells pprof that there is no binary to look for. */
    jfrf_proto_number(jfrf_buffer_reset(&p->message), MAPPING_ID, ONLY_MAPPING);
    jfrf_proto_number(&p->message, HAS_FUNCTIONS, true);
    jfrf_proto_number(&p->message, HAS_LINE_NUMBERS, true);
    jfrf_proto_bytes(&p->plain, MAPPING, jfrf_buffer_bytes(&p->message));

    struct jfrf_label label;
    for (size_t i = 0; jfrf_label_at(p->writer, i, &label); i++)
        put_pair(p, &p->labels, SAMPLE_LABEL, label.key, label.value);
}

static void write_samples(struct pprof *p, const jfrf_profile *profile)
{
    struct jfrf_context *context = &p->writer->context;
    struct jfrf_pprof_samples all = jfrf_pprof_samples_of(context, profile);
    if (JFRF_EXTEND(context, p->functions.ids, p->symbols->methods.count) &&
        JFRF_EXTEND(context, p->locations.ids, p->symbols->frames.count + 1))
        JFRF_EACH(sample, all.samples) {
            write_sample(p, sample);
            if (p->plain.count >= GZIP_STEP && !pack(p, Z_NO_FLUSH))
                break;
        }
    JFRF_RELEASE(context, p->functions.ids);
    JFRF_RELEASE(context, p->locations.ids);
    jfrf_pprof_samples_release(context, &all);
}

void jfrf_write_pprof(struct jfrf_writer *w, const jfrf_profile *profile)
{
    const struct jfrf_buffer empty = {.context = &w->context};
    struct pprof p = {w,
                      &profile->symbols,
                      profile->summary.by_field,
                      jfrf_zlib_stream(&w->context),
                      .plain = empty,
                      .message = empty,
                      .packed = empty,
                      .text = empty,
                      .labels = empty};
    if (deflateInit2(&p.gzip, GZIP_LEVEL, Z_DEFLATED, JFRF_GZIP_WINDOW, GZIP_MEMORY_LEVEL,
                     Z_DEFAULT_STRATEGY) != Z_OK) {
        jfrf_context_stop(&w->context, JFRF_OUT_OF_MEMORY);
        return;
    }
    write_heading(&p, profile);
    write_samples(&p, profile);
    pack(&p, Z_FINISH);
    deflateEnd(&p.gzip);
    jfrf_buffer_release(&p.plain);
    jfrf_buffer_release(&p.message);
    jfrf_buffer_release(&p.packed);
    jfrf_buffer_release(&p.text);
    jfrf_buffer_release(&p.labels);
    jfrf_interned_release(&w->context, &p.strings);
}
