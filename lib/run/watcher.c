/* A follower for each live JVM of a repository. */
#include "output/watched_jvms.h"
#include "run/follower.h"

#include <jfrframes/watcher.h>

/* A JVM that is lost may only be paused, so the last few are kept out of sight for a while. */
enum { MOST_LOST = 8, LOST_FOR_SECONDS = 3600 };

struct jfrf_watcher {
    struct jfrf_context context;
    jfrf_options options;
    struct jfrf_buffer base;
    struct jfrf_jvm_search search;
    JFRF_ARRAY(struct jfrf_follower *) followers; /* in the order in which they were found */
    bool is_polling;                              /* so that a callback can't call into it */
};

jfrf_status jfrf_watcher_new(const char *folder, const jfrf_options *options,
                             jfrf_watcher **watcher, jfrf_error *error)
{
    if (watcher)
        *watcher = NULL;
    if (!folder || !watcher)
        return JFRF_MISUSE(error, "`folder` or `watcher` is null");
    jfrf_follower *trial; /* what it refuses would otherwise wait for the first JVM */
    jfrf_status status = jfrf_follower_new(folder, options, &trial, error);
    if (status)
        return status;
    struct jfrf_watcher *w = jfrf_owner_new(&trial->context, sizeof *w);
    if (w) {
        w->options = trial->total->options;
        w->options.size = sizeof w->options;
        w->options.jobs = 1; /* chunks come one at a time */
        w->search = trial->search;
        w->search.looks = 0;
        w->base.context = &w->context;
        jfrf_put_text(&w->base, folder);
    }
    jfrf_follower_free(trial);
    if (!w || jfrf_stopped(&w->context)) {
        jfrf_watcher_free(w);
        return jfrf_fail_memory(error);
    }
    *watcher = w;
    return JFRF_OK;
}

void jfrf_watcher_free(jfrf_watcher *w)
{
    if (!w || w->is_polling)
        return;
    JFRF_EACH(follower, w->followers)
        jfrf_follower_free(*follower);
    JFRF_RELEASE(&w->context, w->followers);
    jfrf_buffer_release(&w->base);
    jfrf_owner_free(w);
}

static jfrf_status follow(struct jfrf_watcher *w, const char *folder, jfrf_error *error)
{
    JFRF_EACH(follower, w->followers)
        if (jfrf_equal(jfrf_buffer_text(&(*follower)->base), folder))
            return JFRF_OK;
    jfrf_follower *follower;
    jfrf_status status = jfrf_follower_start(folder, &w->options, &follower, error);
    if (status)
        return status;
    follower->is_watched = true;
    if (!follower->folder.count || !JFRF_PUSH(&w->context, w->followers, follower))
        jfrf_follower_free(follower);
    return JFRF_OK;
}

static bool is_listed(const struct jfrf_listing *listing, const char *path)
{
    JFRF_EACH(listed, listing->paths)
        if (jfrf_equal(*listed, path))
            return true;
    return false;
}

/* One whose JVM is still exiting stays, or it would be found and read again. */
static void drop_ended(struct jfrf_watcher *w, const struct jfrf_listing *live)
{
    size_t lost = 0, kept = 0;
    JFRF_EACH(follower, w->followers)
        lost += jfrf_follower_is_lost(*follower);
    JFRF_EACH(follower, w->followers) {
        struct jfrf_follower *f = *follower;
        const bool is_given_up =
            jfrf_follower_is_lost(f) && (lost-- > MOST_LOST || f->silence > LOST_FOR_SECONDS);
        if (is_given_up || (f->is_over && !is_listed(live, jfrf_buffer_text(&f->base))))
            jfrf_follower_free(f);
        else
            w->followers.items[kept++] = f;
    }
    w->followers.count = kept;
}

jfrf_status jfrf_watcher_poll(jfrf_watcher *w, jfrf_error *error)
{
    if (!w || w->is_polling)
        return JFRF_MISUSE(error, "it needs a watcher that is not in a callback");
    jfrf_status status = jfrf_context_status(&w->context, error);
    if (status)
        return status;
    struct jfrf_listing live;
    jfrf_find_live_jvms(&w->context, jfrf_buffer_text(&w->base), &w->search, &live);
    for (size_t i = 0; i < live.paths.count && !status; i++)
        status = follow(w, live.paths.items[i], error);
    w->is_polling = true;
    for (size_t i = 0; i < w->followers.count && !status; i++)
        if ((status = jfrf_follower_poll(w->followers.items[i], error)) == JFRF_END)
            status = JFRF_OK;
    w->is_polling = false;
    drop_ended(w, &live);
    jfrf_listing_release(&w->context, &live);
    return status ? status : jfrf_context_status(&w->context, error);
}

jfrf_follower *jfrf_watcher_jvm(jfrf_watcher *w, size_t index)
{
    for (size_t i = 0; w && i < w->followers.count; i++) {
        struct jfrf_follower *f = w->followers.items[i];
        if (!f->is_over && !jfrf_follower_is_lost(f) && !index--)
            return f;
    }
    return NULL;
}

/* The last part of its folder's path. */
static void name_jvm(struct jfrf_watched_jvm *jvm, const struct jfrf_buffer *folder)
{
    const char *end = folder->items + folder->count, *name;
    while (end > folder->items + 1 && end[-1] == '/')
        end--;
    for (name = end - 1; name > folder->items && name[-1] != '/';)
        name--;
    for (size_t i = 0; name + i < end && i < sizeof jvm->id - 1; i++)
        jvm->id[i] = (char)(name[i] >= ' ' && name[i] <= '~' ? name[i] : '_');
}

/* One JVM's unreadable chunks must not take the others' figures with them. */
static jfrf_status describe_jvm(struct jfrf_follower *f, struct jfrf_watched_jvm *jvm,
                                jfrf_error *error)
{
    *jvm = (struct jfrf_watched_jvm){.counters = &f->counters,
                                     .is_recording = jfrf_follower_is_recording(f)};
    name_jvm(jvm, &f->folder);
    const jfrf_status status = jfrf_follower_snapshot(f, &jvm->profile, &jvm->problem);
    if (status == JFRF_OUT_OF_MEMORY || status == JFRF_CANCELLED || status == JFRF_INVALID_ARGUMENT)
        return jfrf_fail(error, status, "%s", jvm->problem.message);
    jvm->problem.status = status;
    return JFRF_OK;
}

jfrf_status jfrf_watcher_write(jfrf_watcher *w, const jfrf_output *output, jfrf_error *error)
{
    if (!w || w->is_polling)
        return JFRF_MISUSE(error, "it needs a watcher that is not in a callback");
    struct jfrf_writer writer;
    jfrf_status status = jfrf_writer_begin(&writer, &w->context, output, error);
    if (status)
        return status;
    if (!jfrf_format_describe(writer.options.format)->has_watch)
        return JFRF_MISUSE(error, "this format has no form for several JVMs");
    struct jfrf_watched_jvms all = {&w->options, .now = time(NULL)};
    jfrf_follower *follower;
    for (size_t i = 0; !status && (follower = jfrf_watcher_jvm(w, i)); i++)
        if (JFRF_EXTEND(&writer.context, all.jvms, i + 1))
            status = describe_jvm(follower, &all.jvms.items[i], error);
    if (!status)
        status = jfrf_write_watched_jvms(&writer, &all, error);
    JFRF_EACH(jvm, all.jvms)
        jfrf_profile_free(jvm->profile);
    JFRF_RELEASE(&writer.context, all.jvms);
    const jfrf_status written = jfrf_writer_end(&writer, status ? NULL : error);
    return status ? status : written;
}
