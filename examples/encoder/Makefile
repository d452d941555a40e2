# What reads the clip and measures the result is built with the plain compiler, so that no loop of
# it can be skipped.
PLAIN_CC ?= cc
CFLAGS ?= -O2 -g -Wall -Wextra
LDLIBS = -lm
PROGRAMS = encode decode make-clip
PLAIN = decoder.o picture.o stream.o util.o y4m.o
OBJECTS = $(PROGRAMS:=.o) $(PLAIN) encoder.o motion.o

all: $(PROGRAMS)

encode: encode.o encoder.o motion.o $(PLAIN)
decode: decode.o $(PLAIN)
make-clip: make-clip.o picture.o util.o y4m.o
make-clip: LDLIBS += -lstb

$(OBJECTS): $(wildcard *.h)

$(PLAIN): %.o: %.c
	$(PLAIN_CC) $(CPPFLAGS) $(CFLAGS) -c $< -o $@

clean:
	rm -f $(PROGRAMS) $(OBJECTS)

.PHONY: all clean
