/* The recorder is a child process that does all dealings with the JVM. It ends the recording and
 * clears up when its parent hangs up, so a parent that is killed is no special case. And it can
 * become the JVM's user, while the parent writes its output as the one who ran it. */
#ifndef CLI_ATTACH_RECORDER_H
#define CLI_ATTACH_RECORDER_H

#include "refusal.h"

#include <stdint.h>
#include <sys/types.h>

struct recorder {
    pid_t pid;
    int socket;
};

/* STARTED and then RECORDED, unless REFUSED comes in place of either. */
struct recorder_news {
    enum { NO_NEWS, STARTED, RECORDED, REFUSED } kind;
    struct refusal refusal;
    /* The rest is of RECORDED. */
    int fd;
    bool has_jvm_ended;
    bool has_private_events; /* for another recording asked for them */
};

/* False, with `errno` set, on failure. The caller has only one thread. */
bool start_recorder(pid_t jvm, int64_t duration_ms, struct recorder *recorder);

/* A signal cuts the wait short. */
struct recorder_news await_recorder(const struct recorder *recorder, int timeout_ms);

void hang_up_on_recorder(const struct recorder *recorder);

#endif
