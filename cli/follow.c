#include "commands.h"
#include "common.h"
#include "destination.h"
#include "messages.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* A JVM deletes its last chunk as it exits, which matters only to the last report of --follow. */
enum { POLL_MS = 10, REFRESH_MS = 2000, WATCH_POLL_MS = 250, WATCH_REFRESH_MS = 10000 };

static volatile sig_atomic_t is_interrupted;

static void interrupt(int number)
{
    (void)number;
    is_interrupted = true;
}

static void catch_interrupts(void)
{
    struct sigaction action = {.sa_handler = interrupt};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

static void sleep_ms(int64_t ms)
{
    nanosleep(&(struct timespec){.tv_nsec = (long)ms * 1000000L}, NULL);
}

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

/* The JVMs' folders, with a comma between. The caller frees it. */
static char *list_jvms(jfrf_watcher *watcher)
{
    char *list;
    size_t size;
    FILE *stream = open_memstream(&list, &size);
    jfrf_follower *jvm;
    for (size_t i = 0; stream && (jvm = jfrf_watcher_jvm(watcher, i)); i++)
        fprintf(stream, "%s%s", i ? ", " : "", jfrf_follower_folder(jvm, NULL));
    if (!stream || fclose(stream) != 0)
        exit_with(EXIT_UNREADABLE, "%s", strerror(errno));
    return list;
}

/* Says so if the JVMs are others than those `known`, and tells whether they are. */
static bool note_jvms(const struct arguments *a, jfrf_watcher *watcher, char **known)
{
    char *list = list_jvms(watcher);
    const bool is_new = !*known || strcmp(list, *known) != 0;
    if (is_new && *list)
        say("watching %s", list);
    else if (is_new)
        say("%s: no JVM is running there; waiting", a->watched);
    free(*known);
    *known = list;
    return is_new;
}

static void say_what_is_unread(jfrf_watcher *watcher)
{
    jfrf_follower *jvm;
    for (size_t i = 0; (jvm = jfrf_watcher_jvm(watcher, i)); i++) {
        jfrf_profile *profile;
        jfrf_error error;
        const jfrf_status status = jfrf_follower_snapshot(jvm, &profile, &error);
        if (status && status != JFRF_NOT_FOUND)
            say("warning: %s", error.message);
        else if (!status && jfrf_profile_summary(profile)->is_partial)
            say_warnings(profile);
        jfrf_profile_free(profile);
    }
}

static void write_jvms(struct arguments *a, jfrf_watcher *watcher)
{
    jfrf_error error;
    open_destinations(a->destinations);
    for (struct destination *d = a->destinations; d; d = d->next) {
        clear_destination(d);
        if (!close_destination(d, jfrf_watcher_write(watcher, &d->output, &error), &error))
            is_interrupted = true;
    }
}

enum exit_status run_watch(struct arguments *a)
{
    for (const struct destination *d = a->destinations; d; d = d->next)
        if (d->output.format == JFRF_FORMAT_PROMETHEUS && !a->options.profile && !a->options.event)
            a->options.others = JFRF_OTHERS_TABLES;
    jfrf_watcher *watcher;
    jfrf_error error;
    if (jfrf_watcher_new(a->watched, &a->options, &watcher, &error))
        exit_with_error(&error);
    catch_interrupts();
    const int64_t refresh_ms = a->refresh_ms ? a->refresh_ms : WATCH_REFRESH_MS;

    char *known = NULL;
    for (int64_t next_ms = 0; !is_interrupted;) {
        if (jfrf_watcher_poll(watcher, &error))
            exit_with_error(&error);
        const bool has_changed = note_jvms(a, watcher, &known);
        if (has_changed)
            say_what_is_unread(watcher);
        if (has_changed || monotonic_ms() >= next_ms) {
            write_jvms(a, watcher);
            /* A new JVM has flushed nothing yet, and its figures should not wait long. */
            next_ms =
                monotonic_ms() + (has_changed && refresh_ms > REFRESH_MS ? REFRESH_MS : refresh_ms);
        }
        sleep_ms(refresh_ms < WATCH_POLL_MS ? refresh_ms : WATCH_POLL_MS);
    }
    write_jvms(a, watcher);
    say_what_is_unread(watcher);
    free(known);
    jfrf_watcher_free(watcher);
    return EXIT_WHOLE;
}
