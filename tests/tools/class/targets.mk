define CLASS_HELP


Teaching (docs/instructors.md)
  make handout OUT=dir  write a student's repository, and dir.tar.gz
                          STAGES=1-4 leaves out later stages; RELEASE=1-2 adds references
  make grade STAGE=3 SUBMISSIONS=dir OUT=dir
                        grade a class in a sandbox; RELEASE as in their handout
                          SEED=n; GRADING=file.toml for points and private tests; SHARD=i/n
  make merge SHARDS=dir OUT=dir
                        join the OUT folders of all shards, which lie in dir
  make gradescope STAGE=3
                        build the autograder's zip; takes RELEASE, SEED, GRADING and OUT=f.zip
  make test-class       build a handout and an autograder from nothing, and try them
endef
HELP += $(CLASS_HELP)

CLASS_PACKAGES := libarchive-dev libseccomp-dev
TEST_PACKAGES += $(CLASS_PACKAGES) bubblewrap git zip unzip libxml2-utils
.PHONY: handout grade merge gradescope
$(call as_typed,OUT SUBMISSIONS SHARDS GRADING)

handout: CLASS_PACKAGES += git
grade: CLASS_PACKAGES += $(if $(filter 0,$(SANDBOX)),,bubblewrap)
handout grade merge gradescope:
	@sh tests/tools/packages.sh install $(CLASS_PACKAGES)
	@$(call tool,class) $@

# Builds a handout and an autograder from nothing, which takes too long for `make test`.
.PHONY: test-class
test-class: packages
	@export FROM_NOTHING=1 && $(call tool,selftest) --gtest_filter='FromNothing.*'
