# The scripts become one module, in this order and without their imports.
page_scripts = \
	$(srcdir)/lib/output/html/page/words.js \
	$(srcdir)/lib/output/html/page/dom.js \
	$(srcdir)/lib/output/html/page/tree.js \
	$(srcdir)/lib/output/html/page/graph.js \
	$(srcdir)/lib/output/html/page/explorer.js \
	$(srcdir)/lib/output/html/page/table.js \
	$(srcdir)/lib/output/html/page/report.js \
	$(srcdir)/lib/output/html/page/diff.js \
	$(srcdir)/lib/output/html/page/main.js
page_html = $(srcdir)/lib/output/html/page/page.html
page_style = $(srcdir)/lib/output/html/page/page.css

nodist_libinternal_la_SOURCES += lib/output/html/page/embedded.c
EXTRA_DIST += $(page_html) $(page_style) $(page_scripts) \
	lib/output/html/page/data.d.ts lib/output/html/page/jsconfig.json

lib/output/html/page/embedded.c: $(page_html) $(page_style) $(page_scripts)
	$(AM_V_GEN)$(MKDIR_P) lib/output/html/page && { \
	    echo '#include "output/html/html.h"' && \
	    echo 'const unsigned char jfrf_page[] = {' && \
	    { sed '/^<style>/q' $(page_html) && \
	      cat $(page_style) && \
	      sed -e '1,/^<style>/d' -e '/^<script type="module">/q' $(page_html) && \
	      sed '/^import /d' $(page_scripts) && \
	      sed '1,/^<script type="module">/d' $(page_html); \
	    } | od -An -v -tu1 | sed 's/[0-9][0-9]*/&,/g' && \
	    echo '0};'; \
	} >$@.new && mv $@.new $@
