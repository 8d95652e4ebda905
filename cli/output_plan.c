#include "output_plan.h"

#include "commands.h"
#include "destination.h"
#include "messages.h"
#include "options.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

static jfrf_format format_of_path(const char *path, jfrf_format otherwise, bool has_format)
{
    const jfrf_format_info *info;
    size_t length = strlen(path);
    for (jfrf_format format = 0; (info = jfrf_format_describe(format)); format++) {
        size_t tail = strlen(info->extension);
        if (length >= tail && strcasecmp(path + length - tail, info->extension) == 0)
            return format == JFRF_FORMAT_TEXT ? otherwise : format; /* .txt suits events too */
    }
    const char *dot = strrchr(path, '.');
    if (!has_format && dot && !strchr(dot, '/'))
        exit_with(EXIT_USAGE, "no format has the extension of '%s'; name one with --format", path);
    return otherwise;
}

/* --format overrules the extension of a single file. Among several, it is for those without one. */
static void list_destinations(struct arguments *a, bool has_format)
{
    static const char *const standard_output[] = {"-", NULL};
    const char *const *paths = a->output_paths ? a->output_paths : standard_output;
    const jfrf_format usual = has_format ? a->output.format : a->command->usual_format;
    struct destination **end = &a->destinations;
    for (const char *const *path = paths; *path; path++) {
        struct destination *d = *end = resized(NULL, sizeof *d);
        *d = (struct destination){.path = strcmp(*path, "-") == 0 ? NULL : *path,
                                  .output = a->output};
        d->output.format =
            has_format && !paths[1] ? usual : format_of_path(*path, usual, has_format);
        if (!a->command->format_name((int)d->output.format))
            exit_with(EXIT_USAGE, "%s has no %s output; it has %s", a->command->title,
                      format_name((int)d->output.format),
                      list_choices(a->command->format_name).text);
        end = &d->next;
    }
}

/* An option goes to the formats that take it, and one must. */
static void refuse_unused_options(const struct arguments *a, bool has_by)
{
    const jfrf_output *output = &a->destinations->output;
    const char *name = format_name((int)output->format);
    bool has_collapsed = false, has_labels = false, has_tables = false, has_fields = a->by_sample;
    for (const struct destination *d = a->destinations; d; d = d->next) {
        const jfrf_format format = d->output.format;
        has_collapsed |= format == JFRF_FORMAT_COLLAPSED;
        has_fields |= format == JFRF_FORMAT_PPROF || format == JFRF_FORMAT_SAVED;
        has_labels |= jfrf_format_describe(format)->has_labels;
        has_tables |= format != JFRF_FORMAT_COLLAPSED && format != JFRF_FORMAT_PPROF &&
                      format != JFRF_FORMAT_SAVED;
    }
    if (((output->lines && !a->by_sample) || output->weights) && !has_collapsed)
        exit_with(EXIT_USAGE, "%s output takes no --%s, which is for collapsed", name,
                  output->weights ? "weights" : "lines");
    if (a->options.fields && !has_fields)
        exit_with(EXIT_USAGE,
                  "%s output takes no --field, which is for --by sample, pprof and saved profiles; "
                  "try --by field:NAME",
                  name);
    if (output->label && !has_labels)
        exit_with(EXIT_USAGE, "%s output has no place for --label", name);
    if ((output->top || has_by) && !has_tables)
        exit_with(EXIT_USAGE, "%s output takes no --%s, for it has whole stacks and no tables",
                  name, output->top ? "top" : "by");
}

static void keep_at_least(jfrf_options *options, jfrf_detail detail)
{
    if (options->detail < detail)
        options->detail = detail;
}

static void ask_for_enough_detail(struct arguments *a)
{
    jfrf_options *options = &a->options;
    options->others = a->conditions ? JFRF_OTHERS_DIGEST : JFRF_OTHERS_NONE;
    options->omit_lines = !a->output.lines && !(a->command->bit & (DIFF | METHOD));
    options->for_diff = a->command->bit == DIFF;
    if (a->command->bit == METHOD)
        keep_at_least(options, JFRF_DETAIL_STACKS);
    for (const char *const *condition = a->conditions; condition && *condition; condition++)
        keep_at_least(options, jfrf_condition_detail(*condition));
    for (const struct destination *d = a->destinations; d; d = d->next) {
        const jfrf_format_info *format = jfrf_format_describe(d->output.format);
        keep_at_least(options, format->detail);
        if (format->others != JFRF_OTHERS_NONE)
            options->others = format->others;
        options->context_fields |=
            d->output.format == JFRF_FORMAT_PPROF || d->output.format == JFRF_FORMAT_SAVED;
    }
}

static void plan_sample_rows(struct arguments *a)
{
    const jfrf_format format = a->destinations->output.format;
    if (a->command->bit & (DIFF | WATCH))
        exit_with(EXIT_USAGE, "%s takes no --by sample", a->command->title);
    if (a->destinations->next || (format != JFRF_FORMAT_CSV && format != JFRF_FORMAT_NDJSON))
        exit_with(EXIT_USAGE, "--by sample writes one output, as CSV or NDJSON; add -f csv");
    if (a->output.top)
        exit_with(EXIT_USAGE, "--by sample takes no --top, for its rows are not sorted");
    if (!a->conditions)
        a->options.detail = JFRF_DETAIL_FACTS;
    a->options.profiles = JFRF_PROFILE_BIT(JFRF_PROFILE_AUTO);
    a->options.context_fields = true;
    a->options.on_sample = write_sample;
    a->options.user = a->destinations;
    a->destinations->read_with = &a->options;
}

static bool is_on_class_path(const char *path, const char *list)
{
    struct stat file;
    char name[PATH_MAX];
    if (stat(path, &file) != 0 || !S_ISREG(file.st_mode))
        return false;
    for (size_t size; *(list += strspn(list, ":")); list += size) {
        size = strcspn(list, ":");
        snprintf(name, sizeof name, "%.*s", (int)size, list);
        if (is_same_file(name, path))
            return true;
    }
    return false;
}

/* The reader guards the recordings, for only it knows which files of a folder are some. */
static void protect_inputs(struct arguments *a, const struct destination *d)
{
    /* A redacted profile can't stand in for its inputs. */
    const bool may_be_input = d->output.format == JFRF_FORMAT_SAVED && !a->options.redact;
    add_to_list(may_be_input ? &a->options.saved_outputs : &a->options.outputs, d->path);
    for (const char *const *list = a->options.classpath; list && *list; list++)
        if (is_on_class_path(d->path, *list))
            exit_with(EXIT_USAGE, "%s is on the class path, and the output would replace it",
                      d->path);
}

void plan_outputs(struct arguments *a, bool has_format, bool has_by)
{
    list_destinations(a, has_format);
    refuse_unused_options(a, has_by && a->options.by != JFRF_BY_FIELD);
    ask_for_enough_detail(a);
    if (a->by_sample)
        plan_sample_rows(a);
    for (const struct destination *d = a->destinations; d; d = d->next)
        if (d->path)
            protect_inputs(a, d);
}
