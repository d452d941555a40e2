CFLAGS ?= -O2
LDLIBS = -lm

render: render.c

clean:
	rm -f render

.PHONY: clean
