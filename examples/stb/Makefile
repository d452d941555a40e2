# judge.c measures the results, so it is built with the plain compiler: no loop of it can be skipped.
PLAIN_CC ?= cc
CFLAGS ?= -O2 -g -Wall -Wextra
LDLIBS = -lstb -lpng -lm
PROGRAMS = png jpeg noise icon

all: $(PROGRAMS)

$(PROGRAMS): %: %.o judge.o
$(PROGRAMS:=.o): judge.h

judge.o: judge.c judge.h
	$(PLAIN_CC) $(CPPFLAGS) $(CFLAGS) -c $< -o $@

clean:
	rm -f $(PROGRAMS) *.o

.PHONY: all clean
