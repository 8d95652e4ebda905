#include "commands.h"
#include "common.h"
#include "destination.h"
#include "messages.h"

#include <signal.h>
#include <time.h>

enum { POLL_MS = 10 };

static volatile sig_atomic_t is_interrupted;

static void interrupt(int number)
{
    (void)number;
    is_interrupted = true;
}

/* Returns NULL if nothing has been flushed yet, unless this is the last chance. */
static jfrf_profile *refresh(struct arguments *a, jfrf_follower *follower, bool is_last)
{
    jfrf_profile *profile;
    jfrf_error error;
    jfrf_status status = jfrf_follower_snapshot(follower, &profile, &error);
    if (status == JFRF_NOT_FOUND && !is_last) {
        static bool has_said_so;
        if (!has_said_so)
            say("%s; waiting", error.message);
        has_said_so = true;
        return NULL;
    }
    if (status)
        exit_with_error(&error);
    open_destinations(a->destinations);
    for (struct destination *d = a->destinations; d; d = d->next) {
        clear_destination(d);
        if (!close_destination(d, jfrf_profile_write(profile, &d->output, &error), &error))
            is_interrupted = true;
    }
    return profile;
}

enum exit_status run_follow(struct arguments *a)
{
    jfrf_follower *follower;
    jfrf_error error;
    if (jfrf_follower_new(a->followed, &a->options, &follower, &error))
        exit_with_error(&error);
    struct sigaction action = {.sa_handler = interrupt};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);

    jfrf_status status;
    for (int64_t next_ms = 0;
         (status = jfrf_follower_poll(follower, &error)) == JFRF_OK && !is_interrupted;) {
        if (monotonic_ms() >= next_ms) {
            jfrf_profile *profile = refresh(a, follower, false);
            next_ms = monotonic_ms() + (profile ? a->refresh_ms : 10 * POLL_MS);
            jfrf_profile_free(profile);
        }
        nanosleep(&(struct timespec){.tv_nsec = POLL_MS * 1000000L}, NULL);
    }
    if (status && status != JFRF_END)
        exit_with_error(&error);
    jfrf_profile *profile = refresh(a, follower, true);
    jfrf_follower_free(follower);
    return conclude(a, profile, NULL);
}
