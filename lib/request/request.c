#include "request/request.h"

#include "base/quantity.h"
#include "base/unicode.h"
#include "frames/named_fields.h"

#include <inttypes.h>

struct builder {
    struct jfrf_request *request;
    struct jfrf_context *context;
    struct jfrf_buffer filters, scratch;
    jfrf_error error; /* the first */
};

JFRF_PRINTF(2) static void reject(struct builder *b, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (!b->error.status)
        jfrf_vfail(&b->error, JFRF_INVALID_ARGUMENT, format, arguments);
    va_end(arguments);
}

static const char *keep(struct builder *b, const char *text)
{
    jfrf_put_utf8(jfrf_buffer_reset(&b->scratch), text, strlen(text));
    return jfrf_arena_copy(b->context, &b->request->arena, b->scratch.items, b->scratch.count);
}

static void describe(struct builder *b, const char *option, const char *value)
{
    const char *quote = !*value || value[strcspn(value, " |*?$()[]{}\\^<>;&")] ? "'" : "";
    jfrf_putf(&b->filters, "%s--%s %s%s%s", b->filters.count ? " " : "", option, quote, value,
              quote);
}

jfrf_status jfrf_compile_pattern(regex_t *pattern, const char *option, const char *text,
                                 jfrf_error *error)
{
    char why[128] = "It starts with a repetition"; /* a shell's glob, which glibc may accept */
    int failure = *text == '*' ? -1 : regcomp(pattern, text, REG_EXTENDED | REG_NOSUB);
    if (!failure)
        return JFRF_OK;
    if (failure > 0)
        regerror(failure, pattern, why, sizeof why);
    return jfrf_fail(error, JFRF_INVALID_ARGUMENT,
                     "--%s '%s' is not a regular expression: %s. A valid one is 'Worker.*[0-9]+'",
                     option, text, why);
}

/* The first error is kept. */
static bool compile(struct builder *b, const char *option, const char *text, regex_t *pattern)
{
    return !jfrf_compile_pattern(pattern, option, text, b->error.status ? NULL : &b->error);
}

static void add_patterns(struct builder *b, const char *option, const char *const *list,
                         jfrf_patterns *patterns)
{
    for (; list && *list && JFRF_RESERVE(b->context, *patterns, patterns->count + 1); list++) {
        patterns->count += compile(b, option, *list, &patterns->items[patterns->count]);
        describe(b, option, *list);
    }
}

static void add_condition(struct builder *b, const char *text)
{
    struct jfrf_request *r = b->request;
    const size_t size = strcspn(text, "=");
    if (!size || !text[size]) {
        reject(b, "--where '%s' is not NAME=PATTERN, such as endpoint=^/cart", text);
    } else if (JFRF_RESERVE(b->context, r->where, r->where.count + 1)) {
        struct jfrf_field_condition *condition = &r->where.items[r->where.count];
        condition->field = keep(b, jfrf_arena_copy(b->context, &r->arena, text, size));
        r->where.count += compile(b, "where", text + size + 1, &condition->pattern);
    }
    describe(b, "where", text);
}

static void set_field_filters(struct builder *b, const jfrf_options *o)
{
    struct jfrf_request *r = b->request;
    for (const char *const *text = o->where; text && *text; text++)
        add_condition(b, *text);
    for (const char *const *type = o->span; type && *type; type++)
        (void)JFRF_PUSH(b->context, r->span, keep(b, *type));
    r->has_slower_than = o->slower_than;
    if (!o->slower_than)
        return;
    if (!jfrf_parse_duration(o->slower_than, 0, &r->slower_than_ns))
        reject(b, "--slower-than '%s' is not a duration. Valid ones are 100ms and 1.5s",
               o->slower_than);
    describe(b, "slower-than", o->slower_than);
}

static void set_kept_fields(struct builder *b, const jfrf_options *o)
{
    struct jfrf_request *r = b->request;
    r->by_name = jfrf_grouping_name(o->by);
    if ((o->by == JFRF_BY_FIELD) != (o->by_field && *o->by_field)) {
        reject(b, "--by field goes with a name, as in field:endpoint; `info` lists the fields");
    } else if (o->by == JFRF_BY_FIELD) {
        r->by_field = keep(b, o->by_field);
        jfrf_putf(jfrf_buffer_reset(&b->scratch), "field:%s", r->by_field);
        r->by_name = jfrf_arena_copy(b->context, &r->arena, b->scratch.items, b->scratch.count);
        (void)JFRF_PUSH(b->context, r->fields, r->by_field);
    }
    for (const char *const *name = o->fields; name && *name; name++)
        (void)JFRF_PUSH(b->context, r->fields, keep(b, *name));
    if (r->fields.count + r->where.count >= JFRF_MOST_NAMED_FIELDS)
        reject(b, "more than %d fields are named", JFRF_MOST_NAMED_FIELDS - 1);
    /* A page shows no ids, which would multiply its rows. */
    r->keeps_context =
        o->context_fields || o->detail == JFRF_DETAIL_THREADS || o->detail == JFRF_DETAIL_ALL;
    r->keeps_endpoint = r->keeps_context || r->keeps_ticks;
    if (r->fields.count && r->main.dimensions)
        r->main.dimensions |= JFRF_NAMED_FIELDS;
}

/* Each item may be a list itself, with commas. */
static void add_words(struct builder *b, const char *option, const char *const *list,
                      jfrf_texts *words)
{
    for (; list && *list; list++) {
        describe(b, option, *list);
        for (const char *word = *list, *end; word; word = *end ? end + 1 : NULL) {
            end = word + strcspn(word, ",");
            for (jfrf_buffer_reset(&b->scratch); word < end; word++)
                jfrf_put_char(&b->scratch, jfrf_ascii_upper(*word));
            (void)JFRF_PUSH(b->context, *words,
                            jfrf_arena_copy(b->context, &b->request->arena, b->scratch.items,
                                            b->scratch.count));
        }
    }
}

/* Paths need not be UTF-8, so they are kept as they are. */
static void add_classpath(struct builder *b, const char *path)
{
    for (size_t size; *(path += strspn(path, ":")); path += size) {
        size = strcspn(path, ":");
        (void)JFRF_PUSH(b->context, b->request->classpath,
                        jfrf_arena_copy(b->context, &b->request->arena, path, size));
    }
}

static void spell_types_as_ids(struct builder *b)
{
    struct jfrf_type_table table;
    jfrf_type_table_init(&table, b->context, 0);
    JFRF_EACH(type, b->request->type) {
        uint16_t number = jfrf_type_table_number(&table, *type);
        if (number != JFRF_UNKNOWN)
            *type = jfrf_type_table_at(&table, number)->id;
    }
    jfrf_type_table_release(&table);
}

static void set_moment(struct builder *b, const char *option, const char *text,
                       struct jfrf_moment *moment)
{
    if (!text)
        return;
    if (!jfrf_moment_parse(text, moment))
        reject(b,
               "--%s '%s' is not a time. Valid ones are 2026-01-31T14:03:00Z, 14:03, 30s and -1m",
               option, text);
    describe(b, option, text);
}

static void set_recent_past(struct builder *b, const jfrf_options *options)
{
    struct jfrf_request *r = b->request;
    if (!jfrf_parse_duration(options->window, 0, &r->window_ns) || r->window_ns < JFRF_SECOND)
        reject(b, "--window '%s' is not a duration from 1s up. Valid ones are 30s and 5m",
               options->window);
    if (options->from || options->to)
        reject(b, "--window and --%s both choose the time; give one of them",
               options->from ? "from" : "to");
    r->from = (struct jfrf_moment){JFRF_BEFORE_END, r->window_ns};
    describe(b, "window", options->window);
}

static void set_window(struct builder *b, const jfrf_options *options)
{
    struct jfrf_request *r = b->request;
    set_moment(b, "from", options->from, &r->from);
    set_moment(b, "to", options->to, &r->to);
    if (options->window)
        set_recent_past(b, options);
    bool is_backwards =
        r->from.form == JFRF_BEFORE_END ? r->from.ns < r->to.ns : r->from.ns > r->to.ns;
    if (r->from.form == r->to.form && r->from.form != JFRF_TIME_OF_DAY && is_backwards)
        reject(b, "--from %s is after --to %s", options->from, options->to);

    r->interval_ns = JFRF_SECOND;
    r->has_own_interval = options->interval;
    if (options->interval && (!jfrf_parse_duration(options->interval, 0, &r->interval_ns) ||
                              !r->interval_ns || r->interval_ns % JFRF_MILLISECOND))
        reject(b,
               "--interval '%s' is not a whole number of milliseconds. Valid ones are 100ms and 5s",
               options->interval);
}

static void set_limit(struct builder *b, const char *text)
{
    jfrf_buffer_reset(&b->scratch);
    for (size_t i = 0; i < JFRF_LIMITS; i++) {
        const struct jfrf_limit_info *info = &jfrf_limit_infos[i];
        jfrf_putf(&b->scratch, "%s%s", i ? ", " : "", info->name);
        if (!jfrf_starts_with(text, info->name) || text[strlen(info->name)] != '=')
            continue;
        const char *rest = text + strlen(info->name) + 1;
        double value;
        if (!jfrf_parse_size(&rest, &value) || *rest || rest[-1] == '.' || value < 1 ||
            value > (double)info->highest)
            reject(b, "--limit %s takes a number from 1 to %" PRIu64 ", such as 200 or 2G",
                   info->name, info->highest);
        else
            b->context->limits[i] = (uint64_t)value;
        return;
    }
    reject(b, "--limit '%s' is not NAME=VALUE with one of: %s", text,
           jfrf_buffer_text(&b->scratch));
}

static struct jfrf_keep keep_for(jfrf_detail detail)
{
    switch (detail) {
    case JFRF_DETAIL_TABLES:
        return (struct jfrf_keep){true, true, 0};
    case JFRF_DETAIL_STACKS:
        return (struct jfrf_keep){true, true, JFRF_STACK_DIMENSIONS};
    case JFRF_DETAIL_THREADS:
        return (struct jfrf_keep){true, true, JFRF_THREAD_DIMENSIONS};
    case JFRF_DETAIL_ALL:
    case JFRF_DETAIL_TICKS:
        return JFRF_KEEP_ALL;
    default:
        return (struct jfrf_keep){0};
    }
}

static void set_what_is_kept(struct builder *b, const jfrf_options *o)
{
    struct jfrf_request *r = b->request;
    r->main = keep_for(o->detail);
    r->shortens_stacks = o->for_diff && o->detail == JFRF_DETAIL_TABLES;
    if (r->shortens_stacks)
        r->main.dimensions = JFRF_STACK;
    r->keeps_ticks = o->detail == JFRF_DETAIL_TICKS;
    if ((!r->main.digest && o->detail != JFRF_DETAIL_FACTS) ||
        (unsigned)o->others > JFRF_OTHERS_NONE)
        reject(b, "the option `detail` or `others` is out of range");
    if (r->main.digest && o->others != JFRF_OTHERS_NONE)
        r->others = (struct jfrf_keep){true, o->others == JFRF_OTHERS_TABLES,
                                       jfrf_request_keeps_inputs(r) ? JFRF_ALL_DIMENSIONS : 0};
}

static void set_streaming(struct builder *b, const jfrf_options *o)
{
    struct jfrf_request *r = b->request;
    r->profiles = o->profiles;
    r->omits_known_frames = o->omit_known_frames;
    if (!o->on_sample) {
        if (o->profiles || o->omit_known_frames)
            reject(b, "the options `profiles` and `omit_known_frames` need `on_sample`");
        return;
    }
    uint32_t kinds = JFRF_PROFILE_BIT(JFRF_PROFILE_AUTO);
    for (size_t i = 0; i < jfrf_kind_count; i++)
        kinds |= jfrf_kinds[i].is_only_a_result ? 0 : JFRF_PROFILE_BIT(jfrf_kinds[i].kind);
    if (o->profiles & ~kinds)
        reject(b, "the option `profiles` has a bit that is no kind to ask for");
    const bool gives_main = jfrf_request_gives_main(r), counts = jfrf_request_wants_samples(r);
    if (o->profiles & JFRF_PROFILE_BIT(JFRF_PROFILE_UNFREED) ||
        (gives_main && o->profile == JFRF_PROFILE_UNFREED))
        reject(b, "the profile `unfreed` is known only when an input ends, so it has no single "
                  "samples for `on_sample` or --by sample");
    if (gives_main && counts && o->event && jfrf_is_event_list(o->event))
        reject(b, "tables count one `event`, so a list needs JFRF_DETAIL_FACTS for `on_sample`");
    if (!gives_main && !counts && (o->profile || (o->event && !o->on_chunk)))
        reject(b, "`profile` and `event` do nothing here unless `profiles` has JFRF_PROFILE_AUTO");
}

jfrf_status jfrf_request_init(struct jfrf_request *r, struct jfrf_context *context,
                              const jfrf_options *o, jfrf_error *error)
{
    *r = (struct jfrf_request){.profile = o->profile, .by = o->by, .raw_names = o->raw_names};
    r->omits_lines = o->omit_lines && o->detail == JFRF_DETAIL_STACKS;
    struct builder b = {r, context, .filters.context = context, .scratch.context = context};
    if ((o->profile && (!jfrf_kind_of(o->profile) || jfrf_kind_of(o->profile)->is_only_a_result)) ||
        !jfrf_grouping_name(o->by))
        reject(&b, "the option `profile` or `by` is out of range");
    set_what_is_kept(&b, o);
    if (o->event && o->profile)
        reject(&b, "--event and --profile both choose the samples; give one of them");
    set_streaming(&b, o);
    r->redacts = o->redact || o->redact_like;
    if (r->redacts && (o->on_sample || o->on_chunk))
        reject(&b, "single samples and events can't be redacted; leave out --redact");
    r->event = o->event ? keep(&b, o->event) : NULL;
    for (const char *const *prefix = o->app; prefix && *prefix; prefix++)
        (void)JFRF_PUSH(context, r->app, keep(&b, *prefix));
    for (const char *const *path = o->classpath; path && *path; path++)
        add_classpath(&b, *path);
    for (const char *const *limit = o->limit; limit && *limit; limit++)
        set_limit(&b, *limit);

    add_patterns(&b, "thread", o->thread, &r->thread);
    add_words(&b, "state", o->state, &r->state);
    add_patterns(&b, "include", o->include, &r->include);
    add_patterns(&b, "exclude", o->exclude, &r->exclude);
    add_words(&b, "type", o->type, &r->type);
    spell_types_as_ids(&b);
    set_field_filters(&b, o);
    set_kept_fields(&b, o);
    set_window(&b, o);
    r->filters = keep(&b, jfrf_buffer_text(&b.filters));

    jfrf_buffer_release(&b.filters);
    jfrf_buffer_release(&b.scratch);
    if (b.error.status && !jfrf_stopped(context))
        return jfrf_fail(error, b.error.status, "%s", b.error.message);
    return jfrf_context_status(context, error);
}

static void release_patterns(struct jfrf_context *context, jfrf_patterns *patterns)
{
    JFRF_EACH(pattern, *patterns)
        regfree(pattern);
    JFRF_RELEASE(context, *patterns);
}

void jfrf_request_release(struct jfrf_context *context, struct jfrf_request *r)
{
    release_patterns(context, &r->thread);
    release_patterns(context, &r->include);
    release_patterns(context, &r->exclude);
    JFRF_RELEASE(context, r->app);
    JFRF_RELEASE(context, r->span);
    JFRF_RELEASE(context, r->fields);
    JFRF_EACH(condition, r->where)
        regfree(&condition->pattern);
    JFRF_RELEASE(context, r->where);
    JFRF_RELEASE(context, r->classpath);
    JFRF_RELEASE(context, r->state);
    JFRF_RELEASE(context, r->type);
    jfrf_arena_release(context, &r->arena);
}

struct jfrf_keep jfrf_request_keep(const struct jfrf_request *r, jfrf_profile_kind kind,
                                   bool may_be_main)
{
    struct jfrf_keep keep = may_be_main ? r->main : r->others;
    bool is_judged = kind == JFRF_PROFILE_CPU && !jfrf_request_selects(r);
    keep.methods |= keep.digest && is_judged;
    return keep;
}

bool jfrf_request_has_detail(const struct jfrf_request *r, jfrf_detail detail)
{
    struct jfrf_keep promised = keep_for(detail);
    return r->main.methods >= promised.methods && !(promised.dimensions & ~r->main.dimensions);
}
