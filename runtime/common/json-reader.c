/*   value  = object | array | string | number | "true" | "false" | "null"
 *   object = "{" [string ":" value {"," string ":" value}] "}"
 *   array  = "[" [value {"," value}] "]"
 *   number = ["-"] digits ["." digits] [("e" | "E") ["+" | "-"] digits] */
#include "runtime/common/json-reader.h"

#include "runtime/common/encoding.h"

#include <float.h>
#include <string.h>

static const char escape_letters[] = "\"\\/bfnrt";
static const char escaped_bytes[] = "\"\\/\b\f\n\r\t";

struct scanner {
    const char *next;
    const char *end;
    const char *expected; /* after a failure */
    const char *wanted;   /* NULL, or a member of the outermost object to look for */
    struct span found;
};

static bool scan_value(struct scanner *scanner, int depth);

static bool fail(struct scanner *scanner, const char *expected)
{
    scanner->expected = expected;
    return false;
}

/* Moves past one byte if it is among the choices. */
static bool take(struct scanner *scanner, const char *choices)
{
    if (scanner->next == scanner->end || !*scanner->next || !strchr(choices, *scanner->next))
        return false;
    scanner->next++;
    return true;
}

static bool take_run(struct scanner *scanner, const char *choices)
{
    const char *start = scanner->next;
    while (take(scanner, choices))
        continue;
    return scanner->next > start;
}

static void skip_spaces(struct scanner *scanner)
{
    take_run(scanner, " \t\r\n");
}

static bool take_mark(struct scanner *scanner, const char *mark)
{
    skip_spaces(scanner);
    return take(scanner, mark);
}

static bool take_word(struct scanner *scanner, const char *word)
{
    size_t length = strlen(word);
    if ((size_t)(scanner->end - scanner->next) < length || memcmp(scanner->next, word, length) != 0)
        return false;
    scanner->next += length;
    return true;
}

/* The four digits that follow \u. */
static bool take_code_unit(struct scanner *scanner, uint64_t *unit)
{
    if (scanner->end - scanner->next < 4 ||
        !span_to_number((struct span){scanner->next, 4}, 16, unit))
        return false;
    scanner->next += 4;
    return true;
}

/* The opening quote is behind. */
static bool scan_string(struct scanner *scanner)
{
    uint64_t unit;
    while (scanner->next < scanner->end && (unsigned char)*scanner->next >= ' ') {
        char byte = *scanner->next++;
        if (byte == '"')
            return true;
        if (byte == '\\' && !take(scanner, escape_letters) &&
            !(take(scanner, "u") && take_code_unit(scanner, &unit)))
            return fail(scanner, "an escape such as \\\\ or \\u00e9");
    }
    return fail(scanner, "a closing '\"'");
}

static bool scan_digits(struct scanner *scanner, const char *expected)
{
    return take_run(scanner, "0123456789") || fail(scanner, expected);
}

static bool scan_number(struct scanner *scanner)
{
    if (!scan_digits(scanner, take(scanner, "-") ? "a digit" : "a JSON value") ||
        (take(scanner, ".") && !scan_digits(scanner, "a digit")))
        return false;
    if (!take(scanner, "eE"))
        return true;
    take(scanner, "+-");
    return scan_digits(scanner, "a digit");
}

static bool scan_member(struct scanner *scanner, int depth)
{
    if (!take_mark(scanner, "\""))
        return fail(scanner, "a name in double quotes");
    const char *name = scanner->next;
    if (!scan_string(scanner))
        return false;
    size_t length = (size_t)(scanner->next - 1 - name);
    if (!take_mark(scanner, ":"))
        return fail(scanner, "':'");

    const char *value = scanner->next;
    if (!scan_value(scanner, depth))
        return false;
    if (depth == 1 && scanner->wanted && strlen(scanner->wanted) == length &&
        memcmp(name, scanner->wanted, length) == 0)
        scanner->found = span_trim((struct span){value, (size_t)(scanner->next - value)});
    return true;
}

/* The opening bracket is behind. */
static bool scan_items(struct scanner *scanner, int depth, bool is_object)
{
    const char *closer = is_object ? "}" : "]";
    if (depth > JSON_DEPTH_LIMIT)
        return fail(scanner, "at most 64 levels of nesting");
    if (take_mark(scanner, closer))
        return true;
    do {
        if (!(is_object ? scan_member(scanner, depth) : scan_value(scanner, depth)))
            return false;
    } while (take_mark(scanner, ","));
    return take(scanner, closer) || fail(scanner, is_object ? "',' or '}'" : "',' or ']'");
}

static bool scan_value(struct scanner *scanner, int depth)
{
    if (take_mark(scanner, "{["))
        return scan_items(scanner, depth + 1, scanner->next[-1] == '{');
    if (take(scanner, "\""))
        return scan_string(scanner);
    return take_word(scanner, "true") || take_word(scanner, "false") ||
           take_word(scanner, "null") || scan_number(scanner);
}

static struct scanner scanner_of(struct span text)
{
    return (struct scanner){.next = text.text, .end = text.text + text.length, .found = {"", 0}};
}

bool json_check(struct span text, struct json_fault *fault)
{
    struct scanner scanner = scanner_of(text);
    if (scan_value(&scanner, 0)) {
        skip_spaces(&scanner);
        if (scanner.next == scanner.end)
            return true;
        fail(&scanner, "the end of the file");
    }
    *fault = (struct json_fault){scanner.expected, (size_t)(scanner.next - text.text)};
    return false;
}

struct span json_member(struct span object, const char *name)
{
    struct scanner scanner = scanner_of(object);
    scanner.wanted = name;
    scan_value(&scanner, 0);
    return scanner.found;
}

bool json_take_item(struct span *rest, struct span *item)
{
    struct scanner scanner = scanner_of(*rest);
    if (!take_mark(&scanner, "[,"))
        return false;

    const char *start = scanner.next;
    if (!scan_value(&scanner, 0))
        return false;
    *item = span_trim((struct span){start, (size_t)(scanner.next - start)});
    *rest = (struct span){scanner.next, (size_t)(scanner.end - scanner.next)};
    return true;
}

bool json_value_is_absent(struct span value)
{
    return !value.length || span_is(value, "null");
}

bool json_value_is_string(struct span value)
{
    return value.length && *value.text == '"';
}

/* Adds digits to the number while it has room. Returns how many it had none for. */
static int64_t take_digits(struct scanner *scanner, uint64_t *number)
{
    int64_t dropped = 0;
    while (take(scanner, "0123456789")) {
        if (*number < UINT64_C(1) << 59)
            *number = *number * 10 + (uint64_t)(scanner->next[-1] - '0');
        else
            dropped++;
    }
    return dropped;
}

static int64_t take_exponent(struct scanner *scanner)
{
    uint64_t size = 0;
    if (!take(scanner, "eE"))
        return 0;
    bool is_negative = take(scanner, "+-") && scanner->next[-1] == '-';
    take_digits(scanner, &size);
    return is_negative ? -(int64_t)size : (int64_t)size;
}

bool json_to_double(struct span value, double *number)
{
    struct scanner scanner = scanner_of(value);
    bool is_negative = take(&scanner, "-");
    const char *start = scanner.next;
    uint64_t digits = 0;
    int64_t exponent = take_digits(&scanner, &digits);
    if (scanner.next == start)
        return false;

    if (take(&scanner, ".")) {
        start = scanner.next;
        exponent += take_digits(&scanner, &digits);
        exponent -= scanner.next - start;
    }
    exponent += take_exponent(&scanner);
    if (digits && exponent > DBL_MAX_10_EXP - 20)
        return false;

    /* No step may overflow, since the program may trap on that. */
    bool is_zero = !digits || exponent < DBL_MIN_10_EXP;
    double scale = 1;
    for (int64_t left = exponent < 0 ? -exponent : exponent; !is_zero && left > 0; left--)
        scale *= 10;
    *number = is_zero ? 0 : exponent < 0 ? (double)digits / scale : (double)digits * scale;
    if (is_negative)
        *number = -*number;
    return true;
}

/* The \u is behind. Takes both halves of a surrogate pair. */
static uint64_t take_code_point(struct scanner *scanner)
{
    uint64_t high = 0;
    uint64_t low = 0;
    take_code_unit(scanner, &high);

    struct scanner ahead = *scanner;
    if (high >> 10 == 0xd800 >> 10 && take_word(&ahead, "\\u") && take_code_unit(&ahead, &low) &&
        low >> 10 == 0xdc00 >> 10) {
        *scanner = ahead;
        return 0x10000 + ((high & 0x3ff) << 10) + (low & 0x3ff);
    }
    return !high || high >> 11 == 0xd800 >> 11 ? 0xfffd : high;
}

char *json_unquote(struct span value, struct arena *arena)
{
    struct scanner scanner = scanner_of((struct span){value.text + 1, value.length - 2});
    char *text = arena_allocate(arena, value.length, 1);

    for (char *out = text; out && scanner.next < scanner.end;) {
        if (take_word(&scanner, "\\u"))
            out = utf8_put(out, (uint32_t)take_code_point(&scanner));
        else if (take(&scanner, "\\"))
            *out++ = escaped_bytes[strchr(escape_letters, *scanner.next++) - escape_letters];
        else
            *out++ = *scanner.next++;
    }
    return text;
}
