/* libjfrframes reads Java Flight Recorder files and says in what mode the JVM spent its time.
 *
 * It has no mutable globals, and never prints, exits or aborts. Start with jfrf_read_path(). */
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

#endif
