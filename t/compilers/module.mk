# Other compilers than CC. See docs/compilers.md.

# The tests of GCC 11 are skipped where there is none. Its plugin is not optimised: building it
# would take longer than those tests save. So it has a build folder of its own, which is not
# installed.
.PHONY: plugin-for-gcc-11 test-compilers
check: plugin-for-gcc-11
plugin-for-gcc-11: all
	@! command -v gcc-11 >/dev/null || $(MAKE) plugin PLUGIN_GCC=gcc-11 BUILD=$(BUILD)/t/gcc-11 \
		CXXFLAGS='$(CXXFLAGS) -O0'

COMPILERS ?= 11 12 13 14 15 aarch64

test-compilers: all $(OBJ)/t/differential/generate
	@MAKE='$(MAKE) $(SUBMAKE_FLAGS)' BUILD=$(BUILD) t/compilers/run $(COMPILERS)
