#include "commands.h"

#include <stdio.h>
#include <string.h>

const char *format_name(int format)
{
    const jfrf_format_info *info = jfrf_format_describe((jfrf_format)format);
    return info ? info->name : NULL;
}

static const char *with_diff(int format)
{
    const jfrf_format_info *info = jfrf_format_describe((jfrf_format)format);
    return info && info->has_diff ? info->name : NULL;
}

static const char *with_watch(int format)
{
    const jfrf_format_info *info = jfrf_format_describe((jfrf_format)format);
    return info && info->has_watch ? info->name : NULL;
}

static const char *text_or_json(int format)
{
    return format == JFRF_FORMAT_TEXT || format == JFRF_FORMAT_JSON ? format_name(format) : NULL;
}

/* Both give one object a line. */
static const char *json_or_ndjson(int format)
{
    return format == JFRF_FORMAT_JSON || format == JFRF_FORMAT_NDJSON ? format_name(format) : NULL;
}

const struct command commands[] = {
    {REPORT, NULL, "the report", "[OPTION]... RECORDING...", NULL, 1, SIZE_MAX, format_name,
     JFRF_FORMAT_TEXT, run_report},
    {PID, NULL, "--pid", "[OPTION]... --pid PID", NULL, 0, 0, format_name, JFRF_FORMAT_TEXT,
     run_pid},
    {FOLLOW, NULL, "--follow", "[OPTION]... --follow FOLDER", NULL, 0, 0, format_name,
     JFRF_FORMAT_TEXT, run_follow},
    {WATCH, NULL, "--watch", "[OPTION]... --watch FOLDER", NULL, 0, 0, with_watch, JFRF_FORMAT_TEXT,
     run_watch},
    {DIFF, "diff", "diff", "diff [OPTION]... BEFORE AFTER",
     "says what changed between two recordings", 2, 2, with_diff, JFRF_FORMAT_TEXT, run_diff},
    {METHOD, "method", "method", "method [OPTION]... NAME RECORDING...",
     "shows the tiers, callers, lines and bytecode of the methods whose name ends in NAME, such as "
     "HashMap.put",
     2, SIZE_MAX, text_or_json, JFRF_FORMAT_TEXT, run_method},
    {INFO, "info", "info", "info [OPTION]... RECORDING...", "lists chunks, event counts and fields",
     1, SIZE_MAX, text_or_json, JFRF_FORMAT_TEXT, run_info},
    {EVENTS, "events", "events", "events [OPTION]... RECORDING...",
     "prints any events, one JSON object a line", 1, SIZE_MAX, json_or_ndjson, JFRF_FORMAT_NDJSON,
     run_events},
};

const size_t command_count = sizeof commands / sizeof *commands;

const struct command *find_command(const char *word, const struct arguments *a)
{
    for (size_t i = 0; i < command_count; i++)
        if (commands[i].word && strcmp(commands[i].word, word) == 0)
            return &commands[i];
    return &commands[a->pid ? 1 : a->watched ? 3 : a->followed ? 2 : 0];
}

struct choices list_commands(unsigned bits)
{
    struct choices list = {""};
    if (bits & REPORT) /* these are then only ways to it */
        bits &= ~(unsigned)(PID | FOLLOW | WATCH);
    for (size_t i = 0; i < command_count; i++) {
        size_t used = strlen(list.text);
        if (bits & commands[i].bit)
            snprintf(list.text + used, sizeof list.text - used, "%s%s", used ? ", " : "",
                     commands[i].title);
    }
    return list;
}
