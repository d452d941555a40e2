# What analysis compiles too.
COMMON_SOURCES := $(wildcard runtime/common/*.c)
