define DRILLS_HELP


Drills
  make drills-stageN    check stage N's drills: small programs with one bug each
                          ONLY=name, FROM, JSON, SEED and FRESH work as in a check
endef
HELP += $(DRILLS_HELP)

drills-stage%: FORCE
	@$(call tool,drills) check '$*'
