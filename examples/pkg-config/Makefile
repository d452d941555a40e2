CFLAGS ?= -O2
QOSPROF_CFLAGS := $(shell pkg-config --cflags qosprof)
QOSPROF_LIBS := $(shell pkg-config --libs qosprof)
ifeq ($(QOSPROF_LIBS),)
$(error Put QoSProf's lib/pkgconfig in PKG_CONFIG_PATH)
endif

area: area.o
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(QOSPROF_LIBS) -o $@

area.o: area.c
	$(CC) $(CPPFLAGS) $(CFLAGS) $(QOSPROF_CFLAGS) -c $< -o $@
