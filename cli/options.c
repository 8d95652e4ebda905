#include "options.h"

#include "commands.h"
#include "messages.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MOST_CHOICES = 32 };

static void set_flag(const struct option_row *option, void *member, const char *text)
{
    (void)option;
    (void)text;
    *(bool *)member = true;
}

static void set_text(const struct option_row *option, void *member, const char *text)
{
    (void)option;
    *(const char **)member = text;
}

/* For an option that is easily taken for one that can be repeated. */
static void set_text_once(const struct option_row *option, void *member, const char *text)
{
    if (*(const char **)member)
        exit_with(EXIT_USAGE, "give --%s only once; see 'jfrframes --help'", option->name);
    set_text(option, member, text);
}

void *resized(void *memory, size_t size)
{
    void *result = realloc(memory, size);
    if (!result)
        exit_with(EXIT_UNREADABLE, "%s", strerror(errno));
    return result;
}

void add_to_list(const char *const **list, const char *text)
{
    size_t count = 0;
    while (*list && (*list)[count])
        count++;
    const char **longer = resized((void *)*list, (count + 2) * sizeof *longer);
    longer[count] = text;
    longer[count + 1] = NULL;
    *list = longer;
}

static void append(const struct option_row *option, void *member, const char *text)
{
    (void)option;
    add_to_list(member, text);
}

bool is_repeatable(const struct option_row *option)
{
    return option->set == append;
}

static void set_count(const struct option_row *option, void *member, const char *text)
{
    char *end;
    unsigned long count = strtoul(text, &end, 10);
    if (*text < '0' || *text > '9' || *end || count > INT_MAX)
        exit_with(EXIT_USAGE, "--%s takes a whole number, such as 5, not '%s'", option->name, text);
    *(unsigned *)member = (unsigned)count;
}

static void set_pid(const struct option_row *option, void *member, const char *text)
{
    set_count(option, member, text);
    if (!*(unsigned *)member)
        exit_with(EXIT_USAGE, "--%s takes the id of a process, not '%s'", option->name, text);
}

/* On the command line, 0 is all. */
static void set_size(const struct option_row *option, void *member, const char *text)
{
    unsigned count;
    set_count(option, &count, text);
    *(size_t *)member = count ? count : JFRF_ALL_ROWS;
}

static void set_milliseconds(const struct option_row *option, void *member, const char *text)
{
    static const struct {
        const char *name;
        double ms;
    } units[] = {{"", 1e3}, {"ms", 1}, {"s", 1e3}, {"m", 60e3}, {"h", 3600e3}};
    char *unit;
    double number = strtod(text, &unit), ms = 0;
    for (size_t i = 0; i < sizeof units / sizeof *units; i++)
        ms = strcmp(unit, units[i].name) == 0 ? number * units[i].ms : ms;
    if (!(ms >= 10 && ms <= INT_MAX))
        exit_with(EXIT_USAGE, "--%s takes a duration from 10ms up, such as 500ms or 10s, not '%s'",
                  option->name, text);
    *(int64_t *)member = (int64_t)ms;
}

struct choices list_choices(const char *(*choice)(int value))
{
    struct choices list = {""};
    for (int value = 0; value < MOST_CHOICES; value++) {
        size_t used = strlen(list.text);
        if (choice(value))
            snprintf(list.text + used, sizeof list.text - used, "%s%s", used ? ", " : "",
                     choice(value));
    }
    return list;
}

/* The member is an enum. */
static void set_choice(const struct option_row *option, void *member, const char *text)
{
    for (int value = 0; value < MOST_CHOICES; value++) {
        if (option->choice(value) && strcasecmp(text, option->choice(value)) == 0) {
            memcpy(member, &value, sizeof value);
            return;
        }
    }
    exit_with(EXIT_USAGE, "--%s '%s' is not one of: %s", option->name, text,
              list_choices(option->choice).text);
}

enum { BY_SAMPLE = MOST_CHOICES - 1 }; /* no grouping of the library's */

/* `field:NAME` and `sample` also set other members. */
static void set_grouping(const struct option_row *option, void *member, const char *text)
{
    struct arguments *a = (void *)((char *)member - option->offset);
    const bool is_field = strncasecmp(text, "field:", strlen("field:")) == 0;
    a->options.by_field = is_field ? text + strlen("field:") : NULL;
    a->by_sample = strcasecmp(text, option->choice(BY_SAMPLE)) == 0;
    if (is_field || a->by_sample)
        a->options.by = is_field ? JFRF_BY_FIELD : JFRF_BY_METHOD;
    else
        set_choice(option, member, text);
}

static void set_json(const struct option_row *option, void *member, const char *text)
{
    (void)option;
    (void)text;
    *(jfrf_format *)member = JFRF_FORMAT_JSON;
}

static const char *profile_name(int kind)
{
    bool is_choice =
        kind != JFRF_PROFILE_AUTO && kind != JFRF_PROFILE_EVENT && kind != JFRF_PROFILE_DURATION;
    return is_choice ? jfrf_profile_kind_name((jfrf_profile_kind)kind) : NULL;
}

static const char *grouping_name(int by)
{
    return by == JFRF_BY_FIELD ? "field:NAME"
           : by == BY_SAMPLE   ? "sample"
                               : jfrf_grouping_name((jfrf_grouping)by);
}

static const char *abi_name(int abi)
{
    return jfrf_abi_name((jfrf_abi)abi);
}

static const char *condition_word(size_t index)
{
    return index ? jfrf_finding_code(index - 1) : "warning";
}

enum {
    REPORTS = REPORT | PID | FOLLOW | WATCH,
    COUNTERS = REPORTS | DIFF | METHOD, /* those that count samples */
    ANY = COUNTERS | INFO | EVENTS
};

#define AT(member) offsetof(struct arguments, member)

const struct option_row option_rows[] = {
    {"profile", "KIND", COUNTERS, set_choice, AT(options.profile),
     "what to show; by default the first of these that was recorded", profile_name,
     .heading = "What to count"},
    {"event", "TYPE", COUNTERS | EVENTS, set_text_once, AT(options.event),
     .help = "exactly this event type, such as jdk.ThreadSleep; events takes a list with globs: "
             "'jdk.GC*,ThreadPark'"},
    {"by", "ROWS", REPORTS | DIFF, set_grouping, AT(options.by), "what the main table lists",
     .choice = grouping_name},
    {"field", "NAME", REPORTS & ~WATCH, append, AT(options.fields),
     .help = "keep this field too, in rows by sample, pprof and saved profiles"},
    {"span", "TYPE", COUNTERS | EVENTS, append, AT(options.span),
     .help = "an event type whose fields hold for its thread while it lasts, such as a request"},
    {"app", "PREFIX", REPORTS | DIFF, append, AT(options.app),
     .help = "classes that are your code; by default, a guess from the main class"},
    {"interval", "DURATION", COUNTERS, set_text, AT(options.interval),
     .help = "the base width of the timeline's buckets (1s)"},
    {"raw-names", NULL, COUNTERS, set_flag, AT(options.raw_names),
     .help = "keep the run-specific parts of generated classes' names"},
    {"classpath", "PATH", COUNTERS, append, AT(options.classpath),
     .help = "folders, jars and jmods, with colons between, for the sizes and bytecode of methods"},

    {"thread", "PATTERN", COUNTERS | EVENTS, append, AT(options.thread),
     "threads whose name matches",
     .heading = "Filters (repeat one for \"or\"; a PATTERN is an extended regular expression)"},
    {"state", "STATE", COUNTERS, append, AT(options.state),
     .help = "running, waiting, or a recorded state such as PARKED"},
    {"include", "PATTERN", COUNTERS, append, AT(options.include),
     .help = "stacks in which some Class.method matches"},
    {"exclude", "PATTERN", COUNTERS, append, AT(options.exclude),
     .help = "stacks in which no Class.method matches"},
    {"type", "TYPE", COUNTERS, append, AT(options.type),
     .help = "samples whose leaf has this frame type, such as INTERPRETED"},
    {"where", "NAME=PATTERN", COUNTERS | EVENTS, append, AT(options.where),
     .help = "what has a matching field, of its own or of a span, as in endpoint=^/cart"},
    {"slower-than", "DURATION", COUNTERS | EVENTS, set_text, AT(options.slower_than),
     .help = "what happened inside a span that lasted at least this long, such as 100ms"},
    {"from", "TIME", COUNTERS | EVENTS, set_text, AT(options.from),
     .help = "what follows 2026-01-31T14:03:00Z, 14:03, 30s from the start, or -1m from the end"},
    {"to", "TIME", COUNTERS | EVENTS, set_text, AT(options.to),
     .help = "what precedes such a time"},
    {"window", "DURATION", REPORTS, set_text, AT(options.window),
     .help = "the recent past, such as 5m, which moves on with a running JVM"},

    {"format", "NAME", ANY, set_choice, AT(output.format), "what to write", format_name, "Output",
     .letter = 'f'},
    {"json", NULL, ANY, set_json, AT(output.format), .help = "the same as --format json"},
    {"output", "FILE", ANY, append, AT(output_paths),
     "write FILE, in the format of its extension; repeat it for several", .letter = 'o'},
    {"top", "N", COUNTERS | INFO, set_size, AT(output.top), .help = "rows in each table; 0 is all"},
    {"label", "KEY=VALUE", COUNTERS | INFO, append, AT(output.label),
     .help = "tag the output, as with host=web1"},
    {"redact", NULL, COUNTERS | INFO, set_flag, AT(options.redact),
     .help = "replace hosts, paths and fields' values by placeholders such as host-1"},
    {"lines", NULL, REPORTS, set_flag, AT(output.lines),
     .help = "in collapsed stacks and rows by sample, add each frame's line"},
    {"weights", NULL, REPORTS, set_flag, AT(output.weights),
     .help = "in collapsed stacks, give weights, not counts"},
    {"stack-depth", "N", EVENTS, set_size, AT(output.stack_depth),
     .help = "frames of each event's stack (5); 0 is all"},
    {"abi", "NAME", METHOD, set_choice, AT(abi),
     "the calling convention of native methods, if not the recorded machine's", .choice = abi_name},

    {"pid", "PID", REPORTS, set_pid, AT(pid), "record a running JVM, and report on that",
     .heading = "A running JVM"},
    {"duration", "DURATION", PID, set_milliseconds, AT(duration_ms),
     .help = "how long --pid records (30s); Ctrl-C ends it early"},
    {"keep", "FILE", PID, set_text, AT(kept_path), .help = "keep the recording of --pid"},
    {"follow", "FOLDER", REPORT | FOLLOW, set_text, AT(followed),
     .help = "read a running JVM's repository until the JVM ends"},
    {"watch", "FOLDER", REPORTS & ~PID, set_text, AT(watched),
     .help = "follow every JVM of a repository, through restarts"},
    {"refresh", "DURATION", FOLLOW | WATCH, set_milliseconds, AT(refresh_ms),
     .help = "how often --follow (2s) or --watch (10s) writes its output again"},
    {"fail-on", "CONDITION", COUNTERS & ~WATCH, append, AT(conditions),
     .help = "exit with 4 if it holds or can't be judged: 'INTERPRETED>20', 'self:PATTERN>30', "
             "'total:PATTERN>30', 'pauses>5', a finding's code, warning, or with diff a rise: "
             "'self:.>+10', 'cores>+25%', 'alloc>+50%', 'waiting>+50%'",
     .word = condition_word, .heading = "Other"},
    {"jobs", "N", ANY, set_count, AT(options.jobs),
     "threads; by default one for each core, up to 8", .letter = 'j'},
    {"limit", "NAME=N", ANY, append, AT(options.limit),
     .help = "change a limit on input, as in chunk-size=2G", .word = jfrf_limit_name},
    {"list", "OPTION", ANY, set_text, AT(listed),
     .help = "print the values of an option, such as fail-on"},
    {"help", NULL, ANY, set_flag, AT(wants_help),
     "print this help; after a command, only its options", .letter = 'h'},
    {"version", NULL, ANY, set_flag, AT(wants_version), "print the version", .letter = 'V'},
};

const size_t option_count = sizeof option_rows / sizeof *option_rows;

_Static_assert(sizeof option_rows / sizeof *option_rows <= MOST_OPTIONS, "a bit for each option");

void print_values(const char *name)
{
    const struct option_row *option = option_rows, *end = option + option_count;
    while (option < end && strcmp(option->name, name) != 0)
        option++;
    if (option == end || (!option->choice && !option->word))
        exit_with(EXIT_USAGE,
                  "--list takes an option that has a list of values, such as fail-on, not '%s'",
                  name);
    for (int value = 0; option->choice && value < MOST_CHOICES; value++)
        if (option->choice(value))
            puts(option->choice(value));
    for (size_t i = 0; option->word && option->word(i); i++)
        puts(option->word(i));
}
