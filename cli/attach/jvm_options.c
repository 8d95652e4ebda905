#include "jvm_options.h"

#include "paths.h"

#include <errno.h>
#include <limits.h>
#include <string.h>

struct search {
    const struct process *process;
    struct refusal *refusal;
    bool is_disabled;
    int files_left;
};

static bool search_words(struct search *search, struct text words, const char *separators);

#define SPACES " \t\r\n\"'"

/* Closes `file`, which is NULL, with `errno` set, if it could not be opened. */
static bool search_file(struct search *search, FILE *file, const char *name, const char *separators)
{
    struct text text = read_text(file);
    bool is_read = text.bytes ? search_words(search, text, separators)
                              : refuse(search->refusal,
                                       "may forbid attaching: it shares no counters, and its "
                                       "options in %s can't be read: %s",
                                       name, strerror(errno));
    free_text(text);
    return is_read;
}

static bool search_word(struct search *search, const char *word, size_t size)
{
    static const char *const file_options[] = {"@", "-XX:Flags=", "-XX:VMOptionsFile="};
    if (text_has((struct text){word, size}, "DisableAttachMechanism"))
        search->is_disabled = !text_has((struct text){word, size}, "-DisableAttachMechanism");
    for (size_t i = 0; i < sizeof file_options / sizeof *file_options; i++) {
        size_t start = strlen(file_options[i]);
        if (size <= start || strncmp(word, file_options[i], start) != 0)
            continue;
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%.*s", (int)(size - start), word + start);
        errno = ELOOP;
        FILE *file = search->files_left-- > 0 ? open_file_of(search->process, path) : NULL;
        return search_file(search, file, path, SPACES);
    }
    return true;
}

/* A zero follows `words`, and also separates them. */
static bool search_words(struct search *search, struct text words, const char *separators)
{
    for (size_t at = 0, size; at < words.size; at += size + 1) {
        size = strcspn(words.bytes + at, separators);
        if (!search_word(search, words.bytes + at, size))
            return false;
    }
    return true;
}

static bool search_variable(struct search *search, struct text environment, const char *start)
{
    for (size_t at = 0; at < environment.size; at += strlen(environment.bytes + at) + 1) {
        if (strncmp(environment.bytes + at, start, strlen(start)) != 0)
            continue;
        const char *value = environment.bytes + at + strlen(start);
        return search_words(search, (struct text){value, strlen(value)}, SPACES);
    }
    return true;
}

bool options_disable_attach(const struct process *process, bool *is_disabled,
                            struct refusal *refusal)
{
    enum { MOST_FILES = 16 }; /* they may name each other */
    struct search search = {process, refusal, .files_left = MOST_FILES};
    struct text environment = read_text(open_regular_file(process->folder, "environ"));
    if (!environment.bytes)
        return refuse(refusal, "can't be examined: %s", strerror(errno));
    /* In the JVM's order, for the last use counts. */
    bool is_read = search_variable(&search, environment, "JAVA_TOOL_OPTIONS=") &&
                   search_variable(&search, environment, "JDK_JAVA_OPTIONS=") &&
                   search_file(&search, open_regular_file(process->folder, "cmdline"),
                               "its command line", "") &&
                   search_variable(&search, environment, "_JAVA_OPTIONS=");
    free_text(environment);
    *is_disabled = search.is_disabled;
    return is_read;
}
