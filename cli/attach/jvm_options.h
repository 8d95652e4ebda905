/* The options that a JVM was started with: its arguments, its environment, and files they name. */
#ifndef CLI_ATTACH_JVM_OPTIONS_H
#define CLI_ATTACH_JVM_OPTIONS_H

#include "process.h"

/* Looks for -XX:+DisableAttachMechanism. False if some of the options can't be read. */
bool options_disable_attach(const struct process *process, bool *is_disabled,
                            struct refusal *refusal);

#endif
