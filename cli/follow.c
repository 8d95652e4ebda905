#include "commands.h"
#include "common.h"
#include "destination.h"
#include "messages.h"
#include "waiting.h"

/* Often, for a JVM deletes its last chunk as it exits. */
enum { POLL_MS = 10, REFRESH_MS = 2000 };

static void say_if_several(jfrf_follower *follower)
{
    static bool has_said_so;
    size_t others;
    const char *folder = jfrf_follower_folder(follower, &others);
    if (others && !has_said_so)
        say("%zu JVMs are running there; following only %s. Name another's folder, or use --watch",
            others + 1, folder);
    has_said_so |= others;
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
    if (!a->by_sample)
        open_destinations(a->destinations);
    for (struct destination *d = a->destinations; d; d = d->next) {
        if (!a->by_sample)
            clear_destination(d);
        if (!write_profile(d, profile))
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
    if (a->by_sample) /* rows are added to one output, which is never written again */
        open_destinations(a->destinations);
    catch_interrupts();
    const int64_t refresh_ms = a->refresh_ms ? a->refresh_ms : REFRESH_MS;

    jfrf_status status;
    for (int64_t next_ms = 0;
         (status = jfrf_follower_poll(follower, &error)) == JFRF_OK && !is_interrupted;) {
        say_if_several(follower);
        if (a->by_sample) {
            flush_samples(a->destinations);
        } else if (monotonic_ms() >= next_ms) {
            jfrf_profile *profile = refresh(a, follower, false);
            next_ms = monotonic_ms() + (profile ? refresh_ms : 10 * POLL_MS);
            jfrf_profile_free(profile);
        }
        sleep_ms(POLL_MS);
    }
    if (status && status != JFRF_END)
        exit_with_error(&error);
    jfrf_profile *profile = refresh(a, follower, true);
    jfrf_follower_free(follower);
    return conclude(a, profile, NULL);
}
