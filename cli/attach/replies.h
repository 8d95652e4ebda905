/* What a JVM answers to commands, and publishes in its counters. None of it is trusted. */
#ifndef CLI_ATTACH_REPLIES_H
#define CLI_ATTACH_REPLIES_H

#include <stdbool.h>
#include <stddef.h>

struct text {
    const char *bytes;
    size_t size;
};

bool text_has(struct text text, const char *part);

struct reply {
    int status;       /* 0 if the command ran, though it may have failed and printed why */
    struct text text; /* within the bytes that were parsed, without space at either end */
};

/* False if it does not start with a line that holds a status. */
bool parse_reply(struct text bytes, struct reply *reply);

/* A JVM joins the settings of all running recordings, and gives each one all events. */
struct other_recordings {
    bool are_running;
    bool dump_threads_at_intervals;
    bool have_private_events; /* the environment or the process list */
};

/* Reads the text of `JFR.check verbose=true`. */
struct other_recordings parse_recordings(struct text text);

/* The first `size` bytes of a counter in a file of hsperfdata, or NULL. */
const char *find_counter(struct text file, const char *name, size_t size);

#endif
