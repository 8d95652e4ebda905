#include "commands.h"
#include "destination.h"
#include "messages.h"

#include <stdlib.h>

static bool write_chunk(void *output, jfrf_chunk_view *chunk)
{
    jfrf_error error;
    jfrf_status status = jfrf_chunk_write_events(chunk, output, &error);
    if (status) {
        close_destination(status, &error); /* returns only if the reader of a pipe has had enough */
        _Exit(EXIT_WHOLE);
    }
    return true;
}

enum exit_status run_events(struct arguments *a)
{
    jfrf_format format = a->output.format;
    if (format != JFRF_FORMAT_TEXT && format != JFRF_FORMAT_JSON && format != JFRF_FORMAT_NDJSON)
        exit_with(EXIT_USAGE, "events has no %s output; it is always ndjson",
                  jfrf_format_describe(format)->name);
    const jfrf_options *o = &a->options;
    if (o->profile || o->state || o->include || o->exclude || o->type)
        exit_with(EXIT_USAGE, "events are chosen only by --event, --thread, --from and --to");
    a->options.detail = JFRF_DETAIL_FACTS;
    a->options.on_chunk = write_chunk;
    a->options.user = &a->output;
    open_destination(a);
    jfrf_profile *profile = read_recordings(a, a->operands, a->operand_count);
    close_destination(JFRF_OK, NULL);
    return conclude(a, profile, NULL);
}
