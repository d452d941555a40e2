# Each folder's module.mk adds its products to ALL, its unit tests to UNIT_TESTS and its own rules.
# build/ has the layout of an installed tree, so the programs work where they stand.

VERSION := 0.1.0
BUILD ?= build
OBJ := $(BUILD)/obj
BIN := $(BUILD)/bin
LIB := $(BUILD)/lib
INCLUDE := $(BUILD)/include

ifeq ($(origin CC),default)
CC := gcc
endif
CFLAGS ?= -O2 -g
CXXFLAGS ?= -O2
TARGET_CFLAGS ?= -O2 -g
WARNINGS := -Wall -Wextra $(WERROR)
C_FLAGS = -std=c11 -D_GNU_SOURCE -DQOSPROF_VERSION='"$(VERSION)"' -I. $(WARNINGS) -MMD -MP \
	$(CPPFLAGS) $(CFLAGS)
# Sanitized code compiles in half the time at this level.
SANITIZE := -O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer

ALL :=
UNIT_TESTS :=

.DELETE_ON_ERROR:
.PHONY: all check clean deb demo install lint test test-all uninstall
all:

CHECK_PACKAGES = CC='$(CC)' CXX='$(CXX)' CPPFLAGS='$(subst ','\'',$(CPPFLAGS))' \
	scripts/packages check build

# Some goals have to work while no compiler is there, so they do without the modules, which run it.
ifneq ($(filter-out clean deb demo lint test test-all uninstall,$(or $(MAKECMDGOALS),all)),)
ifeq ($(wildcard $(OBJ)),)
ifneq ($(shell $(CHECK_PACKAGES) && echo present),present)
$(error Cannot build without them)
endif
endif
include scripts/flags.mk
include $(wildcard plugin/module.mk runtime/module.mk runtime/flow/module.mk wrappers/module.mk \
	analysis/module.mk packaging/module.mk t/module.mk t/*/module.mk t/*/*/module.mk)
-include $(HEADER_LISTS)
endif

all: $(ALL)

check: all $(UNIT_TESTS)
	BUILD=$(BUILD) t/run $(UNIT_TESTS) t/scenario/*.sh

# Through the environment, a folder's name needs no quoting.
PREFIX ?= /usr/local
install uninstall: export DESTINATION = $(DESTDIR)$(PREFIX)
install: all
	scripts/install $(BUILD) "$$DESTINATION"

uninstall:
	scripts/install --remove "$$DESTINATION"

SUBMAKE_FLAGS = --no-print-directory $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc))

test-all: export SLOW_TESTS = 1
test test-all:
	@scripts/packages install build examples deb test
	@scripts/packages install node || echo 'The tests that need Node will be skipped.'
	@scripts/photo --fetch $(BUILD) >/dev/null
	@$(MAKE) $(SUBMAKE_FLAGS) --silent check

demo:
	@scripts/packages install build examples
	@echo 'Building QoSProf in $(BUILD)/'
	@$(MAKE) $(SUBMAKE_FLAGS) --silent all
	@scripts/demo $(BUILD)

# A build of its own, with Debian's flags. The package is stripped, so -g would only cost time.
deb_flags = $(1)="$$(DEB_BUILD_MAINT_OPTIONS=hardening=+all DEB_$(1)_MAINT_STRIP=-g \
	dpkg-buildflags --get $(1))"
deb:
	@scripts/packages check deb
	@$(MAKE) $(SUBMAKE_FLAGS) --silent BUILD=$(BUILD)/deb all \
		$(foreach name,CPPFLAGS CFLAGS CXXFLAGS LDFLAGS,$(call deb_flags,$(name)))
	@CC='$(CC)' packaging/deb $(BUILD)/deb $(BUILD)

lint:
	@scripts/packages install build examples test lint node
	@scripts/lint

clean:
	rm -rf $(BUILD)
