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
WARNINGS := -Wall -Wextra $(WERROR)
C_FLAGS = -std=c11 -D_GNU_SOURCE -DQOSPROF_VERSION='"$(VERSION)"' -I. $(WARNINGS) -MMD -MP \
	$(CPPFLAGS) $(CFLAGS)
SANITIZE := -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer

ALL :=
UNIT_TESTS :=

.DELETE_ON_ERROR:
.PHONY: all check clean
all:

include $(wildcard plugin/module.mk runtime/module.mk wrappers/module.mk analysis/module.mk \
	t/module.mk t/*/module.mk)

all: $(ALL)

check: all $(UNIT_TESTS)
	BUILD=$(BUILD) t/run $(UNIT_TESTS) t/scenario/*.sh

clean:
	rm -rf $(BUILD)

-include $(shell find $(OBJ) -name '*.d' 2>/dev/null)
