# make test-torture [TESTS=PATTERN]: see README.md in this folder.

.PHONY: test-torture
test-torture: export PATTERN = $(TESTS)
test-torture: all
	@BUILD=$(BUILD) t/torture/run "$$PATTERN"
