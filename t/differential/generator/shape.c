/* Loops as people write them. To cover another, add a row. */
#include "t/differential/generator/shape.h"

#include "t/differential/generator/choose.h"

#define INT_COUNTER .variables = "int i# = 0;", .value = "i#", .after = "i#", .small = true
#define POINTER .variables = "const unsigned char *p# = src;", .value = "*p#", .after = "p# - src"
#define TWO_ENDS                                                                                   \
    .variables = "int i# = 0, j# = 0;", .value = "i# * 64 + j#", .after = "i# * 64 + j#"
#define NODE                                                                                       \
    .variables = "const struct node *p# = 0;", .value = "p#->value", .after = "p# ? p#->value : 0"

static const struct shape plain_shapes[] = {
    {COUNTED, .head = "for (int i# = 0; i# < $N; i#++)", .value = "i#", .small = true},
    {COUNTED, .head = "for (size_t i# = 0; i# < (size_t)$N; ++i#)", .value = "i#", .small = true},
    {COUNTED, INT_COUNTER, .head = "for (i# = 0; i# < $N; i#++)"},
    {COUNTED, INT_COUNTER, .head = "for (i# = 0; i# < 4 * $N; i# += 4)"},
};

static const struct shape c_shapes[] = {
    /* Integers. */
    {COUNTED, INT_COUNTER, .head = "for (i# = 1; i# <= $N; i# += $S)"},
    {COUNTED, INT_COUNTER, .head = "for (i# = $N - 1; i# >= 0; i#--)"},
    {COUNTED, INT_COUNTER, .head = "for (i# = 0; i# + 3 < $N * 7; i# += 7)"},
    {COUNTED, INT_COUNTER, .head = "for (i# = -$N; !(i# >= $N); i# += 2)"},
    {COUNTED, INT_COUNTER, .head = "for (i# = $N; i#; i#--)"},
    {COUNTED, INT_COUNTER, .head = "for (i# = 0; i# < $N;)", .step = "i#++;"},
    {COUNTED, INT_COUNTER, .head = "for (i# = 0; i# < 2 * $N; i#++)", .step = "i#++;"},
    {COUNTED, .head = "for (unsigned char i# = 0; i# <= $N; i#++)", .value = "i#", .small = true},
    {COUNTED, .head = "for (unsigned char i# = 250; i# != (unsigned char)(250 + $N); i#++)",
     .value = "i#", .small = true},
    {COUNTED, .head = "for (unsigned i# = $N - 1U; i# != UINT_MAX; i#--)", .value = "i#"},
    {COUNTED, .head = "for (long i# = 0; i# < $N * (1L << 57); i# += 1L << 57)",
     .value = "i# >> 57"},
    {COUNTED, .head = "for (int i# = 0; i# < $N; i#++)", .opening = "h = h * 31 + 1;",
     .value = "h"},
    {COUNTED, INT_COUNTER, .head = "for (i# = 0; i# < ($N < 20 ? $N : 20); i#++)"},
    {COUNTED, INT_COUNTER, .head = "for (i# = 0; __builtin_expect(i# < $N, 1); i#++)"},
    {COUNTED, INT_COUNTER, .head = "for (i# = 0; i# * 2 < $N / $S; i#++)"},
    {COUNTED, INT_COUNTER, .head = "for (i# = 0; i# < (size_t)$N; i#++)"},
    {COUNTED, .head = "for (unsigned i# = 0; i# < $N + 1L; i# += $S)", .value = "i#"},
    /* The test does the stepping. */
    {COUNTED, INT_COUNTER, .head = "for (i# = $N; --i# >= 0;)"},
    {COUNTED, INT_COUNTER, .setup = "i# = $N;", .head = "while (i#--)"},
    {COUNTED, INT_COUNTER, .setup = "i# = $N - 1;", .head = "while (i#-- > 0)"},
    {COUNTED, INT_COUNTER, .setup = "i# = $N + 1;", .head = "while (--i#)"},
    {COUNTED, INT_COUNTER, .setup = "i# = 0;", .head = "while (i#++ < $N)"},
    {COUNTED, INT_COUNTER, .setup = "i# = $N;", .head = "while ((i# -= $S) >= 0)"},
    {COUNTED, INT_COUNTER, .setup = "i# = $N + 1;", .head = "do", .tail = "while (--i#);"},
    {COUNTED, INT_COUNTER, .setup = "i# = 0;", .head = "do", .tail = "while (++i# < $N);"},
    {COUNTED, .variables = "size_t i# = 0;", .head = "for (i# = $N; i#-- > 0;)", .value = "i#",
     .after = "i#", .small = true},
    {COUNTED, .variables = "unsigned char i# = 0;", .setup = "i# = $N;", .head = "while (i#--)",
     .value = "i#", .after = "i#", .small = true},
    /* Pointers. */
    {COUNTED, POINTER, .head = "for (p# = src; p# < src + $N; p# += $S)"},
    {COUNTED, POINTER, .head = "for (p# = src + $N; p# >= src; p#--)"},
    {COUNTED, POINTER, .setup = "p# = src; const unsigned char *end# = p# + $N;",
     .head = "while (p# != end#)", .step = "p#++;"},
    {COUNTED, POINTER, .setup = "p# = src; const unsigned char *end# = p# + 2 * $N;",
     .head = "while (end# - p# >= 2)", .step = "p# += 2;"},
    {COUNTED, .head = "for (const unsigned *p# = words; words + $N * $S != p#; p# += $S)",
     .value = "p# - words", .small = true},
    {COUNTED, .setup = "const struct node *first# = nodes_of(1);", .calls = true,
     .head = "for (const struct node *p# = first#; p# < &first#[$N]; p#++)", .value = "p#->value"},
    /* Two variables. */
    {COUNTED, TWO_ENDS, .head = "for (i# = 0; j# = 2 * i#, i# < $N; i#++)"},
    {COUNTED, TWO_ENDS, .head = "for (i# = 0, j# = 2 * $N; i# < j#; i#++, j# -= $S)"},
    {COUNTED, TWO_ENDS, .setup = "i# = 0; j# = $N;", .head = "while (i# <= j#)",
     .step = "i#++; j#--;"},
    {COUNTED, TWO_ENDS, .head = "for (i# = 0, j# = $N; i# < j#; i# += 2)", .step = "j#++;"},
    {COUNTED, TWO_ENDS, .head = "for (i# = 0, j# = 1; i# < $N; i#++, j# = j# * 3 % 61)"},
    {COUNTED, .head = "for (const unsigned char *p# = src, *q# = src + $N; p# < q#; p#++, q#--)",
     .value = "*p# - *q#"},
    /* Calls. */
    {COUNTED, .variables = "int i# = 0, j# = 0;", .head = "for (i# = 0; i# < $N; i#++, bump(&j#))",
     .value = "i# + j#", .after = "j#"},
    {COUNTED, INT_COUNTER, .head = "for (i# = 0; i# < same($N); i#++)", .calls = true},
    {COUNTED, INT_COUNTER, .setup = "int end# = $N;",
     .head = "for (i# = 0; i# < peek(&end#); i#++)", .calls = true},
    {WALKED, INT_COUNTER, .head = "for (i# = 0; i# < $N; i# = same(i# + 1))"},
    {WALKED, INT_COUNTER, .setup = "i# = $N;", .head = "while (take(&i#))"},
    {WALKED, INT_COUNTER, .head = "for (i# = 0; i# < $N; bump(&i#))"},
    {SAMPLED, INT_COUNTER, .head = "for (i# = 0; opaque(i#) < (unsigned)$N; i#++)"},
    /* No even step, or no single test. */
    {WALKED, NODE, .head = "for (p# = nodes_of($N); p#; p# = p#->next)"},
    {WALKED, .head = "for (const char *p# = text_of($N); *p#; p#++)", .value = "*p#"},
    {WALKED, .setup = "const char *p# = text_of($N);", .head = "while (*p#)", .step = "p#++;",
     .value = "*p#"},
    {WALKED, .setup = "const char *p# = text_of($N);", .head = "while (*p#++)", .value = "p#[-1]"},
    {WALKED, INT_COUNTER, .head = "for (i# = 1; i# < $N * 8; i# *= 2)"},
    {WALKED, INT_COUNTER, .head = "for (i# = 0; i# * i# < $N; i#++)"},
    {WALKED, INT_COUNTER, .head = "for (i# = 0; i# < $N * 0.7; i#++)"},
    {WALKED, INT_COUNTER, .head = "for (i# = 0; ({ int left = $N - i#; left > 0; }); i#++)"},
    {WALKED, .head = "for (volatile int i# = 0; i# < $N; i# = i# + 1)", .value = "i#"},
    {WALKED, .head = "for (double x# = 0; x# < $N * 0.5; x# += 0.5)", .value = "x# * 2"},
    {WALKED, INT_COUNTER, .head = "for (i# = 0; i# < $N && src[i#] < 240; i#++)"},
    {WALKED, TWO_ENDS, .setup = "i# = 0; j# = 0;", .head = "while (i# < $N || j# < 3)",
     .step = "i#++; j# += 2;"},
    {WALKED, .setup = "struct world w# = *s;", .head = "for (w#.n0 = 0; w#.n0 < $N; w#.n0++)",
     .value = "w#.n0", .small = true},
    {SAMPLED, INT_COUNTER, .head = "for (i# = 0; i# < $N; i#++)", .opening = "if ($C) i#++;"},
    {SAMPLED, TWO_ENDS, .head = "for (i# = 0, j# = $N; i# < j#; i#++)", .opening = "if ($C) j#--;"},
    /* Nothing to perforate. */
    {REFUSED, INT_COUNTER, .head = "for (i# = 0;; i#++)", .opening = "if (i# >= $N) break;"},
    {REFUSED, INT_COUNTER, .setup = "i# = 0;", .head = "while (1)",
     .opening = "if (i#++ >= $N) break;"},
    {REFUSED, INT_COUNTER, .setup = "i# = 0;", .head = "while (i# < $N)",
     .opening = "i# += 1 + $C;"},
    {REFUSED, NODE, .setup = "p# = nodes_of($N);", .head = "while (p#)",
     .closing = "p# = p#->next;"},
    {REFUSED, INT_COUNTER, .head = "for (i# = 0; i# < $N; i#++)", .closing = "break;"},
};

#define VECTOR .setup = "const std::vector<unsigned> &c# = vector_of($N);", .calls = true
#define LIST .setup = "const std::list<unsigned> &c# = list_of($N);", .calls = true

static const struct shape cxx_shapes[] = {
    {COUNTED, .head = "for (unsigned x# : s->five)", .value = "x#", .small = true, .fixed = true},
    {COUNTED, .setup = "int a#[] = {st, n0, 7};", .head = "for (int &x# : a#)",
     .opening = "x# += 2;", .value = "x#", .small = true, .fixed = true},
    {COUNTED, VECTOR, .head = "for (size_t i# = 0; i# < c#.size(); i#++)", .value = "c#[i#]"},
    {COUNTED, VECTOR, .head = "for (int i# = 0; i# < (int)c#.size() - 1; i# += $S)",
     .value = "c#[i#]"},
    {COUNTED, VECTOR, .head = "for (unsigned x# : c#)", .value = "x#"},
    {WALKED, LIST, .head = "for (const auto &x# : c#)", .value = "x#"},
    {WALKED, .head = "for (auto x# : std::vector<int>($N, 3))", .opening = "h = h * 31 + x#;",
     .value = "h"},
    {COUNTED, VECTOR, .head = "for (auto p# = c#.begin(); p# != c#.end(); ++p#)", .value = "*p#"},
    {WALKED, LIST, .head = "for (auto p# = c#.rbegin(); p# != c#.rend(); p#++)", .value = "*p#"},
    {WALKED, INT_COUNTER, .head = "for (i# = 0; i# < $N; i#++)",
     .opening = "[&] { ticks = ticks * 3 + i#; }();"},
    {WALKED, .setup = "int left# = $N;", .head = "while (int x# = take(&left#))", .value = "x#",
     .small = true},
    {WALKED, .head = "for (const node *p# = nodes_of($N); const node *q# = p#; p# = q#->next)",
     .value = "q#->value"},
    {SAMPLED, .setup = "int left# = $N;", .head = "while (Guard g#{(unsigned)take(&left#)})",
     .value = "g#.value", .small = true},
    {SAMPLED, INT_COUNTER, .head = "for (i# = $N; Guard(i#).value > 0; i#--)"},
};

struct shape choose_shape(bool cxx)
{
    if (cxx && percent(40))
        return ONE_OF(cxx_shapes);
    if (percent(20))
        return ONE_OF(plain_shapes);
    return percent(35) ? choose_counter_shape() : ONE_OF(c_shapes);
}
