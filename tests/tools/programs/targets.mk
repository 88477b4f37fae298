define PROGRAMS_HELP


Real programs, on the solutions or, with FROM=exercises, on your own work
  make checksum DIR=d   stage 5: the SHA-256 of every file under a folder
  make serve            stage 6: an HTTP server that queues jobs
                          PORT=8080 (0 picks a free one); LISTEN=127.0.0.1
endef
HELP += $(PROGRAMS_HELP)

CHECKSUM_PACKAGES := pkg-config libssl-dev
# httplib.h includes OpenSSL's, zlib's and Brotli's headers if the library was built with them.
SERVER_PACKAGES := $(CHECKSUM_PACKAGES) libcpp-httplib-dev zlib1g-dev libbrotli-dev
TEST_PACKAGES += $(SERVER_PACKAGES) curl
$(call as_typed,DIR PORT LISTEN)

.PHONY: checksum serve

checksum:
	@sh tests/tools/packages.sh install $(CHECKSUM_PACKAGES)
	@$(call tool,programs) checksum

serve:
	@sh tests/tools/packages.sh install $(SERVER_PACKAGES)
	@$(call tool,programs) serve
