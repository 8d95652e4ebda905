#include "profile/redact.h"

#include "aggregate/endpoints.h"
#include "base/unicode.h"
#include "jvm/wait_kinds.h"
#include "profile/private_text.h"
#include "request/frame_words.h"

/* What a name is used as. Of several uses, the last in this list decides. */
enum use {
    ANY_TEXT,
    THREAD,
    QUOTES_THREADS,
    ACTIVITY, /* see jfrf_put_activity() */
    LIBRARY,
    FIELD_VALUE,
    FILE_PATH,
    PEER,
    CODE,
};

/* The stats whose first name is not ANY_TEXT, apart from the targets of waits. */
static const struct {
    const char *stat;
    enum use use;
} stat_uses[] = {
    {"deadlocks.description", QUOTES_THREADS},
    {"process.jvm_name", CODE}, /* 11.0.16.1 is no address */
    {"recording.profiler_name", CODE},
    {"safepoints.callers", THREAD},
    {"safepoints.main_callers", THREAD},
    {"shutdown.thread", THREAD},
    {"stuck.holder", QUOTES_THREADS},
    {"stuck.pool", THREAD},
    {"stuck.pool_of_waits", THREAD},
    {"threads.ended_later", THREAD},
    {"threads.pooled", THREAD},
    {"threads.separate", THREAD},
    {"waits.busy_by_pool", THREAD},
    {"waits.alive_by_pool", THREAD},
    {"waits.holders", ACTIVITY},
    {"waits.pools", THREAD},
};

struct name {
    enum use use;
    bool is_done;
    struct jfrf_bytes replacement; /* without bytes, if it stays */
};

struct redaction {
    struct jfrf_profile *profile;
    struct jfrf_redactor text;
    JFRF_ARRAY(struct name) names; /* by id */
};

static void note(struct redaction *r, uint64_t name, enum use use)
{
    if (name && name < r->names.count && use > r->names.items[name].use)
        r->names.items[name].use = use;
}

static void note_stat(struct redaction *r, const jfrf_stats *stats, const char *name, enum use use)
{
    const struct jfrf_aggregate *stat = jfrf_stat(stats, name);
    if (stat && stat->type == &jfrf_latest_name)
        note(r, (uint64_t)stat->scalar.value, use);
    JFRF_EACH(count, *jfrf_stat_counts(stats, name))
        note(r, count->key.symbol, use);
}

static enum use use_of_target(enum jfrf_wait_kind kind)
{
    if (jfrf_wait_kinds[kind].wait_class != JFRF_IO_CLASS || kind == JFRF_REPLY_WAIT)
        return ANY_TEXT;
    return kind == JFRF_FILE_ACCESS || kind == JFRF_SHORT_FILE_ACCESS ? FILE_PATH : PEER;
}

static void note_stats(struct redaction *r, const jfrf_stats *stats)
{
    for (size_t i = 0; i < JFRF_COUNT(stat_uses); i++)
        note_stat(r, stats, stat_uses[i].stat, stat_uses[i].use);
    for (size_t i = 0; i < JFRF_WAIT_CLASSES; i++)
        note_stat(r, stats, jfrf_wait_classes[i].by_pool, THREAD);
    JFRF_EACH(place, *jfrf_stat_counts(stats, "requests.by_endpoint"))
        if (place->key.table >= JFRF_RUNNING_AT)
            note(r, (uint64_t)place->key.number, ACTIVITY);
    JFRF_EACH(target, *jfrf_stat_counts(stats, "waits.targets")) {
        const char *site = jfrf_name_at(&r->profile->symbols, (uint32_t)target->key.number);
        for (enum jfrf_wait_kind kind = 0; kind < JFRF_WAIT_KINDS; kind++)
            if (jfrf_starts_with(site, jfrf_wait_kinds[kind].name))
                note(r, target->key.symbol, use_of_target(kind));
    }
}

static void note_methods(struct redaction *r)
{
    static const char *const roots[] = {"/", "./", "../", NULL};
    const struct jfrf_symbols *symbols = &r->profile->symbols;
    JFRF_EACH(method, symbols->methods) {
        const struct jfrf_method_key *key = &method->key;
        note(r, key->descriptor, CODE);
        if (key->descriptor || strpbrk(jfrf_name_at(symbols, key->class_name), "/\\"))
            note(r, key->class_name, key->descriptor ? CODE : LIBRARY);
        /* An address without a symbol is named after its file. */
        if (jfrf_starts_with_any(jfrf_name_at(symbols, key->name), roots))
            note(r, key->name, LIBRARY);
        else if (key->descriptor)
            note(r, key->name, CODE);
    }
}

static void note_state(struct redaction *r, uint32_t name)
{
    if (!jfrf_is_public_state(jfrf_name_at(&r->profile->symbols, name)))
        note(r, name, FIELD_VALUE);
}

static void note_uses(struct redaction *r)
{
    const struct jfrf_profile *p = r->profile;
    note_methods(r);
    JFRF_EACH(pair, p->symbols.pairs) { /* the values are placeholders by now */
        note(r, pair->key.name, CODE);
        note(r, pair->key.value, CODE);
    }
    JFRF_EACH(thread, p->symbols.threads)
        note(r, thread->key.name, THREAD);
    JFRF_EACH(fields, p->symbols.fields)
        note_state(r, fields->key.names[JFRF_STATE_FIELD]);
    JFRF_EACH(measure, p->measures) {
        JFRF_EACH(count, measure->samples.counts) {
            if (count->key.table == JFRF_THREADS || count->key.table == JFRF_POOLS)
                note(r, count->key.symbol, THREAD);
            else if (count->key.table == JFRF_STATES)
                note_state(r, count->key.symbol);
        }
    }
    note_stats(r, &p->stats);
    JFRF_EACH(input, p->inputs) {
        note_stats(r, &input->stats);
        note_stats(r, &input->whole_stats);
    }
}

/* A peer keeps its port. Light targets were counted together, and keep the * that says so. */
static void redact_target(struct jfrf_redactor *text, struct jfrf_bytes target, enum use use)
{
    const char *end = target.bytes + target.size, *kept = end;
    if (target.size && end[-1] == '*')
        kept--;
    while (use == PEER && kept > target.bytes && jfrf_is_digit(kept[-1]))
        kept--;
    if (kept > target.bytes)
        kept = kept < end && kept[-1] == (use == PEER ? ':' : '/') ? kept - 1 : end;
    jfrf_put_placeholder(text, use == PEER ? JFRF_PRIVATE_HOST : JFRF_PRIVATE_PATH,
                         jfrf_bytes_between(target.bytes, kept));
    jfrf_put(&text->out, kept, (size_t)(end - kept));
}

static const char *past_word(const char *text, const char *word)
{
    return text && jfrf_starts_with(text, word) && text[strlen(word)] == ' '
               ? text + strlen(word) + 1
               : NULL;
}

/* "in a socket read from TARGET, at LINE" */
static void redact_activity(struct jfrf_redactor *text, const char *activity)
{
    for (enum jfrf_wait_kind kind = 0; kind < JFRF_WAIT_KINDS; kind++) {
        const struct jfrf_wait_kind_info *info = &jfrf_wait_kinds[kind];
        const char *target = past_word(past_word(activity, info->activity), info->preposition);
        if (!target || use_of_target(kind) == ANY_TEXT)
            continue;
        const char *end = target + strlen(target);
        for (const char *at = target; *at; at++)
            end = jfrf_starts_with(at, ", at ") ? at : end;
        jfrf_put(&text->out, activity, (size_t)(target - activity));
        redact_target(text, jfrf_bytes_between(target, end), use_of_target(kind));
        activity = end;
        break;
    }
    jfrf_redact_among_code(text, jfrf_bytes_of(activity));
}

/* A thread's name may have quotes of its own, so it ends only where the sentence goes on. */
static void redact_quoted(struct jfrf_redactor *text, const char *sentence)
{
    static const char *const sequels[] = {"\" waits for ", "\", is ", NULL};
    for (const char *quote; (quote = strchr(sentence, '"'));) {
        const char *end = quote + 1;
        while (*end && !jfrf_starts_with_any(end, sequels))
            end++;
        jfrf_redact_among_code(text, jfrf_bytes_between(sentence, quote + 1));
        jfrf_redact_free_text(text, jfrf_bytes_between(quote + 1, end));
        jfrf_put(&text->out, end, *end != '\0');
        sentence = end + (*end != '\0');
    }
    jfrf_redact_among_code(text, jfrf_bytes_of(sentence));
}

/* It lasts as long as the names do. */
static struct jfrf_bytes keep_text(struct redaction *r)
{
    struct jfrf_profile *p = r->profile;
    const struct jfrf_bytes text = jfrf_buffer_bytes(&r->text.out);
    const char *copy = jfrf_arena_copy(&p->context, &p->symbols.names.arena, text.bytes, text.size);
    return jfrf_bytes_of(copy);
}

static void redact_name(struct redaction *r, uint32_t id)
{
    struct name *name = &r->names.items[id];
    const struct jfrf_bytes real = jfrf_interned_at(&r->profile->symbols.names, id);
    if (name->is_done || name->use == CODE)
        return;
    name->is_done = true;
    jfrf_buffer_reset(&r->text.out);
    switch (name->use) {
    case PEER:
    case FILE_PATH:
        redact_target(&r->text, real, name->use);
        break;
    case FIELD_VALUE:
        jfrf_put_placeholder(&r->text, JFRF_PRIVATE_VALUE, real);
        break;
    case LIBRARY:
        jfrf_redact_library(&r->text, real);
        break;
    case ACTIVITY:
        redact_activity(&r->text, real.bytes);
        break;
    case QUOTES_THREADS:
        redact_quoted(&r->text, real.bytes);
        break;
    case THREAD:
        jfrf_redact_free_text(&r->text, real);
        break;
    default:
        jfrf_redact_among_code(&r->text, real);
    }
    if (!jfrf_equal(jfrf_buffer_text(&r->text.out), real.bytes))
        name->replacement = keep_text(r);
}

static int heaviest_first(const void *a, const void *b)
{
    const struct jfrf_count *x = a, *y = b;
    const int order = jfrf_amount_order(x->amount, y->amount);
    return order ? order : JFRF_ORDER((uint32_t)x->key.symbol, (uint32_t)y->key.symbol);
}

/* Names that surely are hosts and paths come first, so that they are known inside the others. */
static void redact_names(struct redaction *r)
{
    struct jfrf_context *context = &r->profile->context;
    jfrf_count_list targets = {0};
    JFRF_EACH(target, *jfrf_stat_counts(&r->profile->stats, "waits.targets"))
        if (r->names.items[target->key.symbol].use >= FILE_PATH)
            (void)JFRF_PUSH(context, targets, *target);
    JFRF_SORT(targets, heaviest_first);
    JFRF_EACH(target, targets)
        redact_name(r, target->key.symbol);
    JFRF_RELEASE(context, targets);
    for (int use = PEER; use >= ANY_TEXT; use--) {
        if (use == QUOTES_THREADS)
            jfrf_learn_pooled_hosts(&r->text);
        for (uint32_t id = 1; id < r->names.count && !jfrf_stopped(context); id++)
            if (r->names.items[id].use == (enum use)use)
                redact_name(r, id);
    }
}

static void repoint(const struct redaction *r, const char **text)
{
    const struct jfrf_profile *p = r->profile;
    const uint32_t id = jfrf_interned_find(&p->context, &p->symbols.names, *text, strlen(*text));
    if (r->names.items[id].replacement.bytes)
        *text = r->names.items[id].replacement.bytes;
}

static void repoint_rows(const struct redaction *r, struct jfrf_tables *tables)
{
    for (size_t table = 0; table < JFRF_TABLES; table++) {
        JFRF_EACH(row, tables->rows[table]) {
            repoint(r, &row->class_name);
            repoint(r, &row->name);
            repoint(r, &row->callee);
            repoint(r, &row->caller);
        }
    }
}

/* The real text is wiped, so a pointer to it that was overlooked shows nothing. */
static void replace_names(const struct redaction *r)
{
    JFRF_EACH(measure, r->profile->measures)
        repoint_rows(r, &measure->tables);
    for (uint32_t id = 1; id < r->names.count; id++) {
        struct jfrf_bytes *real = &r->profile->symbols.names.entries.items[id - 1];
        if (r->names.items[id].replacement.bytes) {
            memset((char *)real->bytes, '?', real->size);
            *real = r->names.items[id].replacement;
        }
    }
}

/* A pattern can spell a host in any way, so all of it goes, unless it can only name code. */
static bool is_public_filter(const char *option, struct jfrf_bytes value)
{
    static const char *const options[] = {"--state ",   "--type ",    "--from ",        "--to ",
                                          "--include ", "--exclude ", "--slower-than ", NULL};
    return jfrf_starts_with_any(option, options) && !memchr(value.bytes, '/', value.size);
}

/* As in "--thread 'a b' --from 30s". */
static const char *redact_filters(struct redaction *r, const char *filters)
{
    struct jfrf_buffer *out = jfrf_buffer_reset(&r->text.out);
    for (const char *option; (option = strstr(filters, "--"));) {
        const char *value = option + strcspn(option, " ");
        value += *value != '\0';
        const char *end = strstr(value, *value == '\'' ? "' --" : " --");
        end = end ? end + (*end == '\'') : value + strlen(value);
        jfrf_put(out, filters, (size_t)(value - filters));
        if (is_public_filter(option, jfrf_bytes_between(value, end)))
            jfrf_put(out, value, (size_t)(end - value));
        else
            jfrf_put_placeholder(&r->text, JFRF_PRIVATE_FILTER, jfrf_bytes_between(value, end));
        filters = end;
    }
    jfrf_put_text(out, filters);
    return keep_text(r).bytes;
}

/* The keys change, and not the names, for an endpoint may also be the name of a method. */
static void redact_endpoints(struct jfrf_profile *p, jfrf_stats *stats)
{
    JFRF_EACH(kept, *stats) {
        if (kept->aggregate.type != &jfrf_by_endpoint)
            continue;
        jfrf_counts redacted = {0};
        JFRF_EACH(count, kept->aggregate.counts) {
            struct jfrf_count_key key = count->key;
            const char *shown =
                jfrf_placeholder(&p->placeholders, JFRF_PRIVATE_ENDPOINT,
                                 jfrf_interned_at(&p->symbols.names, (uint32_t)key.symbol));
            key.symbol = jfrf_add_name(&p->symbols, jfrf_bytes_of(shown));
            jfrf_counts_add(&p->context, &redacted, key, count->amount);
        }
        JFRF_TABLE_RELEASE(&p->context, kept->aggregate.counts);
        kept->aggregate.counts = redacted;
    }
}

void jfrf_redact_profile(struct jfrf_profile *p)
{
    if (!p->request.redacts)
        return;
    struct redaction r = {p, .text = {&p->placeholders, .out.context = &p->context}};
    p->summary.filters = redact_filters(&r, p->summary.filters);
    p->request.filters = redact_filters(&r, p->request.filters);
    redact_endpoints(p, &p->stats);
    JFRF_EACH(input, p->inputs) {
        redact_endpoints(p, &input->stats);
        redact_endpoints(p, &input->whole_stats);
    }
    if (JFRF_EXTEND(&p->context, r.names, jfrf_interned_count(&p->symbols.names))) {
        note_uses(&r);
        redact_names(&r);
        replace_names(&r);
    }
    JFRF_RELEASE(&p->context, r.names);
    jfrf_interned_release(&p->context, &r.text.pooled_hosts);
    jfrf_buffer_release(&r.text.out);
}

const char *jfrf_shown_input_name(struct jfrf_profile *p, const char *name)
{
    return p->request.redacts
               ? jfrf_placeholder(&p->placeholders, JFRF_PRIVATE_INPUT, jfrf_bytes_of(name))
               : name;
}

/* Past the entry and the file in it, or NULL if the message is not about that entry. */
static const char *past_class_file(const char *message, const char *entry)
{
    static const char *const extensions[] = {".class", ".jar", ".JAR", ".jmod", NULL};
    jfrf_error printed;
    jfrf_fail(&printed, JFRF_OK, "%s", entry);
    size_t size = strlen(printed.message);
    while (size && strchr("*/", printed.message[size - 1]))
        size--;
    const size_t shown = strnlen(message, size); /* a long message is cut short */
    if (memcmp(message, printed.message, shown) != 0 || (size && !strchr("/!: ", message[shown])))
        return NULL;
    const char *end = message + shown;
    for (const char *at = end; *at; at++)
        if (jfrf_starts_with_any(at, extensions))
            end = at + strcspn(at, ": ");
    return end > message ? end : NULL;
}

void jfrf_redact_class_file(const struct jfrf_request *request, jfrf_error *message)
{
    const char *end = NULL;
    size_t number = 0;
    for (size_t i = 0; request->redacts && i < request->classpath.count; i++) {
        const char *past = past_class_file(message->message, request->classpath.items[i]);
        if (past && (!end || past > end)) {
            end = past;
            number = i + 1;
        }
    }
    if (end)
        jfrf_fail(message, message->status, "classpath-%zu%s", number, end);
}
