/* The clock and Ctrl-C, for the commands that wait on a running JVM. */
#ifndef CLI_WAITING_H
#define CLI_WAITING_H

#include <signal.h>
#include <stdint.h>

int64_t monotonic_ms(void);

/* For under a second. */
void sleep_ms(int64_t ms);

/* From here on, SIGINT and SIGTERM only set `is_interrupted`. */
void catch_interrupts(void);
extern volatile sig_atomic_t is_interrupted;

/* Lets them do again what they did before. */
void release_interrupts(void);

#endif
