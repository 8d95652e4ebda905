# The styles are joined in this order. The scripts are CommonJS modules, and main.js is the entry.
page_files = \
	lib/output/html/page/page.css \
	lib/output/html/page/main.js \
	lib/output/html/page/model/boxes.js \
	lib/output/html/page/model/columns.js \
	lib/output/html/page/model/expression.js \
	lib/output/html/page/model/load.js \
	lib/output/html/page/model/matcher.js \
	lib/output/html/page/model/rows.js \
	lib/output/html/page/model/search.js \
	lib/output/html/page/model/sums.js \
	lib/output/html/page/model/tree.js \
	lib/output/html/page/views/address.js \
	lib/output/html/page/views/branch.js \
	lib/output/html/page/views/breakdowns.js \
	lib/output/html/page/views/charts.js \
	lib/output/html/page/views/clock.js \
	lib/output/html/page/views/colors.js \
	lib/output/html/page/views/command.js \
	lib/output/html/page/views/diff.js \
	lib/output/html/page/views/dom.js \
	lib/output/html/page/views/explorer.js \
	lib/output/html/page/views/findings.js \
	lib/output/html/page/views/flames.js \
	lib/output/html/page/views/graph.js \
	lib/output/html/page/views/grouping.js \
	lib/output/html/page/views/methods.js \
	lib/output/html/page/views/names.js \
	lib/output/html/page/views/report.js \
	lib/output/html/page/views/requests.js \
	lib/output/html/page/views/search.js \
	lib/output/html/page/views/selection.js \
	lib/output/html/page/views/source.js \
	lib/output/html/page/views/table.js \
	lib/output/html/page/views/timeline.js \
	lib/output/html/page/views/tip.js \
	lib/output/html/page/views/toolbar.js \
	lib/output/html/page/views/waiting.js \
	lib/output/html/page/views/words.js
page_frame = \
	lib/output/html/page/embed.sh \
	lib/output/html/page/loader.js \
	lib/output/html/page/page.html

nodist_libinternal_la_SOURCES += lib/output/html/page/embedded.c
EXTRA_DIST += $(page_frame) $(page_files) \
	lib/output/html/page/data.d.ts \
	lib/output/html/page/jsconfig.json \
	lib/output/html/page/model.d.ts \
	lib/output/html/page/model/packed.d.ts \
	lib/output/html/page/views/views.d.ts

lib/output/html/page/embedded.c: $(page_frame) $(page_files) Makefile
	$(AM_V_GEN)$(MKDIR_P) lib/output/html/page && \
	    (cd $(srcdir) && $(SHELL) lib/output/html/page/embed.sh $(page_files)) >$@.new && \
	    mv $@.new $@
