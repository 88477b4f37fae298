define SUBMIT_HELP


Handing in
  make submit           pack your exercises into build/submission.tar.gz (or OUT=file.tar.gz)
  make update FILE=f    take a later handout's tarball into this copy; your work stays
  make junit            grade every stage that you have begun, for CI: build/junit.xml
endef
HELP += $(SUBMIT_HELP)

.PHONY: submit update junit
$(call as_typed,OUT)

submit update junit:
	@$(call tool,submit) $@
