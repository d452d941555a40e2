ifeq ($(origin CC),default)
CC = qcc
endif
# What reads, writes and checks the media is built with the plain compiler, so that no loop of it
# can be skipped. Some of it is the encoder's.
PLAIN_CC ?= cc
CFLAGS ?= -O2 -g -Wall -Wextra
LDLIBS = -lm
PROGRAMS = video filterbank
PLAIN = clip.o job.o wav.o picture.o util.o y4m.o
OBJECTS = $(PROGRAMS:=.o) $(PLAIN) run.o

vpath %.c ../encoder

all: $(PROGRAMS)

video: video.o run.o job.o clip.o picture.o util.o y4m.o
filterbank: filterbank.o run.o job.o wav.o util.o

$(OBJECTS): $(wildcard *.h)

$(PLAIN): %.o: %.c
	$(PLAIN_CC) $(CPPFLAGS) $(CFLAGS) -c $< -o $@

clean:
	rm -f $(PROGRAMS) $(OBJECTS)

.PHONY: all clean
