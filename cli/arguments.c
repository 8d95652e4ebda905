#include "arguments.h"

#include "commands.h"
#include "help.h"
#include "messages.h"

#include <errno.h>
#include <getopt.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum option_id {
    FORMAT = 'f',
    HELP = 'h',
    JOBS = 'j',
    OUTPUT = 'o',
    VERSION = 'V',
    APP = UCHAR_MAX + 1,
    BY,
    EVENT,
    EXCLUDE,
    FAIL_ON,
    FOLLOW,
    FROM,
    INCLUDE,
    INTERVAL,
    JSON,
    LABEL,
    LIMIT,
    LINES,
    PROFILE,
    RAW_NAMES,
    REFRESH,
    STACK_DEPTH,
    STATE,
    THREAD,
    TO,
    TOP,
    TYPE,
    WEIGHTS,
};

static const struct option options[] = {
    {"app", required_argument, NULL, APP},
    {"by", required_argument, NULL, BY},
    {"event", required_argument, NULL, EVENT},
    {"exclude", required_argument, NULL, EXCLUDE},
    {"fail-on", required_argument, NULL, FAIL_ON},
    {"follow", required_argument, NULL, FOLLOW},
    {"format", required_argument, NULL, FORMAT},
    {"from", required_argument, NULL, FROM},
    {"help", no_argument, NULL, HELP},
    {"include", required_argument, NULL, INCLUDE},
    {"interval", required_argument, NULL, INTERVAL},
    {"jobs", required_argument, NULL, JOBS},
    {"json", no_argument, NULL, JSON},
    {"label", required_argument, NULL, LABEL},
    {"limit", required_argument, NULL, LIMIT},
    {"lines", no_argument, NULL, LINES},
    {"output", required_argument, NULL, OUTPUT},
    {"profile", required_argument, NULL, PROFILE},
    {"raw-names", no_argument, NULL, RAW_NAMES},
    {"refresh", required_argument, NULL, REFRESH},
    {"stack-depth", required_argument, NULL, STACK_DEPTH},
    {"state", required_argument, NULL, STATE},
    {"thread", required_argument, NULL, THREAD},
    {"to", required_argument, NULL, TO},
    {"top", required_argument, NULL, TOP},
    {"type", required_argument, NULL, TYPE},
    {"version", no_argument, NULL, VERSION},
    {"weights", no_argument, NULL, WEIGHTS},
    {0},
};

/* Adds to a list that ends in NULL. */
static void append(const char *const **list, const char *item)
{
    size_t count = 0;
    while (*list && (*list)[count])
        count++;
    const char **longer = realloc((void *)*list, (count + 2) * sizeof *longer);
    if (!longer)
        exit_with(EXIT_UNREADABLE, "%s", strerror(errno));
    longer[count] = item;
    longer[count + 1] = NULL;
    *list = longer;
}

static unsigned parse_count(const char *option, const char *text)
{
    char *end;
    unsigned long count = strtoul(text, &end, 10);
    if (*text < '0' || *text > '9' || *end || count > INT_MAX)
        exit_with(EXIT_USAGE, "--%s takes a whole number, such as 5, not '%s'", option, text);
    return (unsigned)count;
}

/* On the command line, 0 is all. */
static size_t parse_size(const char *option, const char *text)
{
    size_t size = parse_count(option, text);
    return size ? size : JFRF_ALL_ROWS;
}

/* Returns milliseconds. */
static int64_t parse_seconds(const char *option, const char *text)
{
    char *end;
    double seconds = strtod(text, &end);
    if (end[*end == 's'] || !(seconds >= 0.01 && seconds <= INT_MAX))
        exit_with(EXIT_USAGE, "--%s takes a number of seconds, such as 0.5 or 10, not '%s'", option,
                  text);
    return (int64_t)(seconds * 1000);
}

/* `name_of` gives the choices from `first` on, and then NULL. */
static int parse_choice(const char *option, const char *text, int first,
                        const char *(*name_of)(int))
{
    char choices[160] = "";
    for (int i = first; name_of(i); i++) {
        if (strcasecmp(text, name_of(i)) == 0)
            return i;
        size_t used = strlen(choices);
        snprintf(choices + used, sizeof choices - used, "%s%s", used ? ", " : "", name_of(i));
    }
    exit_with(EXIT_USAGE, "--%s takes one of %s, not '%s'", option, choices, text);
}

static const char *profile_name(int kind)
{
    return kind < JFRF_PROFILE_EVENT ? jfrf_profile_kind_name((jfrf_profile_kind)kind) : NULL;
}

static const char *grouping_name(int by)
{
    return jfrf_grouping_name((jfrf_grouping)by);
}

static const char *format_name(int format)
{
    const jfrf_format_info *info = jfrf_format_describe((jfrf_format)format);
    return info ? info->name : NULL;
}

static jfrf_format format_of_path(const char *path)
{
    const jfrf_format_info *info;
    size_t length = strlen(path);
    for (jfrf_format format = 0; (info = jfrf_format_describe(format)); format++) {
        size_t tail = strlen(info->extension);
        if (length >= tail && strcasecmp(path + length - tail, info->extension) == 0)
            return format;
    }
    const char *dot = strrchr(path, '.');
    if (dot && !strchr(dot, '/'))
        exit_with(EXIT_USAGE, "no format has the extension of '%s'; name one with --format", path);
    return JFRF_FORMAT_TEXT;
}

static void apply_option(struct arguments *a, int id, const char *value)
{
    jfrf_options *o = &a->options;
    switch (id) {
    case APP:
        append(&o->app, value);
        break;
    case BY:
        o->by = (jfrf_grouping)parse_choice("by", value, 0, grouping_name);
        break;
    case EVENT:
        o->event = value;
        break;
    case EXCLUDE:
        append(&o->exclude, value);
        break;
    case FAIL_ON:
        append(&a->conditions, value);
        break;
    case FORMAT:
        a->output.format = (jfrf_format)parse_choice("format", value, 0, format_name);
        break;
    case FROM:
        o->from = value;
        break;
    case INCLUDE:
        append(&o->include, value);
        break;
    case INTERVAL:
        o->interval = value;
        break;
    case JOBS:
        o->jobs = parse_count("jobs", value);
        break;
    case JSON:
        a->output.format = JFRF_FORMAT_JSON;
        break;
    case LABEL:
        append(&a->output.label, value);
        break;
    case LIMIT:
        append(&o->limit, value);
        break;
    case LINES:
        a->output.lines = true;
        break;
    case WEIGHTS:
        a->output.weights = true;
        break;
    case OUTPUT:
        a->output_path = strcmp(value, "-") == 0 ? NULL : value;
        break;
    case PROFILE:
        o->profile =
            (jfrf_profile_kind)parse_choice("profile", value, JFRF_PROFILE_CPU, profile_name);
        break;
    case RAW_NAMES:
        o->raw_names = true;
        break;
    case STATE:
        append(&o->state, value);
        break;
    case THREAD:
        append(&o->thread, value);
        break;
    case TO:
        o->to = value;
        break;
    case TOP:
        a->output.top = parse_size("top", value);
        break;
    case STACK_DEPTH:
        a->output.stack_depth = parse_size("stack-depth", value);
        break;
    case FOLLOW:
        a->followed = value;
        break;
    case REFRESH:
        a->refresh_ms = parse_seconds("refresh", value);
        break;
    case TYPE:
        append(&o->type, value);
        break;
    case HELP:
        exit_after_printing(help_text);
    case VERSION:
        exit_after_printing("jfrframes " PACKAGE_VERSION "\n");
    default: /* getopt has said what is wrong */
        exit_with(EXIT_USAGE, "see 'jfrframes --help'");
    }
}

struct arguments parse_arguments(int argc, char **argv)
{
    static struct arguments a = {
        .options.size = sizeof a.options, .output.size = sizeof a.output, .refresh_ms = 2000};
    bool has_format = false;
    argv[0] = "jfrframes";
    for (int id; (id = getopt_long(argc, argv, "f:hj:o:V", options, NULL)) != -1;) {
        apply_option(&a, id, optarg);
        has_format |= id == FORMAT || id == JSON;
    }
    a.operands = argv + optind;
    a.operand_count = (size_t)(argc - optind);
    a.command = a.followed ? &follow_command : find_command(a.operand_count ? a.operands[0] : "");
    if (a.command->name) {
        a.operands++;
        a.operand_count--;
    }
    if (a.operand_count < a.command->fewest_operands || a.operand_count > a.command->most_operands)
        exit_with(EXIT_USAGE, "%susage: jfrframes %s; see 'jfrframes --help'",
                  a.operand_count ? "" : "name a recording; ", a.command->usage);
    jfrf_error error;
    if (jfrf_labels_check(a.output.label, &error))
        exit_with_error(&error);
    if (a.output_path && !has_format)
        a.output.format = format_of_path(a.output_path);
    a.options.detail = jfrf_format_describe(a.output.format)->detail;
    return a;
}
