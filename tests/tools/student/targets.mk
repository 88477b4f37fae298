define STUDENT_HELP


Working through the course
  make watch            check on every save, and move on; ONLY=name begins there
  make hint             the next of three hints for what fails now; ONLY=name picks
  make progress         every drill and step, and which are done
  make reset ONLY=name  restore a starter, and keep a copy of your version
  make compare ONLY=name
                        after a pass, the reference beside your own
endef
HELP += $(STUDENT_HELP)

.PHONY: watch hint progress reset compare

watch hint progress reset compare:
	@$(call tool,student) $@
