define QUIZ_HELP


Quizzes
  make quiz-stageN      predict what programs do, and read why; FILE=f asks another quiz file
endef
HELP += $(QUIZ_HELP)

quiz-stage%: FORCE
	@$(call tool,quiz) quiz '$*'
