define SITE_HELP


The lessons as a web site
  make site             build it, to read offline: build/site/index.html
  make check-docs       find broken links and unknown make targets in every Markdown file
endef
HELP += $(SITE_HELP)

MARKDOWN_PACKAGES := libcmark-gfm-dev libcmark-gfm-extensions-dev
MKDOCS_PACKAGES := mkdocs mkdocs-material
TEST_PACKAGES += $(MARKDOWN_PACKAGES) $(MKDOCS_PACKAGES)
.PHONY: site check-docs

site check-docs:
	@sh tests/tools/packages.sh install $(MARKDOWN_PACKAGES) $(if $(filter site,$@),$(MKDOCS_PACKAGES))
	@$(call tool,site) $@
