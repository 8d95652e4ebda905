/* The names of the arguments, properties and environment variables that seem to hold a password.
 * No value is kept. */
#include "jvm/collector.h"

static const struct jfrf_stat stats[] = {
    {"secrets.names", .type = &jfrf_by_name},
    {"secrets.is_searched", .type = &jfrf_most},
    {0},
};

#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-"

enum { MOST_NAME_BYTES = 80 };

/* A name's last word says what it holds: `password.file` and `token.timeout` hold no secret. Here
 * `_` stands for any separator, which keeps PWD, OLDPWD and `bypass` out. A token or key that is
 * short is some other thing, such as a parser's. */
static const struct {
    const char *ending;
    size_t least_bytes;
} kinds[] = {
    {"password", 1},   {"passwd", 1},      {"passphrase", 1},  {"_pwd", 1},      {"_pass", 3},
    {"storepass", 1},  {"secret", 1},      {"credentials", 8}, {"token", 8},     {"apikey", 8},
    {"api_key", 8},    {"secretkey", 8},   {"secret_key", 8},  {"accesskey", 8}, {"access_key", 8},
    {"privatekey", 8}, {"private_key", 8}, {"license_key", 8},
};

static char folded(char c)
{
    if (c >= 'A' && c <= 'Z')
        return (char)(c - 'A' + 'a');
    return (char)(c == '.' || c == '-' ? '_' : c);
}

static bool ends_with(struct jfrf_bytes name, const char *ending)
{
    const size_t size = strlen(ending);
    if (size > name.size)
        return false;
    for (size_t i = 1; i <= size; i++)
        if (folded(name.bytes[name.size - i]) != ending[size - i])
            return false;
    return true;
}

/* The fewest bytes of a secret by this name, or 0 if it names none. */
static size_t least_secret_bytes(struct jfrf_bytes name)
{
    for (size_t i = 0; i < JFRF_COUNT(kinds); i++)
        if (ends_with(name, kinds[i].ending))
            return kinds[i].least_bytes;
    return 0;
}

/* A switch, a path, a placeholder or a mask. */
static bool is_harmless(struct jfrf_bytes value)
{
    static const char *const words[] = {"true", "false", "yes", "no", "null", "none", "0", "1"};
    for (size_t i = 0; i < JFRF_COUNT(words); i++)
        if (value.size == strlen(words[i]) && ends_with(value, words[i]))
            return true;
    return !value.size || jfrf_starts_with_any(value.bytes, JFRF_WORDS("/", "./", "file:", "${",
                                                                       "***", "<", "[REDACTED"));
}

static bool is_secret(struct jfrf_bytes name, struct jfrf_bytes value)
{
    const size_t least = least_secret_bytes(name);
    return least && value.size >= least && !is_harmless(value);
}

static struct jfrf_bytes up_to(const char *text, const char *ends)
{
    return (struct jfrf_bytes){text, strcspn(text, ends)};
}

/* Whether text has "password=..." or "://user:password@" in it, as URLs and lists of options do. */
static bool embeds_secret(const char *text)
{
    for (const char *at = text; (at = strchr(at, '=')); at++)
        if (is_secret((struct jfrf_bytes){text, (size_t)(at - text)}, up_to(at + 1, "=&;, ")))
            return true;
    for (const char *at = text; (at = strstr(at, "://")); at++) {
        const char *user = at + strlen("://"), *colon = user + strcspn(user, ":@/ ");
        if (*colon != ':')
            continue;
        const struct jfrf_bytes password = up_to(colon + 1, "@/ ");
        if (password.bytes[password.size] == '@' && !is_harmless(password))
            return true;
    }
    return false;
}

/* What does not look like a name may be a value, so it is not kept. */
static void collect(const struct jfrf_collecting *c, struct jfrf_bytes name)
{
    if (!name.size || name.size > MOST_NAME_BYTES ||
        strspn(name.bytes, NAME_CHARACTERS) < name.size)
        name = jfrf_bytes_of("one without a name");
    jfrf_collect_by(c, "secrets.names", jfrf_add_name(c->open->symbols, name), 0, 0);
}

/* Tells whether `next` is the argument's secret value, as in "--password VALUE". */
static bool read_argument(const struct jfrf_collecting *c, const char *argument, const char *next)
{
    const bool is_option = *argument == '-', is_property = jfrf_starts_with(argument, "-D");
    const struct jfrf_bytes name = up_to(argument + (is_property ? 2 : 0), "=:");
    const bool has_value = name.bytes[name.size], takes_next = is_option && !is_property &&
                                                               !has_value && *next != '-' &&
                                                               is_secret(name, up_to(next, " "));
    if (takes_next || embeds_secret(argument))
        collect(c, is_option || name.bytes[name.size] == '=' ? name : jfrf_bytes_of(""));
    return takes_next;
}

static void read_arguments(const struct jfrf_collecting *c, const char *line,
                           struct jfrf_buffer *argument)
{
    bool is_value = false;
    while (*line) {
        const struct jfrf_bytes word = up_to(line, " ");
        jfrf_put(jfrf_buffer_reset(argument), word.bytes, word.size);
        line += word.size + strspn(line + word.size, " ");
        is_value = !is_value && read_argument(c, jfrf_buffer_text(argument), line);
    }
}

static void read_pairs(const struct jfrf_collecting *c, const char *type, struct jfrf_buffer *key)
{
    JFRF_EACH_UNFILTERED(each, c->open, type)
    {
        jfrf_put_text(jfrf_buffer_reset(key), jfrf_text_of(c->open, each.event, "key"));
        const struct jfrf_bytes name = jfrf_buffer_bytes(key);
        if (jfrf_equal(name.bytes, "sun.java.command")) /* it repeats the arguments */
            continue;
        const char *value = jfrf_text_of(c->open, each.event, "value");
        if (is_secret(name, jfrf_bytes_of(value)) || embeds_secret(value))
            collect(c, name);
    }
}

static void read_all(const struct jfrf_collecting *c)
{
    struct jfrf_buffer scratch = {.context = c->open->chunk.context};
    JFRF_EACH_UNFILTERED(each, c->open, "jdk.JVMInformation")
    {
        read_arguments(c, jfrf_text_of(c->open, each.event, "jvmArguments"), &scratch);
        read_arguments(c, jfrf_text_of(c->open, each.event, "javaArguments"), &scratch);
        jfrf_collect(c, "secrets.is_searched", true);
    }
    read_pairs(c, "jdk.InitialSystemProperty", &scratch);
    read_pairs(c, "jdk.InitialEnvironmentVariable", &scratch);
    jfrf_buffer_release(&scratch);
}

const struct jfrf_collector jfrf_secrets_collector = {stats, read_all};
