/* Another process, as /proc shows it. It may be in other namespaces, and belong to another user. */
#ifndef CLI_ATTACH_PROCESS_H
#define CLI_ATTACH_PROCESS_H

#include "refusal.h"
#include "replies.h"

#include <stdio.h>
#include <sys/types.h>

struct process {
    pid_t pid;
    int folder; /* in /proc; it never comes to stand for a later process with this id */
};

struct process_status {
    char name[64];
    char state;
    pid_t leader;    /* differs from the id if that is a thread's */
    pid_t inner_pid; /* what the process knows itself as */
    uid_t user;
    gid_t group;
    bool catches_quit;
};

bool open_process(pid_t pid, struct process *process, struct refusal *refusal);

/* False once the process has ended. */
bool read_status(const struct process *process, struct process_status *status);

bool has_thread(const struct process *process, const char *name);
bool has_open_file(const struct process *process, const char *extension);

/* Takes on the user and groups of the process, for good. */
bool become_owner_of(const struct process *process, struct refusal *refusal);

/* NULL, with `errno` set, unless it is a regular file that can be read. It follows links,
 * so it is for /proc: see paths.h. */
FILE *open_regular_file(int folder, const char *path);

/* Reads to the end, and closes `file`, which may be NULL. Keeps a few MiB at most, followed by a
 * zero. Pass the result to free_text(); its `bytes` are NULL on failure. */
struct text read_text(FILE *file);
void free_text(struct text text);

#endif
