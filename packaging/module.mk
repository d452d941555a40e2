# What other tools read: the CMake package, pkg-config files, man pages, completion and schemas.

CMAKE_PACKAGE := $(patsubst cmake-modules/%,$(LIB)/cmake/QoSProf/%,$(wildcard cmake-modules/*))
PKG_CONFIG_FILES := $(patsubst packaging/%,$(LIB)/pkgconfig/%,$(wildcard packaging/*.pc))
MAN := $(BUILD)/share/man/man1
COMPLETIONS := $(BUILD)/share/bash-completion/completions
SCHEMAS := $(addprefix $(BUILD)/share/qosprof/,$(wildcard schemas/*.json schemas/*.xsd))
UML_PROFILE := $(BUILD)/share/qosprof/QoSProf.profile.uml
OTHER_WRAPPERS := $(notdir $(WRAPPER_LINKS))

ALL += $(CMAKE_PACKAGE) $(PKG_CONFIG_FILES) $(SCHEMAS) $(UML_PROFILE) $(MAN)/qosprof.1 $(MAN)/qcc.1 \
	$(OTHER_WRAPPERS:%=$(MAN)/%.1) $(addprefix $(COMPLETIONS)/,qosprof qcc $(OTHER_WRAPPERS))

define fill_in
@mkdir -p $(@D)
sed -e 's/@VERSION@/$(VERSION)/' -e "s/@TARGET@/$$($(CC) -dumpmachine)/" \
	-e "s/@GCC_MAJOR@/$$($(CC) -dumpversion | cut -d. -f1)/" $< >$@
endef

$(CMAKE_PACKAGE): $(LIB)/cmake/QoSProf/%: cmake-modules/% GNUmakefile
	$(fill_in)

$(PKG_CONFIG_FILES): $(LIB)/pkgconfig/%: packaging/% GNUmakefile
	$(fill_in)

$(SCHEMAS): $(BUILD)/share/qosprof/%: %
	@mkdir -p $(@D)
	cp $< $@

$(UML_PROFILE): $(BIN)/qosprof
	@mkdir -p $(@D)
	$< export --to marte-profile -o $@

$(MAN)/qcc.1: packaging/qcc.1 GNUmakefile
	$(fill_in)

# With it comes a page for each command.
$(MAN)/qosprof.1: $(BIN)/qosprof packaging/man-pages packaging/help-to-man.awk docs/environment.md
	packaging/man-pages $< $(@D)

$(OTHER_WRAPPERS:%=$(MAN)/%.1): | $(MAN)/qcc.1
	ln -sf qcc.1 $@

$(COMPLETIONS)/qosprof $(COMPLETIONS)/qcc: $(COMPLETIONS)/%: packaging/%-completion.sh
	@mkdir -p $(@D)
	cp $< $@

$(OTHER_WRAPPERS:%=$(COMPLETIONS)/%): | $(COMPLETIONS)/qcc
	ln -sf qcc $@
