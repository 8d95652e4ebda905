pkginclude_HEADERS = \
	lib/include/jfrframes/analysis.h \
	lib/include/jfrframes/bytecode.h \
	lib/include/jfrframes/core.h \
	lib/include/jfrframes/events.h \
	lib/include/jfrframes/follower.h \
	lib/include/jfrframes/frame_type.h \
	lib/include/jfrframes/method.h \
	lib/include/jfrframes/options.h \
	lib/include/jfrframes/output.h \
	lib/include/jfrframes/profile.h \
	lib/include/jfrframes/reader.h \
	lib/include/jfrframes/storage.h \
	lib/include/jfrframes/watcher.h
