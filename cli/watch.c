#include "commands.h"
#include "destination.h"
#include "messages.h"
#include "waiting.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { POLL_MS = 250, REFRESH_MS = 10000, NEW_JVM_REFRESH_MS = 2000 };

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
    const int64_t refresh_ms = a->refresh_ms ? a->refresh_ms : REFRESH_MS;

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
                monotonic_ms() +
                (has_changed && refresh_ms > NEW_JVM_REFRESH_MS ? NEW_JVM_REFRESH_MS : refresh_ms);
        }
        sleep_ms(refresh_ms < POLL_MS ? refresh_ms : POLL_MS);
    }
    write_jvms(a, watcher);
    say_what_is_unread(watcher);
    free(known);
    jfrf_watcher_free(watcher);
    return EXIT_WHOLE;
}
