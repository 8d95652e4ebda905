dist_man_MANS = docs/jfrframes.1 docs/libjfrframes.3
dist_pkgdata_DATA = docs/jfrframes.schema.json
dist_doc_DATA = \
	docs/architecture.md \
	docs/benchmark.md \
	docs/bytecode.md \
	docs/ci.md \
	docs/collapsed.md \
	docs/command-line.md \
	docs/dashboards.md \
	docs/events.md \
	docs/fields.md \
	docs/findings.md \
	docs/fleets.md \
	docs/frame-types.md \
	docs/guide.md \
	docs/html.md \
	docs/input.md \
	docs/json.md \
	docs/library.md \
	docs/live.md \
	docs/method.md \
	docs/pprof.md \
	docs/profiles.md \
	docs/report.png \
	docs/saved-profiles.md \
	docs/upgrading.md
