#include "commands.h"
#include "common.h"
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
    a->options.detail = JFRF_DETAIL_FACTS;
    a->options.on_chunk = write_chunk;
    a->options.user = &a->output;
    open_destination(a);
    jfrf_profile *profile = read_recordings(a, a->operands, a->operand_count);
    close_destination(JFRF_OK, NULL);
    return conclude(a, profile, NULL);
}
