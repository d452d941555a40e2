ifeq ($(origin CC),default)
CC = qcc
endif
# `cut` only makes inputs, so it is built with the plain compiler.
PLAIN_CC ?= cc
CFLAGS ?= -O2 -g -Wall -Wextra
LDLIBS = -lm
OBJECTS = pipeline.o decode.o resize.o edges.o encode.o

all: pipeline cut

pipeline: $(OBJECTS)
$(OBJECTS): picture.h

cut: cut.c
	$(PLAIN_CC) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS) cut.c -lstb -o $@

clean:
	rm -f pipeline cut *.o

.PHONY: all clean
