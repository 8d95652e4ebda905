dist_man_MANS = docs/jfrframes.1 docs/libjfrframes.3
dist_pkgdata_DATA = docs/jfrframes.schema.json
manual_pages = \
	docs/architecture.md \
	docs/benchmark.md \
	docs/ci.md \
	docs/command-line.md \
	docs/dashboards.md \
	docs/findings.md \
	docs/guide.md \
	docs/json.md \
	docs/library.md \
	docs/live.md \
	docs/method.md \
	docs/outputs.md \
	docs/profiles.md \
	docs/saved-profiles.md \
	docs/upgrading.md
dist_doc_DATA = docs/jfrframes.schema.json docs/report.png
EXTRA_DIST += $(manual_pages)

# What the manual links to. It is installed below the manual, so the links are adjusted.
linked_files = samples/*.c samples/*.py samples/*.json samples/*.jfr samples/*.jfr.zst \
	samples/*.service samples/*.yml tests/scenarios/Shop.java
installed_docs = $(DESTDIR)$(docdir)

install-data-hook:
	$(MKDIR_P) '$(installed_docs)/samples' '$(installed_docs)/tests/scenarios'
	for file in $$(cd $(srcdir) && echo $(linked_files)); do \
		$(INSTALL_DATA) $(srcdir)/$$file '$(installed_docs)'/$$file || exit; \
	done
	umask 022 && for page in $(manual_pages) samples/README.md; do \
		sed 's|](\.\./|](|g; s|](docs/|](../|g' $(srcdir)/$$page \
			>'$(installed_docs)'/$${page#docs/} || exit; \
	done

uninstall-hook:
	for file in $$(cd $(srcdir) && echo $(linked_files)) $(manual_pages) samples/README.md; do \
		rm -f '$(installed_docs)'/$${file#docs/}; \
	done
