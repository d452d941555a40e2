/* Parses a script and walks its tree, with a small function for each kind of node.
 *
 *   term = NUMBER | LETTER | "(" OPERATOR term term term? ")" */
#include <ctype.h>
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    LETTERS = 26,
    MAX_PARTS = 3
};

/* Fibonacci numbers by recursion, a sum of common divisors, and the steps of Collatz's sequences.
 */
static const char *const script[] = {
    "(define f (if (< n 2) n (+ (call f (- n 1)) (call f (- n 2)))))",
    "(print (call f 28) 0)",
    "(define g (if b (call g b (% n b)) n))",
    "(while (< (set i (+ i 1)) 120000) (set s (+ s (call g i 46368))))",
    "(define c (+ (while (< 1 (set n (if (% n 2) (+ (* n 3) 1) (/ n 2)))) (set t (+ t 1))) t))",
    "(while (< (set j (+ j 1)) 10000) (set u (+ u (call c j))))",
    "(print s u)",
};

struct frame {
    long variables[LETTERS];
};

struct node {
    long (*evaluate)(const struct node *, struct frame *);
    long value;
    const struct node *parts[MAX_PARTS];
};

static const struct node *functions[LETTERS];

static long part(const struct node *node, int which, struct frame *frame)
{
    const struct node *child = node->parts[which];
    return child ? child->evaluate(child, frame) : 0;
}

static long number(const struct node *node, struct frame *frame)
{
    (void)frame;
    return node->value;
}

static long variable(const struct node *node, struct frame *frame)
{
    return frame->variables[node->value];
}

static long nonzero(long divisor)
{
    if (divisor == 0)
        errx(2, "division by zero");
    return divisor;
}

#define BINARY(name, result)                                                                       \
    static long name(const struct node *node, struct frame *frame)                                 \
    {                                                                                              \
        long left = part(node, 0, frame), right = part(node, 1, frame);                            \
        return (result);                                                                           \
    }

BINARY(add, left + right)
BINARY(subtract, left - right)
BINARY(multiply, (left * right))
BINARY(divide, left / nonzero(right))
BINARY(modulo, left % nonzero(right))
BINARY(less, left < right)
BINARY(print, printf("%ld %ld\n", left, right))

static long choose(const struct node *node, struct frame *frame)
{
    return part(node, part(node, 0, frame) ? 1 : 2, frame);
}

static long repeat(const struct node *node, struct frame *frame)
{
    while (part(node, 0, frame))
        part(node, 1, frame);
    return 0;
}

static long assign(const struct node *node, struct frame *frame)
{
    return frame->variables[node->parts[0]->value] = part(node, 1, frame);
}

static long define(const struct node *node, struct frame *frame)
{
    (void)frame;
    functions[node->parts[0]->value] = node->parts[1];
    return 0;
}

/* The arguments are n and b. */
static long call(const struct node *node, struct frame *frame)
{
    const struct node *body = functions[node->parts[0]->value];
    struct frame inner = {{0}};
    inner.variables['n' - 'a'] = part(node, 1, frame);
    inner.variables['b' - 'a'] = part(node, 2, frame);
    return body->evaluate(body, &inner);
}

static const struct {
    const char *name;
    long (*evaluate)(const struct node *, struct frame *);
} operators[] = {
    {"+", add},        {"-", subtract}, {"*", multiply},    {"/", divide},
    {"%", modulo},     {"<", less},     {"print", print},   {"if", choose},
    {"while", repeat}, {"set", assign}, {"define", define}, {"call", call},
};

static void parse_operator(struct node *node, const char **text)
{
    size_t length = strcspn(*text, " ");
    for (size_t i = 0; i < sizeof operators / sizeof *operators; i++)
        if (strlen(operators[i].name) == length && !memcmp(operators[i].name, *text, length))
            node->evaluate = operators[i].evaluate;
    if (!node->evaluate)
        errx(2, "expected an operator at '%s'", *text);
    *text += length;
}

static const struct node *parse(const char **text)
{
    static struct node pool[256];
    static size_t used;
    if (used == sizeof pool / sizeof *pool)
        errx(2, "the script is too long");
    struct node *node = &pool[used++];

    *text += strspn(*text, " ");
    if (isdigit(**text)) {
        char *end;
        *node = (struct node){.evaluate = number, .value = strtol(*text, &end, 10)};
        *text = end;
    } else if (islower(**text)) {
        *node = (struct node){.evaluate = variable, .value = *(*text)++ - 'a'};
    } else {
        ++*text;
        parse_operator(node, text);
        for (int i = 0; i < MAX_PARTS && **text != ')'; i++)
            node->parts[i] = parse(text);
        ++*text;
    }
    return node;
}

int main(void)
{
    struct frame globals = {{0}};
    for (size_t i = 0; i < sizeof script / sizeof *script; i++) {
        const char *text = script[i];
        const struct node *statement = parse(&text);
        statement->evaluate(statement, &globals);
    }
    return 0;
}
