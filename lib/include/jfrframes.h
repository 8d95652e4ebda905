/* libjfrframes reads Java Flight Recorder files and says why a JVM is slow, stuck or dying.
 *
 * It has no mutable globals, and never prints, exits or aborts. Start with jfrf_read_path().
 *
 * Later releases keep the ABI, since a struct is of one of three sorts:
 *  - One that the caller fills in opens with its `size`, and grows at its end. Zero is the default
 *    of each new member. A jfrf_frame's size is in its jfrf_sample.
 *  - One that the library returns a pointer to grows at its end, so never allocate or index those.
 *  - A fixed value never changes. What is new about it goes into the struct that holds it.
 * Enums gain values, and keep those that they have. */
#ifndef JFRFRAMES_H
#define JFRFRAMES_H

#include "jfrframes/analysis.h"
#include "jfrframes/bytecode.h"
#include "jfrframes/core.h"
#include "jfrframes/events.h"
#include "jfrframes/follower.h"
#include "jfrframes/frame_type.h"
#include "jfrframes/method.h"
#include "jfrframes/options.h"
#include "jfrframes/output.h"
#include "jfrframes/profile.h"
#include "jfrframes/reader.h"
#include "jfrframes/storage.h"
#include "jfrframes/watcher.h"

#endif
