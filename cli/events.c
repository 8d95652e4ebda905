#include "commands.h"
#include "common.h"
#include "destination.h"
#include "messages.h"

#include <stdlib.h>

static bool write_chunk(void *user, jfrf_chunk_view *chunk)
{
    struct destination *d = user;
    jfrf_error error;
    jfrf_status status = jfrf_chunk_write_events(chunk, &d->output, &error);
    if (status) {
        close_destination(d, status, &error); /* returns only if a pipe's reader has had enough */
        _Exit(EXIT_WHOLE);
    }
    return true;
}

enum exit_status run_events(struct arguments *a)
{
    if (a->destinations->next)
        exit_with(EXIT_USAGE, "events takes only one --output");
    a->options.detail = JFRF_DETAIL_FACTS;
    a->options.on_chunk = write_chunk;
    a->options.user = a->destinations;
    open_destinations(a->destinations);
    jfrf_profile *profile = read_recordings(a, a->operands, a->operand_count);
    close_destination(a->destinations, JFRF_OK, NULL);
    return conclude(a, profile, NULL);
}
