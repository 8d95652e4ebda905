/* Tells the folders of running JVMs from those that killed ones have left behind.
 *
 * A live JVM touches its open chunk every second, from JDK 14 on. Its process alone can't tell: in
 * a container, the number in its folder's name is another's. */
#ifndef JFRF_RUN_LIVE_JVMS_H
#define JFRF_RUN_LIVE_JVMS_H

#include "run/folders.h"

#include <time.h>

/* The seconds without a write that mean a JVM's death, by what is known of its process. */
enum { JFRF_SILENCE_WHEN_GONE = 2, JFRF_SILENCE_WHEN_UNSEEN = 30, JFRF_SILENCE_WHEN_SEEN = 300 };

bool jfrf_is_running(long pid);
bool jfrf_is_running_jvm(struct jfrf_context *context, long pid);

/* Whether this is a JVM's own folder, and that JVM can be seen to run. */
bool jfrf_has_running_jvm(struct jfrf_context *context, const char *folder);

/* What one look at a repository leaves for the next. Zeroed, there has been none. */
struct jfrf_jvm_search {
    time_t began;
    unsigned looks;
    char newest[48]; /* the last name so far */
};

/* Lists the folders in `base` that are new since the last look, were written just now, or whose JVM
 * runs, oldest first. One that has not changed lately may take a few looks to be listed. If `base`
 * is itself a JVM's folder, it lists that if it is alive, and returns true. */
bool jfrf_find_live_jvms(struct jfrf_context *context, const char *base,
                         struct jfrf_jvm_search *search, struct jfrf_listing *live);

#endif
