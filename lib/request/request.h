/* The caller's options, checked and compiled. A request never changes afterwards. */
#ifndef JFRF_REQUEST_REQUEST_H
#define JFRF_REQUEST_REQUEST_H

#include "base/buffer.h"
#include "request/keep.h"
#include "request/kinds.h"
#include "request/window.h"

#include <jfrframes/options.h>
#include <regex.h>

typedef JFRF_ARRAY(regex_t) jfrf_patterns;
typedef JFRF_ARRAY(const char *) jfrf_texts;

static inline bool jfrf_is_among(const jfrf_texts *texts, const char *text)
{
    JFRF_EACH(each, *texts)
        if (jfrf_equal(*each, text))
            return true;
    return false;
}

struct jfrf_field_condition {
    const char *field;
    regex_t pattern;
};

struct jfrf_request {
    jfrf_profile_kind profile;
    const char *event; /* or NULL */
    jfrf_grouping by;
    const char *by_field;               /* or NULL */
    const char *by_name;                /* as the user would type it: "line" or "field:host" */
    jfrf_texts fields;                  /* the names of those to keep */
    bool keeps_endpoint, keeps_context; /* and those too; the second implies the first */
    struct jfrf_keep main, others;      /* of the measures */
    bool raw_names;
    bool redacts;
    bool omits_lines;     /* from the stacks that are kept */
    bool shortens_stacks; /* see samples/short_stacks.h */
    bool keeps_ticks;     /* of every measure: see samples/timed_samples.h */
    int64_t interval_ns;
    bool has_own_interval;
    jfrf_texts app;
    jfrf_texts classpath; /* one entry each */
    jfrf_texts span;      /* lists of event types */

    jfrf_patterns thread, include, exclude;
    jfrf_texts state, type; /* in upper case */
    JFRF_ARRAY(struct jfrf_field_condition) where;
    bool has_slower_than;
    int64_t slower_than_ns;
    struct jfrf_moment from, to;
    int64_t window_ns;   /* of the option `window`, which also sets `from`; or 0 */
    const char *filters; /* as the user would type them */

    uint32_t profiles; /* for `on_sample` */
    bool omits_known_frames;

    struct jfrf_arena arena;
};

/* Also sets the context's limits. Release the request even after a failure. */
jfrf_status jfrf_request_init(struct jfrf_request *request, struct jfrf_context *context,
                              const jfrf_options *options, jfrf_error *error);
void jfrf_request_release(struct jfrf_context *context, struct jfrf_request *request);

/* Compiles the value of an option. After a success, call regfree(). */
jfrf_status jfrf_compile_pattern(regex_t *pattern, const char *option, const char *text,
                                 jfrf_error *error);

/* What to keep of a measure, while it may or may not turn out to be the main one. */
struct jfrf_keep jfrf_request_keep(const struct jfrf_request *request, jfrf_profile_kind kind,
                                   bool may_be_main);

/* Whether the main measure has all that a level of detail promises. */
bool jfrf_request_has_detail(const struct jfrf_request *request, jfrf_detail detail);

static inline bool jfrf_request_wants_samples(const struct jfrf_request *r)
{
    return r->main.digest;
}

/* Whether `on_sample` gets what `profile` or `event` chooses. */
static inline bool jfrf_request_gives_main(const struct jfrf_request *r)
{
    return !r->profiles || r->profiles & JFRF_PROFILE_BIT(JFRF_PROFILE_AUTO);
}

static inline bool jfrf_request_gives_event(const struct jfrf_request *r)
{
    return r->event && jfrf_request_gives_main(r);
}

/* Whether the option `event` has commas or globs. */
static inline bool jfrf_is_event_list(const char *event)
{
    return strpbrk(event, ",*?[");
}

/* Whether each input's samples and stats are kept whole, as saving needs. */
static inline bool jfrf_request_keeps_inputs(const struct jfrf_request *r)
{
    return r->main.dimensions == JFRF_ALL_DIMENSIONS;
}

static inline bool jfrf_request_saves_fields(const struct jfrf_request *r)
{
    return r->keeps_context && jfrf_request_keeps_inputs(r);
}

static inline bool jfrf_request_selects_by_fields(const struct jfrf_request *r)
{
    return r->where.count || r->has_slower_than;
}

static inline bool jfrf_request_reads_fields(const struct jfrf_request *r)
{
    return r->fields.count || r->keeps_endpoint || jfrf_request_selects_by_fields(r);
}

/* Whether any filter is set other than `from` and `to`. */
static inline bool jfrf_request_selects(const struct jfrf_request *r)
{
    return r->thread.count || r->include.count || r->exclude.count || r->state.count ||
           r->type.count || jfrf_request_selects_by_fields(r);
}

static inline bool jfrf_request_counts_from_end(const struct jfrf_request *r)
{
    return r->from.form == JFRF_BEFORE_END || r->to.form == JFRF_BEFORE_END;
}

static inline bool jfrf_request_has_window(const struct jfrf_request *r)
{
    return r->from.form || r->to.form;
}

#endif
