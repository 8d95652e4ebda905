#include "profile/private_text.h"

#include "base/unicode.h"
#include "request/classify.h"
#include "request/frame_words.h"

/* These bound the work at each word. A longer value is still found by its shape. */
enum { LONGEST_HOST = 255, MOST_KNOWN_WORDS = 12 };

/* What is left of a text. */
struct scan {
    struct jfrf_redactor *r;
    const char *start, *at, *end;
    const char *package_end; /* of the last name that was taken for a package's */
    bool is_free_text;
};

static char peek(const struct scan *s, const char *at)
{
    return (char)(at >= s->start && at < s->end ? *at : '\0');
}

static bool is_one_of(char c, const char *set)
{
    return c && strchr(set, c);
}

static bool is_letter(char c)
{
    return (jfrf_ascii_upper(c) >= 'A' && jfrf_ascii_upper(c) <= 'Z') || (uint8_t)c >= 0x80;
}

/* A pool's name has # for each number. */
static bool is_numeral(char c)
{
    return jfrf_is_digit(c) || c == '#';
}

static bool is_in_word(char c)
{
    return is_letter(c) || is_numeral(c);
}

static bool is_in_host(char c)
{
    return is_in_word(c) || is_one_of(c, "-_.");
}

static bool is_in_ipv6(char c)
{
    return is_numeral(c) || is_one_of(c, "abcdefABCDEF:");
}

static bool is_in_path(char c)
{
    return c && c != ' ';
}

/* Past the characters of one kind, but at most a host's length of them. */
static const char *past(const struct scan *s, const char *from, bool (*is_of_kind)(char c))
{
    const char *at = from;
    while (at - from < LONGEST_HOST && is_of_kind(peek(s, at)))
        at++;
    return at;
}

static bool has_at(const struct scan *s, const char *at, const char *text)
{
    return (size_t)(s->end - at) >= strlen(text) && jfrf_starts_with(at, text);
}

static bool holds(const char *start, const char *end, const char *text)
{
    return memmem(start, (size_t)(end - start), text, strlen(text));
}

void jfrf_put_placeholder(struct jfrf_redactor *r, enum jfrf_private_kind kind,
                          struct jfrf_bytes value)
{
    jfrf_put_text(&r->out, jfrf_placeholder(r->placeholders, kind, value));
}

static void keep(struct scan *s, const char *end)
{
    jfrf_put(&s->r->out, s->at, (size_t)(end - s->at));
    s->at = end;
}

/* These tell whether they took anything. */
static bool replace(struct scan *s, enum jfrf_private_kind kind, const char *end)
{
    if (end == s->at)
        return false;
    jfrf_put_placeholder(s->r, kind, jfrf_bytes_between(s->at, end));
    s->at = end;
    return true;
}

/* The functions named end_of give `s->at` if no such thing starts there. */

static const char *end_of_known(const struct scan *s, const struct jfrf_interned *known)
{
    const char *longest = s->at, *end = s->at;
    bool is_plain = true;
    for (int i = 0; i < MOST_KNOWN_WORDS && end < s->end && end - s->at < LONGEST_HOST; i++) {
        is_plain &= !is_one_of(*end, "./\\");
        end = past(s, end + 1, is_in_word);
        if ((s->is_free_text || !is_plain) &&
            jfrf_interned_find(s->r->out.context, known, s->at, (size_t)(end - s->at)))
            longest = end;
    }
    return longest;
}

static const char *end_of_ipv4(const struct scan *s, const char *start)
{
    const char *at = start;
    for (int part = 0; part < 4; part++) {
        const char *digits = at + (part > 0);
        if ((part && peek(s, at) != '.') || !is_numeral(peek(s, digits)))
            return start;
        at = past(s, digits, is_numeral);
    }
    return at;
}

/* It has "::", or eight groups. In a pool's name a group can be any word with # in it. */
static const char *end_of_ipv6(const struct scan *s)
{
    const char *end = past(s, s->at, is_in_ipv6);
    size_t colons = 0;
    for (const char *at = s->at; at < end; at++)
        colons += *at == ':';
    if (colons < 7 && (!holds(s->at, end, "::") || end - s->at == 2 || is_letter(peek(s, end))))
        return s->at;
    return is_one_of(peek(s, end), "%.") ? past(s, end + 1, is_in_host) : end;
}

/* Threads are often named after a class, or a setting of their framework. */
static bool is_package(const char *start, const char *end)
{
    static const char *const roots[] = {"com.",   "org.",          "net.",    "io.",    "java.",
                                        "javax.", "jdk.",          "kotlin.", "scala.", "weblogic.",
                                        "sun.",   "ForkJoinPool.", NULL};
    return jfrf_starts_with_any(start, roots) || holds(start, end, "akka.actor.") ||
           holds(start, end, "pekko.actor.");
}

/* A name with a port, or with a dot before a letter. In `db.corp-80-exec-1` it ends at `-80`. */
static const char *end_of_host_name(struct scan *s)
{
    if (!is_in_word(*s->at) || s->at < s->package_end)
        return s->at;
    const char *end = past(s, s->at, is_in_host), *dot = NULL;
    bool has_letter = false;
    for (const char *at = s->at; at < end; at++) {
        has_letter |= is_letter(*at);
        dot = *at == '.' && is_letter(peek(s, at + 1)) ? at : dot;
    }
    const char *after = peek(s, end) ? end + 1 : end;
    if (has_letter && ((peek(s, end) == ':' && is_numeral(peek(s, after))) ||
                       (peek(s, end) == '/' && end_of_ipv4(s, after) > after)))
        return end;
    if (dot && is_package(s->at, end))
        s->package_end = end;
    if (!dot || s->package_end == end)
        return s->at;
    for (const char *at = dot; at < end; at++)
        if (*at == '-' && is_numeral(peek(s, at + 1)))
            return at;
    while (end[-1] == '.')
        end--;
    return end;
}

static const char *end_of_word(const struct scan *s, const char *at)
{
    while (is_in_path(peek(s, at)))
        at++;
    return at;
}

/* A path may hold spaces, so it takes in the next words for as long as they have separators. */
static const char *end_of_path(const struct scan *s)
{
    const char *end = end_of_word(s, s->at);
    while (peek(s, end) == ' ') {
        const char *next = end_of_word(s, end + 1);
        if (!holds(end, next, "/") && !holds(end, next, "\\"))
            break;
        end = next;
    }
    while (end > s->at + 1 && is_one_of(end[-1], ")]}>\"',;:"))
        end--;
    return end;
}

static bool starts_path(const struct scan *s)
{
    static const char *const no_paths[] = {"I/O", "HTTP/", "http/", NULL};
    const char before = peek(s, s->at - 1), first = *s->at, second = peek(s, s->at + 1);
    if (is_letter(first) && second == ':' && is_one_of(peek(s, s->at + 2), "/\\"))
        return true;
    if (is_one_of(first, "/\\") && is_in_path(second) && !is_in_word(before))
        return s->is_free_text || !before || is_one_of(before, " \"'([=:");
    if (!s->is_free_text || !is_in_host(first) || is_in_host(before))
        return false;
    const char *slash = past(s, s->at, is_in_host);
    return is_one_of(peek(s, slash), "/\\") && is_in_path(peek(s, slash + 1)) &&
           end_of_ipv4(s, slash + 1) == slash + 1 && !jfrf_starts_with_any(s->at, no_paths);
}

static bool take_path(struct scan *s)
{
    const struct jfrf_interned *paths = &s->r->placeholders->values[JFRF_PRIVATE_PATH];
    const char *known = end_of_known(s, paths), *end = starts_path(s) ? end_of_path(s) : s->at;
    if (s->is_free_text || known >= end)
        return replace(s, JFRF_PRIVATE_PATH, JFRF_MAX(known, end));
    jfrf_redact_library(s->r, jfrf_bytes_between(s->at, end));
    s->at = end;
    return true;
}

/* What follows "://". A user and password go with the host, and a query with the path. */
static bool take_url(struct scan *s)
{
    if (!has_at(s, s->at, "://"))
        return false;
    keep(s, s->at + strlen("://"));
    const char *end = s->at;
    while (is_in_path(peek(s, end)) && *end != '/')
        end++;
    const char *port = end;
    while (port > s->at && is_numeral(port[-1]))
        port--;
    replace(s, JFRF_PRIVATE_HOST, port > s->at && port[-1] == ':' ? port - 1 : end);
    keep(s, end);
    if (peek(s, end) != '/')
        return true;
    keep(s, end + 1);
    if (has_at(s, s->at, "...") && end_of_word(s, s->at) == s->at + strlen("..."))
        keep(s, s->at + strlen("...")); /* OkHttp has left it out already */
    else if (is_in_path(peek(s, s->at)))
        replace(s, JFRF_PRIVATE_PATH, end_of_path(s));
    return true;
}

static bool take_host(struct scan *s)
{
    const char before = peek(s, s->at - 1);
    const char *ipv4 = s->is_free_text || before != '.' ? end_of_ipv4(s, s->at) : s->at;
    const char *known = end_of_known(s, &s->r->placeholders->values[JFRF_PRIVATE_HOST]);
    const char *end = JFRF_MAX(ipv4, known);
    if (s->is_free_text) {
        const char *pooled = end_of_known(s, &s->r->pooled_hosts), *ipv6 = end_of_ipv6(s),
                   *name = end_of_host_name(s);
        end = JFRF_MAX(end, pooled);
        end = JFRF_MAX(end, ipv6);
        end = JFRF_MAX(end, name);
    }
    if (end == ipv4 && has_at(s, s->at, "#.#.#.#")) { /* as the pool of a redacted thread is */
        jfrf_put_text(&s->r->out, "host-#");
        s->at = end;
        return true;
    }
    return replace(s, JFRF_PRIVATE_HOST, end);
}

/* Java prints an address as `name/10.0.0.1`, with or without the name. */
static bool take_slash_of_address(struct scan *s)
{
    if (*s->at != '/' || end_of_ipv4(s, s->at + 1) == s->at + 1)
        return false;
    keep(s, s->at + 1);
    return true;
}

static void redact(struct jfrf_redactor *r, struct jfrf_bytes text, bool is_free_text)
{
    struct scan s = {r, text.bytes, text.bytes, text.bytes + text.size, text.bytes, is_free_text};
    while (s.at < s.end) {
        if (take_url(&s) || take_slash_of_address(&s) || take_path(&s) || take_host(&s))
            continue;
        /* Digits may start an address in the middle of a word. */
        const char *end = past(&s, s.at, is_free_text && is_letter(*s.at) ? is_letter : is_in_word);
        keep(&s, JFRF_MAX(end, s.at + 1));
    }
}

void jfrf_redact_free_text(struct jfrf_redactor *r, struct jfrf_bytes text)
{
    redact(r, text, true);
}

void jfrf_redact_among_code(struct jfrf_redactor *r, struct jfrf_bytes text)
{
    redact(r, text, false);
}

void jfrf_redact_library(struct jfrf_redactor *r, struct jfrf_bytes path)
{
    const char *end = path.bytes + path.size, *file = end;
    while (file > path.bytes && !is_one_of(file[-1], "/\\"))
        file--;
    const bool is_shared =
        holds(file, end, ".so") || holds(file, end, ".dylib") || holds(file, end, ".dll");
    const char *kept = file == path.bytes ? file : is_shared ? file - 1 : end;
    jfrf_put_placeholder(r, JFRF_PRIVATE_PATH, jfrf_bytes_between(path.bytes, kept));
    jfrf_put(&r->out, kept, (size_t)(end - kept));
}

void jfrf_learn_pooled_hosts(struct jfrf_redactor *r)
{
    struct jfrf_buffer pooled = {.context = r->out.context};
    JFRF_EACH(host, r->placeholders->values[JFRF_PRIVATE_HOST].entries) {
        jfrf_put_pool_name(jfrf_buffer_reset(&pooled), host->bytes);
        if (strspn(jfrf_buffer_text(&pooled), "#.:-") < pooled.count)
            jfrf_intern(pooled.context, &r->pooled_hosts, pooled.items, pooled.count);
    }
    jfrf_buffer_release(&pooled);
}
