/* HotSpot's attach protocol: one command to a connection, on a socket in the JVM's /tmp. */
#ifndef CLI_ATTACH_PROTOCOL_H
#define CLI_ATTACH_PROTOCOL_H

#include "process.h"

struct jvm {
    struct process process;
    pid_t inner_pid;
    bool records_to_disk; /* as it was attached */
};

/* Has the JVM open its socket, if it has not. From then on the calling process runs as the JVM's
 * user, and works in the JVM's /tmp. */
bool attach_jvm(pid_t pid, struct jvm *jvm, struct refusal *refusal);

/* Runs a command of jcmd's, however long it takes. What it printed lasts until the next one. */
bool ask_jvm(const struct jvm *jvm, const char *command, struct text *printed,
             struct refusal *refusal);

#endif
