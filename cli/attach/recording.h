/* One recording of our own in an attached JVM, and its file in the JVM's /tmp. */
#ifndef CLI_ATTACH_RECORDING_H
#define CLI_ATTACH_RECORDING_H

#include "protocol.h"

#include <stdint.h>

struct recording {
    char file[32];
    int fd;
    struct other_recordings others;
};

/* Should nobody stop it, the JVM does so by itself a little after `duration_ms`. */
bool start_recording(const struct jvm *jvm, int64_t duration_ms, struct recording *recording,
                     struct refusal *refusal);

/* Also removes the file. If true, `fd` has what was recorded. */
bool stop_recording(const struct jvm *jvm, const struct recording *recording,
                    struct refusal *refusal);

#endif
